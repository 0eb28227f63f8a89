"""The pages of a site repeat their scripts and stylesheets, so each of those is read once."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

Result = TypeVar("Result")
# Together these bound the memory that a cache holds.
MAX_TEXTS, MAX_LENGTH = 64, 250_000


def cached_by_text(read: Callable[[str], Result]) -> Callable[[str], Result]:
    """Callers share the result, and must not change it."""
    cached = lru_cache(MAX_TEXTS)(read)
    return lambda text: cached(text) if len(text) <= MAX_LENGTH else read(text)
