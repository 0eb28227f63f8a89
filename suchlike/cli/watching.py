"""Waiting for a run: progress on a terminal, and what to do after Ctrl-C."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

import typer

from suchlike.cli.output import say
from suchlike.cli.summary import search_lines
from suchlike.engine.reports import collected, progress
from suchlike.engine.stopping import TERMINATED, Terminated, terminable
from suchlike.errors import StoreError, SuchlikeError
from suchlike.jobs.concepts.sending import send_after
from suchlike.jobs.registry import job_named
from suchlike.store import Store
from suchlike.store.runs import Run

REFRESH_SECONDS = 0.25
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
        with terminable(), _bars(store, run.id) if sys.stderr.isatty() else nullcontext():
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


@contextmanager
def _bars(store: Store, run_id: str) -> Iterator[None]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description:22}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    fetching, mining = bars.add_task("Pages collected", total=None), bars.add_task(run_id, total=None)
    ended = threading.Event()

    def follow() -> None:
        pause = REFRESH_SECONDS
        while not ended.wait(pause):
            with suppress(StoreError):
                began = time.monotonic()
                now = progress(store, run_id)
                # Counting a large run's pages is slow, and must not become the store's main work.
                pause = max(REFRESH_SECONDS, 10 * (time.monotonic() - began))
                total, readable = now.pages.total(), now.pages.total() - now.pages["failed"]
                bars.update(fetching, total=total or None, completed=total - now.pages["queued"])
                doing = f"{run_id}: {_DOING.get(now.stage or '', 'starting')}"
                bars.update(mining, total=readable or None, completed=now.pages["mined"], description=doing)

    thread = threading.Thread(target=follow, daemon=True)
    with bars:
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()
