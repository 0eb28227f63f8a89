"""Waiting for a run, and handing over its answer."""

from suchlike import settings
from suchlike.cli.output import Destination, say
from suchlike.cli.summary import summary
from suchlike.cli.watching import wait_for
from suchlike.engine import runners
from suchlike.engine.reports import notices
from suchlike.errors import SuchlikeError, require
from suchlike.jobs.registry import job_named
from suchlike.store import Store
from suchlike.store.runs import Run
from suchlike.store.tasks import QUEUES


def check_detach(detach: bool, to: Destination) -> None:
    if detach:
        require(
            bool(settings.broker_url()), "--detach needs a cluster to hand the run to. Set SUCHLIKE_BROKER."
        )
        require(
            not to.path,
            "With --detach there is no answer to write yet. Use `suchlike runs show RUN -o FILE`.",
        )


def run_and_deliver(
    store: Store, run: Run, to: Destination, *, detach: bool, everything: bool = False, top: int | None = None
) -> None:
    say(*notices(run) if run.state != "done" else ())
    if detach:
        hand_over(store, run, to)
    else:
        deliver(store, run := wait_for(store, run), to, everything=everything, top=top)
        job_named(run.job).export(store, run).save()


def hand_over(store: Store, run: Run, to: Destination) -> None:
    from suchlike.engine import presence
    from suchlike.engine.runners.cluster import client

    if run.error:
        raise SuchlikeError(run.error)
    require(runners.launch(store, run), f"Run {run.id} was not started on the cluster. Leave out --detach.")
    print(f'{{"run": "{run.id}"}}' if to.form.name.startswith("json") else run.id)
    if unserved := [queue for queue in QUEUES if not presence.live(store, queue)]:
        say(client.no_worker_message(unserved, run.id))
    say(f"`suchlike runs show {run.id}` tells how far it has come.")


def deliver(
    store: Store, run: Run, to: Destination, *, everything: bool = False, top: int | None = None
) -> None:
    export = job_named(run.job).export(store, run, everything=everything, top=top)
    to.send(export)
    say(*summary(export))
