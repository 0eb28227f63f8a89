import signal
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import COMMAND, PLANETS, alive, descendants, listing, suchlike_json, wait_until
from tests.servers import Server


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_resume_finishes_an_interrupted_crawl_without_fetching_stored_pages_again(sent, store, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0.15")
    with Server({"*": listing(PLANETS)}) as site:
        urls = [f"--url={site.url(f'/{n}')}" for n in range(20)]
        process = subprocess.Popen(
            [*COMMAND, "expand", "Mars", "Venus", "--allow-private", *urls],
            stderr=subprocess.PIPE,
            # A shell's background jobs ignore Ctrl-C, and pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        (run,) = wait_until(store.runs.newest)
        wait_until(lambda: store.frontier.count(run.id, state="ready") >= 3)
        children = descendants(process.pid)
        process.send_signal(sent)
        notes = process.communicate()[1].decode()
        wait_until(lambda: not any(map(alive, children)))
        stored = [
            item.source.removeprefix(site.origin) for item in store.frontier.scan(run.id, state="ready")
        ]

        answer = suchlike_json("runs", "resume", run.id)

    assert children and 3 <= len(stored) < 20
    assert (f"runs resume {run.id}" in notes) == (sent == signal.SIGINT)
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


def test_the_crawl_of_a_stalled_process_stops_before_its_host_is_free(store, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0.3")
    with Server({"*": listing(PLANETS)}) as site:
        urls = [f"--url={site.url(f'/{n}')}" for n in range(200)]
        with subprocess.Popen([*COMMAND, "expand", "Mars", "--allow-private", *urls]) as process:
            try:
                wait_until(lambda: len(site.log) > 2)
                family = descendants(process.pid)
                process.send_signal(signal.SIGSTOP)
                wait_until(lambda: not store.leases.resting("host/", 0))
                assert family and not any(map(alive, family))
            finally:
                process.kill()
