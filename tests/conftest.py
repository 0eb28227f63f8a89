import os
import shutil
import socket
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import settings

from crawler.engines import NAMES
from deploy.servers import Mongo
from tests.harness import PASSWORD, is_setting

MEMORY = Path("/dev/shm")
# A container may have only 64 MB there.
ROOM_FOR_MONGO = 2 << 30

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def closed_port():
    """A loopback port that is ours and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, closed_port):
    """No test touches the user's store or settings, or reaches a real search engine."""
    for name in list(filter(is_setting, os.environ)):
        monkeypatch.delenv(name)
    for engine in set(NAMES) - {"searxng"}:
        monkeypatch.setenv(f"SUCHLIKE_{engine.upper()}_URL", f"http://127.0.0.1:{closed_port}")
    monkeypatch.setenv("SUCHLIKE_PATIENCE", "2")
    monkeypatch.setenv("SUCHLIKE_BROWSER_SANDBOX", "optional")
    monkeypatch.setenv("SUCHLIKE_STORE", f"sqlite:///{tmp_path}/store/store.db")


@pytest.fixture(scope="session")
def mongo_server(tmp_path_factory):
    """In memory if there is room: each new index and each journalled write waits for the disk."""
    has_room = os.access(MEMORY, os.W_OK) and shutil.disk_usage(MEMORY).free > ROOM_FOR_MONGO
    with (
        TemporaryDirectory(dir=MEMORY if has_room else tmp_path_factory.getbasetemp()) as folder,
        Mongo(folder, password=PASSWORD) as server,
    ):
        yield server


@pytest.fixture
def mongo(mongo_server):
    """Emptied after each test. With thousands of collections, its checkpoints would stall it for minutes."""
    from pymongo import MongoClient

    yield mongo_server
    with MongoClient(mongo_server.url) as client:
        for name in set(client.list_database_names()) - {"admin", "config", "local"}:
            client.drop_database(name)
