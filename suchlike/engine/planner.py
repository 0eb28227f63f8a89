"""What a run does next. It is read off the store alone, so any process can take a run on at any point."""

from itertools import pairwise

from suchlike.engine.collect.files import add_files
from suchlike.engine.collect.search import add_searches
from suchlike.engine.collect.targets import SHARDS, add_urls, enforce_budget
from suchlike.engine.sources import Sources
from suchlike.errors import RefusedWrite
from suchlike.store import Store
from suchlike.store.database import batched
from suchlike.store.runs import Run

# A task costs a few milliseconds, and a page about as much.
PAGES_PER_TASK = 50
MAX_MINING_TASKS = 2000
# A crawl process takes a second to start, so it should have this many URLs to fetch.
URLS_PER_CRAWL_TASK = 100


def prepare(store: Store, run: Run) -> None:
    """Enter the run's files, URLs and queries, and set it running."""
    sources = Sources.of(run)
    try:
        add_files(store, run.id, sources.pages, upload=run.cluster)
        add_urls(store, run.id, sources.urls)
        add_searches(store, run, sources.queries)
    except RefusedWrite as error:
        store.runs.stop(run.id, "failed", str(error))
        return
    store.runs.begin_round(run.id, 1)
    store.runs.move(run.id, ["preparing"], "running")


def advance(store: Store, run_id: str, max_crawl_tasks: int) -> bool:
    """If the run's tasks are all done, make its next ones. Of several callers, one does."""
    if store.tasks.first(run_id):
        return False
    with store.leases.hold([f"plan/{run_id}"]) as held:
        if not held or store.tasks.first(run_id) or not store.runs.is_running(run_id):
            return False
        _plan(store, store.runs.get(run_id), max_crawl_tasks)
    return True


def _plan(store: Store, run: Run, max_crawl_tasks: int) -> None:
    if budget := Sources.of(run).budget:
        enforce_budget(store, run.id, budget)
    if any(search.outcome is None for search in store.searches.of_run(run.id)):
        store.tasks.add(run.id, "search", [None])
    elif queued := store.frontier.count(run.id, state="queued"):
        parts = min(max_crawl_tasks, 1 + queued // URLS_PER_CRAWL_TASK)
        store.tasks.add(run.id, "crawl", list(pairwise(SHARDS * part // parts for part in range(parts + 1))))
    elif ready := store.frontier.ids(run.id, "ready", PAGES_PER_TASK * MAX_MINING_TASKS):
        store.tasks.add(run.id, "mine", list(batched(ready, PAGES_PER_TASK)))
    else:
        store.tasks.add(run.id, "rank", [None])
