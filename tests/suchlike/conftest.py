import os
import re
import secrets
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from suchlike.store import Store
from tests.fork_server import forking_python
from tests.harness import PLANETS, command, is_setting, listing, save_pages

USUAL = {"SUCHLIKE_HOST_DELAY": "0", "SUCHLIKE_PATIENCE": "2"}


@pytest.fixture(autouse=True)
def quick_crawls(isolated, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0")


@pytest.fixture(scope="session")
def fork_client():
    own = {name: value for name, value in os.environ.items() if not is_setting(name)}
    with forking_python(own | USUAL | {"OPENBLAS_NUM_THREADS": "1"}) as path:
        yield path


@pytest.fixture(autouse=True)
def quick_starts(fork_client, monkeypatch):
    """A module that looks at this process's children overrides this."""
    monkeypatch.setattr(sys, "executable", fork_client)


@pytest.fixture
def store():
    with Store() as opened:
        yield opened


@pytest.fixture(params=["sqlite", "mongodb"])
def either_store(request, monkeypatch):
    if request.param == "mongodb":
        url = request.getfixturevalue("mongo").url_of(f"t{secrets.token_hex(6)}")
        monkeypatch.setenv("SUCHLIKE_STORE", url)
    with Store() as opened:
        yield opened


@pytest.fixture
def planet_pages(tmp_path):
    pages = {
        "a.example/index.html": listing(PLANETS),
        "b.example/planets.php?page=1": listing(PLANETS[1:], "Worlds"),
        "c.example/fruit": listing(["Apple", "Pear", "Plum", "Fig"], "Fruit"),
    }
    return save_pages(tmp_path / "pages", pages)


@pytest.fixture
def serve():
    """Starts `suchlike serve`, and gives a client for it."""
    with ExitStack() as stack:
        yield lambda *options: stack.enter_context(serving(*options))


@contextmanager
def serving(*options):
    process = subprocess.Popen(
        [*command(), "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True
    )
    try:
        port = re.search(r":(\d+)/", process.stderr.readline())[1]
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
            yield client
    finally:
        stop(process)


def stop(process):
    process.terminate()
    assert "Traceback" not in process.communicate(timeout=30)[1]
