"""Checks of the set-up, each with its remedy. None of them sends a query to a paid or public engine."""

import asyncio
import os
import socket
from collections.abc import Iterator
from contextlib import aclosing
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from crawler import engines
from crawler.browser.setup import NO_SANDBOX, REMEDY, SANDBOX_REMEDY, find_chromium, named_browser
from crawler.urls import origin
from suchlike import settings
from suchlike.engine.runners import has_cluster
from suchlike.errors import SuchlikeError
from suchlike.store import Store
from suchlike.store.migrations import FORMAT_VERSION
from suchlike.store.tasks import QUEUES

Verdict = Literal["ok", "note", "FAILED"]


class Check(NamedTuple):
    verdict: Verdict
    subject: str
    advice: str


def examine() -> Iterator[Check]:
    try:
        with Store() as store:
            yield Check("ok", "store", f"{settings.redacted(store.url)}, format {FORMAT_VERSION}")
            yield from _cluster(store)
    except SuchlikeError as error:
        yield Check("FAILED", "store", str(error))
        yield from _cluster(None)
    yield from _search()
    yield _browser()


def _browser() -> Check:
    """Most crawls need none, so only one that was asked for can fail."""
    named = named_browser()
    verdict: Verdict = "FAILED" if named else "note"
    if not (program := find_chromium()):
        lack = f"Cannot use {named}." if named else "None on this machine."
        return Check(verdict, "browser", f"{lack} {REMEDY}")
    from crawler.browser.chromium import Chromium
    from crawler.browser.relay import NotRendered

    async def start() -> None:
        async with aclosing(Chromium(program, "suchlike")) as chromium, chromium.context():
            pass

    try:
        asyncio.run(start())
    except NotRendered as error:
        advice = SANDBOX_REMEDY if str(error) == NO_SANDBOX else "Name another in SUCHLIKE_BROWSER."
        return Check(verdict, "browser", f"{program} did not start. {advice}")
    return Check("ok", "browser", f"Crawls on this machine render pages built by scripts with {program}.")


def _cluster(store: Store | None) -> Iterator[Check]:
    try:
        if not (has_cluster(store) if store else settings.broker_url()):
            yield Check(
                "ok", "broker", "None is set, so jobs run here. SUCHLIKE_BROKER moves them to a cluster."
            )
            return
        from suchlike.engine import presence
        from suchlike.engine.runners.cluster import broker

        broker.oldest_waiting()
        answering = broker.answering_workers()
    except SuchlikeError as error:
        yield Check("FAILED", "broker", str(error))
        return
    yield Check("ok", "broker", settings.redacted(settings.broker_url() or ""))
    if not store:
        return
    counts = {queue: presence.live(store, queue) for queue in QUEUES}
    if missing := [queue for queue, count in counts.items() if not count]:
        remedy = "suchlike worker" + "".join(f" --queue {queue}" for queue in missing)
        yield Check(
            "FAILED", "workers", f"None serves {', '.join(missing)}. With these settings, run `{remedy}`."
        )
    elif not answering:
        yield Check("FAILED", "workers", "None answers on this broker. Give them the same SUCHLIKE_BROKER.")
    else:
        yield Check("ok", "workers", ", ".join(f"{count} for {queue}" for queue, count in counts.items()))
    if presence.live(store, "beat"):
        yield Check("ok", "beat", "Running.")
    else:
        yield Check("note", "beat", "Not running, so no concept starts by itself. Run `suchlike beat`.")


def _search() -> Iterator[Check]:
    names = engines.default_names(os.environ)
    try:
        settings.host_delay()
        created = {name: engines.create(name, os.environ) for name in names}
    except ValueError as error:
        yield Check("FAILED", "search", str(error))
        return
    if "searxng" in created:
        yield _searxng(created["searxng"].base_url)
    if "brave" in created:
        yield Check("ok", "search", "Brave has a key. It was not tried, since each query is charged.")
    if "duckduckgo" in created:
        advice = "DuckDuckGo and Wikipedia, which soon block. Set SUCHLIKE_SEARXNG_URL or SUCHLIKE_BRAVE_KEY."
        yield Check("note", "search", advice)
    if not os.environ.get("SUCHLIKE_CONTACT", "").strip():
        yield Check(
            "note", "contact", "Set SUCHLIKE_CONTACT to an address at which site owners can reach you."
        )


def _searxng(url: str) -> Check:
    parts = urlsplit(origin(url))
    try:
        socket.create_connection((parts.hostname, parts.port or 0), timeout=5).close()
    except OSError as error:
        return Check(
            "FAILED", "search", f"SearXNG at {url}: {error}. Start it, or correct SUCHLIKE_SEARXNG_URL."
        )
    return Check("ok", "search", f"SearXNG at {url} is listening. Its search.formats must include json.")
