"""Handing over a finished run."""

from suchlike.cli.output import Destination, say
from suchlike.cli.summary import summary
from suchlike.exports.runs import export_of
from suchlike.store import Store
from suchlike.store.runs import Run


def deliver(
    store: Store, run: Run, to: Destination, *, everything: bool = False, top: int | None = None
) -> None:
    to.send(export_of(store, run, everything=everything, top=top))
    say(*summary(store, run))
