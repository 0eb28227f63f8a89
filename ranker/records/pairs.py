"""Which offers of different shops are worth comparing, and how likely each pair is to be of one item."""

import math
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from extractor.page import Indices
from ranker.arrays import Floats, logistic
from ranker.records.traits import Traits, differ, share_a_maker

WEIGHTS_FILE = Path(__file__).with_name("pair_weights.toml")
Features = dict[str, Floats]
Weights = Mapping[str, Mapping[str, float]]

# A term that more offers have brings none of them together, which keeps the cost linear.
MAX_POSTINGS = 300
# Each offer is compared with at most this many, whose rare terms overlap with its own by at least this.
NEIGHBOURS, MIN_OVERLAP = 50, 0.07
# In a small catalogue, a word's rarity is judged as if there were this many more offers.
UNSEEN_OFFERS = 300
# A title names its thing in about this many words, and then describes it.
HEAD = 5
_ROWS = 2000


@cache
def shipped_weights() -> Weights:
    return tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))


def score(features: Features, weights: Mapping[str, float]) -> Floats:
    total: Floats = np.column_stack(list(features.values())) @ np.array([weights[n] for n in features])
    return total + weights["bias"]


class OfferPairs:
    """Pair `n` is of the offers `left[n]` and `right[n]`. At least one of them has no identifier."""

    def __init__(self, offers: Sequence[Traits]) -> None:
        self._sites = np.unique([one.site for one in offers], return_inverse=True)[1]
        left, right = self._neighbours(offers)
        kept = np.array([not differ(offers[a], offers[b]) for a, b in zip(left, right, strict=True)], bool)
        self.left, self.right = left[kept], right[kept]
        self.features = self._features(offers) if kept.any() else {}

    def chances(self, weights: Weights) -> Floats:
        if not self.features:
            return np.zeros(0)
        return logistic(score(self.among_rivals(weights["alone"]), weights["among_rivals"]))

    def among_rivals(self, alone: Mapping[str, float]) -> Features:
        """The features, and how each pair compares with the others that its offers are in."""
        own = np.tile(logistic(score(self.features, alone)), 2)
        offers, others = np.r_[self.left, self.right], np.r_[self.right, self.left]
        in_shop = _best_other(offers * (self._sites.max() + 1) + self._sites[others], own)
        lead = (np.log(own + 0.01) - np.log(np.maximum(in_shop, 0.03) + 0.01)).reshape(2, -1)
        behind = np.minimum(0, np.log(own + 0.01) - np.log(_best_other(offers, own) + 0.01)).reshape(2, -1)
        return self.features | {
            "least_lead_in_shop": lead.min(0),
            "most_lead_in_shop": lead.max(0),
            "mutual_best": (own > in_shop).reshape(2, -1).all(0) * 1.0,
            "least_behind_best": behind.max(0),
            "most_behind_best": behind.min(0),
        }

    def _neighbours(self, offers: Sequence[Traits]) -> tuple[Indices, Indices]:
        terms, counts = _weighted(
            [*one.words, *one.models, *map(" ".join, pairwise(one.words)), f"={one.main_title}"]
            for one in offers
        )
        terms = _unit(terms)[:, np.flatnonzero((counts > 1) & (counts <= MAX_POSTINGS))]
        postings, asking = terms.T.tocsr(), np.flatnonzero([not one.codes for one in offers])
        found = [np.zeros(0, np.int64)]
        for start in range(0, len(asking), _ROWS):
            overlap = (terms[asking[start : start + _ROWS]] @ postings).tocoo()
            a, b, share = asking[start + overlap.row], overlap.col.astype(np.int64), overlap.data.round(9)
            kept = (share >= MIN_OVERLAP) & (self._sites[a] != self._sites[b])
            order = np.lexsort((b[kept], -share[kept], a[kept]))
            a, b = a[kept][order], b[kept][order]
            near = np.arange(len(a)) - np.searchsorted(a, a) < NEIGHBOURS
            found.append((np.minimum(a, b) * len(offers) + np.maximum(a, b))[near])
        return np.divmod(np.unique(np.concatenate(found)), len(offers))

    def _features(self, offers: Sequence[Traits]) -> Features:
        words, _ = _weighted(one.words for one in offers)
        triples, _ = _weighted([o.letters[at : at + 3] for at in range(len(o.letters) - 2)] for o in offers)
        units, parts = (_unit(words), _unit(triples)), []
        for start in range(0, len(self.left), 10 * _ROWS):
            a, b = self.left[start : start + 10 * _ROWS], self.right[start : start + 10 * _ROWS]
            shared = words[a].minimum(words[b])
            held = np.array([shared.sum(1) / np.maximum(words[side].sum(1), 1e-9) for side in (a, b)])
            odd = np.array([(words[side] - shared).max(1).toarray().ravel() for side in (a, b)])
            rows = [_compared(offers[i], offers[j]) for i, j in zip(a.tolist(), b.tolist(), strict=True)]
            parts.append(
                {
                    "words": units[0][a].multiply(units[0][b]).sum(1),
                    "letters": units[1][a].multiply(units[1][b]).sum(1),
                    "share_of_shorter": held.max(0),
                    "share_of_longer": held.min(0),
                    "rarest_shared_word": shared.max(1).toarray().ravel(),
                    "odd_word_in_both": odd.min(0),
                    "odd_word_in_one": odd.max(0),
                }
                | {name: np.array([row[name] for row in rows], float) for name in rows[0]}
            )
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _compared(one: Traits, other: Traits) -> dict[str, float]:
    found = [m for a, b in ((one, other), (other, one)) for m in a.models if m in b.models or m in b.letters]
    has_prices = bool(one.price and other.price) and one.currency == other.currency
    gap = abs(math.log(one.price / other.price)) if has_prices else 0
    heads = [
        sum(word in b.words or word in b.letters for word in a.words[:HEAD]) / max(1, len(a.words[:HEAD]))
        for a, b in ((one, other), (other, one))
    ]
    has_months = min(len(one.date), len(other.date)) > 4
    return {
        "least_of_head": min(heads),
        "most_of_head": max(heads),
        "same_model": bool(found),
        "length_of_model": min(10, max(map(len, found), default=0)) / 10,
        "other_model": bool(one.models and other.models and not found),
        "other_numbers": bool(one.numbers - other.numbers and other.numbers - one.numbers),
        "same_numbers": bool(one.numbers) and one.numbers == other.numbers,
        "more_numbers": one.numbers != other.numbers,
        "same_measures": sum(own == other.stated.get(name) for name, own in one.stated.items()) / 3,
        "other_name": bool(one.names - other.names and other.names - one.names),
        "same_name": bool(one.names & other.names),
        "other_tier": one.tiers != other.tiers,
        "same_main_title": one.main_title == other.main_title,
        "same_maker": share_a_maker(one, other),
        "same_person": bool(one.person & other.person),
        "same_date": has_months and one.date[:7] == other.date[:7],
        "other_date": has_months and one.date[:7] != other.date[:7],
        "price_gap": min(gap, 1.5),
        "near_price": has_prices and gap < 0.25,
    }


def _weighted(documents: Iterable[list[str]]) -> tuple[csr_array, Indices]:
    """Each document's terms by their rarity, from 0 to 1, and how many documents have each term."""
    places: dict[str, int] = {}
    columns: list[int] = []
    ends = [0]
    for terms in documents:
        columns += [places.setdefault(term, len(places)) for term in sorted(set(terms))]
        ends.append(len(columns))
    indices = np.array(columns, np.int64)
    counts, total = np.bincount(indices, minlength=1), len(ends) + UNSEEN_OFFERS
    rarity = np.log(total / (counts + 1)) / math.log(total / 2)
    return csr_array((rarity[indices], indices, ends), shape=(len(ends) - 1, len(counts))), counts


def _unit(rows: csr_array) -> csr_array:
    lengths = np.sqrt(rows.multiply(rows).sum(1))
    return csr_array(rows.multiply(1 / np.maximum(lengths, 1e-9)[:, None]))


def _best_other(groups: Indices, values: Floats) -> Floats:
    """For each value, the highest of the others in its group, or 0."""
    order = np.lexsort((-values, groups))
    ranked, names = np.r_[values[order], 0], np.r_[groups[order], -1]
    first = np.searchsorted(names[:-1], names[:-1])
    other = first + (first == np.arange(len(first)))
    best = np.empty(len(values))
    best[order] = np.where(names[other] == names[:-1], ranked[other], 0)
    return best
