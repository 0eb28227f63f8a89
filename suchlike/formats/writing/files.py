"""Writing an answer to a file, whole or not at all."""

import secrets
import shutil
from pathlib import Path

from suchlike.errors import SuchlikeError
from suchlike.formats.writing.formats import Export, Format


def format_of(path: Path, formats: tuple[Format, ...]) -> Format | None:
    by_suffix = {"": formats[0]} | {own: one for one in formats for own in one.suffixes}
    return (by_suffix | {one.name: one for one in formats}).get(path.suffix.lower().removeprefix("."))


def write_file(export: Export, form: Format, given: Path) -> None:
    """A failed export must not cost the user the file that was there. A device or pipe is written as is."""
    path = given.resolve() if given.is_file() else given
    in_place = path.exists() and not path.is_file()
    partial = path if in_place else path.with_name(f".suchlike-{secrets.token_hex(4)}.part")
    try:
        try:
            with partial.open("wb") as file:
                form.write(export, file)
            if not in_place:
                if path.exists():
                    shutil.copymode(path, partial)
                partial.replace(path)
        finally:
            if not in_place:
                partial.unlink(missing_ok=True)
    except OSError as error:
        raise SuchlikeError(f"Cannot write {given}: {error.strerror}.") from error
