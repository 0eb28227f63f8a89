"""For each kind of synonym, how well a pair fits it, from 0 to 1.

The best fit names a pair's kind, and is the main evidence of its prior.
"""

import numpy as np

from ranker.synonyms.features.batch import Features
from ranker.synonyms.sparse import Values

# A fit is a product of doubts that are not independent, so it is too low until raised to this power.
SOFTENING = 0.8


def hints_of(features: Features) -> dict[str, Values]:
    def ramp(name: str, low: float, high: float, missing: float = 0) -> Values:
        """0 at `low` and 1 at `high`."""
        return np.where(np.isnan(features[name]), missing, ((features[name] - low) / (high - low)).clip(0, 1))

    def holds(name: str) -> Values:
        return ramp(name, 0, 1)

    def any_of(*chances: Values) -> Values:
        return np.asarray(1 - np.prod(1 - np.stack(chances), axis=0))

    def eased(chance: Values, least: float) -> Values:
        return least + (1 - least) * chance

    spaced, mixed, unspaced = (features["literal.scripts"] == count for count in range(3))
    use = [
        ramp(name, low, high, np.nan)
        for name, low, high in (
            ("title.context", 0.1, 0.5),
            ("query.context", 0.05, 0.5),
            ("click.items", 0, 0.3),
            ("click.titles", 0.1, 0.6),
        )
    ]
    used_alike = np.nan_to_num(np.fmax.reduce(use), nan=0.5)
    # Other numbers, colours or sizes make siblings.
    same_sort = (1 - holds("literal.numbers_differ")) * eased(ramp("literal.contrast", 2, 0.7, 1), 0.1)
    # One term inside the other is the broader one, unless only a letter or two are missing.
    apart = 1 - holds("literal.contained") * np.where(spaced, ramp("literal.edits", 1, 3), 0.8)
    # Sellers write both, so neither is a slip.
    both_words = ramp("title.least_count", 0, 2) * eased(ramp("title.most_count", 300, 30), 0.5)
    looks_alike = np.maximum(
        ramp("literal.spelling", 0.5, 0.8),
        ramp("literal.spelling", 0.3, 0.6) * ramp("literal.consonants", 0.75, 1),
    )
    inseparable = ramp("title.share_of_commoner", 0.01, 0.25) ** 0.5 * eased(
        ramp("title.together", 1, 3), 0.6
    )
    sounds_alike = any_of(
        ramp("literal.sound", 0.45, 0.9),
        0.7 * ramp("literal.consonants", 0.6, 1),
        0.8 * holds("literal.initials"),
    )
    # Names of goods end the runs of words that they are in, and colours and sizes end titles.
    names_goods = ramp("title.least_head_closing", 0.2, 0.5, 0.7) * ramp(
        "query.least_head_position", 0.3, 0.5, 0.7
    )
    fits = {
        # m-l and ml are alike by chance, so short ones need to be used alike.
        "variant": 0.96
        * holds("literal.same")
        * same_sort
        * eased(used_alike, 0.65)
        * any_of(ramp("literal.least_length", 2, 4), unspaced, used_alike**2),
        "misspelling": 0.95
        * any_of(
            spaced
            * looks_alike
            * ramp("literal.worst_word", 0.4, 0.7)
            * eased(1 - both_words, 0.3)
            * (1 - 0.4 * holds("literal.least_code")),
            unspaced * (features["literal.sound"] == 1) * ramp("literal.edits", 2, 1) * used_alike,
        )
        * same_sort
        * apart
        * eased(used_alike, 0.6),
        "abbreviation": 0.85
        * any_of(
            spaced * holds("literal.initials"),
            unspaced
            * (features["literal.in_order"] == 1)
            * holds("literal.same_start")
            * ramp("literal.length_ratio", 0.8, 0.6)
            * inseparable,
        )
        * same_sort
        * apart
        * used_alike,
        "translation": 0.97
        * mixed
        * (1 - 0.7 * holds("literal.most_code"))
        * any_of(
            0.9
            * inseparable
            * ramp("title.adjacent", 0.3, 0.8)
            * eased(ramp("title.most_position", 0.6, 0.2), 0.2),
            sounds_alike * holds("title.together"),
        ),
        "other name": 0.88
        * unspaced
        * same_sort
        * apart
        * np.maximum(ramp("literal.jaro", 0.3, 0.8), 0.7 * ramp("literal.characters", 0, 0.5))
        * eased(inseparable, 0.45)
        * eased(used_alike, 0.3)
        * eased(names_goods, 0.4)
        * eased(ramp("literal.length_ratio", 0.4, 0.8), 0.5),
    }
    return {kind: fit**SOFTENING for kind, fit in fits.items()}
