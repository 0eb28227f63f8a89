"""Run a spider for a run, in a child process. Its items reach the store through `StorePipeline`."""

import tempfile
from collections.abc import Sequence

from crawler.items import Search, Target
from suchlike.children import Child, orders, reply
from suchlike.errors import SuchlikeError
from suchlike.specs import Sources
from suchlike.store import Store
from suchlike.store.leases import renewing
from suchlike.store.runs import Run


class SpiderDied(SuchlikeError):
    """The crawl process was killed or crashed."""


def run_spider(store: Store, run: Run, spider: str, inputs: Sequence[Target] | Sequence[Search]) -> None:
    """Return when the spider has finished, or soon after the run is cancelled."""
    settings = {
        "SUCHLIKE_STORE": store.url,
        "SUCHLIKE_RUN": run.id,
        "ALLOW_PRIVATE": Sources.of(run.spec).allow_private,
    }
    with tempfile.TemporaryFile() as log:
        child = Child(__name__, log)
        try:
            with renewing(lambda: None if store.runs.is_running(run.id) else child.kill()):
                child.send({"spider": spider, "settings": settings, "inputs": inputs})
                finished = child.receive()
        finally:
            child.close()
        if not finished and store.runs.is_running(run.id):
            log.seek(0)
            last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise SpiderDied(f"The crawl process ended early: {last_words[:300] or 'it was killed'}")


def _main() -> None:
    inbox = orders()
    order = next(inbox)
    from crawler.launch import crawl

    if order["spider"] == "search":
        crawl("search", order["settings"], searches=[Search(**search) for search in order["inputs"]])
    else:
        crawl("pages", order["settings"], targets=[Target(**target) for target in order["inputs"]])
    reply(True)
    next(inbox)  # the parent ends this process


if __name__ == "__main__":
    _main()
