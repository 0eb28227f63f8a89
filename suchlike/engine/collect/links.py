"""A page's links, and which of them may be followed."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urljoin

from crawler.urls import host, without_password, without_sessions
from extractor.page import attribute_in
from extractor.parsed import ParsedPage
from extractor.stream import Stream
from suchlike.engine.collect.actions import MAX_TEXT, is_action, says_action

MAX_URL_LENGTH = 2000
MAX_LINKS_PER_PAGE = 5000
_NOT_PAGES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".svg", ".pdf", ".zip", ".css", ".js", ".mp3", ".mp4")
# A reference with no dot segment, empty part or space. To resolve it is only to put something before it.
_PLAIN = re.compile(
    r"(?P<origin>https?://[a-z0-9.:-]++(?=/))?(?P<root>/)?(?:[^\x00- /?;:.][^\x00- /?;:]*+(?:/|(?![^?])))*+"
    r"(?:(?<=.)\?[^\x00- ]++)?"
)
_FROM_ROOT = re.compile(r' href="(?:/|https?://)')
_ROBOTS = re.compile(r' name="(?:robots|suchlike)"', re.I)


class Hyperlink(NamedTuple):
    """`site` is the host without "www.", and `text` the start of what the `element` shows."""

    url: str
    site: str
    element: int
    text: str
    rel: tuple[str, ...]


def address(url: str) -> str:
    return without_password(url).partition("#")[0]


def same_site_links(page: ParsedPage, url: str, headers: Mapping[str, str]) -> list[str]:
    """The page's links to other pages of its host, with or without "www.", unless it asks to be left so."""
    if forbids_following(stream := page.stream, headers):
        return []
    links = (link for link in on_site(links_in(stream, url), url) if stream.page.tags[link.element] == "a")
    wanted = dict.fromkeys(link.url for link in links if not (link.url == url or "nofollow" in link.rel))
    return list(filter(is_page, wanted))[:MAX_LINKS_PER_PAGE]


def links_in(stream: Stream, url: str) -> list[Hyperlink]:
    """The `a` elements and any `link` to a next page, less session ids and those that say that they act."""
    tags, attributes, base, found = stream.page.tags, stream.page.attributes, base_of(stream, url), []
    root = urljoin(base, "/") if host(base) else base
    in_template = stream.tree.within(stream.by_tag("template")).data
    for element in stream.by_tag("a", "link"):
        own = attributes[element]
        if ' href="' not in own or in_template[element]:
            continue
        # Most links do not depend on the page's path, and menus have the same ones all over the site.
        scope, text = root if _FROM_ROOT.search(own) else base, stream.excerpt(element, MAX_TEXT)
        target, site, rel = (_target if len(own) <= MAX_URL_LENGTH else _target.__wrapped__)(scope, own, text)
        if site and (tags[element] == "a" or "next" in rel):
            found.append(Hyperlink(target, site, element, text, rel))
    plain = without_sessions({link.url for link in found if "?" in link.url or ";" in link.url})
    changed = {one: rest for one, rest in plain.items() if one != rest}
    return [link._replace(url=changed[link.url]) if link.url in changed else link for link in found]


@lru_cache(1 << 13)
def _target(base: str, attributes: str, text: str) -> tuple[str, str, tuple[str, ...]]:
    """A link's address, site and `rel`. One that must not be followed has no site."""
    url, site = resolver(base)(attribute_in(attributes, "href"))
    if not site or len(url) > MAX_URL_LENGTH or says_action(text, attributes):
        return "", "", ()
    return url, site, tuple(attribute_in(attributes, "rel").lower().split())


def base_of(stream: Stream, url: str) -> str:
    """What the page's links count from."""
    for element in stream.by_tag("base"):
        if ' href="' in stream.page.attributes[element]:
            with suppress(ValueError):
                return urljoin(url, stream.page.attribute(element, "href"))
    return url


@lru_cache(16)
def resolver(base: str) -> Callable[[str], tuple[str, str]]:
    """From a reference to its address and site. The site is "" unless that is a usable http(s) address."""
    own = _site(base)
    root, folder = (address(urljoin(base, path))[:-1] if own else "" for path in ("/x", "x"))

    def resolve(reference: str) -> tuple[str, str]:
        reference = reference.partition("#")[0]
        if own and reference and (plain := _PLAIN.fullmatch(reference)):
            if origin := plain["origin"]:
                return reference, _site(origin)
            return (root + reference[1:] if plain["root"] else folder + reference), own
        if reference.startswith("javascript:"):
            return "", ""
        try:
            target = address(urljoin(base, reference))
        except ValueError:
            return "", ""
        return target, _site(target)

    return resolve


def forbids_following(stream: Stream, headers: Mapping[str, str]) -> bool:
    metas = filter(_ROBOTS.search, map(stream.page.attributes.__getitem__, stream.by_tag("meta")))
    rules = [headers.get("x-robots-tag"), *(attribute_in(meta, "content") for meta in metas)]
    return any(map(_says_nofollow, rules))


def on_site(links: list[Hyperlink], url: str) -> list[Hyperlink]:
    site = _site(url)
    return [link for link in links if link.site == site]


def is_on_site(link: str, url: str) -> bool:
    return _site(link) == _site(url)


def is_followable(link: str, url: str, *, vouched: bool = False) -> bool:
    return is_on_site(link, url) and is_page(link, vouched)


# Every page of a site has the same menus.
@lru_cache(1 << 13)
def is_page(link: str, vouched: bool = False) -> bool:
    """Whether it is no file, and asking for it changes nothing."""
    path = link.partition("#")[0].partition("?")[0].partition("//")[2].partition("/")[2]
    return not (path.lower().endswith(_NOT_PAGES) or is_action(link, vouched=vouched))


def _site(url: str) -> str:
    return host(url).removeprefix("www.")


def _says_nofollow(rules: str | None) -> bool:
    """In "noindex, googlebot: nofollow", what follows a robot's name is for that robot alone."""
    for_us = True
    for rule in (rules or "").lower().split(","):
        name, colon, rest = (part.strip() for part in rule.partition(":"))
        if colon and name.startswith(("max-", "unavailable_after")):
            continue
        if colon and " " not in name:
            for_us = name == "suchlike"
        if for_us and {"nofollow", "none"} & set((rest if colon else name).split()):
            return True
    return False
