"""All the lists of a run, as arrays."""

import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TypeVar, cast

import numpy as np

from extractor.lists.findings import NameList, PageFindings
from extractor.page import Indices
from ranker.lists import sites
from ranker.lists.corrections import SAME_LIST, Corrections
from ranker.lists.letters import Letters
from ranker.spelling import is_filler, keys_of, shapes_of

Shared = TypeVar("Shared")


class FoundLists:
    """List `l` is on page `page_of[l]`, and has the spellings `entries(l)`. The seeds are the first
    spellings.

    Spellings that differ only in case, spacing, punctuation or script share a `key`. `names` has the first.
    Lists and sites that were marked wrong are left out, but their pages keep their numbers.
    """

    def __init__(
        self,
        pages: Iterable[PageFindings],
        seeds: Sequence[str],
        negatives: Sequence[str] = (),
        corrections: Corrections | None = None,
    ) -> None:
        self.corrections = corrections or Corrections()
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.seeds, self.negatives = ([self._numbers[name] for name in names] for names in (seeds, negatives))
        self.sources: list[str] = []
        self.titles: list[str] = []
        self.headings: list[str] = []
        self.kinds: list[tuple[str, ...]] = []
        self.seed_matches: Counter[str] = Counter()
        self.translations: list[tuple[int, int]] = []
        self._seed_keys = set(keys_of(seeds))
        self._shared: dict[object, object] = {}
        self._spelling, self._sizes, self._page_of = array("i"), array("i"), array("i")
        self._furniture, self._approved = array("b"), array("b")
        self._targets = array("q")
        marks = [self._add(page) for page in pages]

        self.spellings = list(self._numbers)
        self.spelling: Indices = np.asarray(self._spelling)
        self.page_of: Indices = np.asarray(self._page_of)
        self.starts: Indices = np.concatenate(([0], np.cumsum(self._sizes, dtype=np.int64)))
        self.is_furniture, self.is_approved = (
            np.array(flags, np.bool_) for flags in (self._furniture, self._approved)
        )
        self.site_of_page: Indices = sites.independent_sites(marks).astype(np.int32)
        self.site_of: Indices = self.site_of_page[self.page_of]
        self.is_trusted = np.array(
            [bool(self.corrections.sites.get(str(own[0]))) for own in marks], np.bool_
        )[self.page_of]
        keys: defaultdict[str, int] = defaultdict(count().__next__)
        self.key: Indices = np.array(list(map(keys.__getitem__, keys_of(self.spellings))), np.int32)
        self.keys = list(keys)
        self.names = list(map(self.spellings.__getitem__, np.unique(self.key, return_index=True)[1].tolist()))
        self.is_filler = np.fromiter(map(is_filler, self.names), np.bool_, len(keys))
        self.is_filler[self.key[self.seeds]] = False
        self.shape: Indices = shapes_of(self.names)
        self.letters = Letters(self.keys)
        self.targets = self._shared_targets()
        del self._numbers, self._targets

    def _add(self, page: PageFindings) -> list[str | int]:
        """Take in the page, and return what ties it to other pages of its site."""
        number, owner = len(self.sources), sites.owner(page.site, page.source)
        self.sources.append(page.source)
        self.titles.append(page.title)
        if self.corrections.sites.get(owner) is False:
            return [owner]
        self.seed_matches.update(page.seeds)
        for found, names, is_approved in self._as_corrected(page):
            self._spelling.extend(map(self._numbers.__getitem__, names))
            self._sizes.append(len(names))
            self._page_of.append(number)
            self._furniture.append(found.is_furniture)
            self._approved.append(is_approved)
            self.headings.append(self._once(found.heading))
            self.kinds.append(self._once(tuple(found.kinds)))
        for name, target in page.targets:
            # The lowest bit says whether other lists may use the target by chance.
            value = target.removeprefix("option ")
            code = zlib.crc32(owner.encode()) << 31 ^ zlib.crc32(target.encode(errors="replace")) << 1
            self._targets.extend(
                (code | (value.isdigit() or len(value) < 3), number << 32 | self._numbers[name])
            )
        self.translations += [(self._numbers[one], self._numbers[other]) for one, other in page.translations]
        return [owner, *page.prints]

    def _as_corrected(self, page: PageFindings) -> Iterator[tuple[NameList, list[str], bool]]:
        """Each list that is left, with the names that are left in it, and whether it was marked right."""
        if page.source not in self.corrections.lists:
            yield from ((found, found.names, False) for found in page.lists)
            return
        struck = self.corrections.struck_from(page.source) - self._seed_keys
        for found in page.lists:
            keys = keys_of(found.names)
            verdict = self.corrections.on_list(page.source, set(keys))
            # A list that shares only some names with a wrong one is another list, and keeps them.
            is_around = len(struck.intersection(keys)) >= SAME_LIST * len(struck)
            names = [
                name for name, key in zip(found.names, keys, strict=True) if not (is_around and key in struck)
            ]
            if verdict is not False and names:
                yield found, names, bool(verdict)

    def _once(self, value: Shared) -> Shared:
        return cast(Shared, self._shared.setdefault(value, value))

    def _shared_targets(self) -> list[tuple[bool, int, list[int]]]:
        """Links and option values to which a site gives several names: whether that may be chance, the site,
        and the keys.
        """
        codes, places = np.asarray(self._targets).reshape(-1, 2).T
        order = np.argsort(codes, kind="stable")
        codes, keys = codes[order], self.key[(places & 0xFFFFFFFF)[order]]
        shared = np.unique(codes[1:][(codes[1:] == codes[:-1]) & (keys[1:] != keys[:-1])])
        spans = zip(
            codes.searchsorted(shared).tolist(), codes.searchsorted(shared, "right").tolist(), strict=True
        )
        return [
            (
                bool(codes[start] & 1),
                int(self.site_of_page[places[order[start]] >> 32]),
                sorted(set(keys[start:stop].tolist())),
            )
            for start, stop in spans
        ]

    def marked(self, verdict: bool) -> list[int]:
        """The keys of the names that the user marked right, or wrong."""
        marks = self.corrections.names
        return [n for n, key in enumerate(self.keys) if marks.get(key) is verdict] if marks else []

    def entries(self, number: int) -> Indices:
        """The spellings in one list, in order."""
        return self.spelling[self.starts[number] : self.starts[number + 1]]
