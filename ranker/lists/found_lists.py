"""All the lists of a run, as arrays."""

import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count, groupby
from typing import NamedTuple, TypeVar, cast

import numpy as np

from extractor.lists.anchors import Anchors
from extractor.lists.entries import translations
from extractor.lists.findings import MAX_WITNESSES, PageFindings
from extractor.lists.kinds import plural_head
from extractor.lists.mined import MinedList, Structure
from extractor.lists.parts import Part, parts_of
from extractor.names import keys_of
from extractor.page import Indices
from ranker.arrays import Floats
from ranker.lists import sites
from ranker.lists.corrections import Corrections
from ranker.lists.graph import MAX_SOURCES

MAX_DIVISIONS = 30
Shared = TypeVar("Shared")
_NO_TARGET = re.compile(r"#?$|javascript:", re.I)


@dataclass(slots=True)
class Witness:
    """A mined list, however many pages of a site have it. `identity` is the hash of the list's.

    A corpus names only a few of the `count` pages.
    """

    identity: int
    structure: Structure
    is_furniture: bool
    has_attributes: bool
    pages: list[int]
    count: int


class FoundList(NamedTuple):
    """A part of a witness. Its `spellings` are those of these `entries` of the witness.

    So many `divisions` are headings within it, and they name so many `kinds`, as "Counties" and "Cities" do.
    """

    witness: int
    spellings: "array[int]"
    entries: Sequence[int]
    heading: str
    divisions: int
    kinds: int
    found_by: tuple[str, ...]
    unlike: tuple[float, float]
    is_numbered: bool
    is_approved: bool = False


class FoundLists:
    """The lists that hold enough anchors, as the user's marks leave them.

    The seeds are the first `spellings`. Those that differ only in case, spacing, punctuation or script share
    a `key`, and `names` has the pages' usual one for each, however the user typed it.
    """

    def __init__(
        self,
        pages: Iterable[PageFindings],
        anchors: Anchors,
        negatives: Sequence[str] = (),
        corrections: Corrections | None = None,
    ) -> None:
        self.anchors, self.corrections = anchors, corrections or Corrections()
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.seeds, self.negatives = (
            [self._numbers[n] for n in names] for names in (anchors.spellings, negatives)
        )
        self.sources: list[str] = []
        self.owners: list[str] = []
        self.titles: list[str] = []
        self.witnesses: list[Witness] = []
        self.lists: list[FoundList] = []
        self.translations: list[tuple[int, int]] = []
        self._prints: list[Sequence[int]] = []
        self._seen: dict[int, list[Witness]] = {}
        self._shared: dict[object, object] = {}
        self._targets = array("q")
        for page in pages:
            self._add(page)
        self.spellings = list(self._numbers)
        keys: defaultdict[str, int] = defaultdict(count().__next__)
        self.key: Indices = np.array(list(map(keys.__getitem__, keys_of(self.spellings))), np.int32)
        self.keys = list(keys)
        self.names = self._usual_spellings()
        self.unmarked_lists, self.unmarked_witnesses = self.lists, self.witnesses
        if self.corrections.sites or self.corrections.lists:
            self.witnesses = list(map(self._without_wrong_sites, self.witnesses))
            self.lists = list(self._as_corrected())
        self.shared_targets = self._shared_targets()
        del self._numbers, self._seen, self._shared, self._targets

    def _add(self, page: PageFindings) -> None:
        own = self._add_page(page.source, page.site, page.title, page.prints)
        for number, mined in enumerate(page.lists):
            witnesses = self._seen.setdefault(hash(mined.identity), [])
            witness = next((one for one in witnesses if self._are_alike(one.pages[0], own)), None)
            if not witness and len(witnesses) < MAX_WITNESSES:
                witnesses += filter(None, [witness := self._add_witness(mined, self.owners[own])])
            if (witness := witness or next(iter(witnesses), None)) and own not in witness.pages[-1:]:
                total, others = page.copies[number] if page.copies else (1, [])
                witness.pages += [
                    own,
                    *(self._add_page(source, site, "", prints) for source, site, prints in others),
                ]
                witness.count += total
                witness.has_attributes |= bool(mined.cells or mined.links)

    def _are_alike(self, one: int, other: int) -> bool:
        """Whether two pages are of one site, or are copies. Saved pages without a host may all be of one."""
        return self.host_of(one) == self.host_of(other) or not set(self._prints[one]).isdisjoint(
            self._prints[other]
        )

    def _add_page(self, source: str, site: str, title: str, prints: Sequence[int]) -> int:
        self.sources.append(source)
        self.owners.append(self._once(sites.owner(site, source)))
        self.titles.append(title)
        self._prints.append(tuple(prints))
        return len(self.sources) - 1

    def _add_witness(self, mined: MinedList, owner: str) -> Witness | None:
        if not (parts := list(parts_of(mined, self.anchors))):
            return None
        for part in parts:
            spellings = array("i", map(self._numbers.__getitem__, part.names))
            is_run = part.entries[-1] - part.entries[0] < len(part.entries)
            entries = range(part.entries[0], part.entries[-1] + 1) if is_run else array("i", part.entries)
            heading, found_by = self._once(part.heading), self._once(tuple(part.found_by))
            self.lists.append(
                FoundList(
                    len(self.witnesses),
                    spellings,
                    self._once(entries) if is_run else entries,
                    heading,
                    len(part.divisions),
                    len(set(map(plural_head, part.divisions[:MAX_DIVISIONS])) - {""}),
                    found_by,
                    self._once(part.unlike),
                    part.is_numbered,
                )
            )
        self._add_other_names(mined, parts, owner)
        self.witnesses.append(
            Witness(hash(mined.identity), mined.structure, mined.is_furniture, False, [], 0)
        )
        return self.witnesses[-1]

    def _add_other_names(self, mined: MinedList, parts: list[Part], owner: str) -> None:
        """Its links and option values, and names in two scripts."""
        names: dict[int, str] = {}
        for part in sorted(parts, key=lambda part: -len(part.names)):
            names.update(zip(part.entries, part.names, strict=True))
        site = zlib.crc32(owner.encode(errors="replace")) << 31
        for entry, name in names.items() if mined.links else ():
            if not _NO_TARGET.match(link := mined.links[entry]):
                # The lowest bit says whether other lists may use the target by chance.
                value = link.removeprefix("option ")
                code = site ^ zlib.crc32(link.encode(errors="replace")) << 1
                self._targets.extend((code | (value.isdigit() or len(value) < 3), self._numbers[name]))
        pairs = translations(list(names.values()), [mined.texts[entry] for entry in names])
        self.translations += [(self._numbers[one], self._numbers[other]) for one, other in pairs]

    def usage(self, votes: Floats) -> Floats:
        """For each spelling, the sum of its witnesses' votes. Each votes by its best list with it."""
        usage = np.zeros(len(self.spellings))
        for _, own in groupby(range(len(votes)), lambda number: self.lists[number].witness):
            lists = sorted(own, key=votes.__getitem__, reverse=True)
            parts = [self.lists[number].spellings for number in lists]
            spelt, first = np.unique(np.frombuffer(b"".join(parts), np.int32), return_index=True)
            usage[spelt] += np.repeat(votes[lists], list(map(len, parts)))[first]
        return usage

    def _usual_spellings(self) -> list[str]:
        counts = self.usage(np.ones(len(self.lists)))
        is_lower = np.fromiter(map(str.islower, self.spellings), np.bool_)
        order = np.lexsort((is_lower, -counts))
        return [self.spellings[n] for n in order[np.unique(self.key[order], return_index=True)[1]].tolist()]

    def _once(self, value: Shared) -> Shared:
        return cast(Shared, self._shared.setdefault(value, value))

    def _without_wrong_sites(self, witness: Witness) -> Witness:
        sites = self.corrections.sites
        pages = [page for page in witness.pages if sites.get(self.owners[page]) is not False]
        return replace(witness, pages=pages, count=witness.count - len(witness.pages) + len(pages))

    def _as_corrected(self) -> Iterable[FoundList]:
        marks, seeds = self.corrections, {self.keys[key] for key in self.key[self.seeds].tolist()}
        for found in self.lists:
            if not (pages := self.witnesses[found.witness].pages):
                continue
            if not (
                source := next(
                    (self.sources[page] for page in pages if self.sources[page] in marks.lists), ""
                )
            ):
                yield found
                continue
            keys = [self.keys[key] for key in self.key[found.spellings].tolist()]
            verdict, struck = marks.on_list(source, set(keys)), marks.struck_from(source, set(keys), seeds)
            kept = [key not in struck for key in keys]
            if verdict is not False and not seeds.issuperset(compress(keys, kept)):
                spellings, entries = (
                    array("i", compress(part, kept)) for part in (found.spellings, found.entries)
                )
                yield found._replace(spellings=spellings, entries=entries, is_approved=bool(verdict))

    @cached_property
    def site_of_page(self) -> Indices:
        """Mirrors are one site."""
        return sites.independent_sites(
            [[owner, *prints] for owner, prints in zip(self.owners, self._prints, strict=True)]
        )

    def _shared_targets(self) -> list[tuple[bool, list[int]]]:
        """The keys that a site gives one link or option value, and whether that may be chance."""
        codes, spellings = np.asarray(self._targets, np.int64).reshape(-1, 2).T
        order = np.argsort(codes, kind="stable")
        codes, keys = codes[order], self.key[spellings[order]]
        shared = np.unique(codes[1:][(codes[1:] == codes[:-1]) & (keys[1:] != keys[:-1])])
        spans = zip(
            codes.searchsorted(shared).tolist(), codes.searchsorted(shared, "right").tolist(), strict=True
        )
        return [(bool(codes[start] & 1), sorted(set(keys[start:stop].tolist()))) for start, stop in spans]

    def marked(self, verdict: bool) -> list[int]:
        """The keys of the names that the user marked right, or wrong."""
        marks = self.corrections.names
        return [n for n, key in enumerate(self.keys) if marks.get(key) is verdict] if marks else []

    def host_of(self, page: int) -> str:
        """Its site, or "" for a saved page whose site is unknown."""
        return "" if self.owners[page] == self.sources[page] else self.owners[page]

    def count_hosts(self, lists: Iterable[int]) -> int:
        """Of the pages that have these lists. Saved pages without a host count as one."""
        return len({self.host_of(self.page_of(number)) for number in lists})

    def page_of(self, number: int) -> int:
        return self.witnesses[self.lists[number].witness].pages[0]

    def places_by(self, purity: Floats) -> Indices:
        """Each list's place, purest first and then by address, in whatever order the pages came."""
        sources = np.array([self.sources[self.page_of(n)] for n in range(len(self.lists))], object)
        by_address = np.argsort(np.argsort(sources, kind="stable"))
        return np.argsort(np.lexsort((by_address, -purity.round(6))))

    def sources_of(self, number: int) -> list[str]:
        """A few of the pages that have a list."""
        return [self.sources[page] for page in self.witnesses[self.lists[number].witness].pages[:MAX_SOURCES]]

    def seed_matches(self) -> dict[str, int]:
        """On how many pages each seed stands in a list."""
        seed_of = {
            n: seed
            for n, key in enumerate(self.key.tolist())
            if (seed := self.anchors.seeds.get(self.keys[key]))
        }
        held = {(seed_of[n], one.witness) for one in self.lists for n in seed_of.keys() & one.spellings}
        pages, unnamed = defaultdict[str, set[str]](set), defaultdict[str, int](int)
        for seed, number in held:
            witness = self.witnesses[number]
            pages[seed].update(map(self.sources.__getitem__, witness.pages))
            unnamed[seed] = max(unnamed[seed], witness.count - len(witness.pages))
        return {seed: len(pages[seed]) + unnamed[seed] for seed in self.anchors.spellings}

    def spelt(self, found: FoundList) -> list[str]:
        return list(map(self.spellings.__getitem__, found.spellings))
