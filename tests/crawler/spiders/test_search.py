import json
import subprocess
import sys
import time
from base64 import b64encode
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest

from crawler import engines
from tests.crawler.harness import environment

ROOT = Path(__file__).parents[3]
SECRET = "hunter2"
LOGIN = b64encode(f"me:{SECRET}".encode()).decode()
PAGES = 3

# Runs the spider as the application does, after a statement that may adjust the engines.
DRIVER = """
import json, sys
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.utils.project import get_project_settings
from crawler import engines
from crawler.items import Search

searches, overrides, prepare = json.loads(sys.argv[1])
exec(prepare)
settings = get_project_settings()
settings.setdict(overrides, priority="cmdline")
process = AsyncCrawlerProcess(settings)
process.crawl("search", searches=(Search(*search, "en") for search in searches))
process.start()
"""


@dataclass
class Visit:
    engine: str
    query: str
    page: int
    headers: Message
    time: float


def urls(count):
    return [f"https://example.org/wiki/{n}" for n in range(count)]


def result_page(engine, query, page):
    """Two hits in the engine's layout, with its way of naming the next page."""
    hits, more = urls(2 * PAGES)[2 * page : 2 * page + 2], page + 1 < PAGES
    if engine == "searxng":
        return json.dumps({"results": [{"url": url} for url in hits]})
    if engine == "brave":
        results = [{"url": url} for url in hits]
        return json.dumps({"query": {"more_results_available": more}, "web": {"results": results}})
    if engine == "wikipedia":
        following = {"continue": {"sroffset": 2 * page + 2}} if more else {}
        return json.dumps({"query": {"search": [{"title": url[-1]} for url in hits]}, **following})
    frame, hit, following = {
        "duckduckgo": (
            "{}",
            '<div class="web-result"><a class="result__a" href="{}"></a></div>',
            f'<form><input type="submit" value="Next"><input type="hidden" name="q" value="{query}">'
            f'<input type="hidden" name="s" value="{2 * page + 2}"></form>',
        ),
        "baidu": (
            '<div id="content_left">{}</div>',
            '<div class="result" mu="{}"></div>',
            f'<div id="page"><a href="/s?pn={2 * page + 2}">下一页</a></div>',
        ),
        "yahoo": (
            "{}",
            '<div class="algo-sr"><div class="compTitle"><a href="{}"></a></div></div>',
            f'<a class="next" href="/search?b={2 * page + 3}"></a>',
        ),
        "bing": (
            '<ol id="b_results">{}</ol>',
            f'<li class="b_algo"><h2><a href="{{}}">{query}</a></h2></li>',
            f'<a class="sb_pagN" href="/search?first={2 * page + 3}"></a>',
        ),
    }[engine]
    return frame.format("".join(map(hit.format, hits))) + (following if more else "")


def page_number(fields):
    if "pageno" in fields:
        return int(fields["pageno"]) - 1
    if "offset" in fields:
        return int(fields["offset"])
    return max(int(fields.get(name, 0)) for name in ("sroffset", "s", "pn", "b", "first")) // 2


class Handler(BaseHTTPRequestHandler):
    """Every engine, each under /NAME. The query chooses what goes wrong."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        parts = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = dict(parse_qsl(form or parts.query))
        engine, page = parts.path.split("/")[1], page_number(fields)
        query = next((fields[name] for name in ("q", "p", "wd", "srsearch") if name in fields), "")
        self.server.visits.append(Visit(engine, query, page, self.headers, time.monotonic()))
        if engine == "yahoo" and "YBV=1" not in self.headers.get("Cookie", ""):
            self.answer(307, "", {"Location": self.path, "Set-Cookie": "YBV=1; Path=/"})
        elif query == "moved" and self.server.moved_to:
            self.answer(302, "", {"Location": self.server.moved_to + self.path})
        elif query == "captcha" and page == 2:
            self.answer(202, '<form id="challenge-form"></form>')
        elif query == "dropped" and page == 1:
            self.close_connection = True
        elif query == "garbage" and page == 1:
            self.answer(200, "\0\1", {"Content-Type": "application/octet-stream"})
        elif (query == "limited" and page == 1) or (query == "flaky" and len(self.server.visits) < 4):
            self.answer(429, "")
        elif query == "forbidden":
            self.answer(403, "")
        else:
            self.answer(200, result_page(engine, query, {"repeats": 0, "nothing": PAGES}.get(query, page)))

    do_POST = do_GET

    def answer(self, status, text, headers=None):
        body = text.encode()
        self.send_response(status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.visits = []
        self.moved_to = None
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *args):
        self.shutdown()
        self.server_close()

    def pages_asked(self, engine, query):
        return [visit.page for visit in self.visits if (visit.engine, visit.query) == (engine, query)]


@pytest.fixture
def server():
    with Server() as running:
        yield running


def run(server, *arguments):
    """Run Python with every engine pointed at the server."""
    environ = environment()
    environ |= {f"SUCHLIKE_{name.upper()}_URL": f"{server.url}/{name}" for name in engines.NAMES}
    environ["SUCHLIKE_SEARXNG_URL"] = environ["SUCHLIKE_SEARXNG_URL"].replace("//", f"//me:{SECRET}@")
    environ["SUCHLIKE_BRAVE_KEY"] = SECRET
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=ROOT, env=environ, capture_output=True, text=True, timeout=60)
    assert SECRET not in done.stdout + done.stderr
    assert LOGIN not in done.stdout + done.stderr
    return done


def scrapy_crawl(server, *arguments):
    options = ["-s", "ITEM_PIPELINES={}", "-L", "DEBUG", "-o", "-:jsonl"]
    return run(server, "-m", "scrapy", "crawl", "search", *options, *(f"-a{each}" for each in arguments))


def crawl(server, searches, prepare="", **settings):
    """The item of each (engine, query, quota), in their order."""
    settings |= {"ITEM_PIPELINES": {}, "LOG_LEVEL": "DEBUG", "FEEDS": {"stdout:": {"format": "jsonl"}}}
    done = run(server, "-c", DRIVER, json.dumps([searches, settings, prepare]))
    items = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(items) == len(searches), done.stderr
    by_search = {tuple(item["search"].values())[:3]: item for item in items}
    return [by_search[search] for search in searches]


def test_every_engine_pages_to_its_end(server):
    done = scrapy_crawl(server, "query=NBA 球队", f"engine={','.join(engines.NAMES)}", "language=zh")
    items = sorted(map(json.loads, done.stdout.splitlines()), key=lambda item: item["search"]["engine"])
    articles = [f"{server.url}/wikipedia/wiki/{n}" for n in range(6)]
    assert items == [
        {
            "search": {"engine": name, "query": "NBA 球队", "quota": 150, "language": "zh"},
            "outcome": "results",
            "urls": articles if name == "wikipedia" else urls(6),
            "note": "",
        }
        for name in sorted(engines.NAMES)
    ]
    asked = {name: server.pages_asked(name, "NBA 球队") for name in engines.NAMES}
    usual = {name: [0, 1, 2] for name in engines.NAMES}
    assert asked == usual | {"searxng": [0, 1, 2, 3], "yahoo": [0, 0, 1, 2]}
    assert len(server.visits) == sum(map(len, asked.values()))
    assert {visit.engine for visit in server.visits if "Cookie" in visit.headers} == {"yahoo"}
    assert "Baidu's robots.txt forbids" in done.stderr


def test_the_configured_engines_are_the_default(server):
    items = map(json.loads, scrapy_crawl(server, "query=teams", "results=3").stdout.splitlines())
    assert {item["search"]["engine"]: item["urls"] for item in items} == {
        "searxng": urls(3),
        "brave": urls(3),
    }
    assert server.pages_asked("brave", "teams") == [0, 1]


def test_a_bad_argument_is_refused(server):
    done = scrapy_crawl(server, "query=teams", "results=many")
    assert done.returncode != 0
    assert "results must be a whole number" in done.stderr


def test_every_search_ends_in_one_item(server):
    expected = {
        ("duckduckgo", "captcha", 150): ("blocked", urls(4)),
        ("duckduckgo", "after the captcha", 150): ("blocked", []),
        ("searxng", "forbidden", 150): ("blocked", []),
        ("searxng", "dropped", 150): ("unreachable", urls(2)),
        ("searxng", "garbage", 150): ("unrecognised", urls(2)),
        ("searxng", "nothing", 150): ("empty", []),
        ("searxng", "repeats", 150): ("results", urls(2)),
        ("searxng", "long" * 1000, 150): ("results", urls(6)),
        ("searxng", "twice", 1): ("results", urls(1)),
        ("searxng", "twice", 2): ("results", urls(2)),
        ("searxng", "no quota", 0): ("empty", []),
        ("bing", "parser raises", 150): ("unrecognised", []),
        ("google", "teams", 150): ("unreachable", []),
    }
    items = crawl(server, list(expected), "engines.Bing._parse = lambda *_: 1 / 0", RETRY_ENABLED=False)
    assert [(item["outcome"], item["urls"]) for item in items] == list(expected.values())
    assert [bool(item["note"]) for item in items] == [item["outcome"] != "results" for item in items]
    assert "search.formats" in items[2]["note"]
    assert server.pages_asked("duckduckgo", "captcha") == [0, 1, 2]
    assert server.pages_asked("duckduckgo", "after the captcha") == []
    assert server.pages_asked("searxng", "repeats") == [0, 1]


def test_a_rate_limit_is_retried_and_then_is_a_block(server):
    searches = [("searxng", query, 150) for query in ("flaky", "limited", "afterwards")]
    items = crawl(server, searches, PATIENCE=10)
    assert [(item["outcome"], item["urls"]) for item in items] == [
        ("results", urls(6)),
        ("blocked", urls(2)),
        ("blocked", []),
    ]
    assert server.pages_asked("searxng", "afterwards") == []


def test_searches_go_through_the_proxy(server):
    variables = {"http_proxy": server.url, "SUCHLIKE_SEARXNG_URL": "http://engine.test/searxng"}
    prepare = "from tests.crawler.harness import os, stay_on_loopback; stay_on_loopback({}); "
    (item,) = crawl(server, [("searxng", "teams", 2)], prepare + f"os.environ.update({variables})")
    assert item["urls"] == urls(2)
    assert [visit.headers["Host"] for visit in server.visits] == ["engine.test"]


def test_a_redirect_carries_no_secret_elsewhere(server):
    with Server() as elsewhere:
        server.moved_to = elsewhere.url
        items = crawl(server, [("searxng", "moved", 2), ("brave", "moved", 2)], ALLOW_PRIVATE=True)
    assert [item["outcome"] for item in items] == ["results", "unreachable"]
    sent = {visit.engine: visit.headers for visit in server.visits}
    assert sent["searxng"]["Authorization"] == f"Basic {LOGIN}"
    assert sent["brave"]["X-Subscription-Token"] == SECRET
    assert [(visit.engine, visit.headers["Authorization"]) for visit in elsewhere.visits] == [
        ("searxng", None)
    ]


def test_a_public_service_is_paced_across_searches(server):
    crawl(server, [("brave", "one", 4), ("brave", "two", 2)], "engines.Brave.domain = '127.0.0.1'")
    gaps = [later.time - earlier.time for earlier, later in pairwise(server.visits)]
    assert len(gaps) == 2
    # Requests leave a second apart; on a busy machine they may arrive closer.
    assert min(gaps) > 0.6
