"""The trials on which the list models are fitted and measured.

A trial is a table, or a kind with seeds that its key gives, that its name finds, or that are drawn from the
key. Some drawn ones are asked of a third of the sites, as a rarer kind would be, and some with its name.
"""

import json
import random
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from data import ARCHIVES, unpacked
from score import json_lines

import suchlike
from extractor.decoding import decode
from extractor.lists.anchors import Anchors
from extractor.lists.entries import names_in
from extractor.lists.findings import PageFindings
from extractor.lists.kinds import stem
from extractor.lists.mining import mine
from extractor.names import in_both_scripts, keys_of
from ranker.lists.found_lists import FoundLists
from ranker.lists.judgement import Models
from ranker.lists.ranking import Ranking
from ranker.lists.seeding import choose_seeds
from suchlike.jobs.corpus.lookup import by_anchors, by_kind
from suchlike.jobs.corpus.terms import heading_term, name_term
from suchlike.jobs.corpus.terms import unpacked as unpacked_list
from suchlike.jobs.expand.rounds import SAMPLE, is_varied
from suchlike.store import Store
from suchlike.store.corpora import CorpusIndex
from tests.ranker.lists.scenes import SCENES, evidence

ROUNDS = 3
TASKS = {"concepts": "lists", "encyclopedia": "encyclopedia", "manuals": "manuals", "absent": "absent"}
# So many seed sets are drawn for a kind of the web, from its best-known members, and so many for any other.
DRAWN_ON_THE_WEB, BEST_KNOWN, DRAWN = 8, 60, 2
# The encyclopedia's keys are all of closed kinds. An open one has the names in the table columns that these
# words head, so its key lacks members.
OPEN_KINDS = (
    "country|nation|nationality",
    "city|host city|town|venue|location|hometown|birthplace",
    "club|home team|away team|opponents",
    "driver|drivers",
    "rider",
    "athlete",
    "constructor",
    "college|school|university|institution",
    "party",
    "language",
    "sport",
    "artist|singer|performer",
    "director",
    "tournament",
    "circuit|track",
    "manufacturer",
)
OPEN_DRAWN = 6
Key = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    task: str
    kind_name: str
    corpus: str
    key: Key
    is_drawn: bool
    kind: str
    found: FoundLists

    def ranked(self, models: Models | None = None) -> Ranking:
        return Ranking(self.found, kind=self.kind, models=models)


def _found(
    ask: Callable[[Anchors], Iterator[PageFindings]], seeds: list[str], kind: str, varied: bool
) -> FoundLists:
    """The lists that a run would have at its end."""
    spellings, trusted, alone = {seed: in_both_scripts(seed) for seed in seeds}, list[str](), list[str]()
    for _ in range(ROUNDS):
        found = FoundLists(ask(anchors := Anchors(spellings, trusted, alone)), anchors)
        new = (
            Ranking(found, kind=kind).newly_trusted(seeds + trusted, is_varied=varied) if found.lists else []
        )
        lone = [seed for seed, pages in found.seed_matches().items() if not pages and seed not in alone]
        if not (new or lone):
            break
        trusted, alone = trusted + new, alone + lone
    return found


def _of_kind(index: CorpusIndex, task: str, name: str, corpus: str, key: Key) -> Iterator[Trial]:
    def trial(
        task: str, seeds: list[str], kind: str, *, is_drawn: bool = False, third: int | None = None
    ) -> Trial:
        def ask(anchors: Anchors) -> Iterator[PageFindings]:
            pages = by_anchors(index, anchors, kind)
            return (
                page for page in pages if third is None or zlib.crc32(f"{page.site}{third}".encode()) % 3 == 0
            )

        return Trial(
            task, name, corpus, key, is_drawn, kind, _found(ask, seeds, kind, is_varied(index.sites(SAMPLE)))
        )

    narrow, chance = key["query"] * bool(key.get("narrow")), random.Random(name)
    yield from (trial(task, seeds, narrow) for seeds in key["seeds"])
    if task in ("lists", "encyclopedia"):
        seeds = choose_seeds(by_kind(index, key["query"]), key["query"])
        yield trial(f"kinds of {task}", seeds, key["query"])
    members = [names[0] for names in key["entities"]] * (task != "absent")
    if task == "lists":
        yield trial("hinted", key["seeds"][2], key["query"])
        lists = {one: len(index.lists_with([name_term(keys_of([one])[0])], 1000)) for one in members}
        members = sorted(members, key=lambda one: -lists[one])[:BEST_KNOWN]
    for number in range(DRAWN_ON_THE_WEB if task == "lists" else DRAWN) if members else ():
        seeds, kind = (
            chance.sample(members, 2 + (number % 3 != 1)),
            narrow or key["query"] * (chance.random() < 0.2),
        )
        drawn = trial(task, seeds, kind, is_drawn=True, third=number if number >= 5 else None)
        # Where the seeds stand together only by chance, or not at all, there is nothing to learn.
        yield from [drawn] * bool(drawn.found.lists and drawn.ranked().judgement.has_evidence)


def _of_open_kind(index: CorpusIndex, headings: str) -> Iterator[Trial]:
    words = headings.split("|")
    ids = {id_ for word in words for id_ in index.lists_with([heading_term(stem(word.split()[-1]))], 5000)}
    lists = (unpacked_list(data) for _, (data, _) in sorted(index.lists(ids).items()))
    columns = (
        sorted(set(filter(None, names_in(one.texts))))
        for one in lists
        if one.structure == "table" and one.headings and one.headings[0].text.lower() in words
    )
    counts = Counter(chain.from_iterable(columns))
    key, chance = (
        {"entities": [[name] for name in counts], "ignore": [], "closed": False},
        random.Random(headings),
    )
    best_known = [name for name, _ in counts.most_common(BEST_KNOWN // 3)]
    for _ in range(OPEN_DRAWN):
        found = _found(partial(by_anchors, index), chance.sample(best_known, 3), "", False)
        trial = Trial("open", words[0], "wikipedia", key, False, "", found)
        yield from [trial] * bool(found.lists and trial.ranked().judgement.has_evidence)


def _of_tables() -> Iterator[Trial]:
    for case in json_lines((unpacked() / "tables/gold.jsonl").read_text("utf-8")):
        key = {"entities": [[name] for name in case["members"]], "ignore": [], "closed": True}
        page = mine(decode((unpacked() / "tables/pages" / case["page"]).read_bytes()))
        ask = partial(lambda lists, _: iter([PageFindings("page", "", lists)]), page.lists)
        yield Trial("tables", case["page"], "wikipedia", key, False, "", _found(ask, case["seeds"], "", True))


def _of_scenes() -> Iterator[Trial]:
    """The tests' small webs, which hold what the real corpora are too large to."""
    for name, (pages, seeds, negatives, wanted) in SCENES.items():
        key = {"entities": [[one] for one in wanted], "ignore": [], "closed": True}
        yield Trial("scenes", name, "written", key, False, "", evidence(pages, seeds, negatives))


def all_trials(cache: Path) -> list[Trial]:
    """The corpora are indexed once, into a store in this folder."""
    trials = []
    with Store(cache / "store.db") as store:
        for folder, task in TASKS.items():
            for path in sorted(ARCHIVES.glob(f"{folder}/*.json")):
                key = json.loads(path.read_bytes())
                pages = unpacked() / (corpus := key.get("corpus") or f"web/{key['language']}")
                if not store.corpora.find(pages.name):
                    suchlike.add_to_corpus(pages.name, pages, store=store.url)
                trials += _of_kind(
                    store.corpora.index(store.corpora.make(pages.name).key), task, path.stem, corpus, key
                )
        index = store.corpora.index(store.corpora.make("wikipedia").key)
        trials += chain.from_iterable(_of_open_kind(index, headings) for headings in OPEN_KINDS)
    return [*trials, *_of_tables(), *_of_scenes()]
