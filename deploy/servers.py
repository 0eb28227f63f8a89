"""MongoDB and Redis as child processes on loopback, for `make cluster`, tests and benchmarks."""

import socket
import struct
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote

from deploy.programs import DeployError, find

HOST = "127.0.0.1"
START_SECONDS = 60.0
STOP_SECONDS = 30.0


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server((HOST, port)):
        return True
    return False


def write_private(path: Path, text: str) -> None:
    path.touch(0o600)
    path.write_text(text, encoding="utf-8")


class Server(ABC):
    name: str

    def __init__(self, folder: Path | str, password: str | None = None, port: int | None = None) -> None:
        self.folder = Path(folder).absolute()
        self.password = password
        self.port = port or free_port()
        self.log = self.folder / f"{self.name}.log"
        self.process: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def _command(self) -> list[str]: ...

    @abstractmethod
    def _answers(self, connection: socket.socket) -> bool: ...

    def start(self) -> Self:
        """Return when the server answers. After a stop, it comes back on the same port."""
        if self.process and self.process.poll() is None:
            return self
        self.folder.mkdir(parents=True, exist_ok=True)
        command = self._command()
        if not is_free(self.port):
            raise DeployError(f"Cannot start {self.name}: port {self.port} is in use.")
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        deadline = time.monotonic() + START_SECONDS
        try:
            while self.process.poll() is None and time.monotonic() < deadline:
                with suppress(OSError), socket.create_connection((HOST, self.port), 10) as connection:
                    if self._answers(connection):
                        return self
                time.sleep(0.05)
            ending = self.log.read_text(errors="replace")[-1500:]
            raise DeployError(f"{self.name} did not start. {self.log} ends:\n{ending}")
        except BaseException:
            self.stop(kill=True)
            raise

    def stop(self, kill: bool = False) -> None:
        """Return when the server is gone. With `kill` it gets no chance to tidy up."""
        if not self.process:
            return
        if not kill:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(STOP_SECONDS)
        self.process.kill()
        self.process.wait()
        self.process = None

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()


class Redis(Server):
    """Keeps nothing on disk, so a restart empties it."""

    name = "redis"

    @property
    def url(self) -> str:
        login = f":{quote(self.password, safe='')}@" if self.password else ""
        return f"redis://{login}{HOST}:{self.port}/0"

    def _command(self) -> list[str]:
        lines = [f"bind {HOST}", f"port {self.port}", 'save ""', "appendonly no"]
        if self.password:  # in a file, so that `ps` does not show it
            escaped = "".join(f"\\x{byte:02x}" for byte in self.password.encode())
            lines.append(f'requirepass "{escaped}"')
        config = self.folder / "redis.conf"
        write_private(config, "\n".join(lines) + "\n")
        return [find("redis-server"), str(config), "--dir", str(self.folder)]

    def _answers(self, connection: socket.socket) -> bool:
        connection.sendall(b"PING\r\n")
        return connection.recv(64).startswith((b"+PONG", b"-NOAUTH"))


class Mongo(Server):
    """Keeps its data in the folder. A password is set at the first start, for the user `suchlike`."""

    name = "mongodb"

    @property
    def url(self) -> str:
        login = f"suchlike:{quote(self.password, safe='')}@" if self.password else ""
        return f"mongodb://{login}{HOST}:{self.port}"

    def url_of(self, database: str) -> str:
        return f"{self.url}/{database}" + ("?authSource=admin" if self.password else "")

    def _command(self) -> list[str]:
        data = self.folder / "data"
        data.mkdir(exist_ok=True)
        return [
            find("mongod"),
            f"--dbpath={data}",
            f"--bind_ip={HOST}",
            f"--port={self.port}",
            "--nounixsocket",
            "--quiet",
            "--wiredTigerCacheSizeGB=0.25",
            # By default it sets aside 200 MB for journals, and as much for diagnostics.
            "--wiredTigerEngineConfigString=log=(file_max=10MB,prealloc=false)",
            "--setParameter=diagnosticDataCollectionEnabled=false",
            *(["--auth"] if self.password else []),
        ]

    def _answers(self, connection: socket.socket) -> bool:
        if not _succeeds(connection, {"ping": 1}):
            return False
        if self.password:
            # Loopback may create the first user without logging in. Later starts are refused, harmlessly.
            _succeeds(connection, {"createUser": "suchlike", "pwd": self.password, "roles": ["root"]})
        return True


def _succeeds(connection: socket.socket, command: Mapping[str, object]) -> bool:
    """Send one OP_MSG command to the admin database."""
    body = bytes(5) + _bson({**command, "$db": "admin"})
    connection.sendall(struct.pack("<4i", 16 + len(body), 1, 0, 2013) + body)
    with connection.makefile("rb") as reply:
        length = int.from_bytes(reply.read(4), "little")
        return b"\x01ok\x00" + struct.pack("<d", 1) in reply.read(max(length - 4, 0))


def _bson(document: Mapping[str, object]) -> bytes:
    body = b""
    for key, value in document.items():
        if isinstance(value, int):
            kind, data = b"\x10", struct.pack("<i", value)
        elif isinstance(value, list):
            kind, data = b"\x04", _bson({str(index): item for index, item in enumerate(value)})
        else:
            text = str(value).encode() + b"\0"
            kind, data = b"\x02", struct.pack("<i", len(text)) + text
        body += kind + key.encode() + b"\0" + data
    return struct.pack("<i", len(body) + 5) + body + b"\0"
