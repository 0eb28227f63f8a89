"""Name a few things; get the rest of their kind. The names in `__all__` are public, and no others."""

from suchlike.api import expand
from suchlike.errors import SuchlikeError, UsageError
from suchlike.results import Collected, Expansion, Instance, SearchReport

__all__ = ["Collected", "Expansion", "Instance", "SearchReport", "SuchlikeError", "UsageError", "expand"]
