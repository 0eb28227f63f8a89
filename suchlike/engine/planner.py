"""What a run does next. It is read off the store alone, so any process can take a run on at any point."""

import time

from suchlike.engine.collect.admission import admit
from suchlike.engine.collect.arrivals import reuse
from suchlike.engine.collect.files import add_files
from suchlike.engine.collect.search import add_searches
from suchlike.engine.collect.targets import add_urls, enforce_budget
from suchlike.engine.sources import Sources
from suchlike.errors import RefusedWrite
from suchlike.store import Store
from suchlike.store.database import BATCH, batched
from suchlike.store.runs import Run
from suchlike.store.tasks import Task

# A task costs a few milliseconds, and a page about as much.
PAGES_PER_TASK = 50
MIN_WAITING_TASKS = 4
# How long to wait for another planner, which may have looked before the caller's news was stored.
PLANNER_SECONDS = 0.5


def prepare(store: Store, run: Run) -> None:
    """Enter the run's files, URLs and queries, and set it running."""
    sources = Sources.of(run)
    try:
        add_files(store, run.id, sources.pages, upload=run.cluster)
        add_urls(store, run, sources.urls)
        add_searches(store, run, sources.queries if sources.engines else {})
    except RefusedWrite as error:
        store.runs.stop(run.id, "failed", str(error))
        return
    store.runs.set_running(run.id)


def most_waiting(held: int) -> int:
    """A run has about one task waiting for each in hand, so another run's task waits for one round at
    most.
    """
    return max(MIN_WAITING_TASKS, held)


def advance(store: Store, run_id: str) -> None:
    """Give the run what work it can have now. Any number of processes may call this at any time."""
    if not _has_room(store, run_id):
        return
    with store.leases.wait_for(f"plan/{run_id}", PLANNER_SECONDS) as held:
        if held and store.runs.is_running(run_id):
            _plan(store, run_id)


def _has_room(store: Store, run_id: str) -> bool:
    """Whether planning could add anything. It takes no lease, so that asking is cheap."""
    first = store.tasks.first(run_id)
    if first and first.stage != "mine":
        return False
    if not store.slots.of_run(run_id, 1) and (not first or store.frontier.ids(run_id, "queued", 1)):
        return True
    return bool(_next_batches(store, run_id, store.tasks.of_run(run_id)))


def _plan(store: Store, run_id: str) -> None:
    """Work is looked for in the order in which it flows, so none that moves meanwhile is missed."""
    tasks = store.tasks.of_run(run_id)
    if any(task.stage != "mine" for task in tasks):
        return
    if not store.slots.of_run(run_id, 1):
        run = store.runs.get(run_id)
        if not tasks and any(search.outcome is None for search in store.searches.of_run(run_id)):
            _keep_to_budget(store, run)
            store.tasks.add(run_id, "search", [None])
            return
        if not (tasks or _has_pages_left(store, run_id)):
            if store.links.best(run_id, 1):
                admit(store, run)
            if not _has_pages_left(store, run_id):
                store.tasks.add(run_id, "step", [run.round])
                return
        if store.frontier.ids(run_id, "queued", 1):
            _open_slots(store, run)
    store.tasks.add(run_id, "mine", _next_batches(store, run_id, tasks))


def _has_pages_left(store: Store, run_id: str) -> bool:
    return bool(store.frontier.ids(run_id, "queued", 1) or store.frontier.ids(run_id, "ready", 1))


def _keep_to_budget(store: Store, run: Run) -> None:
    if budget := Sources.of(run).budget:
        enforce_budget(store, run.id, budget)


def _open_slots(store: Store, run: Run) -> None:
    _keep_to_budget(store, run)
    sources = Sources.of(run)
    fresh_after = min(run.created, time.time() - sources.max_age * 3600)
    # A small run whose pages are all stored then needs no crawler.
    reuse(
        store, store.frontier.part(run.id, BATCH, state="queued"), fresh_after, private=sources.allow_private
    )
    hosts = store.frontier.tally(run.id, "host", state="queued")
    store.slots.open(run, hosts, fresh_after, private=sources.allow_private)
    if not store.runs.is_running(run.id):
        store.slots.clear(run.id)  # it was stopped meanwhile, and they would call for workers for ever


def _next_batches(store: Store, run_id: str, tasks: list[Task]) -> list[list[str]]:
    """Ready pages that no task has. While tasks wait anyway, a batch is left to fill."""
    now = time.time()
    waiting = sum(task.until < now for task in tasks)
    room = (most_waiting(len(tasks) - waiting) - waiting) * PAGES_PER_TASK
    if room <= 0:
        return []
    taken = {id_ for task in tasks if task.stage == "mine" for id_ in task.part}
    ready = [id_ for id_ in store.frontier.ids(run_id, "ready", room + len(taken)) if id_ not in taken]
    return [ids for ids in batched(ready[:room], PAGES_PER_TASK) if len(ids) == PAGES_PER_TASK or not waiting]
