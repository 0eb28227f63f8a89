"""The JSON API of the user's own SearXNG instance."""

import json
from urllib.parse import urlencode

from crawler.engines.base import TRY_ANOTHER, Engine
from crawler.engines.exchange import Call, Cursor, Reply, ResultPage
from crawler.engines.links import split
from crawler.items import Search


class SearXNG(Engine):
    name = "searxng"

    def call(self, search: Search, cursor: Cursor) -> Call:
        query = {"q": search.query, "format": "json", "language": search.language, "pageno": "1", **cursor}
        endpoint = self.base_url
        if not split(endpoint).path.endswith("/search"):
            endpoint += "/search"
        return Call(f"{endpoint}?{urlencode(query)}", headers=self._headers)

    def _refusal(self, reply: Reply) -> ResultPage | None:
        if reply.status == 403:
            return ResultPage("blocked", note="HTTP 403; add json to search.formats in its settings.yml")
        if reply.status == 429:
            return ResultPage("blocked", note="HTTP 429; turn off server.limiter in its settings.yml")
        return None

    def _parse(self, reply: Reply, search: Search, cursor: Cursor) -> ResultPage:
        answer = json.loads(reply.text)
        hits = answer["results"]
        number = int(cursor.get("pageno", "1"))
        # Most instances always have an engine that fails, so after a page of hits this is just the end.
        if not hits and number == 1 and (failed := answer.get("unresponsive_engines")):
            return ResultPage("blocked", note=f"{len(failed)} of its engines did not answer; {TRY_ANOTHER}")
        following = {"pageno": str(number + 1)}
        return self._page((hit.get("url") for hit in hits), following, says_empty=hits == [])
