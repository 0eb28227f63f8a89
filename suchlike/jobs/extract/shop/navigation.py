"""What one page of a shop says of its products, and of where more may be."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import numpy as np

from crawler.urls import host
from extractor.caching import cached_by_text
from extractor.embedded import MAX_DEPTH, objects_in
from extractor.names import fold
from extractor.page import Mask
from extractor.parsed import ParsedPage
from extractor.records.candidates import Draft
from extractor.records.notices import Notice
from extractor.records.pack import Pack
from extractor.records.page_lists import ListSummary
from extractor.records.values.money import price_spans
from extractor.stream import Stream
from suchlike.engine.collect.links import (
    MAX_LINKS_PER_PAGE,
    MAX_URL_LENGTH,
    Hyperlink,
    address,
    forbids_following,
    is_page,
    links_in,
    on_site,
    resolver,
)
from suchlike.engine.document import Document
from suchlike.jobs.extract.shop.paging import Pager, onward_links
from suchlike.jobs.extract.shop.searching import keep_results, search_urls

# A saved page has no address, and its links count from this one, which no run can have read.
_SAVED = "http://saved.invalid/"
_VARIANTS = re.compile(r"variant|swatch|(?:sizes?|colou?rs?|options)\W*$|规格|規格|颜色|顏色")
_URL_KEYS = re.compile(r"(?:product_?|canonical_?)?(?:url|href|link|path|permalink)", re.I)
_END = re.compile(r".*[/=]([^/=?&.]++)(/?|\.html?)$")
# Only the values within lists are of use, and most scripts have none.
_LIST_IN_OBJECT = re.compile(r":\s*\[\s*[^\s\]]")
# How far around a link its price may stand.
CARD_LEVELS, CARD_LENGTH, CARD_PARTS = 3, 400, 20


class Stub(NamedTuple):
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
class Navigation:
    """`key` is that of the page's findings, and `notice` what it says in place of goods.

    `pages` may be asked for, and `barred` ones are marked nofollow or may be actions. `priced` links stand by
    a price, and `variants` are offered as those of the page's product. A list goes on by `onward` links, or
    has a button for `more`, and may have `stated` its size. `searches` ask the page's form for the run's
    queries. A page that `found` nothing says so in words. A sitemap is `whole` if it was read to its end.
    The pack `any` notes only the page's `lists`.
    """

    key: str = ""
    stubs: list[Stub] = field(default_factory=list)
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
    lists: Sequence[ListSummary] = ()


def list_navigation(
    pack: Pack, document: Document, key: str, drafts: list[Draft], notice: Notice
) -> Navigation:
    """Outside the reading of a shop, all that matters is whether a list is whole."""
    navigation = Navigation(key, [stub_of(pack, draft) for draft in drafts], notice)
    if not drafts:
        return navigation
    page, base = document.parsed, document.source if host(document.source) else _SAVED
    onward = onward_links(page.stream, links_in(page.stream, base), base)
    return _with_paging(navigation, page, page.content, base, onward)


def shop_navigation(
    pack: Pack, document: Document, key: str, drafts: list[Draft], notice: Notice, queries: list[str]
) -> Navigation:
    url, page, stream = document.source, document.parsed, document.parsed.stream
    stubs = [stub_of(pack, draft) for draft in drafts]
    cards = {stub.url for stub in stubs if stub.card}
    links = on_site(links_in(stream, url), url)
    linked = []
    if not forbids_following(stream, document.headers):
        linked = [link.url for link in links if link.url != url and "nofollow" not in link.rel]
        linked += _in_state(page, url, linked)
    pages = [one for one in dict.fromkeys(linked) if is_page(one, one in cards)]
    pages = pages[:MAX_LINKS_PER_PAGE]
    barred = sorted(one for one in {link.url for link in links} - {*pages, url} if is_page(one, True))
    onward = [one for one in onward_links(stream, links, url) if one not in cards]
    is_own = bool(stubs) and not cards
    navigation = Navigation(
        key,
        stubs,
        notice,
        language=stream.page.attribute(0, "lang").lower()[:2],
        pages=pages,
        barred=barred[:MAX_LINKS_PER_PAGE],
        variants=_variants(stream, links) if is_own else [],
        searches=search_urls(page, url, document.charset, queries) if queries else [],
    )
    part = page.content & ~stream.tree.within(stream.page.by_attribute(' hidden="'))
    found = not queries or keep_results(page, part, queries)
    left = [link for link in links if part[link.element] and stream.page.tags[link.element] == "a"]
    priced = ({link.url for link in left} & cards or _priced(stream, part, left)) - {*onward}
    navigation = replace(navigation, priced=[one for one in pages if one in priced], found=found)
    # A product's own page is no list, but a search's results may be one though they read as a product.
    if is_own and not queries:
        return replace(navigation, onward=onward)
    return _with_paging(navigation, page, part, url, onward)


def _with_paging(
    navigation: Navigation, page: ParsedPage, part: Mask, url: str, onward: list[str]
) -> Navigation:
    if not (navigation.priced or any(one.card for one in navigation.stubs)):
        return replace(navigation, onward=onward)
    pager = Pager(page, part)
    return replace(
        navigation, onward=onward, more=not onward and pager.loads_more(url), stated=pager.stated_count()
    )


def _variants(stream: Stream, links: list[Hyperlink]) -> list[str]:
    """The links that stand in an element, or under a heading, that is named for variants."""
    page, parents, headed = stream.page, stream.parents, set[int]()
    for heading in stream.by_tag("h2", "h3", "h4", "label"):
        if _VARIANTS.search(stream.excerpt(heading, CARD_LENGTH).lower()):
            headed.update(takewhile(lambda e: page.tags[e] in ("a", "br"), stream.siblings_after(heading)))
    boxes = {parents[link.element] for link in links}
    boxes.update([parents[box] for box in boxes])
    named = {box for box in boxes if page.attributes[box] and _is_for_variants(page.attribute(box, "class"))}
    return [
        link.url
        for link in links
        if link.element in headed or (box := parents[link.element]) in named or parents[box] in named
    ]


@lru_cache(1 << 12)
def _is_for_variants(classes: str) -> bool:
    return any(map(_VARIANTS.search, classes.lower().split()))


def stub_of(pack: Pack, draft: Draft) -> Stub:
    def first(*names: str | None) -> str:
        return next((str(own[0].value) for name in names if (own := draft.slots.get(name or ""))), "")

    url = draft.url if draft.url and host(draft.url) else ""
    code, price = first(pack.identifier, *pack.of_kind("code")), first(*pack.prices)
    plain = {pack.title, *pack.prices, *pack.of_kind("currency"), "category"}
    bare = all(name in plain for name, own in draft.slots.items() if own)
    return Stub(fold(first(pack.title)), address(url), code, price, draft.text is not None, bare)


def _priced(stream: Stream, part: Mask, links: list[Hyperlink]) -> set[str]:
    """Those that hold a price, or stand with one in an element that is small enough to be a card."""
    tree, size = stream.tree, len(part)
    prices = stream.position_array[
        np.searchsorted(stream.starts, [at for at, _ in price_spans(stream.text)], "right") - 1
    ]
    prices_before = np.append(0, np.cumsum(np.bincount(prices, minlength=size) * part))
    letters_before = np.append(
        0, np.cumsum(np.bincount(stream.position_array, np.diff(stream.starts) - 1, size) * part)
    )
    children = np.bincount(tree.parent[tree.end > np.arange(size)], minlength=size)
    is_whole = tree.named(("body", "main"))
    boxes = np.array([link.element for link in links], np.int64)
    fits, is_priced = np.ones(len(links), np.bool_), np.zeros(len(links), np.bool_)
    for _ in range(CARD_LEVELS):
        fits &= ~is_whole[boxes] & (letters_before[tree.end[boxes]] - letters_before[boxes] <= CARD_LENGTH)
        is_priced |= fits & (prices_before[tree.end[boxes]] > prices_before[boxes])
        boxes = tree.parent[boxes]
        fits &= children[boxes] <= CARD_PARTS
    return {links[n].url for n in np.flatnonzero(is_priced)}


def _in_state(page: ParsedPage, url: str, links: list[str]) -> list[str]:
    """Addresses in the page's scripts. Where some of a list's slugs are linked, all its slugs are alike."""
    columns = defaultdict[tuple[str, ...], list[str]](list)
    for _, script in page.scripts:
        for path, values in _columns_in(script).items() if _LIST_IN_OBJECT.search(script) else ():
            columns[path] += values
    ends = {unquote(end[1]): (link, end) for link in links if columns and (end := _END.match(link))}
    resolve, found = resolver(url), list[str]()
    site = resolve("/")[1]
    for path, values in columns.items():
        if _URL_KEYS.fullmatch(path[-1]):
            given = (resolve(one) for one in values if one.startswith(("/", "http")) and "{" not in one)
            found += (target for target, own in given if own == site)
        elif len(linked := [ends[one] for one in dict.fromkeys(values) if one in ends]) > 1:
            link, end = linked[0]
            found += (link[: end.start(1)] + quote(one, errors="replace") + end[2] for one in values)
    return found


@cached_by_text
def _columns_in(script: str) -> dict[tuple[str, ...], list[str]]:
    """The values in the lists of a script's objects, by their paths."""
    columns = defaultdict[tuple[str, ...], list[str]](list)
    for value in objects_in(script):
        _collect(value, (), columns)
    return columns


def _collect(value: Any, path: tuple[str, ...], columns: dict[tuple[str, ...], list[str]]) -> None:
    if len(path) > MAX_DEPTH:
        return
    if isinstance(value, dict):
        for key, inner in value.items():
            _collect(inner, (*path, str(key)), columns)
    elif isinstance(value, list):
        for inner in value:
            _collect(inner, (*path, ""), columns)
    elif type(value) in (str, int) and "" in path and 0 < len(str(value)) < MAX_URL_LENGTH:
        columns[path].append(str(value))
