"""The search stage: queries in, URLs queued."""

import logging
import os
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, zip_longest

from crawler.items import Search
from crawler.urls import without_password
from suchlike.engine.collect.links import address
from suchlike.engine.collect.targets import add_urls, budget_left
from suchlike.engine.crawl_process import items_of
from suchlike.engine.sources import Sources
from suchlike.errors import SuchlikeError
from suchlike.store import Store
from suchlike.store.frontier import entry_id
from suchlike.store.runs import Run
from suchlike.store.searches import StoredSearch
from suchlike.store.serialisation import digest


def add_searches(store: Store, run: Run, queries: Mapping[str, int]) -> None:
    """Ask each of the run's engines for these queries, unless the run has asked already."""
    known = list(dict.fromkeys([*(search.query for search in store.searches.of_run(run.id)), *queries]))
    searches = [
        StoredSearch(f"{run.id}/{known.index(query):04}/{number}", run.id, engine, query, quota)
        for query, quota in queries.items()
        for number, engine in enumerate(Sources.of(run).engines)
    ]
    store.searches.save(searches, replace=False)


def search(store: Store, run: Run) -> None:
    """Run the searches that have no fresh answer, and queue the best results of each query."""
    sources = Sources.of(run)
    waiting = [_reusing(store, s, sources) for s in store.searches.of_run(run.id) if s.outcome is None]
    store.searches.save(waiting, replace=True)
    if asked := [search for search in waiting if search.outcome is None]:
        # One search of an engine at a time, across runs and workers, keeps to that engine's pace.
        wanted = {f"engine/{search.engine}" for search in asked}
        while store.runs.is_running(run.id):
            with store.leases.hold(sorted(wanted)) as held:
                if mine := [search for search in asked if f"engine/{search.engine}" in held]:
                    _ask_engines(store, run, mine)
            if not (wanted := wanted - held):
                break
            time.sleep(0.5)
    searches, by_query = store.searches.of_run(run.id), defaultdict(list)
    for stored in searches:
        by_query[stored.query, stored.quota].append(stored.urls)
    # Results that were queued and then dropped still fill their share of the quota.
    dropped = {(s.query, s.quota) for s in searches if s.found and not s.urls}
    done = dropped - {(s.query, s.quota) for s in waiting}
    urls = _interleaved([_interleaved(lists)[: key[1]] for key, lists in by_query.items() if key not in done])
    if sources.budget:
        urls = store.frontier.unknown(run.id, urls)[: max(0, budget_left(store, run.id, sources.budget))]
    add_urls(store, run, map(address, urls))
    store.searches.save([replace(s, urls=[]) for s in searches if s.urls and not s.key], replace=True)


def _ask_engines(store: Store, run: Run, searches: list[StoredSearch]) -> None:
    def log(name: str, level: int, message: str, _run: str | None) -> None:
        logging.getLogger(name).log(
            level if run.cluster else logging.INFO, "%s", message, extra={"run": run.id}
        )

    sources, stored = Sources.of(run), {(search.engine, search.query): search for search in searches}
    asked = {
        "searches": [Search(one.engine, one.query, one.quota, sources.language or "en") for one in searches]
    }
    is_running = partial(store.runs.is_running, run.id)
    for item in items_of(
        "search", asked, private=sources.allow_private, fence=store.fence, log=log, is_wanted=is_running
    ):
        search = stored[item["search"]["engine"], item["search"]["query"]]
        answer = {name: item[name] for name in ("outcome", "note", "urls")}
        store.searches.save(
            [replace(search, **answer, found=len(item["urls"]), searched=time.time())], replace=True
        )


def _reusing(store: Store, search: StoredSearch, sources: Sources) -> StoredSearch:
    from crawler import engines

    try:
        engine = engines.create(search.engine, os.environ)
    except ValueError as error:
        raise SuchlikeError(f"Where this run searches, {error}") from None
    if not engine.storable:
        return search
    key = digest(
        search.engine,
        without_password(engine.base_url),
        search.query,
        str(search.quota),
        sources.language or "en",
    )
    earlier = store.searches.answered(key, time.time() - sources.max_age * 3600)
    if earlier and not _were_all_dead(store, earlier):
        return replace(earlier, id=search.id, run=search.run)
    return replace(search, key=key)


def _were_all_dead(store: Store, search: StoredSearch) -> bool:
    entries = store.frontier.get([entry_id(search.run, address(url)) for url in search.urls])
    return {entry.state for entry in entries} == {"failed"}


def _interleaved(rankings: list[list[str]]) -> list[str]:
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*rankings)))))
