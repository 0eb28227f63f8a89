"""The spider that downloads a list of URLs."""

from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterable, Iterator
from typing import Any

from scrapy import Request, Spider
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.items import Fetched, Missed, Target, Unchanged
from crawler.middlewares.causes import Cause, cause_of, fault_of
from crawler.middlewares.meta import HTML_ONLY, RETRY_LAST, VALIDATORS_OF
from crawler.middlewares.retry import Postponed
from crawler.middlewares.validators import confirms_copy
from crawler.urls import host

_REDIRECT_STATUSES = (301, 302, 303, 307, 308)


class PagesSpider(Spider):
    """Yields exactly one Fetched, Unchanged or Missed for each target.

    From the command line: scrapy crawl pages -a urls="https://example.org/a https://example.org/b"

    Each host has only a few requests under way, and each that ends brings in the next. A host with
    a long list therefore cannot fill the downloader. Retries come last, so broken pages hold up no others.
    """

    name = "pages"
    custom_settings = {"HTTPERROR_ALLOW_ALL": True}  # noqa: RUF012

    def __init__(self, targets: Iterable[Target] = (), urls: str = "", **arguments: Any) -> None:
        super().__init__(**arguments)
        self._waiting: defaultdict[str, deque[Target]] = defaultdict(deque)
        self._postponed: defaultdict[str, deque[Request]] = defaultdict(deque)
        for target in (*targets, *map(Target, urls.split())):
            self._waiting[host(target.url)].append(target)

    async def start(self) -> AsyncIterator[Request | Missed]:
        for target in self._waiting.pop("", ()):
            yield Missed(target.url, fault_of(target.url).value)
        for _ in range(self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")):
            for name in self._waiting:
                for output in self._next_of(name):
                    yield output

    def _next_of(self, name: str, *, from_end: bool = False) -> Iterator[Request | Missed]:
        """The host's next request, after the misses of any targets that Scrapy will not take."""
        waiting = self._waiting[name]
        while waiting:
            target = waiting.pop() if from_end else waiting.popleft()
            try:
                request = self._request(target)
            except ValueError:
                yield Missed(target.url, Cause.BAD_URL.value)
            else:
                yield request
                return
        if postponed := self._postponed.get(name):
            yield postponed.popleft()

    def _request(self, target: Target) -> Request:
        return request_for(
            target, callback=self._answered, errback=self._failed, cb_kwargs={"target": target}
        )

    def _answered(
        self, response: Response, target: Target
    ) -> Iterator[Request | Fetched | Unchanged | Missed]:
        yield from self._next_of(host(target.url))
        yield outcome_of(target, response)

    def _failed(self, failure: Failure) -> Iterator[Request | Missed]:
        target: Target = failure.request.cb_kwargs["target"]  # type: ignore[attr-defined]
        name = host(target.url)
        if isinstance(failure.value, Postponed):
            self._postponed[name].append(failure.value.retry)
            # Broken pages are often neighbours, and a long run of them would pass for an outage.
            yield from self._next_of(name, from_end=True)
        else:
            yield from self._next_of(name)
            yield Missed(target.url, cause_of(failure.value).value)


def request_for(target: Target, **options: Any) -> Request:
    """Raises ValueError for a URL that Scrapy will not take."""
    meta = {HTML_ONLY: target.html_only, RETRY_LAST: True, VALIDATORS_OF: target}
    return Request(target.url.strip(), meta=meta, dont_filter=True, **options)


def outcome_of(target: Target, response: Response) -> Fetched | Unchanged | Missed:
    if response.status in (200, 203):
        return Fetched(target.url, response.url, headers_of(response), response.body)
    if confirms_copy(response):
        return Unchanged(target.url)
    if response.status in _REDIRECT_STATUSES and response.headers.get("Location"):
        # Scrapy follows every other redirect.
        return Missed(target.url, Cause.NOT_HTTP.value)
    return Missed(target.url, f"HTTP {response.status}")


def headers_of(response: Response) -> dict[str, str]:
    return {
        name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
        for name, values in response.headers.items()
        if not name.lower().startswith(b"set-cookie")
    }
