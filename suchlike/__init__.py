"""Name a few things; get the rest of their kind. The names in `__all__` are public, and no others."""

from suchlike.api import expand
from suchlike.errors import SuchlikeError, UsageError
from suchlike.results import Expansion, Instance

__all__ = ["Expansion", "Instance", "SuchlikeError", "UsageError", "expand"]
