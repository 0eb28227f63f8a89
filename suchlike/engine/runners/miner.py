"""A child of the embedded runner's pool, which mines and gathers."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from suchlike.engine.children import reply
from suchlike.engine.jobs import GatherPart, Reader
from suchlike.engine.performing import perform
from suchlike.engine.stages import do_part
from suchlike.errors import StoreError
from suchlike.store import Store


def do_tasks(reader: Reader, gather_part: GatherPart | None, orders: Iterator[Any]) -> None:
    opened, work = cache(Store), partial(do_part, reader=reader, gather_part=gather_part)
    for order in orders:
        try:
            perform(opened(order["store"]), order["task"], order["holder"], work)
            reply({"error": None})
        except StoreError as error:
            reply({"error": str(error)})
