"""`suchlike worker`, `beat`, `flower` and `doctor`."""

from typing import Annotated

import typer
from typer import Option


def worker(
    queues: Annotated[
        list[str] | None,
        Option("--queue", metavar="NAME", help="crawl, mine or rank; all by default. Repeatable."),
    ] = None,
    concurrency: Annotated[
        int | None, Option(metavar="N", min=1, max=1024, help="Processes; one for each core by default.")
    ] = None,
) -> None:
    """Do the cluster's work. Start more to go faster."""
    from suchlike import settings
    from suchlike.engine.runners import cluster_store
    from suchlike.engine.runners.cluster.worker import Duties, work
    from suchlike.errors import require
    from suchlike.jobs.concepts.history import drop_warning
    from suchlike.jobs.concepts.sending import send_owed
    from suchlike.jobs.registry import stages_of
    from suchlike.store.tasks import QUEUES

    named = {name.strip().lower() for text in queues or QUEUES for name in text.split(",")}
    require(named <= set(QUEUES), f"The queues are {', '.join(QUEUES)}.")
    settings.host_delay()
    with cluster_store() as store:
        work(
            store,
            Duties(stages_of, drop_warning, send_owed),
            [queue for queue in QUEUES if queue in named],
            concurrency or settings.cores(),
        )


def beat() -> None:
    """Start concepts when they are due, and queue lost work again."""
    import logging
    from functools import partial

    from suchlike.engine.logs import start_logging
    from suchlike.engine.presence import serve_in_thread
    from suchlike.engine.runners import cluster_store
    from suchlike.engine.runners.cluster.dispatch import sweep
    from suchlike.engine.stopping import stop_signal
    from suchlike.jobs.concepts.schedule import keep_time, start_on_cluster

    with cluster_store() as store:
        start_logging()
        logging.getLogger("suchlike").info("Watching the concepts' schedules")
        serve_in_thread(store, "sweep", partial(sweep, store), stopped := stop_signal())
        keep_time(store, "beat", partial(start_on_cluster, store), stopped)


def flower(
    address: Annotated[
        str, Option(help="Any but loopback needs SUCHLIKE_FLOWER_AUTH=user:password.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=1, max=65535)] = 5555,
) -> None:
    """Watch the workers in a browser."""
    from suchlike.engine.runners.cluster.flower import watch

    watch(address, port)


def doctor() -> None:
    """Check the store, broker, workers, beat and search settings, and say how to fix each."""
    from suchlike.engine.diagnosis import examine
    from suchlike.formats.writing.terminal import printable

    failed = False
    for check in examine():
        print(printable(f"{check.verdict:8}{check.subject:9}{check.advice}"), flush=True)
        failed |= check.verdict == "FAILED"
    raise typer.Exit(failed)
