"""Lists in embedded JSON: the strings at one path, within each array and throughout."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from extractor.embedded import MAX_DEPTH, scripts, values_in
from extractor.lists.entries import MAX_ENTRY_LENGTH
from extractor.lists.seeded_page import MIN_ENTRIES, Entries, SeededPage
from extractor.names import fold

Path = tuple[str, ...]
Strings = defaultdict[tuple[Path, int], list[str]]


def lists(seeded: SeededPage) -> Iterator[Entries]:
    for _, script in scripts(seeded.markup):
        if len(script) > 20 and '"' in script and seeded.anchors.may_be_in(script):
            strings: Strings = defaultdict(list)
            values = list(values_in(script))
            _collect(values, (), 0, strings)
            for texts in strings.values():
                if len(texts) >= MIN_ENTRIES and seeded.anchors.finder.find_matches_as_indexes(
                    fold("\0".join(texts))
                ):
                    yield Entries([text.encode(errors="replace").decode() for text in texts])


def _collect(value: Any, path: Path, array: int, strings: Strings) -> None:
    """Each string is entered under its innermost array, and under 0 for all arrays."""
    if isinstance(value, str):
        if len(value) <= MAX_ENTRY_LENGTH:
            strings[path, array].append(value)
            strings[path, 0].append(value)
    elif len(path) > MAX_DEPTH:
        return
    elif isinstance(value, list):
        for item in value:
            _collect(item, (*path, ""), id(value), strings)
    elif isinstance(value, dict):
        for key, item in value.items():
            # Ids and index letters are keys of one kind.
            _collect(item, (*path, "*" if len(key) == 1 or key.isdigit() else key), array, strings)
