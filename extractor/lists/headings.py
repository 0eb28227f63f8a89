"""What stands over a list, and whether the list is page furniture."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, filterfalse

import numpy as np

from extractor.names import fold, tidy
from extractor.page import Page
from extractor.tree import Tree

SEPARATOR = " | "
MAX_HEADING = 80
MAX_TITLE = 120
# Longer texts are prose, whatever their element.
MAX_LABEL = 40
# A label may be followed by a few texts, such as "all", "more" or a rank, before the first name.
LABEL_REACH = 4
# A heading's own wrapper may hold this many more texts, such as "[", "edit" and "]".
WRAPPER_TEXTS = 4
# These bound the work on a page with thousands of headings, levels or mentions.
MAX_HEADINGS_BACK, MAX_CLIMB, MAX_MENTIONS = 200, 30, 20
# An element with more of the page's texts is its layout ("has-sidebar"), whatever its class says.
MAX_FURNITURE_SHARE = 0.7

_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
_LABELS = frozenset(["dt", "label", "legend", "th", "caption", "figcaption", "summary"])
_FURNITURE = frozenset(["nav", "header", "footer", "aside"])
_NAMING = re.compile(r' (?:class|id|role)="([^"]*)')
_SAYS_FURNITURE = re.compile(
    r"menu|nav(?![aey])|footer|side[-_]?bar|crumb|tag[-_]?cloud|contentinfo|complementary", re.I
)
_SAYS_TITLE = re.compile(r"title|head(?:ing|line)|caption|label|(?<![a-z])(?:tit|hd)(?![a-z])", re.I)
_ASKS = re.compile(r"\W*(?:(?:please )?(?:select|choose)\b|请?选择)", re.I)
# An index letter, a number, a template's variable, or a bare prompt.
_SAYS_NOTHING = re.compile(
    r"[\W\d]*(?:[a-z]|(?:please )?(?:select|choose)(?: one)?|请?选择)?\W*|.*(?:\$\{|\{\{).*", re.I
)
_SENTENCE_END = re.compile(r"[。！？；]|[.!?;]\s")


class Headings:
    """The headings of one page."""

    def __init__(self, page: Page, tree: Tree) -> None:
        self._page, self._tree = page, tree
        self._furniture: dict[int, bool] = {0: False}
        self._scopes: dict[int, int] = {}

    @cached_property
    def title(self) -> str:
        tags = self._page.tags
        return tidy(self._page.texts[tags.index("title")])[:MAX_TITLE] if "title" in tags else ""

    def describe(
        self, texts: Sequence[str], positions: Sequence[int] = (), column: str = ""
    ) -> tuple[str, bool]:
        """A list's heading, and whether it is furniture. Without positions it is sought by its texts."""
        if len(positions):
            first, middle, last = (int(positions[at]) for at in (0, len(positions) // 2, -1))
            parts = [column[:MAX_LABEL], self._label(first, middle, last)]
        elif (found := self._find(texts)) is not None:
            first = middle = last = found
            parts = [self._introduction(first, texts[0]) or self._label(first, first, first)]
        else:
            return "", False
        heading = ""
        parts += [self._caption(first, last), *self._sections(first, last)]
        for part in dict.fromkeys(filterfalse(_SAYS_NOTHING.fullmatch, parts)):
            if heading and len(heading + SEPARATOR + part) > MAX_HEADING:
                break
            heading += SEPARATOR + part if heading else part[:MAX_HEADING]
        return heading, sum(self._in_furniture(int(self._tree.owner[at])) for at in (first, middle, last)) > 1

    def _text(self, element: int) -> str:
        stop = min(int(self._tree.end[element]), element + MAX_HEADING)
        return tidy("".join(self._page.texts[element:stop]))[:MAX_TITLE].partition("[")[0].strip(" :：-–—¶#")

    def _around(self, position: int, names: Sequence[str]) -> int:
        """The nearest of these elements around a text, or 0."""
        return next((e for e in self._tree.ancestors(position, 6) if self._page.tags[e] in names), 0)

    def _caption(self, first: int, last: int) -> str:
        row = self._around(first, ("tr",))
        table = int(self._tree.parent[self._tree.parent[row]])
        captioned = row and last < self._tree.end[table] and self._page.tags[table + 1] == "caption"
        return self._text(table + 1) if captioned else ""

    def _label(self, first: int, middle: int, last: int) -> str:
        """A label just before the list, unless labels like it also divide the list."""
        page, tree = self._page, self._tree
        number, stop = page.filled.searchsorted([first, last]).tolist()
        if option := self._around(first, ("option",)):
            opening = option if page.tags[option - 1] == "select" else option - 2
            prompt = self._text(opening) if page.tags[opening - 1] == "select" else ""
            asks = ' value=""' in page.attributes[opening] or _ASKS.match(prompt)
            if asks and not _SAYS_NOTHING.fullmatch(prompt):
                return prompt[:MAX_LABEL]
        for position in page.filled[max(0, number - LABEL_REACH) : number][::-1].tolist():
            if len(key := page.keys[position]) > MAX_HEADING or self._around(position, (*_RANKS, "title")):
                break
            label = next(filter(self._is_label, tree.ancestors(position, 2)), 0)
            if label and tree.end[label] < first and len(key) <= MAX_LABEL:
                text = self._text(label)
            elif key.endswith(":"):
                text = _last_words("".join(page.texts[max(tree.line[position], position - 9) : position + 1]))
            else:
                continue
            divides = np.any(tree.path[page.filled[number:stop]] == tree.path[position])
            if not divides or tree.path[position] == tree.path[middle]:
                in_table_head = page.tags[label] == "th" and tree.end[tree.parent[label]] < first
                return (
                    ""
                    if in_table_head or (divides and self._like_entry(label, middle))
                    else text[:MAX_HEADING]
                )
        return ""

    def _like_entry(self, label: int, entry: int) -> bool:
        return bool(label) and any(map(self._is_label, self._tree.ancestors(entry, 2)))

    def _is_label(self, element: int) -> bool:
        return self._page.tags[element] in _LABELS or _says(_SAYS_TITLE, self._page.attributes[element])

    @cached_property
    def _headings(self) -> tuple[list[int], list[int]]:
        elements = np.flatnonzero(self._tree.named(frozenset(_RANKS))).tolist()
        return elements, [_RANKS[self._page.tags[element]] for element in elements]

    def _sections(self, first: int, last: int) -> Iterator[str]:
        """The headings of the sections that hold the whole list, innermost first."""
        elements, ranks = self._headings
        start, stop = bisect_right(elements, first), bisect_right(elements, last)
        rank = min(ranks[start:stop], default=len(_RANKS) + 1)
        for number in range(start - 1, max(-1, start - MAX_HEADINGS_BACK), -1):
            element = elements[number]
            if (ranks[number] < rank) and self._tree.end[element] <= first and last < self._scope(element):
                rank = ranks[number]
                yield self._text(element)
            if rank == 1:
                break

    def _scope(self, heading: int) -> int:
        """The end of the first element around a heading that holds more than the heading."""
        if heading not in self._scopes:
            filled, ends = self._page.filled, self._tree.end[self._tree.ancestors(heading, 6)]
            following = filled.searchsorted(ends) - filled.searchsorted(ends[0])
            wide = ends[following > WRAPPER_TEXTS]
            self._scopes[heading] = int(wide[0]) if len(wide) else len(self._page.tags)
        return self._scopes[heading]

    def _in_furniture(self, element: int) -> bool:
        page, chain = self._page, list[int]()
        while element not in self._furniture and len(chain) < MAX_CLIMB:
            chain.append(element)
            if page.tags[element] in _FURNITURE or (
                _says(_SAYS_FURNITURE, page.attributes[element]) and not self._is_layout(element)
            ):
                self._furniture[element] = True
            else:
                element = int(self._tree.parent[element])
        found = self._furniture.get(element, False)
        self._furniture.update(dict.fromkeys(chain, found))
        return found

    def _is_layout(self, element: int) -> bool:
        start, stop = self._page.filled.searchsorted([element, self._tree.end[element]]).tolist()
        whole = stop - start > MAX_FURNITURE_SHARE * len(self._page.filled)
        return self._page.tags[element] == "body" or (whole and self._page.tags[element] not in ("ul", "ol"))

    @cached_property
    def _folded(self) -> tuple[str, list[int]]:
        return "".join(self._page.keys), list(accumulate(map(len, self._page.keys)))

    def _find(self, texts: Sequence[str]) -> int | None:
        """The text in which the first entry stands shortly before the second."""
        if len(texts) < 2 or not (first := fold(texts[0])):
            return None
        (whole, ends), second, at = self._folded, fold(texts[1]), -1
        for _ in range(MAX_MENTIONS):
            if (at := whole.find(first, at + 1)) < 0:
                break
            if second in whole[at + len(first) : at + len(first + second) + MAX_LABEL]:
                return bisect_left(ends, at + 1)
        return None

    def _introduction(self, position: int, name: str) -> str:
        before = "".join(self._page.texts[max(self._tree.line[position], position - 20) : position])
        own, found, _ = tidy(self._page.texts[position]).partition(name)
        return _last_words(before + " " + own if found else before)


def _last_words(text: str) -> str:
    sentence = _SENTENCE_END.split(tidy(text[-4 * MAX_HEADING :]))[-1].strip(" :：,，、(（")
    return sentence if len(sentence) <= MAX_LABEL else sentence[-MAX_LABEL:].split(" ", 1)[-1]


@lru_cache(1 << 12)
def _says(words: re.Pattern[str], attributes: str) -> bool:
    return any(map(words.search, _NAMING.findall(attributes)))
