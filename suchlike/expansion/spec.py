"""What an expansion is asked for."""

import html
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, get_args

from extractor.names import fold
from suchlike.errors import UsageError
from suchlike.inputs.names import split_seeds
from suchlike.specs import DEFAULT_ROUNDS, MAX_ROUNDS, Method, Sources, listed, require


@dataclass(frozen=True)
class ExpandSpec:
    seeds: list[str]
    method: Method
    sources: Sources
    exclude: list[str] = field(default_factory=list)
    rounds: int = DEFAULT_ROUNDS
    synonyms: list[list[str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise UsageError(f"The method must be one of {', '.join(get_args(Method))}, not {self.method!r}.")
        require(1 <= self.rounds <= MAX_ROUNDS, f"The number of rounds must be from 1 to {MAX_ROUNDS}.")
        require(self.method == "default" or not self.exclude, "Only the default method can rule names out.")
        require(self.method == "default" or not self.synonyms, "Only the default method can use synonyms.")
        if self.exclude:
            from ranker.spelling import keys_of

            seeds = set(keys_of(self.seeds))
            for name, key in zip(self.exclude, keys_of(self.exclude), strict=True):
                require(key not in seeds, f"{name} is both a seed and ruled out. Choose one.")

    @classmethod
    def of(cls, spec: Mapping[str, Any]) -> Self:
        return cls(**{**spec, "sources": Sources.of(spec)})


def checked_seeds(seeds: str | Iterable[str]) -> list[str]:
    """A string may hold several names ("a,b"). In a collection, each item is one name."""
    names = split_seeds([seeds]) if isinstance(seeds, str) else split_seeds([*listed(seeds), ""])
    return list({fold(name): name for name in map(html.unescape, names)}.values())


def checked_exclusions(names: str | Iterable[str]) -> list[str]:
    """As `checked_seeds`, but there may be none."""
    names = names if isinstance(names, str) else listed(names)
    return checked_seeds(names) if "".join(names).strip() else []
