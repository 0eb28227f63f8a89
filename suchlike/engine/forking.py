"""A forked process that is used as one from `subprocess` is, through its standard input and output."""

import multiprocessing
import os
import subprocess
import threading
from collections.abc import Callable
from multiprocessing import connection
from typing import IO


class Fork:
    """Calls `main` in a session of its own. The caller must have no other thread, and no open store."""

    def __init__(self, main: Callable[[], None]) -> None:
        (its_input, to_it), (from_it, its_output) = os.pipe(), os.pipe()
        self.stdin: IO[bytes] = os.fdopen(to_it, "wb")
        self.stdout: IO[bytes] = os.fdopen(from_it, "rb")
        # Neither this fork nor a later one may keep the parent's ends open, or no pipe would ever close.
        os.register_at_fork(after_in_child=self._close_pipes)

        def start() -> None:
            os.setsid()
            for pipe, standard in ((its_input, 0), (its_output, 1)):
                os.dup2(pipe, standard)
                os.close(pipe)
            main()

        self._process = multiprocessing.get_context("fork").Process(target=start, daemon=True)
        self._process.start()
        self.terminate, self.kill = self._process.terminate, self._process.kill
        # Of two threads that reap it at once, one would be told that it still runs.
        self._reaping = threading.Lock()
        os.close(its_input)
        os.close(its_output)

    def poll(self) -> int | None:
        with self._reaping:
            return self._process.exitcode

    def wait(self, timeout: float | None = None) -> int:
        if timeout is None or connection.wait([self._process.sentinel], timeout):
            with self._reaping:
                self._process.join()
        if (code := self.poll()) is None:
            raise subprocess.TimeoutExpired(self._process.name, timeout or 0)
        return code

    def _close_pipes(self) -> None:
        self.stdin.close()
        self.stdout.close()
