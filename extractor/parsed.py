"""A page as all its readers share it: parsed once, and each part of its index built when first asked for."""

from functools import cached_property

import numpy as np

from extractor.embedded import scripts
from extractor.furniture import furniture_in
from extractor.hiding import hidden_in
from extractor.page import Mask, Page
from extractor.stream import Stream


class ParsedPage:
    """Whatever needs the parse may raise `UnreadablePage`. A mask has an entry for each position."""

    def __init__(self, markup: str) -> None:
        self.markup = markup

    @cached_property
    def stream(self) -> Stream:
        return Stream(Page(self.markup))

    @cached_property
    def scripts(self) -> list[tuple[str, str]]:
        """Each script's attributes and text."""
        return list(scripts(self.markup))

    @property
    def linked_data(self) -> list[str]:
        """The texts of the JSON-LD scripts."""
        return [text for attributes, text in self.scripts if "ld+json" in attributes.lower()]

    @cached_property
    def content(self) -> Mask:
        """What stands in the body, outside the furniture and the sidebars."""
        outside = furniture_in(self.stream.page, self.stream.tree)
        outside += self.stream.by_tag("aside", "head", "template", "svg")
        return ~self.stream.tree.within(sorted(outside))

    @cached_property
    def hidden_elements(self) -> list[int]:
        return hidden_in(self.stream)

    @cached_property
    def visible(self) -> Mask:
        return ~self.stream.tree.within(self.hidden_elements)

    def fragments(self, mask: Mask) -> list[int]:
        found: list[int] = np.flatnonzero(mask[self.stream.position_array]).tolist()
        return found

    def texts(self, mask: Mask) -> list[str]:
        return [self.stream.fragments[n] for n in self.fragments(mask)]
