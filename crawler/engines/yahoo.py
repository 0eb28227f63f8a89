"""Yahoo's result pages."""

import re
from urllib.parse import unquote, urlencode

from crawler.engines.base import TRY_ANOTHER, Engine
from crawler.engines.exchange import Call, Cursor, Reply, ResultPage
from crawler.engines.links import cursor_in, is_bing_ad, is_on
from crawler.engines.markup import parsed
from crawler.items import Search

# <ol class="scta reg searchCenterTopAds">
IN_ADS = "ancestor::ol[contains(concat(@class, ' '), 'Ads ')]"
# https://r.search.yahoo.com/_ylt=.../RU=https%3a%2f%2fexample.org%2f/RK=2/RS=...
WRAPPED = re.compile(r"/RU=([^/]+)")


class Yahoo(Engine):
    name = "yahoo"
    default_url = "https://search.yahoo.com"
    domain = "yahoo.com"
    public_delay = 3.0
    notice = "Yahoo's terms forbid automated search without permission; you use it at your own risk."
    scraped = True
    # The first request is redirected to set a cookie, without which the page comes back empty.
    needs_cookies = True

    def call(self, search: Search, cursor: Cursor) -> Call:
        query = {"p": search.query, **cursor}
        return Call(f"{self.base_url}/search?{urlencode(query)}", headers=self._headers_in(search.language))

    def _refusal(self, reply: Reply) -> ResultPage | None:
        if is_on(reply.url, "consent.yahoo.com"):
            return ResultPage("blocked", note="asked for consent to cookies; use another engine")
        if reply.status != 200:
            return ResultPage("blocked", note=f"refused with HTTP {reply.status}; {TRY_ANOTHER}")
        if not reply.text.strip():
            return ResultPage("blocked", note=f"refused with a blank page; {TRY_ANOTHER}")
        return None

    def _parse(self, reply: Reply, search: Search, cursor: Cursor) -> ResultPage:
        page = parsed(reply.text)
        hits = (hit for hit in page.css("div.algo-sr") if not hit.xpath(IN_ADS))
        targets = (_unwrap(hit.css(".compTitle a::attr(href)").get("")) for hit in hits)
        return self._page(
            (url for url in targets if not is_bing_ad(url)),
            cursor_in(page.css("a.next::attr(href)").get(), "b", "pz", "bct", "xargs", "pstart"),
            says_empty=bool(page.css(".zrp")) or "We did not find results for" in reply.text,
        )


def _unwrap(link: str) -> str:
    wrapped = WRAPPED.search(link) if is_on(link, "search.yahoo.com") else None
    return unquote(wrapped[1]) if wrapped else link
