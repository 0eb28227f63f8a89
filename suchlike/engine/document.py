"""A page as a job reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Document:
    """A decoded page. `source` is its path, or its URL after redirects, and `site` its host if known.

    `asked` is the URL before redirects, and `seen` the time at which the page was so.
    """

    source: str
    site: str
    markup: str
    asked: str
    seen: float
    headers: Mapping[str, str] = field(default_factory=dict)
    charset: str = "utf-8"
