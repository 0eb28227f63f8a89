"""One crawl meets every kind of answer; each target must come out once, under the right name."""

import gzip
import pickle
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from importlib.metadata import version

import pytest
from scrapy.exceptions import CannotResolveHostError

from crawler.causes import cause_of
from crawler.items import Fetched, Target
from crawler.settings import DOWNLOAD_MAXSIZE
from tests.crawler.harness import QUICK, ROOT, Crawl, environment, run
from tests.servers import Reply, Route, Server, redirect

PAGE = "<p>湖人".encode("gbk")
DATE = "Wed, 01 Jan 2025 00:00:00 GMT"
GZIP = {"Content-Encoding": "gzip"}
# Promises a body that never comes, so only a crawler that stops at the headers gets past it in time.
STALLED = {"Content-Length": "1000"}

CASES: dict[str, tuple[Route, str]] = {
    "/page": (Reply(PAGE, headers={"Set-Cookie": "id=1", "ETag": '"é"'}), "Fetched"),
    "/xhtml": (Reply(PAGE, content_type="Application/XHTML+XML; charset=gbk"), "Fetched"),
    "/untyped": (Reply("\n<!DOCTYPE html>", content_type=None), "Fetched"),
    "/empty": ("", "Fetched"),
    "/long?" + "x" * 3000: (PAGE, "Fetched"),
    "/largest": (Reply(gzip.compress(b" " * DOWNLOAD_MAXSIZE), headers=GZIP), "Fetched"),
    "/moved": (redirect("/page", 301), "Fetched"),
    "/moved-too": (Reply("Moved", 302, {"Location": "/page"}, "text/plain"), "Fetched"),
    "/once-429": ([Reply(status=429), PAGE], "Fetched"),
    "/once-503": ([Reply("x", 503, {"Content-Encoding": "br"}, "text/plain"), PAGE], "Fetched"),
    "/once-dropped": ([Reply(drop=True), PAGE], "Fetched"),
    "/gone": (Reply("{}", 404, content_type="application/json"), "HTTP 404"),
    "/broken": (Reply(status=500), "HTTP 500"),
    "/unasked-304": (Reply(status=304), "HTTP 304"),
    "/nowhere": (Reply(status=302), "HTTP 302"),
    "/loop": (redirect("/loop"), "too many redirects"),
    "/to-file": (redirect("file:///no/such/file"), "not http(s)"),
    "/to-bad-url": (redirect("http://["), "bad response"),
    "/corrupt": (Reply("not gzip", headers=GZIP), "bad response"),
    "/pdf": (Reply(headers=STALLED | GZIP, content_type="application/pdf"), "not HTML"),
    "/untyped-binary": (Reply(bytes(range(256)), content_type=None), "not HTML"),
    "/declared-large": (Reply(headers={"Content-Length": str(DOWNLOAD_MAXSIZE + 1)}), "too large"),
    "/streamed-large": (Reply(b" " * (DOWNLOAD_MAXSIZE + 1), headers={"Content-Length": None}), "too large"),
    "/bomb": (Reply(gzip.compress(b" " * (DOWNLOAD_MAXSIZE + 1)), headers=GZIP), "too large"),
}
UNUSABLE = {
    "": "bad URL",
    "no scheme": "bad URL",
    "http://[": "bad URL",
    "file:///no/such/file": "not http(s)",
    "data:text/html,<p>": "not http(s)",
}


@pytest.fixture(scope="module")
def site() -> Iterator[Server]:
    routes = {path: route for path, (route, _) in CASES.items()}
    routes["/tagged"] = lambda visit: Reply(status=304) if visit.headers["if-none-match"] == '"é"' else PAGE
    routes["/dated"] = lambda visit: Reply(status=304) if visit.headers["if-modified-since"] == DATE else PAGE
    routes["/login"] = lambda visit: visit.headers["authorization"]
    with Server(routes) as server:
        yield server


@pytest.fixture(scope="module")
def crawl(site: Server) -> Crawl:
    targets: list[Target | str] = [
        *map(site.url, CASES),
        *UNUSABLE,
        Target(site.url("/tagged"), etag='"é"'),
        Target(site.url("/tagged?stale"), etag='"old"'),
        Target(site.url("/dated"), last_modified=DATE),
        site.url("/login").replace("//", "//ann:secret@"),
        site.url("/page?\ud800"),
    ]
    return run(targets, env={"SUCHLIKE_CONTACT": "ops@example.org"})


def test_every_target_has_one_outcome(site: Server, crawl: Crawl) -> None:
    expected = {site.url(path): outcome for path, (_, outcome) in CASES.items()} | UNUSABLE
    expected[site.url("/page?\ud800")] = "bad URL"
    assert {url: crawl.outcome(url) for url in expected} == expected
    assert (crawl.exit_code, crawl.stderr) == (0, "")


def test_a_page_keeps_its_bytes_and_headers_but_not_its_cookies(site: Server, crawl: Crawl) -> None:
    headers = {"content-length": str(len(PAGE)), "content-type": "text/html", "etag": '"é"'}
    assert crawl.result(site.url("/moved")) == Fetched(site.url("/moved"), site.url("/page"), headers, PAGE)
    assert not any("cookie" in visit.headers for visit in site.log)


def test_validators_spare_the_download(site: Server, crawl: Crawl) -> None:
    outcomes = [crawl.outcome(site.url(path)) for path in ("/tagged", "/dated", "/tagged?stale")]
    assert outcomes == ["Unchanged", "Unchanged", "Fetched"]


def test_validators_go_only_to_the_address_that_gave_them() -> None:
    def page(visit):
        return Reply(status=304) if {"if-none-match", "if-modified-since"} & set(visit.headers) else PAGE

    routes = {"/hop": redirect("/new"), "/to-304": redirect("/304"), "/304": Reply(status=304), "*": page}
    with Server(routes) as site:
        expected = {
            Target(site.url("/hop?moved-since"), '"1"', DATE): "Fetched",
            Target(site.url("/hop?as-before"), '"2"', DATE, site.url("/new")): "Unchanged",
            Target(site.url("/hop?elsewhere"), '"3"', DATE, site.url("/old")): "Fetched",
            Target(site.url("/no-longer-moved"), '"4"', DATE, site.url("/new")): "Fetched",
            Target(site.url("/to-304"), '"5"'): "HTTP 304",
            Target(site.url("/湖人#top").replace("//", "//ann:secret@"), '"6"'): "Unchanged",
        }
        crawl = run(expected)
    assert {target: crawl.outcome(target.url) for target in expected} == expected
    assert [visit.path for visit in site.log if visit.headers.get("if-none-match") == '"2"'] == ["/new"]


def test_only_passing_faults_are_retried(site: Server, crawl: Crawl) -> None:
    tries = Counter(site.paths)
    assert [tries[path] for path in ("/broken", "/once-dropped", "/gone", "/pdf", "/bomb")] == [3, 2, 1, 1, 1]


def test_a_password_is_sent_as_a_header(site: Server, crawl: Crawl) -> None:
    page = crawl.result(site.url("/login").replace("//", "//ann:secret@"))
    assert isinstance(page, Fetched)
    assert (page.final_url, page.body) == (site.url("/login"), b"Basic YW5uOnNlY3JldA==")


def test_the_user_agent_is_honest(site: Server, crawl: Crawl) -> None:
    agents = {visit.headers["user-agent"] for visit in site.log}
    assert agents == {f"suchlike/{version('suchlike')} (+ops@example.org)"}


def test_a_failed_look_up_is_named() -> None:
    assert cause_of(CannotResolveHostError()) == "DNS"


def test_a_broad_crawl_does_not_hoard_connections() -> None:
    with ExitStack() as stack:
        sites = [stack.enter_context(Server({"/": PAGE}, address=f"127.0.1.{n}")) for n in range(1, 101)]
        # By the time this page is asked for, every other host is done with.
        last = stack.enter_context(Server({"/robots.txt": "User-agent: *\nCrawl-delay: 1"}))
        last.routes["/"] = lambda _: str(sum(site.open_connections for site in sites))
        limits = {"MAX_TRANSFERS": 4, "MAX_IDLE_CONNECTIONS": 64}
        crawl = run([server.url() for server in (*sites, last)], QUICK | limits)
    assert {crawl.outcome(site.url()) for site in sites} == {"Fetched"}
    count = crawl.result(last.url())
    assert isinstance(count, Fetched)
    assert int(count.body) <= 64 + 4


def test_scrapy_crawl_works_from_the_checkout() -> None:
    with Server({"/a": PAGE}) as server:
        command = ["crawl", "pages", "-a", f"urls={server.url('/a')} {server.url('/b')}", "-o", "-:pickle"]
        options = ["-s", "ITEM_PIPELINES={}", "-s", "ALLOW_PRIVATE=1", "-s", "CLOSESPIDER_TIMEOUT=30"]
        process = subprocess.run(
            [sys.executable, "-m", "scrapy", *command, *options],
            cwd=ROOT,
            env=environment(SUCHLIKE_HOST_DELAY="0.1"),
            capture_output=True,
            check=True,
        )
    assert pickle.loads(process.stdout)["body"] == PAGE
    assert server.paths == ["/robots.txt", "/a", "/b"]
    assert b"Telnet" not in process.stderr
    assert b"RemoteControl" not in process.stderr
