"""A list as the miner gives it, and a corpus keeps it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# A list has at least this many entries.
MIN_ENTRIES = 4

Structure = Literal["table", "tags", "text", "json"]


class Heading(NamedTuple):
    """A heading, caption or label over the entries from `start` up to `stop`."""

    start: int
    stop: int
    text: str


@dataclass
class MinedList:
    """Texts that a page sets side by side, in its order. `parts.py` finds the parts within them.

    `headings` go from the innermost outwards. Each of the other sequences is empty, or has one value for each
    text: `links` its target, and each of the `cells` what its record says under that label. The three strings
    have a character each: the lower `depths`, the further up the tree a text parts from the one before, and
    texts with equal `tags` or `classes` are marked up alike. A column `leads` if it is its table's first
    of words.
    """

    structure: Structure
    texts: list[str]
    headings: list[Heading] = field(default_factory=list)
    is_furniture: bool = False
    links: list[str] = field(default_factory=list)
    cells: dict[str, list[str]] = field(default_factory=dict)
    depths: str = ""
    tags: str = ""
    classes: str = ""
    leads: bool = False

    @property
    def identity(self) -> str:
        """What its copies on other pages have in common with it."""
        return "\0".join([self.structure, *(heading.text for heading in self.headings[:1]), *self.texts])


@dataclass(frozen=True)
class MinedPage:
    """`base` is the address that the page gives as its own, or as that of its relative links.

    `prints` are fingerprints of its text: pages that share one are copies.
    """

    lists: list[MinedList]
    title: str
    base: str
    prints: list[int]
