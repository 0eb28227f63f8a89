"""The mine stage: ready pages become findings."""

import faulthandler
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from w3lib.encoding import html_encoding

from crawler.urls import host
from extractor.decoding import decode
from extractor.markup import BlockedPage, UnreadablePage, check_html
from suchlike.engine.collect.admission import LinkCollector
from suchlike.engine.collect.arrivals import failure_for_now
from suchlike.engine.collect.files import modified, read_file
from suchlike.engine.collect.links import address, same_site_links
from suchlike.engine.collect.sitemaps import read_sitemap
from suchlike.engine.document import Document
from suchlike.engine.jobs import Reader
from suchlike.engine.sources import Sources
from suchlike.errors import LeaseLost, RefusedWrite, StoreError
from suchlike.store import Store
from suchlike.store.database import Row
from suchlike.store.frontier import (
    CRASHED,
    LACKS_DATA,
    LACKS_DATA_HEADER,
    MAX_ATTEMPTS,
    MISSING,
    REFUSED,
    FrontierEntry,
    entry_id,
    failure,
)
from suchlike.store.links import Link
from suchlike.store.pages import StoredPage
from suchlike.store.runs import Run
from suchlike.store.serialisation import MAX_BLOB_BYTES, to_blob
from suchlike.store.tasks import Task

# The largest page allowed takes a few seconds. One that takes this long ends its process.
PAGE_SECONDS = 60

logger = logging.getLogger(__name__)


def mine(store: Store, run: Run, task: Task, *, reader: Reader) -> None:
    """Mine those of the task's pages that are ready.

    If a process has died on this batch, each page is mined alone with its tries counted beforehand,
    which finds the culprit and spares its batch-mates.
    """
    entries = [entry for entry in store.frontier.get(task.part) if entry.state == "ready"]
    if not task.attempts:
        _mine_together(store, run, reader, entries)
        return
    for entry in entries:
        if 1 + entry.attempts >= MAX_ATTEMPTS:
            store.frontier.change("ready", {entry.id: failure(CRASHED)})
        else:
            store.frontier.change("ready", {entry.id: {"attempts": entry.attempts + 1}})
            try:
                _mine_together(store, run, reader, [entry])
            except BaseException:
                # Only a try that ends in death counts.
                store.frontier.change("ready", {entry.id: {"attempts": entry.attempts}})
                raise


def load(entry: FrontierEntry, page: StoredPage | None) -> Document:
    if entry.file:
        seen = modified(entry.file)
        document = Document(entry.source, entry.host, decode(read_file(entry.file)), entry.source, seen)
    elif page:
        markup = decode(page.body, page.headers.get("content-type"))
        site = host(page.final_url) or entry.host
        charset = html_encoding(page.headers.get("content-type"), page.body)
        source = page.final_url.partition("#")[0] if entry.origin != "file" else page.final_url
        document = Document(source, site, markup, entry.source, entry.seen or 0.0, page.headers, charset)
    else:
        raise UnreadablePage("no longer stored")
    check_html(document.markup)
    return document


def _mine_together(store: Store, run: Run, reader: Reader, entries: list[FrontierEntry]) -> None:
    read, follow = reader(run), Sources.of(run).follow
    collector = LinkCollector(store, run)
    findings: dict[str, bytes] = {}
    navigation: dict[str, bytes] = {}
    changes: dict[str, Row] = {}
    for entry, page in zip(entries, store.pages.each([entry.page for entry in entries]), strict=True):
        try:
            if page and entry.role == "sitemap":
                navigation[entry.id] = _blob(read_sitemap(page.body, entry.source))
                changes[entry.id] = {"state": "mined", "attempts": 0, "final": page.final_url}
                continue
            document = load(entry, page)
            with time_limit():
                found = read(document)
                follows = entry.depth < follow and entry.origin != "file" and entry.role != "recheck"
                links = (
                    same_site_links(document.parsed, document.source, page.headers)
                    if page and follows
                    else []
                )
            collector.add(
                [Link(address(url), "link", entry.depth + 1, priority=entry.depth + 1) for url in links]
            )
            if found and found.navigation:
                navigation[entry.id] = _blob(found.navigation)
            if found and found.findings is not None:
                findings[entry_id(run.id, found.key)] = _blob(found.findings)
            changes[entry.id] = {
                "state": "mined",
                "attempts": 0,
                "seen": document.seen,
                "final": document.source,
            }
            if LACKS_DATA_HEADER in document.headers and (not found or found.findings is None):
                cause = document.headers[LACKS_DATA_HEADER]
                changes[entry.id] |= failure(cause) if cause in MISSING else {"cause": LACKS_DATA}
        except BlockedPage as error:
            changes[entry.id] = failure_for_now(store, entry, str(error))
        except UnreadablePage as error:
            changes[entry.id] = failure(str(error))
        except RefusedWrite:
            changes[entry.id] = failure(REFUSED)
        except (StoreError, LeaseLost):
            raise
        except Exception as error:
            logger.info("Could not mine %s", entry.source, exc_info=True)
            changes[entry.id] = failure(f"mining error ({type(error).__name__})")
    collector.prune()
    store.navigation.save(run.id, navigation)
    store.findings.save(run, findings)
    store.frontier.change("ready", changes)


def _blob(value: object) -> bytes:
    if len(blob := to_blob(value)) > MAX_BLOB_BYTES:
        raise UnreadablePage("too large")
    return blob


@contextmanager
def time_limit() -> Iterator[None]:
    # Unlike a signal handler, this also stops a parser or a pattern that is stuck in C.
    faulthandler.dump_traceback_later(PAGE_SECONDS, exit=True, file=_nowhere())
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)
