import os
import re
import shutil
import subprocess
from contextlib import ExitStack

import httpx
import pytest
from selenium import webdriver

from suchlike.demo.server import example_web
from tests.harness import COMMAND


@pytest.fixture
def serve():
    """Starts `suchlike serve`, and gives a client for it."""
    with ExitStack() as stack:

        def started(*options):
            process = subprocess.Popen(
                [*COMMAND, "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True
            )
            stack.callback(stop, process)
            port = re.search(r":(\d+)/", process.stderr.readline())[1]
            return stack.enter_context(
                httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
            )

        yield started


def stop(process):
    process.terminate()
    assert "Traceback" not in process.communicate(timeout=30)[1]


@pytest.fixture
def example_sites(monkeypatch):
    with example_web() as search:
        monkeypatch.setenv("SUCHLIKE_SEARXNG_URL", search)
        yield


@pytest.fixture
def browser(tmp_path):
    chromium, driver = (shutil.which(name) for name in ("chromium", "chromedriver"))
    if not (chromium and driver):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("It needs chromium and chromedriver on PATH.")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    flags = "headless disable-gpu disable-quic no-first-run"
    flags += " disable-background-networking disable-component-update"
    for flag in [
        *flags.split(),
        "disable-sync",
        "disable-dev-shm-usage",
        *["no-sandbox"] * (os.geteuid() == 0),
    ]:
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.add_argument("--window-size=1100,900")
    options.add_experimental_option("prefs", {"download.default_directory": str(tmp_path)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        chrome.implicitly_wait(60)
        yield chrome
