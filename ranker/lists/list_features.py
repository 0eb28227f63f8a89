"""What the models are told of a list. `meanings.py` says each feature in the user's words."""

import numpy as np

from ranker.arrays import TINY, Floats
from ranker.lists.question import LEAST_SIZE, Features, Question
from ranker.lists.votes import Votes
from ranker.spelling import likeness


def prior_features(question: Question, openness: float) -> Features:
    """Those that the list has by itself, before any walk."""
    graph, found = question.graph, question.graph.found
    sizes = graph.sizes.clip(LEAST_SIZE)
    excess = np.log(sizes / sizes[graph.lacking == 0].min()).clip(0)
    is_column = np.array(
        [found.witnesses[witness].structure == "table" for witness in graph.witness.tolist()]
    )
    pages = len({found.sources[witness.pages[0]] for witness in found.witnesses if witness.pages})
    return {
        "lacks_seeds": graph.lacking,
        "long": excess,
        "long_sample": openness * excess,
        "loose": question.looseness,
        "open_kind": np.full(len(sizes), openness),
        "named": question.fit**2,
        "unnamed": ((question.fit * graph.is_seeded).max() ** 2 - question.fit**2).clip(0),
        "divided": np.log1p([one.divisions for one in found.lists]),
        "mixed": question.unlike[0],
        "numbered": question.is_numbered,
        "commoner_kind": _commoner(question),
        "column": is_column * (graph.lacking == 0) / pages,
        "shape": question.mean(np.log(likeness(question.shape, 1.0 * graph.is_seed))),
    }


def _commoner(question: Question) -> Floats:
    """For a list that lacks the seeds, the log of how many more witnesses list its names so than the seeds.

    Agreement says that lists are of some kind. Were it the seeds' kind, some of them would hold the seeds.
    """
    graph = question.graph
    has_seeds = np.bincount(graph.claim, graph.is_seeded[graph.lists]) > 0
    seeded = len(np.unique(graph.witness[graph.is_seeded]))
    commoner: Floats = question.mean(np.log((graph.over_claims(~has_seeds) + 0.5) / (seeded + 1)).clip(0))
    return commoner * ~graph.is_seeded


def purity_features(votes: Votes, prior: Floats, reach: Floats, openness: float) -> Features:
    """After a walk by the `prior` odds, which gave each name its `reach`."""
    question, graph = votes.question, votes.question.graph
    reach = reach.clip(max=1)
    return {
        "prior": prior,
        "prior_open": openness * prior,
        "walk": question.mean(reach),
        "walk_throughout": question.mean(np.log(reach + 0.01)),
        "coverage": coverage(question, reach),
        "overlap": votes.overlap * question.across_sites,
        "overlap_open": votes.overlap * openness,
        "unconfirmed": (votes.usual - votes.mean(votes.confirmed_by_seeded)).clip(0),
        "lacks_seeds": graph.lacking,
        "open_kind": np.full(len(prior), openness),
    }


def coverage(question: Question, reach: Floats) -> Floats:
    """The share of what the walk reached that each list holds."""
    mass = reach.clip(max=1) ** 2 * ~question.graph.is_seed
    return question.graph.over_lists(mass) / (mass.sum() + 0.1 + TINY)
