"""What the model is told of a name. `meanings.py` says each feature in the user's words."""

import numpy as np

from ranker.arrays import Floats, greatest, logit, sums
from ranker.lists.letters import Letters
from ranker.lists.question import Features
from ranker.lists.votes import Votes
from ranker.spelling import BLUR, is_cut_off, lift, likeness

# Lists give the same set from this share of names in common, and fully do from that one.
ALIKE, SAME = 0.55, 0.9
# Short lists are often alike by chance, as the best sellers are.
SET_SIZE = 20
NEIGHBOURS = 3
# So few names say little of how long the others are.
FEW = 6
# Where the usual list has less than this share of names to itself, the kind is nearly all known.
NOVELTY, SEVERAL = 0.02, 8


def name_features(votes: Votes, reach: Floats, openness: float) -> Features:
    question, graph = votes.question, votes.question.graph
    across_sites, is_backed = question.across_sites, votes.support.clip(max=1)
    is_lone, backing = 1 - is_backed, np.log(votes.support + 0.3)
    known = np.where(graph.is_seed, 1, (1.5 * reach).clip(max=1) * (2 * votes.support).clip(max=1))
    is_tight = (1 - 2 * question.unlike[1]).clip(0) * (question.looseness == 0)
    confirmed = is_tight * (graph.lacking == 0) * votes.confirmed**2
    believed = votes.belief**2 * (0.2 + is_backed) + 2 * graph.is_seed
    return {
        "walk": reach.clip(max=1) * is_backed,
        "best_list": logit(votes.top),
        "tight_list": graph.best_of_members(is_tight * votes.purity),
        "confirmed_list": across_sites * is_lone * graph.best_of_members(confirmed),
        "well_covered": is_lone * _coverage(votes),
        "lonely": across_sites * is_lone * _saturation(votes),
        "beside_column": question.column.max() - graph.best_of_members(question.column),
        "rarer": (votes.said(question.mean(backing)) - backing).clip(0),
        "absent": (absent := np.log1p(_absence(votes))),
        "absent_from_samples": absent * question.sampling(openness),
        "outside_set": across_sites * _outside_set(votes),
        "among_known": across_sites * votes.said(_interleaved(votes, known)) * (1 - known),
        "shape": np.log(likeness(question.shape, believed, max(BLUR, FEW / (FEW + believed.sum())))),
        "cut_off": np.fromiter(map(is_cut_off, graph.found.names), np.float64, graph.size),
        "letters": across_sites * Letters(graph.found.keys).fit(votes.belief**2 * (is_backed + 0.1)),
        "words": is_lone * lift(question.wording, votes.belief**2 * is_backed, votes.belief**2),
        "named_list": (1 - across_sites) * graph.best_of_members(question.fit**4 * (graph.lacking == 0)),
    }


def _saturation(votes: Votes) -> float:
    """Near 1 if the seeds have several lists, and the usual one has no name to itself, as with US states."""
    if not len(leaders := votes.question.leaders):
        return 0.0
    return float(np.exp(-np.median(1 - votes.confirmed[leaders]) / NOVELTY)) * min(1, len(leaders) / SEVERAL)


def _coverage(votes: Votes) -> float:
    """The log of how many further witnesses a name usually has, if it has any."""
    graph = votes.question.graph
    witnesses = graph.over_claims(votes.vote > 0.5)
    others = witnesses[(witnesses > 1) & ~graph.is_seed] - 1
    return float(np.log((len(others) + 5) / ((1 / others).sum() + 5)))


def _absence(votes: Votes) -> Floats:
    """Minus the log of the chance that the witnesses which lack a name would all miss a member."""
    graph = votes.question.graph
    known = votes.belief**2 * ~graph.is_seed * (votes.support + 0.1).clip(max=1)
    count = len(graph.found.witnesses)
    recall = graph.over_witnesses(known) / (known.sum() + 1)
    surprise = -np.log1p(-(recall * greatest(graph.witness, votes.purity, count)).clip(max=0.9))
    # The witnesses of one site share the say of its fullest.
    site = greatest(graph.witness, graph.site, count).astype(int)
    surprise *= greatest(site, surprise, count)[site] / (np.bincount(site, surprise, count)[site] + 1e-9)
    absence: Floats = (surprise.sum() - graph.over_claims(surprise[graph.claimant])).clip(0)
    return absence


def _interleaved(votes: Votes, known: Floats) -> Floats:
    """For each list, how far its unknown names stand between known ones. Strays come in blocks."""
    graph = votes.question.graph
    own = known.astype(np.float32)[graph.members]
    before, after = np.zeros_like(own), np.zeros_like(own)
    for step in range(1, NEIGHBOURS + 1):
        is_same = graph.lists[step:] == graph.lists[:-step]
        np.maximum(before[step:], own[:-step], out=before[step:], where=is_same)
        np.maximum(after[:-step], own[step:], out=after[:-step], where=is_same)
    np.minimum(before, after, out=before)
    between = sums(graph.lists, lambda part: before[part] * (1 - own[part]), len(graph.sizes))
    return between / (graph.over_lists(1 - known) + 1)


def _outside_set(votes: Votes) -> Floats:
    """Where sites give one and the same set, as they do of US states, how surely a name is not in it."""
    graph = votes.question.graph
    count, most, outside = graph.over_claims(votes.vote > 0.5), 0.0, np.zeros(graph.size)
    for share in (0.3, 0.5):
        is_usual = (count >= max(2, share * np.sort(count)[-10:].mean())) | graph.is_seed
        held = graph.over_lists(is_usual)
        alike = (held / (graph.sizes + is_usual.sum() - held) - ALIKE) / (SAME - ALIKE)
        witnesses = greatest(graph.site, alike.clip(0, 1), len(graph.found.witnesses)).sum() - 1
        if (agreeing := witnesses * min(1, is_usual.sum() / SET_SIZE) ** 2) > most:
            most, outside = agreeing, ~is_usual * agreeing / (agreeing + 3)
    return outside
