"""Run a spider without the `scrapy` command."""

from collections.abc import Mapping

from scrapy import Spider, signals
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings
from twisted.python.failure import Failure


class CrawlError(RuntimeError):
    """A crawl stopped early, or lost an item to an exception."""


def crawl(spider: str | type[Spider], settings: Mapping[str, object], **arguments: object) -> None:
    """Run the named spider to its end, with `settings` on top of `crawler.settings`.

    Twisted's reactor cannot restart, so this works once in a process. An exception that keeps the crawl
    from starting is raised as it is. Downloads that fail are not errors: the spiders yield them as items.
    """
    merged = Settings()
    merged.setmodule("crawler.settings", priority="project")
    merged.setdict({"LOG_LEVEL": "ERROR", **settings}, priority="cmdline")
    process = AsyncCrawlerProcess(merged)
    crawler = process.create_crawler(spider)
    errors: list[BaseException | None] = []

    def keep_first(failure: Failure) -> None:
        if not errors:
            errors.append(failure.value)

    crawler.signals.connect(keep_first, signals.spider_error)
    crawler.signals.connect(keep_first, signals.item_error)
    task = process.crawl(crawler, **arguments)
    process.start(install_signal_handlers=False)
    if task.done():
        task.result()
    if errors:
        raise CrawlError(f"the {spider} crawl failed: {errors[0]!r}") from errors[0]
    if (reason := crawler.stats.get_value("finish_reason")) != "finished":
        raise CrawlError(f"the {spider} crawl stopped early: {reason or 'interrupted'}")
