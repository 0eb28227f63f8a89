"""An expansion in the shapes that the formats need."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, BinaryIO

from suchlike.expansion.answer import accepted_count, expansion_of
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
        others={
            "graphml": lambda file: _write_graphml(store, run, file),
            "html": lambda file: _write_report(store, run, expansion.instances, file),
        },
    )


def names_of(row: dict[str, Any]) -> list[str]:
    return [row["name"], *row["aliases"]]


def pages_of(row: dict[str, Any]) -> list[str]:
    return list(row["sources"])


def summary(store: Store, run: Run) -> Iterator[str]:
    matches: dict[str, int] = run.outcome["seed_matches"]
    yield "Pages listing each seed: " + ", ".join(f"{seed} {count}" for seed, count in matches.items())
    accepted, found = accepted_count(store, run), store.rows.count(run, only_accepted=False)
    if not found:
        yield (
            "Nothing found: no page has a list that holds a seed. Check the spelling, try better-known "
            "seeds, or add a --query that finds pages which list such things."
        )
    elif unmatched := [seed for seed, count in matches.items() if not count]:
        yield f"No list holds {', '.join(unmatched)}. Check the spelling, or try the name that sites use."
    if strays := run.outcome.get("stray_seeds"):
        yield f"Left out as another kind of thing than the other seeds: {', '.join(strays)}"
    if "completeness" in run.outcome:
        yield f"Rounds: {run.round}. Completeness: " + (
            "cannot be estimated, since too few sites overlap, or too many were out of reach."
            if (share := run.outcome["completeness"]) is None
            else f"about {share:.0%} of what such sites list, going by their overlap."
        )
    rest = f" of {found} found (--all shows the rest)" if found > accepted else ""
    yield f"Run {run.id}: {accepted} names accepted{rest}"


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


def _write_report(store: Store, run: Run, instances: list[Instance], file: BinaryIO) -> None:
    from suchlike.expansion.report import write_report

    write_report(store, run, instances, file)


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
