"""Health checks for one container: `python health.py worker|beat|flower|web` exits 0 if it is up.

`suchlike doctor` will not do for this, since it judges the whole cluster.
"""

import socket
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection


def worker() -> bool:
    """A worker on this host answers through the broker."""
    from kombu.exceptions import KombuError
    from redis.exceptions import RedisError

    from suchlike.engine.runners.cluster.broker import celery_app

    with suppress(KombuError, RedisError, OSError):
        here = f"*@{socket.gethostname()}"
        return bool(celery_app().control.ping(pattern=here, matcher="glob", limit=1, timeout=3))
    return False


def beat() -> bool:
    from suchlike.engine import presence
    from suchlike.errors import StoreError
    from suchlike.store import Store

    with suppress(StoreError), Store() as store:
        return presence.live(store, "beat") > 0
    return False


def flower(port: int = 5555) -> bool:
    return _answers(port, "/healthcheck")


def web(port: int = 8000) -> bool:
    return _answers(port, "/health")


def _answers(port: int, path: str) -> bool:
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    return False


if __name__ == "__main__":
    sys.exit(not {"worker": worker, "beat": beat, "flower": flower, "web": web}[sys.argv[1]]())
