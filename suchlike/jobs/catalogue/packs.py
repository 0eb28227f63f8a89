"""Packs as users name them: a shipped one by its name, or their own by its file."""

import os
from pathlib import Path
from typing import Any

from extractor.records.example.wrapper import Wrapper, is_learnt
from extractor.records.pack import SHIPPED, Pack
from suchlike.errors import require
from suchlike.formats.reading.toml import read_toml, validated


def checked_pack(given: str | os.PathLike[str], folder: Path = Path()) -> str | dict[str, Any]:
    """The name of a shipped pack, or the values of the pack file at this path."""
    require(isinstance(given, str | os.PathLike), "Give a pack: book, product, any or a TOML file.")
    if isinstance(given, str) and given.strip().lower() in SHIPPED:
        return given.strip().lower()
    path = folder / os.path.expanduser(given)  # noqa: PTH111 (Path raises for an unknown ~user)
    exists = os.path.exists(path)  # noqa: PTH110 (likewise, for a long name)
    require(exists, f"There is no pack {os.fspath(given)!r}. Give book, product or a TOML file.")
    values = {"name": path.stem} | read_toml(path)
    validated(Wrapper if is_learnt(values) else Pack, values, path)
    return values


def pack_name(given: str | None) -> str | None:
    """What the catalogue calls a pack that is given by its name or its file."""
    if given and (given.lower().endswith(".toml") or given.strip().lower() in SHIPPED):
        pack = checked_pack(given)
        return pack if isinstance(pack, str) else str(pack["name"])
    return given
