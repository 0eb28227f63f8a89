"""TOML files that users write, checked against a model."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from suchlike.errors import UsageError
from suchlike.formats.reading.text import read_bytes, text_of

MAX_BYTES = 5_000_000

Model = TypeVar("Model", bound=BaseModel)


def read_toml(path: Path) -> dict[str, Any]:
    text = text_of(path, read_bytes(path, MAX_BYTES))
    try:
        return tomllib.loads("\n".join(text.replace("\r\n", "\n").split("\r")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = ' Text goes in straight quotes, as in name = "cars".' * ("Invalid value" in str(error))
        raise UsageError(f"{path} is not valid TOML: {error}.{hint}") from None


def validated(model: type[Model], values: Mapping[str, Any], origin: object) -> Model:
    """The error names `origin` and each faulty key."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        faults = (
            ".".join(map(str, fault["loc"]))
            + ": " * bool(fault["loc"])
            + _worded(fault["type"], fault["msg"])
            for fault in error.errors()[:5]
        )
        raise UsageError(f"{origin}: {'; '.join(faults).rstrip('.')}.") from None


def _worded(kind: str, message: str) -> str:
    return "there is no such key" if kind == "extra_forbidden" else message.removeprefix("Value error, ")
