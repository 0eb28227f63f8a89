"""Name a few things; get the rest of their kind. The names in `__all__` are public, and no others."""

from suchlike.api import expand, extract, search_catalogue
from suchlike.errors import SuchlikeError, UsageError
from suchlike.results import Collected, Expansion, Extraction, Instance, Item, Offer, Record, SearchReport

__all__ = [
    "Collected",
    "Expansion",
    "Extraction",
    "Instance",
    "Item",
    "Offer",
    "Record",
    "SearchReport",
    "SuchlikeError",
    "UsageError",
    "expand",
    "extract",
    "search_catalogue",
]
