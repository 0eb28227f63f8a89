"""Pages to mine, and the command to mine them with."""

import io
import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from suchlike.cli import main
from suchlike.engine.children import reply
from suchlike.engine.jobs import Answer, JobState, Parts
from suchlike.engine.requests import Caller
from suchlike.jobs.registry import job_named
from tests.servers import Reply

ROOT = Path(__file__).parents[1]
PLANETS = ["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"]
COMMAND = [sys.executable, "-m", "suchlike"]
PASSWORD = "s3cret-of-the-servers"
# Commands that only read or edit the store. Starting Python would be most of their cost.
BRIEF = ("runs list", "runs show", "runs diff", "concept add", "concept list", "catalogue", "why", "mark")


def is_setting(variable):
    return variable.startswith("SUCHLIKE_") or variable.lower().endswith("_proxy")


def command():
    """As `COMMAND`, but through the fork server where a test has one."""
    return [sys.executable, *COMMAND[1:]]


def listing(names, title="Planets"):
    items = "".join(f'<li><a href="/wiki/{name}">{name}</a></li>' for name in names)
    return f"<html><head><title>{title}</title></head><body><h1>{title}</h1><ul>{items}</ul></body></html>"


def save_pages(folder, pages):
    for name, page in pages.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page if isinstance(page, bytes) else page.encode())
    return folder


def searxng(hits):
    """A route that answers each query with the URLs that `hits` gives for it, ten to a page."""

    def answer(visit):
        start = (int(visit.query["pageno"]) - 1) * 10
        results = [{"url": url, "title": "A hit"} for url in hits(visit.query["q"])[start : start + 10]]
        return Reply(json.dumps({"results": results}), content_type="application/json")

    return answer


def suchlike(*arguments, code=0, **options):
    """Brief commands run in this process, unless given `options`, a broker or a thread of their own."""
    words = list(map(str, arguments))
    is_plain = not (options or os.environ.get("SUCHLIKE_BROKER"))
    if (
        is_plain
        and " ".join(words).startswith(BRIEF)
        and threading.current_thread() is threading.main_thread()
    ):
        done = _in_process(words)
    else:
        done = subprocess.run([*command(), *words], capture_output=True, timeout=150, **options)
    done.stderr = done.stderr.decode()
    done.stdout = done.stdout.decode(errors="surrogateescape")
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def _in_process(words):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        for name, value in {"argv": ["suchlike", *words], "stdout": out, "stderr": err}.items():
            patch.setattr(sys, name, value)
        main()
    return subprocess.CompletedProcess(words, ended.value.code, out.buffer.getvalue(), err.buffer.getvalue())


def suchlike_json(*arguments):
    return json.loads(suchlike(*arguments, "--format", "json").stdout)


def add_concept(folder, urls, schedule, more=""):
    text = f"name = 'planets'\nseeds = ['Mars', 'Venus']\nallow_private = true\nurls = {urls}\n"
    (folder / "planets.toml").write_text(f"{text}schedule = '{schedule}'\n{more}")
    suchlike("concept", "add", folder / "planets.toml")


def make_due(store):
    concept = store.concepts.get("planets")
    store.concepts.save(concept.name, concept.definition, time.time() - 1)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.03)
    return value


def descendants(pid):
    found = [
        int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in _read(path).split()
    ]
    return found + [grandchild for child in found for grandchild in descendants(child)]


def alive(pid):
    status = _read(Path(f"/proc/{pid}/stat"))
    return bool(status) and status.rpartition(") ")[2][0] != "Z"


def _read(path):
    try:
        return path.read_text()
    except OSError:
        return ""


def new_run(store, job, **options):
    return job_named(job).start(store, job_named(job).request.checked(options, Caller("python")))


def finish(store, run):
    return job_named(run.job).finish(store, run)


def echo(orders):
    """A child that says whether its standard input is the null device."""
    for order in orders:
        reply([order, os.path.samestat(os.fstat(0), Path(os.devnull).stat())])


def children_named(pid, module):
    return [child for child in descendants(pid) if module in _read(Path(f"/proc/{child}/cmdline"))]


def ask_for_parts(store, run):
    """A job's step, whose answer is the processes that gathered its parts in the folder $PARTS."""
    if not (parts := list(Path(os.environ["PARTS"]).glob("part*"))):
        return Parts(JobState(), range(9))
    return Answer([(True, int(part.read_text())) for part in parts])


def note_process(store, run, number):
    Path(os.environ["PARTS"], f"part{number}").write_text(str(os.getpid()))
