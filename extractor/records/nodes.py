"""The objects of metadata and of scripts' state, whose shapes nothing guarantees."""

import html
from typing import Any

from extractor.names import tidy

# Its keys are in lower case.
Node = dict[str, Any]
_NAMED_BY = ("name", "@value", "value", "title", "amount")


def each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def nodes(value: Any) -> list[Node]:
    return [one for one in each(value) if isinstance(one, dict)]


def text_of(value: Any) -> str:
    """An object stands for its name, or for the term of schema.org that it refers to."""
    if isinstance(value, dict):
        term = value.get("@id") if "schema" in str(value.get("@id")).partition("#")[0][:20] else None
        value = next((one for key in _NAMED_BY for one in each(value.get(key))), term)
    if not isinstance(value, str | int | float):
        return ""
    # Templates often escape what was escaped already.
    return tidy(html.unescape(html.unescape(str(value))).encode("utf-8", "replace").decode())


def first(node: Node, *keys: str) -> str:
    return next((text for key in keys for one in each(node.get(key)) if (text := text_of(one))), "")
