"""How two terms are written and how they sound."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel, JaroWinkler, LCSseq, Postfix, Prefix
from rapidfuzz.process import cpdist

from extractor.names import simplified
from ranker.synonyms.features.batch import Batch, Features
from ranker.synonyms.opposites import affirmed
from ranker.synonyms.sound import consonants, syllables
from ranker.synonyms.sparse import Values
from ranker.synonyms.terms import bare, is_unspaced, squeezed, stem, with_digits

_NUMBER = re.compile(r"\d+(?:[./]\d+)*")
_CODE = re.compile(r"[a-z]{0,4}(?:\d[\d./-]*[a-z]{0,4})+")
_CONTRASTS = frozenset(
    [
        *"一二三四五六七八九两单双黑白红蓝绿黄紫灰棕橙银大中小长短高低厚薄软硬男女内外前后上下左右圆方有无冷热",
        *"""black white red blue green yellow grey gray brown pink silver gold small large big mini short long
        high low men women boy girl indoor outdoor interior exterior left right front rear male female single
        double hot cold""".split(),  # noqa: SIM905
    ]
)
_PARTS = re.compile(r"\d+|[^\W\d]+")


def features(batch: Batch) -> Features:
    left, right = batch.left.tolist(), batch.right.tolist()

    def compared(forms: list[Any], scorer: Callable[[Any, Any], float]) -> Values:
        return np.array([scorer(forms[a], forms[b]) for a, b in zip(left, right, strict=True)], np.float64)

    def measured(forms: list[str], scorer: Any) -> Values:
        return cpdist([forms[a] for a in left], [forms[b] for b in right], scorer=scorer, dtype=np.float64)

    terms = [with_digits(simplified(term)) for term in batch.terms]
    forms = list(map(squeezed, terms))
    stems = [list(map(stem, term.split())) for term in terms]
    sounds = list(map(syllables, terms))
    letters = [squeezed("".join(sound)) for sound in sounds]
    unspaced = np.array([any(map(is_unspaced, term)) for term in terms], np.int64)
    scripts = unspaced[batch.left] + unspaced[batch.right]
    lengths = np.fromiter(map(len, forms), np.int64)
    shorter = np.minimum(lengths[batch.left], lengths[batch.right])
    contained = compared(forms, lambda a, b: a != b and (a in b or b in a))
    # A name with a further word after it is of other goods: phone and phone case.
    heads = [term if is_unspaced(term[-1]) else f"{term} " for term in terms]
    # Letters say nothing about a pair in two scripts.
    written = {
        "same": measured(list(map(bare, terms)), OSA.distance) == 0,
        "edits": measured(forms, OSA.distance),
        "spelling": measured(forms, OSA.normalized_similarity),
        "jaro": measured(forms, JaroWinkler.similarity),
        "in_order": measured(forms, LCSseq.similarity) / shorter,
        "contained": contained,
        "extends": compared(heads, lambda a, b: a != b and (a.startswith(b) or b.startswith(a))),
        "worst_word": compared(list(zip(stems, forms, strict=True)), _worst_word),
        "contrast": compared(list(map(_contrasts, terms, stems)), lambda a, b: bool(a - b) + bool(b - a)),
        "same_start": measured(forms, Prefix.similarity),
        "same_end": measured(forms, Postfix.similarity),
        "characters": compared(list(map(set, forms)), lambda a, b: len(a & b) / len(a | b)),
    }
    return {
        "scripts": scripts,
        **batch.both("length", lengths),
        **batch.both("words", np.array([term.count(" ") + 1 for term in terms])),
        **batch.both("code", np.array([bool(_CODE.fullmatch(form)) for form in forms], np.int64)),
        "unspaced_length": (lengths * unspaced)[batch.left] + (lengths * unspaced)[batch.right],
        "opposite": compared(
            list(zip(forms, map(affirmed, terms), strict=True)), lambda a, b: a[0] in b[1] or b[0] in a[1]
        ),
        "length_ratio": shorter / np.maximum(lengths[batch.left], lengths[batch.right]),
        "numbers_differ": compared(list(map(_NUMBER.findall, forms)), lambda a, b: a != b),
        **{name: np.where(scripts == 1, np.nan, values) for name, values in written.items()},
        "sound": measured(letters, Indel.normalized_similarity),
        "consonants": measured(list(map(consonants, letters)), Indel.normalized_similarity),
        "initials": compared(list(zip(letters, map(_initials, sounds), strict=True)), _abbreviates),
    }


def _worst_word(one: tuple[list[str], str], other: tuple[list[str], str]) -> float:
    """How well the word that fits least is found in the other term."""
    return min(
        (fuzz.partial_ratio if len(word) < len(rest) else fuzz.ratio)(word, rest) / 100
        for (words, _), (_, rest) in ((one, other), (other, one))
        for word in words
    )


def _initials(words: list[str]) -> str:
    parts = _PARTS.findall(" ".join(words))
    return "".join(part if part.isdigit() else part[0] for part in parts) if len(parts) > 1 else ""


def _abbreviates(one: tuple[str, str], other: tuple[str, str]) -> bool:
    return any(
        short == initials and len(full) >= 2 * len(short)
        for (short, _), (full, initials) in ((one, other), (other, one))
    )


def _contrasts(term: str, stems: list[str]) -> frozenset[str]:
    """The colours, sizes, sides and the like in a term."""
    return _CONTRASTS.intersection([*term, *stems])
