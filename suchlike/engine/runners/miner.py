"""A mining child of the embedded runner."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from suchlike.engine.children import reply
from suchlike.engine.jobs import Reader
from suchlike.engine.mining import mine
from suchlike.engine.performing import perform
from suchlike.errors import StoreError
from suchlike.store import Store


def mine_until_none_is_left(reader: Reader, orders: Iterator[Any]) -> None:
    for order in orders:
        try:
            with Store(order["store"]) as store:
                while tasks := store.tasks.free(order["run"], 1, stage="mine"):
                    perform(store, tasks[0].id, order["holder"], partial(mine, reader=reader))
            reply({"error": None})
        except StoreError as error:
            reply({"error": str(error)})
