"""An expansion as word lists that other programs load."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from suchlike.formats.writing.formats import as_text, write_json_lines
from suchlike.formats.writing.terminal import printable
from suchlike.results import Instance

# jieba's tag for a proper noun that is no person, place or organisation.
JIEBA_TAG = "nz"
_LIKE_A_FREQUENCY = re.compile(r" [0-9]+$")


def write_names(rows: Iterable[Instance], file: BinaryIO) -> None:
    with as_text(file) as text:
        text.writelines(printable(row.name) + "\n" for row in rows)


def write_spacy(rows: Iterable[Instance], kind: str, file: BinaryIO) -> None:
    """Phrase patterns, which fit any tokenizer. An entity's id is its row's name."""
    label = "_".join(re.findall(r"\w+", kind.upper())) or "ENTITY"
    write_json_lines(({"label": label, "pattern": name, "id": own} for name, own in _names(rows)), file)


def write_jieba(rows: Iterable[Instance], file: BinaryIO) -> None:
    """Given no frequency, jieba works out one that keeps the word whole.

    It takes the end of "Boeing 747" for a frequency, and of "Jumbo jet" for a tag, unless one follows.
    """
    with as_text(file) as text:
        for name, _ in _names(rows):
            text.write(f"{name}{' 1' * bool(_LIKE_A_FREQUENCY.search(name))} {JIEBA_TAG}\n")


def _names(rows: Iterable[Instance]) -> Iterator[tuple[str, str]]:
    """Each name and alias once, with the name of the best row that has it."""
    seen = {""}
    for row in rows:
        for name in (printable(one).strip() for one in (row.name, *row.aliases)):
            if name not in seen:
                seen.add(name)
                yield name, printable(row.name)
