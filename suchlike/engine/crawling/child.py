"""The crawl child's entry. Importing this does not import Scrapy."""

import logging
import signal
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from suchlike.engine.children import reply
from suchlike.store import Store


class _ToParent(logging.Handler):
    """Scrapy's messages name a request, and `runs` has the run of each one that is being answered."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.runs: WeakKeyDictionary[object, str] = WeakKeyDictionary()

    def emit(self, record: logging.LogRecord) -> None:
        message = self.format(record)
        run_id = next((run_id for request, run_id in self.runs.items() if str(request) in message), None)
        reply({"log": [record.name, record.levelno, message, run_id]})


def serve(orders: Iterator[Any]) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # until the spider starts, there is nothing to hand back
    order = next(orders)
    from crawler.launch import crawl
    from suchlike.engine.crawling.desk import Desk
    from suchlike.engine.crawling.spider import FrontierSpider

    logging.getLogger().addHandler(log := _ToParent())
    desk = Desk(Store(order["store"]), order["holder"], private=order["private"])
    settings = {"ALLOW_PRIVATE": desk.private, "LOG_ENABLED": False, "DOWNLOADER_STATS": False}
    crawl(FrontierSpider, settings, desk=desk, run_id=order["run"], runs=log.runs)
