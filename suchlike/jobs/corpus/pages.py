"""A page on its way into a corpus."""

from collections.abc import Callable
from typing import NamedTuple


class RawPage(NamedTuple):
    """Of two pages with one `source`, a corpus keeps the one that was `seen` later."""

    source: str
    site: str
    body: bytes
    content_type: str | None
    seen: float


class Record(NamedTuple):
    """`read` may raise `UnreadablePage`, or give None for what does not claim to be a page.

    `done` is the share of its part that ends with it.
    """

    read: Callable[[], RawPage | None]
    done: float
