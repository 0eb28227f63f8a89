"""The page model: the tags of a page in order, each with the text that follows it."""

import re
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import count
from typing import Any

import numpy as np
from ahocorasick_rs import BytesAhoCorasick
from numpy.typing import NDArray

from extractor.markup import parse
from extractor.names import fold

Indices = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

_RAW_TEXT = ["script", "style", "iframe", "xmp", "noembed", "noframes", "plaintext"]
# All that the serialiser writes.
_ESCAPES = {"&nbsp;": "\xa0", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&"}
_COMMENT = re.compile(rb"<[!?](?:--.*?--|[^>]*)>", re.S)
_OPEN, _CLOSE, _SPACE, _QUOTE = b'<> "'


class Page:
    """A page as parallel lists: `texts[i]` is what stands between tag `i` and tag `i + 1`.

    The tags are those of the parsed tree, so they are balanced even where the source's are not.
    Closing tags are named with their slash: "li", "/li". `symbols` has a number for each tag, and `tag_names`
    the name for each number.

    A Python object for each node would cost more than the parse. So the tree is serialised, its tags are
    found by vector operations on the bytes, and each list is cut from those when it is first asked for.
    """

    def __init__(self, markup: str) -> None:
        self.dom = parse(markup)
        self.styles = self.dom.tags("style")
        self.dom.strip_tags(_RAW_TEXT)
        self._bytes = np.frombuffer(bytearray(_COMMENT.sub(b"", (self.dom.html or "").encode())), np.uint8)
        starts, self._name_ends, self._tag_ends = _tags_in(self._bytes)
        self._text_ends = np.append(starts[1:], len(self._bytes))
        # No tree has a null character, so in place of the angle brackets it separates what is cut out.
        self._bytes[starts] = self._bytes[self._tag_ends] = 0
        self.tags = self._cut(starts, self._name_ends).decode().split("\0")[1:]
        numbers = defaultdict[str, int](count().__next__)
        self.symbols: Indices = np.fromiter(map(numbers.__getitem__, self.tags), np.int64, len(self.tags))
        self.tag_names = list(numbers)

    @cached_property
    def attributes(self) -> list[str]:
        """Those of each tag as they are written, with a space before each."""
        return self.joined_attributes[0].decode().split("\0")[:-1]

    @cached_property
    def joined_attributes(self) -> tuple[bytes, Indices]:
        """The attributes of all tags in one text, and the offset at which each tag's end."""
        stops = self._tag_ends + 1
        return self._cut(self._name_ends, stops), np.cumsum(stops - self._name_ends)

    @cached_property
    def texts(self) -> list[str]:
        return self._text.split("\0")

    @cached_property
    def keys(self) -> list[str]:
        """The folded form of each text."""
        return fold(self._text).split("\0")

    @cached_property
    def filled(self) -> Indices:
        """The positions of the texts that are more than space."""
        return np.flatnonzero(np.fromiter(map(bool, self.keys), np.bool_, len(self.keys)))

    def has_text(self) -> tuple[Mask, Mask]:
        """Which texts are not empty, and which have more than the ASCII whitespace that indents markup."""
        bounds = np.column_stack((self._tag_ends, self._text_ends)).ravel()[:-1]
        return self._text_ends > self._tag_ends + 1, np.maximum.reduceat(self._bytes, bounds)[::2] > _SPACE

    def joined_texts(self, positions: Indices | slice) -> str:
        """These texts, with a null character between them."""
        return _unescaped(self._cut(self._tag_ends[positions], self._text_ends[positions])[1:].decode())

    def attributes_of(self, position: int) -> str:
        """As `attributes[position]`, for a reader that asks about few tags."""
        return self._bytes[self._name_ends[position] : self._tag_ends[position]].tobytes().decode()

    def attribute(self, position: int, name: str) -> str:
        """An attribute of a tag, or ""."""
        return attribute_in(self.attributes_of(position), name)

    def by_attribute(self, *needles: str) -> list[int]:
        """The elements whose attributes hold one of these strings."""
        text, ends = self.joined_attributes
        offsets = [hit[1] for one in needles if one for hit in _finder(one).find_matches_as_indexes(text)]
        return sorted(set(ends.searchsorted(offsets, "right").tolist()))

    def values(self, name: str) -> tuple[Indices, list[str]]:
        """The tags that have an attribute, whose name has seven letters at most, and its values."""
        text, ends = self.joined_attributes
        quotes, before = self._quotes
        written = f" {name}=".encode()[-8:]
        found = np.flatnonzero(
            before >> np.uint64(64 - 8 * len(written)) == int.from_bytes(written, "little")
        )
        tags = ends.searchsorted(quotes[found], "right")
        # A value may itself end in what looks like a name.
        found, tags = (part[quotes[found + 1] < ends[tags]] for part in (found, tags))
        starts, stops = quotes[found], quotes[found + 1]
        lengths = stops - starts
        offsets = np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
        quoted = np.frombuffer(text, np.uint8)[offsets].tobytes().decode(errors="replace")
        return tags, _unescaped(quoted.replace('"', "\0")).split("\0")[1:]

    @cached_property
    def _quotes(self) -> tuple[Indices, NDArray[np.uint64]]:
        """The offsets of the attributes' quotation marks, and the eight bytes before each but the last."""
        text = self.joined_attributes[0]
        quotes = np.flatnonzero(np.frombuffer(text, np.uint8) == _QUOTE)
        return quotes, np.ndarray(len(text), "<u8", bytes(8) + text, strides=(1,))[quotes[:-1]]

    @cached_property
    def _text(self) -> str:
        return self.joined_texts(slice(None))

    def _cut(self, starts: Indices, stops: Indices) -> bytes:
        """The bytes of these ranges, which are in order and do not overlap."""
        lengths = np.diff(np.column_stack((starts, stops)).ravel(), prepend=0, append=len(self._bytes))
        is_wanted: Mask = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
        return self._bytes[is_wanted].tobytes()


def attribute_in(attributes: str, name: str) -> str:
    """The serialiser writes all attributes alike."""
    value = attributes.partition(f' {name}="')[2].partition('"')[0]
    return (_unescaped(value) if "&" in value else value).strip()


@lru_cache(256)
def _finder(needle: str) -> BytesAhoCorasick:
    """For one needle the library searches with vector instructions, ten times as fast as for three."""
    return BytesAhoCorasick([needle.encode()])


def _tags_in(html: NDArray[np.uint8]) -> tuple[Indices, Indices, Indices]:
    """The offsets of each tag's "<", of the end of its name, and of its ">".

    The serialiser escapes these signs in texts and values, but not in names or in a template's scripts.
    """
    starts, closings = np.flatnonzero(html[:-1] == _OPEN), np.flatnonzero(html == _CLOSE)
    starts = starts[(html[starts + 1] != _SPACE) & (html[starts + 1] != _CLOSE) & (starts < closings[-1])]
    ends = closings[closings.searchsorted(starts)]
    is_first = np.append(True, ends[1:] != ends[:-1])
    starts, ends = starts[is_first], ends[is_first]
    # Runs of spaces indent the markup, and only the first of each can end a name.
    is_space = html == _SPACE
    spaces = np.append(np.flatnonzero(is_space[1:] > is_space[:-1]) + 1, len(html))
    return starts, np.minimum(spaces[spaces.searchsorted(starts)], ends), ends


def _unescaped(text: str) -> str:
    for entity, character in _ESCAPES.items():
        text = text.replace(entity, character)
    return text
