"""Items of the catalogue in the shapes that the formats need."""

from collections.abc import Callable, Iterable, Iterator

from suchlike.exports.formats import Export
from suchlike.exports.sheet import Cell, Sheet
from suchlike.extraction.export import cell_of
from suchlike.results import Item

_OF_OFFER = ("site", "price", "currency", "state", "seen", "url", "source")


def export(items: Callable[[], Iterable[Item]]) -> Export:
    """`items` is called for each pass over them."""
    return Export(lambda: {"items": list(items())}, items, lambda: _sheet(items), lambda: _table(items()))


def _sheet(items: Callable[[], Iterable[Item]]) -> Sheet:
    """A row for each offer."""
    fields = {
        name: None
        for item in items()
        for name in (*item.fields, *(item.offers[0].fields if item.offers else ()))
    }
    names = [name for name in fields if name != "currency"]

    def rows() -> Iterator[list[Cell]]:
        for item in items():
            for offer in item.offers:
                values = item.fields | offer.fields
                own = (cell_of(name, getattr(offer, name)) for name in _OF_OFFER)
                yield [item.id, *(cell_of(name, values.get(name)) for name in names), *own]

    headings = [f"{name} (field)" if name in ("item", *_OF_OFFER) else name for name in names]
    return Sheet(["item", *headings, *_OF_OFFER], rows())


def _table(items: Iterable[Item]) -> Sheet:
    """An item's first offer stands beside it, and the others below."""

    def rows() -> Iterator[list[Cell]]:
        for item in items:
            title, *others = (cell_of(name, value) for name, value in item.fields.items())
            about = ", ".join([str(value) for value in others if value][:3])
            for number, offer in enumerate(item.offers):
                yield [
                    None if number else title,
                    None if number else about,
                    offer.price if offer.state == "offered" else offer.state,
                    offer.currency,
                    offer.site,
                ]

    return Sheet(["item", "about", "price", "currency", "site"], rows())
