"""The page model: the tags of a page in order, each with the text that follows it."""

import re
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from extractor.markup import parse
from extractor.names import fold

Indices = NDArray[np.signedinteger[Any]]

_NOT_SHOWN = ["script", "style", "iframe", "xmp", "noembed", "noframes", "plaintext"]
# All that the serialiser writes.
_ESCAPES = {"&nbsp;": "\xa0", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&"}
_COMMENT = re.compile(r"<[!?](?:--.*?--|[^>]*)>", re.S)
_TAG = re.compile(r"<([^ >]++)([^>]*+)>")


class Page:
    """A page as parallel lists: `texts[i]` is what stands between tag `i` and tag `i + 1`.

    The tags are those of the parsed tree, so they are balanced even where the source's are not.
    Closing tags are named with their slash: "li", "/li".
    """

    def __init__(self, markup: str) -> None:
        tree = parse(markup)
        tree.strip_tags(_NOT_SHOWN)
        # The serialiser escapes every < and > outside tags, so one split in C does the tokenising.
        pieces = _TAG.split(_COMMENT.sub("", tree.html or ""))
        self.tags: list[str] = pieces[1::3]
        self.attributes: list[str] = pieces[2::3]
        self._text = _unescaped("\0".join(pieces[3::3]))
        self.texts: list[str] = self._text.split("\0")

    @cached_property
    def keys(self) -> list[str]:
        """The folded form of each text."""
        return fold(self._text).split("\0")

    @cached_property
    def symbols(self) -> Indices:
        """The tag sequence, with a number for each tag name."""
        numbers = {tag: number for number, tag in enumerate(self.tag_names)}
        return np.fromiter(map(numbers.__getitem__, self.tags), np.int64, len(self.tags))

    @cached_property
    def tag_names(self) -> list[str]:
        return list(dict.fromkeys(self.tags))

    @cached_property
    def filled(self) -> Indices:
        """The positions of the texts that are more than space."""
        return np.flatnonzero(np.fromiter(map(bool, self.keys), np.bool_, len(self.keys)))

    def rewrite(self, texts: dict[int, str]) -> None:
        """Replace the texts at some positions."""
        for position, text in texts.items():
            self.texts[position], self.keys[position] = text, fold(text)
        if texts:
            self.__dict__.pop("filled", None)

    def attribute(self, position: int, name: str) -> str:
        """An attribute of a tag, or "". The serialiser writes them all alike."""
        value = self.attributes[position].partition(f' {name}="')[2].partition('"')[0]
        return (_unescaped(value) if "&" in value else value).strip()


def _unescaped(text: str) -> str:
    for entity, character in _ESCAPES.items():
        text = text.replace(entity, character)
    return text
