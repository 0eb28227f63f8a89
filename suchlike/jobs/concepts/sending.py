"""Sending a run's answer and diff to its concept's outlets. Each place is noted as soon as it has them."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from zoneinfo import ZoneInfo

from extractor.messages import _, joined
from suchlike.engine.runners import has_cluster
from suchlike.errors import LeaseLost, StoreError, SuchlikeError
from suchlike.formats.writing.files import format_of, write_file
from suchlike.formats.writing.formats import Export
from suchlike.jobs.concepts import history
from suchlike.jobs.concepts.export import export_of
from suchlike.jobs.concepts.outlets import Outlets
from suchlike.jobs.concepts.webhook import post_change
from suchlike.jobs.registry import job_named
from suchlike.store import Store
from suchlike.store.concepts import Concept, concept_id
from suchlike.store.database import Between
from suchlike.store.deliveries import Delivery
from suchlike.store.runs import GOING, Run

# Seconds between attempts: about a day in all. A command stays only for the first.
PAUSES = (1, 60, 300, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)
LOOK_SECONDS = 2.0
# How long a command waits for another process that sends for its concept: enough for a post to time out.
TURN_SECONDS = 120.0
_WEBHOOK = "webhook"

logger = logging.getLogger("suchlike")


def send_after(store: Store, run: Run) -> None:
    """For the process that has seen a run through. On a cluster, a worker does the sending."""
    if not store.deliveries.find(run.id):
        return
    store.deliveries.hasten(run.id)
    if not (run.cluster and has_cluster(store)):
        _attempt(store, run.id, wait=TURN_SECONDS)
        if (delivery := store.deliveries.find(run.id)) and delivery.error and delivery.attempts == 1:
            time.sleep(PAUSES[0])
            store.deliveries.hasten(run.id)
            _attempt(store, run.id, wait=TURN_SECONDS)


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


def _attempt(store: Store, run_id: str, *, wait: float = 0.0) -> str | None:
    """One process at a time sends for a concept, so that its posts keep their order."""
    if not (run := store.runs.find(run_id)) or run.state in GOING:
        return None
    lease = f"deliver/{concept_id(run.concept or '')}"
    with suppress(LeaseLost), store.leases.wait_for(lease, wait) as held:
        if not (held and (run := store.runs.find(run_id))) or run.state in GOING:
            return None
        if not ((delivery := _delivery_of(store, run)) and _is_due(delivery)):
            return None
        pending = store.deliveries.pending()
        queue = [one for one in reversed(store.runs.newest(concept=run.concept)) if one.id in pending]
        earlier = (one for one in queue if one.created < run.created and one.answer)
        obstacle = next(filter(None, (_send(store, one) for one in earlier)), None)
        if not _send(store, run, obstacle):
            for later in (one for one in queue if one.created > run.created):
                store.deliveries.hasten(later.id)
        error = store.deliveries.trouble(run_id)
        return error and f"{run.concept}: {error}"
    return None


def _delivery_of(store: Store, run: Run) -> Delivery | None:
    """A new answer is owed afresh."""
    if (delivery := store.deliveries.find(run.id)) and delivery.answer != run.answer:
        store.deliveries.save(delivery := Delivery(run.id, run.answer))
    return delivery


def _is_due(delivery: Delivery) -> bool:
    return delivery.due is not None and delivery.due <= time.time()


def _send(store: Store, run: Run, obstacle: str | None = None) -> str | None:
    """Try each place that lacks the answer. If its post failed and will be tried again, return why.

    With an `obstacle`, which is such a failure of an earlier run, the post waits however long that takes.
    """
    if not (delivery := _delivery_of(store, run)):
        return None
    concept, faults, is_overtaken = store.concepts.find(run.concept or ""), {}, False
    for place, send in _senders(store, concept, run) if concept and run.answer else ():
        if place in delivery.done:
            continue
        if place == _WEBHOOK and _newer_was_posted(store, run):
            is_overtaken = True
        elif fault := (obstacle if place == _WEBHOOK else None) or _fault_of(send):
            faults[place] = fault
        else:
            store.deliveries.save(delivery := replace(delivery, done=[*delivery.done, place]))
    if not faults:
        delivery = replace(delivery, due=None, attempts=delivery.attempts + 1)
    # A try ahead of its time, for a later run's sake, does not use one up.
    elif _is_due(delivery):
        again = delivery.attempts < len(PAUSES) or (obstacle and _WEBHOOK in faults)
        due = time.time() + PAUSES[min(delivery.attempts, len(PAUSES) - 1)] if again else None
        delivery = replace(delivery, due=due, attempts=delivery.attempts + 1)
    outlook = (
        _("It will be tried again.")
        if delivery.due
        else _("`suchlike runs resume {run}` tries again.", run=run.id)
    )
    notes = [_("Not delivered: {why}", why=joined([*faults.values(), outlook]))] * bool(faults)
    notes += [_("Its diff is not posted, since a newer run's has been.")] * is_overtaken
    store.deliveries.save(replace(delivery, error=joined(notes) or None))
    return faults.get(_WEBHOOK) if delivery.due else None


def _newer_was_posted(store: Store, run: Run) -> bool:
    newer = store.runs.newest(concept=run.concept, created=Between(above=run.created))
    return any(_WEBHOOK in sent.done for one in newer if (sent := store.deliveries.find(one.id)))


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


def _senders(store: Store, concept: Concept, run: Run) -> Iterator[tuple[str, Callable[[], None]]]:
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
            started = datetime.fromtimestamp(run.created, zone)
            yield (
                _WEBHOOK,
                lambda: post_change(store, url, run, started, change(), allow_private=allow_private),
            )
