"""An item's prices over time: a line for each offer, or for each of its variants."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple, TypeVar

from extractor.records.pack import Pack
from ranker.records.sightings import Point, Sighting, spells_of, variants_of
from suchlike.jobs.catalogue.links import stored_pack
from suchlike.results import Item, iso_time
from suchlike.store import Store

# The plot's frame, and the least distance between two labels of prices.
LEFT, RIGHT, TOP, BOTTOM, LABEL_HEIGHT = 70, 585, 15, 220, 18
MAX_LINES = 16

Value = TypeVar("Value")


class Period(NamedTuple):
    start: float
    stop: float
    price: str
    is_sold_out: bool


class Step(NamedTuple):
    """A period as drawn. It `rises` from the height of the one before, if that ended where it starts."""

    left: int
    right: int
    y: int
    rises: int
    is_sold_out: bool


class Line(NamedTuple):
    """`variants` name those that it is of. `price` and `state` are its last."""

    site: str
    variants: list[str]
    steps: list[Step]
    price: str
    state: str


class PricePlot(NamedTuple):
    """`prices` are labels with their heights. So many `more` lines are not drawn."""

    currency: str | None
    prices: list[tuple[str, int]]
    days: tuple[str, str]
    lines: list[Line]
    more: int


def sightings_in(store: Store, item: Item) -> dict[str, tuple[Pack, Sighting]]:
    """By the ids of the item's offers, in their order."""
    stored = {one.id: one for one in store.catalogue.offers("id", [offer.id for offer in item.offers])}
    packs = {name: stored_pack(store, name) for name in {one.pack for one in stored.values()}}
    own = filter(None, (stored.get(offer.id) for offer in item.offers))
    return {one.id: (packs[one.pack], Sighting(**one.data)) for one in own}


def name_of(variant: dict[str, str | None]) -> str:
    return variant.get("name") or variant.get("sku") or variant.get("gtin") or ""


def price_plots(sightings: dict[str, tuple[Pack, Sighting]]) -> Iterator[PricePlot]:
    """One for each currency that has prices from more than one moment."""
    series: dict[str | None, list[tuple[Sighting, tuple[Period, ...], list[str]]]] = defaultdict(list)
    for pack, offer in sightings.values():
        for currency in dict.fromkeys(currency for _, _, currency in offer.history):
            series[currency] += ((offer, *line) for line in _lines(pack, offer, currency).items() if line[0])
    for currency, own in series.items():
        periods = [period for _, periods, _ in own[:MAX_LINES] for period in periods]
        first, last = min(one.start for one in periods), max(one.stop for one in periods)
        if first == last:
            continue
        heights = _heights({one.price for one in periods})
        lines = [
            Line(
                offer.site,
                names,
                _steps(periods, first, last, heights),
                periods[-1].price,
                _state(offer, periods),
            )
            for offer, periods, names in own[:MAX_LINES]
        ]
        labels = _labels([line.price for line in lines], heights)
        yield PricePlot(
            currency, labels, (iso_time(first)[:10], iso_time(last)[:10]), lines, len(own[MAX_LINES:])
        )


def _lines(pack: Pack, offer: Sighting, currency: str | None) -> dict[tuple[Period, ...], list[str]]:
    """Variants that went alike share a line. The offer's own is for the time before they were followed."""
    spells, lines = spells_of(pack, offer), defaultdict(list)
    variants = variants_of(pack, offer) if currency == offer.history[-1][2] else {}
    for code, variant in variants.items():
        lines[tuple(_periods(offer, spells.get(code, [])))].append(name_of(variant))
    stock, prices = (
        spells[""],
        [(time, price if own == currency else None) for time, price, own in offer.history],
    )
    followed = min((periods[0].start for periods in lines if periods), default=None)
    changes = {point[0] for point in stock} | {point[0] for point in prices}
    times = sorted(time for time in changes if followed is None or time <= followed)
    points = [
        (time, _at(prices, time, None), _at([(when, out) for when, _, out in stock], time, False))
        for time in times
    ]
    if followed is None or len(points) > 1:
        lines[tuple(_periods(offer, points))] += []
    return lines


def _at(points: list[tuple[float, Value]], time: float, before: Value) -> Value:
    place = bisect_right(points, time, key=itemgetter(0))
    return points[place - 1][1] if place else before


def _periods(offer: Sighting, points: list[Point]) -> Iterator[Period]:
    """A price holds until the next is seen, or the offer is gone. A sold-out offer may no longer show one."""
    price = None
    for (start, shown, is_sold_out), (stop, *_) in pairwise([*points, *points[-1:]]):
        if price := shown or (price if is_sold_out else None):
            gone = (begin for begin, _ in offer.absences if start <= begin < stop)
            yield Period(start, min(gone, default=stop), price, is_sold_out)


def _state(offer: Sighting, periods: tuple[Period, ...]) -> str:
    return "gone" if offer.gone else "sold out" if periods[-1].is_sold_out else "offered"


def _heights(prices: set[str]) -> dict[str, int]:
    low, high = min(map(Decimal, prices)), max(map(Decimal, prices))
    shares = {
        price: (Decimal(price) - low) / (high - low) if high > low else Decimal("0.5") for price in prices
    }
    return {price: round(BOTTOM - (BOTTOM - TOP) * share) for price, share in shares.items()}


def _steps(periods: tuple[Period, ...], first: float, last: float, heights: dict[str, int]) -> list[Step]:
    steps = []
    for before, one in pairwise([periods[0], *periods]):
        left, right = (round(LEFT + (RIGHT - LEFT) * (time - first) / (last - first)) for time in one[:2])
        rises = heights[(before if before.stop >= one.start else one).price]
        steps.append(Step(left, right, heights[one.price], rises, one.is_sold_out))
    return steps


def _labels(latest: list[str], heights: dict[str, int]) -> list[tuple[str, int]]:
    """The extremes, then the latest prices, then any others that there is room for."""
    ordered, labels = sorted(heights, key=Decimal), dict[str, int]()
    for price in (ordered[0], ordered[-1], *latest, *ordered):
        if all(abs(heights[price] - height) >= LABEL_HEIGHT for height in labels.values()):
            labels[price] = heights[price]
    return sorted(labels.items(), key=itemgetter(1), reverse=True)
