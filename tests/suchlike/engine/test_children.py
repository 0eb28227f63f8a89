import os

from suchlike.engine.children import Child
from tests.harness import ROOT, echo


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
