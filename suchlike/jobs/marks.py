"""What marking a name and marking a pair have in common."""

from extractor.names import tidy
from ranker.spelling import keys_of
from suchlike.errors import require
from suchlike.formats.writing.terminal import printable
from suchlike.store import Store
from suchlike.store.marks import Mark
from suchlike.store.runs import Run

MAX_MARKS, MAX_NAME = 20_000, 1000


def checked_names(names: list[str], count: int) -> list[str]:
    require(len(names) == count, "Give one name, or the two terms of a synonym pair.")
    names = [tidy(printable(name)) for name in names]
    require(
        all(keys_of(names)) and max(map(len, names)) <= MAX_NAME, f"A name needs 1 to {MAX_NAME} letters."
    )
    return names


def keep(store: Store, run: Run, key: str, mark: Mark) -> None:
    require(store.marks.count(run) < MAX_MARKS, f"A run or concept may have {MAX_MARKS:,} marks.")
    store.marks.put(run, key, mark)
