import asyncio
import json
import subprocess
import sys

import pytest

import suchlike
from extractor.parsed import ParsedPage
from suchlike.engine.collect.links import same_site_links
from tests.harness import PLANETS, ROOT, listing, searxng
from tests.harness import suchlike as command
from tests.servers import Reply, Server, redirect


@pytest.fixture
def site():
    with Server({"*": listing(PLANETS), "/robots.txt": "User-agent: *\nDisallow: /secret"}) as server:
        yield server


@pytest.fixture
def engine(site, monkeypatch):
    def hits(query):
        return [site.url(f"/{query.split()[0]}/{n}") for n in range(25)]

    with Server({"/search": searxng(hits)}) as server:
        monkeypatch.setenv("SUCHLIKE_SEARXNG_URL", server.origin)
        yield server


def test_each_query_has_its_quota_and_other_seeds_cost_no_downloads(site, engine):
    asked = {"queries": ["inner@12", "outer"], "results": 3, "method": "paper", "allow_private": True}
    first = suchlike.expand(["Mars", "Venus"], **asked)
    requests = len(site.log), len(engine.log)
    second = suchlike.expand(["Earth", "Saturn"], **asked)

    expected = {f"/inner/{n}" for n in range(12)} | {f"/outer/{n}" for n in range(3)}
    assert sorted(site.paths) == sorted([*expected, "/robots.txt"])
    assert (len(site.log), len(engine.log)) == requests
    assert (first.collected.fetched, second.collected.fetched, second.collected.reused) == (15, 0, 15)
    assert {row.name for row in second.instances} == set(PLANETS)


def test_it_works_inside_an_event_loop_and_makes_a_query_of_the_seeds(site, engine):
    async def notebook_cell():
        return suchlike.expand(["Mars", "Venus"], results=2, allow_private=True)

    assert {row.name for row in asyncio.run(notebook_cell()).instances} == set(PLANETS)
    assert engine.log[0].query["q"] == "Mars Venus"


def test_a_blocked_engine_is_reported_and_the_others_go_on(engine, monkeypatch):
    with Server({"*": '<form id="challenge-form"></form>'}) as blocking:
        monkeypatch.setenv("SUCHLIKE_DUCKDUCKGO_URL", blocking.origin)
        asked = ["expand", "Mars", "Venus", "--results", 2, "--allow-private", "--engine", "duckduckgo"]
        both, alone = command(*asked, "--engine", "searxng"), command(*asked, code=1)
    assert "Neptune" in both.stdout
    assert "duckduckgo for 'Mars Venus': 0 results, blocked" in both.stderr
    assert "The search gave no pages (duckduckgo: blocked)" in alone.stderr


def test_a_stale_page_is_revalidated(site):
    site.routes["/"] = [Reply(listing(PLANETS), headers={"ETag": '"1"'}), Reply(status=304)]
    runs = [suchlike.expand("Mars,Venus", urls=site.url(), max_age=0, allow_private=True) for _ in range(2)]
    assert site.log[-1].headers["if-none-match"] == '"1"'
    assert runs[1].collected.reused == 1
    assert runs[0].instances == runs[1].instances


def test_private_addresses_are_refused_even_when_a_copy_is_stored(site):
    suchlike.expand("Mars", urls=site.url(), allow_private=True)
    with pytest.raises(suchlike.SuchlikeError, match=r"1 private address.*--allow-private"):
        suchlike.expand("Mars", urls=site.url())
    assert site.paths == ["/robots.txt", "/"]


def test_links_are_followed_on_the_same_site_within_depth_and_budget(site):
    with Server({"*": listing(PLANETS)}, address="127.0.0.2") as elsewhere:
        links = ["/a#top", "/a", "/secret", "/logo.png", "mailto:x", "http://[", elsewhere.url()]
        site.routes["/"] = "".join(f'<a href="{link}">go</a>' for link in links)
        near = suchlike.expand("Mars", urls=site.url(), follow=1, allow_private=True)
        far = suchlike.expand("Mars", urls=site.url(), follow=2, budget=6, allow_private=True)
    assert (near.collected.fetched, near.collected.failed) == (2, {"robots.txt": 1})
    assert (far.collected.fetched, far.collected.reused, far.collected.failed["over the page budget"]) == (
        3,
        2,
        5,
    )
    assert elsewhere.log == []


def test_plain_scrapy_stores_pages_that_a_run_reuses(site):
    def scrapy(*words):
        checkout = ROOT
        return subprocess.check_output([sys.executable, "-m", "scrapy", *words], cwd=checkout, text=True)

    assert scrapy("list").split() == ["download", "pages", "search", "webhook"]
    scrapy("crawl", "pages", "-a", f"urls={site.url()}", "-s", "ALLOW_PRIVATE=1", "--nolog")
    assert suchlike.expand("Mars", urls=site.url(), allow_private=True).collected.reused == 1


def test_a_page_behind_redirects_counts_once_and_its_header_charset_is_used(site):
    page = Reply(
        listing(["Łódź", "Kraków", "Gdańsk", "Poznań"]).encode("iso-8859-2"),
        content_type="text/html; charset=iso-8859-2",
    )
    site.routes |= {"/old": redirect("/"), "/older": redirect("/old"), "/": page}
    found = suchlike.expand("Łódź", urls=map(site.url, ["/", "/old", "/older"]), allow_private=True)
    assert found.seed_matches == {"Łódź": 1}
    assert found.instances[0].sources == [site.url()]


@pytest.mark.parametrize("arguments", [{"seeds": [1984]}, {"seeds": None}, {"seeds": "a", "method": "x"}])
def test_wrong_arguments_raise_usage_errors(arguments):
    with pytest.raises(suchlike.UsageError):
        suchlike.expand(**arguments)


@pytest.mark.parametrize(
    ("head", "header", "followed"),
    [
        ('<meta name="ROBOTS" content="noindex, NoFollow">', None, False),
        ("", "none", False),
        ("", "max-snippet: 20, suchlike: nofollow", False),
        ('<meta name="googlebot" content="nofollow">', "googlebot: noindex, nofollow", True),
        ("", "max-image-preview: none", True),
    ],
)
def test_a_page_may_ask_that_its_links_be_left(head, header, followed):
    links = same_site_links(
        ParsedPage(f'{head}<a href="/a">a</a>'), "http://a.example/", {"x-robots-tag": header}
    )
    assert links == ["http://a.example/a"] * followed


def test_an_empty_search_is_neither_an_answer_nor_reused(store, site, engine):
    working, engine.routes["/search"] = engine.routes["/search"], searxng(lambda query: [])
    asked = ["expand", "Mars", "Venus", "--results", 2, "--allow-private"]
    assert "The search gave no pages (searxng: empty)" in command(*asked, code=1).stderr
    engine.routes["/search"] = working
    failed = store.runs.get("last")
    assert "Neptune" in command(*asked).stdout
    assert "Neptune" in command("runs", "resume", failed.id).stdout


def test_a_search_whose_hits_were_all_dead_is_not_reused(site, engine):
    asked, working = ["expand", "Mars", "Venus", "--results", 2, "--allow-private"], engine.routes["/search"]
    with Server({}) as dead:
        engine.routes["/search"] = searxng(lambda query: [dead.url("/gone")])
        assert "1 HTTP 404" in command(*asked, code=1).stderr
    engine.routes["/search"] = working
    assert "Neptune" in command(*asked).stdout


def test_a_search_that_was_cut_short_is_said_to_be_and_resumed(site, engine):
    working = engine.routes["/search"]
    engine.routes["/search"] = lambda visit: (
        working(visit) if visit.query["pageno"] == "1" else Reply(status=403)
    )
    notes = command("expand", "Mars", "Venus", "--results", 20, "--rounds", 1, "--allow-private").stderr
    assert "1 searches were empty or cut short" in notes and "about 100%" not in notes
    engine.routes["/search"] = working
    assert "20 fetched" in command("runs", "resume", "last").stderr


def test_braves_results_are_not_kept(store, site, monkeypatch):
    answer = json.dumps({"type": "search", "web": {"results": [{"url": site.url()}]}})
    with Server({"*": Reply(answer, content_type="application/json")}) as brave:
        monkeypatch.setenv("SUCHLIKE_BRAVE_URL", brave.origin)
        monkeypatch.setenv("SUCHLIKE_BRAVE_KEY", "key")
        runs = [suchlike.expand("Mars,Venus", rounds=1, allow_private=True) for _ in range(2)]
    assert (len(brave.log), runs[1].collected.searches[0].results) == (2, 1)
    assert [search.urls for run in runs for search in store.searches.of_run(run.run)] == [[], []]
