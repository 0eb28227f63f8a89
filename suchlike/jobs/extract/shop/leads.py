"""What one page of a shop says of its products, and of where more may be."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.urls import host
from extractor.embedded import MAX_DEPTH, objects_in, scripts
from extractor.hiding import hidden_in, remove
from extractor.markup import parse
from extractor.names import fold
from extractor.records.candidates import Draft
from extractor.records.notices import Notice
from extractor.records.pack import Pack
from suchlike.engine.collect import links as targets
from suchlike.engine.document import Document
from suchlike.jobs.extract.shop.paging import loads_more, onward_links, stated_count
from suchlike.jobs.extract.shop.searching import keep_results, search_urls

_PRICE = re.compile(r"[$€£¥￥₹₽₩]\s?\d|\d\s?(?:[€£₽元円원]|zł|kr|Kč)|\d[.,]\d\d\b")
_FURNITURE = (
    "script, template, aside, body > header, body > footer, [hidden], "
    'nav:not([class*="pagin" i], [class*="pager" i], [aria-label*="pagin" i])'
)
_TURNING = "a[href], link[rel~=next]"
# A saved page has no address, and its links count from this one, which no run can have read.
_SAVED = "http://saved.invalid/"
_VARIANTS = re.compile(r"variant|swatch|(?:sizes?|colou?rs?|options)\W*$|规格|規格|颜色|顏色")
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
    """`key` is that of the page's findings, and `notice` what it says in place of goods.

    `pages` may be asked for, and `barred` ones are marked nofollow or may be actions. `priced` links stand by
    a price, and `variants` are offered as those of the page's product. A list goes on by `onward` links, or
    has a button for `more`, and may have `stated` its size. `searches` ask the page's form for the run's
    queries. A page that `found` nothing says so in words. A sitemap is `whole` if it was read to its end.
    """

    key: str = ""
    wares: list[Ware] = field(default_factory=list)
    notice: Notice = ""
    language: str = ""
    pages: list[str] = field(default_factory=list)
    barred: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    priced: list[str] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    onward: list[str] = field(default_factory=list)
    more: bool = False
    stated: int = 0
    searches: list[str] = field(default_factory=list)
    found: bool = True
    whole: bool = True


def list_leads(pack: Pack, document: Document, key: str, drafts: list[Draft], notice: Notice) -> Leads:
    """Outside the reading of a shop, all that matters is whether a list is whole."""
    leads = Leads(key, [ware_of(pack, draft) for draft in drafts], notice)
    if not drafts:
        return leads
    tree = parse(document.markup)
    base = document.source if host(document.source) else _SAVED
    onward = onward_links(targets.links_in(tree, base, _TURNING), base)
    remove(tree.css(_FURNITURE))
    return _with_paging(leads, tree, base, onward)


def shop_leads(
    pack: Pack, document: Document, key: str, drafts: list[Draft], notice: Notice, queries: list[str]
) -> Leads:
    url, tree = document.source, parse(document.markup)
    wares = [ware_of(pack, draft) for draft in drafts]
    cards = {ware.url for ware in wares if ware.card}
    links = [one for one in targets.links_in(tree, url, _TURNING) if targets.is_on_site(one[0], url)]
    may_follow = not targets.forbids_following(tree, document.headers)
    linked = [link for link, node in links if may_follow and link != url and not targets.is_nofollow(node)]
    linked += _in_state(document, linked) if may_follow else ()
    pages = [one for one in dict.fromkeys(linked) if targets.is_followable(one, url, vouched=one in cards)]
    pages = pages[: targets.MAX_LINKS_PER_PAGE]
    others = dict.fromkeys(link for link, _ in links).keys() - {*pages, url}
    barred = sorted(one for one in others if targets.is_followable(one, url, vouched=True))
    onward = [one for one in onward_links(links, url) if one not in cards]
    is_own = bool(wares) and not cards
    variants = [link for link, node in links if is_own and _is_a_variant(node)]
    language = ((tree.root and tree.root.attributes.get("lang")) or "").lower()[:2]
    searches = search_urls(tree, url, document.charset, queries) if queries else []
    remove(tree.css(_FURNITURE))
    found = not queries or keep_results(tree, queries)
    left = targets.links_in(tree, url)
    priced = ({link for link, _ in left} & cards or {link for link, node in left if _is_priced(node)}) - {
        *onward
    }
    leads = Leads(key, wares, notice, language, pages, barred[: targets.MAX_LINKS_PER_PAGE])
    leads = replace(leads, priced=[one for one in pages if one in priced], variants=variants)
    return _with_paging(replace(leads, searches=searches, found=found), tree, url, onward)


def _with_paging(leads: Leads, tree: LexborHTMLParser, url: str, onward: list[str]) -> Leads:
    """The furniture must be out of the tree."""
    if not (leads.priced or any(one.card for one in leads.wares)):
        return replace(leads, onward=onward)
    remove(hidden_in(tree))
    tree.strip_tags(["style"])
    stated = stated_count(tree)
    return replace(leads, onward=onward, more=not onward and loads_more(tree, url), stated=stated)


def _is_a_variant(link: LexborNode) -> bool:
    """Whether it stands in an element, or under a heading, that is named for variants."""
    boxes = filter(None, (link.parent, link.parent and link.parent.parent))
    if any(
        _VARIANTS.search(name)
        for box in boxes
        for name in (box.attributes.get("class") or "").lower().split()
    ):
        return True
    node = link.prev
    for _ in range(5 * CARD_PARTS):
        if node is None or node.tag not in ("a", "br", "-text"):
            break
        node = node.prev
    return (
        node is not None
        and node.tag in ("h2", "h3", "h4", "label")
        and bool(_VARIANTS.search(node.text().lower()))
    )


def ware_of(pack: Pack, draft: Draft) -> Ware:
    def first(*names: str | None) -> str:
        return next((str(own[0].value) for name in names if (own := draft.slots.get(name or ""))), "")

    url = draft.url if draft.url and host(draft.url) else ""
    code, price = first(pack.identifier, *pack.of_kind("code")), first(*pack.prices)
    plain = {pack.title, *pack.prices, *pack.of_kind("currency"), "category"}
    bare = all(name in plain for name, own in draft.slots.items() if own)
    return Ware(fold(first(pack.title)), targets.address(url), code, price, draft.text is not None, bare)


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
