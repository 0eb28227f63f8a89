"""How far a run has come, and what it read."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, get_args

from crawler import engines
from crawler.browser.setup import NEEDS_BROWSER, REMEDY
from extractor.messages import _, joined, listing
from suchlike.engine.collect.targets import OVER_BUDGET
from suchlike.engine.sources import Sources
from suchlike.engine.waiting import is_unattended
from suchlike.results import Collected, FailedPage, RunLine, SearchReport
from suchlike.store import Store
from suchlike.store.database import OneOf
from suchlike.store.frontier import MISSING, FrontierEntry, Role
from suchlike.store.runs import Run
from suchlike.store.searches import ANSWERED, StoredSearch
from suchlike.store.tasks import public_name

_ADVICE = {
    "private address": _(
        "Such addresses need a new run with --allow-private (in a concept file, allow_private = true)."
    ),
    "DNS": _("Check the network, or set https_proxy and http_proxy."),
    NEEDS_BROWSER: _(REMEDY),
}
MAX_FAILURES_NAMED = 1000
# Asking again would only get the same answer.
_FINAL = {
    *MISSING,
    OVER_BUDGET,
    "not HTML",
    "robots.txt",
    "too large",
    "bad URL",
    "not http(s)",
    "private address",
}
_NOT_SITEMAPS = OneOf([role for role in get_args(Role) if role != "sitemap"])
_UNREAD = OneOf(["failed", "queued"])
# A shop need have no robots.txt or sitemap.xml, and many servers refuse a file that they lack.
_GUESSED: dict[str, Any] = {"role": "sitemap", "depth": 0, "cause": OneOf([*MISSING, "HTTP 401", "HTTP 403"])}
# Nor is it a failure that a page which nothing links to any more says that it is gone.
_CONFIRMED: dict[str, Any] = {"role": "recheck", "cause": OneOf(MISSING)}


@dataclass(frozen=True)
class Progress:
    """`stage` is that of the tasks in hand, and `pages` counts the run's pages by state."""

    stage: str | None
    pages: Counter[str]


def progress(store: Store, run_id: str) -> Progress:
    task = store.tasks.first(run_id)
    stage = "crawl" if store.slots.of_run(run_id, 1) else public_name(task.stage) if task else None
    return Progress(stage, store.frontier.tally(run_id, "state"))


def state_of(store: Store, run: Run) -> str:
    """The stored state, unless the run has work that no process is doing: then "queued" or "stopped"."""
    idle = run.state == "running" and is_unattended(store, run)
    return run.state if not idle else "queued" if run.cluster else "stopped"


def describe(store: Store, run: Run) -> RunLine:
    return RunLine(
        run=run.id,
        started=datetime.fromtimestamp(run.created).astimezone().isoformat(timespec="seconds"),
        job=run.job,
        state=state_of(store, run),
        rows=store.rows.count(run, only_accepted=True) if run.answer else None,
        concept=run.concept,
        about=run.about,
        error=run.error,
    )


def notices(run: Run) -> Iterator[str]:
    for name in Sources.of(run).engines:
        with suppress(ValueError):
            if notice := engines.create(name, os.environ).notice:
                yield _(notice)


def collected(store: Store, run_id: str) -> Collected:
    read = store.frontier.tally(run_id, "origin", state="mined") + store.frontier.tally(
        run_id, "origin", state="ready"
    )
    failed = _causes(store, run_id)
    again = store.frontier.part(run_id, MAX_FAILURES_NAMED, **retried(store, run_id)) if failed else []
    named = OneOf(sorted(failed.keys() - {OVER_BUDGET, "not HTML"}))
    others = (
        store.frontier.part(run_id, MAX_FAILURES_NAMED, state="failed", cause=named) if named.values else []
    )
    failures = {
        entry.id: FailedPage(entry.source, entry.cause or "", False)
        for entry in others
        if not (is_wrong_guess(entry) or (entry.role == "recheck" and entry.cause in MISSING))
    }
    failures |= {
        entry.id: FailedPage(entry.source, entry.cause or "", True)
        for entry in again
        if not is_wrong_guess(entry)
    }
    return Collected(
        fetched=read["fetched"],
        reused=read["reused"],
        files=read["file"],
        used=store.findings.count(run_id),
        failed=dict(sorted(failed.items(), key=lambda pair: (-pair[1], pair[0]))),
        searches=[
            SearchReport(search.engine, search.query, search.outcome, search.found, search.note)
            for search in store.searches.of_run(run_id)
            if search.outcome
        ],
        failures=sorted(failures.values(), key=lambda page: (not page.retry, page.source))[
            :MAX_FAILURES_NAMED
        ],
    )


def _causes(store: Store, run_id: str) -> dict[str, int]:
    causes = store.frontier.tally(run_id, "cause", state=_UNREAD)
    if causes.keys() & _GUESSED["cause"].values:
        for expected in (_GUESSED, _CONFIRMED):
            causes -= store.frontier.tally(run_id, "cause", state="failed", **expected)
    return {cause: n for cause, n in causes.items() if cause}


def is_wrong_guess(entry: FrontierEntry) -> bool:
    return (entry.role, entry.depth) == ("sitemap", 0) and entry.cause in _GUESSED["cause"].values


def retried(store: Store, run_id: str) -> dict[str, Any]:
    """Which of the run's pages are worth asking for again, as conditions on them."""
    return {"state": _UNREAD, "origin": None, "cause": OneOf(sorted(_causes(store, run_id).keys() - _FINAL))}


def gaps(store: Store, run_id: str) -> tuple[int, list[StoredSearch]]:
    """How many pages, and which searches, may yet give more."""
    searches = [search for search in store.searches.of_run(run_id) if search.outcome != ANSWERED]
    return store.frontier.count(run_id, **retried(store, run_id)), searches


def has_unread_pages(store: Store, run: Run) -> bool:
    """Whether a later run may well read pages that this one did not."""
    causes = [*retried(store, run.id)["cause"].values, OVER_BUDGET]
    return bool(store.frontier.count(run.id, state="failed", cause=OneOf(causes)))


def can_improve(store: Store, run: Run) -> bool:
    """Whether resuming a finished run has anything to do."""
    return bool(run.error) or any(gaps(store, run.id))


def none_read(failed: dict[str, int]) -> str:
    causes = listing(_("{count} {cause}", count=count, cause=_(cause)) for cause, count in failed.items())
    advice = [said for cause, said in _ADVICE.items() if any(cause in own for own in failed)]
    return joined([_("No page could be read: {causes}.", causes=causes), *advice])


def why_no_pages(store: Store, run: Run) -> str | None:
    """Why the run could not do its job, if that is so."""
    if store.frontier.part(run.id, 1, state=OneOf(["mined", "ready"]), role=_NOT_SITEMAPS):
        return None
    report = collected(store, run.id)
    if report.failed:
        return none_read(report.failed)
    if refused := [search for search in report.searches if search.outcome != ANSWERED]:
        outcomes = listing(
            dict.fromkeys(_("{name}: {text}", name=one.engine, text=_(one.outcome)) for one in refused)
        )
        return _(
            "The search gave no pages ({outcomes}). Try other words, or `suchlike runs resume {run}` "
            "later. Or set SUCHLIKE_SEARXNG_URL or SUCHLIKE_BRAVE_KEY, or give pages with --url or "
            "--pages.",
            outcomes=outcomes,
            run=run.id,
        )
    return None if report.searches else _("No page could be read: the folder holds no files.")
