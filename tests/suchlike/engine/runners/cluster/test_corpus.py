import gzip
import os
import signal

import pytest
from redis import Redis

import suchlike
from tests.archives import in_ranges, warc
from tests.harness import PLANETS, listing, suchlike_json, wait_until
from tests.harness import suchlike as command
from tests.servers import Server


def answer(**options):
    found = suchlike.expand("Mars,Venus", corpus="sky", all=True, **options)
    return [vars(row) for row in found.instances]


def test_workers_index_archives_through_a_kill_and_an_emptied_redis(cluster):
    def pages(site):
        return {f"http://{site}.example/{n}": listing([*PLANETS[n % 2 :], f"Rock {n}"]) for n in range(140)}

    routes = {f"/{site}.warc.gz": in_ranges(warc(pages(site))) for site in "ab"}
    with Server(routes | {"/warc.paths.gz": gzip.compress(b"a.warc.gz\nb.warc.gz\n")}) as server:
        url = server.url("/warc.paths.gz")
        cluster.arm("index")
        worker = cluster.start("worker", "--concurrency", 1)
        run = command(
            "corpus", "add", "sky", url, "--budget=20000", "--allow-private", "--detach"
        ).stdout.strip()
        cluster.caught("index")
        os.killpg(worker.pid, signal.SIGKILL)
        with Redis.from_url(cluster.redis.url) as redis:
            redis.flushall()
        cluster.start("worker", "--concurrency", 2)
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("SUCHLIKE_BROKER")
            suchlike.add_to_corpus(
                "sky", url, budget=20000, allow_private=True, store=cluster.folder / "e.db"
            )
            wanted = answer(store=cluster.folder / "e.db")
        wait_until(lambda: not cluster.store.runs.is_running(run), 120)
    added = suchlike_json("runs", "show", run)
    assert (added["pages"], added["lists"], added["failed"]) == (280, 140, {})
    assert answer() == wanted
