"""Sending a run's answer and diff to its concept's outlets. Each place is noted as soon as it has them."""

import io
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from zoneinfo import ZoneInfo

from crawler.urls import origin
from suchlike.engine.runners import has_cluster
from suchlike.errors import LeaseLost, StoreError, SuchlikeError
from suchlike.formats.writing.files import format_of, write_file
from suchlike.formats.writing.formats import Export, write_json_lines
from suchlike.jobs.concepts import history
from suchlike.jobs.concepts.export import export_of
from suchlike.jobs.concepts.outlets import Outlets
from suchlike.jobs.registry import job_named
from suchlike.store import Store
from suchlike.store.concepts import Concept
from suchlike.store.deliveries import Delivery
from suchlike.store.runs import GOING, Run

# Seconds between attempts: about a day in all. A command stays only for the first.
PAUSES = (1, 60, 300, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)
LOOK_SECONDS = 2.0

logger = logging.getLogger("suchlike")


def send_after(store: Store, run: Run) -> None:
    """For the process that has seen a run through. On a cluster, a worker does the sending."""
    if not store.deliveries.find(run.id):
        return
    store.deliveries.hasten(run.id)
    if not (run.cluster and has_cluster(store)):
        _attempt(store, run.id)
        if (delivery := store.deliveries.find(run.id)) and delivery.error and delivery.attempts == 1:
            time.sleep(PAUSES[0])
            store.deliveries.hasten(run.id)
            _attempt(store, run.id)


def send_owed(store: Store) -> list[str]:
    """Try whatever is due, or was dropped by a process that died, and return what went wrong."""
    with store.leases.hold(["deliveries"], rest=LOOK_SECONDS * has_cluster(store)) as held:
        owed = store.deliveries.due(time.time()) if held else []
        for concept in store.concepts.all() if held else ():
            # One that was resumed or ranked again has a new answer.
            run = history.latest(store, concept) if concept.definition.get("outlets") else None
            if run and (delivery := store.deliveries.find(run.id)) and delivery.answer != run.answer:
                owed.append(run.id)
    return list(filter(None, (_attempt(store, run_id) for run_id in dict.fromkeys(owed))))


def _attempt(store: Store, run_id: str) -> str | None:
    if store.runs.is_running(run_id):
        return None
    with suppress(LeaseLost), store.leases.hold([f"deliver/{run_id}"]) as held:
        run, delivery = store.runs.find(run_id), store.deliveries.find(run_id)
        if not (held and run and delivery) or run.state in GOING:
            return None
        if delivery.answer != run.answer:
            store.deliveries.save(delivery := Delivery(run_id, run.answer))
        if delivery.due is None or delivery.due > time.time():
            return None
        concept, faults = store.concepts.find(run.concept or ""), []
        for place, send in _errands(store, concept, run) if concept and run.answer else ():
            if place in delivery.done:
                continue
            if fault := _fault_of(send):
                faults.append(fault)
            else:
                store.deliveries.save(delivery := replace(delivery, done=[*delivery.done, place]))
        again = bool(faults) and delivery.attempts < len(PAUSES)
        due = time.time() + PAUSES[delivery.attempts] if again else None
        outlook = "It will be tried again" if again else f"`suchlike runs resume {run_id}` tries again"
        error = f"Not delivered: {' '.join(faults)} {outlook}." if faults else None
        store.deliveries.save(replace(delivery, due=due, attempts=delivery.attempts + 1, error=error))
        return error and f"{run.concept}: {error}"
    return None


def _fault_of(send: Callable[[], None]) -> str | None:
    try:
        send()
    except (LeaseLost, StoreError):
        raise
    except (SuchlikeError, OSError) as error:
        return str(error)
    except Exception as error:
        logger.exception("A delivery failed")
        return f"{type(error).__name__}."
    return None


def _errands(store: Store, concept: Concept, run: Run) -> Iterator[tuple[str, Callable[[], None]]]:
    if not concept.definition.get("outlets"):
        return
    outlets, zone = Outlets(**concept.definition["outlets"]), ZoneInfo(concept.definition["timezone"])
    newest = history.latest(store, concept) or run

    def write(pattern: str, export: Callable[[], Export]) -> None:
        path, latest = (
            outlets.path(pattern, one.id, datetime.fromtimestamp(one.created, zone)) for one in (run, newest)
        )
        # A late attempt must not replace a newer run's file.
        if newest.id == run.id or path != latest:
            answer = export()
            if not (form := format_of(Path(pattern), answer.formats)):
                raise SuchlikeError(f"This answer cannot be written as {pattern}.")
            path.parent.mkdir(parents=True, exist_ok=True)
            write_file(answer, form, path)

    for pattern in outlets.output:
        yield f"output {pattern}", partial(write, pattern, lambda: job_named(run.job).export(store, run))
    if old := history.previous(store, run):
        change = cache(partial(history.change, store, old, run))
        for pattern in outlets.diff_output:
            yield f"diff {pattern}", partial(write, pattern, lambda: export_of(change()))
        if url := outlets.webhook:
            allow_private = bool(concept.definition["options"].get("allow_private"))
            yield "webhook", lambda: _post(url, run, change(), allow_private)


def _post(url: str, run: Run, change: history.Change, allow_private: bool) -> None:
    from crawler.posting import NotPosted, post

    write_json_lines([{"concept": run.concept} | vars(change)], body := io.BytesIO())
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(run.answer)}
    try:
        status = post(url, body.getvalue(), headers, allow_private=allow_private)
    except NotPosted as error:
        raise SuchlikeError(f"The webhook at {origin(url)} was not reached: {error}.") from None
    if not 200 <= status < 300:
        raise SuchlikeError(f"The webhook at {origin(url)} answered HTTP {status}.")
