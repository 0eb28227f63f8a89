"""Build and rank the paper's graph with a million edges, here and in networkx.

python -m benchmarks.graph
"""

import random
import time

import networkx
import scipy.sparse  # noqa: F401 (both sides need it, so neither pays for the import)

from extractor.lists.findings import PageFindings
from extractor.lists.mined import MinedList
from extractor.names import fold
from ranker.lists.graph import Graph
from ranker.lists.methods import rank
from ranker.lists.pagerank import RESTART

SEED = "name0"


def findings() -> list[PageFindings]:
    chance = random.Random(0)

    def names() -> list[str]:
        return [SEED, *{f"name{1 + int(150_000 * chance.random() ** 3)}": None for _ in range(49)}]

    return [
        PageFindings(f"page {n}", "", [MinedList("tags", names()) for _ in range(2)]) for n in range(10_000)
    ]


def with_networkx(pages: list[PageFindings]) -> tuple[list[str], int]:
    graph = networkx.Graph()
    for page in pages:
        graph.add_edge(("page", page.source), SEED)
        for number, found in enumerate(page.lists):
            structure = (page.source, number)
            graph.add_edge(("page", page.source), structure)
            graph.add_edges_from((structure, fold(name)) for name in found.texts)
    # networkx multiplies its tolerance by the number of nodes.
    ranks = networkx.pagerank(graph, alpha=1 - RESTART, tol=1e-6 / len(graph), max_iter=500)
    return sorted(
        (node for node in ranks if isinstance(node, str)), key=ranks.get, reverse=True
    ), graph.size()


def main() -> None:
    pages = findings()
    began = time.perf_counter()
    graph = Graph(pages, {SEED})
    ours = [graph.names[candidate] for candidate, _ in rank(graph, "paper")]
    between = time.perf_counter()
    theirs, edges = with_networkx(pages)
    here, there = between - began, time.perf_counter() - between
    print(f"{edges:,} edges: {here:.2f} s, networkx {there:.2f} s")
    print(
        f"{there / here:.1f} times as fast (wanted: 10 or more); same top 100: {ours[:100] == theirs[:100]}"
    )


if __name__ == "__main__":
    main()
