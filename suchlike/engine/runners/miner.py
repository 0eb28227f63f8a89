"""A child of the embedded runner's pool, which mines and gathers."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from suchlike.engine.children import reply
from suchlike.engine.jobs import Stages
from suchlike.engine.tasks import perform
from suchlike.errors import StoreError
from suchlike.store import Store


def do_tasks(stages: Stages, orders: Iterator[Any]) -> None:
    opened = cache(Store)
    for order in orders:
        try:
            perform(opened(order["store"]), order["task"], order["holder"], lambda _: stages)
            reply({"error": None})
        except StoreError as error:
            reply({"error": str(error)})
