"""Marking a name or a pair right or wrong."""

from collections.abc import Mapping, Sequence
from typing import Any

from extractor.names import tidy
from ranker.spelling import keys_of
from ranker.synonyms.terms import normal
from suchlike.exports.terminal import printable
from suchlike.specs import require
from suchlike.store import Store
from suchlike.store.marks import Mark
from suchlike.store.runs import Run

MAX_MARKS, MAX_NAME = 20_000, 1000
_NAMES_TO_A_MARK = {"expand": 1, "synonyms": 2}


def key_of(names: list[str]) -> str:
    """A name is known as the ranking knows it. In a pair spacing counts, since it may be all that differs."""
    return keys_of(names)[0] if len(names) == 1 else "\n".join(sorted(map(normal, names)))


def verdict_on(names: list[str], marks: Mapping[str, Mark]) -> bool | None:
    """For a row with these names. If its marks disagree, it is wrong."""
    return min((marks[key].right for key in keys_of(names) if key in marks), default=None)


def verdict_on_row(row: Mapping[str, Any], marks: Mapping[str, Mark]) -> bool | None:
    if "name" in row:
        return verdict_on([row["name"], *row["aliases"]], marks)
    mark = marks.get(key_of([row["a"], row["b"]]))
    return mark.right if mark else None


def set_mark(
    store: Store, run: Run, names: list[str], right: bool | None, aliases: Sequence[str] = ()
) -> None:
    """None takes the mark away. Marks on a name's `aliases` give way to this one."""
    require(run.job in _NAMES_TO_A_MARK, "Only names and synonym pairs can be marked.")
    require(len(names) == _NAMES_TO_A_MARK[run.job], "Give one name, or the two terms of a synonym pair.")
    names, aliases = ([tidy(printable(name)) for name in given] for given in (names, aliases))
    require(
        all(keys_of(names)) and max(map(len, names)) <= MAX_NAME, f"A name needs 1 to {MAX_NAME} letters."
    )
    require(len(set(map(normal, names))) == len(names), "A pair needs two different terms.")
    store.marks.remove(run, [key_of(names), *keys_of(aliases)])
    if right is not None:
        require(store.marks.count(run) < MAX_MARKS, f"A run or concept may have {MAX_MARKS:,} marks.")
        store.marks.put(run, key_of(names), Mark(names, right))
