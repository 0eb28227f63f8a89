"""How far a name is spelt like the believed ones: Chinese country names share 斯 and 亚, and people their
surnames.
"""

from collections.abc import Sequence

import numpy as np

from ranker.arrays import Floats, sums

_BUCKETS = 1 << 16
# Below this code point a letter says little alone, so it is taken with the one before.
_IDEOGRAPHS = 0x2E80
# The believed names are mixed with this many letters drawn from all names.
SMOOTHING = 200
MAX_LETTERS = 12


class Letters:
    def __init__(self, keys: Sequence[str]) -> None:
        text = "\0" + "\0".join(key[:MAX_LETTERS] for key in keys)
        codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
        tokens = (codes[1:] + (codes[1:] < _IDEOGRAPHS) * (codes[:-1] + 1) * 7919) % _BUCKETS
        is_letter = codes[1:] > 0
        self._key = np.cumsum(~is_letter, dtype=np.int32)[is_letter]
        self._tokens = tokens[is_letter].astype(np.uint16)
        self._size = len(keys)

    def fit(self, belief: Floats) -> Floats:
        """For each key, the mean log of how much commoner its letters are among the other believed keys."""
        keys, tokens, counts = self._key, self._tokens, np.bincount(self._tokens)
        believed = sums(tokens, lambda part: belief[keys[part]], len(counts))
        total = believed.sum() + SMOOTHING

        def gain(part: slice) -> Floats:
            usual = counts[tokens[part]] / len(tokens)
            share = (believed[tokens[part]] - belief[keys[part]] + SMOOTHING * usual) / total
            logs: Floats = np.log(share / usual).clip(-2, 2)
            return logs

        fit: Floats = sums(keys, gain, self._size) / (np.bincount(keys, minlength=self._size) + 1)
        return fit
