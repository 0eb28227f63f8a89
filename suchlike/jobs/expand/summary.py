"""The closing lines of an expansion."""

from collections.abc import Iterator

from extractor.lists.parts import SEPARATOR
from suchlike.jobs.corpus.listing import offer_of_corpora
from suchlike.jobs.expand import rounds
from suchlike.jobs.expand.current import Current
from suchlike.jobs.expand.outcome import ExpandOutcome
from suchlike.store import Store
from suchlike.store.runs import Run

CHANGES_SHOWN = 20
_NO_SEEDS = "none. No page describes a list so. Word the kind as a heading would, or give a few seeds."
_RELATIONS = {"sense": "", "narrower": ", narrower", "wider": ", wider"}


def summary_of(store: Store, run: Run, current: Current) -> Iterator[str]:
    outcome, matches = current.outcome, current.outcome.seed_matches
    if not run.spec["seeds"]:
        yield f"Seeds found for {run.spec['kind']}: {', '.join(matches) or _NO_SEEDS}"
        if not matches:
            return
        if outcome.kind_heading:
            yield f"They stand under: {outcome.kind_heading}"
    yield "Pages listing each seed: " + ", ".join(f"{seed} {count}" for seed, count in matches.items())
    accepted, found = current.count(everything=False), current.count(everything=True)
    if not found and current.has_wrong_sources and store.findings.count(run.id):
        yield f"Every list was marked wrong, or its site was. `suchlike runs marks {run.id}` shows how."
    elif not found or not outcome.evidence:
        yield from _not_here(store, run, outcome)
    elif unmatched := [seed for seed, count in matches.items() if not count]:
        yield f"No list holds {', '.join(unmatched)}. Check the spelling, or try the name that sites use."
    if outcome.kind_unseen and outcome.evidence:
        yield "No list with the seeds is plainly headed by the kind, so it did not narrow the answer."
    if outcome.evidence and accepted <= len(matches) < found:
        more = "more seeds" if run.spec["kind"] else "--kind or more seeds"
        yield f"No other name is likely enough. Give {more}, or a lower --min-score."
    if strays := outcome.stray_seeds:
        yield f"Left out as another kind of entity than the other seeds: {', '.join(strays)}"
    for number, sense in enumerate(outcome.senses, 1):
        headings = f" under {SEPARATOR.join(sense.headings[:1])}" * bool(sense.headings)
        label = f"Sense {number}{_RELATIONS[sense.relation]}{' (chosen)' * sense.chosen}"
        sites = f"{sense.sites} site{'s' * (sense.sites != 1)}"
        yield f"{label}: {', '.join(sense.members)}; on {sites}{headings}"
    if outcome.senses:
        yield f"`suchlike mark {run.id} right --sense N` switches to another, without a new crawl."
    if found and outcome.evidence and run.spec["method"] == "default":
        yield f"Rounds: {rounds.done(run)}. Completeness: " + (
            "cannot be estimated, since too few sites agree, or too many were out of reach."
            if (share := outcome.completeness) is None
            else f"about {share:.0%} of what such sites list, going by their overlap."
        )
    for label, names in (("Came", outcome.came), ("Went", outcome.went)):
        if names:
            more = f" and {len(names) - CHANGES_SHOWN} more" * (len(names) > CHANGES_SHOWN)
            yield f"{label} with this ranking: {', '.join(names[:CHANGES_SHOWN])}{more}"
    rest = f" of {found} found (--all shows the rest)" if found > accepted else ""
    yield f"Run {run.id}: {accepted} name{'s' * (accepted != 1)} accepted{rest}"


def _not_here(store: Store, run: Run, outcome: ExpandOutcome) -> Iterator[str]:
    if outcome.kind_unseen:
        yield "Not here: no heading names the kind, and the seeds alone do not show it."
        yield "Without --kind, their lists are taken as they are."
    elif outcome.lone_seeds:
        yield "Not here: no list holds two of the seeds, so nothing else is accepted."
    else:
        yield "Nothing found: no page has a list that holds a seed."
    if outcome.lone_seeds and (
        unmatched := [seed for seed, count in outcome.seed_matches.items() if not count]
    ):
        yield f"No list holds {', '.join(unmatched)}."
    for lone in outcome.lone_seeds:
        yield f"{lone.seed} stands among {', '.join(lone.neighbours)}" + f", under {lone.heading}" * bool(
            lone.heading
        )
    if run.spec.get("corpora") and not any(map(str.isalpha, "".join(outcome.seed_matches))):
        yield "A corpus keeps no lists of numbers. Ask its pages with --pages."
    first = "Word the kind as a heading would" if outcome.kind_unseen else "Check the spelling"
    yield f"{first}, try better-known seeds, or add a --query for pages that list such things."
    yield from offer_of_corpora(store, run)
