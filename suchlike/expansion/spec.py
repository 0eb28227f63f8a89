"""What an expansion is asked for."""

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, get_args

from extractor.names import fold
from suchlike.errors import UsageError
from suchlike.inputs.names import split_seeds
from suchlike.specs import Method, Sources, listed


@dataclass(frozen=True)
class ExpandSpec:
    seeds: list[str]
    method: Method
    sources: Sources

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise UsageError(f"The method must be one of {', '.join(get_args(Method))}, not {self.method!r}.")

    @classmethod
    def of(cls, spec: Mapping[str, Any]) -> Self:
        return cls(**{**spec, "sources": Sources.of(spec)})


def checked_seeds(seeds: str | Iterable[str]) -> list[str]:
    """A string may hold several names ("a,b"). In a collection, each item is one name."""
    names = split_seeds([seeds]) if isinstance(seeds, str) else split_seeds([*listed(seeds), ""])
    return list({fold(name): name for name in map(html.unescape, names)}.values())
