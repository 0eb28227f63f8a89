"""Products by shops."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from suchlike.formats.writing.sheet import Cell, Sheet
from suchlike.jobs.catalogue.export import CatalogueExport
from suchlike.jobs.catalogue.variants import by_variant, offers_elsewhere
from suchlike.results import Item, Offer
from suchlike.store import Store
from suchlike.store.database import batched


class ComparedRow(NamedTuple):
    """Each shop's best offer of an item in one currency. `cheapest` are the shops that ask the `lowest`.

    With a `gtin`, the row is of that variant, and each offer has the variant's price and state.
    """

    item: Item
    currency: str | None
    offers: dict[str, Offer]
    lowest: Decimal | None
    cheapest: list[str]
    gtin: str | None = None


def compared(items: Iterable[Item], store: Store | None = None) -> Iterator[ComparedRow]:
    """An item has a row for each variant and currency. An offer that cannot be bought is never the cheapest.

    With the `store`, a variant's row also has the offers of it that are in other items.
    """
    shown: set[tuple[str | None, frozenset[str]]] = set()
    for some in batched(items):
        elsewhere = offers_elsewhere(store, some) if store else {}
        for item in some:
            for gtin, offers in by_variant(item.offers, elsewhere.get(item.id, [])).items():
                if (key := (gtin, frozenset(offer.id for offer in offers))) not in shown:
                    yield from _rows(item, gtin, offers)
                if item.id in elsewhere:
                    shown.add(key)


def _rows(item: Item, gtin: str | None, offers: list[Offer]) -> Iterator[ComparedRow]:
    rows: defaultdict[str | None, dict[str, Offer]] = defaultdict(dict)
    for offer in offers:
        last = offer.history[-1].currency if offer.history else item.currency
        rows[offer.currency if offer.price else last].setdefault(offer.site, offer)
    for currency, best in rows.items():
        prices = {site: Decimal(offer.price) for site, offer in best.items() if offer.price}
        lowest = min(prices.values(), default=None)
        cheapest = [site for site in sorted(prices) if prices[site] == lowest]
        yield ComparedRow(item, currency, best, lowest, cheapest, gtin)


def shops_of(rows: Iterable[ComparedRow]) -> list[str]:
    return sorted({site for row in rows for site in row.offers})


class ComparisonExport(CatalogueExport):
    def _compared(self) -> Iterator[ComparedRow]:
        return compared(self._items(), self._store)

    def document(self) -> object:
        return {"shops": shops_of(self._compared()), "rows": list(self.lines())}

    def lines(self) -> Iterable[object]:
        for row in self._compared():
            yield {
                "item": row.item.id,
                "title": self.title(row.item),
                "gtin": row.gtin,
                "currency": row.currency,
                "lowest": None if row.lowest is None else str(row.lowest),
                "cheapest": row.cheapest,
                "offers": {
                    s: {"price": o.price, "state": o.state, "url": o.url} for s, o in row.offers.items()
                },
            }

    def sheet(self) -> Sheet:
        return self._sheet("item")

    def table(self) -> Sheet:
        return self._sheet()

    def _sheet(self, *more: str) -> Sheet:
        """It has a last column `gtin` only if a row is of a variant."""
        kinds = {(site, bool(row.gtin)) for row in self._compared() for site in row.offers}
        shops = sorted({site for site, _ in kinds})
        last = [*more, *["gtin"] * any(is_variant for _, is_variant in kinds)]

        def rows() -> Iterator[list[Cell]]:
            for item, currency, offers, lowest, cheapest, gtin in self._compared():
                cells = {site: Decimal(one.price) if one.price else one.state for site, one in offers.items()}
                first: list[Cell] = [self.title(item), currency, lowest, ", ".join(cheapest)]
                yield [*first, *map(cells.get, shops), *map({"item": item.id, "gtin": gtin}.get, last)]

        return Sheet(["title", "currency", "lowest", "cheapest", *shops, *last], rows())
