"""The JSON that a page's scripts hold."""

import json
import re
from collections.abc import Iterator
from typing import Any

MAX_DEPTH = 40
# A failed attempt may have read to the script's end, so their number is limited.
MAX_FAILURES = 30

_SCRIPT = re.compile(r"<script\b([^<>]*)>", re.I)
_SCRIPT_END = re.compile(r"</script", re.I)
_START = re.compile(r'\{\s*"|\[\s*["{]')
_DECODER = json.JSONDecoder(strict=False)


def scripts(markup: str) -> Iterator[tuple[str, str]]:
    """Each script's attributes and text."""
    position = 0
    while (start := _SCRIPT.search(markup, position)) and (end := _SCRIPT_END.search(markup, start.end())):
        yield start[1], markup[start.end() : end.start()]
        position = end.end()


def values_in(script: str) -> Iterator[Any]:
    """The outermost JSON objects and arrays in a script."""
    position = failures = 0
    while failures < MAX_FAILURES and (start := _START.search(script, position)):
        try:
            value, position = _DECODER.raw_decode(script, start.start())
        except (ValueError, RecursionError):
            position, failures = start.start() + 1, failures + 1
        else:
            yield value
