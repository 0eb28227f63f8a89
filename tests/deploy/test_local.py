import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from deploy.local import CHECKOUT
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

LOGIN = "operator:fl0wer-pass"


@pytest.fixture
def local(tmp_path):
    def run(action, code=0):
        command = [sys.executable, "-m", "deploy.local", action, "--folder", tmp_path / "cluster"]
        done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, timeout=200)
        assert done.returncode == code, done.stderr
        return done.stdout + done.stderr

    yield run
    run("stop")


def processes(folder):
    leader = int((folder / "pid").read_text())
    return [leader, *descendants(leader)]


def addresses(folder):
    return re.findall(r"http://[\d.:]+", (folder / "ready").read_text())


def ask_flower(folder, path, login=LOGIN):
    answer = httpx.get(addresses(folder)[0] + path, auth=tuple(login.split(":")), timeout=30, trust_env=False)
    return answer.status_code, answer.text


def test_the_stack_starts_once_does_a_job_hides_its_passwords_and_stops(local, tmp_path, monkeypatch):
    folder = tmp_path / "cluster"
    monkeypatch.setenv("SUCHLIKE_FLOWER_AUTH", LOGIN)
    assert f"source {folder}/env" in local("start")
    leader = processes(folder)[0]
    assert "already running" in local("start")
    assert processes(folder)[0] == leader

    exported = dict(shlex.split(line)[1].split("=", 1) for line in (folder / "env").read_text().splitlines())
    for name, url in exported.items():
        monkeypatch.setenv(name, url)
    assert re.findall(r"^ok +(\w+)", suchlike("doctor").stdout, re.M) == [
        "store",
        "broker",
        "workers",
        "beat",
        "browser",
    ]
    pages = save_pages(tmp_path / "pages", {f"{n}.html": listing(PLANETS, f"Sky {n}") for n in range(3)})
    assert "Neptune" in str(suchlike_json("expand", "Mars", "Venus", "--pages", pages))

    with httpx.Client(base_url=f"{addresses(folder)[1]}/api/runs/last", trust_env=False) as web:
        web.post("/marks", json={"names": ["Neptune"], "right": False}).raise_for_status()
        web.post("/rerank").raise_for_status()
        wait_until(lambda: web.get(str(web.base_url).rstrip("/")).json()["state"] == "done")
        rows = web.get("/rows").json()["items"]
        assert len(rows) == len(PLANETS) - 1

    wait_until(lambda: "suchlike.rank" in ask_flower(folder, "/api/tasks")[1])
    assert ask_flower(folder, "/tasks", "operator:wrong")[0] == 401
    paths = ["/broker", "/api/tasks", "/api/workers?refresh=1", "/metrics"]
    answers = [ask_flower(folder, path) for path in paths]
    assert {status for status, _ in answers} == {200}
    running = [pid for pid in processes(folder) if alive(pid)]
    shown = [text for _, text in answers] + [Path(f"/proc/{pid}/cmdline").read_text() for pid in running]

    assert "has stopped" in local("stop")
    assert not list(filter(alive, running))
    assert "not running" in local("stop")
    shown += [log.read_text() for log in folder.glob("*.log")]
    for password in [LOGIN.partition(":")[2], *(urlsplit(url).password for url in exported.values())]:
        assert not [text for text in shown if password in text]
    assert folder.stat().st_mode & 0o077 == 0


def test_what_a_killed_supervisor_left_is_stopped_too(local, tmp_path):
    local("start")
    running = processes(tmp_path / "cluster")
    os.kill(running[0], signal.SIGKILL)
    wait_until(lambda: not alive(running[0]))
    local("stop")
    assert not list(filter(alive, running))


def test_a_service_that_cannot_start_is_named_and_the_rest_are_stopped(local, tmp_path, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_FLOWER_AUTH", "no-colon")
    said = local("start", code=1)
    assert "flower did not start" in said
    assert "must be user:password" in said
    with pytest.raises(ProcessLookupError):
        os.killpg(processes(tmp_path / "cluster")[0], 0)
