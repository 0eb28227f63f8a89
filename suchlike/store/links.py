"""Links: addresses that a run has found, and that wait to be admitted to its frontier."""

from collections.abc import Sequence
from dataclasses import dataclass

from suchlike.store.database import Between, Database, OneOf, Row, batched
from suchlike.store.frontier import Role, entry_id
from suchlike.store.schema import LINKS

LAST_PRIORITY = 999_999


@dataclass(frozen=True)
class Link:
    """`priority` is from 0, the best. All from `LAST_PRIORITY` on are alike."""

    url: str
    role: Role = "link"
    depth: int = 0
    priority: int = 0


def place_of(run_id: str, link: Link) -> str:
    """Links sort by priority and then by id, whatever order they were found in."""
    return f"{min(link.priority, LAST_PRIORITY):06}/{entry_id(run_id, link.url)}/{link.depth:02}"


class Links:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, run_id: str, links: Sequence[Link]) -> None:
        """A link that is found twice keeps the better of its places."""
        for batch in batched(links):
            values: list[tuple[str, Row]] = [
                (entry_id(run_id, link.url), vars(link) | {"run": run_id, "place": place_of(run_id, link)})
                for link in batch
            ]
            self._database.write(LINKS, [row | {"id": id_} for id_, row in values], replace=False)
            self._database.update_each(
                LINKS, [({"id": id_, "place": Between(above=row["place"])}, row) for id_, row in values]
            )

    def prune(self, run_id: str, keep: int) -> str | None:
        """Keep the best `keep`. If there are so many, return the place of the last."""
        last = self._database.find(
            LINKS, {"run": run_id}, columns=("place",), order="place", limit=1, skip=keep - 1
        )
        if not last:
            return None
        self._database.delete(LINKS, {"run": run_id, "place": Between(above=last[0]["place"])})
        return str(last[0]["place"])

    def best(self, run_id: str, limit: int) -> list[Link]:
        rows = self._database.find(LINKS, {"run": run_id}, order="place", limit=limit)
        return [Link(row["url"], row["role"], row["depth"], row["priority"]) for row in rows]

    def remove(self, run_id: str, links: Sequence[Link]) -> None:
        self._database.delete(LINKS, {"id": OneOf([entry_id(run_id, link.url) for link in links])})

    def clear(self, run_id: str) -> None:
        self._database.delete(LINKS, {"run": run_id})
