"""Products by shops, and an item's prices over time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from suchlike.formats.writing.sheet import Cell, Sheet
from suchlike.jobs.catalogue.export import CatalogueExport
from suchlike.results import Item, Offer

# The plot's frame.
LEFT, RIGHT, TOP, BOTTOM = 70, 590, 15, 170


class ComparedRow(NamedTuple):
    """Each shop's best offer of an item in one currency. `cheapest` are the shops that ask the `lowest`."""

    item: Item
    currency: str | None
    offers: dict[str, Offer]
    lowest: Decimal | None
    cheapest: list[str]


def compared(items: Iterable[Item]) -> Iterator[ComparedRow]:
    """An item has a row for each currency. An offer that cannot be bought is never the cheapest."""
    for item in items:
        rows: defaultdict[str | None, dict[str, Offer]] = defaultdict(dict)
        for offer in item.offers:
            own = (
                offer.currency
                if offer.price
                else offer.history[-1].currency
                if offer.history
                else item.currency
            )
            rows[own].setdefault(offer.site, offer)
        for currency, offers in rows.items():
            prices = {site: Decimal(offer.price) for site, offer in offers.items() if offer.price}
            lowest = min(prices.values(), default=None)
            yield ComparedRow(
                item, currency, offers, lowest, [s for s in sorted(prices) if prices[s] == lowest]
            )


def shops_of(items: Iterable[Item]) -> list[str]:
    return sorted({offer.site for item in items for offer in item.offers})


class ComparisonExport(CatalogueExport):
    def document(self) -> object:
        return {"shops": shops_of(self._items()), "rows": list(self.lines())}

    def lines(self) -> Iterable[object]:
        for row in compared(self._items()):
            yield {
                "item": row.item.id,
                "title": self.title(row.item),
                "currency": row.currency,
                "lowest": None if row.lowest is None else str(row.lowest),
                "cheapest": row.cheapest,
                "offers": {
                    s: {"price": o.price, "state": o.state, "url": o.url} for s, o in row.offers.items()
                },
            }

    def sheet(self) -> Sheet:
        shops = shops_of(self._items())

        def rows() -> Iterator[list[Cell]]:
            for item, currency, offers, lowest, cheapest in compared(self._items()):
                cells = {site: Decimal(one.price) if one.price else one.state for site, one in offers.items()}
                yield [
                    self.title(item),
                    currency,
                    lowest,
                    ", ".join(cheapest),
                    *map(cells.get, shops),
                    item.id,
                ]

        return Sheet(["title", "currency", "lowest", "cheapest", *shops, "item"], rows())

    def table(self) -> Sheet:
        sheet = self.sheet()
        return Sheet(sheet.columns[:-1], (row[:-1] for row in sheet.rows))


class PricePlot(NamedTuple):
    """`lines` has each offer's shop and the corners of its steps."""

    currency: str | None
    prices: tuple[str, str]
    days: tuple[str, str]
    lines: list[tuple[str, list[tuple[int, int]]]]


def price_plots(item: Item) -> Iterator[PricePlot]:
    """One for each currency that has prices from more than one moment."""
    series = defaultdict(list)
    for offer in item.offers:
        for currency in dict.fromkeys(change.currency for change in offer.history):
            points = [(change.seen, change.price) for change in offer.history if change.currency == currency]
            if offer.price and offer.currency == currency:
                points.append((offer.seen, offer.price))
            series[currency].append((offer.site, points))
    for currency, own in series.items():
        times = sorted(time for _, points in own for time, _ in points)
        prices = sorted((price for _, points in own for _, price in points), key=Decimal)
        first, last = map(datetime.fromisoformat, (times[0], times[-1]))
        if first == last:
            continue
        low, span, lines = float(prices[0]), float(prices[-1]) - float(prices[0]), []
        for site, points in own:
            corners: list[tuple[int, int]] = []
            for time, price in points:
                x = round(LEFT + (RIGHT - LEFT) * ((datetime.fromisoformat(time) - first) / (last - first)))
                y = round(BOTTOM - (BOTTOM - TOP) * (float(price) - low) / (span or 1))
                corners += [(x, corners[-1][1]), (x, y)] if corners else [(x, y)]
            lines.append((site, corners))
        yield PricePlot(currency, (prices[0], prices[-1]), (times[0][:10], times[-1][:10]), lines)
