"""The graph that ranked an expansion, as GraphML."""

from typing import BinaryIO

import networkx

from ranker.lists.graph import Graph
from ranker.lists.ranking import Ranking
from suchlike.formats.writing.terminal import printable


def write_published(graph: Graph, file: BinaryIO) -> None:
    drawn = networkx.Graph()
    for node, (kind, label) in enumerate(graph.nodes()):
        drawn.add_node(node, kind=kind, label=_text(label))
    edges = graph.edges
    drawn.add_weighted_edges_from(
        zip(edges.left.tolist(), edges.right.tolist(), edges.weights.tolist(), strict=True)
    )
    networkx.write_graphml(drawn, file)


def write_judged(ranking: Ranking | None, file: BinaryIO) -> None:
    """Names come first, then lists, then pages. A page's edge only says where a list stands."""
    drawn = networkx.Graph()
    if ranking:
        graph, found, judgement = ranking.graph, ranking.found, ranking.judgement
        for row in ranking.rows():
            kind, walk = (
                "seed" if graph.is_seed[row.entity] else "candidate",
                float(judgement.reach[row.entity]),
            )
            drawn.add_node(row.entity, kind=kind, label=_text(row.names[0]), score=row.score, walk=walk)
        pages = dict[str, int]()
        for number, (one, purity) in enumerate(
            zip(found.lists, judgement.votes.purity.tolist(), strict=True)
        ):
            sources = found.sources_of(number)
            drawn.add_node(
                node := graph.size + number,
                kind="structure",
                label=_text(one.heading or f"a list on {sources[0]}"),
                purity=purity,
            )
            for source in sources:
                page = pages.setdefault(source, graph.size + len(found.lists) + len(pages))
                drawn.add_node(page, kind="page", label=_text(source))
                drawn.add_edge(node, page, weight=0.0)
        weights = graph.edge_weights(judgement.weights / judgement.weights.max())
        drawn.add_weighted_edges_from(
            zip(graph.members.tolist(), (graph.size + graph.lists).tolist(), weights.tolist(), strict=True)
        )
    networkx.write_graphml(drawn, file)


def _text(label: str) -> str:
    return printable(label).translate({0xFFFE: None, 0xFFFF: None})
