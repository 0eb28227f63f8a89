"""Name a few things; get the rest of their kind. The names in `__all__` are public, and no others."""

from typing import TYPE_CHECKING

from suchlike.api import (
    add_to_corpus,
    compare_runs,
    correct_catalogue,
    expand,
    extract,
    find_synonyms,
    import_catalogue,
    list_corpora,
    list_marks,
    list_runs,
    load_run,
    mark,
    remove_corpus,
    review_catalogue,
    search_catalogue,
    why,
)
from suchlike.errors import SuchlikeError, UsageError
from suchlike.frames import Rows
from suchlike.results import (
    Addition,
    Change,
    ChangedValue,
    Collected,
    CorpusInfo,
    Correction,
    DoubtfulMatch,
    Expansion,
    Extraction,
    Imported,
    Instance,
    Item,
    Offer,
    PageList,
    Record,
    RunLine,
    SearchReport,
    Sense,
    ShopCoverage,
    SynonymPair,
    Synonyms,
)

if TYPE_CHECKING:
    __version__: str
else:

    def __getattr__(name: str) -> str:
        """The version is read when asked for, since that would double the time of every process's import."""
        if name != "__version__":
            raise AttributeError(f"module 'suchlike' has no attribute {name!r}")
        from importlib.metadata import version

        return version("suchlike")


__all__ = [
    "Addition",
    "Change",
    "ChangedValue",
    "Collected",
    "CorpusInfo",
    "Correction",
    "DoubtfulMatch",
    "Expansion",
    "Extraction",
    "Imported",
    "Instance",
    "Item",
    "Offer",
    "PageList",
    "Record",
    "Rows",
    "RunLine",
    "SearchReport",
    "Sense",
    "ShopCoverage",
    "SuchlikeError",
    "SynonymPair",
    "Synonyms",
    "UsageError",
    "__version__",
    "add_to_corpus",
    "compare_runs",
    "correct_catalogue",
    "expand",
    "extract",
    "find_synonyms",
    "import_catalogue",
    "list_corpora",
    "list_marks",
    "list_runs",
    "load_run",
    "mark",
    "remove_corpus",
    "review_catalogue",
    "search_catalogue",
    "why",
]
