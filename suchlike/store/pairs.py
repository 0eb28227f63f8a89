"""The pairs of offers that may be of one item, and the share of goods that each two shops have in common."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from suchlike.store.database import Database, OneOf, Row, Table, batched
from suchlike.store.schema import PAIRS, SHARES
from suchlike.store.serialisation import digest

# Two offers, their sites, and their match weight.
PairRow = tuple[str, str, str, str, float]
_COLUMNS = ("a", "b", "site_a", "site_b", "weight")
# Rows to a write, so that a large import does not hold the database for long.
ROWS = 5000


class StoredPairs:
    """A pack's rows are written under its lease. Two shops are always given in order."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of_offers(self, offers: Iterable[str]) -> set[PairRow]:
        offers = list(offers)
        return {_pair(row) for end in "ab" for row in self._among(PAIRS, end, offers)}

    def of_shops(self, pack: str, shops: Iterable[tuple[str, str]]) -> set[PairRow]:
        return set(map(_pair, self._among(PAIRS, "shops", (digest(pack, *own) for own in shops))))

    def counts(self, pack: str, shops: Iterable[tuple[str, str]]) -> dict[tuple[str, str], int]:
        keys = {digest(pack, *own): own for own in shops}
        tallies = (self._database.tally(PAIRS, {"shops": OneOf(batch)}, "shops") for batch in batched(keys))
        return {keys[key]: count for tally in tallies for (key,), count in tally.items()}

    def replace(self, pack: str, old: Collection[PairRow], new: Collection[PairRow]) -> None:
        """`old` are stored now. One that is weighed anew is overwritten, so that a kill cannot lose it."""
        for ids in batched(sorted(set(map(_id, old)) - set(map(_id, new)))):
            self._database.delete(PAIRS, {"id": OneOf(ids)})
        for batch in batched(sorted(set(new).difference(old)), ROWS):
            rows = [
                dict(zip(_COLUMNS, pair, strict=True))
                | {"id": _id(pair), "shops": digest(pack, *sorted(pair[2:4]))}
                for pair in batch
            ]
            self._database.write(PAIRS, rows, replace=True)

    def shares(self, pack: str, sites: Iterable[str]) -> dict[tuple[str, str], float]:
        """Those that any of these shops has."""
        sites = list(sites)
        rows = (row for end in "ab" for row in self._among(SHARES, end, sites))
        return {(row["a"], row["b"]): row["share"] for row in rows if row["pack"] == pack}

    def save_shares(self, pack: str, shares: Mapping[tuple[str, str], float]) -> None:
        rows = [
            {"id": digest(pack, a, b), "pack": pack, "a": a, "b": b, "share": share}
            for (a, b), share in shares.items()
        ]
        self._database.write(SHARES, rows, replace=True)

    def _among(self, table: Table, column: str, values: Iterable[str]) -> Iterator[Row]:
        for batch in batched(sorted(values)):
            yield from self._database.find(table, {column: OneOf(batch)}, order=column)


def _id(pair: PairRow) -> str:
    return f"{pair[0]} {pair[1]}"


def _pair(row: Row) -> PairRow:
    return row["a"], row["b"], row["site_a"], row["site_b"], row["weight"]
