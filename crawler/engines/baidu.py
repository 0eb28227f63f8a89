"""Baidu's result pages."""

from typing import TYPE_CHECKING
from urllib.parse import urlencode

from crawler.engines.base import CAPTCHA, Engine
from crawler.engines.exchange import Call, Cursor, Reply, ResultPage
from crawler.engines.links import cursor_in, is_on, is_web
from crawler.engines.markup import parsed
from crawler.items import Search

if TYPE_CHECKING:
    from parsel import Selector

# Of Baidu's own cards (result-op), only news items lead to other sites.
HITS = "#content_left > div.result, #content_left > div.result-op[tpl=news-normal]"
AD_MARKS = "[data-tuiguang], .ec-tuiguang"
# A hit's title may be one of these words, too.
AD_LABELS = (
    ".//*[self::span or self::a][not(ancestor::h3)]"
    "[normalize-space(text())='广告' or normalize-space(text())='推广' or normalize-space(text())='商业推广']"
)
NEXT = "//*[@id='page']//a[contains(., '下一页') or contains(., 'Next')]/@href"
PLACEHOLDERS = ("nourl.ubs.baidu.com", "recommend_list.baidu.com", "lightapp.baidu.com")


class Baidu(Engine):
    name = "baidu"
    default_url = "https://www.baidu.com"
    domain = "baidu.com"
    public_delay = 3.0
    notice = "Baidu's robots.txt forbids automated search; you use it at your own risk."
    scraped = True
    # Its redirects lead to the captcha.
    follows_redirects = False

    def call(self, search: Search, cursor: Cursor) -> Call:
        query = {"wd": search.query, "ie": "utf-8", "pn": "0", "rn": "10", **cursor}
        return Call(f"{self.base_url}/s?{urlencode(query)}", headers=self._headers_in(search.language))

    def _refusal(self, reply: Reply) -> ResultPage | None:
        title = parsed(reply.text).xpath("normalize-space(//title)").get()
        redirected = is_on(reply.location, "wappass.baidu.com") or "/captcha/" in reply.location
        return CAPTCHA if redirected or title == "百度安全验证" else None

    def _parse(self, reply: Reply, search: Search, cursor: Cursor) -> ResultPage:
        page = parsed(reply.text)
        return self._page(
            (_target(hit) for hit in page.css(HITS) if not (hit.css(AD_MARKS) or hit.xpath(AD_LABELS))),
            cursor_in(page.xpath(NEXT).get(), "pn"),
            says_empty=bool(page.css("div.content_none div.nors")),
        )


def _target(hit: "Selector") -> str | None:
    """The address that the card states, or else its /link?url=TOKEN, which only Baidu can resolve."""
    stated = hit.attrib.get("mu", "")
    if is_web(stated) and not any(is_on(stated, host) for host in PLACEHOLDERS):
        return stated
    return hit.css("h3 a::attr(href)").get()
