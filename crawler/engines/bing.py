"""Bing's result pages."""

import re
from base64 import urlsafe_b64decode
from urllib.parse import urlencode

from crawler.engines.base import CAPTCHA, TRY_ANOTHER, Engine
from crawler.engines.exchange import Call, Cursor, Reply, ResultPage
from crawler.engines.links import cursor_in, is_bing_ad, parameters, split
from crawler.engines.markup import parsed
from crawler.items import Search

# Chinese and Japanese have no spaces, so each of their characters is a term.
TERM = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]{2,}")


class Bing(Engine):
    name = "bing"
    default_url = "https://www.bing.com"
    domain = "bing.com"
    public_delay = 3.0
    notice = "Bing's robots.txt forbids automated search; you use it at your own risk."
    scraped = True

    def call(self, search: Search, cursor: Cursor) -> Call:
        query = {"q": search.query, **cursor}
        if market := {"en": "en-US", "zh": "zh-CN"}.get(search.language):
            query["mkt"] = market
        headers = self._headers_in(market or search.language)
        return Call(f"{self.base_url}/search?{urlencode(query)}", headers=headers)

    def _refusal(self, reply: Reply) -> ResultPage | None:
        return CAPTCHA if parsed(reply.text).css("div.captcha, #turnstile-widget") else None

    def _parse(self, reply: Reply, search: Search, cursor: Cursor) -> ResultPage:
        page = parsed(reply.text)
        hits = page.css("#b_results > li.b_algo:not(.b_ad)")
        if hits and _unrelated(" ".join(hits.xpath("string()").getall()), search.query):
            return ResultPage("blocked", note=f"sent results unrelated to the query; {TRY_ANOTHER}")
        targets = (_unwrap(hit.css("h2 a::attr(href)").get("")) for hit in hits)
        return self._page(
            (url for url in targets if not is_bing_ad(url)),
            cursor_in(page.css("a.sb_pagN::attr(href)").get(), "first", "FORM", "FPIG"),
            says_empty=bool(page.css("li.b_no")),
        )


def _unrelated(text: str, query: str) -> bool:
    """Bing may answer a program with a normal page of hits for some other query."""
    terms = TERM.findall(query.casefold())
    text = text.casefold()
    return bool(terms) and not any(term in text for term in terms)


def _unwrap(link: str) -> str:
    """The target of /ck/a?...&u=a1BASE64, or nothing if it does not decode."""
    if split(link).path != "/ck/a":
        return link
    try:
        return urlsafe_b64decode(parameters(link).get("u", "").removeprefix("a1") + "==").decode()
    except ValueError:
        return ""
