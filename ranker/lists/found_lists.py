"""All the lists of a run, as arrays."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np

from extractor.lists.findings import PageFindings
from extractor.page import Indices
from ranker.lists import sites
from ranker.spelling import is_filler, keys_of, shapes_of


class FoundLists:
    """Entry `e` is the spelling `spelling[e]` in the list `list_of[e]`, and list `l` is on page `page_of[l]`.

    Spellings that differ only in case, spacing, punctuation or script share a `key`. `names` has the first.
    The seeds come first.
    `targets` are links and option values, each with a site and the several spellings that the site gives it.
    """

    def __init__(
        self,
        pages: Iterable[PageFindings],
        seeds: Sequence[str],
        negatives: Sequence[str],
        marks: Mapping[str, bool] | None = None,
    ) -> None:
        self._marks = marks or {}
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.seeds, self.negatives = ([numbers[name] for name in names] for names in (seeds, negatives))
        self.sources: list[str] = []
        self.seed_matches: Counter[str] = Counter()
        self.kinds: list[list[str]] = []
        self.translations: list[tuple[int, int]] = []
        spelling, sizes, page_of = array("q"), array("q"), array("q")
        identities: list[list[str | int]] = []
        targets: defaultdict[tuple[str, str], dict[int, None]] = defaultdict(dict)
        for number, page in enumerate(pages):
            self.sources.append(page.source)
            self.seed_matches.update(page.seeds)
            identities.append([owner := sites.owner(page.site, page.source), *page.prints])
            for found in page.lists:
                spelling.extend(map(numbers.__getitem__, found.names))
                sizes.append(len(found.names))
                page_of.append(number)
                self.kinds.append(found.kinds)
            for name, target in page.targets:
                targets[owner, target][numbers[name]] = None
            self.translations += [(numbers[one], numbers[other]) for one, other in page.translations]
        self.spellings = list(numbers)
        self.spelling: Indices = np.array(spelling, np.int64)
        self.page_of: Indices = np.array(page_of, np.int64)
        self.starts: Indices = np.concatenate(([0], np.cumsum(np.array(sizes, np.int64))))
        self.list_of: Indices = np.repeat(np.arange(len(sizes)), sizes)
        site_of_page = sites.independent_sites(identities)
        self.site_of: Indices = site_of_page[self.page_of]
        site_of_owner = {own[0]: site for own, site in zip(identities, site_of_page.tolist(), strict=True)}
        self.targets = [
            (target, site_of_owner[owner], list(names))
            for (owner, target), names in targets.items()
            if len(names) > 1
        ]
        keys: defaultdict[str, int] = defaultdict(count().__next__)
        self.key: Indices = np.array(list(map(keys.__getitem__, keys_of(self.spellings))), np.int64)
        self.keys = list(keys)
        self.names = list(map(self.spellings.__getitem__, np.unique(self.key, return_index=True)[1].tolist()))
        self.is_filler = np.fromiter(map(is_filler, self.names), np.bool_, len(keys))
        self.is_filler[self.key[self.seeds]] = False
        self.shape: Indices = shapes_of(self.names)

    def marked(self, verdict: bool) -> Indices:
        """The spellings that the user marked right, or wrong. The marks go by key."""
        keys = (
            [n for n, key in enumerate(self.keys) if self._marks.get(key) is verdict] if self._marks else []
        )
        return np.flatnonzero(np.isin(self.key, keys))

    def entries(self, number: int) -> Indices:
        """The spellings in one list, in order."""
        return self.spelling[self.starts[number] : self.starts[number + 1]]
