import base64
import json
import os
import re
import shutil
import socket
from contextlib import suppress
from itertools import pairwise
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
import redis

from suchlike.engine.runners.cluster import dispatch
from suchlike.store.tasks import QUEUES
from tests.harness import PASSWORD, PLANETS, listing, save_pages, searxng, suchlike, suchlike_json, wait_until
from tests.servers import Server
from tests.shops import IN_GBK, LIST, NEW, book


def test_the_answer_equals_the_embedded_one(cluster, web):
    for _ in range(2):
        cluster.worker()
    assert suchlike_json(*web.arguments, "--all")["instances"] == web.embedded_answer(cluster.folder)
    wait_until(lambda: re.search(r"suchlike.crawl.*succeeded.*\(expand\): \d+ fetched", cluster.logs()))


def test_workers_extract_with_a_pack_that_only_the_client_has(cluster, tmp_path):
    pages = save_pages(tmp_path / "shops", {"a/1.html": IN_GBK, "b/1.html": NEW, "c/1.html": LIST})
    (pack := tmp_path / "own.toml").write_text("extends = 'book'")
    embedded = {**os.environ, "SUCHLIKE_BROKER": "", "SUCHLIKE_STORE": f"sqlite:///{tmp_path}/alone.db"}
    expected = suchlike("extract", pages, "--pack", pack, "--format", "jsonl", env=embedded).stdout
    suchlike("extract", pages, "--pack", pack, "--detach")
    pack.unlink()
    cluster.worker()
    assert suchlike("runs", "resume", "last", "--format", "jsonl").stdout == expected
    assert len(suchlike_json("catalogue", "search", "呐喊")["items"][0]["offers"]) == 3
    with Server(
        {"/": '<a href="/p/1">Emma</a>', "/p/1": book("Emma"), "/p/2": book("Kim", number=2)}
    ) as shop:
        shop.routes["/sitemap.xml"] = f"<urlset><url><loc>{shop.url('/p/2')}</loc></url></urlset>"
        whole = suchlike_json("extract", shop.url(), "--site", "--pack", "book", "--allow-private")
    assert [record["fields"]["title"] for record in whole["records"]] == ["Emma", "Kim"]
    assert whole["shops"][0]["complete"]


def test_workers_learn_an_example_and_the_client_saves_it(cluster, tmp_path):
    page = "<html><h1>{}</h1><p>Doors: {}</p>".format
    pages, pack = save_pages(tmp_path / "cars", {"2.html": page("Vega", 5)}), tmp_path / "cars.toml"
    cluster.worker()
    with Server({"/1": page("Astra", 3)}) as site:
        (table := tmp_path / "typed.csv").write_text(f"page,name,doors\n{site.url('/1')},Astra,3")
        found = suchlike_json("extract", pages, "--example", table, "--allow-private", "--save-pack", pack)
    assert [record["fields"]["doors"] for record in found["records"]] == ["5", "3"]
    assert suchlike_json("extract", pages, "--pack", pack)["records"] == found["records"][:1]


def test_workers_search_and_doctor_sees_them(cluster, monkeypatch):
    with Server({"*": listing(PLANETS)}) as site, Server({"*": searxng(lambda _: [site.url()])}) as engine:
        monkeypatch.setenv("SUCHLIKE_SEARXNG_URL", engine.origin)
        assert "suchlike worker --queue crawl --queue mine --queue rank" in suchlike("doctor", code=1).stdout
        cluster.worker()
        assert "Neptune" in suchlike("expand", "Mars", "Venus", "--allow-private").stdout
        assert "Neptune" not in suchlike("mark", "last", "wrong", "Neptune").stdout
        report = suchlike("doctor").stdout
    assert "1 for crawl, 1 for mine, 1 for rank" in report
    assert "Run `suchlike beat`" in report
    assert PASSWORD not in report


def test_without_a_worker_it_says_so_and_the_run_waits_with_its_pages_uploaded(cluster, planet_pages):
    notes = suchlike("expand", "Mars", "Venus", "--pages", planet_pages, code=1).stderr
    assert "No live worker serves the mine queue" in notes
    shutil.rmtree(planet_pages)
    assert "queued" in suchlike("runs", "show", "last").stderr
    suchlike("runs", "cancel", "last")
    assert suchlike_json("runs", "list")[0]["state"] == "cancelled"
    cluster.worker()
    assert {row["name"] for row in suchlike_json("runs", "resume", "last")["instances"]} == set(PLANETS)


def test_a_backlog_is_ids_in_json_and_is_not_sent_again(cluster, planet_pages, monkeypatch):
    run = suchlike("expand", "Mars", "--pages", planet_pages, "--detach").stdout.strip()
    monkeypatch.setattr(dispatch, "DELIVERY_SECONDS", 0)
    dispatch.sweep(cluster.store)
    (message,) = map(json.loads, redis.from_url(cluster.redis.url).lrange("mine", 0, -1))
    arguments, labels, _ = json.loads(base64.b64decode(message["body"]))
    assert (message["headers"]["task"], message["content-type"]) == ("suchlike.mine", "application/json")
    assert (arguments, labels) == ([cluster.store.tasks.first(run).id], {"concept": "(expand)", "run": run})


def test_a_hosts_pace_holds_across_workers_and_runs(cluster, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0.4")
    with Server({"*": listing(PLANETS)}) as site:
        for name in "ab":
            suchlike(
                "expand",
                "Mars",
                "--allow-private",
                "--detach",
                *(f"--url={site.url(f'/{name}{n}')}" for n in range(5)),
            )
        cluster.worker(concurrency=2)
        wait_until(lambda: len(cluster.store.runs.newest(state="done")) == 2)
    assert len(site.log) == 11
    assert {path[1] for path in site.paths[1:6]} == {"a", "b"}
    assert min(later.time - earlier.time for earlier, later in pairwise(site.log)) > 0.3


def test_servers_that_are_down_are_named_without_their_passwords(cluster, closed_port, monkeypatch):
    cluster.redis.stop()
    notes = suchlike("expand", "Mars", "--url", f"http://127.0.0.1:{closed_port}/", code=1).stderr
    assert "Cannot use the broker redis://127.0.0.1" in notes
    assert cluster.store.runs.newest() == []
    monkeypatch.setenv(
        "SUCHLIKE_STORE", f"mongodb://me:{PASSWORD}@127.0.0.1:{closed_port}/x?serverSelectionTimeoutMS=100"
    )
    report = suchlike("doctor", code=1).stdout
    assert "Cannot use the store mongodb://127.0.0.1" in report
    monkeypatch.setenv("SUCHLIKE_STORE", f"mongodb://me:{PASSWORD}/@@127.0.0.1:{closed_port}/x")
    assert PASSWORD not in notes + report + suchlike("runs", "list", code=2).stderr


def test_flower_needs_a_password_off_loopback_and_names_concept_and_stage(cluster, planet_pages, monkeypatch):
    assert "SUCHLIKE_FLOWER_AUTH" in suchlike("flower", "--address", "0.0.0.0", code=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    monkeypatch.setenv("SUCHLIKE_FLOWER_AUTH", f"me:{PASSWORD}")
    cluster.start("flower", "--port", port)
    login = {"Authorization": "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()}

    def get(path):
        with suppress(OSError):
            return json.load(urlopen(Request(f"http://127.0.0.1:{port}{path}", headers=login)))

    # With no worker to name the queues, Flower has only our settings to go by.
    wait_until(lambda: get("/api/tasks") is not None)
    page = urlopen(Request(f"http://127.0.0.1:{port}/broker", headers=login)).read().decode()
    assert all(re.search(rf">\s*{queue}\s*<", page) for queue in QUEUES)
    cluster.worker()
    wait_until(lambda: get("/api/workers?status=1"))
    suchlike("expand", "Mars", "Venus", "--pages", planet_pages, "--rounds", "1")

    def results():
        return {task["name"]: task["result"] for task in get("/api/tasks").values()}

    wait_until(lambda: results().get("suchlike.rank"))
    assert results() == {
        "suchlike.mine": "'(expand): mined 3 pages'",
        "suchlike.rank": "'(expand): run done, 8 rows'",
    }
    assert re.search(rf"INFO run={cluster.store.runs.get('last').id} \S+ Task suchlike.mine", cluster.logs())
    (cluster.folder / "empty").mkdir()
    suchlike("expand", "Mars", "--pages", cluster.folder / "empty", code=1)
    wait_until(lambda: get("/api/tasks?state=FAILURE"))
    with pytest.raises(HTTPError, match="401"):
        urlopen(f"http://127.0.0.1:{port}/api/tasks")
