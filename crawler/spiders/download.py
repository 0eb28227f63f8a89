"""The spider that downloads one large file, under the same address, proxy and TLS rules as any page."""

import asyncio
import re
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response

from crawler.causes import cause_of
from crawler.items import Missed, Piece
from crawler.spiders.closing import last_item_passed

# Scrapy holds a body in memory, so a file comes in ranges. They grow, since a reader may want only the start.
FIRST_RANGE_BYTES, MAX_RANGE_BYTES = 2**22, 2**25
# From a server that gives no ranges.
MAX_WHOLE_BYTES = 2**31
RANGE_SECONDS = 1800

_CONTENT_RANGE = re.compile(rb"bytes (\d+)-\d+/(\d+)")


class DownloadSpider(Spider):
    """Writes the file from `offset` on, a `Piece` at a time, into `folder`. A Missed says that it failed.

    The reader deletes each piece. No more than two lie there, so the download keeps to its pace.
    """

    name = "download"
    custom_settings = {  # noqa: RUF012
        "COMPRESSION_ENABLED": False,
        "DEFAULT_REQUEST_HEADERS": {"Accept": "*/*", "Accept-Encoding": "identity"},
        "DOWNLOAD_MAXSIZE": MAX_WHOLE_BYTES,
        "DOWNLOAD_WARNSIZE": 0,
        "DOWNLOAD_TIMEOUT": RANGE_SECONDS,
        # robots.txt speaks to crawlers, and the user has named this very file.
        "ROBOTSTXT_OBEY": False,
    }

    def __init__(self, url: str, folder: str, offset: int, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._url, self._folder, self._offset = url, Path(folder), offset

    async def start(self) -> AsyncIterator[Piece | Missed]:
        async for item in self._pieces():
            yield item
        await last_item_passed()

    async def _pieces(self) -> AsyncIterator[Piece | Missed]:
        offset, length, size = self._offset, FIRST_RANGE_BYTES, None
        while size is None or offset < size:
            try:
                request = Request(self._url, headers={"Range": f"bytes={offset}-{offset + length - 1}"})
                response = await self.crawler.engine.download_async(request)
            except Exception as error:
                yield Missed(self._url, cause_of(error).value)
                return
            if response.status == 416:
                return
            body, size = _wanted(response, offset)
            if response.status not in (200, 206) or (not body and offset < size):
                yield Missed(self._url, f"HTTP {response.status}")
                return
            (path := self._folder / str(offset)).write_bytes(body)
            yield Piece(str(path), size)
            offset, length = offset + len(body), min(2 * length, MAX_RANGE_BYTES)
            del response, body
            while offset < size and len(list(self._folder.iterdir())) > 1:
                await asyncio.sleep(0.05)


def _wanted(response: Response, offset: int) -> tuple[memoryview, int]:
    """Its bytes from the offset on, and the size of the whole file."""
    part = (
        _CONTENT_RANGE.match(response.headers.get("Content-Range") or b"") if response.status == 206 else None
    )
    start, size = (int(part[1]), int(part[2])) if part else (0, len(response.body))
    return memoryview(response.body)[offset - start if start <= offset else len(response.body) :], size
