"""The spider that sends one POST, under the same address, proxy and TLS rules as any page."""

import time
from collections.abc import AsyncIterator, Mapping
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.exceptions import StopDownload

from crawler.causes import Cause, cause_of
from crawler.items import Missed, Posted
from crawler.spiders.closing import last_item_passed

# An answer is read only for a code and a reason. A body that never ends must not undo its status.
MAX_ANSWER_BYTES, ANSWER_SECONDS = 64 * 1024, 10.0


class WebhookSpider(Spider):
    """Yields one Posted or Missed, and neither names the URL, which is a secret. It tries once."""

    name = "webhook"
    custom_settings = {  # noqa: RUF012
        "COMPRESSION_ENABLED": False,
        "DEFAULT_REQUEST_HEADERS": {},
        "DOWNLOAD_FAIL_ON_DATALOSS": False,
        "REDIRECT_ENABLED": False,
        "RETRY_ENABLED": False,
        "ROBOTSTXT_OBEY": False,
    }

    def __init__(
        self, url: str, body: bytes, headers: Mapping[str, str], reads_answer: bool, **arguments: Any
    ) -> None:
        super().__init__(**arguments)
        self._url, self._body, self._headers, self._reads_answer = url, body, dict(headers), reads_answer
        self._bytes_left, self._deadline = MAX_ANSWER_BYTES, 0.0

    async def start(self) -> AsyncIterator[Posted | Missed]:
        self.crawler.signals.connect(self._begin_reading, signals.headers_received)
        self.crawler.signals.connect(self._read, signals.bytes_received)
        try:
            request = Request(self._url, method="POST", headers=self._headers, body=self._body)
            response = await self.crawler.engine.download_async(request)
        except Exception as error:
            yield Missed("", (Cause.BAD_URL if isinstance(error, ValueError) else cause_of(error)).value)
        else:
            yield Posted(response.status, response.body.decode(errors="replace"))
        await last_item_passed()

    def _begin_reading(self) -> None:
        self._deadline = time.monotonic() + ANSWER_SECONDS
        if not self._reads_answer:
            raise StopDownload(fail=False)

    def _read(self, data: bytes) -> None:
        self._bytes_left -= len(data)
        if self._bytes_left < 0 or time.monotonic() > self._deadline:
            raise StopDownload(fail=False)
