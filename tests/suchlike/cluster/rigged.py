"""The real command, with two traps that let a test strike at a chosen moment.

A page that says POISON kills its process. And the first process to reach a stage whose name is a file in
the folder $GATES takes that file, writes its pid beside it, and stands still halfway through its task.
"""

import os
import signal
import time
from pathlib import Path

from suchlike.cli import main
from suchlike.pipeline import mining
from suchlike.store.outputs import Findings, ResultRows

GATES = Path(os.environ["GATES"])


def gated(stage, write):
    def write_and_stand_still(*arguments):
        write(*arguments)
        try:
            (GATES / stage).unlink()
        except FileNotFoundError:
            return
        (GATES / f"{stage}.pid").write_text(str(os.getpid()))
        time.sleep(600)

    return write_and_stand_still


def decode(body, *rest, decode=mining.decode):
    if b"POISON" in body:
        with (GATES / "deaths").open("a") as deaths:
            deaths.write("x")
        os.kill(os.getpid(), signal.SIGKILL)
    return decode(body, *rest)


mining.decode = decode
Findings.save = gated("mine", Findings.save)
ResultRows.replace = gated("rank", ResultRows.replace)
main()
