"""Why a name is in a run's answer, or is not."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np

from extractor.lists.anchors import Anchors
from extractor.markup import UnreadablePage
from extractor.messages import _, joined
from extractor.names import fold, in_both_scripts, keys_of
from extractor.page import Page
from ranker.arrays import logistic
from ranker.lists.meanings import Contribution, contributions
from ranker.lists.ranking import GOOD_SHARE, Ranking
from suchlike.engine.mining import load
from suchlike.errors import require
from suchlike.frames import Tabular
from suchlike.jobs.corpus.lookup import by_anchors
from suchlike.jobs.expand.answering import found_lists
from suchlike.jobs.expand.current import Current
from suchlike.jobs.expand.request import ExpandRequest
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
    It stands on so many `pages`, which a corpus counts up to 1,000.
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
    pages: int


@dataclass(frozen=True)
class Explanation(Tabular):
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

    def _rows(self) -> list[SourceList]:
        return self.lists


def explain(store: Store, run: Run, name: str) -> Explanation:
    current = Current(store, run)
    require(bool(fold(name)), _("Give a name to explain."))
    request, ranking = ExpandRequest.of(run), current.ranking
    key = keys_of([name := " ".join(name.split())])[0]
    near = list(islice(_similar(current, key), NEIGHBOURS))
    for rank, row in enumerate(chain(current.instances(everything=True), _past_the_rows(current, key)), 1):
        if key in keys_of([row.name, *row.aliases]) and ranking:
            found = explained(ranking, request.method, rank, row, name)
            return found if row.accepted else replace(found, reasons=found.reasons + near)
    if (mark := store.marks.find(run, mark_key("alias", key))) and not mark.right:
        return Explanation(name, None, None, [_("It was marked wrong as another name of its row.")], [], [])
    if current.has_wrong_sources and key in (lists := found_lists(store, run)).keys[len(lists.seeds) :]:
        return Explanation(name, None, None, [_STRUCK], [], [])
    mentions = list(islice(_mentions(store, run, name), MAX_LISTS))
    if (mark := store.marks.find(run, key)) and mark.right:
        unlisted = _(
            "It was marked right, but no list that was read holds it, so it has no row. Add it as a seed."
        )
        return Explanation(name, None, None, [*near, unlisted], [], mentions)
    advice = (
        _("A list needs four names.")
        if key in keys_of(request.seeds)
        else _("Add it as a seed if it belongs.")
    )
    # A corpus gives only a sample of its lists with the seeds.
    where = (
        _("Pages mention it, but in no list with the seeds among those that were read.")
        if run.spec.get("corpora")
        else _("Pages mention it, but in no list with the seeds.")
    )
    nowhere = (
        _("No list that was looked at holds it. A corpus keeps its pages' lists, and not their other text.")
        if run.spec.get("corpora")
        else _("No page that was looked at mentions it. Check the spelling, or add a --query that finds it.")
    )
    reason = joined([where, advice]) if mentions else nowhere
    return Explanation(name, None, None, [*near, reason], [], mentions)


def _past_the_rows(current: Current, key: str) -> Iterator[Instance]:
    """Only the best of the names that were left out have rows. This is the row of one of the others."""
    if (ranking := current.ranking) and key in ranking.found.keys and current.outcome.marks:
        entity = ranking.graph.entity[ranking.found.keys.index(key)]
        for row in islice(ranking.rows(), current.count(everything=True), None):
            yield Instance(row.names[0], row.score, False, row.names[1:] if row.entity == entity else [])


def _similar(current: Current, key: str) -> Iterator[str]:
    """Accepted rows whose name starts or ends this one, or the other way round."""
    for rank, row in enumerate(current.instances(everything=False), 1):
        short, long = sorted((keys_of([row.name])[0], key), key=len)
        if len(short.encode()) > 3 and short != long and (long.startswith(short) or long.endswith(short)):
            yield _("The answer has {name}, at rank {rank}.", name=row.name, rank=rank)


def explained(ranking: Ranking, method: str, rank: int, row: Instance, name: str) -> Explanation:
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
    is_scored = judged and ranking.scores[entity] == logistic(judgement.odds)[entity].round(4)
    features = contributions(judgement.gave_to_name(entity)) if is_scored else []
    return Explanation(name, rank, row, reasons, _lists(ranking, entity, judged), [], features)


def _reasons(ranking: Ranking, entity: int) -> Iterator[str]:
    graph, judgement = ranking.graph, ranking.judgement
    lists = graph.lists[graph.members == entity]
    if graph.is_ruled_out[entity]:
        yield _("It was ruled out.")
    elif ranking.strays[entity]:
        yield _("It is a seed, but no good list holds it beside another seed.")
    elif graph.is_seed[entity]:
        yield _("It is a seed.")
    elif not len(lists):
        yield _STRUCK
    elif judgement.met_by_chance:
        yield _("No heading names the kind, and the seeds alone do not show it, so nothing else is accepted.")
    elif not judgement.has_evidence:
        yield _("No list holds two of the seeds, so nothing else is accepted.")
    elif graph.is_ruled_out.any() and (graph.over_lists(graph.is_ruled_out)[lists] > 0).all():
        yield _("Every list that holds it also holds a name that was ruled out.")
    elif (ranking.senses.allowed()[lists] < 0.5).all():
        yield _("It belongs to another sense of the seeds.")
    elif ranking.scores[entity] > ranking.min_score and not ranking.accepted[entity]:
        yield _("Fewer sites vouch for it than were asked for.")
    if ranking.is_held[entity]:
        yield _("It keeps the score that it had before other names or lists were marked or ruled out.")
    if judgement.is_lone_menu:
        yield _("The only lists are in one site's menus, so they are trusted less.")
    is_good, holds = judgement.votes.purity > GOOD_SHARE, np.isin(np.arange(len(graph.sizes)), lists)
    yield _(
        "Sites that list it: {votes}. Of the {sites} with a good list, {good} vouch for it.",
        votes=ranking.sites_with(holds),
        sites=ranking.sites_with(is_good),
        good=ranking.sites_with(holds & is_good),
    )


def _lists(ranking: Ranking, entity: int, judged: bool) -> list[SourceList]:
    graph, found, judgement = ranking.graph, ranking.found, ranking.judgement
    lists, listings = graph.lists[graph.members == entity], []
    # Each witness speaks for the name by one of its lists. Its others only repeat that one.
    speaks = np.isin(lists, judgement.votes.best[graph.claimed == entity])
    places = found.places_by(judgement.votes.purity)
    for place in np.lexsort((places[lists], ~speaks))[:MAX_LISTS].tolist():
        one, page = found.lists[number := int(lists[place])], found.page_of(number)
        names, entities = found.spelt(one), graph.entity[found.key[one.spellings]]
        at = int(np.argmax(entities == entity))
        listing = SourceList(
            list_id([found.sources[page], *names]),
            found.sources[page],
            found.owners[page],
            int(graph.sizes[number]),
            round(float(judgement.votes.purity[number]), 2) if judged else None,
            [found.spellings[seed] for seed in found.seeds if graph.entity[found.key[seed]] in entities],
            list(one.found_by),
            [*names[max(0, at - NEIGHBOURS) : at], *names[at + 1 : at + 1 + NEIGHBOURS]],
            one.heading,
            contributions(judgement.gave_to_list(number)) if judged and speaks[place] else [],
            True if one.is_approved else None,
            found.corrections.sites.get(found.owners[page]),
            found.witnesses[one.witness].count,
        )
        listings.append(listing)
    return listings


def _mentions(store: Store, run: Run, name: str) -> Iterator[str]:
    """The pages with the name as a word: "Ace" is not in "Facebook". A corpus keeps only its pages' lists."""
    spelt = (r"\s*".join(map(re.escape, fold(form))) for form in in_both_scripts(name))
    word = re.compile(rf"(?<![a-z\d])(?:{'|'.join(spelt)})(?![a-z\d])" if name.isascii() else "|".join(spelt))
    for index in store.corpora.indexes(run.spec.get("corpora", ())):
        pages = by_anchors(index, anchors := Anchors({name: [name]}))
        yield from (page.source for page in pages if any(map(anchors.admit, page.lists)))
    for entry in islice(store.frontier.scan(run.id, state="mined"), MAX_PAGES_SEARCHED):
        try:
            document = load(entry, next(iter(store.pages.each([entry.page]))))
            text = unicodedata.normalize("NFKC", Page(document.markup).joined_texts(slice(None))).casefold()
        except UnreadablePage:
            continue
        if word.search(text):
            yield document.source
