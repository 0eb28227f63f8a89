"""Start or stop the cluster as local processes."""

import argparse
import fcntl
import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from deploy.programs import DeployError

CHECKOUT = Path(__file__).parent.parent
STOP_SECONDS = 90.0
# Without their supervisor all parts stop at once, and a worker may wait for servers that have gone.
ORPHAN_SECONDS = 10.0


def start(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    ready = folder / "ready"
    with _one_at_a_time(folder):
        if _supervised(folder) and ready.exists():
            print("The cluster is already running.")
        else:
            print("Starting MongoDB, Redis, a worker, beat, Flower and the web app...", flush=True)
            _end(folder)
            _launch(folder)
        print(f"{ready.read_text()}\nThe logs are in {folder}. To use the cluster, run:\n")
        print(f"    source {shlex.quote(str(folder / 'env'))}")


def stop(folder: Path) -> None:
    if folder.is_dir():
        with _one_at_a_time(folder):
            if _end(folder):
                print(f"The cluster has stopped. Its data stays in {folder}.")
                return
    print("The cluster is not running.")


def _launch(folder: Path) -> None:
    log = folder / "supervisor.log"
    with (folder / "running.lock").open("w") as lock, log.open("wb") as output:
        fcntl.flock(lock, fcntl.LOCK_EX)
        supervisor = subprocess.Popen(
            [sys.executable, "-m", "deploy.supervisor", str(folder.absolute()), str(lock.fileno())],
            cwd=CHECKOUT,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[lock.fileno()],
            start_new_session=True,
        )
        (folder / "pid").write_text(str(supervisor.pid))
    try:
        while not (folder / "ready").exists():
            if supervisor.poll() is not None:
                raise DeployError(log.read_text(errors="replace").strip())
            time.sleep(0.1)
    except BaseException:
        supervisor.terminate()
        supervisor.wait()
        _end(folder)
        raise


def _end(folder: Path) -> bool:
    """Stop whatever runs. The lock proves that the saved pid still names our process group."""
    (folder / "ready").unlink(missing_ok=True)
    if not _running(folder):
        return False
    leader = _leader(folder)
    send, seconds = (os.kill, STOP_SECONDS) if _supervised(folder) else (os.killpg, ORPHAN_SECONDS)
    _signal(send, leader, signal.SIGTERM)
    _wait(lambda: not _running(folder), seconds)
    _signal(os.killpg, leader, signal.SIGKILL)
    _wait(lambda: not _signal(os.killpg, leader, 0), 3)
    return True


@contextmanager
def _one_at_a_time(folder: Path) -> Iterator[None]:
    with (folder / "command.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _running(folder: Path) -> bool:
    return _is_held(folder / "running.lock")


def _supervised(folder: Path) -> bool:
    """A signal cannot tell, since a dead process takes signals until it is reaped."""
    return _is_held(folder / "supervisor.lock")


def _is_held(path: Path) -> bool:
    with suppress(BlockingIOError), path.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return False
    return True


def _leader(folder: Path) -> int:
    return int((folder / "pid").read_text())


def _signal(send: Callable[[int, int], None], pid: int, number: int) -> bool:
    with suppress(ProcessLookupError, PermissionError):
        send(pid, number)
        return True
    return False


def _wait(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("--folder", type=Path, default=Path(".cluster"), help="for data, passwords and logs")
    arguments = parser.parse_args()
    try:
        (start if arguments.action == "start" else stop)(arguments.folder)
    except (DeployError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
