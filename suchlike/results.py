"""What the jobs return. The fields are also the keys of the JSON output."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Instance:
    """One member of the concept. `sources` are the pages that list it, best first."""

    name: str
    score: float
    accepted: bool
    aliases: list[str] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class SearchReport:
    """How one query went on one engine: results, empty, blocked, unrecognised or unreachable."""

    engine: str
    query: str
    outcome: str
    results: int
    note: str


@dataclass(frozen=True)
class Summary:
    """What a run read. `fetched`, `reused` and `files` count pages by where they came from."""

    fetched: int
    reused: int
    files: int
    used: int
    failed: dict[str, int]
    searches: list[SearchReport]
    seed_matches: dict[str, int]


@dataclass(frozen=True)
class Expansion:
    """The answer of `expand`: instances best first, seeds included."""

    run: str
    instances: list[Instance]
    summary: Summary
