"""Lists in embedded JSON: the strings at one path."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from extractor.embedded import MAX_DEPTH, scripts, values_in
from extractor.lists.entries import MAX_NAME_LENGTH
from extractor.lists.mined import MIN_ENTRIES, MinedList

# Among names, a few may look like parts of addresses or keys. More than this share are such.
MAX_SLUGS = 0.1

_SLUG = re.compile(r"^[a-z\d]+(?:-[a-z\d]+)+$|^[\W\d]+$|^[\da-f]{8}|[_/<={]|%[\dA-F]{2}|\.[a-z]{2,4}$")

Path = tuple[str, ...]
# Each string, with the innermost array that holds it.
Strings = defaultdict[Path, list[tuple[str, int]]]


def arrays_in(markup: str) -> Iterator[MinedList]:
    for _, script in scripts(markup):
        if script.count('"') >= 2 * MIN_ENTRIES:
            strings: Strings = defaultdict(list)
            _collect(list(values_in(script)), (), 0, strings)
            for found in strings.values():
                texts = [text for text, _ in found]
                if len(set(texts)) >= MIN_ENTRIES and sum(
                    map(bool, map(_SLUG.search, texts))
                ) <= MAX_SLUGS * len(texts):
                    depths = "".join(
                        "01"[one[1] == other[1]]
                        for one, other in zip(found, [found[0], *found], strict=False)
                    )
                    shown = " ".join("\0".join(texts).split()).encode(errors="replace").decode()
                    yield MinedList("json", [text.strip() for text in shown.split("\0")], depths=depths)


def _collect(value: Any, path: Path, array: int, strings: Strings) -> None:
    if isinstance(value, str):
        if 0 < len(value) <= MAX_NAME_LENGTH and "\0" not in value:
            strings[path].append((value, array))
    elif len(path) > MAX_DEPTH:
        return
    elif isinstance(value, list):
        for item in value:
            _collect(item, (*path, ""), id(value), strings)
    elif isinstance(value, dict):
        for key, item in value.items():
            # Ids and index letters are keys of one kind.
            _collect(item, (*path, "*" if len(key) == 1 or key.isdigit() else key), array, strings)
