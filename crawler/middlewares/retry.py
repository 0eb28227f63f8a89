"""Try again after passing failures, with one backoff and one allowance of patience for a whole site."""

import asyncio
import math
import time
from dataclasses import dataclass
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import Response

from crawler.causes import PASSING_CAUSES, Cause, Refused, cause_of, is_passing, shows_health
from crawler.groups import Origin, RequestGroup
from crawler.middlewares.meta import GROUP, RETRY_LAST
from crawler.settings import seconds_of
from crawler.urls import origin

# One or two failures are chance, however long they took.
MIN_FAILURES = 3
# These three are shares of PATIENCE. A request's nth retry waits n steps.
BACKOFF_STEP = 0.01
# The longest pause, which is how late a recovery may be noticed.
MAX_BACKOFF = 0.1
# A name that has never resolved is more likely wrong than down.
UNKNOWN_NAME_PATIENCE = 0.03

_HISTORY = "retry_history"


class Postponed(IgnoreRequest):
    """Hands the spider the next try of a request that set RETRY_LAST."""

    def __init__(self, retry: Request) -> None:
        super().__init__("to be tried again")
        self.retry = retry


@dataclass(frozen=True)
class _History:
    """A request's failures at one URL. `answers` is how many its site had given at the first of them."""

    url: str
    answers: int
    failures: int = 0
    not_before: float = -math.inf


class RetryMiddleware:
    """Repeats a request until it is answered, its site is given up, or it proves to be a broken page."""

    def __init__(self, crawler: Crawler) -> None:
        self._patience = seconds_of("SUCHLIKE_PATIENCE", crawler.settings["PATIENCE"])
        self._share = crawler.settings.getfloat("PATIENCE_SHARE")
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        self._group = RequestGroup()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("RETRY_ENABLED"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        site = self._site(request)
        if _HISTORY in request.meta and not site.abandoned:
            await asyncio.sleep(request.meta[_HISTORY].not_before - time.monotonic())
        async with site.queue:
            while not site.abandoned and (wait := site.last_contact + site.backoff - time.monotonic()) > 0:
                # In steps, since a request that is under way may end the backoff.
                await asyncio.sleep(min(wait, BACKOFF_STEP * self._patience))
            site.last_contact = time.monotonic()
        if site.abandoned:
            raise Refused(site.abandoned)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if is_passing(response.status):
            return self._retry(request, response.status) or response
        if shows_health(response):
            site = self._site(request)
            site.answers += 1
            site.answered_at = time.monotonic()
            site.failed.clear()
            site.backoff = 0.0
        return response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        cause = cause_of(exception)
        if cause is Cause.RETRY_AFTER:
            # The throttle has given the host up, so its other pages need not each wait for the backoff.
            self._site(request).abandoned = cause
        return self._retry(request, cause) if cause in PASSING_CAUSES else None

    def _retry(self, request: Request, failure: int | Cause) -> Request | None:
        site = self._site(request)
        history: _History | None = request.meta.get(_HISTORY)
        if not history or history.url != request.url:
            history = _History(request.url, site.answers)
        failures = history.failures + 1
        # Of all failures, only a 500 is commonly the lasting fault of one page.
        failed_while_others_answered = failure == 500 and site.answers > history.answers
        if not failed_while_others_answered:
            self._blame(site, request, failure)
        fails_alone = failure == 500 and set(site.failed) == {request.url} and RETRY_LAST in request.meta
        broken = failures >= MIN_FAILURES and (failed_while_others_answered or fails_alone)
        if broken or site.abandoned or request.meta.get("dont_retry"):
            return None
        retry = request.replace(dont_filter=True)
        pause = min(BACKOFF_STEP * failures, MAX_BACKOFF) * self._patience
        retry.meta[_HISTORY] = _History(request.url, history.answers, failures, time.monotonic() + pause)
        if request.meta.get(RETRY_LAST):
            raise Postponed(retry)
        return retry

    def _group_of(self, request: Request) -> RequestGroup:
        return request.meta.get(GROUP) or self._group

    def _site(self, request: Request) -> Origin:
        return self._group_of(request).origins[origin(request.url)]

    def _blame(self, site: Origin, request: Request, failure: int | Cause) -> None:
        now = site.last_contact = time.monotonic()
        if not site.failed:
            began = now - self._timeout if failure is Cause.TIMEOUT else now
            site.failing_since = max(began, site.answered_at)
            site.failing_since -= 0.0 if site.answers else self._group_of(request).failed_before
        site.failed.append(request.url)
        outage = now - site.failing_since
        if len(set(site.failed)) > 1:
            # A pause in proportion to the outage so far grows exponentially.
            pause = max(outage / 2, BACKOFF_STEP / 2 * self._patience)
            site.backoff = min(pause, MAX_BACKOFF * self._patience)
        unknown_name = failure is Cause.DNS and not (site.answers or site.is_known)
        share = UNKNOWN_NAME_PATIENCE if unknown_name else self._share
        if len(site.failed) >= MIN_FAILURES and outage >= share * self._patience:
            site.abandoned = Cause.DNS if unknown_name else Cause.HOST_FAILING
