"""What a page says in place of goods: that its product is gone, that its list is empty, or nothing at all."""

import re
from collections.abc import Collection
from typing import Literal

from extractor.no_results import EMPTY_LIST
from extractor.parsed import ParsedPage
from extractor.phrases import lowered
from extractor.records.withdrawal import CUES, says_gone

# A page is `blocked` by a bot check, a login or maintenance. It then says nothing of the shop's goods.
Notice = Literal["", "gone", "empty", "blocked"]

# A notice is a sentence or two, among the first texts of a page or just after its heading.
MAX_NOTICE, REACH = 200, 12
# A page with more text than this has content, whatever it mentions.
MAX_BLOCKED = 800

_BLOCKED = re.compile(
    r"\b(?:under(?:going)?|for|scheduled|planned|routine|site|store|shop|some|doing) maintenance|"
    r"maintenance (?:mode|in progress|break|work)|\b(?:be (?:right )?back|^back soon)\b(?! in stock)|"
    r"(?:service|site|shop|store|website|server) (?:is )?(?:temporarily |currently )?(?:unavailable|closed|"
    r"offline|down)|"
    r"(?:verify|confirm|prove|make sure) (?:that )?you(?: are|'re) (?:a |not a )?(?:human|robot|bot)|"
    r"are you (?:a )?(?:robot|human|bot)|checking (?:your browser|if the site)|^just a moment|"
    r"^attention required|^access denied|unusual traffic|too many requests|^(?:robot|bot|security) check|"
    r"(?:solve|complete|enter) (?:the|this) captcha|"
    r"(?:系统|系統|网站|網站|商城|正在)(?:升级|升級)?[维維][护護]|[维維][护護]中|"
    r"(?:人机|人機|安全|滑块|滑塊)[验驗][证證]|[访訪][问問](?:过于|過於)?[频頻]繁|wartungsarbeiten|"
    r"(?:系[统統]|服[务務]器?)(?:[暂暫][时時])?(?:繁忙|不可用)|"
    r"wartungsmodus|en maintenance|en mantenimiento|in manutenzione|メンテナンス中"
)


def notice_of(page: ParsedPage, cards: Collection[str] = ()) -> Notice:
    """For a page without a record of its own. What its `cards` say is about them."""
    texts, near = _texts(page)
    near = [text for text in near if not any(text in lowered(card) for card in cards)]
    is_short = not cards and sum(map(len, texts)) <= MAX_BLOCKED
    if notice_as_title(texts[0]) == "blocked" or (is_short and any(map(_BLOCKED.search, texts))):
        return "blocked"
    if any(says_gone(text, None if is_short else texts[0]) for text in near):
        return "gone"
    return "empty" if not cards and any(map(EMPTY_LIST.search, texts)) else ""


def notice_as_title(title: str) -> Notice:
    """A notice beside some amount may pass for a product. Goods have such words too, but seldom no others."""
    said = re.sub(r"^(?:sorry|oops|we(?: are|'re|'ll| will)?)\W+", "", lowered(title))
    if len(said) <= MAX_NOTICE and says_gone(said, ""):
        return "gone"
    found = _BLOCKED.search(said)
    return "blocked" if found and not any(map(str.isalnum, said[found.end() :])) and found.start() < 6 else ""


def withdrawal_in(page: ParsedPage) -> str | None:
    """The words by which a product's page says that it is sold no more."""
    stream, heading = page.stream, lowered(_heading(page))
    cued = {stream.fragments[stream.at(hit.start)] for hit in CUES.find(stream.lower)}
    if not any(len(text) <= MAX_NOTICE and says_gone(lowered(text), heading) for text in cued):
        return None
    texts, near = _texts(page)
    return next((text for text in near if text != texts[0] and says_gone(text, texts[0])), None)


def _heading(page: ParsedPage) -> str:
    stream = page.stream
    return next((stream.inner_text(stream.fragments_in(h1)) for h1 in stream.by_tag("h1")), "")


def _texts(page: ParsedPage) -> tuple[list[str], list[str]]:
    """The page's heading and its visible content, and the short texts around that heading."""
    heading, texts = _heading(page), page.texts(page.content & page.visible)
    at = texts.index(heading) if heading in texts else 0
    near = [*texts[:REACH], *texts[max(0, at - REACH) : at + REACH], heading]
    return list(map(lowered, [heading, *texts])), [lowered(one) for one in near if 0 < len(one) <= MAX_NOTICE]
