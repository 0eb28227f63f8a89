"""The pairs that are worth judging."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ranker.synonyms.shop import Shop
from ranker.synonyms.sound import syllables
from ranker.synonyms.sparse import owners
from ranker.synonyms.terms import WORD, Pair, bare, is_unspaced, pair_of, without_common_ends

MAX_WORDS, MAX_CHARACTERS, MAX_LETTERS = 3, 7, 40
# A longer run of characters is cut, unless the shop uses it by itself.
SHORT = 4
# In a list of terms, each is paired with this many that follow it.
WINDOW = 3
_MARK = re.compile(r"((?<!\d)/|/(?!\d)|[\\|、,;()\[\]{}【】〔〕《》「」『』<>])")
_BRACKETS = "([{【〔"


class Candidates:
    """`listed` counts the titles that set a pair side by side, and `bracketed` those that gloss one by the
    other. `swapped` has the SimRank of each two queries that differ by the pair alone.
    """

    def __init__(self, shop: Shop) -> None:
        self.listed: Counter[Pair] = Counter()
        self.bracketed: Counter[Pair] = Counter()
        self.swapped: defaultdict[Pair, list[float]] = defaultdict(list)
        known = shop.titles.word_counts + shop.queries.word_counts
        for title in shop.raw_titles:
            found = set(_coordinated(title, known))
            self.listed.update({pair for pair, _ in found})
            self.bracketed.update(pair for pair, is_gloss in found if is_gloss)
        queries, alike = shop.queries.texts, shop.alike_queries
        upper = alike.maximum(alike.T).tocsr()
        for one, other, score in zip(
            owners(upper).tolist(), upper.indices.tolist(), upper.data.tolist(), strict=True
        ):
            for pair in _differences(queries[one], queries[other], known) if one < other else ():
                self.swapped[pair].append(score)
        self.pairs = sorted({*self.listed, *self.swapped, *_respelt(known, queries)})


def is_term(text: str) -> bool:
    """Short enough to be a name, and more than a number."""
    words = text.split()
    return (
        1 < len(text) <= MAX_LETTERS
        and len(words) <= MAX_WORDS
        and all(len(word) <= MAX_CHARACTERS for word in words if is_unspaced(word))
        and sum(map(str.isalpha, text)) > 1
    )


def _coordinated(title: str, known: Counter[str]) -> Iterator[tuple[Pair, bool]]:
    """The terms that face each other across marks, and whether the mark is an opening bracket."""
    pieces = _MARK.split(title)
    parts = [
        (mark, words)
        for mark, part in zip(["", *pieces[1::2]], pieces[::2], strict=True)
        if (words := WORD.findall(part))
    ]
    for at, (_, words) in enumerate(parts):
        for step, (mark, following) in enumerate(parts[at + 1 : at + 1 + WINDOW]):
            is_gloss = not step and mark in _BRACKETS
            for a in _edges(words, -1, known):
                yield from ((pair_of(a, b), is_gloss) for b in _edges(following, 0, known) if a != b)
            if len(following) > 1 and not is_term(" ".join(following)):
                break
        # Chinese has no spaces of its own, so there they part a list too.
        for a, b in pairwise(words):
            if a != b and is_unspaced(a) and is_unspaced(b) and a[-1] == b[-1] and is_term(a) and is_term(b):
                yield pair_of(a, b), False


def _edges(words: list[str], end: int, known: Counter[str]) -> list[str]:
    """The terms with which a part of a title may begin (`end` is 0) or finish (-1)."""
    word = words[end]
    if not is_unspaced(word):
        run = words[::-1] if end else words
        length = next((n for n, other in enumerate(run) if is_unspaced(other)), len(run))
        phrase = " ".join(words[-length:] if end else words[:length])
        return [phrase] if is_term(phrase) else [word] if is_term(word) else []
    if len(word) <= MAX_CHARACTERS and (len(words) == 1 or known[word] > 1 or len(word) <= SHORT):
        return [word] if len(word) > 1 else []
    cuts = (word[-size:] if end else word[:size] for size in range(2, min(len(word), MAX_CHARACTERS) + 1))
    return [cut for cut in cuts if known[cut] > 1][-1:]


def _differences(one: str, other: str, known: Counter[str]) -> Iterator[Pair]:
    """What is left of two queries without their shared words. Each remainder must be in one piece."""
    shared = set(one.split()) & set(other.split())
    a, b = (" ".join([word for word in query.split() if word not in shared]) for query in (one, other))
    if not (a and b and a in one and b in other):
        return
    if is_term(a) and is_term(b):
        yield pair_of(a, b)
    if is_unspaced(a) and is_unspaced(b):
        rests = without_common_ends(a, b)
        if len(a) - len(rests[0]) > 1 and all(known[rest] > 1 and is_term(rest) for rest in rests):
            yield pair_of(*rests)


def _respelt(known: Counter[str], queries: list[str]) -> Iterator[Pair]:
    """Terms that differ from a commoner one in spacing, in number or by a character of the same sound."""
    commonest: dict[tuple[str, ...], str] = {}
    words = sorted((word for word in known if known[word] > 1), key=lambda word: (-known[word], word))
    for term in filter(is_term, dict.fromkeys([*words, *filter(str.isascii, queries)])):
        first = commonest.setdefault(tuple(syllables(term)) if is_unspaced(term) else (bare(term),), term)
        if not is_unspaced(term):
            yield from _differences(first, term, known)
        elif list(map(len, without_common_ends(first, term))) == [1, 1]:
            yield pair_of(first, term)
