import os
import subprocess
import sys

from suchlike.engine.children import Child
from tests.harness import ROOT, alive, descendants, echo, wait_until


def test_orders_are_not_awaited_on_standard_input(monkeypatch):
    """On Windows, loading numpy would wait for that read to end."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    child = Child(echo)
    try:
        child.send("first")
        child.send("第二")
        assert [child.receive(), child.receive()] == [["first", True], ["第二", True]]
    finally:
        child.close()


FORKING = """
import sys
from suchlike.engine.children import Child, prefork
from tests.harness import echo
prefork(3)
child = Child(echo)
child.send("first")
print(child.receive(), flush=True)
sys.stdin.read()
"""


def test_forks_take_orders_and_die_with_a_killed_parent_whether_used_or_not():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", FORKING], cwd=ROOT, **pipes) as parent:
        assert parent.stdout.readline() == b"['first', True]\n"
        forks = descendants(parent.pid)
        parent.kill()
    assert len(forks) == 3
    wait_until(lambda: not any(map(alive, forks)), 5)
