"""After each fault the run must finish by itself as if nothing had happened. test_chaos.py has more."""

import os
import signal
from contextlib import suppress

from suchlike.engine.runners.cluster import broker
from suchlike.errors import StoreError
from suchlike.store import schema
from tests.harness import (
    PLANETS,
    alive,
    descendants,
    listing,
    save_pages,
    suchlike,
    suchlike_json,
    wait_until,
)

RECOVERY_SECONDS = 120


def detach(web):
    return suchlike(*web.arguments, "--detach").stdout.strip()


def wait_for_the_end(cluster, run):
    def ended():
        with suppress(StoreError):
            return not cluster.store.runs.is_running(run)

    wait_until(ended, RECOVERY_SECONDS)
    return suchlike_json("runs", "show", run, "--all")


def check_unharmed(cluster, web, run):
    answer = wait_for_the_end(cluster, run)
    assert answer["instances"] == web.embedded_answer(cluster.folder)
    assert (answer["collected"]["used"], answer["collected"]["failed"]) == (120, {})
    assert cluster.store.database.count(schema.PAGES, {}) == 120


def test_a_whole_worker_is_killed_while_it_ranks(cluster, web):
    run = detach(web)
    cluster.arm("rank")
    worker = cluster.start("worker", "--concurrency", 1)
    cluster.caught("rank")
    family = descendants(worker.pid)
    worker.kill()
    wait_until(lambda: not any(map(alive, family)), 10)
    cluster.start("worker", "--concurrency", 1)
    check_unharmed(cluster, web, run)


def test_workers_that_are_told_to_stop_hand_their_work_back(cluster, web, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0.15")
    run = detach(web)
    for stage in ("mine", "rank"):
        cluster.arm(stage)
        worker = cluster.start("worker", "--concurrency", 1)
        cluster.caught(stage)
        worker.terminate()
        assert worker.wait(30) == 0
        assert {(task.holder, task.attempts) for task in cluster.store.tasks.of_run(run)} == {(None, 0)}
        assert not cluster.store.slots.held(run, 1)
    cluster.start("worker", "--concurrency", 1)
    check_unharmed(cluster, web, run)
    assert "ERROR" not in cluster.logs()


def test_every_task_is_delivered_twice(cluster, web):
    run = cluster.store.runs.get(detach(web))
    cluster.worker("crawl")
    for queue in ("mine", "rank"):
        wait_until(lambda queue=queue: queue in broker.oldest_waiting())
        broker.send(cluster.store, run, cluster.store.tasks.free(run.id, 100))
        cluster.worker(queue, concurrency=2)
    check_unharmed(cluster, web, run.id)
    assert cluster.logs().count("run done") == 1
    assert "nothing left to do" in cluster.logs()


def test_a_page_that_kills_its_worker_is_set_aside_after_three_tries(cluster, tmp_path):
    pages = {f"{n}.html": listing(PLANETS, f"Page {n}") for n in range(20)} | {"bad.html": "<p>POISON"}
    cluster.worker()
    run = suchlike(
        "expand", "Mars", "--pages", save_pages(tmp_path / "pages", pages), "--detach"
    ).stdout.strip()
    collected = wait_for_the_end(cluster, run)["collected"]
    assert (collected["used"], collected["failed"]) == (20, {"crashed its worker": 1})
    assert (tmp_path / "deaths").read_text() == "xxx"


def test_a_ranker_that_was_taken_for_dead_does_not_touch_the_answer(cluster, web):
    cluster.arm("rank")
    cluster.worker(concurrency=2)
    run = detach(web)
    os.kill(stalled := cluster.caught("rank"), signal.SIGSTOP)
    answer, stored = wait_for_the_end(cluster, run), cluster.store.runs.get(run)
    cluster.arm("open")
    os.kill(stalled, signal.SIGCONT)
    wait_until(lambda: "nothing left to do" in cluster.logs())
    assert (suchlike_json("runs", "show", run, "--all"), cluster.store.runs.get(run)) == (answer, stored)
