"""A page as a job reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from extractor.parsed import ParsedPage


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

    @cached_property
    def parsed(self) -> ParsedPage:
        """Shared by all who read the page, so that it is parsed once at most."""
        return ParsedPage(self.markup)

    def at(self, source: str, asked: str) -> "Document":
        """The same page, with the same parse, at other addresses."""
        moved = replace(self, source=source, asked=asked)
        vars(moved)["parsed"] = self.parsed
        return moved
