"""What an address says of its page."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from crawler.urls import without_tracking

_PAGE_KEY = re.compile(r"p|pg|page[sd]?|page_?(?:no|num|number|index)|start|offset|seite|pagina|strona")
_PAGE_PATH = re.compile(r"/(?:page|seite|pagina|strona)[/_-]?\d+(?:\.\w+)?$")
_SESSION = re.compile(r"phpsessid|jsessionid|session_?id|oscsid|zenid|_pos|_sid|_ss")
# These show the same goods in another way.
_VIEW_KEY = re.compile(
    r"variant\w*|variation\w*|attribute_.*|colou?r|size|currency|cur|lang|language|locale|sort\w*|order_?by|"
    r"order|dir|limit|per_?page|filter.*|facet.*|(?:min|max)_?price|price|tab"
)
_ROUTE_KEY = re.compile(r"route|controller|main_page|action|view|page|type|module|do|act")
_ASIDE = re.compile(r"blogs?|news|posts?|reviews?|tags?|help|faq|login|register|account|search|filter|sort")
_LANGUAGE = re.compile(
    r"(?:en|de|fr|es|it|nl|pt|pl|cs|sv|da|fi|no|ru|uk|tr|ja|ko|zh|ar|el|hu|ro)(?:[-_]\w\w)?"
)


class Address(NamedTuple):
    """`page` is the same for all spellings of the address, and `goods` also for all views of it.

    `tail` is what remains of it under any category. One that is `aside` seldom leads to new products.
    """

    page: str
    goods: str
    tail: str
    pattern: str
    language: str
    aside: bool
    paged: bool


@lru_cache(2**17)
def address_parts(url: str) -> Address:
    """
    >>> address_parts("https://shop.example/c/hats?sort=price&page=2").pattern
    '/c/*?page&sort'
    """
    split = urlsplit(without_tracking(url))
    path = unquote(split.path).partition(";")[0].rstrip("/")
    given = [(key.lower(), value) for key, value in parse_qsl(split.query, errors="backslashreplace")]
    pairs = [pair for pair in given if not _SESSION.fullmatch(pair[0]) and pair != ("page", "1")]
    own = [pair for pair in pairs if not _VIEW_KEY.fullmatch(pair[0])]
    parts = path.lower().split("/")[1:]
    language = parts.pop(0) if parts and _LANGUAGE.fullmatch(parts[0]) else ""
    shape = [
        part if _ASIDE.fullmatch(part) or (not n and parts[1:] and part.isalpha()) else "*"
        for n, part in enumerate(parts)
    ]
    routes = {key: value for key, value in pairs if _ROUTE_KEY.fullmatch(key) and not re.search(r"\d", value)}
    keys = sorted({f"{key}={routes[key]}" if key in routes else key for key, _ in pairs})
    place = split.netloc.lower().removeprefix("www.") + path
    return Address(
        f"{place}?{urlencode(pairs)}",
        f"{place}?{urlencode(own)}",
        f"{path.rpartition('/')[2]}?{urlencode(own)}",
        "/" + "/".join(shape) + "?" * bool(keys) + "&".join(keys),
        language,
        own != pairs or any(map(_ASIDE.fullmatch, [*parts, *routes.values()])),
        bool(_PAGE_PATH.search(path)) or any(_PAGE_KEY.fullmatch(k) and v.isdecimal() for k, v in given),
    )


def site_at(url: str) -> str:
    """As records name it."""
    return urlsplit(url).netloc.rpartition("@")[2].lower().removeprefix("www.")
