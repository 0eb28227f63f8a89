"""A mining child of the embedded runner."""

from suchlike.children import orders, reply
from suchlike.errors import StoreError
from suchlike.pipeline.stages import perform
from suchlike.store import Store


def _mine_until_none_is_left() -> None:
    for order in orders():
        try:
            with Store(order["store"]) as store:
                while tasks := store.tasks.free(order["run"], 1, stage="mine"):
                    perform(store, tasks[0].id, order["holder"])
            reply({"error": None})
        except StoreError as error:
            reply({"error": str(error)})


if __name__ == "__main__":
    _mine_until_none_is_left()
