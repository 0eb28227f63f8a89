import json
from itertools import combinations

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pydantic import ValidationError
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from ranker.synonyms import boosting
from ranker.synonyms.candidates import Candidates
from ranker.synonyms.corpus import Corpus
from ranker.synonyms.features import features_of
from ranker.synonyms.mining import Mining
from ranker.synonyms.model import Model
from ranker.synonyms.shop import Click, Shop
from ranker.synonyms.simrank import DECAY, simrank
from ranker.synonyms.sparse import dots, largest
from ranker.synonyms.terms import bare
from ranker.thesaurus import Thesaurus, cliques

GRIDS = arrays(np.float32, (5, 6), elements=st.sampled_from([0, 0, 1, 2, 3]))
EDGES = st.lists(st.tuples(st.integers(0, 5), st.integers(6, 10), st.integers(1, 5)), min_size=1)


@settings(max_examples=40)
@given(EDGES)
def test_simrank_agrees_with_networkx(edges):
    graph = networkx.Graph()
    graph.add_weighted_edges_from(edges)
    theirs = networkx.simrank_similarity(graph, importance_factor=DECAY, tolerance=1e-6)
    ours = simrank(networkx.to_scipy_sparse_array(graph, dtype=np.float32), steps=50, floor=0).toarray()
    expected = [[theirs[one][other] for other in graph] for one in graph]
    assert np.allclose(ours + np.eye(len(graph)), expected, atol=1e-3)


def test_simrank_of_a_best_seller_stays_sparse_and_reaches_its_main_query():
    graph = networkx.star_graph(3000)
    graph[0][7]["weight"] = 100
    alike = simrank(networkx.to_scipy_sparse_array(graph, dtype=np.float32), keep=5)
    assert alike.nnz <= 5 * 3000 and alike[[2999], :].nnz == 5


@given(GRIDS, st.integers(1, 4))
def test_the_largest_of_each_row(grid, keep):
    kept = largest(sparse.csr_array(grid), keep).toarray()
    for row, own in zip(grid, kept, strict=True):
        best = sorted(range(6), key=lambda column: -row[column])[:keep]
        assert own.tolist() == [row[column] * (column in best) for column in range(6)]


@given(GRIDS, GRIDS)
def test_dot_products_of_rows_are_missing_for_an_empty_row(one, other):
    left, right = np.divmod(np.arange(25), 5)
    expected = np.where(np.outer(one.any(1), other.any(1)), one @ other.T, np.nan).ravel()
    found = dots(sparse.csr_array(one), sparse.csr_array(other), left, right)
    assert np.allclose(found, expected, equal_nan=True)


@given(st.lists(st.lists(st.sampled_from(["ab", "abc", "木耳", "黑木耳"]), max_size=4).map(" ".join)))
def test_words_are_found_whole_and_chinese_anywhere(texts):
    found = Corpus(texts).places(["ab", "ab abc", "木耳"]).holders.toarray() > 0
    expected = [[term in f" {text} " for text in texts] for term in (" ab ", " ab abc ", "木耳")]
    assert found.tolist() == expected


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("fire place", "fireplaces", True),
        ("shelves", "shelf", True),
        ("batteries", "battery", True),
        ("battlefield three", "battlefield3", True),
        ("mod", "mode", False),
        ("1.5 m", "15m", False),
    ],
)
def test_terms_that_differ_only_in_spacing_and_number(a, b, same):
    assert (bare(a) == bare(b)) == same


def test_candidates_face_each_other_across_marks_or_part_two_queries():
    titles = ["耐克（Nike）跑鞋", "新鲜 圣女果/小番茄 5斤", "Sofa/Couch", "3/4 in pipe"]
    clicks = [Click(query, "1", "", 1) for query in ("red vaccum bag", "red vacuum bag")]
    pairs = set(Candidates(Shop(titles, (), clicks)).pairs)
    assert pairs >= {("nike", "耐克"), ("圣女果", "小番茄"), ("couch", "sofa"), ("vaccum", "vacuum")}
    assert not any("pipe" in term or "red" in term for pair in pairs for term in pair)


def test_evidence_that_the_shop_lacks_is_missing_and_not_zero():
    shop = Shop(["sofa/couch", "oak table"], (), ())
    features = features_of(shop, Candidates(shop), [("couch", "sofa"), ("oak", "sofa"), ("sofa", "yurt")])
    assert np.array_equal(features["title.together"], [1, 0, np.nan], equal_nan=True)
    assert all(np.isnan(values).all() for name, values in features.items() if name[:5] in ("query", "click"))


def test_labels_teach_what_the_hints_do_not():
    names = ["".join(letters) for letters in combinations("bcdfghjklm", 4)]
    titles = [f"{name}ium/un{name[::-1]}o" for name in names]
    titles += [f"big {name}ar | {name[::-1]}ette" for name in names]
    shop = Shop(titles, (), ())
    labels = {pair: "ium" in "".join(pair) for pair in Candidates(shop).pairs[::2]}
    mining = Mining(shop, labels)
    truth = np.array(["ium" in "".join(pair) for pair in mining.pairs])
    before, after = (mining.train(given).scores(mining.features) > 0.5 for given in ({}, labels))
    assert not before[truth].any() and (after == truth).mean() > 0.95


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.integers(60, 600), st.lists(st.integers(-1, 1), min_size=6, max_size=6))
def test_saved_trees_score_as_those_of_scikit_learn(seed, rows, directions):
    draw = np.random.default_rng(seed)
    levels, gaps = draw.choice([1, 2, 31, 40, 10**6], 6), draw.choice([0, 0.3], 6)
    x = (draw.integers(levels, size=(2 * rows, 6)) / levels).astype(np.float32)
    x[draw.random(x.shape) < gaps] = np.nan
    truth = np.nan_to_num(x[:rows], nan=0.7) @ draw.normal(size=6) + draw.normal(0, 0.3, rows)
    truth, weights = truth > np.median(truth), draw.choice([0.01, 0.3, 1, 8], rows)
    oracle = HistGradientBoostingClassifier(
        learning_rate=boosting.LEARNING_RATE,
        max_iter=boosting.TREES,
        max_depth=boosting.DEPTH,
        min_samples_leaf=boosting.MIN_LEAF,
        l2_regularization=boosting.L2,
        max_features=boosting.FEATURE_SHARE,
        max_bins=boosting.BINS,
        monotonic_cst=directions,
        early_stopping=False,
        random_state=0,
    )
    base, trees = boosting.boost(list(x[:rows].T), truth, weights, directions)
    saved = Model(features=list("abcdef"), weight=1, base=base, trees=trees).model_dump_json()
    # The unseen rows also lack values that no example lacked.
    x[rows:][draw.random((rows, 6)) < 0.1] = np.nan
    features = dict(zip("abcdef", x.T, strict=True), hint=np.zeros(len(x)))
    # On so few rows, more threads only wait for each other.
    with threadpool_limits(1):
        expected = oracle.fit(x[:rows], truth, weights).predict_proba(x)[:, 1]
    assert np.allclose(Model.model_validate_json(saved).scores(features), expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("node", [[0, 1, True, 1, 1, 0], [0, 1, True, 0, 5, 0], [9, 1, True, 0, 0, 0]])
def test_a_damaged_tree_is_refused(node):
    trees = [[[0, 1, True, 1, 1, 0], node]]
    with pytest.raises(ValidationError):
        Model.model_validate_json(json.dumps({"features": ["hint"], "weight": 1, "base": 0, "trees": trees}))


@given(st.lists(st.sampled_from(list(combinations("abcdef", 2))), unique=True))
def test_groups_hold_every_pair_and_no_other(pairs):
    groups = cliques(pairs)
    assert {pair for group in groups for pair in combinations(sorted(group), 2)} == set(pairs)
    entity = Thesaurus(groups).entities(list("abcdef")).tolist()
    joined = {("abcdef"[a], "abcdef"[b]) for a, b in combinations(range(6), 2) if entity[a] == entity[b]}
    assert joined <= set(pairs) and bool(joined) == bool(pairs)


def test_a_search_is_reworded_by_whole_names():
    thesaurus = Thesaurus([["耐克", "Nike"], ["door bell", "chime"], ["door", "gate"]])
    reworded = [text.split() for text in thesaurus.wordings("耐克跑鞋 indoor Door Bell")]
    assert ["Nike", "跑鞋", "indoor", "chime"] in reworded and len(reworded) == 4
