"""How far a name is spelt like the believed ones: Chinese country names share 斯 and 亚, and people their surnames."""

from collections.abc import Sequence

import numpy as np

from ranker.arrays import Floats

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
        self._tokens = np.unique(tokens[is_letter], return_inverse=True)[1].astype(np.int32)
        self._size = len(keys)

    def fit(self, belief: Floats) -> Floats:
        """For each key, the mean log of how much commoner its letters are among the other believed keys."""
        own = belief[self._key]
        usual = np.bincount(self._tokens)[self._tokens] / len(own)
        share = (np.bincount(self._tokens, own)[self._tokens] - own + SMOOTHING * usual) / (
            own.sum() + SMOOTHING
        )
        lengths = np.bincount(self._key, minlength=self._size)
        fit: Floats = np.bincount(self._key, np.log(share / usual).clip(-2, 2), self._size) / (lengths + 1)
        return fit
