"""The store: the only truth about pages, runs and their results."""

import os
from pathlib import Path
from typing import Self

from suchlike import settings
from suchlike.errors import UsageError
from suchlike.store.catalogue import Catalogue
from suchlike.store.concepts import Concepts
from suchlike.store.corpora import Corpora
from suchlike.store.corpus_parts import CorpusParts
from suchlike.store.database import Database, FencedDatabase
from suchlike.store.deliveries import Deliveries
from suchlike.store.fencing import Fence
from suchlike.store.frontier import Frontier
from suchlike.store.hosts import Hosts
from suchlike.store.leases import Leases
from suchlike.store.links import Links
from suchlike.store.marks import Marks
from suchlike.store.matches import Matches
from suchlike.store.migrations import bring_up_to_date
from suchlike.store.navigation import StoredNavigation
from suchlike.store.outputs import Findings, ResultRows
from suchlike.store.pages import Pages
from suchlike.store.pairs import StoredPairs
from suchlike.store.pending import Pending
from suchlike.store.postings import StoredIndex
from suchlike.store.runs import Runs
from suchlike.store.searches import Searches
from suchlike.store.slots import Slots
from suchlike.store.sqlite import SqliteDatabase
from suchlike.store.tasks import Tasks
from suchlike.store.visits import Visits

SQLITE = "sqlite:///"


class Store:
    """Opens the store at `url`, by default the configured one, and creates or upgrades it if need be."""

    def __init__(self, url: str | os.PathLike[str] | None = None) -> None:
        if url and "://" not in (url := os.fspath(url)):
            url = SQLITE + url
        self.url, database = _connect(os.fspath(url or "") or settings.store_url())
        self.fence = Fence()
        self.database = FencedDatabase(database, self.fence)
        self.leases = Leases(database, self.fence)
        try:
            bring_up_to_date(self.database, self.leases)
        except BaseException:
            database.close()
            raise
        self.runs = Runs(self.database)
        self.searches = Searches(self.database)
        self.frontier = Frontier(self.database)
        self.links = Links(self.database)
        self.slots = Slots(self.database)
        self.hosts = Hosts(self.database)
        self.pages = Pages(self.database)
        self.findings = Findings(self.database)
        self.navigation = StoredNavigation(self.database)
        self.rows = ResultRows(self.database)
        self.tasks = Tasks(database, self.fence)
        self.concepts = Concepts(self.database)
        self.deliveries = Deliveries(self.database)
        self.catalogue = Catalogue(self.database)
        self.visits = Visits(self.database)
        self.matches = Matches(self.database)
        self.postings = StoredIndex(self.database)
        self.pairs = StoredPairs(self.database)
        self.pending = Pending(self.database)
        self.corpora = Corpora(self.database)
        self.corpus_parts = CorpusParts(self.database)
        self.marks = Marks(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()


def _connect(url: str) -> tuple[str, Database]:
    if url.startswith(SQLITE) and url != SQLITE:
        path = Path(url.removeprefix(SQLITE)).expanduser().absolute()
        return f"{SQLITE}{path}", SqliteDatabase(path)
    if url.startswith(("mongodb://", "mongodb+srv://")):
        from suchlike.store.mongo import MongoDatabase

        return url, MongoDatabase(url)
    raise UsageError("SUCHLIKE_STORE must be sqlite:/// followed by a path, or mongodb://HOST/DATABASE.")
