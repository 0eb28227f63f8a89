"""The crawl child's entry. Importing this does not import Scrapy."""

import logging
import signal
from collections.abc import Iterator
from typing import Any

from suchlike.engine.children import reply
from suchlike.store import Store


class _ToParent(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        reply({"log": [record.name, record.levelno, self.format(record)]})


def serve(orders: Iterator[Any]) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # until the spider starts, there is nothing to hand back
    order = next(orders)
    from crawler.launch import crawl
    from suchlike.engine.crawling.desk import Desk
    from suchlike.engine.crawling.spider import FrontierSpider

    logging.getLogger().addHandler(_ToParent(logging.WARNING))
    desk = Desk(Store(order["store"]), order["holder"], private=order["private"])
    settings = {"ALLOW_PRIVATE": desk.private, "LOG_ENABLED": False, "DOWNLOADER_STATS": False}
    crawl(FrontierSpider, settings, desk=desk, run_id=order["run"])
