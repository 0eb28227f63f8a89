import signal
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import COMMAND, PLANETS, alive, descendants, listing, suchlike_json, wait_until
from tests.servers import Server


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_resume_finishes_an_interrupted_crawl_without_fetching_stored_pages_again(sent, store, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0.1")
    with Server({"*": listing(PLANETS)}) as site:
        urls = [f"--url={site.url(f'/{n}')}" for n in range(20)]
        process = subprocess.Popen(
            [*COMMAND, "expand", "Mars", "Venus", "--allow-private", *urls],
            stderr=subprocess.PIPE,
        )
        (run,) = wait_until(store.runs.newest)
        wait_until(lambda: store.frontier.count(run.id, origin="fetched") >= 3)
        children = descendants(process.pid)
        process.send_signal(sent)
        notes = process.communicate()[1].decode()
        wait_until(lambda: not any(map(alive, children)))
        assert not store.slots.held(run.id, 1) and not store.tasks.held(run.id)
        stored = [
            item.source.removeprefix(site.origin) for item in store.frontier.scan(run.id, origin="fetched")
        ]

        answer = suchlike_json("runs", "resume", run.id)

    assert children and 3 <= len(stored) < 20
    assert (f"runs resume {run.id}" in notes) == (sent == signal.SIGTERM)
    assert "Traceback" not in notes
    assert {row["name"] for row in answer["instances"]} == set(PLANETS)
    assert answer["collected"]["used"] == 20
    assert {Counter(site.paths)[path] for path in stored} == {1}


def test_commands_share_a_new_store_at_once(planet_pages):
    with ThreadPoolExecutor(3) as threads:
        answers = list(
            threads.map(lambda _: suchlike_json("expand", "Mars", "--pages", planet_pages), range(3))
        )
    assert answers[0]["instances"] == answers[1]["instances"] == answers[2]["instances"] != []
    assert len(suchlike_json("runs", "list")) == 3
