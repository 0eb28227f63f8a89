"""Marking a name or an alias right or wrong. A name is known as the ranking knows it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ranker.spelling import keys_of
from suchlike.jobs.marks import checked_names, keep
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.database import batched
from suchlike.store.marks import Mark
from suchlike.store.runs import Run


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


def set_mark(
    store: Store, run: Run, names: list[str], right: bool | None, aliases: Sequence[str] = ()
) -> None:
    """None takes the mark away. Marks on the row by its `aliases` give way to this one."""
    (key,) = keys_of(names := checked_names(names, 1))
    marks = {one: mark for one in (key, *keys_of(aliases)) if (mark := store.marks.find(run, one))}
    store.marks.remove(run, [key, *(one for one, mark in marks.items() if mark.kind == "name")])
    if right is not None:
        is_alias = not (right or _names_a_row(store, run, key))
        keep(store, run, key, Mark(names, right, "alias" if is_alias else "name"))


def _names_a_row(store: Store, run: Run, key: str) -> bool:
    batches = batched(store.rows.scan(run, only_accepted=False))
    return not run.answer or any(key in keys_of([row["name"] for row in rows]) for rows in batches)
