"""A row as it is compared with another run's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Entity:
    """One entity in an answer. `row` is what is needed to tell whether another run would show it.

    Each of `addresses`, `codes` and `aliases` identifies it. Namesakes whose `traits` differ are two
    entities. `values` are those that were read, and `rests_on` has the pages that voted for one. `shifting`
    columns are named by their place. A `listed` entity was read from a list, and `own` is what its page last
    said.

    `offer` is its id in the catalogue. Its `worded` values change with its address's `language`. A value that
    is `absent` was looked for and is not there, where any other that it lacks may only be unread.
    """

    name: str
    row: Mapping[str, Any]
    url: str | None = None
    addresses: Sequence[str] = ()
    codes: Sequence[str] = ()
    aliases: Sequence[str] = ()
    traits: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, str] = field(default_factory=dict)
    variants: Sequence[Mapping[str, str | None]] = ()
    rests_on: Mapping[str, Sequence[str]] = field(default_factory=dict)
    shifting: Sequence[str] = ()
    listed: bool = False
    own: Mapping[str, Any] | None = None
    offer: str | None = None
    language: str = ""
    worded: Sequence[str] = ()
    absent: Sequence[str] = ()
