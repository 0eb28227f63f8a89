"""How a page of a list says that the list goes on: by a link, by a button, or by a count."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote

from extractor.page import Mask, attribute_in
from extractor.parsed import ParsedPage
from extractor.stream import Stream
from suchlike.engine.collect.links import Hyperlink
from suchlike.jobs.extract.shop.addresses import address_parts, is_view_key

_NEXT = re.compile(
    r"\W*(?:(?:next|weiter|nächste|suivante?|siguiente|successiv[ao]|volgende)(?: (?:page|seite|\d+))?|"
    r"page suivante|[下后後]一?[页頁]|次へ|次のページ)\W*|[›»>→]"
)
_MORE = re.compile(
    r"\W*(?:(?:load|show|view|see) (?:\d+ )?more(?: (?:products|items|results|books))?|"
    r"more (?:products|items|results)|(?:mehr|weitere)(?: produkte| artikel)? (?:laden|anzeigen)|"
    r"(?:voir|charger|afficher) plus(?: de produits)?|(?:cargar|ver|mostrar) más(?: productos)?|"
    r"(?:加[载載]|查看|[显顯]示)更多(?:商品)?|もっと見る)\W*(?:\(\d+\))?"
)
_NEXT_PAGE = re.compile(r"\W*(?:next page|nächste seite|page suivante|[下后後]一[页頁]|次のページ)\W*")
_PAGER, _CAROUSEL = re.compile("pagin|pager", re.I), re.compile("swiper|sli|carousel")
_PROSE = re.compile("desc|seo|facet", re.I)
_SCRIPTED = re.compile(r' href="(?:#"|javascript:)')
_PLACE = re.compile(
    r"\b(?:page|seite) (\d{1,4}) (?:of|von|sur|/) (\d{1,4})\b|"
    r"(\d{1,4}) ?/ ?(\d{1,4}) ?[页頁]"
)
# Where a list that grows as it is scrolled notes its next part.
_SCROLLING = re.compile(r' data-next(?:-url|-page|-page-url)?="[^"]*[/?1-9]')
_NUMBER = re.compile(r"[\W\d]*(?:page|seite|last|letzte|第|[末尾]?[页頁])?[\W\d]*[页頁]?")
_GOODS = r"(?:products?|items?|results?|books?|titles|articles?|artikeln?|produkten?|produits?|productos?)"
_COUNT = r"(?P<count>\d{1,3}(?:[,. ]\d{3})+|\d{1,6})"
_COUNTS = [
    re.compile(form)
    for form in (
        rf"\b(?:showing|viewing|viewed|displaying|seen) (?:{_GOODS} )?\d+(?: ?(?:[-–]|to) ?\d+)?"
        rf"(?: {_GOODS})? (?:out )?of {_COUNT}",
        rf"(?<![\d.])\d+(?: ?(?:[-–]|to|bis) ?\d+)? (?:of|von|sur|de) {_COUNT} {_GOODS}\b",
        rf"\b{_GOODS} \d+(?: ?(?:[-–]|to) ?\d+)? of {_COUNT}|"
        rf"^\d+ ?[-–] ?\d+ of {_COUNT.replace('count', 'too')}$",
        rf"^\W*(?:showing all |there are |found )?{_COUNT} {_GOODS}(?: found| in total| - showing .*)?\W*$",
        rf"(?:共(?:有|找到)?|[总總][计計]) ?{_COUNT} ?[件个個条條款本种種]",
    )
]
# Every count or place has a word after a figure.
_FIGURE_AND_WORD = re.compile(r"\d[ \t]?[^\W\d]")
_FIGURE_TAGS = ("b", "strong", "em", "i", "span")
# A line with more characters than this is no count.
MAX_LINE = 80
# A count has at most this many figures and texts on each side of one of them.
MAX_JOINED = 8
# More buttons than this belong to cards or filters, not to the list.
MAX_BUTTONS = 2
# A pager's buttons are at most this many elements deep in it.
PAGER_DEPTH = 8


def onward_links(stream: Stream, links: list[Hyperlink], url: str) -> list[str]:
    """Those that lead to later pages of this view of the list."""
    here = address_parts(url)
    marked, numbered = [], []
    for link, _, element, shown, rel in links:
        text = (shown or stream.page.attribute(element, "aria-label")[: MAX_LINE + 1]).lower()
        may_be_numbered = _is_a_number(text) and here.path in unquote(link)
        if len(text) > MAX_LINE or not (may_be_numbered or "next" in rel or _leads_on(text)):
            continue
        there = address_parts(link)
        is_later = there.number is not None and there.number > (1 if here.number is None else here.number)
        is_more = _MORE.fullmatch(text) and (is_later or (there.path == here.path and "?" in link))
        if link != url and (is_more or "next" in rel or _NEXT.fullmatch(text)):
            marked += [link] if is_later or there.number is None or there.number == 1 != here.number else []
        elif is_later and there.path == here.path and _is_a_number(text):
            numbered += [link] * all(is_view_key(key) for key, _ in there.query ^ here.query)
    # A list's own links may spell out its order, as links that change the order do.
    views = Counter(address_parts(link).listing for link in numbered)
    own = [address_parts(link).listing for link in marked] + [here.listing] * (here.listing in views)
    chosen = next(iter(own or [view for view, _ in views.most_common(1)]), None)
    return list(
        dict.fromkeys(marked[:1] + [link for link in numbered if address_parts(link).listing == chosen])
    )


class Pager:
    """What a list says of its size in a `part` of its page.

    To find what is hidden is costly, so that is asked only of a text or a button that would count.
    """

    def __init__(self, page: ParsedPage, part: Mask) -> None:
        self._page, self._stream, self._part = page, page.stream, part
        stream = page.stream
        figures = {stream.at(found.start()) for found in _FIGURE_AND_WORD.finditer(stream.lower)}
        self._lines = [
            (stream.positions[n], line)
            for n in figures
            if part[stream.positions[n]] and len(line := _line_at(stream, n)) <= MAX_LINE
        ]

    def stated_count(self) -> int:
        """How many products the list says that it has, or 0. Several counts are those of other lists."""
        for form in _COUNTS:
            if counts := {int(re.sub(r"\D", "", one[one.lastgroup or 0])) for one in self._saying(form)}:
                return counts.pop() if len(counts) == 1 else 0
        return 0

    def loads_more(self, url: str) -> bool:
        """For a list without a link onward. A carousel has a button Next too, so only a pager's counts."""
        stream = self._stream
        if places := [[int(n) for n in found.groups() if n] for found in self._saying(_PLACE)]:
            return any(here < last for here, last in places)
        # Where links have led to a later page, a button in place of the next one is dead.
        is_first, more = (address_parts(url).number or 1) == 1, 0
        for button, label in self._buttons():
            turns = _NEXT_PAGE.fullmatch(label) or (
                (label == "2" or _NEXT.fullmatch(label)) and _is_in_a_pager(stream, button)
            )
            if is_first and turns and self._page.visible[button]:
                return True
            if _MORE.fullmatch(label) and not _PROSE.search(
                stream.page.attribute(stream.parents[button], "class")
            ):
                more += bool(self._page.visible[button])
        return 0 < more <= MAX_BUTTONS or any(
            _SCROLLING.search(stream.page.attributes[e]) and self._part[e] and self._page.visible[e]
            for e in stream.page.by_attribute(" data-next")
        )

    def _saying(self, form: re.Pattern[str]) -> list[re.Match[str]]:
        return [found for at, line in self._lines if (found := form.search(line)) and self._page.visible[at]]

    def _buttons(self) -> Iterator[tuple[int, str]]:
        """Live buttons, and links that only a script follows, whose labels may lead on."""
        stream, attributes = self._stream, self._stream.page.attributes
        scripted = (
            e for e in stream.by_tag("a") if ' href="' not in attributes[e] or _SCRIPTED.search(attributes[e])
        )
        for element in {*stream.by_tag("button"), *stream.page.by_attribute(' role="button"'), *scripted}:
            if self._part[element]:
                label = (
                    stream.excerpt(element, MAX_LINE) or attribute_in(attributes[element], "aria-label")
                ).lower()
                leads_on = len(label) <= MAX_LINE and (label == "2" or _leads_on(label))
                if leads_on and not any(_is_off(attributes[e]) for e in (element, stream.parents[element])):
                    yield element, label


@lru_cache(1 << 13)
def _leads_on(label: str) -> bool:
    return bool(_NEXT.fullmatch(label) or _MORE.fullmatch(label))


@lru_cache(1 << 13)
def _is_a_number(label: str) -> bool:
    return bool(_NUMBER.fullmatch(label))


def _line_at(stream: Stream, fragment: int) -> str:
    """A fragment, with the figures that are marked up in its text, as in "<b>6</b> of <b>12</b> items"."""

    def holder(n: int) -> tuple[int, int]:
        element = stream.owners[n]
        while (
            stream.page.tags[element] in _FIGURE_TAGS
            and stream.fragments[n].isdigit()
            and len(stream.fragments_in(element)) == 1
        ):
            element = stream.parents[element]
        return stream.lines[n], element

    def are_joined(n: int) -> bool:
        is_figure = stream.fragments[n].isdigit() or stream.fragments[n - 1].isdigit()
        return is_figure and holder(n) == holder(n - 1)

    start, stop = fragment, fragment + 1
    while start > max(0, fragment - MAX_JOINED) and are_joined(start):
        start -= 1
    while stop < min(len(stream), fragment + MAX_JOINED) and are_joined(stop):
        stop += 1
    return stream.inner_text(range(start, stop)).lower()


def _is_in_a_pager(stream: Stream, button: int) -> bool:
    page = stream.page
    return any(
        (_PAGER.search(classes) or (page.tags[e] == "div" and {"page", "pages"} & {*classes.split()}))
        and not _CAROUSEL.search(classes)
        for e in stream.tree.ancestors(stream.parents[button], PAGER_DEPTH)
        if (classes := page.attribute(e, "class"))
    )


def _is_off(attributes: str) -> bool:
    marked = ' disabled="' in attributes or ' aria-disabled="true"' in attributes
    return marked or "disabled" in attribute_in(attributes, "class").split()
