"""The parts of a page that are not about its own record: recommendations, menus and what is hidden."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from extractor.furniture import wraps_the_page
from extractor.phrases import plain_phrases
from extractor.stream import Stream

# What a value is worth in each kind of place. A shop may put its price in a sidebar, or details in a tab.
IN_MARGIN, WHEN_HIDDEN = 0.55, 0.8
_MAX_HEADING = 70

_FOREIGN = re.compile(
    r"related|recommend|similar|up-?sell|cross-?_?sell|also-?_?(?:bought|like|view)|recently|sponsor|advert|"
    r"mini-?_?cart|bestsellers|accessories|bundle"
)
_MARGIN = re.compile(
    r"footer|menu|\bnav|sidebar|reviews|comment|newsletter|cookie|modal|popup|popover|banner|carousel"
)
_MARGIN_TAGS = frozenset(["nav", "footer", "aside", "header", "dialog"])
_UNREAD_TAGS = frozenset(["head", "title", "select", "textarea", "svg", "template", "datalist"])
_HIDDEN = re.compile(
    r'display: ?none|visibility: ?hidden| hidden="|class="(?:[^"]* )?(?:hidden|hide|d-none)[ "]'
)
_ADVERTS = frozenset(["ad", "ads", "ad-slot", "ad-box", "ad-banner", "ad-container", "adsbygoogle"])
_OTHERS = plain_phrases(
    "also bought,also viewed,also like,also be interested,might like,related products,related items,"
    "related books,related titles,similar products,"
    "similar items,similar books,recently viewed,bought together,"
    "recommended for you,we recommend,sponsored,"
    "more by,more from,猜你喜欢,猜你感兴趣,还买,也买,还看,也看,也喜欢,"
    "相关推荐,相关商品,相关图书,推荐商品,为你推荐,"
    "为您推荐,热销,畅销榜,同类,おすすめ商品,関連商品,こんな商品も,"
    "함께 구매,추천 상품,관련 상품,kauften auch,ähnliche artikel,ähnliche produkte,auch gefallen,"
    "zuletzt angesehen,aimerez aussi,produits similaires,également acheté,du même auteur,también compraron,"
    "productos relacionados,puede interesar,prodotti correlati,potrebbe interessarti,produtos relacionados,"
    "anderen bekeken,gerelateerde producten,podobne produkty,související,похожие товары"
)


@lru_cache(1 << 14)
def _kinds(tag: str, names: str) -> tuple[bool, bool]:
    """Whether an element is foreign, and whether it is a margin."""
    foreign = bool(_FOREIGN.search(names)) or not _ADVERTS.isdisjoint(names.split())
    return foreign, tag in _MARGIN_TAGS or bool(_MARGIN.search(names))


class Zones:
    """A part that holds the record's title is never set aside, whatever it is called."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        # For each element, the innermost foreign one and the innermost margin around it, or 0.
        self._known = {0: (0, 0)}
        self._others = bytearray(len(stream))
        self._unread = self._innermost(stream.by_tag(*_UNREAD_TAGS))
        hidden = (
            e for e in stream.page.by_attribute("none", "hid") if _HIDDEN.search(stream.page.attributes[e])
        )
        self._hidden = self._innermost(filter(self._is_a_part, hidden))
        self.anchor: int | None = None

    def centre_on(self, anchor: int | None, other_records: Iterable[range]) -> None:
        self.anchor = anchor
        for span in (*other_records, *self._under_headings()):
            if anchor is None or anchor not in span:
                self._others[span.start : span.stop] = b"\1" * len(span)

    def weight(self, fragment: int) -> float:
        return 0.0 if self._others[fragment] else self.weight_in(self._stream.owners[fragment])

    def weight_in(self, element: int) -> float:
        foreign, margin = self._known.get(element) or self._around(element)
        if self._unread[element] or (foreign and self._apart(foreign)):
            return 0.0
        hidden = self._hidden[element] and self._apart(self._hidden[element])
        return (IN_MARGIN if margin and self._apart(margin) else 1.0) * (WHEN_HIDDEN if hidden else 1.0)

    def parts_around(self, element: int) -> Iterator[int]:
        """The element and its ancestors, short of any that holds the record's title or wraps the page."""
        while self._apart(element) and self._is_a_part(element):
            yield element
            element = self._stream.parents[element]

    def is_hidden(self, fragment: int) -> bool:
        return self._apart(self._hidden[self._stream.positions[fragment]])

    def hides(self, element: int) -> bool:
        return self._apart(self._hidden[element])

    def is_unread(self, fragment: int) -> bool:
        return bool(self._unread[self._stream.positions[fragment]])

    def unread(self) -> NDArray[np.bool_]:
        """For each place in the page, whether no reader sees it."""
        return np.array(self._unread, np.bool_)

    def seen_in(self, element: int, fragments: range) -> list[int]:
        """Those of the fragments that a reader would see, if this element were shown."""
        places = enumerate(self._stream.positions[fragments.start : fragments.stop], fragments.start)
        return [n for n, place in places if not self._unread[place] and self._hidden[place] <= element]

    def _apart(self, zone: int) -> bool:
        return bool(zone) and (self.anchor is None or not self._stream.contains(zone, self.anchor))

    def _is_a_part(self, element: int) -> bool:
        return not wraps_the_page(self._stream.tree, element)

    def _innermost(self, elements: Iterable[int]) -> memoryview:
        """For each place in the page, the innermost of these elements around it, or 0."""
        around = np.zeros(len(self._stream.ends), np.int64)
        for element in elements:
            around[element : self._stream.ends[element]] = element
        return around.data

    def _around(self, element: int) -> tuple[int, int]:
        stream, unknown = self._stream, []
        while element not in self._known:
            unknown.append(element)
            element = stream.parents[element]
        around = self._known[element]
        for inner in reversed(unknown):
            foreign, margin = _kinds(stream.page.tags[inner], stream.names(inner))
            if (foreign or margin) and self._is_a_part(inner):
                around = (inner if foreign else around[0], inner if margin else around[1])
            self._known[inner] = around
        return around

    def _under_headings(self) -> Iterable[range]:
        """From a heading such as "You may also like" to the end of its section."""
        stream, done = self._stream, 0
        for hit in _OTHERS.find(stream.lower):
            heading = stream.at(hit.start)
            if heading < done or len(stream.fragments[heading]) > _MAX_HEADING or stream.link(heading):
                continue
            spans = map(stream.fragments_in, stream.ancestors(heading, 4))
            section = next((span for span in spans if span.stop > stream.line_of(heading).stop), None)
            if section and heading - section.start <= 1:
                done = section.stop
                yield range(heading, section.stop)
