"""Child processes that take their orders on stdin and die when it closes, so that none is ever orphaned.

Scrapy's reactor runs once in a process, and a page can crash a parser. Neither may harm the caller,
which may be a notebook or a Celery worker; nor is `multiprocessing` open to those.
"""

import gc
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any

from suchlike.engine.forking import Fork
from suchlike.engine.stopping import TERMINATED, Terminated, terminable
from suchlike.store.serialisation import to_json

# How long a child that is told to stop, or whose parent has gone, has for handing its work back.
GRACE_SECONDS = 8.0
# New objects between two garbage collections. At Python's 700, they take a tenth of the time of mining.
YOUNG_OBJECTS = 20_000
# Each child does one core's work; a pool of BLAS threads would only slow its start.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}

_forks: list[Fork] = []


def prefork(count: int) -> None:
    """Fork the next children now, before a store is open. They need not import again what this process has.

    That is safe only on Linux, with no other thread, and where no pipe can take a closed stream's place.
    """
    if sys.platform == "linux" and threading.active_count() == 1 and sys.stdin and sys.stdout:
        gc.freeze()
        _forks.extend(Fork(_serve) for _ in range(count))


class Child:
    """Calls `main` with its orders. It must be a module's function, or a partial of one, since it is pickled.

    Orders and replies are JSON lines, which keeps passwords out of `ps`. That shows `main`'s module,
    or for a fork its parent's command.
    """

    def __init__(self, main: Callable[[Iterator[Any]], object], stderr: IO[bytes] | None = None) -> None:
        self._process = _forks.pop() if _forks and not stderr else _started(main, stderr)
        self.send(pickle.dumps(main).hex())

    def send(self, order: object) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(to_json(order).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self) -> Any:
        """The next reply, or None if the child has died."""
        assert self._process.stdout
        line = self._process.stdout.readline()
        return json.loads(line) if line.endswith(b"\n") else None

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def terminate(self) -> None:
        self._process.terminate()

    def wait(self) -> bool:
        """Give it time to end, then kill it. Return whether it ended in good order, or was asked to."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE_SECONDS)
        self._process.kill()
        return self._process.wait() in (0, TERMINATED, -signal.SIGTERM)

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                pipe.close()


def _started(main: Callable[..., object], stderr: IO[bytes] | None) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, getattr(main, "func", main).__module__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=os.environ | _ONE_THREAD,
        start_new_session=True,
    )


def _orders() -> Iterator[Any]:
    """In the child: each order in turn. When the parent goes, the process gets SIGTERM."""
    received: queue.SimpleQueue[Any] = queue.SimpleQueue()
    pipe = _take_stdin()

    def listen() -> None:
        with suppress(ValueError):
            for line in pipe:
                received.put(json.loads(line))
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        # With a timeout, since a signal that reaches another thread does not end the wait.
        with suppress(queue.Empty):
            yield received.get(timeout=0.5)


def _take_stdin() -> IO[bytes]:
    """Move the pipe to a descriptor of its own, and leave the null device as stdin.

    Windows does one thing at a time with a pipe, and the Fortran runtime that numpy and scipy load
    inspects stdin. If a thread were waiting to read that, the import would wait with it, for ever.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return pipe


def _loaded(pickled: str) -> Any:
    """Unpickling imports the child's modules. They live as long as it does, so no collection visits them."""
    gc.disable()
    main = pickle.loads(bytes.fromhex(pickled))
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    gc.enable()
    return main


def reply(value: object) -> None:
    with suppress(OSError):
        sys.stdout.buffer.write(to_json(value).encode(errors="replace") + b"\n")
        sys.stdout.buffer.flush()


def _serve() -> None:
    try:
        with terminable():
            inbox = _orders()
            _loaded(next(inbox))(inbox)
    except Terminated:
        os._exit(TERMINATED)


if __name__ == "__main__":
    _serve()
