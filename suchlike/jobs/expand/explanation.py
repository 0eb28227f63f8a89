"""Why a name is in a run's answer, or is not."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from ranker.lists.belief import ACCEPTED

from extractor.markup import UnreadablePage
from extractor.names import fold, in_both_scripts
from extractor.page import Page
from ranker.lists.ranking import GOOD_SHARE, Ranking
from ranker.spelling import keys_of
from suchlike.engine.mining import load
from suchlike.errors import require
from suchlike.jobs.expand.gathering import ranking_of
from suchlike.jobs.expand.outcome import ExpandOutcome, instances_of
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.runs import Run

MAX_LISTS, NEIGHBOURS = 20, 3
# A name that is in no list is looked for in the text of this many pages.
MAX_PAGES_SEARCHED = 2000


@dataclass(frozen=True)
class SourceList:
    """A list that holds the name. `purity` is the share of it that is thought to belong."""

    source: str
    size: int
    purity: float | None
    seeds: list[str]
    found_by: list[str]
    neighbours: list[str]


@dataclass(frozen=True)
class Explanation:
    """`lists` are the best of those that hold the name. If none does, `mentions` are pages with its text."""

    name: str
    rank: int | None
    instance: Instance | None
    reasons: list[str]
    lists: list[SourceList]
    mentions: list[str]


def explain(store: Store, run: Run, name: str) -> Explanation:
    ExpandOutcome.of(run)
    require(bool(fold(name)), "Give a name to explain.")
    request = ExpandRequest.of(run)
    key = keys_of([name := " ".join(name.split())])[0]
    if (mark := store.marks.find(run, key)) and mark.kind == "alias":
        return Explanation(name, None, None, ["It was marked wrong as another name of its row."], [], [])
    for rank, row in enumerate(instances_of(store, run, everything=True), 1):
        if key in keys_of([row.name, *row.aliases]) and (ranking := ranking_of(store, run)):
            return explained(ranking, request.method, rank, row, name)
    mentions = list(islice(_mentions(store, run, name), MAX_LISTS))
    advice = (
        "A list needs four names." if key in keys_of(request.seeds) else "Add it as a seed if it belongs."
    )
    reason = (
        f"Pages mention it, but in no list with the seeds. {advice}"
        if mentions
        else "No page that was looked at mentions it. Check the spelling, or add a --query that finds it."
    )
    return Explanation(name, None, None, [reason], [], mentions)


def explained(ranking: Ranking, method: str, rank: int, row: Instance, name: str) -> Explanation:
    """For a row of the answer, asked about by this name."""
    evidence, judged = ranking.evidence, method == "default"
    entity = int(ranking.belief.entity[evidence.key == evidence.keys.index(keys_of([row.name])[0])][0])
    reasons = list(_reasons(ranking, entity)) if judged else [f"The {method} method accepts every name."]
    if (ranking.belief.is_right if row.accepted else ranking.belief.is_wrong)[entity]:
        reasons = [f"It was marked {'right' if row.accepted else 'wrong'}.", *reasons * judged]
    return Explanation(name, rank, row, reasons, _lists(ranking, entity, judged), [])


def _reasons(ranking: Ranking, entity: int) -> Iterator[str]:
    belief = ranking.belief
    votes = belief.vote[belief.claimed == entity]
    lists = belief.lists[belief.members == entity]
    if belief.is_ruled_out[entity]:
        yield "It was ruled out."
    elif ranking.strays[entity]:
        yield "It is a seed, but no list holds it beside another seed."
    elif belief.is_seed[entity]:
        yield "It is a seed."
    elif ranking.evidence.is_filler[entity]:
        yield "It is a word that menus put among names of any kind."
    good = int((votes > GOOD_SHARE).sum())
    yield f"Sites that list it: {len(votes)}. Of the {ranking.sites} with a good list, {good} vouch for it."
    if ranking.scores[entity] <= ACCEPTED and not belief.is_ruled_out[entity]:
        if belief.tainted[lists].all():
            yield "Every list that holds it also holds a name that was ruled out."
        elif belief.purity[lists].max() <= GOOD_SHARE:
            yield "Its lists hold too few of the seeds, or too much that other sites do not confirm."
        elif not good:
            yield "Its lists add too much to their sites' best lists, or it stands among doubtful names."
        else:
            yield "Too many of the sites that cover the concept leave it out."
        if belief.looks[entity] < GOOD_SHARE:
            yield "Its script, length or punctuation is unlike that of the accepted names."


def _lists(ranking: Ranking, entity: int, judged: bool) -> list[SourceList]:
    belief, evidence, found = ranking.belief, ranking.evidence, []
    lists = belief.lists[belief.members == entity]
    for number in lists[np.argsort(-belief.purity[lists], kind="stable")][:MAX_LISTS].tolist():
        entries = evidence.entries(number)
        entities = belief.entity[entries]
        at = int(np.argmax(entities == entity))
        near = [*entries[max(0, at - NEIGHBOURS) : at], *entries[at + 1 : at + 1 + NEIGHBOURS]]
        listing = SourceList(
            evidence.sources[evidence.page_of[number]],
            len(entries),
            round(float(belief.purity[number]), 2) if judged else None,
            [evidence.spellings[seed] for seed in evidence.seeds if belief.entity[seed] in entities],
            evidence.kinds[number],
            [evidence.spellings[spelling] for spelling in near],
        )
        found.append(listing)
    return found


def _mentions(store: Store, run: Run, name: str) -> Iterator[str]:
    keys = list(map(fold, in_both_scripts(name)))
    for item in islice(store.frontier.scan(run.id, state="mined"), MAX_PAGES_SEARCHED):
        try:
            document = load(item, next(iter(store.pages.each([item.page]))))
            text = "\0".join(Page(document.markup).keys)
        except UnreadablePage:
            continue
        if any(key in text for key in keys):
            yield document.source
