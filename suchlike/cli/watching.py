"""Waiting for a run: progress on a terminal, and what to do after Ctrl-C."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta

import typer

from suchlike.cli.output import say
from suchlike.cli.summary import search_lines
from suchlike.engine.reports import collected, progress
from suchlike.engine.sources import Sources
from suchlike.engine.stopping import TERMINATED, Terminated, terminable
from suchlike.errors import StoreError, SuchlikeError
from suchlike.jobs.concepts.sending import send_after
from suchlike.jobs.registry import job_named
from suchlike.results import AdditionProgress
from suchlike.store import Store
from suchlike.store.runs import Run

REFRESH_SECONDS = 0.25
# Where there is no terminal, a corpus's progress is a line this often.
LINE_SECONDS = 10.0
INTERRUPTED = 130
_DOING = {
    "search": "searching",
    "crawl": "fetching",
    "mine": "mining",
    "gather": "gathering",
    "rank": "gathering",
}


def wait_for(store: Store, run: Run) -> Run:
    try:
        shown = _bars if sys.stderr.isatty() else _lines if run.job == "corpus" else None
        with terminable(), shown(store, run) if shown else nullcontext():
            run = job_named(run.job).finish(store, run)
            send_after(store, run)
            return run
    except KeyboardInterrupt as interruption:
        if run.cluster:
            say(f"The cluster goes on with the run. `suchlike runs cancel {run.id}` stops it.")
        else:
            say(f"Stopped. Nothing stored is lost: `suchlike runs resume {run.id}` goes on from here.")
        raise typer.Exit(TERMINATED if isinstance(interruption, Terminated) else INTERRUPTED) from None
    except StoreError:
        raise
    except SuchlikeError:
        say(*search_lines(collected(store, run.id)))
        raise


def pace_of(now: AdditionProgress) -> str:
    going = f", {now.pages_per_second:,.0f} a second, {timedelta(seconds=now.seconds_left or 0)} left"
    return f"{now.done:.0%}, {now.pages:,} pages" + going * (now.seconds_left is not None)


@contextmanager
def _lines(store: Store, run: Run) -> Iterator[None]:
    from suchlike.jobs.corpus.listing import progress_of

    with _following(lambda: say(f"Run {run.id}: {pace_of(progress_of(store, run))}"), LINE_SECONDS):
        yield


@contextmanager
def _bars(store: Store, run: Run) -> Iterator[None]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from suchlike.jobs.corpus.listing import progress_of

    columns = (
        TextColumn("{task.description:22}"),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        TimeElapsedColumn(),
    )
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    fetching = bars.add_task("Pages collected", total=None, count="", visible=Sources.of(run).names_pages)
    mining = bars.add_task(run.id, total=None, count="")

    def update() -> None:
        now = progress(store, run.id)
        total, readable, mined = (
            now.pages.total(),
            now.pages.total() - now.pages["failed"],
            now.pages["mined"],
        )
        collected_ = total - now.pages["queued"]
        bars.update(fetching, total=total or None, completed=collected_, count=f"{collected_}/{total or '?'}")
        if (adding := progress_of(store, run)).pages:
            bars.update(
                mining,
                total=1,
                completed=adding.done,
                description=f"{run.id}: indexing",
                count=pace_of(adding),
            )
        else:
            doing = f"{run.id}: {_DOING.get(now.stage or '', 'starting')}"
            bars.update(
                mining,
                total=readable or None,
                completed=mined,
                description=doing,
                count=f"{mined}/{readable or '?'}",
            )

    with bars, _following(update, REFRESH_SECONDS):
        yield


@contextmanager
def _following(look: Callable[[], None], seconds: float) -> Iterator[None]:
    ended = threading.Event()

    def follow() -> None:
        pause = seconds
        while not ended.wait(pause):
            with suppress(StoreError):
                began = time.monotonic()
                look()
                # Counting a large run's pages is slow, and must not become the store's main work.
                pause = max(seconds, 10 * (time.monotonic() - began))

    (thread := threading.Thread(target=follow, daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
