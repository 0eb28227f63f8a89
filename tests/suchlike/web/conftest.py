import os
import shutil

import pytest
from selenium import webdriver

from suchlike.demo.server import example_web


@pytest.fixture
def example_sites(monkeypatch):
    with example_web() as search:
        monkeypatch.setenv("SUCHLIKE_SEARXNG_URL", search)
        yield


@pytest.fixture
def browser(chrome, tmp_path):
    """The shared browser, as if newly opened."""
    chrome.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    yield chrome
    chrome.get("about:blank")
    chrome.execute_cdp_cmd("Network.clearBrowserCookies", {})
    chrome.execute_cdp_cmd("Security.setIgnoreCertificateErrors", {"ignore": False})


@pytest.fixture(scope="package")
def chrome():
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
    options.add_argument("--no-proxy-server")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        chrome.implicitly_wait(40)
        yield chrome
