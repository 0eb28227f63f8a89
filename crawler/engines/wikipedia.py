"""Wikipedia's own search, through the MediaWiki API."""

import json
import re
from urllib.parse import quote, urlencode

from crawler.engines.base import TRY_ANOTHER, Engine
from crawler.engines.exchange import Call, Cursor, Reply, ResultPage
from crawler.items import Search

MAX_PAGE_SIZE = 500
# MediaWiki leaves these unescaped in its own links, so other engines give the same URL for an article.
PLAIN_IN_TITLES = ";@$!*(),/~:"
# Wikimedia allows more to a client whose User-Agent names its operator.
TOO_MANY = ResultPage(
    "blocked", note=f"too many requests; set SUCHLIKE_CONTACT to your address, {TRY_ANOTHER}"
)


class Wikipedia(Engine):
    name = "wikipedia"
    default_url = "https://{language}.wikipedia.org"
    domain = "wikipedia.org"
    # Wikimedia allows ten requests a minute to a client that does not name its operator.
    public_delay = 6.0

    def call(self, search: Search, cursor: Cursor) -> Call:
        query = {
            "action": "query",
            "list": "search",
            "format": "json",
            "srsearch": search.query,
            "srlimit": str(min(search.quota, MAX_PAGE_SIZE)),
            "srprop": "",
            **cursor,
        }
        return Call(f"{self._site(search)}/w/api.php?{urlencode(query)}", headers=self._headers)

    def _refusal(self, reply: Reply) -> ResultPage | None:
        return TOO_MANY if reply.status == 429 else None

    def _parse(self, reply: Reply, search: Search, cursor: Cursor) -> ResultPage:
        answer = json.loads(reply.text)
        if "error" in answer:
            code = answer["error"]["code"]
            if code == "ratelimited":
                return TOO_MANY
            if code in ("maxlag", "cirrussearch-too-busy-error"):
                return ResultPage("blocked", note=f"too many requests; {TRY_ANOTHER}")
            if "too-long" in code:
                return ResultPage("unrecognised", note="the query is too long; shorten it")
            return self.unreachable("the API reported an error")
        hits = answer["query"]["search"]
        paths = (quote(hit["title"].replace(" ", "_"), safe=PLAIN_IN_TITLES) for hit in hits)
        following = {name: str(value) for name, value in answer.get("continue", {}).items()}
        return self._page(
            (f"{self._site(search)}/wiki/{path}" for path in paths), following or None, says_empty=hits == []
        )

    def _site(self, search: Search) -> str:
        if not re.fullmatch(r"[a-z]{2,3}", search.language):
            raise ValueError(f"{search.language!r} is not a language code; give one such as en or zh")
        return self.base_url.replace("{language}", search.language)
