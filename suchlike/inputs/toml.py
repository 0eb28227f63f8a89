"""TOML files that users write, checked against a model."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from extractor.decoding import decode
from suchlike.errors import UsageError

MAX_BYTES = 5_000_000

Model = TypeVar("Model", bound=BaseModel)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            body = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if len(body) > MAX_BYTES:
        raise UsageError(f"{path} holds more than {MAX_BYTES / 1e6:g} MB, the limit.")
    if "\ufffd" in (text := decode(body)):
        raise UsageError(f"{path}: some characters are unreadable. Save it as UTF-8.")
    try:
        return tomllib.loads("\n".join(text.lstrip("\ufeff").replace("\r\n", "\n").split("\r")))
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
