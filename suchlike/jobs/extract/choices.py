"""The lists among which the pack `any` chose, as the user is told of them."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter

from suchlike.results import PageList
from suchlike.store import Store
from suchlike.store.runs import Run

MAX_PAGES, MAX_PAGES_SHOWN, MAX_SHOWN = 20, 3, 30


def choices(store: Store, run: Run) -> list[PageList]:
    """Those of the first pages that have a list which was not read."""
    pages = ((id_, own.get("lists", ())) for id_, own in store.navigation.scan(run.id))
    lists = dict(islice(((id_, own) for id_, own in pages if not all(one[-1] for one in own)), MAX_PAGES))
    entries = sorted(store.frontier.get(list(lists)), key=attrgetter("source"))
    return [PageList(entry.source, *one) for entry in entries for one in lists[entry.id]]


def told(lists: list[PageList]) -> Iterator[str]:
    for source, group in islice(groupby(lists, attrgetter("source")), MAX_PAGES_SHOWN):
        yield f"Lists on {source}:"
        own = list(group)
        for one in own:
            if one.number <= MAX_SHOWN or one.chosen:
                heading, mark = one.heading or "(no heading)", ", read" * one.chosen
                yield f"  {one.number}. {heading}: {one.rows} rows{mark}"
        if len(own) > MAX_SHOWN:
            yield f"  It has {len(own)} in all. --format json names them."
    if lists:
        yield "Choose one with --list NUMBER or --list HEADING."
