"""A run's findings and marks, ranked and made into rows."""

import sys
from collections.abc import Iterable, Iterator
from ctypes import CDLL
from functools import cache
from itertools import chain, islice

from extractor.lists.findings import PageFindings
from extractor.names import fold
from extractor.page import Indices
from ranker.lists import sites
from ranker.lists.attributes import Attributes
from ranker.lists.found_lists import FoundLists
from ranker.lists.graph import MAX_SOURCES, Graph
from ranker.lists.ranking import MAX_ALIASES, RankedEntity, Ranking
from ranker.thesaurus import Thesaurus
from suchlike.engine.reports import gaps
from suchlike.jobs.expand.corrections import corrections_of
from suchlike.jobs.expand.marks import as_marked
from suchlike.jobs.expand.outcome import ExpandOutcome, digest_of
from suchlike.jobs.expand.request import ExpandRequest, anchors_of
from suchlike.results import Instance, LoneSeed, Sense
from suchlike.store import Store
from suchlike.store.runs import Run

# Rows below this score get no attributes.
MIN_DESCRIBED = 0.05
# So many rows are kept past the cut, or as many as before it.
MAX_LEFT_OUT = 500
# Any crawl loses a few pages. Past this share, completeness is not estimated.
MAX_UNREAD_SHARE = 0.2


def findings(store: Store, run: Run) -> Iterator[PageFindings]:
    return map(PageFindings.from_json, store.findings.scan(run.id))


def graph_of(store: Store, run: Run) -> Graph:
    return Graph(findings(store, run), set(map(fold, ExpandRequest.of(run).seeds)))


def found_lists(store: Store, run: Run) -> FoundLists:
    corrections = corrections_of(store.marks.of(run))
    return FoundLists(findings(store, run), anchors_of(run), ExpandRequest.of(run).exclude, corrections)


def ranking_of(store: Store, run: Run) -> Ranking | None:
    """The default method's view of the run's findings, if it has any."""
    request = ExpandRequest.of(run)
    if not (found := found_lists(store, run)).lists:
        return None
    thesaurus = Thesaurus(request.synonyms)
    return Ranking(
        found,
        kind=request.kind,
        min_score=request.min_score,
        min_sites=request.min_sites,
        thesaurus=thesaurus,
    )


def answer_of(store: Store, run: Run, ranking: Ranking | None) -> tuple[ExpandOutcome, Iterable[Instance]]:
    """The accepted rows come first. `ranking` is the run's, if its method is the default."""
    request, marks = ExpandRequest.of(run), store.marks.of(run)
    rows: Iterable[Instance]
    if request.method != "default":
        from ranker.lists.methods import rank

        graph = graph_of(store, run)
        outcome = ExpandOutcome(
            {seed: graph.seed_matches[fold(seed)] for seed in request.seeds}, marks=digest_of(marks)
        )
        rows = (
            Instance(graph.names[n], score, True, sources=graph.sources(n))
            for n, score in rank(graph, request.method)
        )
    elif ranking:
        outcome = _outcome(store, run, ranking, digest_of(marks))
        rows = _described(store, run, ranking.found, ranking.graph.entity, _kept(ranking))
    else:
        outcome, rows = (
            ExpandOutcome(dict.fromkeys(request.seeds, 0), evidence=False, marks=digest_of(marks)),
            (),
        )
    return outcome, as_marked(rows, marks, request.seeds)


def _outcome(store: Store, run: Run, ranking: Ranking, marks: str) -> ExpandOutcome:
    senses, has_evidence = ranking.senses, ranking.judgement.has_evidence
    delivered = senses.delivered(ranking.accepted)
    return ExpandOutcome(
        ranking.found.seed_matches(),
        ranking.completeness if ranking.completeness and _saw_enough(store, run) else None,
        ranking.stray_seeds(),
        [
            Sense(*senses.described(n), n == delivered, relation)
            for n, relation in enumerate(senses.relations(ranking.accepted))
        ]
        * has_evidence,
        has_evidence,
        [] if has_evidence else [LoneSeed(*lone) for lone in ranking.lone_seeds()],
        kind_unseen=ranking.judgement.question.is_kind_unseen
        if has_evidence
        else ranking.judgement.met_by_chance,
        kind_heading=ranking.judgement.question.kind_heading,
        marks=marks,
    )


def _saw_enough(store: Store, run: Run) -> bool:
    """How far the sites in hand overlap says nothing of those that an outage or a block kept away."""
    pages, searches = gaps(store, run.id)
    is_blocked = any(search.outcome != "empty" for search in searches)
    return not is_blocked and pages <= MAX_UNREAD_SHARE * store.frontier.count(run.id)


def _kept(ranking: Ranking) -> list[RankedEntity]:
    accepted, ranked = int(ranking.accepted.sum()), ranking.rows()
    marked = ranking.graph.is_wrong | ranking.graph.is_ruled_out | ranking.strays
    rows = list(islice(ranked, accepted + max(accepted, MAX_LEFT_OUT)))
    return rows + [row for row in (ranked if marked.any() else ()) if marked[row.entity]]


def _described(
    store: Store, run: Run, found: FoundLists, entity: Indices, rows: list[RankedEntity]
) -> Iterator[Instance]:
    """It is not given the ranking, whose memory is then free for the attributes."""
    # Python's small objects do not reuse what arrays have freed, and glibc gives that back only by luck.
    if sys.platform == "linux" and hasattr(libc := CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
    thesaurus = Thesaurus(ExpandRequest.of(run).synonyms)
    described = (row for row in rows if row.score >= MIN_DESCRIBED)
    wrong_sites = {site for site, right in found.corrections.sites.items() if not right}
    used = (
        page
        for page in findings(store, run)
        if not wrong_sites or sites.owner(page.site, page.source) not in wrong_sites
    )
    attributes, sources_of = Attributes(found, entity, described, used), cache(found.sources_of)
    for row in rows:
        own = attributes.of(row.entity)
        yield Instance(
            row.names[0],
            row.score,
            row.accepted,
            thesaurus.with_others(row.names)[1 : 1 + MAX_ALIASES],
            {label: value for label, (value, _) in own.items()},
            list(dict.fromkeys(chain.from_iterable(map(sources_of, row.lists))))[:MAX_SOURCES],
            {label: pages for label, (_, pages) in own.items()},
        )
