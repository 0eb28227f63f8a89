"""SimRank (Jeh and Widom, 2002): two nodes are alike as far as their neighbours are."""

from scipy import sparse

from ranker.synonyms.sparse import Matrix, largest, matrix, owners, product, scaled

DECAY = 0.8
# Each step looks two edges further. Beyond these, the nearest neighbours hardly change.
STEPS = 5
KEEP, FLOOR = 15, 0.01
# Every query is compared with the main queries of its items, so a best seller does not cost its square.
MAIN_NEIGHBOURS = 50


def simrank(
    edges: Matrix, *, steps: int = STEPS, keep: int = KEEP, floor: float = FLOOR, main: int = MAIN_NEIGHBOURS
) -> Matrix:
    """For each node of a weighted, undirected graph, the `keep` most alike that score over `floor`.

    Of equally alike nodes, the first are kept. With nothing pruned, the scores are exact.
    """
    walk = scaled(edges, 1)
    onward = largest(walk, main)
    back = DECAY * walk.T.tocsr().multiply(largest(edges, main) > 0)
    itself = sparse.eye_array(edges.shape[0], dtype=walk.dtype, format="csr")
    alike = sparse.csr_array(edges.shape, dtype=walk.dtype)
    for _ in range(steps):
        alike = product(product(onward, alike + itself, main), back, keep + 1, floor)
        rows = owners(alike)
        other = rows != alike.indices
        alike = matrix(alike.data[other], rows[other], alike.indices[other], edges.shape)
    return largest(alike, keep)
