"""Name a few things; get the rest of their kind. The names in `__all__` are public, and no others."""

from suchlike.api import expand, extract, find_synonyms, search_catalogue
from suchlike.errors import SuchlikeError, UsageError
from suchlike.results import (
    Collected,
    Expansion,
    Extraction,
    Instance,
    Item,
    Offer,
    Record,
    SearchReport,
    SynonymPair,
    Synonyms,
)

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
    "SynonymPair",
    "Synonyms",
    "UsageError",
    "expand",
    "extract",
    "find_synonyms",
    "search_catalogue",
]
