"""The process behind `make cluster`. It starts the stack, restarts what dies, and stops it on SIGTERM."""

import fcntl
import json
import os
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from deploy import health
from deploy.programs import DeployError
from deploy.servers import START_SECONDS, Mongo, Redis, free_port, is_free, write_private

RESTART_SECONDS = 2.0
# A worker finishes its tasks before it exits, and a crawl can take hours. Killing it loses nothing.
GRACE_SECONDS = 10.0


class Service:
    """One `suchlike` command. It inherits `lock`, which so stays held if the supervisor is killed."""

    def __init__(self, folder: Path, lock: int, *arguments: str) -> None:
        self.name = arguments[0]
        self.log = folder / f"{self.name}.log"
        self._command = [sys.executable, "-m", "suchlike", *arguments]
        self._lock = lock
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if not self._process or self._process.poll() is not None:
            with self.log.open("ab") as log:
                self._process = subprocess.Popen(self._command, stdout=log, stderr=log, pass_fds=[self._lock])

    def wait_until(self, healthy: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while self._process and self._process.poll() is None and time.monotonic() < deadline:
            if healthy():
                return
            time.sleep(0.2)
        ending = self.log.read_text(errors="replace")[-1500:]
        raise DeployError(f"{self.name} did not start. {self.log} ends:\n{ending}")

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE_SECONDS)
            self._process.kill()
            self._process.wait()


def supervise(folder: Path, lock: int) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    passwords, ports = _settings(folder / "settings.json")
    mongo = Mongo(folder, passwords["mongodb"], ports["mongodb"])
    redis = Redis(folder, passwords["redis"], ports["redis"])
    worker, beat = Service(folder, lock, "worker"), Service(folder, lock, "beat")
    flower = Service(folder, lock, "flower", "--port", str(ports["flower"]))
    web = Service(folder, lock, "serve", "--port", str(ports["web"]))
    environment = {"SUCHLIKE_STORE": mongo.url_of("suchlike"), "SUCHLIKE_BROKER": redis.url}
    os.environ.update(environment)
    write_private(folder / "env", "".join(f"export {name}='{url}'\n" for name, url in environment.items()))

    parts: list[Mongo | Redis | Service] = [mongo, redis, worker, beat, flower, web]
    with (folder / "supervisor.lock").open("w") as own, ExitStack() as stack:
        fcntl.flock(own, fcntl.LOCK_EX)
        for part in parts:
            stack.callback(part.stop)
            part.start()
        flower.wait_until(lambda: health.flower(ports["flower"]))
        web.wait_until(lambda: health.web(ports["web"]))
        beat.wait_until(health.beat)
        worker.wait_until(health.worker)
        (folder / "ready").write_text(
            f"Flower is at http://127.0.0.1:{ports['flower']} and the web app at http://127.0.0.1:{ports['web']}"
        )
        while True:
            time.sleep(RESTART_SECONDS)
            for part in parts:
                part.start()


def _settings(path: Path) -> tuple[dict[str, str], dict[str, int]]:
    """Passwords are made once. Ports stay the same too, unless something else has taken one."""
    if path.exists():
        saved = json.loads(path.read_text())
    else:
        saved = {
            "passwords": {name: secrets.token_hex(16) for name in ("mongodb", "redis")},
            "ports": {"mongodb": free_port(), "redis": free_port(), "flower": 5555, "web": 8000},
        }
    saved["ports"] = {name: port if is_free(port) else free_port() for name, port in saved["ports"].items()}
    write_private(path, json.dumps(saved, indent=2))
    return saved["passwords"], saved["ports"]


if __name__ == "__main__":
    try:
        supervise(Path(sys.argv[1]), int(sys.argv[2]))
    except DeployError as error:
        sys.exit(str(error))
