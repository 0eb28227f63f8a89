"""Seeing a run through, and handing over its answer."""

from suchlike import runners, settings
from suchlike.cli.output import Destination, say
from suchlike.cli.summary import summary
from suchlike.cli.watching import wait_for
from suchlike.errors import SuchlikeError
from suchlike.exports.runs import presenter_of
from suchlike.pipeline.reports import notices
from suchlike.specs import require
from suchlike.store import Store
from suchlike.store.runs import Run
from suchlike.store.tasks import QUEUES


def carry_out(
    job: str, spec: object, to: Destination, *, detach: bool, everything: bool = False, top: int | None = None
) -> None:
    check_detach(detach, to)
    with Store() as store:
        see_through(
            store, runners.create(store, job, spec), to, detach=detach, everything=everything, top=top
        )


def check_detach(detach: bool, to: Destination) -> None:
    if detach:
        require(
            bool(settings.broker_url()), "--detach needs a cluster to hand the run to. Set SUCHLIKE_BROKER."
        )
        require(
            not to.path,
            "With --detach there is no answer to write yet. Use `suchlike runs show RUN -o FILE`.",
        )


def see_through(
    store: Store, run: Run, to: Destination, *, detach: bool, everything: bool = False, top: int | None = None
) -> None:
    say(*notices(run))
    if detach:
        hand_over(store, run, to)
    else:
        deliver(store, wait_for(store, run), to, everything=everything, top=top)


def hand_over(store: Store, run: Run, to: Destination) -> None:
    from suchlike.runners.cluster import client, presence

    if run.error:
        raise SuchlikeError(run.error)
    require(runners.launch(store, run), f"Run {run.id} was not started on the cluster. Leave out --detach.")
    print(f'{{"run": "{run.id}"}}' if to.form.startswith("json") else run.id)
    if unserved := [queue for queue in QUEUES if not presence.live(store, queue)]:
        say(client.no_worker_message(unserved, run.id))
    say(f"`suchlike runs show {run.id}` tells how far it has come.")


def deliver(
    store: Store, run: Run, to: Destination, *, everything: bool = False, top: int | None = None
) -> None:
    to.send(presenter_of(run).export(store, run, everything=everything, top=top))
    say(*summary(store, run))
