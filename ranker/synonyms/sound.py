"""How terms sound, so that 飞利浦 can be compared with philips, 瑜伽 with 瑜珈 and arcom with arkham."""

import re
from functools import lru_cache

from extractor.names import has_han

_SPELLINGS = (("ph", "f"), ("ck", "k"), ("dg", "g"), ("qu", "k"), ("kh", "k"), ("th", "s"), ("ng", "n"))
_HISS = re.compile(r"[zcs]h|c(?=[eiy])|[zjqx]")
# Sounds that transliteration and misspelling swap.
_CLASSES = str.maketrans("bpdtgkcrlvwfmn", "ppttkkkllfffmn", "aeiouyh")
_DOUBLED = re.compile(r"(.)\1+")


def syllables(term: str) -> list[str]:
    """Pinyin without tones for Chinese characters, and other words as they are."""
    if not has_han(term):
        return term.split()
    from pypinyin.seg.simpleseg import seg

    return " ".join(map(_spoken, seg(term))).split()


@lru_cache(50_000)
def _spoken(word: str) -> str:
    """A shop's terms are made of few words, and each is slow to convert."""
    from pypinyin import lazy_pinyin

    return " ".join(lazy_pinyin(word))


def consonants(letters: str) -> str:
    for spelling, sound in _SPELLINGS:
        letters = letters.replace(spelling, sound)
    return _DOUBLED.sub(r"\1", _HISS.sub("s", letters).translate(_CLASSES))
