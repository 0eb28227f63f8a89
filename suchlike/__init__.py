"""Name a few things; get the rest of their kind. The names in `__all__` are public, and no others."""

from suchlike.api import expand, extract, find_synonyms, list_marks, mark, search_catalogue, why
from suchlike.errors import SuchlikeError, UsageError
from suchlike.results import (
    Collected,
    Correction,
    Expansion,
    Extraction,
    Instance,
    Item,
    Offer,
    Record,
    SearchReport,
    Sense,
    ShopCoverage,
    SynonymPair,
    Synonyms,
)

__all__ = [
    "Collected",
    "Correction",
    "Expansion",
    "Extraction",
    "Instance",
    "Item",
    "Offer",
    "Record",
    "SearchReport",
    "Sense",
    "ShopCoverage",
    "SuchlikeError",
    "SynonymPair",
    "Synonyms",
    "UsageError",
    "expand",
    "extract",
    "find_synonyms",
    "list_marks",
    "mark",
    "search_catalogue",
    "why",
]
