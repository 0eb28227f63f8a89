"""Stands for Python: see `fork_server.py`. What the server cannot run alike goes to the interpreter."""

import json
import os
import signal
import socket
import sys

MAY_DIFFER = ("SUCHLIKE_", "PYTEST_", "OPENBLAS_", "LINES", "COLUMNS", "GATES", "CELERY_LOG", "_MP_FORK")


def fixed(environment):
    return {name: value for name, value in environment.items() if not name.startswith(MAY_DIFFER)}


def main():
    # Importing pathlib would double this program's time.
    folder, arguments = sys.argv[0].rpartition("/")[0], sys.argv[1 + (sys.argv[1] == "-P") :]
    with open(f"{folder}/environment") as file:  # noqa: PTH123
        is_alike = fixed(json.load(file)) == fixed(os.environ)
    if not (is_alike and arguments[0] == "-m" and arguments[1].startswith("suchlike")):
        os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(f"{folder}/socket")
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(json.dumps([arguments[1:], dict(os.environ), os.getcwd()]).encode() + b"\n")  # noqa: PTH109
        replies = map(int, server.makefile())
        pid = next(replies)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda number, _: os.kill(pid, number))
        code = next(replies)
    if code < 0:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    os._exit(code)


if __name__ == "__main__":
    main()
