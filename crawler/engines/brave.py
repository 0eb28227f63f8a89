"""The Brave Search API."""

import json
import re
from collections.abc import Mapping
from urllib.parse import urlencode

from crawler.engines.base import Engine
from crawler.engines.exchange import Call, Cursor, Reply, ResultPage
from crawler.items import Search

PAGE_SIZE = 20
# The offset counts pages, not hits.
LAST_OFFSET = 9
MAX_QUERY_WORDS = 50
MAX_QUERY_LENGTH = 400
# An unknown language fails the whole request, so any other is left out.
LANGUAGES = {"zh": "zh-hans", "ja": "jp", "pt": "pt-br"} | {
    code: code for code in ("ar", "de", "en", "es", "fr", "it", "ko", "nl", "pl", "ru", "tr")
}


class Brave(Engine):
    name = "brave"
    default_url = "https://api.search.brave.com"
    domain = "brave.com"
    public_delay = 1.0
    # Only some plans grant the right to store results.
    storable = False
    # A redirect would carry the key's header to whichever host it names.
    follows_redirects = False

    def __init__(self, environ: Mapping[str, str]) -> None:
        super().__init__(environ)
        key = environ.get("SUCHLIKE_BRAVE_KEY", "").strip()
        if not key:
            raise ValueError("brave needs SUCHLIKE_BRAVE_KEY, a key for the Brave Search API")
        if not re.fullmatch(r"[!-~]+", key):
            raise ValueError("SUCHLIKE_BRAVE_KEY must be printable ASCII with no space")
        self._headers |= {"X-Subscription-Token": key, "Accept": "application/json"}

    def call(self, search: Search, cursor: Cursor) -> Call:
        query = {
            "q": " ".join(search.query.split()[:MAX_QUERY_WORDS])[:MAX_QUERY_LENGTH],
            "count": str(PAGE_SIZE),
            "offset": "0",
            "spellcheck": "false",
            **cursor,
        }
        if search.language in LANGUAGES:
            query["search_lang"] = LANGUAGES[search.language]
        return Call(f"{self.base_url}/res/v1/web/search?{urlencode(query)}", headers=self._headers)

    def _refusal(self, reply: Reply) -> ResultPage | None:
        if reply.status in (402, 429):
            return ResultPage("blocked", note="over the plan's limit; try later, or check the plan's quota")
        if reply.status in (401, 403) or (reply.status >= 400 and "SUBSCRIPTION_TOKEN" in reply.text):
            return ResultPage("blocked", note="the key was refused; check SUCHLIKE_BRAVE_KEY")
        return None

    def _parse(self, reply: Reply, search: Search, cursor: Cursor) -> ResultPage:
        answer = json.loads(reply.text)
        hits = (answer.get("web") or {}).get("results", [])
        offset = int(cursor.get("offset", "0"))
        more = offset < LAST_OFFSET and answer.get("query", {}).get("more_results_available")
        return self._page(
            (hit.get("url") for hit in hits),
            {"offset": str(offset + 1)} if more else None,
            says_empty=not hits and ("query" in answer or answer.get("type") == "search"),
        )
