"""What follows each round of an expansion: another round, or the answer."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from extractor.lists.findings import PageFindings
from extractor.messages import joined
from extractor.names import keys_of
from ranker.lists.seeding import choose_seeds
from suchlike.engine.jobs import Answer, Parts, Round
from suchlike.engine.reports import why_no_pages
from suchlike.errors import SuchlikeError
from suchlike.jobs.corpus import lookup
from suchlike.jobs.corpus.adding import next_parts
from suchlike.jobs.corpus.listing import corpus_named, offer_of_corpora
from suchlike.jobs.corpus.sources import parts_of_run
from suchlike.jobs.expand import rounds
from suchlike.jobs.expand.answering import answer_of, findings, ranking_of
from suchlike.jobs.expand.outcome import ExpandOutcome
from suchlike.jobs.expand.request import ExpandRequest, ExpandState, anchors_of
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.corpora import CorpusIndex
from suchlike.store.frontier import entry_id
from suchlike.store.runs import Run
from suchlike.store.serialisation import to_blob

# The first round with seeds, in a run that had only a kind. Findings from before it are of no use.
FIRST_SEEDED = 2
MAX_CHANGES_NAMED = 1000


def step(store: Store, run: Run) -> Round | Parts | Answer:
    request, state = ExpandRequest.of(run), ExpandState.of(run)
    if state.adding.key and (parts := _adding(store, run)):
        return parts
    is_new = not (run.answer or state.adding.key)
    if not request.seeds:
        if is_new:
            _ask_corpora(store, run, lambda index: lookup.by_kind(index, request.kind))
        if seeds := choose_seeds(findings(store, run), request.kind, request.exclude):
            return rounds.first_with(store, run, seeds)
    elif is_new:
        _ask_corpora(store, run, lambda index: lookup.by_anchors(index, anchors_of(run), request.kind))
    if state.seeds or not request.seeds:
        store.findings.drop_before(run.id, FIRST_SEEDED)
    is_judged = bool(request.seeds) and request.method == "default"
    ranking = ranking_of(store, run) if is_judged else None
    if is_judged and is_new and (another := rounds.next_after(store, run, ranking)):
        return another
    if not request.corpora:
        _require_pages(store, run)
    if request.add_to and is_new and (parts := _adding(store, run)):
        return parts
    outcome, rows = answer_of(store, run, ranking)
    if run.answer:
        outcome = _with_changes(store, run, outcome, rows := list(rows))
    return Answer(((row.accepted, row) for row in rows), outcome, needs_pages=False)


def _ask_corpora(store: Store, run: Run, ask: Callable[[CorpusIndex], Iterator[PageFindings]]) -> None:
    """What they give is kept with the run, so it can be explained and corrected after they change."""
    for corpus in (corpus_named(store, name) for name in run.spec.get("corpora", ())):
        found = ask(store.corpora.index(corpus.key))
        store.findings.save(
            run, {entry_id(run.id, f"{page.source} {corpus.name}"): to_blob(page) for page in found}
        )


def _require_pages(store: Store, run: Run) -> None:
    if problem := why_no_pages(store, run):
        raise SuchlikeError(joined([problem, *offer_of_corpora(store, run)]))


def _adding(store: Store, run: Run) -> Parts | None:
    state = ExpandState.of(run)
    if run.answer or not (
        more := next_parts(store, run, run.spec["add_to"], state.adding, lambda: parts_of_run(store, run.id))
    ):
        return None
    return Parts(state.model_copy(update={"adding": more[0]}), more[1], is_isolated=True)


def _with_changes(store: Store, run: Run, outcome: ExpandOutcome, rows: list[Instance]) -> ExpandOutcome:
    """A row that only goes by another of its names has neither come nor gone."""
    old = [[row["name"], *row["aliases"]] for row in store.rows.scan(run, only_accepted=True)]
    new = [[row.name, *row.aliases] for row in rows if row.accepted]

    def only_in(one: list[list[str]], other: list[list[str]]) -> list[str]:
        known = set(keys_of([name for names in other for name in names]))
        return [names[0] for names in one if known.isdisjoint(keys_of(names))][:MAX_CHANGES_NAMED]

    return replace(outcome, came=only_in(new, old), went=only_in(old, new))
