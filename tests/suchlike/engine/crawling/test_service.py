import os
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise

import pytest

import suchlike
from suchlike.engine.crawling.supervisor import Supervisor
from suchlike.engine.planner import advance, prepare
from suchlike.engine.waiting import why_waiting
from suchlike.store import Store
from suchlike.store.schema import RUNS
from tests.harness import PLANETS, children_named, finish, listing, new_run, wait_until
from tests.servers import Reply, Server

PAGE = listing(PLANETS)


@pytest.fixture
def quick_starts():
    """These tests signal this process's own children."""


@pytest.fixture
def start(store):
    """Starts a run of some URLs in a thread, and gives it with its future."""
    with ThreadPoolExecutor() as threads:

        def see_through(run):
            with Store() as own:
                return finish(own, run)

        def started(urls):
            run = new_run(store, "expand", seeds=["Mars", "Venus"], urls=urls, rounds=1, allow_private=True)
            return run, threads.submit(see_through, run)

        yield started
        for run in store.runs.newest():
            store.runs.cancel(run.id)


def crawlers():
    return children_named(os.getpid(), "crawling.service")


def test_a_slow_host_is_named_and_not_held_while_its_pages_are_mined(store, start):
    with Server({"*": PAGE, "/robots.txt": "User-agent: *\nCrawl-delay: 2.5"}) as site:
        run, _ = start([site.url(f"/{n}") for n in range(50)])
        wait_until(lambda: store.frontier.count(run.id, state="mined"))
        wait_until(lambda: not store.hosts.states([site.address])[site.address][0])
        assert str(why_waiting(store, store.runs.get(run.id))) == "127.0.0.1 asks for 2.5 s between requests."
        assert store.frontier.count(run.id, state="queued") > 40


def test_pace_holds_while_crawlers_share_a_host_and_are_stopped_and_killed(store, start, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_LEASE", "2")
    with Server({"*": PAGE, "/robots.txt": "User-agent: *\nCrawl-delay: 0.1"}) as site:
        large, _ = start([site.url(f"/large/{n}") for n in range(900)])
        for sent in (signal.SIGTERM, signal.SIGKILL):
            seen = len(site.log)
            wait_until(lambda seen=seen: len(site.log) > seen + 3)
            os.kill(*crawlers(), sent)
        _, small = start([site.url(f"/small/{n}") for n in range(3)])
        assert small.result(60).state == "done"
        assert store.frontier.count(large.id, state="queued") > 500

        seen = len(site.log)
        wait_until(lambda: len(site.log) > seen + 1)
        (stalled,) = crawlers()
        os.kill(stalled, signal.SIGSTOP)
        try:
            start([site.url(f"/other/{n}") for n in range(900)])
            wait_until(lambda: site.paths[-1].startswith("/other"))
        finally:
            os.kill(stalled, signal.SIGCONT)
        wait_until(lambda: site.paths[-1].startswith("/large"))
    assert site.paths.count("/robots.txt") == 1
    assert not store.frontier.count(large.id, state="failed")
    # One request may have been on its way out when its process was stopped.
    assert sum(later.time - earlier.time < 0.1 for earlier, later in pairwise(site.log)) <= 1


def test_a_url_that_is_being_read_at_three_deaths_is_set_aside(store, start):
    endless = Reply("<p>", headers={"Content-Length": "999"})
    with Server({"*": PAGE, "/bad": endless}) as site:
        run, ended = start([site.url("/bad"), site.url("/good")])
        for death in (1, 2, 3):
            wait_until(lambda death=death: site.paths.count("/bad") == death)
            # A lease is renewed a second apart, by which time the headers have been read.
            for _ in range(2):
                (slot,) = store.slots.held(run.id, 1)
                wait_until(lambda slot=slot: store.slots.held(run.id, 1) != [slot])
                if death > 1:
                    break
            os.kill(*crawlers(), signal.SIGKILL)
        ended.result(60)
    assert store.frontier.tally(run.id, "cause") == {None: 1, "crashed its worker": 1}


def test_fetching_pauses_while_the_store_takes_no_pages(store, start, monkeypatch, caplog):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0.05")
    path = store.url.removeprefix("sqlite:///")
    with Server({"*": PAGE}) as site, closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("CREATE TRIGGER full BEFORE INSERT ON pages BEGIN DELETE FROM no_room; END")
        run, ended = start([site.url(f"/{n}") for n in range(25)])
        wait = wait_until(lambda: why_waiting(store, store.runs.get(run.id)))
        assert (wait.reason, "no_room" in str(wait)) == ("store", True)
        assert len(site.log) < 15
        database.execute("DROP TRIGGER full")
        ended.result(60)
    assert (store.frontier.count(run.id, state="mined"), len(site.log)) == (25, 26)
    assert "Fetching pauses" in caplog.text


def test_an_outage_loses_no_page_and_a_dead_host_is_asked_again_by_the_next_run(store, start):
    flaky = {"*": [Reply(status=503), PAGE], "/robots.txt": ""}
    with Server(flaky, address="127.0.0.2") as back, Server({"*": Reply(status=503)}) as dead:
        urls = [site.url(f"/{n}") for site in (back, dead) for n in range(3)]
        run, ended = start(urls)
        ended.result(60)
        assert store.frontier.tally(run.id, "cause") == {None: 3, "robots.txt unreachable": 3}
        dead.routes["*"] = PAGE
        assert suchlike.expand("Mars", urls=urls, allow_private=True).collected.failed == {}


def test_scrapys_warnings_name_their_run_in_a_child_that_serves_all(store, caplog):
    with Server({"*": Reply(b"x" * 17 * 2**20), "/robots.txt": ""}) as site:
        run = new_run(store, "expand", seeds=["Mars"], urls=[site.url("/")], allow_private=True)
        store.database.update(RUNS, {"id": run.id}, {"cluster": 1})
        prepare(store, run)
        advance(store, run.id)
        supervisor = Supervisor(store, None, lambda *_: None, private=True)
        supervisor.tend([run.id])
        try:
            wait_until(lambda: store.frontier.count(run.id, state="failed"))
        finally:
            supervisor.stop()
    assert {record.run for record in caplog.records if record.name.startswith("scrapy")} == {run.id}


def test_a_run_of_broken_pages_does_not_pass_for_an_outage(store, start):
    paths = [f"/{n}" for n in range(100)]
    with Server({"*": PAGE} | dict.fromkeys(paths[:40], Reply(status=500))) as site:
        run, finished = start(list(map(site.url, paths)))
        finished.result()
    assert store.frontier.tally(run.id, "cause") == {None: 60, "HTTP 500": 40}
    assert {one.path for one in site.log} >= set(paths)
