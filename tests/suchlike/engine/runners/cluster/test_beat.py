import time

from suchlike.engine import presence
from suchlike.jobs.concepts.schedule import start_due, start_on_cluster
from tests.harness import PLANETS, add_concept, listing, make_due, wait_until
from tests.servers import Server


def test_two_beats_start_a_concept_once_on_time_and_follow_its_new_schedule(cluster):
    store = cluster.store
    for _ in range(2):
        cluster.start("beat")
    with Server({"*": listing(PLANETS)}) as site:
        add_concept(cluster.folder, [site.url()], "0 0 1 1 *")
        wait_until(lambda: presence.live(store, "beat") == 2)
        assert store.runs.newest() == []
        added = time.time()
        add_concept(cluster.folder, [site.url()], "* * * * *")
        wait_until(store.runs.newest, seconds=90)
        wait_until(lambda: store.concepts.get("planets").last_run)
        (started,) = store.runs.newest()
        minute = store.concepts.get("planets").due - 60
        assert added < minute <= started.created < minute + 60, "not early, and within its own minute"

        add_concept(cluster.folder, [site.url()], "0 0 1 1 *")
        make_due(store)
        time.sleep(2 * presence.TICK_SECONDS + 1)
        assert len(store.runs.newest()) == 1

        cluster.worker()
        wait_until(lambda: len(store.runs.newest(state="done")) == 2)
    second, first = store.runs.newest()
    assert f"INFO run={first.id} suchlike: planets: started" in cluster.logs()
    assert first.finished < second.created
    assert store.concepts.get("planets").due > time.time()


def test_an_abandoned_embedded_run_does_not_block_its_concept(cluster, closed_port):
    add_concept(cluster.folder, [f"http://127.0.0.1:{closed_port}/"], "0 0 1 1 *")
    abandoned = cluster.store.runs.add("expand", {}, concept="planets")
    make_due(cluster.store)
    for _ in range(2):
        assert not list(start_due(cluster.store, lambda run: start_on_cluster(cluster.store, run)))
    (started,) = cluster.store.runs.newest(state="running")
    assert started.cluster
    assert cluster.store.runs.get(abandoned.id).state == "failed"
