"""A shop's own search: how to ask it, and which links of its answer are results."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote, urljoin

from selectolax.lexbor import LexborNode

from extractor.embedded import MAX_DEPTH, objects_in
from extractor.page import Mask
from extractor.parsed import ParsedPage
from extractor.stream import Stream
from suchlike.engine.collect.actions import is_action
from suchlike.engine.collect.links import base_of, is_on_site
from suchlike.jobs.extract.shop.forms import HtmlForm, forms_in, type_of
from suchlike.jobs.extract.shop.no_results import says_nothing

SEARCH = re.compile(
    r"search|such|recherch|busca|busque|cerca|zoek|szukaj|hled|s[öø]k|поиск|"
    r"搜|検索|검색|find|query|keyword",
    re.I,
)
_SUGGESTED = re.compile(
    r"(?:may|might) (?:also )?like|recommend|popular|best.?sell|also (?:bought|viewed)|recently viewed|"
    r"be interested|(?:how|what) about|these instead|suggested (?:product|item|for)|we suggest|"
    r"trending|featured|empfehl|beliebt|aimerez|populaires|recomend|рекоменд|推[荐薦]|猜你|おすすめ|추천",
    re.I,
)
# A variable of RFC 6570, such as {term} or {?q}, also where a program has escaped its braces.
_VARIABLE = re.compile(r"(?:\{|%7B)([?&+]?)([\w.-]+)(?:\}|%7D)", re.I)
_BOX_NAMES = ("q", "s", "k", "kw", "wd", "term", "text")
MAX_HEADING = 60


def search_urls(page: ParsedPage, url: str, charset: str, queries: list[str]) -> list[str]:
    """What a browser would ask for. Only a GET to the shop itself counts."""
    for urls in _ways(page, url, charset, queries):
        if all(is_on_site(one, url) and not is_action(one.partition("?")[0]) for one in urls):
            return urls
    return []


def _ways(page: ParsedPage, url: str, charset: str, queries: list[str]) -> Iterator[list[str]]:
    base = base_of(page.stream, url)
    for form in forms_in(page.stream.page.dom):
        if (box := _box(form)) and form.only_reads:
            with suppress(ValueError):
                yield [form.url(url, base, charset, box, query) for query in queries]
    for script in page.linked_data:
        for template in _templates(list(objects_in(script))):
            with suppress(ValueError):
                yield [urljoin(base, _filled(template, query)) for query in queries]


def _box(form: HtmlForm) -> LexborNode | None:
    if any(type_of(one) in ("password", "email") for one in form.controls):
        return None
    boxes = [
        one for one in form.controls if type_of(one) in ("text", "search") and one.attributes.get("name")
    ]
    for box in boxes:
        own = box.attributes
        if own["name"] in _BOX_NAMES or SEARCH.search(" ".join(filter(None, own.values()))):
            return box
    return boxes[0] if len(boxes) == 1 and SEARCH.search(form.node.html or "") else None


def _templates(value: Any, depth: int = 0, *, is_target: bool = False) -> Iterator[str]:
    """Those of every SearchAction. A target is an address, an EntryPoint, or a list of either."""
    if isinstance(value, str) and is_target and len(_VARIABLE.findall(value)) == 1:
        yield value.strip().replace("&amp;", "&")
    elif isinstance(value, list) and depth < MAX_DEPTH:
        for inner in value:
            yield from _templates(inner, depth + 1, is_target=is_target)
    elif (
        isinstance(value, dict) and depth < MAX_DEPTH and "GET" in str(value.get("httpMethod", "GET")).upper()
    ):
        targets = (
            ("urlTemplate", "url") if is_target else ("target",) * ("SearchAction" in str(value.get("@type")))
        )
        for key, inner in value.items():
            yield from _templates(inner, depth + 1, is_target=key in targets)


def _filled(template: str, query: str) -> str:
    def value(variable: re.Match[str]) -> str:
        return f"{variable[1]}{variable[2]}=" * (variable[1] in ("?", "&")) + quote(query, safe="")

    return _VARIABLE.sub(value, template)


def keep_results(page: ParsedPage, part: Mask, queries: list[str]) -> bool:
    """Take recommendations out of this `part` of the page. Return whether it may have found anything."""
    stream, tags = page.stream, page.stream.page.tags
    for heading in stream.by_tag("h2", "h3", "h4", "h5"):
        text = stream.excerpt(heading, MAX_HEADING).lower()
        if not (part[heading] and len(text) <= MAX_HEADING and _SUGGESTED.search(text)):
            continue
        if not (
            "a" in tags[heading : stream.ends[heading]] or any(query.lower() in text for query in queries)
        ):
            stop = next((e for e in stream.siblings_after(heading) if tags[e] == tags[heading]), None)
            part[stream.ends[heading] : stop or stream.ends[stream.parents[heading]]] = False
    if not says_nothing(page, part):
        return True
    # A stylesheet that is not read may hide those words, so a link that names the query still counts.
    links = {e: stream.page.attribute(e, "href") for e in stream.by_tag("a") if part[e]}
    hits = {href for e, href in links.items() if any(_names(stream, e, query) for query in queries)}
    part &= ~stream.tree.within(e for e, href in links.items() if href not in hits)
    return bool(hits)


def _names(stream: Stream, link: int, query: str) -> bool:
    """Whether its text or path has every word of the query, and it is not another search for them."""
    href, text = (
        stream.page.attribute(link, "href"),
        " ".join(stream.fragments[n] for n in stream.fragments_in(link)),
    )
    path, _, parameters = unquote(href).lower().partition("?")
    words = [re.compile(rf"(?<![a-z0-9]){re.escape(word)}") for word in query.lower().split()]
    is_search = SEARCH.search(path) or all(word.search(parameters) for word in words)
    return bool(href) and not is_search and all(word.search(f"{text.lower()} {path}") for word in words)
