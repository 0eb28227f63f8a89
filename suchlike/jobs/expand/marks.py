"""What marks do to an answer at once, before any re-rank. A name is known as the ranking knows it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from extractor.names import keys_of
from suchlike.results import Instance
from suchlike.store.marks import Mark, mark_key


def verdict_on(names: list[str], marks: Mapping[str, Mark]) -> bool | None:
    """For a row with these names. A mark on its first name decides; if the others disagree, it is wrong."""
    own, *others = keys_of(names)
    if own in marks:
        return marks[own].right
    meant = (key for key in others if key in marks and _on_alias(key, marks) is not False)
    return min((marks[key].right for key in meant), default=None)


def alias_verdicts(aliases: list[str], marks: Mapping[str, Mark]) -> list[bool | None]:
    return [_on_alias(key, marks) for key in keys_of(aliases)]


def _on_alias(key: str, marks: Mapping[str, Mark]) -> bool | None:
    return mark.right if (mark := marks.get(mark_key("alias", key))) else None


def as_marked(rows: Iterable[Instance], marks: Mapping[str, Mark], seeds: list[str]) -> Iterable[Instance]:
    """The user has the last word. A wrong alias leaves its row, and no alias takes a seed's row with it.

    Accepted rows come first, and must be given so.
    """
    if not marks:
        return rows
    seed_keys, given = set(keys_of(seeds)), defaultdict(list)
    for mark in marks.values():
        if mark.kind == "alias" and mark.right:
            given[keys_of(mark.names)[-1]].append(mark.names[0])
    marked = (_as_marked(row, marks, seed_keys, given) for row in rows)
    return sorted(marked, key=lambda row: (not row.accepted, -row.score))


def _as_marked(
    row: Instance, marks: Mapping[str, Mark], seeds: set[str], given: Mapping[str, list[str]]
) -> Instance:
    own, *others = keys = keys_of([row.name, *row.aliases])

    def is_wrong(key: str) -> bool:
        return _on_alias(key, marks) is False or (own in seeds and key in marks and not marks[key].right)

    aliases = [name for name, key in zip(row.aliases, others, strict=True) if key == own or not is_wrong(key)]
    added = (name for key in dict.fromkeys(keys) for name in given.get(key, ()))
    aliases += [name for name in added if keys_of([name])[0] not in keys]
    row = row if aliases == row.aliases else replace(row, aliases=aliases)
    right = None if marks.keys().isdisjoint(keys) else verdict_on([row.name, *aliases], marks)
    return row if right is None else replace(row, score=float(right), accepted=right)
