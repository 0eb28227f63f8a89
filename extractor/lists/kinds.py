"""How well a heading names a kind."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from extractor.names import HAN, simplified

# The last word ("teams", "品牌") is shared by many kinds. What comes before it tells them apart.
HEAD_WEIGHT = 0.25
# "car brands" may be car makers, but "car parts" are not.
OTHER_HEAD = 0.75
# A match counts from this, in a long text about other things, to FOCUS more in a text of nothing else.
UNFOCUSED, FOCUS = 0.75, 0.5
# The parts of a heading may name the kind only together: "Teams | NFL".
SCATTERED = 0.85
# From this match on, a heading plainly names the kind.
NAMES_IT = 0.85
# Of so many words before the last, a heading may leave out one.
SPARE = 4

_UNIT = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+[+#]*")
_HAN = re.compile(f"[{HAN}]")
_DOTTED = re.compile(r"(?<=\b[a-z])\.(?=[a-z]\b)|['’]s\b")
_PLURAL = re.compile(r"(?:(?<=..)(?:ies|ie|y)|(?<=[sxzho])es?|(?<=..[^su])s)$")
# Africa and African, Europe and European, Japan and Japanese, Mexico and Mexican, make and maker.
_DERIVED = re.compile(r"(?<=...)(?:(?:ia|ea|a|e)n?|er|(?<=[^s])s?(?:an)?ese?|(?<=ic)o)$")
# Movies and movie, boxes and box, makers and make.
_ENDING = re.compile(r"(?:(ies?)|(ers?)|(?<=[sxzho])es?|(?<=[^su])s)$")
_PRONOUN = re.compile(r"\b[Uu]s\b")
_PARTS = re.compile(r"\s[|–—-]\s|[|｜_]")
_CLAUSES = re.compile(rf"{_PARTS.pattern}|[/(:]|(?<=[{HAN}])[–—,-]")
_LIST_OF = re.compile(r"^(?:an? |the )?(?:\w+ )?lists? of ")
# Words that say only that a list follows: "汽车品牌大全", "Team names".
_LISTING = re.compile(
    r"(?:大全|列表|名单|一览表?|排行榜?|排名|推荐|索引|名称|有哪些|更多|[名榜]|\b(?:list|names?|index|top)|[\W\d]){1,12}$"
)
_PREPOSITIONS = frozenset(["of", "in", "from", "for", "by", "on", "at", "with"])
_FILLERS = _PREPOSITIONS | {"the", "a", "an", "and", "all", "list"}


@lru_cache(1 << 14)
def kind_match(kind: str, text: str) -> float:
    """How well a heading or title names the kind, from 0 to 1.

    >>> kind_match("NFL teams", "Teams of the National Football League")
    1.0
    """
    if "US" in kind.replace(".", ""):
        text = _PRONOUN.sub("", text)
    parts = _PARTS.split(text := _without_look_alikes(kind, text))
    best = max(_match(kind, part) for part in parts)
    # "Academy Award for Best Actress" is over its winners.
    others = heading_terms(kind.rpartition(" ")[0])
    if len(others) > 1 and others == heading_terms(parts[0].partition("(")[0]):
        best = max(best, NAMES_IT)
    if len(parts) == 1:
        return best
    modifiers, head = kind_terms(kind)
    is_headed = kind_terms(parts[0]) == ((), head) and heading_terms(text).issuperset(modifiers)
    return max(best, SCATTERED * max(is_headed, _match(kind, text)))


@lru_cache(1 << 14)
def heads(kind: str, text: str, *, last: bool = False) -> bool:
    """Whether a text is about things of the kind's last word, which may have to be its own `last`.

    >>> heads("films", "New films of 2020"), heads("films", "Film genres")
    (True, False)
    """
    head, text = kind_terms(kind)[1], _without_look_alikes(kind, text)
    if not head or head[-1] not in text:
        return False
    if last:
        return text.endswith(head[-1]) if _HAN.match(head[-1]) else _terms(_UNIT.findall(text))[-1:] == head
    parts = [form for part in _CLAUSES.split(text) for form in (part.strip(), _LISTING.sub("", part))]
    return any(
        kind_terms(part)[1][-1:] == head[-1:] or (_HAN.match(head[-1]) and part.endswith(head[-1]))
        for part in parts
    )


def lacks_modifier(kind: str, text: str) -> bool:
    """Whether a text lacks words that set the kind apart. Half of the Han bigrams are no words at all."""
    words = [word for word in _UNIT.findall(_plain(text)) if word not in _FILLERS]
    modifiers, initials = kind_terms(kind)[0], "".join(word[0] for word in words)
    lacked = [
        term
        for term in set(modifiers).difference(_terms(words))
        if not (is_abbreviation(term, kind) and term in initials)
    ]
    han, lacked_han = (sum(bool(_HAN.match(term)) for term in terms) for terms in (modifiers, lacked))
    return 2 * lacked_han > han or len(lacked) - lacked_han > len(modifiers) // SPARE


def lacks_head(kind: str, text: str) -> bool:
    """Whether a text lacks the kind's last word. "France" alone is not over its departments."""
    return not heading_terms(_without_look_alikes(kind, text)).issuperset(kind_terms(kind)[1])


def is_long(kind: str) -> bool:
    """Whether a heading may leave out the last word: "Academy Award for Best Actress" is over its winners.

    >>> is_long("笔记本电脑品牌"), is_long("奥斯卡最佳女主角得主")
    (False, True)
    """
    # A Han word starts at about every second bigram.
    return sum(0.5 if _HAN.match(term) else 1 for term in kind_terms(kind)[0]) > 2


@lru_cache(1 << 12)
def plural_head(heading: str) -> str:
    """The stem of what a heading says that its entries are, if that is a plural.

    >>> plural_head("Former teams"), plural_head("Cities in Wales"), plural_head("Europe")
    ('team', 'cit', '')
    """
    head = kind_terms(heading)[1][-1:]
    words = _UNIT.findall(_plain(heading))
    return next(
        (head[0] for word in words if word.endswith("s") and word != stem(word) and stem(word) in head), ""
    )


def is_singular(kind: str, text: str) -> bool:
    """Whether the kind's last word is a plural, which the text has only without its ending."""
    head = kind_terms(kind)[1][-1:]
    plurals = [
        any(word.endswith("s") and stem(word) in head for word in _UNIT.findall(_plain(one)))
        for one in (kind, text)
    ]
    return plurals == [True, False]


def stem(word: str) -> str:
    """What a lower-case word's singular, plural and derived forms share."""
    return _DERIVED.sub("", _PLURAL.sub("", word))


@lru_cache(1 << 10)
def kind_terms(kind: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A kind's modifiers and its head, as stems and Han bigrams."""
    words = _UNIT.findall(_LIST_OF.sub("", _plain(kind)).replace("的", " "))
    cut = next((at for at, word in enumerate(words) if at and word in _PREPOSITIONS), len(words))
    words = [word for word in words[cut:] + words[:cut] if word not in _FILLERS]
    if words and _HAN.match(words[-1]) and len(words[-1]) > 3:
        words[-1:] = words[-1][:-2], words[-1][-2:]
    return _terms(words[:-1]), _terms(words[-1:])


@lru_cache(1 << 12)
def heading_terms(text: str) -> frozenset[str]:
    """The stems and Han bigrams of a heading, as `kind_terms` has them."""
    return frozenset(_terms([word for word in _UNIT.findall(_plain(text)) if word not in _FILLERS]))


def is_abbreviation(term: str, kind: str) -> bool:
    return term.isascii() and len(term) > 1 and term.upper() in kind.replace(".", "")


def _plain(text: str) -> str:
    return _DOTTED.sub("", simplified(unicodedata.normalize("NFKC", text)).casefold())


def _without_look_alikes(kind: str, text: str) -> str:
    """The plain text, less the words that have only the stem of the kind's last: a flow is no flower."""
    head, text = kind_terms(kind)[1][-1:], _plain(text)
    if not head or head[0] not in text or _HAN.match(head[0]):
        return text
    own = {_ENDING.sub(_singular, word) for word in _UNIT.findall(_plain(kind)) if stem(word) in head}
    return _UNIT.sub(
        lambda word: (
            "other" if stem(word[0]) in head and _ENDING.sub(_singular, word[0]) not in own else word[0]
        ),
        text,
    )


def _singular(ending: re.Match[str]) -> str:
    return "y" if ending[1] else "e" if ending[2] else ""


def _terms(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        term
        for word in words
        for term in (map("".join, pairwise(word)) if _HAN.match(word) and len(word) > 1 else [stem(word)])
    )


def _match(kind: str, text: str) -> float:
    modifiers, head = kind_terms(kind)
    words = [word for word in _UNIT.findall(text) if word not in _FILLERS and not word.isdigit()]
    terms, initials = _terms(words), "".join(word[0] for word in words)
    # A word in capitals may be spelt out.
    spelt = [m for m in modifiers if is_abbreviation(m, kind) and m in initials]
    held = {t for t in modifiers + head if t in terms or t in spelt or (_HAN.match(t) and t in text)}
    if not held or not head:
        return 0.0
    has_head = len(held.intersection(head)) / len(set(head))
    has_modifiers = len(held.intersection(modifiers)) / len(set(modifiers)) if modifiers else has_head
    # Watford Football Club is no list of Iranian football clubs. Many Han bigrams are no words at all.
    has_modifiers **= 0.5 if _HAN.match(head[-1]) else 2
    share = min(1, (len(held) + sum(len(m) - 1 for m in spelt)) / max(1, len(terms)))
    score = (HEAD_WEIGHT * has_head + (1 - HEAD_WEIGHT) * has_modifiers) * (UNFOCUSED + FOCUS * share)
    return float(min(1.0, score * (1 if has_head or share == 1 else OTHER_HEAD)))
