"""One page and some anchors in, the lists that hold them out."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urljoin

import numpy as np

from extractor.lists import arrays, cells, contexts, delimited, links, paths, slots
from extractor.lists.anchors import Anchors
from extractor.lists.details import Details
from extractor.lists.entries import USUAL, fields, names_in
from extractor.lists.findings import NameList, PageFindings
from extractor.lists.headings import Headings
from extractor.lists.parallel import parallel_slots
from extractor.lists.seeded_page import MIN_ENTRIES, SIBLING, Entries, SeededPage
from extractor.names import fold, tidy
from extractor.page import Page

Source = Callable[[SeededPage], Iterator[Entries]]
SOURCES: Mapping[str, Source] = {
    "table": cells.lists,
    "path": paths.lists,
    "class": paths.by_class,
    "link": links.lists,
    "repeat": slots.lists,
    "text": delimited.lists,
    "json": arrays.lists,
    "context": contexts.lists,
}
# A page's fingerprints are the least few hashes of its texts, in each of a few bands. A page that is
# little more than its list has none: to give the same names is to agree, and not to copy.
BANDS, HASHES_PER_BAND = 4, 8

# A film may be called 1917. Where more than this share are numbers, they are a table's other columns.
MAX_FIGURES = 0.4
# Among names without spaces, a few may have hyphens. More than this share are parts of addresses.
MAX_SLUGS = 0.1
# A list from a script, an attribute or a sentence says nothing new if it and another share this much.
NEARLY_ALL = 0.9
# These bound the work on a page with thousands of lists, a long head or a huge address.
MAX_COMPARED, MAX_HEAD_TAGS, MAX_ADDRESS = 200, 500, 2000

_SLUG = re.compile(r"^[a-z\d]+(?:-[a-z\d]+)+$|_|%[\dA-F]{2}|^[a-z]+/|\.html?$")
_OWN_ADDRESS = re.compile(r'rel="canonical"|property="og:url"', re.I)
_FIGURE = re.compile(r"[\d\W]+")
_key = lru_cache(1 << 16)(fold)


def mine_as_published(page: Page, seeds: Collection[str]) -> list[NameList]:
    """The paper's structures and candidates. `seeds` are folded."""
    positions = [position for position, key in enumerate(page.keys) if key in seeds]
    if not positions:
        return []
    return [
        NameList([tidy(page.texts[position]) for position in slot if page.keys[position]])
        for slot in parallel_slots(page, positions)
    ]


def mine(
    markup: str, anchors: Anchors, source: str, site: str, sources: Mapping[str, Source] = SOURCES
) -> PageFindings | None:
    """The distinct lists that hold a seed or several trusted names, and what the page says of each name."""
    if not anchors.may_be_in(markup):
        return None
    seeded = SeededPage(markup, anchors)
    found = _Lists(seeded)
    for kind, find in sources.items():
        for entries in find(seeded):
            found.add(entries, entries.kind or kind)
    if not found.kept:
        return None
    keys = set().union(*(one.keys for one in found.kept))
    seeds = sorted({seed for key, seed in anchors.seeds.items() if key in keys})
    lists, page = [one.found for one in found.kept], seeded.page
    return PageFindings(
        source,
        site,
        seeds,
        lists,
        *found.details.read(),
        fingerprints(page),
        found.headings.title,
        _base(page),
    )


class _Kept(NamedTuple):
    found: NameList
    keys: set[str]
    anchors: set[str]


class _Lists:
    """The lists of a page. One that repeats an earlier one only adds its kind to that."""

    def __init__(self, seeded: SeededPage) -> None:
        self._seeded, self._anchors = seeded, seeded.anchors
        self.details, self.headings = Details(seeded), Headings(seeded.page, seeded.tree)
        self.kept: list[_Kept] = []
        self._seen: dict[tuple[str, ...], NameList | None] = {}
        self._has_anchors = False

    def add(self, entries: Entries, kind: str) -> None:
        # Siblings follow the list of which they are parts.
        if kind == SIBLING and not self._has_anchors:
            return
        if (texts := tuple(entries.texts)) not in self._seen or any(entries.values):
            self._seen[texts] = self._new(entries, kind) if len(texts) >= MIN_ENTRIES else None
        if (found := self._seen[texts]) and kind not in found.kinds:
            found.kinds.append(kind)
        if kind != SIBLING:
            self._has_anchors = bool(found)

    def _new(self, entries: Entries, kind: str) -> NameList | None:
        names = _names(entries.texts, self._anchors)
        distinct = list(filter(None, dict.fromkeys(names)))
        keys = set(map(_key, distinct))
        if len(distinct) < MIN_ENTRIES or not (kind == SIBLING or self._anchors.suffice(keys)):
            return None
        if not entries.positions and _are_slugs(distinct):
            return None
        held = keys & self._anchors.keys
        if kind != SIBLING:
            self.details.add(names, entries, len(held))
        for other in self.kept[-MAX_COMPARED:]:
            if other.keys == keys:
                return other.found
            if not entries.positions and held <= other.anchors:
                if len(keys & other.keys) >= NEARLY_ALL * max(len(keys), len(other.keys)):
                    return other.found
                # The titles of a table's links spill over its columns.
                if kind == "context" and self._seeded.has_claims and other.found.kinds[0] == "table":
                    return None
        described = self.headings.describe(entries.texts, entries.positions, entries.heading)
        self.kept.append(_Kept(found := NameList(distinct, [], *described), keys, held))
        return found


def _are_slugs(names: list[str]) -> bool:
    """Parts of addresses and keys: manchester-united, Aston_Villa."""
    return not any(" " in name for name in names) and sum(
        map(bool, map(_SLUG.search, names))
    ) > MAX_SLUGS * len(names)


def _base(page: Page) -> str:
    """The page's address by its canonical link, as changed by its <base>."""
    said = {"link": "", "meta": "", "base": ""}
    for position, tag in enumerate(page.tags[:MAX_HEAD_TAGS]):
        if (
            tag in said
            and not said[tag]
            and (tag == "base" or _OWN_ADDRESS.search(page.attributes[position]))
        ):
            said[tag] = page.attribute(position, "content" if tag == "meta" else "href")
    try:
        base = urljoin(said["link"] or said["meta"], said["base"])
    except ValueError:
        return ""
    return base if len(base) <= MAX_ADDRESS else ""


def _names(texts: Sequence[str], anchors: Anchors) -> list[str]:
    """The names of a list are its whole entries, or else the same field of each."""
    names = names_in(texts, anchors.seeds)
    figures = set(filter(_FIGURE.fullmatch, names))
    if len(figures) > MAX_FIGURES * len(names) and not any(map(_FIGURE.fullmatch, anchors.seeds)):
        return []
    # A seed is a name as it stands, whatever clutter it looks like.
    names = [
        tidy(text) if _key(text) in anchors.seeds else name for text, name in zip(texts, names, strict=True)
    ]
    whole = anchors.keys.intersection(map(_key, names))
    if len(anchors.finder.find_matches_as_indexes("\0".join(map(_key, texts)))) <= len(whole):
        return names
    parted = list(map(fields, texts))
    votes = Counter(
        place
        for parts in parted
        if len(parts) > 1
        for place in (0, 1, -1)
        if _key(parts[place]) in anchors.keys
    )
    place, count = votes.most_common(1)[0] if votes else (0, 0)
    if count > len(whole) and (count > 2 or sum(len(parts) > 1 for parts in parted) >= USUAL * len(parted)):
        names = [parts[place] if len(parts) > 1 else name for parts, name in zip(parted, names, strict=True)]
    return names


def fingerprints(page: Page) -> list[int]:
    texts = "\0".join(set(page.keys)).encode().split(b"\0")
    hashes = np.sort(np.fromiter(map(zlib.crc32, texts), np.int64))
    bands = (hashes[hashes % BANDS == band] for band in range(BANDS))
    return [int(band[:HASHES_PER_BAND].sum()) for band in bands if len(band) >= 2 * HASHES_PER_BAND]
