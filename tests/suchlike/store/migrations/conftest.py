"""Stores that the first release wrote, and what it showed for them. Never write them again.

`1.sqlite.xz` is the SQLite file. `1.bson.xz` is one document with each collection's indexes and documents.
`1.json` has, for each back end:

    runs           each run's id, by label
    list           `runs list`
    answers        `runs show --all` of each finished run, by label
    before_rerank  the answer that the run with the cancelled re-rank had
    resumed        `runs resume --all` of each unfinished run, on a copy. None needs a server
    marks          the marks that apply to each run, by label
    concepts       `concept list`
    diffs          `runs diff`, by concept
    catalogue      `catalogue export`
    counts         the number of rows in each table
"""

import json
import lzma
import secrets
from dataclasses import dataclass
from pathlib import Path

import bson
import pytest
from pymongo import MongoClient

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Frozen:
    url: str
    expected: dict


@pytest.fixture(params=["sqlite", "mongodb"])
def format_1(request, monkeypatch, tmp_path):
    """A fresh copy that no Store has opened yet. SUCHLIKE_STORE names it."""
    if request.param == "sqlite":
        path = tmp_path / "format-1.db"
        path.write_bytes(unpacked("1.sqlite.xz"))
        url = f"sqlite:///{path}"
    else:
        url = request.getfixturevalue("mongo").url_of(f"t{secrets.token_hex(6)}")
        with MongoClient(url) as client:
            restore(client.get_default_database(), bson.decode(unpacked("1.bson.xz")))
    monkeypatch.setenv("SUCHLIKE_STORE", url)
    return Frozen(url, json.loads((HERE / "1.json").read_bytes())[request.param])


def unpacked(name):
    return lzma.decompress((HERE / name).read_bytes())


def restore(database, collections):
    for name, dumped in collections.items():
        if dumped["indexes"]:
            database.command("createIndexes", name, indexes=dumped["indexes"])
        if dumped["documents"]:
            database[name].insert_many(dumped["documents"])
