"""The user's marks, as the ranking takes them."""

from collections import defaultdict
from collections.abc import Mapping

from extractor.names import keys_of
from ranker.lists.corrections import Corrections
from suchlike.store.marks import Mark


def corrections_of(marks: Mapping[str, Mark]) -> Corrections:
    by_kind = defaultdict(list)
    for mark in marks.values():
        by_kind[mark.kind].append(mark)
    lists = defaultdict(list)
    for mark in by_kind["list"]:
        lists[mark.names[0]].append((frozenset(keys_of(mark.names[1:])), mark.right))
    return Corrections(
        names={key: mark.right for key, mark in marks.items() if mark.kind == "name"},
        sites={mark.names[0]: mark.right for mark in by_kind["site"]},
        lists=dict(lists),
        apart=frozenset(keys_of([mark.names[0] for mark in by_kind["alias"] if not mark.right])),
        joined=[keys_of(mark.names) for mark in by_kind["alias"] if mark.right and len(mark.names) > 1],
        sense=frozenset(keys_of([name for mark in by_kind["sense"] for name in mark.names])),
    )
