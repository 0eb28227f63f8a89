"""What a run keeps of one page."""

from dataclasses import dataclass, field
from typing import Any, Self

from extractor.lists.mined import Heading, MinedList

# The same names on another site are agreement, but a list that many sites have was copied.
MAX_WITNESSES = 5


@dataclass(frozen=True)
class PageFindings:
    """Those of a page's lists that passed the filter. `source` is its URL or path, and `site` its host.

    The other fields are those of `MinedPage`. A corpus keeps a list once, however many pages have it, so
    `copies` has for each of its lists the number of those pages, and the source, site and fingerprints of
    a few others.
    """

    source: str
    site: str
    lists: list[MinedList]
    title: str = ""
    base: str = ""
    prints: list[int] = field(default_factory=list)
    copies: list[tuple[int, list[tuple[str, str, list[int]]]]] = field(default_factory=list)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        lists: dict[str, Any] = {"lists": list(map(list_from_json, data["lists"]))}
        return cls(**data | lists)


def list_from_json(data: dict[str, Any]) -> MinedList:
    headings: dict[str, Any] = {"headings": list(map(Heading._make, data.get("headings", ())))}
    return MinedList(**data | headings)
