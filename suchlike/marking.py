"""Marking a name or a pair right or wrong."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from extractor.names import tidy
from ranker.spelling import keys_of
from ranker.synonyms.terms import normal
from suchlike.exports.terminal import printable
from suchlike.results import Instance
from suchlike.specs import require
from suchlike.store import Store
from suchlike.store.database import batched
from suchlike.store.marks import Mark, MarkKind
from suchlike.store.runs import Run

MAX_MARKS, MAX_NAME = 20_000, 1000
_NAMES_TO_A_MARK = {"expand": 1, "synonyms": 2}


def key_of(names: list[str]) -> str:
    """A name is known as the ranking knows it. In a pair spacing counts, since it may be all that differs."""
    return keys_of(names)[0] if len(names) == 1 else "\n".join(sorted(map(normal, names)))


def verdict_on(names: list[str], marks: Mapping[str, Mark]) -> bool | None:
    """For a row with these names. A mark on its first name decides; if the others disagree, it is wrong."""
    own, *others = (marks.get(key) for key in keys_of(names))
    if own and own.kind == "name":
        return own.right
    return min((mark.right for mark in others if mark and mark.kind == "name"), default=None)


def as_marked(rows: Iterable[Instance], marks: Mapping[str, Mark], seeds: list[str]) -> list[Instance]:
    """The user has the last word. A wrong alias leaves its row, and no alias takes a seed's row with it."""
    if not marks:
        return sorted(rows, key=lambda row: not row.accepted)
    seed_keys = set(keys_of(seeds))
    marked = (_as_marked(row, marks, seed_keys) for row in rows)
    return sorted(marked, key=lambda row: (not row.accepted, -row.score))


def _as_marked(row: Instance, marks: Mapping[str, Mark], seeds: set[str]) -> Instance:
    names = [row.name, *row.aliases]
    keys = keys_of(names)
    if marks.keys().isdisjoint(keys):
        return row

    def is_wrong_alias(key: str) -> bool:
        mark = marks.get(key)
        return bool(
            mark and not mark.right and (mark.kind == "alias" or (keys[0] in seeds and key != keys[0]))
        )

    kept = [name for name, key in zip(names, keys, strict=True) if not is_wrong_alias(key)]
    right = verdict_on(kept, marks) if kept else False
    row = replace(row, name=kept[0], aliases=kept[1:]) if kept else row
    return row if right is None else replace(row, score=float(right), accepted=right)


def verdict_on_row(row: Mapping[str, Any], marks: Mapping[str, Mark]) -> bool | None:
    if "name" in row:
        return verdict_on([row["name"], *row["aliases"]], marks)
    mark = marks.get(key_of([row["a"], row["b"]])) if "a" in row else None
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
    marks = store.marks.of(run) if aliases else {}
    overruled = [key for key in keys_of(aliases) if key in marks and marks[key].kind == "name"]
    was_alias = (known := store.marks.find(run, key_of(names))) and known.kind == "alias"
    store.marks.remove(run, [key_of(names), *overruled])
    if right is not None:
        require(store.marks.count(run) < MAX_MARKS, f"A run or concept may have {MAX_MARKS:,} marks.")
        key = key_of(names)
        is_alias = len(names) == 1 and not right and (was_alias or _is_alias(store, run, key))
        kind: MarkKind = "pair" if names[1:] else "alias" if is_alias else "name"
        store.marks.put(run, key, Mark(names, right, kind))


def _is_alias(store: Store, run: Run, key: str) -> bool:
    for rows in batched(store.rows.scan(run, only_accepted=False)):
        if key in keys_of([row["name"] for row in rows]):
            return False
        if key in keys_of([alias for row in rows for alias in row["aliases"]]):
            return True
    return False
