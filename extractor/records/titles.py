"""The non-rule stage for titles: the most prominent text near the other slots, echoed by the page's head."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from extractor.phrases import lowered
from extractor.records.candidates import Candidate
from extractor.records.zones import Zones
from extractor.stream import Stream

# The paper looks from 10 fragments before the first slot to the last slot.
PRESCOPE = 10
MAX_TITLE = 400
# What each sign adds to a text's claim to be the title.
_TAGS = {"h1": 0.4, "h2": 0.25, "h3": 0.18, "h4": 0.12, "h5": 0.1, "big": 0.15, "b": 0.1, "strong": 0.1}
LARGE, NAMED, ECHOED, NEAR_SLOTS = 0.2, 0.15, 0.5, 0.25
# Once a text scores this, those that the head does not echo are not looked at.
BEYOND_DOUBT = 0.75
IN_LINK, LATER_PART, SURE_ECHO = 0.7, 0.85, 0.8
# A part of a heading is the title only if the page's head gives that part and next to nothing more.
WHOLLY_ECHOED = 0.95
# A text shorter than this, on one line with another slot's value, is a word such as "by".
MIN_BESIDE_VALUE = 25
# In a list, the title is the text that leads to the record's own page.
LISTED, LINKED, REPEATED, LONG, LATER_TEXT = 0.25, 0.2, 0.2, 0.15, 0.96

_CALLED_TITLE = re.compile(r"(?<!sub)(?<!sub-)(?:title|titel|titre|titulo|titolo|name|heading|headline)")
_CALLED_ASIDE = re.compile(
    r"badge|label|\btag|flag|price|author|byline|sub-?_?title|secondary|format|binding|rating|sku|edit|icon|hid|sr-only"
)
_AFTER_TITLE = re.compile(r"(?:by|von|par)\b|[(（\[|]|\W*\d[\d.,]*\W*[€元円]|[$£€¥￥]")
_LARGE = re.compile(
    r'size="(?:[4-7]|\+\d)|font-size: ?(?:(?:1[6-9]|[2-9]\d)px|(?:1[3-9]|[2-9]\d)pt|[\w-]*large)'
)
_SEGMENT = re.compile(r" [-–—:·•/»]+ |\s*[|｜_]+\s*|(?<=[㐀-鿿》）)])[-–—]+|[-–—]+(?=[㐀-鿿])")
_EMPHASIS = frozenset(["em", "i", "font", "mark", "sup", "sub"])
_MAX_TITLE_TAGS = 30
_HEADINGS = ("h1", "h2", "h3")
_HOME = re.compile(r"(?:https?://[^/]+)?/(?:index\.\w+)?|https?://[^/]+")
# Headings that name a kind of page, not the thing on it.
_ANY_PAGE = re.compile(
    r"(?:book|item|product|record|title|bibliographic|catalog(?:ue)?|"
    r"full)(?:details?|information|record|view)|"
    r"(?:书目|書目|图书|圖書|商品|馆藏|館藏|書誌|資料)(?:详情|詳情|详细信息|信息|資訊|資料|詳細|情報)|"
    r"detailanzeige|vollanzeige|titelanzeige|noticedétaillée|상세정보"
)
_NO_RECORD = re.compile(
    r"(?:error |http )?[45]\d\d(?:\W+(?:error|forbidden|"
    r"not|page|bad|service|internal|too|gateway|unauth).*)?|"
    r".{0,20}(?:not found|nicht gefunden|introuvable|no encontrada|non trovata|niet gevonden|不存在|未找到)|"
    r"access denied|forbidden|error|service unavailable|bad gateway|zugriff verweigert|acc[eè]s refusé|"
    r"(?:(?:delivery|shipping|postage|returns?|payment|versand|lieferung|zahlung|livraisons?|retours|envíos?|"
    r"devoluciones|spedizion[ei]|verzending|dostawa|doprava|platba|доставка|оплата|information|informations|"
    r"info|policy|rates|costs|charges|options|and|und|et|y|e|a|i|и|de|di|frais|gastos|spese|versandkosten|"
    r"verzendkosten)\b\W*)+|(?:配送|运费|送料)(?:说明|信息|方式|について)"
)
_BOOK_MARKS = re.compile("《([^《》]+)》")


@lru_cache(1 << 12)
def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def start_alike(one: str, other: str) -> bool:
    short, long = sorted((letters(one), letters(other)), key=len)
    return bool(short) and long.startswith(short)


def heads_no_record(title: str) -> bool:
    """Whether this is the heading of an error, or of a shop's terms of delivery."""
    return len(title) < 80 and bool(_NO_RECORD.fullmatch(title.lower()))


class Echoes:
    """What the page's title and metadata call it, without the site's own name."""

    def __init__(self, page_titles: list[str], names: list[str], site_name: str, address: str) -> None:
        self._site = {letters(site_name), *_host_words(address)} - {""}
        self.names = [name[:MAX_TITLE] for name in names if not self.is_site(name)]
        self.segments = [
            [part for part in _SEGMENT.split(title[: 2 * MAX_TITLE]) if part and not self.is_site(part)]
            for title in page_titles
        ]
        # Each echo, the length of its first part, and how likely that part is to be the title.
        self._echoes = [(letters(name), len(letters(name)), 1.0) for name in self.names]
        for parts in self.segments:
            own = [letters(piece) for part in parts for piece in part.split(": ") if not self.is_site(piece)]
            self._echoes += [("".join(own[n:]), len(own[n]), LATER_PART**n) for n in range(min(3, len(own)))]
        self.text = lowered("\n".join([*self.names, *(title[: 2 * MAX_TITLE] for title in page_titles)]))

    def is_site(self, text: str) -> bool:
        return letters(text.lower().removeprefix("www.")) in self._site

    def strength(self, text: str) -> float:
        """From 0 to 1: 1 if an echo starts with the text and is little else."""
        own, best = letters(text), 0.0
        for echo, first_part, weight in self._echoes if own else ():
            if (place := echo.find(own)) >= 0:
                share = min(1, len(own) / max(1, first_part))
                best = max(
                    best, weight * (0.5 * share**0.5 if place else share ** (0.2 if weight == 1 else 1))
                )
            elif first_part > 3 and echo[:first_part] in own:
                best = max(best, weight * 0.9 * (first_part / len(own)) ** 0.5)
        return best

    def from_page_title(self) -> Iterator[Candidate]:
        for parts in self.segments:
            if parts:
                marked = _BOOK_MARKS.match(parts[0])
                yield Candidate(
                    marked[1] if marked else parts[0].strip(), " - ".join(parts), "page title", 0.26
                )


class Values(NamedTuple):
    """The `fragments` in which other fields may have a value. To ask whether one `is_sure` takes time."""

    fragments: list[int]
    is_sure: Callable[[int], bool]

    def distance_from(self, fragment: int) -> int | None:
        """To the next sure value, if that is near."""
        start, stop = (bisect_right(self.fragments, n) for n in (fragment, fragment + PRESCOPE))
        return next((n - fragment for n in self.fragments[start:stop] if self.is_sure(n)), None)

    def near(self) -> set[int]:
        """The fragments that have such a distance."""
        return {n for at in filter(self.is_sure, self.fragments) for n in range(max(0, at - PRESCOPE), at)}


def prominent(
    stream: Stream, zones: Zones, echoes: Echoes, values: Values, is_taken: Callable[[int], bool]
) -> Iterator[Candidate]:
    """Candidates for the title of a page of one record."""
    lower = stream.lower[1:].replace("\t", "\n").split("\n")
    echoed = {n for n, text in enumerate(lower[:-1]) if len(text) > 1 and text in echoes.text}
    headed = {span[0] for element in stream.by_tag(*_HEADINGS) if (span := stream.fragments_in(element))}
    best = 0.0

    def examined() -> Iterator[int]:
        yield from sorted(echoed)
        for n in sorted((values.near() | headed) - echoed) if best <= BEYOND_DOUBT else ():
            if best <= BEYOND_DOUBT:
                yield n

    for n in examined():
        look = prominence(stream, n) if n in echoed or zones.weight(n) else 0
        if not (look or n in echoed) or len(stream.fragments[n]) > MAX_TITLE or zones.is_unread(n):
            continue
        text, echo = max(((text, echoes.strength(text)) for text in _readings(stream, n)), key=lambda x: x[1])
        if n in headed and len(whole := _heading_from(stream, n)) > 1 and echo < WHOLLY_ECHOED:
            text = stream.inner_text(whole)
        if (
            echoes.is_site(text)
            or not letters(text)
            or (text.isdecimal() and echo < SURE_ECHO and n not in headed)  # a rank or a count
            or _ANY_PAGE.fullmatch(letters(text))
            or _leads_home(stream, n)
        ):
            continue
        line = stream.line_of(n)
        if echo < SURE_ECHO:
            if is_taken(n) or (len(text) < MIN_BESIDE_VALUE and any(map(is_taken, line[:PRESCOPE]))):
                continue
            look /= 2 if line.start in headed and n > line.start else 1  # a subtitle, or a format
        elif is_taken(n) and n not in headed:
            echo /= 2
        distance = values.distance_from(n)
        near = NEAR_SLOTS * (1 - distance / (2 * PRESCOPE)) if distance else 0
        place = max(0.3, zones.weight(n)) ** (0.3 if look >= _TAGS["h1"] and echo else 1)
        linked = stream.link(n) is not None and look < _TAGS["h1"]
        score = (look + ECHOED * echo + near) * place * (IN_LINK if linked else 1)
        best = max(best, score)
        yield Candidate(_unmarked(text), text, "layout", 0.8 * score, n)


def listed(stream: Stream, tags: range, fragments: list[int]) -> Iterator[Candidate]:
    """Candidates for the title of a record in a list."""
    page = stream.page
    images = [n for n, tag in enumerate(page.tags[tags.start : tags.stop], tags.start) if tag == "img"]
    captions = [alt for n in images[:3] if (alt := " ".join(page.attribute(n, "alt").split()))]
    echo = lowered(" ".join(captions))
    for place, n in enumerate(fragments):
        text = _readings(stream, n, tags.start)[0]
        link = stream.link(n)
        # 1984 is a title where it is a heading, or a link that starts its record.
        numeral = text.isdecimal() and (prominence(stream, n) >= _TAGS["h3"] or (link and not place))
        if len(text) > MAX_TITLE or not (numeral or any(map(str.isalpha, text))):
            continue
        score = LISTED + prominence(stream, n) + LINKED * (link is not None) + LONG * min(1, len(text) / 30)
        score += REPEATED * (len(text) > 3 and lowered(text.rstrip(".… ")) in echo)
        whole = " ".join(page.attribute(link, "title").split()) if link else ""
        cut_off = text.endswith(("...", "…")) and whole.startswith(text.rstrip(".… "))
        yield Candidate(
            whole if cut_off else _unmarked(text), text, "layout", 0.8 * score * LATER_TEXT**place, n
        )
        if score > BEYOND_DOUBT:
            return
    for caption in captions[:1]:
        yield Candidate(caption[:MAX_TITLE], caption, "layout", 0.25)


def prominence(stream: Stream, fragment: int) -> float:
    by_tag = large = named = 0.0
    for height, element in enumerate(stream.ancestors(fragment, 3)):
        by_tag = max(by_tag, _TAGS.get(stream.page.tags[element], 0))
        if (attributes := stream.page.attributes[element]) and stream.ends[
            element
        ] - element < _MAX_TITLE_TAGS:
            large = large or LARGE * bool("size" in attributes and _LARGE.search(attributes))
            named = named or NAMED * (height < 2 and _is_called_title(stream.names(element)))
    return min(_TAGS["h1"], by_tag + large) + named


@lru_cache(1 << 12)
def _is_called_title(names: str) -> bool:
    return bool(_CALLED_TITLE.search(names))


def _leads_home(stream: Stream, fragment: int) -> bool:
    link = stream.link(fragment)
    return link is not None and bool(_HOME.fullmatch(stream.page.attribute(link, "href")))


def _readings(stream: Stream, fragment: int, floor: int = 0) -> list[str]:
    """The texts that may start here, likeliest first: its heading, with its emphasis, alone, and whole."""
    stop, owner = min(stream.line_of(fragment).stop, fragment + PRESCOPE), stream.owners[fragment]
    whole = [stream.inner_text(span)] if len(span := _heading_from(stream, fragment, floor)) > 1 else []
    if stop == fragment + 1:
        return [*whole, stream.fragments[fragment]]
    elements = [element for element in stream.ancestors(fragment, 3) if element >= floor]
    spans = [range(fragment, min(stream.fragments_in(element).stop, stop)) for element in elements]
    texts = [stream.fragments[fragment], *map(stream.inner_text, spans)]
    for element, span in zip(elements, spans, strict=True):
        if stream.page.tags[element] not in _EMPHASIS:
            if all(
                stream.owners[n] in (owner, element) or stream.page.tags[stream.owners[n]] in _EMPHASIS
                for n in span
            ):
                texts.insert(0, stream.inner_text(span))
            break
    return list(dict.fromkeys([*whole, *texts]))


def _heading_from(stream: Stream, fragment: int, floor: int = 0) -> range:
    """The heading that starts here, up to any badge, byline or price in it."""
    tags = stream.page.tags
    heading = next((e for e in stream.ancestors(fragment, 4) if tags[e] in _HEADINGS and e >= floor), None)
    if (
        heading is None
        or (inside := stream.fragments_in(heading)).start != fragment
        or len(inside) > PRESCOPE
    ):
        return range(0)

    def is_an_aside(n: int) -> bool:
        elements = (e for e in stream.ancestors(n, 3) if e > heading and not stream.contains(e, fragment))
        return bool(_AFTER_TITLE.match(stream.fragments[n])) or any(
            tags[e] in ("small", "button") or _CALLED_ASIDE.search(stream.names(e)) for e in elements
        )

    stop = next(filter(is_an_aside, inside[1:]), inside.stop)
    return range(fragment, stop - (not letters(stream.fragments[stop - 1])))


def _unmarked(title: str) -> str:
    return marked[1] if (marked := _BOOK_MARKS.fullmatch(title)) else title


def _host_words(address: str) -> list[str]:
    try:
        labels = (urlsplit(address).hostname or "").removeprefix("www.").split(".")
    except ValueError:
        return []
    return [
        letters("".join(labels[start:stop])) for start in (0, 1) for stop in range(start + 1, len(labels) + 1)
    ]
