"""A page's headings, captions and labels, and how far each reaches."""

import re

import numpy as np

from extractor.page import Indices
from extractor.texts import COLON, TITLE, Texts

MAX_HEADING = 100
# A longer text is prose, unless it is marked up as a heading.
MAX_LABEL = 60
# A heading's own wrapper may hold this many more texts, such as "edit" and "more".
WRAPPER_TEXTS = 2
MAX_CLIMB = 6
# So many headings over a list are kept, from the innermost.
MAX_LEVELS = 5

_RANKS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LABELS = ("dt", "label", "legend", "th", "caption", "figcaption", "summary")
_BOLD = ("b", "strong")
# Index letters before a heading, an editing link or an anchor's sign after it.
_TRIMMINGS = re.compile(r"^(?:[A-Za-z]\b[ ·•]+){3,}|\[.*|[ :：¶#]+$")
# An index letter, a number, a template's variable, or a bare prompt.
_SAYS_NOTHING = re.compile(
    r"[\W\d]*(?:[a-z]|(?:please )?(?:select|choose)(?: one)?|请?选择)?\W*|.*(?:\$\{|\{\{).*", re.I
)
_ASKS = re.compile(r"\W*(?:(?:please )?(?:select|choose)\b|请?选择)", re.I)


def cleaned(heading: str) -> str:
    """ "" for one that says nothing."""
    heading = _TRIMMINGS.sub("", heading[: 2 * MAX_HEADING])[:MAX_HEADING].strip()
    return "" if _SAYS_NOTHING.fullmatch(heading) else heading


class Outline:
    """Heading `h` is the texts from `firsts[h]` up to `starts[h]`, and stands over those up to `stops[h]`.

    They are in the page's order, and nest. The last stands for no heading, and is its own `parent`.
    """

    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        tree = texts.tree
        ranks = np.zeros(len(tree.end), np.int64)
        for rank, name in enumerate(_RANKS, 1):
            ranks[tree.named((name,))] = rank
        firsts, starts = self._labels(ranks > 0)
        scopes = self._scopes(firsts, starts, ranks[firsts] > 0)
        # A box's title and its rows' labels have one path, but only those share their scope with a cell.
        marks = (
            tree.path[firsts] >> np.uint64(4) << np.uint64(1)
            | (scopes == tree.parent[firsts]) & tree.named(("th",))[firsts]
        )
        kinds = np.where(ranks[firsts] > 0, ranks[firsts], marks.astype(np.int64) | 8)
        self.stops, self.parent = _nested(firsts.tolist(), tree.end[scopes].tolist(), kinds.tolist())
        self.firsts, self.starts = firsts, starts

    def over(self, positions: Indices) -> list[Indices]:
        """For each of the innermost few levels, the heading over each text."""
        none = len(self.starts)
        stops, found = (
            np.append(self.stops, len(self._texts.line)),
            self.starts.searchsorted(positions, "right") - 1,
        )
        found[found < 0] = none
        while (is_past := stops[found] <= positions).any():
            found[is_past] = self.parent[found[is_past]]
        levels: list[Indices] = []
        while len(levels) < MAX_LEVELS and (found < none).any():
            levels.append(found)
            found = self.parent[found]
        return levels

    def texts(self, headings: Indices) -> list[str]:
        return list(map(cleaned, self._texts.between(self.firsts[headings], self.starts[headings])))

    def _labels(self, is_heading: np.ndarray) -> tuple[Indices, Indices]:
        """The ranges of the elements that say so, bold lines, texts that end in a colon, and list items."""
        texts, tree, words = self._texts, self._texts.tree, self._texts.words
        is_label = tree.named(_LABELS) | (texts.classes & TITLE > 0)
        bold = np.flatnonzero(tree.named(_BOLD))
        # The words before and after it, or the page's ends.
        lines = np.concatenate(([-1], texts.line[words], [-1]))
        before, after = words.searchsorted(bold), words.searchsorted(tree.end[bold]) + 1
        is_line = (lines[before] != texts.line[bold]) & (lines[after] != texts.line[bold])
        bold, before = bold[is_line], words[before[is_line] - 1]
        # One bold line among plain ones is the page that the reader is on.
        containers = tree.parent[tree.owner[texts.line[bold]]]
        _, container, counts = np.unique(containers, return_inverse=True, return_counts=True)
        is_among = (
            (tree.block_path[before] == tree.block_path[bold]) & (containers < before) & (before < bold)
        )
        is_label[bold] |= (counts[container] > 1) | ~is_among
        for option in np.flatnonzero(
            tree.named(("option",)) & tree.named(("select",))[np.roll(tree.owner, 1)]
        ).tolist():
            if option == tree.parent[option] + 1:
                prompt = texts.shown[texts.starts[option] + 1 : texts.starts[option + 1]]
                is_label[option] = ' value=""' in texts.page.attributes_of(option) or bool(
                    _ASKS.match(prompt)
                )
        firsts = np.flatnonzero(is_label | is_heading)
        sizes = texts.size(firsts, tree.end[firsts])
        firsts = firsts[
            (sizes > 0)
            & (
                sizes
                <= np.where((is_heading | tree.named(("th", "caption")))[firsts], 2 * MAX_HEADING, MAX_LABEL)
            )
        ]
        ends = texts.starts[(colons := np.flatnonzero(texts.marks & COLON)) + 1] - 1
        colons = colons[texts.characters[ends - (texts.codes[ends] == ord(" "))] & COLON > 0]
        opening = np.where(
            texts.size(texts.line[colons], colons + 1) <= 2 * MAX_HEADING, texts.line[colons], colons
        )
        starts, firsts = np.append(tree.end[firsts], colons + 1), np.append(firsts, opening)
        items, sublists = self._items_over_lists(is_heading)
        starts, firsts = np.append(starts, sublists), np.append(firsts, items)
        order = np.lexsort((-starts, firsts))
        firsts, starts = firsts[order], starts[order]
        # A heading within a box that is called a title is the better of the two, and any other the worse.
        holds_heading = np.append(is_heading[firsts[1:]] & (firsts[1:] < starts[:-1]), False)[: len(firsts)]
        firsts, starts = (part[~holds_heading | is_heading[firsts]] for part in (firsts, starts))
        is_outer = firsts >= np.maximum.accumulate(np.append(0, starts))[:-1]
        return firsts[is_outer], starts[is_outer]

    def _items_over_lists(self, is_heading: np.ndarray) -> tuple[Indices, Indices]:
        """In menus and tables of contents, an item's own text heads the lists within it.

        It does not if a heading or another list comes first, or if a later list has a text of its own.
        """
        texts, tree = self._texts, self._texts.tree
        is_list = tree.named(("ul", "ol"))
        lists, others = np.flatnonzero(is_list), np.flatnonzero(is_list | is_heading)
        lists = lists[tree.named(("li",))[tree.parent[lists]]]
        lists = lists[np.argsort(tree.parent[lists], kind="stable")]
        items = tree.parent[lists]
        is_parted = (items[1:] == items[:-1]) & (texts.size(tree.end[lists[:-1]], lists[1:]) > 0)
        is_first = (others[others.searchsorted(items)] == lists) & ~np.isin(items, items[1:][is_parted])
        sizes = texts.size(items, lists)
        lists = lists[is_first & (sizes > 0) & (sizes <= MAX_LABEL)]
        return tree.parent[lists], lists

    def _scopes(self, firsts: Indices, starts: Indices, is_heading: np.ndarray) -> Indices:
        """The first element around each label that holds more than the label."""
        tree, words = self._texts.tree, self._texts.words
        scopes, before = tree.owner[starts - 1], words.searchsorted(starts)
        for _ in range(MAX_CLIMB):
            is_wide = words.searchsorted(tree.end[scopes]) - before > WRAPPER_TEXTS * (
                is_heading | (tree.end[firsts] == starts) & ~tree.named(("th", "dt"))[firsts]
            )
            scopes = np.where(is_wide, scopes, tree.parent[scopes])
        return scopes


def _nested(firsts: list[int], limits: list[int], kinds: list[int]) -> tuple[Indices, Indices]:
    """Each heading's end and parent. It ends at its limit, or at the next of its kind or a higher rank."""
    none, stops, parents = len(firsts), limits.copy(), []
    open_: list[int] = []
    for number, (first, kind) in enumerate(zip(firsts, kinds, strict=True)):
        while open_ and stops[open_[-1]] <= first:
            open_.pop()
        is_ranked = kind <= len(_RANKS)
        for depth in range(max(0, len(open_) - 2 * MAX_LEVELS), len(open_)):
            other = open_[depth]
            is_as_wide = kinds[other] <= len(_RANKS) or limits[other] <= limits[number]
            if kinds[other] == kind or (is_ranked and kinds[other] > kind and is_as_wide):
                for closed in open_[depth:]:
                    stops[closed] = first
                del open_[depth:]
                break
        if open_:
            stops[number] = min(stops[number], stops[open_[-1]])
        parents.append(open_[-1] if open_ else none)
        open_.append(number)
    return np.array(stops, np.int64), np.array([*parents, none], np.int64)
