"""Which browser is used, and when it may go without its sandbox."""

import os
import sys

import pytest

from crawler.browser.setup import find_chromium
from suchlike.engine.diagnosis import examine


def program(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def browser_check():
    return next(check for check in examine() if check.subject == "browser")


def test_a_named_browser_is_used_and_no_other_stands_in(tmp_path, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_BROWSER", str(tmp_path / "my browser"))
    assert (find_chromium(), browser_check().verdict) == (None, "FAILED")
    assert program(tmp_path / "my browser") == find_chromium()


@pytest.mark.parametrize(
    ("platform", "folder", "place"),
    [
        ("darwin", "HOME", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        (sys.platform, "PROGRAMFILES(X86)", "Microsoft/Edge/Application/msedge.exe"),
    ],
)
def test_a_browser_is_found_where_its_installer_put_it(platform, folder, place, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(folder, str(tmp_path))
    monkeypatch.setattr(sys, "platform", platform)
    assert program(tmp_path / place) == find_chromium()


def test_a_user_loses_the_sandbox_only_by_asking(tmp_path, monkeypatch):
    # As on a machine that allows neither kind of sandbox.
    command = f'exec "{find_chromium()}" --disable-namespace-sandbox --disable-setuid-sandbox "$@"'
    monkeypatch.setenv("SUCHLIKE_BROWSER", program(tmp_path / "chromium", command))
    monkeypatch.delenv("SUCHLIKE_BROWSER_SANDBOX", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    check = browser_check()
    assert check.verdict == "FAILED" and "SUCHLIKE_BROWSER_SANDBOX" in check.advice
    monkeypatch.setenv("SUCHLIKE_BROWSER_SANDBOX", "optional")
    assert browser_check().verdict == "ok"
