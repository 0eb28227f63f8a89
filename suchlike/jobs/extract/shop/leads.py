"""What one page of a shop says of its products, and of where more may be."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.urls import host
from extractor.embedded import MAX_DEPTH, objects_in, scripts
from extractor.markup import parse
from extractor.names import fold
from extractor.records.candidates import Draft
from extractor.records.pack import Pack
from suchlike.engine.collect import targets
from suchlike.engine.jobs import Document
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.shop.searching import keep_results, search_urls

_PRICE = re.compile(r"[$€£¥￥₹₽₩]\s?\d|\d\s?(?:[€£₽元円원]|zł|kr|Kč)|\d[.,]\d\d\b")
_NEXT = re.compile(
    r"\W*(?:next|more|load more|show more|weiter|"
    r"nächste|suivant|siguiente|下一[页頁]|次へ).{0,9}|[›»>→]"
)
_FURNITURE = "script, style, template, nav, aside, body > header, body > footer, [hidden]"
_URL_KEYS = re.compile(r"(?:product_?|canonical_?)?(?:url|href|link|path|permalink)", re.I)
_END = re.compile(r"[/=]([^/=?&.]++)(/?|\.html?)$")
# How far around a link its price may stand.
CARD_LEVELS, CARD_LENGTH, CARD_PARTS = 3, 400, 20


class Ware(NamedTuple):
    """As much of a record as tells it from others. A `card` is one in a list.

    One that is `bare` has only a title and a price, as a page about postage may.
    """

    title: str
    url: str
    code: str
    price: str
    card: bool
    bare: bool


@dataclass(frozen=True)
class Leads:
    """`key` is that of the page's findings. `priced` links stand by a price, and `onward` ones turn the page.

    `searches` ask the page's form for the run's queries. A page that `found` nothing says so in words.
    """

    key: str = ""
    wares: list[Ware] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    priced: list[str] = field(default_factory=list)
    onward: list[str] = field(default_factory=list)
    searches: list[str] = field(default_factory=list)
    found: bool = True


def leads_of(pack: Pack, document: Document, key: str, drafts: list[Draft], queries: list[str]) -> Leads:
    url, tree = document.source, parse(document.markup)
    pages = targets.same_site_links(document.markup, url, document.headers)
    if not targets.forbids_following(tree, document.headers):
        unlinked = [*_addresses(tree, url, "link[rel~=next]"), *_in_state(document, pages)]
        pages = list(dict.fromkeys(pages + [one for one in unlinked if targets.is_followable(one, url)]))
    pages = pages[: targets.MAX_LINKS_PER_PAGE]
    turning = set(_addresses(tree, url, "[rel~=next]"))
    turning |= {_target(a, url) for a in tree.css("a[href]") if _NEXT.fullmatch(a.text().strip().lower())}
    onward = [one for one in pages if one in turning or address_parts(one).paged]
    searches = search_urls(tree, url, document.charset, queries) if queries else []
    for node in reversed(tree.css(_FURNITURE)):
        node.decompose(recursive=False)
    found = not queries or keep_results(tree, queries)
    wares = [_ware(pack, draft) for draft in drafts]
    shown = set(_addresses(tree, url, "a[href]")) & {ware.url for ware in wares if ware.card}
    priced = shown or {_target(a, url) for a in tree.css("a[href]") if _is_priced(a)}
    priced -= set(onward)
    return Leads(key, wares, pages, [], [one for one in pages if one in priced], onward, searches, found)


def _ware(pack: Pack, draft: Draft) -> Ware:
    def first(*names: str | None) -> str:
        return next((str(own[0].value) for name in names if (own := draft.slots.get(name or ""))), "")

    url = draft.url if draft.url and host(draft.url) else ""
    code, price = first(pack.identifier, *pack.of_kind("code")), first(*pack.prices)
    plain = {pack.title, *pack.prices, *pack.of_kind("currency"), "category"}
    bare = all(name in plain for name, own in draft.slots.items() if own)
    return Ware(fold(first(pack.title)), targets.address(url), code, price, draft.text is not None, bare)


def _target(node: LexborNode, base: str) -> str:
    with suppress(ValueError):
        return targets.address(urljoin(base, (node.attributes.get("href") or "").strip()))
    return ""


def _addresses(tree: LexborHTMLParser, base: str, selector: str) -> list[str]:
    return [_target(node, base) for node in tree.css(selector)]


def _is_priced(link: LexborNode) -> bool:
    node: LexborNode | None = link
    for _ in range(CARD_LEVELS):
        if node is None or node.tag in ("body", "main") or len(text := node.text(strip=True)) > CARD_LENGTH:
            break
        if _PRICE.search(text):
            return True
        node = node.parent
        if node is not None and next(islice(node.iter(), CARD_PARTS, None), None) is not None:
            break
    return False


def _in_state(document: Document, links: list[str]) -> Iterator[str]:
    """Addresses in the page's scripts. Where some of a list's slugs are linked, all its slugs are alike."""
    columns = defaultdict[tuple[str, ...], list[str]](list)
    for _, script in scripts(document.markup):
        for value in objects_in(script):
            _collect(value, (), columns)
    ends = {unquote(end[1]): (link, end) for link in links if (end := _END.search(link))}
    for path, values in columns.items():
        if _URL_KEYS.fullmatch(path[-1]):
            for value in values:
                with suppress(ValueError):
                    if value.startswith(("/", "http")) and "{" not in value:
                        yield targets.address(urljoin(document.source, value))
        elif len(linked := [ends[one] for one in dict.fromkeys(values) if one in ends]) > 1:
            link, end = linked[0]
            yield from (link[: end.start(1)] + quote(one, errors="replace") + end[2] for one in values)


def _collect(value: Any, path: tuple[str, ...], columns: dict[tuple[str, ...], list[str]]) -> None:
    if len(path) > MAX_DEPTH:
        return
    if isinstance(value, dict):
        for key, inner in value.items():
            _collect(inner, (*path, str(key)), columns)
    elif isinstance(value, list):
        for inner in value:
            _collect(inner, (*path, ""), columns)
    elif type(value) in (str, int) and "" in path and 0 < len(str(value)) < targets.MAX_URL_LENGTH:
        columns[path].append(str(value))
