"""The words by which a text is found. Chinese, Japanese and Korean go by pairs of characters."""

import re
import unicodedata
from itertools import pairwise

from extractor.names import simplified

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"([{UNSPACED}]+)|[^\W_{UNSPACED}]+")
_ACCENTS = re.compile("[\u0300-\u036f'’]")
MAX_WORD = 40


def words_of(text: str, *, asking: bool = False) -> list[str]:
    """Blind to case, accents and the two Chinese scripts. A query needs no single character beside pairs."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", simplified(text)))
    words: list[str] = []
    for word in _WORD.finditer(unicodedata.normalize("NFC", plain).casefold()):
        if run := word[1]:
            words += map("".join, pairwise(run))
            words += run if len(run) == 1 or not asking else ()
        else:
            words.append(word[0][:MAX_WORD])
    return list(dict.fromkeys(words))
