"""From the entries of a list to their names."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, filterfalse
from operator import ne
from string import digits
from urllib.parse import unquote

from extractor.names import HAN, has_han, keys_of, tidy

# No list of names holds longer entries; sentences and headlines do.
MAX_NAME_LENGTH = 60
MAX_ENTRY_LENGTH = 120
# A number or letter beside a name is clutter if this share of the entries have one.
USUAL = 0.7

_RANK = re.compile(
    r"^(?:(?:[A-Z]|\d{1,3})(?:\.\d{1,3})+\.\s"
    r"|(?:no\.?\s*)?\d{1,3}\s*[.、)）．](?!\d)|#\d{1,3}\b|[(（\[【]\d{1,3}[)）\]】])\s*",
    re.I,
)
# Markup may cut an aside off, as in "max(<i>x</i>)", and an optional one has two pairs of brackets.
_ASIDE = re.compile(
    r"(?<=\S)\s*(\[\s*(?=\())?[(（\[【](?P<aside>[^()（）\[\]【】]*)[)）\]】](?(1)\s*\])$"
    r"|(?<=[^\s-])\s*(?:\[\s*)?[(（\[【{]$"
)
_EDGES = ' ●○■□◆◇►▶▼★☆♥├└┣┗─━│┃|·•,，、;；:：/»›>《》“”"†‡=-–—'
_PAIRED = re.compile('[<《》“”"]')
_UNPAIRED_EDGES = _PAIRED.sub("", _EDGES).replace(">", "")
_GRADE = re.compile("[A-Z]{1,3}-")
_FOOTNOTE = re.compile(rf"(?:(?<=\w{{3}})|(?<=[{HAN}]{{2}}))\s*[*＊⁎⁰¹²³⁴-⁹⁽⁾ᵃᵇᶜᵈ†‡§¶※]+$")
_USUAL_CLUTTER = (
    re.compile(
        r"^(?:(?:[A-Z]\.)?\d{1,3}(?:\.\d{1,3}){0,4}(?:\s*[-–:：]\s*|\s+)|[A-Z](?:\s*[-–:：]\s*|\s+))(?=\S)"
    ),
    re.compile(r"(?<=\S)\s+[-–+]?\s*\d[\d,.]*[%万亿kK]?$"),
)
_BETWEEN_FIELDS = re.compile(
    rf"\s*[()（）\[\]【】《》“”「」|｜/：,，]+\s*|\s+[-–—]+\s+|:\s+|(?<=[{HAN}])\s*[-–—_:]+\s*|\s*[-–—]+(?=[{HAN}])"
    rf"|(?<=[{HAN}])\s+|\s+(?=[{HAN}])|(?<=[{HAN}])(?=[A-Za-z]{{2}})|(?<=[A-Za-z]{{2}})(?=[{HAN}])"
)

_unquoted = lru_cache(1 << 12)(unquote)
# For `all_forms`, which reads a list's entries as one text with a line for each.
_MAY_HAVE_FORMS = re.compile(r"[\d(（\[【《「|｜/：,，–—:“²³¹⁴-⁹ᵃ-ᵈ]| - ")
_ASIDES = re.compile(r"[(（\[【][^\n]*|[²³¹⁰⁴-⁹ᵃ-ᵈ]|^[A-Z](?=\.\d)", re.M)
_SIGNS = re.compile(r"[()（）\[\]【】《》“”「」|｜/：,，:]| [-–—]+ ")
_INITIAL = re.compile(r"\n[A-Z][-–:： ]")
# A list's names are fields of its entries only if this share of them have several.
FIELDED = 0.2


@lru_cache(1 << 12)
def split_aside(text: str) -> tuple[str, str]:
    """An entry's name, without its rank or marks, and what follows it in brackets.

    >>> split_aside("12. Ford (Motor Company)[3]")
    ('Ford', 'Motor Company')
    >>> split_aside("varchar [ (n) ]"), split_aside("max(")
    (('varchar', 'n'), ('max', ''))
    """
    if _GRADE.fullmatch(name := _RANK.sub("", tidy(text[: 20 * MAX_ENTRY_LENGTH]))):
        return name, ""
    name, aside = _trimmed(name), ""
    while len(name) <= MAX_ENTRY_LENGTH and (match := _ASIDE.search(name)):
        name, aside = name[: match.start()], (match["aside"] or "").strip()
    name = _trimmed(_FOOTNOTE.sub("", name))
    return (name, aside) if len(name) <= MAX_NAME_LENGTH and any(map(str.isalnum, name)) else ("", "")


def _trimmed(text: str) -> str:
    """A sign at the edge stays if the other of its pair is within, as in vector<int>."""
    name = text.strip(_EDGES)
    return text.strip(_UNPAIRED_EDGES) if _PAIRED.search(name) else name


@lru_cache(1 << 12)
def fields(text: str) -> tuple[str, ...]:
    """The parts of an entry such as "周杰伦 - 晴天" or "奥迪 Audi"."""
    if len(text := _RANK.sub("", tidy(text))) > MAX_ENTRY_LENGTH:
        return ()
    return tuple(name for part in _BETWEEN_FIELDS.split(text) if (name := split_aside(part)[0]))


@lru_cache(1 << 12)
def forms(text: str) -> tuple[str, ...]:
    """Whatever else might be the name in this entry."""
    name, parts = split_aside(text)[0], fields(text)
    return name, *(clutter.sub("", name) for clutter in _USUAL_CLUTTER), *parts[:2], *parts[2:][-1:]


def all_forms(texts: list[str]) -> set[str]:
    """The keys of nearly all the `forms` of these entries, found without a look at each."""
    whole = "\n".join(texts)
    if is_han := not whole.isascii() and has_han(whole):
        marked = texts
    elif not (marked := list(filter(_MAY_HAVE_FORMS.search, texts))) and not _INITIAL.search(whole):
        return set()
    text = "\n".join(marked)
    others = [_ASIDES.sub("", text)]
    if len(marked) >= FIELDED * len(texts):
        others.append(_BETWEEN_FIELDS.sub("\n", text) if is_han else _SIGNS.sub("\n", text))
    if len(_INITIAL.findall(whole)) >= FIELDED * len(texts):
        others.append(_INITIAL.sub("\n", "\n" + whole))
    keys = set(keys_of("\n".join(others).split("\n")))
    keys.update([key.strip(digits) for key in keys])
    return set(filterfalse(str.isdigit, keys))


def linked_forms(keys: Sequence[str], links: Sequence[str]) -> dict[int, str]:
    """The keys of the names that links spell out: "Opole" may lead to /wiki/Opole_Voivodeship, or the
    other way round.
    """
    ends = [link.rstrip("/").rpartition("/")[2] for link in links]
    if "%" in (joined := "\0".join(ends)) or ".html" in joined:
        ends = [
            _unquoted(end) if "%" in end else end
            for end in joined.replace(".html\0", "\0").removesuffix(".html").split("\0")
        ]
    spelt = keys_of(ends)
    differing = compress(range(len(keys)), map(ne, keys, spelt))
    return {
        n: spelt[n]
        for n in differing
        if (keys[n] in spelt[n] or spelt[n] in keys[n]) and _spells(keys[n], spelt[n])
    }


def _spells(key: str, other: str) -> bool:
    short, long = (key, other) if len(key) < len(other) else (other, key)
    return 2 < len(short) > len(long) - 20 and not short.isdigit()


def names_in(texts: Sequence[str]) -> list[str]:
    """The name in each entry, or ""."""
    parts = list(map(split_aside, texts))
    # Congo (Kinshasa) and Congo (Brazzaville) differ in nothing else.
    told_apart = Counter(name for name, aside in set(parts) if aside.isalpha())
    return [f"{name} ({aside})" if aside and told_apart[name] > 1 else name for name, aside in parts]


def without_clutter(names: list[str], seeds: Sequence[str]) -> list[str]:
    """Without the number or letter that most of them have beside the name, unless the `seeds` have it too."""
    for clutter in _USUAL_CLUTTER:
        sample = names[:: 1 + len(names) // 8]
        is_usual = sum(map(bool, map(clutter.search, sample))) >= max(3, USUAL * len(sample))
        if is_usual and not any(map(clutter.search, seeds)):
            names = [clutter.sub("", name) for name in names]
    return names


def translations(names: list[str], texts: list[str]) -> list[tuple[str, str]]:
    """As in "联想 (Lenovo)" and "奥迪 Audi", if the list gives most of its names in two scripts."""
    if not has_han(names[0] + names[-1]) or "".join(texts[:9]).isalpha():
        return []
    pairs = [pair for pair in map(_in_two_scripts, names, texts) if pair]
    # A list of models, unlike one of brands, gives a brand again and again.
    return pairs if len(names) / 2 < len(dict(pairs)) >= 0.9 * len(pairs) else []


def _in_two_scripts(name: str, text: str) -> tuple[str, str] | None:
    parts = fields(text)
    if len(parts) > 1 and name in parts[:2] and has_han(parts[0]) != has_han(parts[1]):
        other = parts[parts[0] == name]
        return (name, other) if other[:2].isalpha() and not any(map(str.isdigit, other)) else None
    return None
