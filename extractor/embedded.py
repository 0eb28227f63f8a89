"""The JSON that a page's scripts hold."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from chompjs import parse_js_object

MAX_DEPTH = 40
# A failed attempt may have read to the script's end, so their number is limited.
MAX_FAILURES = 30

_SCRIPT = re.compile(r"<script\b([^<>]*)>", re.I)
_SCRIPT_END = re.compile(r"</script", re.I)
_START = re.compile(r'\{\s*"|\[\s*["{]')
_LITERAL_START = re.compile(r"""\{\s*(?:"|'|[\w$]+\s*:)""")
_BRACE = re.compile(r"""[{}]|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?""", re.S)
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


def objects_in(script: str) -> Iterator[Any]:
    """The outermost objects in a script, also as JavaScript writes them: bare keys, trailing commas."""
    position = failures = 0
    while failures < MAX_FAILURES and (start := _LITERAL_START.search(script, position)):
        try:
            value, position = _object_at(script, start.start())
        except (ValueError, RecursionError):
            position, failures = start.start() + 1, failures + 1
        else:
            yield value


def _object_at(script: str, start: int) -> tuple[Any, int]:
    depth = 0
    with suppress(ValueError):
        return _DECODER.raw_decode(script, start)
    # chompjs does not tell where an object ends.
    for token in _BRACE.finditer(script, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return parse_js_object(script[start : token.end()], loader=_DECODER.decode), token.end()
    raise ValueError("the object has no end")
