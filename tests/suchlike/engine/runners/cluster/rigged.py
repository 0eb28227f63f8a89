"""The real command, with two traps that let a test strike at a chosen moment.

A page that says POISON kills its process. And the first process to reach a stage whose name is a file in
the folder $GATES takes that file, writes its pid beside it, and stands still halfway through its task
until there is a file called "open".
"""

import os
import signal
import sys
import time
from pathlib import Path

from suchlike.cli import main
from suchlike.engine import mining
from suchlike.store.corpora import CorpusIndex
from suchlike.store.outputs import Findings
from suchlike.store.runs import Runs

GATES = Path(os.environ["GATES"])
# Its children start as quickly as those of the test.
sys.executable = os.environ["PYTEST_PYTHON"]


def gated(stage, write):
    def write_and_stand_still(*arguments):
        written = write(*arguments)
        try:
            (GATES / stage).unlink()
        except FileNotFoundError:
            return written
        (GATES / f"{stage}.pid").write_text(str(os.getpid()))
        while not (GATES / "open").exists():
            time.sleep(0.1)
        return written

    return write_and_stand_still


def decode(body, *rest, decode=mining.decode):
    if b"POISON" in body:
        with (GATES / "deaths").open("a") as deaths:
            deaths.write("x")
        os.kill(os.getpid(), signal.SIGKILL)
    return decode(body, *rest)


mining.decode = decode
Findings.save = gated("mine", Findings.save)
CorpusIndex.save = gated("index", CorpusIndex.save)
Runs.next_epoch = gated("rank", Runs.next_epoch)
main()
