"""What mining one page yields."""

from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class NameList:
    """Names that a page sets side by side, at least one of them a seed."""

    names: list[str]


@dataclass(frozen=True)
class PageFindings:
    """The lists of one page. `source` is its URL or path, and `seeds` the folded seeds in its lists."""

    source: str
    site: str
    seeds: list[str]
    lists: list[NameList]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["source"], data["site"], data["seeds"], [NameList(**found) for found in data["lists"]]
        )
