"""What the models are told of a list. `meanings.py` says each feature in the user's words."""

import numpy as np

from ranker.arrays import Floats
from ranker.lists.list_graph import ListGraph
from ranker.lists.question import LEAST_SIZE, Features, Question
from ranker.lists.votes import Votes
from ranker.spelling import likeness

# A list is in alphabetical order from this share of rising neighbours, and fully from that one.
RISING, SORTED = 0.7, 0.9
# Shorter lists are often in order by chance.
MIN_SORTED = 8


def prior_features(question: Question, openness: float) -> Features:
    """Those that the list has by itself, before any walk."""
    graph = question.graph
    sizes = graph.sizes.clip(LEAST_SIZE)
    excess = np.log(sizes / sizes[graph.lacking == 0].min()).clip(0)
    shape = question.mean(np.log(likeness(question.shape, graph.is_seed.astype(np.float64))))
    return {
        "lacks_seeds": graph.lacking,
        "long": excess,
        "long_sample": openness * excess,
        "loose": question.looseness,
        "open_kind": np.full(len(sizes), openness),
        "named": (1 - question.across_sites) * question.fit**2,
        "named_sample": question.across_sites * question.fit**2,
        "sorted": _sortedness(graph),
        "repeats": np.log(question.repeats),
        "divided": np.log1p([one.divisions for one in graph.found.lists]),
        "mixed": question.unlike[0],
        "numbered": question.is_numbered,
        "column": question.column,
        # Under the kind's name, a list need not look like the seeds.
        "shape": shape * (1 - question.fit**4),
    }


def purity_features(votes: Votes, prior: Floats, reach: Floats, openness: float) -> Features:
    """After a walk by the `prior` odds, which gave each name its `reach`."""
    question, graph = votes.question, votes.question.graph
    reach, overlap = reach.clip(max=1), openness * votes.overlap
    return {
        "prior": prior,
        "prior_confirmed": votes.usual * prior,
        "walk": question.mean(reach),
        "walk_throughout": votes.usual * question.mean(np.log(reach + 0.01)),
        "confirmed": votes.usual * votes.confirmed,
        "overlap": overlap * question.is_varied,
        "overlap_on_one_site": overlap * (not question.is_varied) * (1 - question.sampling(openness)),
        "commoner_kind": question.commoner,
        "beside_column": question.column.max() - question.column,
        "lacks_seeds": graph.lacking,
    }


def _sortedness(graph: ListGraph) -> Floats:
    keys = graph.found.keys
    places = np.argsort(sorted(range(len(keys)), key=keys.__getitem__)).astype(np.int32)[graph.members]
    rises = np.append(False, places[1:] > places[:-1])
    rises[graph.starts[:-1]] = False
    return sortedness(np.add.reduceat(rises, graph.starts[:-1], dtype=np.int32), graph.sizes)


def sortedness(rises: np.ndarray | int, sizes: Floats | int) -> Floats:
    """From 0 to 1, for lists in which so many names sort after the one before.

    Whoever sorts a list by name means to give a whole kind.
    """
    share, is_long = rises / np.maximum(1, sizes - 1), np.clip(2 * sizes / MIN_SORTED - 1, 0, 1)
    ordered: Floats = ((share - RISING) / (SORTED - RISING)).clip(0, 1) * is_long
    return ordered


def coverage(question: Question, reach: Floats) -> Floats:
    """The share of what the walk reached that each list holds."""
    mass = reach.clip(max=1) ** 2 * ~question.graph.is_seed
    return question.graph.over_lists(mass) / float(mass.sum() + 0.1)
