"""One crawl over hosts that each ask for a different pace."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from email.utils import formatdate
from itertools import pairwise

import pytest

from crawler.middlewares.throttle import retry_after
from tests.crawler.harness import QUICK, Crawl, run
from tests.servers import Reply, Route, Server, redirect

HOST_DELAY = 0.1
NOON = "Wed, 01 Jan 2025 12:00:00 GMT"
A_SECOND_LATER = "Wed, 01 Jan 2025 12:00:01 GMT"

HOSTS: dict[str, dict[str, Route]] = {
    "slow": {"/robots.txt": "User-agent: *\nCrawl-delay: 0.4"},
    "glacial": {"/robots.txt": "User-agent: *\nCrawl-delay: 61"},
    "busy": {"/0": [Reply(status=429, headers={"Retry-After": "1"}), "<p>"]},
    "dated": {"/0": [Reply(status=503, headers={"Retry-After": A_SECOND_LATER, "Date": NOON}), "<p>"]},
    "closed": {"/0": Reply(status=429, headers={"Retry-After": "9" * 400})},
    "stalling": {"*": Reply(status=503, headers={"Retry-After": "2"})},
    "hanging": {"/0": Reply(delay=5)},
    "plain": {},
}
PAGES = [f"/{n}" for n in range(6)]


@pytest.fixture(scope="module")
def sites() -> Iterator[dict[str, Server]]:
    with ExitStack() as stack:
        yield {
            name: stack.enter_context(
                Server({"/robots.txt": "", "*": "<p>", **routes}, address=f"127.0.0.{n}")
            )
            for n, (name, routes) in enumerate(HOSTS.items(), 2)
        }


@pytest.fixture(scope="module")
def crawl(sites: dict[str, Server]) -> Crawl:
    sites["plain"].routes["/5"] = redirect(sites["slow"].url("/redirected"))
    targets = [site.url(path) for site in sites.values() for path in PAGES]
    return run(targets, QUICK | {"HOST_DELAY": HOST_DELAY, "DOWNLOAD_TIMEOUT": 1})


def gaps(site: Server) -> list[float]:
    return [later.time - earlier.time for earlier, later in pairwise(site.log)]


def outcomes(crawl: Crawl, site: Server) -> Counter[str]:
    return Counter(crawl.outcome(site.url(path)) for path in PAGES)


def test_requests_to_a_host_are_spaced(sites: dict[str, Server], crawl: Crawl) -> None:
    assert outcomes(crawl, sites["plain"]) == {"Fetched": 6}
    first, *_, last = sites["plain"].log
    assert last.time - first.time >= 6 * HOST_DELAY


def test_crawl_delay_holds_from_robots_txt_on_and_for_redirects(
    sites: dict[str, Server], crawl: Crawl
) -> None:
    assert sorted(sites["slow"].paths) == [*PAGES, "/redirected", "/robots.txt"]
    assert min(gaps(sites["slow"])) >= 0.4


@pytest.mark.parametrize("name", ["busy", "dated"])
def test_retry_after_holds_the_whole_host(name: str, sites: dict[str, Server], crawl: Crawl) -> None:
    site = sites[name]
    assert outcomes(crawl, site) == {"Fetched": 6}
    assert site.paths[1] == "/0"
    assert gaps(site)[1] >= 1


def test_a_host_that_asks_too_much_is_left_alone(sites: dict[str, Server], crawl: Crawl) -> None:
    assert outcomes(crawl, sites["glacial"]) == {"Crawl-delay": 6}
    assert sites["glacial"].paths == ["/robots.txt"]
    assert outcomes(crawl, sites["closed"]) == {"HTTP 429": 1, "Retry-After": 5}
    assert sites["closed"].paths == ["/robots.txt", "/0"]


def test_retry_afters_add_up_to_the_patience(sites: dict[str, Server], crawl: Crawl) -> None:
    assert outcomes(crawl, sites["stalling"]) == {"HTTP 503": 1, "Retry-After": 5}


def test_a_hanging_page_times_out_alone(sites: dict[str, Server], crawl: Crawl) -> None:
    assert outcomes(crawl, sites["hanging"]) == {"timeout": 1, "Fetched": 5}


def test_a_held_host_with_a_long_list_starves_no_other() -> None:
    hold = Reply(status=429, headers={"Retry-After": "2"})
    with (
        Server({"/robots.txt": [hold, "User-agent: *\nDisallow: /"]}, address="127.0.0.2") as held,
        Server({"*": "<p>"}, address="127.0.0.3") as free,
    ):
        targets = [*(held.url(f"/{n}") for n in range(500)), *map(free.url, PAGES)]
        crawl = run(targets, QUICK | {"CONCURRENT_REQUESTS": 16, "MAX_TRANSFERS": 1})
    assert Counter(item.url for item in crawl.results) == Counter(targets)
    assert outcomes(crawl, free) == {"Fetched": 6}
    assert free.log[-1].time < held.log[1].time


@pytest.mark.parametrize("value", ["", "soon", "-5", "nan", "²", NOON, "Wed, 01 Jan 99999 12:00:00 GMT"])
def test_an_unreadable_or_past_retry_after_asks_for_nothing(value: str) -> None:
    assert retry_after(value) == 0


def test_without_a_date_header_a_date_counts_from_now() -> None:
    assert retry_after(formatdate(time.time() + 30, usegmt=True)) == pytest.approx(30, abs=2)
