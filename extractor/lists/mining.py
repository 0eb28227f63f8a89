"""One page in, all its lists out. No seed has a say in it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import urljoin

import numpy as np
from numpy.typing import NDArray

from extractor.furniture import furniture_in
from extractor.lists.arrays import arrays_in
from extractor.lists.columns import Columns
from extractor.lists.delimited import blocks_in, examples_in, runs_in
from extractor.lists.items import Items, firsts, items_of
from extractor.lists.mined import MIN_ENTRIES, Heading, MinedList, MinedPage
from extractor.lists.records import Records
from extractor.names import fold, tidy
from extractor.outline import Outline, cleaned
from extractor.page import Indices, Mask, Page
from extractor.texts import LETTER, Texts
from extractor.tree import Tree

# A film may be called 1917. Where more than this share of like texts are numbers, they are no names.
MAX_FIGURES = 0.4
# A heading over fewer entries is that of a record, and not of a list or a part of one.
MIN_HEADED = 3
# A page's fingerprints are the least few hashes of its texts, in each of a few bands. A page that is
# little more than its list has none: to give the same names is to agree, and not to copy.
BANDS, HASHES_PER_BAND = 4, 8
MAX_TITLE, MAX_ADDRESS = 120, 2000
MAX_HEAD_TAGS = 500
CLASS_LEVELS = 3
MAX_SUBJECTS = 12

_OWN_ADDRESS = re.compile(r'rel="canonical"|property="og:url"', re.I)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


def mine(markup: str, *, figures: bool = False, subjects: int = MAX_SUBJECTS) -> MinedPage:
    """Lists of numbers, which are most of any table, are given only with `figures`.

    Each table's first few columns of distinct names, its `subjects`, are given the other cells of their rows.
    """
    page = Page(markup)
    texts = Texts(page, Tree(page))
    lists = list(_Miner(texts, figures, subjects).lists()) if len(texts.words) else []
    return MinedPage([*lists, *arrays_in(markup)], _title(page), _base(page), _fingerprints(texts))


class _Miner:
    def __init__(self, texts: Texts, figures: bool, subjects: int) -> None:
        self._texts, self._tree, self._figures = texts, texts.tree, figures
        self._columns, self._outline = Columns(texts, figures=figures, subjects=subjects), Outline(texts)
        aside = np.flatnonzero(self._tree.named(("aside",))).tolist()
        self._is_furniture = self._tree.within(sorted(furniture_in(texts.page, self._tree) + aside))

    def lists(self) -> Iterator[MinedList]:
        items = items_of(self._texts)
        lines = np.bincount(self._texts.line[items.starts], minlength=len(self._texts.line))
        items, columns = self._in_boxes(self._columns.rest_of(items)), self._columns.items
        is_column = np.arange(len(items.starts) + len(columns.starts)) >= len(items.starts)
        yield from self._grouped(items.followed_by(columns), is_column)
        runs = [
            *runs_in(self._texts, lines >= MIN_ENTRIES),
            *examples_in(self._texts),
            *blocks_in(self._texts),
        ]
        positions = np.array([position for position, _, _ in runs], np.int64)
        over = [np.unique(level, return_inverse=True) for level in self._outline.over(positions)]
        said = [[*self._outline.texts(known[known < len(self._outline.starts)]), ""] for known, _ in over]
        for number, (position, names, words) in enumerate(runs):
            headings = [
                cleaned(words),
                *(texts[at[number]] for texts, (_, at) in zip(said, over, strict=True)),
            ]
            whole = [Heading(0, len(names), text) for text in headings if text]
            yield MinedList("text", names, whole, bool(self._is_furniture[position]))

    def _in_boxes(self, items: Items) -> Items:
        """No list goes on beyond a table that has a heading of its own, such as a box of links, unless into
        one whose first row of headings is the same.
        """
        tree = self._tree
        tables, headings = (np.flatnonzero(tree.named((name,))) for name in ("table", "th"))
        boxes = tables[headings.searchsorted(tables) < headings.searchsorted(tree.end[tables])]
        boxes = np.append(0, boxes[boxes >= np.maximum.accumulate(np.append(0, tree.end[boxes]))[:-1]])
        rows, first = tree.parent[headings[headings.searchsorted(boxes[1:])]], dict[str, int]()
        titles = enumerate(self._texts.between(rows, tree.end[rows]), 1)
        numbers = np.array([0, *(first.setdefault(title, n) if title else n for n, title in titles)])
        at = boxes.searchsorted(items.starts, "right") - 1
        box = numbers[at] * (items.starts < tree.end[boxes[at]]) * (items.groups > len(self._columns.columns))
        return items._replace(groups=(items.groups + box.astype(np.uint64)) * _SPREAD)

    def _grouped(self, items: Items, is_column: Mask) -> Iterator[MinedList]:
        texts, tree = self._texts, self._tree
        words = texts.words[texts.words.searchsorted(items.starts)]
        # Of a name that markup splits, the plainest text tells how it is marked up.
        last = texts.words[texts.words.searchsorted(items.stops) - 1]
        plain = np.where((tree.depth[last] < tree.depth[words]) & ~is_column, last, words)
        paths, looks = tree.path[plain], self._classes(plain)
        kept = np.ones(len(words), np.bool_)
        if not self._figures:
            letters = np.append(0, np.cumsum(texts.marks & LETTER))
            is_figure = letters[items.stops] == letters[items.starts]
            alike = np.unique(items.groups + (paths + looks) * ~is_column, return_inverse=True)[1]
            kept = ~is_figure | (np.bincount(alike, is_figure) <= MAX_FIGURES * np.bincount(alike))[alike]
        order = np.flatnonzero(kept)[np.argsort(items.groups[kept], kind="stable")]
        group = np.cumsum(firsts(items.groups[order])) - 1
        order = order[np.bincount(group)[group] >= MIN_ENTRIES]
        if not len(order):
            return
        items, words, is_column = items.where(order), words[order], is_column[order]
        group = np.cumsum(is_first := firsts(items.groups)) - 1
        edges = [*np.flatnonzero(is_first).tolist(), len(order)]
        shown = self._in_full(texts.between(items.starts, items.stops), words)
        links, headings = self._links(items, words), self._headings(words, group, is_column, edges)
        depths = _characters(self._depths(words, is_first))
        tags, classes = (_characters(_numbered(group, styles[order])) for styles in (paths, looks))
        is_furniture = (2 * np.bincount(group, self._is_furniture[words]) > np.bincount(group)).tolist()
        cells = Records(texts).of(words, group, self._columns.may_be_subjects(words, is_column))
        for number, (start, stop) in enumerate(pairwise(edges)):
            if len(set(own := shown[start:stop])) < MIN_ENTRIES:
                continue
            found = MinedList(
                "tags", own, headings[number], is_furniture[number], cells=cells.get(number, {})
            )
            found.links = links[start:stop] if any(links[start:stop]) else []
            found.depths, found.tags, found.classes = (
                "" if len(set(part[skip:])) == 1 else part
                for part, skip in ((depths[start:stop], 1), (tags[start:stop], 0), (classes[start:stop], 0))
            )
            if is_column[start]:
                column = self._columns.columns[int(items.groups[start])]
                found.structure, found.leads = "table", column.leads
                found.headings = [Heading(0, len(own), column.heading)] * bool(
                    column.heading
                ) + found.headings
                found.cells = self._columns.cells_of(column, words[start:stop]) | found.cells
            yield found

    def _classes(self, words: Indices) -> NDArray[np.uint64]:
        elements, classes = self._tree.owner[words], np.zeros(len(words), np.uint64)
        for _ in range(CLASS_LEVELS):
            classes = (classes + self._texts.classes[elements].astype(np.uint64)) * _SPREAD
            elements = self._tree.parent[elements]
        return classes

    def _depths(self, words: Indices, is_first: Mask) -> Indices:
        """The least depth between each text and the one before, and more if they share a line."""
        before = np.where(is_first, words, np.roll(words, 1))
        least = [self._tree.depth.clip(max=80).astype(np.int8)]
        steps = np.frexp(words - before + 1)[1] - 1
        for step in range(int(steps.max())):
            least.append(least[-1].copy())
            np.minimum(least[-2][: -(1 << step)], least[-2][1 << step :], out=least[-1][: -(1 << step)])
        table = np.array(least)
        depths: Indices = np.minimum(table[steps, before], table[steps, words + 1 - (1 << steps)])
        depths += 9 * (self._texts.line[before] == self._texts.line[words]).astype(np.int8)
        return depths

    def _in_full(self, shown: list[str], words: Indices) -> list[str]:
        """A text that is cut off is often whole in the title of its element."""
        if ".." in self._texts.shown or "…" in self._texts.shown:
            for at in [at for at, text in enumerate(shown) if text.endswith(("..", "…"))]:
                titles = (
                    self._texts.page.attribute(e, "title") for e in self._tree.ancestors(int(words[at]), 2)
                )
                start = fold(shown[at]).rstrip(".")
                shown[at] = next(
                    (tidy(title) for title in titles if title and fold(title).startswith(start)), shown[at]
                )
        return shown

    def _links(self, items: Items, words: Indices) -> list[str]:
        """The target of the link that is most of each item, or its option's value."""
        texts, targets, numbers = self._texts, [""], np.zeros(len(self._texts.line), np.int64)
        tags, values = texts.page.values("href")
        numbers[tags] = np.arange(1, len(tags) + 1)
        targets += values
        if (is_option := self._tree.named(("option",))).any():
            tags, values = texts.page.values("value")
            numbers[tags] = np.arange(len(targets), len(targets) + len(tags)) * is_option[tags]
            targets += [value and f"option {value}" for value in values]
        links = texts.link[words]
        is_own = 2 * texts.size(links, self._tree.end[links]) >= texts.size(items.starts, items.stops)
        return list(map(targets.__getitem__, (numbers[links] * is_own).tolist()))

    def _headings(
        self, words: Indices, group: Indices, is_column: Mask, edges: list[int]
    ) -> list[list[Heading]]:
        outline, size = self._outline, len(self._texts.line) + 1
        found: list[list[Heading]] = [[] for _ in edges[1:]]
        if not (levels := outline.over(words)):
            return found
        pairs = np.concatenate([(group * size + level)[firsts(group * size + level)] for level in levels])
        lists, headings = np.divmod(np.unique(pairs)[::-1], size)
        lists, headings = (part[headings < len(outline.starts)] for part in (lists, headings))
        starts, stops = (
            (group * size + words).searchsorted(lists * size + at[headings])
            for at in (outline.starts, outline.stops)
        )
        # A column has its own heading, and those of the others are not over it.
        is_beside = self._is_column_heading(outline.firsts[headings])
        kept = (stops - starts >= MIN_HEADED) & ~is_beside
        known, numbers = np.unique(headings[kept], return_inverse=True)
        texts = outline.texts(known)
        for number, start, stop, text in zip(
            *(part.tolist() for part in (lists[kept], starts[kept], stops[kept], numbers)), strict=True
        ):
            if texts[text]:
                found[number].append(Heading(start - edges[number], stop - edges[number], texts[text]))
        return found

    def _is_column_heading(self, elements: Indices) -> Mask:
        is_heading = self._tree.named(("th",))
        beside: Mask = (
            is_heading[elements]
            & is_heading[self._tree.parent[elements - 1]]
            & (self._tree.end[self._tree.parent[elements - 1]] == elements - 1)
        )
        return beside


def _numbered(groups: Indices, styles: NDArray[np.uint64]) -> Indices:
    """Numbers that tell the styles within each group apart."""
    keys = groups.astype(np.uint64) << np.uint64(32) | styles >> np.uint64(32)
    return np.unique(keys, return_inverse=True)[1] % 90


def _characters(numbers: Indices) -> str:
    return (numbers + ord("#")).astype(np.uint8).tobytes().decode()


def _title(page: Page) -> str:
    tags = page.tags[:MAX_HEAD_TAGS]
    return tidy(page.joined_texts(np.array([tags.index("title")])))[:MAX_TITLE] if "title" in tags else ""


def _base(page: Page) -> str:
    """The page's address by its canonical link, as changed by its <base>."""
    said = {"link": "", "meta": "", "base": ""}
    for position, tag in enumerate(page.tags[:MAX_HEAD_TAGS]):
        if (
            tag in said
            and not said[tag]
            and (tag == "base" or _OWN_ADDRESS.search(page.attributes_of(position)))
        ):
            said[tag] = page.attribute(position, "content" if tag == "meta" else "href")
    try:
        base = urljoin(said["link"] or said["meta"], said["base"])
    except ValueError:
        return ""
    return base if len(base) <= MAX_ADDRESS else ""


def _fingerprints(texts: Texts) -> list[int]:
    mixed = (texts.codes[:-1] * np.uint32(0x9E3779B1) ^ texts.codes[1:]) * np.uint32(0x85EBCA6B)
    hashes = np.unique(np.add.reduceat(mixed >> 3, texts.starts[:-1], dtype=np.uint32)[texts.words]).astype(
        np.int64
    )
    bands = (hashes[hashes % BANDS == band] for band in range(BANDS))
    return [int(band[:HASHES_PER_BAND].sum()) for band in bands if len(band) >= 2 * HASHES_PER_BAND]
