"""Queries in, result URLs out: one Searched item for each Search."""

import os
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from scrapy import Request, Spider
from scrapy.http import Response, TextResponse
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from crawler import engines
from crawler.causes import Cause, cause_of
from crawler.engines import Engine
from crawler.engines.exchange import Cursor, Reply, ResultPage
from crawler.items import Search, Searched
from crawler.middlewares.meta import DONT_OBEY_ROBOTSTXT, TRUSTED_ORIGIN
from crawler.urls import origin


@dataclass
class _Progress:
    """A search under way, and those that wait for the same engine."""

    engine: Engine
    search: Search
    waiting: deque[Search]
    cursor: Cursor = field(default_factory=dict)
    urls: list[str] = field(default_factory=list)

    def ended_by(self, page: ResultPage) -> Searched:
        outcome = "results" if page.outcome == "empty" and self.urls else page.outcome
        note = "found nothing; try other words" if outcome == "empty" else page.note
        return Searched(self.search, outcome, self.urls[: self.search.quota], note)


class SearchSpider(Spider):
    """scrapy crawl search -a query=TEXT [-a engine=a,b] [-a results=150] [-a language=en]

    Engines run side by side. Each takes its searches one at a time, so that a captcha stops the rest.
    """

    name = "search"
    custom_settings = {  # noqa: RUF012
        "COOKIES_ENABLED": True,
        # Each engine's download slot sets its pace.
        "HOST_DELAY": 0,
        # A captcha may come with any status.
        "HTTPERROR_ALLOW_ALL": True,
        # Nothing else can start until the searches end, and a laptop may simply be offline.
        "PATIENCE_SHARE": 0.1,
        "DOWNLOAD_TIMEOUT": 15,
    }

    def __init__(
        self,
        searches: Iterable[Search] | None = None,
        query: str = "",
        engine: str = "",
        results: str = "150",
        language: str = "en",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if searches is None:
            searches = self._from_command_line(query, engine, results, language)
        self.searches = searches
        self._last_failure: dict[str, ResultPage] = {}

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        slots = {}
        for name in engines.NAMES:
            with suppress(ValueError):
                delay = engines.create(name, os.environ).delay
                slots[_slot(name)] = {"concurrency": 1, "delay": delay, "jitter": 0}
        settings.set("DOWNLOAD_SLOTS", slots, priority="spider")

    def _from_command_line(self, query: str, engine: str, results: str, language: str) -> list[Search]:
        if not query.strip():
            raise ValueError("give a query: -a query=TEXT")
        if not results.isdecimal() or int(results) < 1:
            raise ValueError(f"results must be a whole number from 1 up, not {results!r}")
        named = dict.fromkeys(engine.replace(",", " ").split())
        names = list(named) or engines.default_names(os.environ)
        for name in names:
            if notice := engines.create(name, os.environ).notice:
                self.logger.warning(notice)
        return [Search(name, query, int(results), language) for name in names]

    async def start(self) -> AsyncIterator[Request | Searched]:
        queues: dict[str, deque[Search]] = {}
        for search in self.searches:
            queues.setdefault(search.engine, deque()).append(search)
        for name, waiting in queues.items():
            try:
                engine = engines.create(name, os.environ)
            except ValueError as error:
                for search in waiting:
                    yield Searched(search, "unreachable", [], str(error))
            else:
                for output in self._begin_next(engine, waiting):
                    yield output

    def _begin_next(self, engine: Engine, waiting: deque[Search]) -> Iterator[Request | Searched]:
        while waiting:
            search = waiting.popleft()
            if search.quota < 1 or not search.query.strip():
                yield Searched(search, "empty", [], "nothing was asked for; give a query and a quota")
                continue
            try:
                request = self._request(_Progress(engine, search, waiting))
            except ValueError as error:
                yield Searched(search, "unreachable", [], str(error))
            else:
                yield request
                return

    def _request(self, progress: _Progress) -> Request:
        engine = progress.engine
        call = engine.call(progress.search, progress.cursor)
        meta: dict[str, object] = {
            "download_slot": _slot(engine.name),
            DONT_OBEY_ROBOTSTXT: True,
            "dont_merge_cookies": not engine.needs_cookies,
            "dont_redirect": not engine.follows_redirects,
        }
        if engine.configured:
            meta[TRUSTED_ORIGIN] = origin(call.url)
        form_type = {"Content-Type": "application/x-www-form-urlencoded"} if call.form else {}
        return Request(
            call.url,
            method="POST" if call.form else "GET",
            headers={**call.headers, **form_type},
            body=urlencode(call.form or {}),
            meta=meta,
            callback=self._answered,
            errback=self._failed,
            cb_kwargs={"progress": progress},
            # Yahoo redirects back to the same URL, and two searches may share a query.
            dont_filter=True,
        )

    def _answered(self, response: Response, progress: _Progress) -> Iterator[Request | Searched]:
        try:
            page = progress.engine.read(_reply(response), progress.search, progress.cursor)
            request = self._advance(progress, page)
        except Exception:
            self.logger.exception("Could not read the answer of %s", progress.engine.name)
            page, request = progress.engine.unrecognised(), None
        if request:
            yield request
        else:
            yield from self._finish(progress, page)

    def _advance(self, progress: _Progress, page: ResultPage) -> Request | None:
        """Take in a page's URLs, and ask for the next page if it is worth having."""
        known = len(progress.urls)
        progress.urls = list(dict.fromkeys(progress.urls + page.urls))
        if page.next is None or not known < len(progress.urls) < progress.search.quota:
            return None
        progress.cursor = page.next
        return self._request(progress)

    def _failed(self, failure: Failure) -> Iterator[Request | Searched]:
        progress: _Progress = failure.request.cb_kwargs["progress"]  # type: ignore[attr-defined]
        cause = cause_of(failure.value)
        page = progress.engine.unreachable(f"the request failed ({cause})")
        if cause in (Cause.HOST_FAILING, Cause.RETRY_AFTER):
            # The request was not sent, because of what an earlier search met.
            page = self._last_failure.get(progress.engine.name, page)
        yield from self._finish(progress, page)

    def _finish(self, progress: _Progress, page: ResultPage) -> Iterator[Request | Searched]:
        if page.outcome in ("blocked", "unreachable"):
            self._last_failure[progress.engine.name] = page
        yield progress.ended_by(page)
        if page.outcome == "blocked" and progress.engine.scraped:
            for search in progress.waiting:
                yield Searched(search, "blocked", [], page.note)
        else:
            yield from self._begin_next(progress.engine, progress.waiting)


def _slot(engine_name: str) -> str:
    return f"search/{engine_name}"


def _reply(response: Response) -> Reply:
    text = response.text if isinstance(response, TextResponse) else response.body.decode(errors="replace")
    location = response.headers.get("Location") or b""
    return Reply(text, response.status, response.url, location.decode(errors="replace"))
