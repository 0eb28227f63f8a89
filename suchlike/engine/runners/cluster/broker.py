"""The Celery application, and the messages that tell workers which stored tasks to do."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

from kombu.entity import Exchange, Queue
from kombu.exceptions import KombuError
from redis.exceptions import RedisError

from suchlike import settings
from suchlike.engine.runners.cluster.application import Application, Loader
from suchlike.engine.runners.cluster.broker_url import connection_settings
from suchlike.errors import BrokerError, UsageError
from suchlike.store import Store
from suchlike.store.runs import Run
from suchlike.store.tasks import QUEUE_OF, QUEUES, Task, public_name

_SENT = "suchlike_sent"
# Deployed autoscalers know it by this name.
SLOTS_LIST = "lanes"
_UNTRUSTED = (
    "SUCHLIKE_BROKER must name the host as its certificate does. "
    "For a private authority, add ?ssl_ca_certs=FILE or set SSL_CERT_FILE."
)
_CONFIG = {
    "accept_content": ["json"],
    "task_serializer": "json",
    "task_default_queue": "rank",
    # Flower shows the length of those that are declared.
    "task_queues": [Queue(name, Exchange(name), name) for name in QUEUES],  # type: ignore[no-untyped-call]
    "task_ignore_result": True,
    # The store knows what is undone, so a message may be lost or doubled. Late acks would only make a
    # page that kills its worker come back for ever, and a long task start twice.
    "task_acks_late": False,
    "task_publish_retry_policy": {"max_retries": 1},
    "broker_connection_max_retries": None,
    "broker_connection_retry_on_startup": True,
    # A short task must not wait in one worker behind a long one.
    "worker_disable_prefetch": True,
    "worker_prefetch_multiplier": 1,
    "worker_cancel_long_running_tasks_on_connection_loss": False,
    # A spawned process's imports can outlast the 4 seconds after which Celery would kill it.
    "worker_proc_alive_timeout": 60,
    "worker_send_task_events": True,
    "task_send_sent_event": True,
}


def celery_app() -> Application:
    if not (url := settings.broker_url()):
        raise UsageError(
            "This needs a cluster. Set SUCHLIKE_BROKER=redis://... and SUCHLIKE_STORE=mongodb://..."
        )
    return _app_for(json.dumps(connection_settings(url)))


@cache
def _app_for(connection: str) -> Application:
    """`connection` is JSON, so that it can be a key."""
    app = Application("suchlike", loader=Loader, set_as_current=False)
    app.conf.update(_CONFIG | json.loads(connection))
    return app


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except (KombuError, RedisError, OSError) as error:
        shown = settings.redacted(settings.broker_url() or "")
        cause = str(error).rstrip(".")
        advice = _UNTRUSTED if "CERTIFICATE_VERIFY_FAILED" in cause else "Check SUCHLIKE_BROKER and Redis."
        raise BrokerError(f"Cannot use the broker {shown}: {cause}. {advice}") from None


def send(store: Store, run: Run, tasks: Sequence[Task]) -> None:
    """The arguments beside the task's id are there for whoever watches Flower."""
    if not tasks:
        return
    app, now = celery_app(), time.time()
    store.tasks.mark_sent([task.id for task in tasks], now)
    with _guarded(), app.producer_or_acquire() as producer:
        for task in tasks:
            app.send_task(
                f"suchlike.{public_name(task.stage)}",
                [task.id],
                {"concept": run.concept or f"({run.job})", "run": run.id},
                queue=QUEUE_OF[task.stage],
                headers={_SENT: now},
                producer=producer,
                ignore_result=True,
            )


def report_crawling(run: Run, done: str) -> None:
    """Crawling is no task, so Flower is sent one that only says what was done."""
    labels = {"concept": run.concept or f"({run.job})", "run": run.id}
    with _guarded():
        celery_app().send_task(
            "suchlike.crawl", [done], labels, queue="crawl", headers={_SENT: time.time()}, ignore_result=True
        )


def show_slots(count: int) -> None:
    """Keep a list as long as there are slots to crawl, for an autoscaler to measure."""
    with _guarded(), celery_app().connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        steps = connection.default_channel.client.pipeline().delete(SLOTS_LIST)
        (steps.rpush(SLOTS_LIST, *[0] * count) if count else steps).execute()


def oldest_waiting() -> dict[str, float]:
    """For each queue that holds messages, when the one at its head was sent."""
    with _guarded(), celery_app().connection_for_read() as connection:
        connection.ensure_connection(max_retries=0)
        redis = connection.default_channel.client
        heads = {queue: redis.lindex(queue, -1) for queue in set(QUEUE_OF.values())}
    return {queue: json.loads(head)["headers"].get(_SENT, 0.0) for queue, head in heads.items() if head}


def answering_workers() -> int:
    with _guarded():
        return len(celery_app().control.ping(timeout=1.5))
