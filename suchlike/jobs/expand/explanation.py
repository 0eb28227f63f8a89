"""Why a name is in a run's answer, or is not."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from extractor.markup import UnreadablePage
from extractor.messages import _, joined
from extractor.names import fold, in_both_scripts
from extractor.page import Page
from ranker.lists.meanings import Contribution, contributions
from ranker.lists.ranking import GOOD_SHARE, Ranking
from ranker.spelling import keys_of
from suchlike.engine.mining import load
from suchlike.errors import require
from suchlike.jobs.expand.marking import sites_of
from suchlike.jobs.expand.outcome import ExpandOutcome, has_wrong_sources, instances_of
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.jobs.expand.steps import findings, ranking_of
from suchlike.jobs.marks import list_id
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.marks import mark_key
from suchlike.store.runs import Run

MAX_LISTS, NEIGHBOURS = 20, 3
# A name that is in no list is looked for in the text of this many pages.
MAX_PAGES_SEARCHED = 2000
_STRUCK = _("Its lists or their sites were marked wrong.")


@dataclass(frozen=True)
class SourceList:
    """A list that holds the name. `purity` is the share of it that is thought to belong.

    A mark names it by its `id`, or its `site`. `marked` and `site_marked` are what the user said of those.
    """

    id: str
    source: str
    site: str
    size: int
    purity: float | None
    seeds: list[str]
    found_by: list[str]
    neighbours: list[str]
    heading: str
    features: list[Contribution]
    marked: bool | None
    site_marked: bool | None


@dataclass(frozen=True)
class Explanation:
    """`lists` are the best of those that hold the name. If none does, `mentions` are pages with its text.

    The `features` add up to the log odds of the name's score, and a list's to those of its purity.
    """

    name: str
    rank: int | None
    instance: Instance | None
    reasons: list[str]
    lists: list[SourceList]
    mentions: list[str]
    features: list[Contribution] = field(default_factory=list)


def explain(store: Store, run: Run, name: str) -> Explanation:
    ExpandOutcome.of(run)
    require(bool(fold(name)), _("Give a name to explain."))
    request = ExpandRequest.of(run)
    key = keys_of([name := " ".join(name.split())])[0]
    near = list(islice(_similar(store, run, key), NEIGHBOURS))
    for rank, row in enumerate(instances_of(store, run, everything=True), 1):
        if key in keys_of([row.name, *row.aliases]) and (ranking := ranking_of(store, run)):
            found = explained(ranking, sites_of(store, run), request.method, rank, row, name)
            return found if row.accepted else replace(found, reasons=found.reasons + near)
    if (mark := store.marks.find(run, mark_key("alias", key))) and not mark.right:
        return Explanation(name, None, None, [_("It was marked wrong as another name of its row.")], [], [])
    if has_wrong_sources(store, run) and any(
        key in keys_of(found.names) for page in findings(store, run) for found in page.lists
    ):
        return Explanation(name, None, None, [_STRUCK], [], [])
    mentions = list(islice(_mentions(store, run, name), MAX_LISTS))
    advice = (
        _("A list needs four names.")
        if key in keys_of(request.seeds)
        else _("Add it as a seed if it belongs.")
    )
    reason = (
        joined([_("Pages mention it, but in no list with the seeds."), advice])
        if mentions
        else _("No page that was looked at mentions it. Check the spelling, or add a --query that finds it.")
    )
    return Explanation(name, None, None, [*near, reason], [], mentions)


def _similar(store: Store, run: Run, key: str) -> Iterator[str]:
    """Accepted rows whose name starts or ends this one, or the other way round."""
    for rank, row in enumerate(instances_of(store, run, everything=False), 1):
        short, long = sorted((keys_of([row.name])[0], key), key=len)
        if len(short.encode()) > 3 and short != long and (long.startswith(short) or long.endswith(short)):
            yield _("The answer has {name}, at rank {rank}.", name=row.name, rank=rank)


def explained(
    ranking: Ranking, sites: Mapping[str, str], method: str, rank: int, row: Instance, name: str
) -> Explanation:
    """For a row of the answer, asked about by this name."""
    found, judgement, judged = ranking.found, ranking.judgement, method == "default"
    if (key := keys_of([row.name])[0]) not in found.keys:
        return Explanation(name, rank, row, [_STRUCK], [], [])
    entity = int(ranking.graph.entity[found.keys.index(key)])
    reasons: list[str] = (
        list(_reasons(ranking, entity))
        if judged
        else [_("The {method} method accepts every name.", method=method)]
    )
    if (ranking.graph.is_right if row.accepted else ranking.graph.is_wrong)[entity]:
        reasons = [
            _("It was marked right.") if row.accepted else _("It was marked wrong."),
            *reasons * judged,
        ]
    if keys_of([name])[0] != key:
        reasons.insert(0, _("{name} is another name of {other_name}.", name=name, other_name=row.name))
    is_scored = judged and ranking.scores[entity] == judgement.chance[entity].round(4)
    features = contributions(judgement.name_features, judgement.weights.name, entity) if is_scored else []
    return Explanation(name, rank, row, reasons, _lists(ranking, sites, entity, judged), [], features)


def _reasons(ranking: Ranking, entity: int) -> Iterator[str]:
    graph, judgement = ranking.graph, ranking.judgement
    if graph.is_ruled_out[entity]:
        yield _("It was ruled out.")
    elif ranking.strays[entity]:
        yield _("It is a seed, but no good list holds it beside another seed.")
    elif graph.is_seed[entity]:
        yield _("It is a seed.")
    elif judgement.is_tainted[graph.lists[graph.members == entity]].all():
        yield _("Every list that holds it also holds a name that was ruled out.")
    elif judgement.rival[entity]:
        yield _("It belongs to another sense of the seeds.")
    elif ranking.scores[entity] > ranking.min_score and not ranking.accepted[entity]:
        yield _("Fewer sites vouch for it than were asked for.")
    if ranking.is_held_down[entity]:
        yield _("One site lists it, so it keeps the score that it had before names were ruled out.")
    if judgement.is_lone_menu:
        yield _("The only lists are in one site's menus, so they are trusted less.")
    votes = judgement.vote[graph.claimed == entity]
    good = int((votes > GOOD_SHARE).sum())
    yield _(
        "Sites that list it: {votes}. Of the {sites} with a good list, {good} vouch for it.",
        votes=len(votes),
        sites=ranking.sites,
        good=good,
    )


def _lists(ranking: Ranking, sites: Mapping[str, str], entity: int, judged: bool) -> list[SourceList]:
    graph, found, judgement = ranking.graph, ranking.found, ranking.judgement
    lists, listings = graph.lists[graph.members == entity], []
    # A list that speaks for the name is judged by its features. Any other only repeats such a one.
    speaks = np.isin(lists, judgement.sections.best[graph.claimed == entity])
    for place in np.lexsort((-judgement.purity[lists], ~speaks))[:MAX_LISTS].tolist():
        entries = found.entries(number := int(lists[place]))
        entities = graph.entity[found.key[entries]]
        at = int(np.argmax(entities == entity))
        near = [*entries[max(0, at - NEIGHBOURS) : at], *entries[at + 1 : at + 1 + NEIGHBOURS]]
        is_judged = judged and speaks[place]
        purity = judgement.purity[number] if is_judged else ranking.scores[entities].mean()
        source = found.sources[found.page_of[number]]
        listing = SourceList(
            list_id([source, *map(found.spellings.__getitem__, entries.tolist())]),
            source,
            sites[source],
            len(entries),
            round(float(purity), 2) if judged else None,
            [found.spellings[seed] for seed in found.seeds if graph.entity[found.key[seed]] in entities],
            list(found.kinds[number]),
            [found.spellings[spelling] for spelling in near],
            found.headings[number],
            contributions(judgement.list_features, judgement.weights.list, number) if is_judged else [],
            True if found.is_approved[number] else None,
            found.corrections.sites.get(sites[source]),
        )
        listings.append(listing)
    return listings


def _mentions(store: Store, run: Run, name: str) -> Iterator[str]:
    keys = list(map(fold, in_both_scripts(name)))
    for entry in islice(store.frontier.scan(run.id, state="mined"), MAX_PAGES_SEARCHED):
        try:
            document = load(entry, next(iter(store.pages.each([entry.page]))))
            text = "\0".join(Page(document.markup).keys)
        except UnreadablePage:
            continue
        if any(key in text for key in keys):
            yield document.source
