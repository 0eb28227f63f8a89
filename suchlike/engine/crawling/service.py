"""The crawl service's child. Importing this does not import Scrapy."""

from collections.abc import Iterator
from typing import Any

from suchlike.engine.crawl_process import LogToParent, crawl_here
from suchlike.store import Store


def serve(store_url: str, run_id: str | None, holder: str, private: bool, _orders: Iterator[Any]) -> None:
    from suchlike.engine.crawling.async_store import AsyncStore
    from suchlike.engine.crawling.frontier import StoredFrontier

    store, log = AsyncStore(Store(store_url), holder, private=private), LogToParent()
    crawl_here("pages", log, {"ALLOW_PRIVATE": private}, frontier=StoredFrontier(store, run_id, log.runs))
