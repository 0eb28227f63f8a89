"""An expansion in the shapes that the formats need."""

from collections import Counter
from typing import BinaryIO

from suchlike.expansion.answer import expansion_of
from suchlike.exports.formats import Export
from suchlike.exports.sheet import Sheet
from suchlike.exports.terminal import printable
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.runs import Run

SEPARATOR = " | "
MAX_ATTRIBUTE_COLUMNS = 100
_COLUMNS = ("rank", "name", "score", "accepted", "aliases", "sources")


def export(store: Store, run: Run, *, everything: bool, top: int | None) -> Export:
    expansion = expansion_of(store, run, everything=everything, top=top)
    return Export(
        document=lambda: expansion,
        lines=lambda: expansion.instances,
        sheet=lambda: _sheet(expansion.instances),
        table=lambda: _table(expansion.instances, everything),
        others={"graphml": lambda file: _write_graphml(store, run, file)},
    )


def _sheet(instances: list[Instance]) -> Sheet:
    labels = Counter(label for row in instances for label in row.attributes)
    shown = [label for label, _ in labels.most_common(MAX_ATTRIBUTE_COLUMNS)]
    headings = [f"{label} (attribute)" if label.lower() in _COLUMNS else label for label in shown]
    return Sheet(
        [*_COLUMNS[:-1], *headings, "sources"],
        (
            [
                *(rank, row.name, row.score, row.accepted, SEPARATOR.join(row.aliases)),
                *map(row.attributes.get, shown),
                SEPARATOR.join(row.sources),
            ]
            for rank, row in enumerate(instances, 1)
        ),
    )


def _table(instances: list[Instance], everything: bool) -> Sheet:
    columns = ["rank", "name", "score", *["accepted"] * everything, "aliases"]
    return Sheet(
        columns,
        (
            [rank, row.name, row.score, *[row.accepted] * everything, SEPARATOR.join(row.aliases)]
            for rank, row in enumerate(instances, 1)
        ),
    )


def _write_graphml(store: Store, run: Run, file: BinaryIO) -> None:
    import networkx

    from suchlike.expansion.job import graph_of

    graph = graph_of(store, run)
    drawn = networkx.Graph()
    for node, (kind, label) in enumerate(graph.nodes()):
        drawn.add_node(node, kind=kind, label=printable(label).translate({0xFFFE: None, 0xFFFF: None}))
    edges = graph.edges
    drawn.add_weighted_edges_from(
        zip(edges.left.tolist(), edges.right.tolist(), edges.weights.tolist(), strict=True)
    )
    networkx.write_graphml(drawn, file)
