"""The non-rule stage for values without labels: by their elements' names, their looks and the address."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from urllib.parse import unquote

from extractor.records.candidates import Candidate
from extractor.records.pack import Field
from extractor.records.parsing import read_value
from extractor.records.titles import letters
from extractor.records.values.dates import is_in_a_sentence
from extractor.records.values.locales import Locale
from extractor.stream import Stream

HINTED, LINKED, MAKER, ADDRESSED = 0.6, 0.55, 0.4, 0.35
# What makes a text near the title a name: its shape, a link, and a mention in the page's head.
NAME_SHAPE, NAME_LINKED, NAME_ECHOED, PER_FRAGMENT = 0.3, 0.1, 0.2, 0.02
MAX_HINTED_FRAGMENTS, MAX_HINTED_LENGTH, MAX_BYLINE = 8, 120, 20

DATED, BARE_YEAR, MAX_DATED = 0.3, 0.5, 50

_YEAR = re.compile(r"(?<![\d$£€.,-])(?:19|20)\d\d(?![\d,])|\d\.(?:19|20)\d\d\b")
_OTHER_DATE = re.compile(
    r"deliver|ship|arriv|review|order|until|updat|added|©|copyright|liefer|livr|entreg|consegn|bezorg|送|评|入档|印"
)
_BLURB = re.compile("description|blurb|synopsis|excerpt")
_SURNAMES = (
    "王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何高林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹彭曾肖萧"
    "蕭田董袁潘于蒋蔣蔡余杜叶葉程苏蘇魏吕呂丁任沈姚卢盧姜崔钟鍾谭譚陆陸汪范金石廖贾賈夏韦韋傅方白邹鄒孟熊"
    "秦邱江尹薛阎閻段雷侯龙龍史陶黎贺賀顾顧毛郝龚龔邵万萬钱錢严嚴武戴莫孔向汤湯鲁魯施洪赖賴"
)
_EASTERN_NAME = re.compile(
    rf"[{_SURNAMES}][㐀-鿿]{{1,2}}|[㐀-鿿ァ-ー]{{1,8}}(?:[·•・][㐀-鿿ァ-ーA-Z.]{{1,8}})+|"
    "[김이박최정강조윤장임한오서신권][가-힣]{2}"
)
_PARTICLES = frozenset(["de", "van", "von", "der", "den", "del", "da", "di", "la", "le", "du", "dos", "ten"])
# Capitalised like names, and found near titles.
_SHOP_WORDS = frozenset(
    letters(word)
    for word in """
    a the to of in for now new add cart buy book books edition paperback hardcover hardback ebook series
    price stock free shipping review reviews write read more details description product list wish share
    press publishing verlag editions editorial sale best seller view look inside format home about our
    your
    """.split()  # noqa: SIM905
)
_ID_IN_ADDRESS = re.compile(r"(?<![a-zA-Z\d])(?:[a-z]{0,2}\d{5,}|(?=[A-Z]*\d)[A-Z\d]{6,})(?![a-zA-Z\d])")


def hinted(stream: Stream, field: Field, fragments: list[int], locale: Locale) -> list[Candidate]:
    """Values in an element whose class, or a link whose path, holds one of the field's hints."""
    found = list(_hinted(stream, field, fragments, locale))
    named = [one for one in found if field.kind == "people" and all(map(_looks_like_a_name, one.value))]
    together = [one for one in named if (one.at or 0) - (named[0].at or 0) <= MAX_BYLINE]
    if together:
        names = list(dict.fromkeys(name for one in together for name in one.value))
        raw, sure = ", ".join(one.raw for one in together), max(one.confidence for one in together)
        return [Candidate(names, raw, "layout", sure, together[-1].at)]
    return found


def _hinted(stream: Stream, field: Field, fragments: list[int], locale: Locale) -> Iterator[Candidate]:
    in_names, in_path = _hints(tuple(field.hints))
    done = -1
    for n in fragments:
        confidence, span = 0.0, range(n, n + 1)
        if (link := stream.link(n)) and in_path.search(stream.page.attributes[link].lower()):
            # Such a link may also say "more by this author", so a name must look like one.
            named = field.kind != "people" or _looks_like_a_name(stream.fragments[n])
            confidence = LINKED if named else MAKER
        element = next((e for e in stream.ancestors(n, 3) if in_names(stream.names(e))), None)
        if (
            element
            and element != done
            and len(inside := stream.fragments_in(element)) <= MAX_HINTED_FRAGMENTS
        ):
            confidence, done = HINTED, element
            span = span if field.kind in ("text", "code") else range(n, inside.stop)
        raw = stream.inner_text(span, apart=True) if confidence else ""
        wordless = field.kind == "text" and not any(map(str.isalpha, raw))
        if (
            0 < len(raw) <= MAX_HINTED_LENGTH
            and not wordless
            and (found := read_value(field, raw, locale, "layout", confidence, n))
        ):
            yield found


@cache
def _hints(words: tuple[str, ...]) -> tuple[Callable[[str], object], re.Pattern[str]]:
    any_word = "|".join(re.escape(word.lower()) for word in words)
    return lru_cache(1 << 12)(
        re.compile(rf"(?:{any_word})(?:s|ed|name|link|info|date)?(?![a-z])").search
    ), re.compile(rf'href="[^"]*(?<!/)[/?;_-](?:{any_word})\w{{0,3}}[/=?]')


def name_like(
    stream: Stream, field: Field, fragments: list[int], title: int, head: str, locale: Locale
) -> Iterator[Candidate]:
    """Texts near the title that look like people's names. `head` is the page's title and description."""
    for n in fragments:
        found = read_value(field, stream.fragments[n][:MAX_HINTED_LENGTH], locale, "layout", 1, n)
        if found and all(map(_looks_like_a_name, found.value)):
            echoed = letters(found.value[0]) in head
            score = NAME_SHAPE + NAME_LINKED * (stream.link(n) is not None) + NAME_ECHOED * echoed
            yield found.scaled(score - PER_FRAGMENT * abs(n - title) - NAME_LINKED * (n < title))


def dated(stream: Stream, field: Field, fragments: list[int], locale: Locale) -> Iterator[Candidate]:
    """Dates near the title with no label that the pack knows. Those of deliveries, reviews and blurbs are
    not.
    """
    for n in fragments:
        text = stream.fragments[n]
        if len(text) <= MAX_DATED and _YEAR.search(text) and not _is_in_a_blurb(stream, n):
            around = stream.lower[stream.starts[max(0, n - 1)] : stream.starts[n + 1]]
            if not _OTHER_DATE.search(around) and (
                one := read_value(field, text, locale, "layout", DATED, n)
            ):
                yield one if "-" in one.value else one.scaled(BARE_YEAR)


def _is_in_a_blurb(stream: Stream, fragment: int) -> bool:
    named = any(_BLURB.search(stream.names(element)) for element in stream.ancestors(fragment, 3))
    return named or is_in_a_sentence(stream.inner_text(stream.line_of(fragment)[:MAX_HINTED_FRAGMENTS]))


def maker(stream: Stream, title: str) -> Iterator[Candidate]:
    """A brand is often the start of the title, and stands somewhere on the page by itself."""
    words = title.split()
    for count in range(1, min(4, len(words))):
        start = " ".join(words[:count])
        if re.search(rf"[\t\n]{re.escape(start.lower())}[\t\n]", stream.lower) and start[0].isalpha():
            yield Candidate(start, title, "layout", MAKER - 0.01 * count)


def addressed(field: Field, address: str, locale: Locale) -> Iterator[Candidate]:
    """The identifier nearest the end of the page's URL."""
    path = unquote(address).partition("//")[2].partition("/")[2]
    for found in reversed(_ID_IN_ADDRESS.findall(path)):
        if candidate := read_value(field, found, locale, "layout", ADDRESSED):
            yield candidate
            return


def _looks_like_a_name(name: str) -> bool:
    if _EASTERN_NAME.fullmatch(name):
        return True
    words = [word for word in name.split() if word not in _PARTICLES]
    plain = all(
        (word[0].isupper() and letters(word).isalpha() and letters(word) not in _SHOP_WORDS)
        or re.fullmatch(r"[A-Z]\.", word)
        for word in words
    )
    return 2 <= len(words) <= 4 and plain
