"""How well each list fits the kind that the user named."""

import numpy as np

from extractor.lists.kinds import kind_match
from ranker.arrays import Floats
from ranker.lists.found_lists import FoundLists
from ranker.lists.list_graph import ListGraph

# A page's title says less of one of its lists than that list's own heading does.
TITLE_SHARE = 0.7
# A list is named as the kind by this match, and this share of the best one.
NAMED, NEARLY_BEST = 0.6, 0.85


def headings_fit(found: FoundLists, kind: str) -> Floats:
    """How well each list's heading, or its page's title, names the kind, from 0 to 1."""
    if not kind:
        return np.zeros(len(found.headings))
    match = {text: kind_match(kind, text) for text in {*found.headings, *found.titles}}
    titles = np.array([TITLE_SHARE * match[title] for title in found.titles])
    fit: Floats = np.maximum([match[heading] for heading in found.headings], titles[found.page_of])
    return fit


def kind_fit(graph: ListGraph, headings: Floats) -> Floats:
    """1 for the seeds' lists that are named as the kind, and less as a list is unlike them. All 1 if none
    is.
    """
    headings = headings * graph.is_seeded
    if (best := headings.max()) < NAMED:
        return np.ones(len(headings))
    is_named = headings >= NEARLY_BEST * best
    named = (np.bincount(graph.members, is_named[graph.lists], graph.size) > 0) & ~graph.is_seed
    alike = graph.over_lists(named) / np.sqrt((graph.sizes - graph.seeds_held).clip(1) * max(1, named.sum()))
    fit: Floats = np.maximum(is_named, (1.5 * alike).clip(max=1))
    return fit
