"""As much of the graph of seeds, pages, structures and candidates as can be read, in four columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from statistics import mean
from urllib.parse import unquote

import numpy as np
from rich.cells import cell_len, set_cell_size

from extractor.names import keys_of
from ranker.lists.ranking import Ranking
from suchlike.results import Instance

SEEDS, LISTS, ACCEPTED, REJECTED = 8, 7, 10, 3
# Each column's left edge and width, and the height of a row.
COLUMNS = {"seed": (0, 130), "page": (190, 220), "structure": (470, 110), "candidate": (700, 160)}
ROW, CELL = 32, 7.5


@dataclass(frozen=True)
class Node:
    kind: str
    label: str
    whole: str
    x: int
    y: float
    width: int
    rejected: bool = False


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
    height: int


def drawing_of(ranking: Ranking | None, every: Sequence[Instance]) -> Drawing | None:
    """Names from all down these rows, and the first rejected, with the lists that the walk takes to them."""
    if not ranking:
        return None
    graph, found = ranking.graph, ranking.found
    cut, seeds = sum(row.accepted for row in every), found.seeds[:SEEDS]
    first = min(len(seeds), cut)
    spread = {first + (cut - first) * step // ACCEPTED for step in range(ACCEPTED)}
    rows = [every[n] for n in sorted({*spread, *range(cut, cut + REJECTED)}) if n < len(every)]
    numbers = dict(zip(found.keys, graph.entity.tolist(), strict=True))
    row_of = {numbers[key]: n for n, key in enumerate(keys_of([row.name for row in rows])) if key in numbers}
    lists = sorted(_heaviest(ranking, list(row_of)), key=found.page_of)
    held = [
        {row_of[entity] for entity in graph.members_of(number).tolist() if entity in row_of}
        for number in lists
    ]
    pages = list(dict.fromkeys(found.sources[found.page_of(number)] for number in lists))
    # A name stands level with its lists, which keeps the lines from crossing.
    levels = {n: mean(at for at, own in enumerate(held) if n in own) for own in held for n in own}
    named = sorted(levels, key=lambda n: (not rows[n].accepted, levels[n], n))
    height = ROW * max(len(seeds), len(lists), len(named))

    def column(kind: str, labels: list[str], rejected: Iterable[int] = ()) -> list[Node]:
        (x, width), out = COLUMNS[kind], set(rejected)
        return [
            Node(
                kind,
                _fitted(label, width),
                label,
                x,
                round(height * (n + 0.5) / len(labels)),
                width,
                n in out,
            )
            for n, label in enumerate(labels)
        ]

    seed_nodes = column("seed", [found.spellings[seed] for seed in seeds])
    page_nodes = dict(zip(pages, column("page", list(map(_short, pages))), strict=True))
    list_nodes = column("structure", [str(int(graph.sizes[number])) for number in lists])
    left_out = (at for at, n in enumerate(named) if not rows[n].accepted)
    name_nodes = dict(zip(named, column("candidate", [rows[n].name for n in named], left_out), strict=True))
    edges = []
    for number, node, own in zip(lists, list_nodes, held, strict=True):
        page, is_held = (
            page_nodes[found.sources[found.page_of(number)]],
            np.isin(graph.entity[found.key[seeds]], graph.members_of(number)),
        )
        edges += [(seed, page) for seed in compress(seed_nodes, is_held)]
        edges += [(page, node), *((node, name_nodes[n]) for n in sorted(own))]
    return Drawing(
        [*seed_nodes, *page_nodes.values(), *list_nodes, *name_nodes.values()],
        list(dict.fromkeys(edges)),
        height,
    )


def _heaviest(ranking: Ranking, entities: list[int]) -> list[int]:
    """Lists that carry most of the walk to these names, each to those that are not drawn yet."""
    graph, wanted = ranking.graph, np.zeros(ranking.graph.size)
    wanted[entities], weights, chosen = 1, (ranking.judgement.weights / graph.sizes) ** 0.3, list[int]()
    while len(chosen) < LISTS and (worth := weights * graph.over_lists(wanted)).max() > 0:
        chosen.append(best := int(worth.argmax()))
        wanted[graph.members_of(best)] *= 0.1
        weights[graph.witness == graph.witness[best]] *= 0.1
        weights[best] = 0
    return chosen


def _short(source: str) -> str:
    """A URL without its scheme, or the end of a path."""
    scheme, _, rest = source.partition("://")
    return unquote(rest).removeprefix("www.") if rest else "/".join(scheme.split("/")[-2:])


def _fitted(label: str, width: int) -> str:
    cells = int(width / CELL) - 1
    return label if cell_len(label) <= cells else set_cell_size(label, cells - 1).rstrip() + "…"
