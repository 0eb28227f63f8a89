import os

from suchlike.children import Child

ECHO = """
import os
from suchlike.children import orders, reply

for order in orders():
    reply([order, os.path.samestat(os.fstat(0), os.stat(os.devnull))])
"""


def test_orders_are_not_awaited_on_standard_input(tmp_path, monkeypatch):
    """On Windows, loading numpy would wait for that read to end."""
    (tmp_path / "echo.py").write_text(ECHO)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    child = Child("echo")
    try:
        child.send("first")
        child.send("第二")
        assert [child.receive(), child.receive()] == [["first", True], ["第二", True]]
    finally:
        child.close()
