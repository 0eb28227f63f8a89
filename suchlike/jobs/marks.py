"""What the jobs' marks have in common."""

from extractor.messages import _
from extractor.names import keys_of, tidy
from suchlike.errors import require
from suchlike.formats.writing.terminal import printable
from suchlike.results import Correction
from suchlike.store import Store
from suchlike.store.marks import Mark
from suchlike.store.runs import Run
from suchlike.store.serialisation import digest

MAX_MARKS, MAX_NAME = 20_000, 1000
ID_LENGTH, NAMES_SHOWN = 8, 5


def checked_names(names: list[str], count: int) -> list[str]:
    require(len(names) == count, "Give one name, or the two terms of a synonym pair.")
    names = [tidy(printable(name)) for name in names]
    require(
        all(keys_of(names)) and max(map(len, names)) <= MAX_NAME, f"A name needs 1 to {MAX_NAME} letters."
    )
    return names


def keep(store: Store, run: Run, key: str, mark: Mark) -> None:
    require(
        store.marks.count(run) < MAX_MARKS,
        _("A run or concept may have {most} marks.", most=f"{MAX_MARKS:,}"),
    )
    store.marks.put(run, key, mark)


def list_id(page_and_names: list[str]) -> str:
    """What the user calls a list. Unlike its place among a name's lists, no re-rank changes it."""
    return digest(*page_and_names)[:ID_LENGTH]


def marks_of(store: Store, run: Run) -> list[Correction]:
    """Kind by kind."""
    return sorted(map(_shown, store.marks.of(run).values()), key=lambda mark: mark.kind)


def _shown(mark: Mark) -> Correction:
    if mark.kind != "list":
        return Correction(mark.kind, mark.names, mark.right)
    page, *names = mark.names
    return Correction("list", [list_id(mark.names)], mark.right, page, names[:NAMES_SHOWN])
