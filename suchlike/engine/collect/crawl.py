"""The crawl stage: queued URLs become stored pages, by reuse or by download."""

import time
from itertools import islice

from crawler.items import Target
from suchlike import settings
from suchlike.engine.collect.spider_process import SpiderDied, run_spider
from suchlike.engine.sources import Sources
from suchlike.store import Store
from suchlike.store.database import Between, batched
from suchlike.store.frontier import MAX_ATTEMPTS, RunPage, arrival, failure
from suchlike.store.leases import host_lease
from suchlike.store.runs import Run

# One crawl process takes this many URLs, and holds their hosts until it ends.
URLS_PER_PROCESS = 20_000
# A host that another crawl was told to leave alone for longer than this is not waited for.
MAX_HOST_REST = 120.0


def crawl(store: Store, run: Run, shards: range) -> None:
    """Leave no URL of these shards queued. A host is crawled by one process at a time, across all runs."""
    in_shards = Between(shards.start - 1, shards.stop)
    while store.runs.is_running(run.id):
        queued = list(islice(store.frontier.scan(run.id, state="queued", shard=in_shards), URLS_PER_PROCESS))
        if not queued:
            return
        wanted = _reuse_fresh(store, run, queued)
        with store.leases.hold(
            {host_lease(item.site) for item in wanted}, rest=settings.host_delay()
        ) as held:
            # Whoever held a host until now may have fetched the same pages.
            mine = _reuse_fresh(store, run, [item for item in wanted if host_lease(item.site) in held])
            if mine:
                _download(store, run, mine)
        if wanted and not held:
            resting = store.leases.resting(host_lease(""), MAX_HOST_REST)
            refused = [item for item in wanted if host_lease(item.site) in resting]
            store.frontier.change("queued", {item.id: failure("host asked to wait") for item in refused})
            time.sleep(0.25)


def _reuse_fresh(store: Store, run: Run, items: list[RunPage]) -> dict[RunPage, Target]:
    """Give items their fresh copies. The rest are returned, each with what to ask its server."""
    sources = Sources.of(run)
    oldest = min(run.created, time.time() - sources.max_age * 3600)
    targets = {}
    for batch in batched(items):
        copies = store.pages.copies([item.source for item in batch], private=sources.allow_private)
        reused = {}
        for item in batch:
            copy = copies.get(item.source)
            if copy and copy.checked > oldest:
                reused[item.id] = arrival(copy.id, "reused", copy.checked)
            elif copy:
                validators = copy.headers.get("etag"), copy.headers.get("last-modified")
                targets[item] = Target(item.source, *validators, copy.final_url)
            else:
                targets[item] = Target(item.source)
        store.frontier.change("queued", reused)
    return targets


def _download(store: Store, run: Run, targets: dict[RunPage, Target]) -> None:
    died = None
    try:
        run_spider(store, run, "pages", list(targets.values()))
    except SpiderDied as error:
        died = error
    ids = [item.id for item in targets]
    left = [item for batch in batched(ids) for item in store.frontier.get(batch) if item.state == "queued"]
    if len(left) == len(targets) and store.runs.is_running(run.id):
        if any(item.attempts + 1 >= MAX_ATTEMPTS for item in left):
            store.frontier.change("queued", {item.id: {"attempts": 0} for item in left})
            raise died or SpiderDied("The crawl process stored nothing.")
        store.frontier.change("queued", {item.id: {"attempts": item.attempts + 1} for item in left})
