"""Python with the product already imported. Importing would otherwise be most of the tests' time.

The program in `fork_client.py` stands for the interpreter. It hands its arguments, environment and streams to
this server, which runs them in a fork. The fork is no descendant of the client, so tests of process trees use
the interpreter itself.
"""

import atexit
import gc
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import warnings
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

MODULES = (
    "crawler.launch",
    "crawler.spiders.pages",
    "crawler.spiders.search",
    "scrapy.core.downloader.handlers.http11",
    "suchlike.cli.jobs",
    "suchlike.engine.crawling.service",
    "suchlike.engine.runners.local",
    "suchlike.jobs.corpus.job",
    "suchlike.jobs.expand.job",
    "suchlike.jobs.extract.job",
    "suchlike.store.mongo",
    "suchlike.web.app",
    "uvicorn",
)
# A fork that has other values for these imports the product's own modules again.
READ_ON_IMPORT = ("SUCHLIKE_CONTACT", "SUCHLIKE_HOST_DELAY", "SUCHLIKE_LEASE", "SUCHLIKE_PATIENCE")


@contextmanager
def forking_python(environment):
    """Gives the path of a client."""
    # A socket's path must be short.
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/socket")
        listener.listen(64)
        Path(folder, "environment").write_text(json.dumps(environment))
        client = Path(folder, "python")
        client.write_text(f"#!{sys.executable} -IS\n{Path(__file__).with_name('fork_client.py').read_text()}")
        client.chmod(0o700)
        command = [sys.executable, "-P", __file__, str(listener.fileno()), str(client)]
        # It ends when its input closes.
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, pass_fds=[listener.fileno()]):
            yield str(client)


def _serve(listener):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as client:
            if not os.fork():
                listener.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                _supervise(client)


def _supervise(client):
    """Tell the client the fork's pid, and then its exit code. If the client is killed, so is the fork."""
    streams = socket.recv_fds(client, 1, 3)[1]
    with client.makefile() as said:
        order = json.loads(said.readline() or "null") or os._exit(1)
    if not (pid := os.fork()):
        client.close()
        _run(streams, *order)
    for stream in streams:
        os.close(stream)
    with suppress(OSError):
        client.sendall(f"{pid}\n".encode())
    if client in select.select([client, os.pidfd_open(pid)], [], [])[0]:
        os.kill(pid, signal.SIGKILL)
    with suppress(OSError):
        client.sendall(f"{os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])}\n".encode())
    os._exit(0)


def _run(streams, arguments, environment, folder):
    os.setsid()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdin, sys.stdout = (open(number, mode, closefd=False) for number, mode in enumerate("rw"))  # noqa: SIM115
    sys.stderr = open(2, "w", 1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    os.chdir(folder)
    if any(os.environ.get(name) != environment.get(name) for name in READ_ON_IMPORT):
        for name in [name for name in sys.modules if name.partition(".")[0] in ("suchlike", "crawler")]:
            del sys.modules[name]
    os.environ.clear()
    os.environ.update(environment)
    module, *sys.argv[1:] = arguments
    warnings.filterwarnings("ignore", ".* found in sys.modules after import")
    code = 0
    # Tearing down all the modules would take longer than most commands do.
    atexit.register(lambda: (sys.stdout.flush(), os._exit(code)))
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except BaseException as error:
        code = (error.code or 0) if isinstance(error, SystemExit) else 1
        raise
    sys.exit()


if __name__ == "__main__":
    gc.disable()
    for name in MODULES:
        import_module(name)
    gc.freeze()
    gc.enable()
    sys.executable = sys.argv[2]
    _serve(socket.socket(fileno=int(sys.argv[1])))
