import json
import socket
import time

import pytest
from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families

from suchlike.engine.collect.targets import OVER_BUDGET
from suchlike.engine.vitals import FAILURES_LISTED
from suchlike.engine.waiting import driver_lease
from suchlike.jobs.registry import job_named
from suchlike.store.frontier import FrontierEntry, arrival, entry_id, failure
from suchlike.store.schema import RUNS
from suchlike.web import metrics
from suchlike.web.app import make_app
from tests.harness import add_concept, suchlike

TOKEN = "a-long-enough-token"
ODD = '<b>"odd"\n'


def add_pages(store, run, hosts):
    pages = [
        FrontierEntry(entry_id(run.id, f"{h}/{n}"), run.id, f"{h}/{n}", h, "queued")
        for n, h in enumerate(hosts)
    ]
    store.frontier.add(pages)
    return [page.id for page in pages]


@pytest.fixture
def run(either_store, tmp_path):
    """An hour old. Of 240 pages, 120 were collected in the last minute, and 30 mined."""
    store = either_store
    add_concept(tmp_path, ["http://127.0.0.1/"], "0 0 1 1 *")
    request = job_named("expand").request(seeds=["Mars"], urls=["http://127.0.0.1/"])
    run = store.runs.add("expand", request.model_dump(), concept="planets", cluster=True)
    store.database.update(RUNS, {"id": run.id}, {"state": "running", "created": time.time() - 3600})
    ids = add_pages(store, run, ["a.example"] * 240)
    store.frontier.change("queued", dict.fromkeys(ids[:117], arrival("p", "fetched", 0.0)))
    store.frontier.change(
        "queued", dict.fromkeys(ids[117:119], failure("HTTP 503")) | {ids[119]: failure(ODD)}
    )
    store.frontier.change("ready", {id_: {"state": "mined"} for id_ in ids[:30]})
    store.tasks.add(run.id, "mine", [ids[30:60], ids[60:90]])
    store.tasks.mark_sent([store.tasks.first(run.id).id], time.time() - 500)
    return run


@pytest.fixture
def client(either_store):
    return TestClient(make_app(either_store, TOKEN), headers={"Authorization": f"Bearer {TOKEN}"})


def scrape(client):
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    return {
        (
            one.name.removeprefix("suchlike_"),
            *(v for k, v in sorted(one.labels.items()) if k != "run"),
        ): one.value
        for family in families
        for one in family.samples
    }


def test_every_front_end_tells_pace_time_left_failures_and_the_wait(run, client):
    vitals = client.get(f"/api/runs/{run.id}").json()["vitals"]
    assert (vitals["collected_per_second"], vitals["mined_per_second"]) == (2, 0.5)
    assert vitals["seconds_left"] == (120 + 87) / 0.5
    assert vitals["failures"][0] == {"host": "a.example", "cause": "HTTP 503", "pages": 2}
    for more, code in ((["--progress"], 0), ([], 1)):
        shown = suchlike("runs", "show", "Planets", "--format", "json", *more, code=code)
        assert json.loads(shown.stdout)["vitals"] == vitals
    notes, page = suchlike("runs", "show", "planets").stderr, client.get(f"/runs/{run.id}").text
    for text in (
        "2 collected",
        "about 0:06:54",
        "Failed at a.example: 2 HTTP 503",
        vitals["waiting"]["message"],
    ):
        assert text in notes
    assert all(text in page for text in ("0.5 mined", "about 0:06:54", "<td>a.example", "&lt;b&gt;"))
    chinese = client.get(f"/runs/{run.id}?lang=zh").text
    assert "剩余时间：约 0:06:54" in chinese
    assert vitals["waiting"]["phrase"][:12] in page
    assert vitals["waiting"]["phrase"][:12] not in chinese


def test_a_run_that_another_process_crawls_is_not_shown_as_stopped(either_store, run, client):
    either_store.database.update(RUNS, {"id": run.id}, {"cluster": 0})
    either_store.tasks.clear(run.id)
    either_store.slots.open(run, ["a.example"], 0.0, private=False)
    with either_store.leases.hold([driver_lease(run.id) + "one"]):
        assert client.get(f"/api/runs/{run.id}").json()["state"] == "running"
    assert client.get(f"/api/runs/{run.id}").json()["state"] == "stopped"


def test_metrics_need_the_token_and_outlast_the_broker(either_store, run, client, closed_port, monkeypatch):
    assert client.get("/metrics", headers={"Authorization": ""}).status_code == 401
    either_store.concepts.save("late", {}, time.time() - 600)
    monkeypatch.setenv("SUCHLIKE_BROKER", f"redis://127.0.0.1:{closed_port}/0")
    either_store.slots.open(run, ["a.example", "b.example", "c.example"], 0.0, private=False)
    either_store.slots.take(run.id, "a crawler", 1, private=False)
    with either_store.leases.hold(["live/rank/one"]):
        found = scrape(client)
    expected = {
        ("store_up",): 1,
        ("broker_up",): 0,
        ("concepts_overdue",): 1,
        ("workers", "rank"): 1,
        ("workers", "mine"): 0,
        ("queue_depth", "mine"): 2,
        ("queue_depth", "crawl"): 2,
        ("tasks_in_hand", "crawl"): 1,
        ("run_pages_per_second", "collected"): 2,
        ("run_time_left_seconds",): 414,
        ("run_failed_pages", ODD, "a.example"): 1,
    }
    assert {key: found[key] for key in expected} == expected
    assert found["oldest_task_age_seconds", "mine"] >= 500
    assert any(name == "run_waiting" for name, *_ in found)


def test_a_scrape_bounds_its_hosts_and_keeps_a_slow_count(either_store, run, client, monkeypatch):
    monkeypatch.setattr(metrics, "SLOW_SECONDS", 0)
    monkeypatch.setattr(metrics, "REST", 10**9)
    assert scrape(client)["run_pages", "failed"] == 3
    ids = add_pages(either_store, run, [f"{n}.example" for n in range(100)])
    either_store.frontier.change("queued", dict.fromkeys(ids, failure("DNS")))
    found = scrape(client)
    assert found["run_pages", "failed"] == 3
    assert sum(name == "run_failed_pages" for name, *_ in found) == FAILURES_LISTED


def test_failed_pages_add_up_to_all_that_failed_and_were_not_skipped(either_store, run, client, monkeypatch):
    """The alert compares their sum with the pages mined."""
    monkeypatch.setattr("suchlike.engine.vitals.FAILURES_READ", 50)
    ids = add_pages(either_store, run, [f"{n}.example" for n in range(130)])
    causes = ["DNS"] * 100 + ["not HTML"] * 10 + [OVER_BUDGET] * 20
    either_store.frontier.change("queued", dict(zip(ids, map(failure, causes), strict=True)))
    assert sum(count for (name, *_), count in scrape(client).items() if name == "run_failed_pages") == 103


def test_a_broker_that_hangs_is_down(store, monkeypatch):
    monkeypatch.setattr(metrics, "BROKER_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("SUCHLIKE_BROKER", f"redis://127.0.0.1:{silent.getsockname()[1]}/0")
        assert scrape(TestClient(make_app(store), "http://localhost"))["broker_up",] == 0
