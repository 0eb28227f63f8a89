import json
import subprocess
import sys
from base64 import urlsafe_b64encode
from pathlib import Path
from urllib.parse import quote

import pytest

from crawler import engines
from crawler.engines.exchange import Reply, ResultPage
from crawler.engines.links import parameters
from crawler.items import Search

ROOT = Path(__file__).parents[3]
ENVIRON = {"SUCHLIKE_SEARXNG_URL": "http://localhost:8080", "SUCHLIKE_BRAVE_KEY": "key"}
A, B = "https://a.example/c++?x=%2F&y=1", "https://b.example/"


def read(name, body, *, query="teams", language="en", cursor=None, **reply):
    text = body if isinstance(body, str) else json.dumps(body)
    search = Search(name, query, 150, language)
    return engines.create(name, ENVIRON).read(Reply(text, **reply), search, cursor or {})


def call(name, *, query="NBA 球队", language="zh", cursor=None, **environ):
    return engines.create(name, ENVIRON | environ).call(Search(name, query, 150, language), cursor or {})


@pytest.mark.parametrize(
    ("environ", "names"),
    [
        ({}, ["duckduckgo", "wikipedia"]),
        ({"SUCHLIKE_BRAVE_KEY": " ", "SUCHLIKE_BING_URL": B}, ["duckduckgo", "wikipedia"]),
        ({"SUCHLIKE_BRAVE_KEY": "key"}, ["brave"]),
        (ENVIRON, ["searxng", "brave"]),
    ],
)
def test_default_names(environ, names):
    assert engines.default_names(environ) == names


@pytest.mark.parametrize(
    ("name", "environ", "message"),
    [
        ("google", {}, "choose from searxng, brave"),
        ("searxng", {}, "needs SUCHLIKE_SEARXNG_URL"),
        ("brave", {}, "needs SUCHLIKE_BRAVE_KEY"),
        ("brave", {"SUCHLIKE_BRAVE_KEY": "secret\nkey"}, "printable ASCII"),
        ("bing", {"SUCHLIKE_BING_URL": "localhost:8080"}, "SUCHLIKE_BING_URL must be"),
        ("bing", {"SUCHLIKE_BING_URL": "ftp://me:secret@localhost"}, "must be"),
        ("bing", {"SUCHLIKE_BING_URL": "http://me:secret"}, "must be"),
        ("bing", {"SUCHLIKE_BING_URL": "http://[secret"}, "must be"),
        ("bing", {"SUCHLIKE_BING_URL": "http://localhost/?token=secret"}, "must be"),
        ("bing", {"SUCHLIKE_BING_URL": "http://me:12/secret@localhost"}, "%2F"),
    ],
)
def test_bad_settings_are_explained_without_their_value(name, environ, message):
    with pytest.raises(ValueError, match=message) as raised:
        engines.create(name, environ)
    assert "secret" not in str(raised.value)


def test_notices():
    assert [name for name in engines.NAMES if engines.create(name, ENVIRON).notice] == [
        "baidu",
        "yahoo",
        "bing",
    ]


@pytest.mark.parametrize(
    ("name", "url", "delay"),
    [
        ("brave", "", 1),
        ("wikipedia", "", 6),
        ("yahoo", "https://uk.search.yahoo.com", 3),
        ("yahoo", "http://localhost:8080", 0),
    ],
)
def test_only_public_services_are_paced(name, url, delay):
    assert engines.create(name, ENVIRON | {f"SUCHLIKE_{name.upper()}_URL": url}).delay == delay


def test_import_leaves_scrapy_out():
    code = "import sys, crawler.engines; sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("name", engines.NAMES)
@pytest.mark.parametrize("body", ["<p>Hello", "\0\ufffd", "{}", "[]", "null", '{"results": 1, "web": 1}'])
def test_strange_answers_are_unrecognised(name, body):
    assert read(name, body).outcome == "unrecognised"


@pytest.mark.parametrize("name", engines.NAMES)
def test_error_statuses(name):
    outcomes = [read(name, "", status=status).outcome for status in (403, 429, 500)]
    assert outcomes == ["blocked", "blocked", "blocked" if name == "yahoo" else "unreachable"]


@pytest.mark.parametrize(
    ("name", "body", "reply", "outcome"),
    [
        ("searxng", {"results": [], "unresponsive_engines": []}, {}, "empty"),
        ("searxng", {"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}, {}, "blocked"),
        ("brave", {"type": "search", "query": {}}, {}, "empty"),
        ("brave", {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, {"status": 422}, "blocked"),
        ("wikipedia", {"query": {"search": []}}, {}, "empty"),
        ("wikipedia", {"error": {"code": "ratelimited"}}, {}, "blocked"),
        ("wikipedia", {"error": {"code": "internal_api_error"}}, {}, "unreachable"),
        ("duckduckgo", '<div class="no-results">', {}, "empty"),
        ("duckduckgo", "", {"status": 303}, "empty"),
        ("duckduckgo", '<form id="challenge-form">', {}, "blocked"),
        ("baidu", '<div class="content_none"><div class="nors">', {}, "empty"),
        ("baidu", "<title>百度安全验证</title>", {}, "blocked"),
        ("baidu", "", {"status": 302, "location": "https://wappass.baidu.com/x"}, "blocked"),
        ("yahoo", "<p>We did not find results for: x", {}, "empty"),
        ("yahoo", "", {}, "blocked"),
        ("yahoo", "<p>Agree?", {"url": "https://consent.yahoo.com/v2"}, "blocked"),
        ("bing", '<li class="b_no">', {}, "empty"),
        ("bing", '<div class="captcha">', {"status": 503}, "blocked"),
    ],
)
def test_answers_without_hits(name, body, reply, outcome):
    page = read(name, body, **reply)
    assert (page.outcome, page.urls, page.next) == (outcome, [], None)


@pytest.mark.parametrize("name", engines.NAMES)
def test_every_engine_is_told_the_language(name):
    assert call(name, language="fr") != call(name, language="de")


def test_wikipedia_advises_a_contact_when_it_limits_the_rate():
    for page in (read("wikipedia", "", status=429), read("wikipedia", {"error": {"code": "ratelimited"}})):
        assert page.outcome == "blocked" and "SUCHLIKE_CONTACT" in page.note


def test_the_last_page_of_searxng_is_no_block():
    body = {"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}
    assert read("searxng", body, cursor={"pageno": "2"}) == ResultPage("empty")


def test_only_the_results_of_brave_may_not_be_stored():
    environ = {"SUCHLIKE_SEARXNG_URL": "http://127.0.0.1", "SUCHLIKE_BRAVE_KEY": "key"}
    assert [name for name in engines.NAMES if not engines.create(name, environ).storable] == ["brave"]


def test_searxng_keeps_web_urls_although_some_of_its_engines_failed():
    hits = [{"url": url} for url in (A, "magnet:?xt=1", None, "http://[", B)]
    body = {"results": hits, "unresponsive_engines": [["bing", "CAPTCHA"]]}
    assert read("searxng", body, cursor={"pageno": "2"}) == ResultPage("results", [A, B], {"pageno": "3"})


@pytest.mark.parametrize("url", ["http://search", "http://search/", "http://search/search"])
def test_searxng_endpoint(url):
    assert call("searxng", SUCHLIKE_SEARXNG_URL=url).url.startswith("http://search/search?q=NBA")


@pytest.mark.parametrize(
    ("offset", "more", "following"), [("0", True, {"offset": "1"}), ("0", False, None), ("9", True, None)]
)
def test_brave_counts_pages(offset, more, following):
    body = {"query": {"more_results_available": more}, "web": {"results": [{"url": A}]}}
    assert read("brave", body, cursor={"offset": offset}) == ResultPage("results", [A], following)


def test_brave_request():
    request = call("brave", query="a " * 60, cursor={"offset": "2"})
    assert parameters(request.url) == {
        "q": " ".join("a" * 50),
        "count": "20",
        "offset": "2",
        "spellcheck": "false",
        "search_lang": "zh-hans",
    }
    assert request.headers["X-Subscription-Token"] == "key"


def test_wikipedia_follows_the_language():
    body = {"continue": {"sroffset": 2}, "query": {"search": [{"title": "湖"}, {"title": "Who? (A/B)"}]}}
    urls = ["https://zh.wikipedia.org/wiki/%E6%B9%96", "https://zh.wikipedia.org/wiki/Who%3F_(A/B)"]
    assert read("wikipedia", body, language="zh") == ResultPage("results", urls, {"sroffset": "2"})
    assert call("wikipedia").url.startswith("https://zh.wikipedia.org/w/api.php?")
    with pytest.raises(ValueError, match="not a language code"):
        call("wikipedia", language="a.example/")


def test_duckduckgo_html():
    body = f"""
        <div class="web-result result--ad"><a class="result__a" href="https://ad.example/"></a></div>
        <div class="web-result"><a class="result__a" href="https://duckduckgo.com/y.js?ad=1"></a></div>
        <div class="web-result"><a class="result__a" href="//duckduckgo.com/l/?uddg={quote(A)}"></a></div>
        <div class="web-result"><a class="result__a" href="{B}"></a></div>
        <form><input type="submit" value="Previous"><input type="hidden" name="s" value="0"></form>
        <form><input type="submit" value="Next"><input type="hidden" name="s" value="25">
            <input type="hidden" name="vqd" value="4-1"><input type="hidden" name="v"></form>"""
    assert read("duckduckgo", body) == ResultPage("results", [A, B], {"s": "25", "vqd": "4-1", "v": ""})


def test_duckduckgo_lite():
    body = f"""<table>
        <tr class="result-sponsored"><td><a class="result-link" href="https://ad.example/"></a></td></tr>
        <tr><td><a class="result-link" href="{B}"></a></td></tr></table>"""
    assert read("duckduckgo", body) == ResultPage("results", [B])
    lite = "https://lite.duckduckgo.com"
    assert call("duckduckgo", SUCHLIKE_DUCKDUCKGO_URL=lite).url == f"{lite}/lite/"


def test_baidu():
    link = "http://www.baidu.com/link?url=T"
    body = f"""<div id="content_left">
        <div class="result" mu="https://ad.example/1" data-tuiguang="1"></div>
        <div class="result" mu="https://ad.example/2"><span> 广告 </span></div>
        <div class="result-op" tpl="recommend_list" mu="https://card.example/"></div>
        <div class="result" mu="{A}"><h3><a href="{link}">广告</a></h3></div>
        <div class="result" mu="http://nourl.ubs.baidu.com/1"><h3><a href="{link}"></a></h3></div>
        <div class="result-op" tpl="news-normal" mu="{B}"></div></div>
        <div id="page"><a href="/s?pn=0">上一页</a><a href="/s?wd=x&amp;pn=20">下一页 &gt;</a></div>"""
    assert read("baidu", body) == ResultPage("results", [A, link, B], {"pn": "20"})


def test_yahoo():
    def hit(target):
        link = f"https://r.search.yahoo.com/_ylt=x/RU={quote(target, safe='+')}/RK=2/RS=y"
        return f'<li><div class="algo-sr"><div class="compTitle"><a href="{link}"></a></div></div></li>'

    body = f"""<ol class="reg searchCenterTopAds">{hit("https://ad.example/")}</ol>
        <ol>{hit(A)}{hit("https://www.bing.com/aclick?x")}{hit(B)}</ol>
        <a class="next" href="https://elsewhere.example/search;_ylt=x?p=x&amp;b=8&amp;pz=7"></a>"""
    assert read("yahoo", body) == ResultPage("results", [A, B], {"b": "8", "pz": "7"})


def test_bing():
    wrapped = "https://www.bing.com/ck/a?!&amp;u=a1" + urlsafe_b64encode(A.encode()).decode().rstrip("=")
    links = (wrapped, "https://www.bing.com/aclk?x", "https://www.bing.com/ck/a?u=a1x", B)
    hits = "".join(f'<li class="b_algo"><h2><a href="{link}">Teams 球队</a></h2></li>' for link in links)
    body = f"""<ol id="b_results"><li class="b_ad"><h2><a href="https://ad.example/"></a></h2></li>{hits}</ol>
        <a class="sb_pagN" href="/search?q=x&amp;first=11"></a>"""
    assert read("bing", body) == ResultPage("results", [A, B], {"first": "11"})
    assert read("bing", body, query="篮球队名单").outcome == "results"
    assert read("bing", body, query="cheese").outcome == "blocked"


@pytest.mark.parametrize(("expected", "status", "summary"), [([B], 0, "1 of 1"), ("empty", 1, "0 of 1")])
def test_benchmark_fails_on_a_mismatch(tmp_path, expected, status, summary):
    (tmp_path / "searxng").mkdir()
    (tmp_path / "searxng/one.json").write_text(json.dumps({"results": [{"url": B}]}))
    (tmp_path / "searxng/expected.json").write_text(json.dumps({"one.json": expected}))
    command = [sys.executable, "-m", "benchmarks.serp", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (status, f"{summary} responses match")
