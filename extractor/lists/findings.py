"""What mining one page yields."""

from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class NameList:
    """Names that a page sets side by side. `kinds` are the sources that found them.

    `heading` is what stands over it: its column's heading, its label, caption or section's heading. It
    `is_furniture` in a menu, header, footer or side bar.
    """

    names: list[str]
    kinds: list[str] = field(default_factory=list)
    heading: str = ""
    is_furniture: bool = False


@dataclass(frozen=True)
class PageFindings:
    """The lists of one page. `source` is its URL or path, and `seeds` the folded seeds in its lists.

    `details` has the attributes of names, `targets` pairs of a name and its link or option value, and
    `translations` pairs of names. `prints` are fingerprints of the text: pages that share one are copies.
    `base` is the address that the page gives as its own, or as that of its relative links.
    """

    source: str
    site: str
    seeds: list[str]
    lists: list[NameList]
    details: dict[str, dict[str, str]] = field(default_factory=dict)
    targets: list[tuple[str, str]] = field(default_factory=list)
    translations: list[tuple[str, str]] = field(default_factory=list)
    prints: list[int] = field(default_factory=list)
    title: str = ""
    base: str = ""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        lists: dict[str, Any] = {"lists": [NameList(**found) for found in data["lists"]]}
        return cls(**data | lists)
