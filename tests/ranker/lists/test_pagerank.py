import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ranker.lists.pagerank import Edges, pagerank

SIZE = 12
pairs = st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1)).filter(lambda pair: pair[0] != pair[1])


@given(
    st.lists(st.tuples(pairs, st.floats(0.1, 50)), min_size=1, max_size=30),
)
def test_agrees_with_networkx(edges):
    graph = networkx.MultiGraph()
    graph.add_nodes_from(range(SIZE))
    graph.add_weighted_edges_from((*pair, weight) for pair, weight in edges)
    expected = networkx.pagerank(graph, alpha=0.85, tol=1e-12, max_iter=1000)

    ends = np.array([pair for pair, _ in edges])
    sparse = Edges(ends[:, 0], ends[:, 1], np.array([weight for _, weight in edges]))
    ranks = pagerank(SIZE, sparse)

    assert ranks.tolist() == pytest.approx([expected[node] for node in range(SIZE)], abs=1e-5)
