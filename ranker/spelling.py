"""Which spellings the default method takes for one name, and what a name looks like."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from extractor.names import NOT_TELLING, fold, has_han
from extractor.page import Indices
from ranker.arrays import Floats

_CUT_OFF = re.compile(r"(?:\.{2,}|…+)$")
_EAST_ASIAN, _LETTER = re.compile("[\u3040-\u9fff\uac00-\ud7af]"), re.compile(r"[^\W\d]")
_SENTENCE = re.compile(r"[，。！？!?《》“”\"{}<>=$%@,/_]|\.\.|…")
_FILLER = re.compile(
    r"(?:全部|更多|不限|其他|其它|请选择|未知|查看|所有).{0,3}|.{0,2}更多|"
    r"(?i:all|any|more|none|others?|unknown)(?: [a-z]+)?"
    r"|最新|最[热熱]|首页|首頁|登录|登入|注册|註冊|关于我们|關於我們|联系我们|聯絡我們|合计|合計|总计|總計"
    r"|(?i:home(?: ?page)?|(?:log|sign) ?(?:in|out|up)|(?:about|contact) us|(?:grand |sub)?totals?)"
    r"|(?i:(?:please )?(?:select|choose)\b.*|(?:view|see|show) (?:all|more)\b.*)"
)
_PLAIN = re.compile(r"[\w ·'.&-]+")
_DIGIT = re.compile(r"\d")
# A name lends this share of its weight to the next lengths.
BLUR = 0.15
_KINDS, _SMOOTHING = 8, 10
_LENGTHS = np.array([2, 3, 4, 5, 7, 10, 14, 20, 30])


def distinct(spellings: list[str]) -> list[str]:
    """Without those that differ from an earlier one only in case, spacing or punctuation."""
    first: dict[str, str] = {}
    for spelling in spellings:
        first.setdefault(NOT_TELLING.sub("", fold(spelling)), spelling)
    return list(first.values())


def is_cut_off(name: str) -> bool:
    return bool(_CUT_OFF.search(name))


def is_filler(name: str) -> bool:
    """Whether this is a word that menus and tables put among the names of any kind."""
    return bool(_FILLER.fullmatch(name))


def cuts(name: str, key: str) -> Iterable[int]:
    """The places in a name's key where a word may end."""
    if not _PLAIN.fullmatch(name) or len(key) > 40:
        return ()
    if has_han(key):
        return range(1, len(key) if len(key) < 13 else 0)
    return accumulate(sum(map(str.isalnum, word)) for word in name.replace("-", " ").split()[:-1])


def likeness(shapes: Indices, weights: Floats, blur: float = BLUR) -> Floats:
    """How usual each shape is among the names of some weight, from near 0 to 1."""
    steps = np.arange(len(_LENGTHS) + 1)
    # A letter more or less says half as much as a Han character does.
    blurs = np.where(np.arange(_KINDS) % 4 == 0, blur, blur**0.5)
    near = blurs[:, None, None] ** np.abs(steps[:, None] - steps)
    usual = (np.bincount(shapes, weights, _KINDS * len(steps)).reshape(_KINDS, 1, -1) @ near).ravel()
    alike: Floats = np.minimum(1, 1.3 * usual / usual.max() + 0.02)[shapes]
    return alike


def lift(classes: Indices, some: Floats, every: Floats) -> Floats:
    """The log of how much commoner each name's class is by the weights `some` than by the weights `every`."""
    usual = np.bincount(classes, every) + 0.01
    usual /= usual.sum()
    share = (np.bincount(classes, some) + _SMOOTHING * usual) / (some.sum() + _SMOOTHING)
    logs: Floats = np.log(share / usual).clip(-3, 1)[classes]
    return logs


def wordings_of(names: Sequence[str]) -> Indices:
    """A small number for each name, from how many words it has, its capitals and its digits."""
    return np.array(
        [4 * min(2, name.count(" ")) + 2 * bool(_DIGIT.search(name)) + name.isupper() for name in names],
        np.int8,
    )


def shapes_of(names: Sequence[str]) -> Indices:
    """A small number for each name, from its script, its punctuation and its length."""
    kinds = [
        4 * bool(_SENTENCE.search(name))
        + (0 if _EAST_ASIAN.search(name) else 3 if not _LETTER.search(name) else 1 + name.islower())
        for name in names
    ]
    lengths = _LENGTHS.searchsorted(list(map(len, names)), "right")
    return np.array(kinds, np.int64) * (len(_LENGTHS) + 1) + lengths
