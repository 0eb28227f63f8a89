"""The trials on which the list models are fitted and measured.

A trial is a table, or a concept's seeds, given or drawn from its key. A concept's is also ranked on a part
of its sites, as a rarer concept would be, and with the name of its kind.
"""

import json
import pickle
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from data import ARCHIVES, unpacked
from score import fold, json_lines

from extractor.decoding import decode
from extractor.lists.anchors import Anchors
from extractor.lists.findings import PageFindings
from extractor.lists.mining import mine
from ranker.lists import sites
from ranker.lists.found_lists import FoundLists
from ranker.lists.model import Weights
from ranker.lists.ranking import Ranking

ROUNDS, TABLE_FOLDS = 3, 3
Key = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """Trials of one `group` are left out of the fit together. `task` is the scorer's, or empty."""

    group: str
    task: str
    key: Key
    seeds: list[str]
    pages: list[PageFindings]
    kind: str = ""

    def ranked(self, weights: Weights | None = None) -> Ranking:
        return Ranking(FoundLists(self.pages, self.seeds), kind=self.kind, weights=weights)


@cache
def _pages_of(language: str) -> list[tuple[str, str, str]]:
    paths = sorted((unpacked() / "web" / language).glob("*/*.html"))
    return [(decode(path.read_bytes()), str(path), path.parent.name) for path in paths]


def _mined(pages: list[tuple[str, str, str]], seeds: list[str]) -> list[PageFindings]:
    """The findings that a run would have at its end."""
    found: dict[str, PageFindings] = {}
    trusted: list[str] = []
    for _ in range(ROUNDS):
        anchors = Anchors(seeds, trusted)
        for markup, source, site in pages:
            if source not in found and (one := mine(markup, anchors, source, site)):
                found[source] = one
        if not found or len(found) == len(pages):
            break
        if not (new := Ranking(FoundLists(found.values(), seeds)).newly_trusted(seeds + trusted, False)):
            break
        trusted += new
    return list(found.values())


def _of_concept(group: str) -> Iterator[Trial]:
    key, chance = json.loads((ARCHIVES / "concepts" / f"{group}.json").read_bytes()), random.Random(group)
    pages = _pages_of(key["language"])
    trials = [Trial(group, "lists", key, seeds, _mined(pages, seeds)) for seeds in key["seeds"]]
    yield replace(trials[-1], task="hinted", kind=key["query"])
    known = {fold(name) for names in key["entities"] for name in names}
    usual = sorted([row.names[0] for row in trials[0].ranked().rows() if fold(row.names[0]) in known][:40])
    trials += [
        Trial(group, "", key, seeds := chance.sample(usual, size), _mined(pages, seeds)) for size in (2, 3)
    ]
    for trial in trials:
        owners = sorted({sites.owner(page.site, page.source) for page in trial.pages})
        kept = set(chance.sample(owners, min(len(owners), 1 + len(owners) // 4)))
        part = [page for page in trial.pages if sites.owner(page.site, page.source) in kept]
        yield from [trial] * bool(trial.pages)
        # Where the seeds stand together only by chance, no method could do better.
        if len(owners) > 2 and any(len(page.seeds) == len(trial.seeds) for page in part):
            yield replace(trial, task="", pages=part)


def _of_tables() -> Iterator[Trial]:
    for case in json_lines((unpacked() / "tables/gold.jsonl").read_text("utf-8")):
        key = {"entities": [[name] for name in case["members"]], "ignore": [], "closed": True}
        markup = decode((unpacked() / "tables/pages" / case["page"]).read_bytes())
        if pages := _mined([(markup, case["page"], "")], case["seeds"]):
            yield Trial(
                f"tables {zlib.crc32(case['page'].encode()) % TABLE_FOLDS}",
                "tables",
                key,
                case["seeds"],
                pages,
            )


def groups() -> list[str]:
    return [*sorted(path.stem for path in ARCHIVES.glob("concepts/*.json")), "tables"]


def trials_of(group: str, folder: Path) -> list[Trial]:
    """They are kept in the folder, since mining takes most of the time."""
    if not (path := folder / group).exists():
        path.write_bytes(pickle.dumps(list(_of_tables() if group == "tables" else _of_concept(group))))
    trials: list[Trial] = pickle.loads(path.read_bytes())
    return trials
