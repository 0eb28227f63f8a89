"""What an extraction is asked for."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, get_args

from extractor.records.pack import SHIPPED, Pack
from suchlike.inputs.toml import read_toml, validated
from suchlike.specs import PathLike, Records, Sources, listed, require


@dataclass(frozen=True)
class ExtractSpec:
    """`pack` is a shipped pack's name, or all that a user's pack file says, since workers cannot read it."""

    pack: str | dict[str, Any]
    records: Records
    sources: Sources

    def __post_init__(self) -> None:
        check_records(self.records)

    @classmethod
    def of(cls, spec: Mapping[str, Any]) -> Self:
        return cls(**{**spec, "sources": Sources.of(spec)})


def check_records(records: str) -> None:
    require(records in get_args(Records), f"records must be auto, one or many, not {records!r}.")


def checked_pack(given: PathLike, folder: Path = Path()) -> str | dict[str, Any]:
    """The name of a shipped pack, or the values of the pack file at this path."""
    require(isinstance(given, str | os.PathLike), "Give a pack: book, product or a TOML file.")
    if isinstance(given, str) and given.strip().lower() in SHIPPED:
        return given.strip().lower()
    path = folder / os.path.expanduser(given)  # noqa: PTH111 (Path raises for an unknown ~user)
    exists = os.path.exists(path)  # noqa: PTH110 (likewise, for a long name)
    require(exists, f"There is no pack {os.fspath(given)!r}. Give book, product or a TOML file.")
    values = {"name": path.stem} | read_toml(path)
    validated(Pack, values, path)
    return values


def pack_name(given: str | None) -> str | None:
    """What the catalogue calls a pack that is given by its name or its file."""
    if given and (given.lower().endswith(".toml") or given.strip().lower() in SHIPPED):
        pack = checked_pack(given)
        return pack if isinstance(pack, str) else str(pack["name"])
    return given


def urls_and_paths(places: PathLike | Iterable[PathLike]) -> tuple[list[str], list[str]]:
    given = listed(places)
    for place in given:
        require(not place.lstrip().startswith("<"), "That is HTML, not a path or URL. Give it as html=.")
    return [place for place in given if "://" in place], [place for place in given if "://" not in place]
