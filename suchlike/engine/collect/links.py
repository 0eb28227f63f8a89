"""A page's links, and which of them may be followed."""

from collections.abc import Mapping
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.urls import host, without_password, without_sessions
from extractor.markup import parse
from suchlike.engine.collect.actions import is_action, says_action

MAX_URL_LENGTH = 2000
MAX_LINKS_PER_PAGE = 5000
_NOT_PAGES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".svg", ".pdf", ".zip", ".css", ".js", ".mp3", ".mp4")


def address(url: str) -> str:
    return without_password(url).partition("#")[0]


def same_site_links(markup: str, url: str, headers: Mapping[str, str]) -> list[str]:
    """The page's links to other pages of its host, with or without "www.", unless it asks to be left so."""
    if forbids_following(tree := parse(markup), headers):
        return []
    wanted = dict.fromkeys(
        link for link, node in links_in(tree, url) if not (link == url or is_nofollow(node))
    )
    return [link for link in wanted if is_followable(link, url)][:MAX_LINKS_PER_PAGE]


def is_nofollow(link: LexborNode) -> bool:
    return "nofollow" in (link.attributes.get("rel") or "").lower().split()


def forbids_following(tree: LexborHTMLParser, headers: Mapping[str, str]) -> bool:
    metas = tree.css('meta[name="robots" i], meta[name="suchlike" i]')
    rules = [headers.get("x-robots-tag"), *(meta.attributes.get("content") for meta in metas)]
    return any(map(_says_nofollow, rules))


def is_on_site(link: str, url: str) -> bool:
    return host(link).removeprefix("www.") == host(url).removeprefix("www.")


def is_followable(link: str, url: str, *, vouched: bool = False) -> bool:
    """Whether it is a page of the same site, and asking for it changes nothing."""
    return is_on_site(link, url) and not (
        urlsplit(link).path.lower().endswith(_NOT_PAGES) or is_action(link, vouched=vouched)
    )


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


def links_in(tree: LexborHTMLParser, base: str, selector: str = "a[href]") -> list[tuple[str, LexborNode]]:
    """Where these elements lead, less any session id. Those that say that they do something are left out."""
    found = []
    for node in tree.css(f"base[href], {selector}"):
        try:
            link = address(urljoin(base, (node.attributes.get("href") or "").strip()))
        except ValueError:
            continue
        if node.tag == "base":
            base = link
        elif host(link) and len(link) <= MAX_URL_LENGTH and not says_action(node):
            found.append((link, node))
    plain = without_sessions(link for link, _ in found)
    return [(plain[link], node) for link, node in found]
