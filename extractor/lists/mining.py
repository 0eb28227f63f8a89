"""One page and some anchors in, the lists that hold them out."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from extractor.lists import arrays, cells, contexts, delimited, links, paths, slots
from extractor.lists.anchors import Anchors
from extractor.lists.details import Details
from extractor.lists.entries import USUAL, fields, names_in
from extractor.lists.findings import NameList, PageFindings
from extractor.lists.parallel import parallel_slots
from extractor.lists.seeded_page import MIN_ENTRIES, Entries, SeededPage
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
# A page's fingerprints are the least few hashes of its texts, in each of a few bands.
BANDS, HASHES_PER_BAND = 4, 8

# A film may be called 1917. Where more than this share are numbers, they are a table's other columns.
MAX_FIGURES = 0.4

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
    details = Details(seeded)
    lists: dict[frozenset[str], NameList] = {}
    seen: dict[tuple[str, ...], NameList | None] = {}
    for kind, find in sources.items():
        for entries in find(seeded):
            if (texts := tuple(entries.texts)) not in seen:
                seen[texts] = None
                names = _names(texts, anchors) if len(texts) >= MIN_ENTRIES else []
                distinct = list(filter(None, dict.fromkeys(names)))
                if len(distinct) >= MIN_ENTRIES and anchors.suffice(keys := set(map(_key, distinct))):
                    seen[texts] = lists.setdefault(frozenset(distinct), NameList(distinct))
                    details.add(names, entries, len(keys & anchors.keys))
            if (found := seen[texts]) and kind not in found.kinds:
                found.kinds.append(kind)
    if not lists:
        return None
    keys = set(map(_key, frozenset().union(*lists)))
    seeds = sorted({seed for key, seed in anchors.seeds.items() if key in keys})
    return PageFindings(
        source, site, seeds, list(lists.values()), *details.read(), _fingerprints(seeded.page)
    )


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


def _fingerprints(page: Page) -> list[int]:
    texts = "\0".join(set(page.keys)).encode().split(b"\0")
    hashes = np.sort(np.fromiter(map(zlib.crc32, texts), np.int64))
    bands = (hashes[hashes % BANDS == band][:HASHES_PER_BAND] for band in range(BANDS))
    return [int(band.sum()) for band in bands if len(band) == HASHES_PER_BAND]
