"""A large file at a URL, as a stream of blocks."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from suchlike.engine.collect.warc_records import BLOCK_BYTES
from suchlike.engine.crawl_process import items_of
from suchlike.errors import SuchlikeError
from suchlike.store.fencing import Fence


class DownloadFailed(SuchlikeError):
    def __init__(self, url: str, cause: str) -> None:
        advice = " Add --allow-private to read from such an address." * (cause == "private address")
        super().__init__(f"Cannot download {url}: {cause}.{advice}")
        self.cause = cause


class Download:
    """`size` is that of the whole file, once its first block has come."""

    def __init__(self, url: str, fence: Fence, *, private: bool) -> None:
        self._url, self._fence, self._private = url, fence, private
        self.size = 0

    def blocks(self, offset: int = 0) -> Iterator[bytes]:
        with tempfile.TemporaryDirectory(prefix="suchlike-") as folder:
            arguments = {"url": self._url, "folder": folder, "offset": offset}
            for item in items_of("download", arguments, private=self._private, fence=self._fence):
                if "cause" in item:
                    raise DownloadFailed(self._url, item["cause"])
                self.size, piece = item["size"], Path(item["path"])
                with piece.open("rb") as file:
                    yield from iter(partial(file.read, BLOCK_BYTES), b"")
                piece.unlink()
