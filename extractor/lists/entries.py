"""From the entries of a list to their names."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from extractor.names import HAN, fold, tidy

# No list of names holds longer entries; sentences and headlines do.
MAX_NAME_LENGTH = 60
MAX_ENTRY_LENGTH = 120
# A number or letter beside a name is clutter if this share of the entries have one.
USUAL = 0.7

_RANK = re.compile(
    r"^(?:(?:no\.?\s*)?\d{1,3}\s*[.、)）．](?!\d)|#\d{1,3}\b|[(（\[【]\d{1,3}[)）\]】])\s*", re.I
)
_ASIDE = re.compile(r"(?<=\S)\s*[(（\[【]([^()（）\[\]【】]*)[)）\]】]$")
_EDGES = ' ●○■□◆◇►▶▼★☆♥├└┣|·•,，、;；:：/»›>《》“”"†‡-–—'
_GRADE = re.compile("[A-Z]{1,3}-")
_FOOTNOTE = re.compile(rf"(?:(?<=\w{{3}})|(?<=[{HAN}]{{2}}))\s*[*＊⁎⁰¹²³⁴-⁹⁽⁾ᵃᵇᶜᵈ†‡§¶※]+$")
_USUAL_CLUTTER = (
    re.compile(r"^(?:\d{1,3}(?:\s*[-–:：]\s*|\s+)|[A-Z](?:\s*[-–:：]\s*|\s+))(?=\S)"),
    re.compile(r"(?<=\S)\s+[-–+]?\s*\d[\d,.]*[%万亿kK]?$"),
)
_BETWEEN_FIELDS = re.compile(
    rf"\s*[()（）\[\]【】《》“”「」|｜/：,，]+\s*|\s+[-–—]+\s+|:\s+|(?<=[{HAN}])\s*[-–—_:]+\s*|\s*[-–—]+(?=[{HAN}])"
    rf"|(?<=[{HAN}])\s+|\s+(?=[{HAN}])|(?<=[{HAN}])(?=[A-Za-z]{{2}})|(?<=[A-Za-z]{{2}})(?=[{HAN}])"
)


@lru_cache(1 << 14)
def split_aside(text: str) -> tuple[str, str]:
    """An entry's name, without its rank or marks, and what follows it in brackets.

    >>> split_aside("12. Ford (Motor Company)[3]")
    ('Ford', 'Motor Company')
    """
    if _GRADE.fullmatch(name := _RANK.sub("", tidy(text[: 20 * MAX_ENTRY_LENGTH]))):
        return name, ""
    name, aside = name.strip(_EDGES), ""
    while len(name) <= MAX_ENTRY_LENGTH and (match := _ASIDE.search(name)):
        name, aside = name[: match.start()], match[1].strip()
    name = _FOOTNOTE.sub("", name).strip(_EDGES)
    return (name, aside) if len(name) <= MAX_NAME_LENGTH and any(map(str.isalnum, name)) else ("", "")


@lru_cache(1 << 14)
def fields(text: str) -> tuple[str, ...]:
    """The parts of an entry such as "周杰伦 - 晴天" or "奥迪 Audi"."""
    if len(text := _RANK.sub("", tidy(text))) > MAX_ENTRY_LENGTH:
        return ()
    return tuple(name for part in _BETWEEN_FIELDS.split(text) if (name := split_aside(part)[0]))


def forms(text: str) -> Iterator[str]:
    """Whatever might be the name in this entry."""
    yield text
    yield (name := split_aside(text)[0])
    yield from (clutter.sub("", name) for clutter in _USUAL_CLUTTER)
    yield from fields(text)


def names_in(texts: Sequence[str], seeds: Container[str] = ()) -> list[str]:
    """The name in each entry, or "". What is clutter depends on the other entries and the folded seeds."""
    parts = list(map(split_aside, texts))
    names = [name for name, _ in parts]
    for clutter in _USUAL_CLUTTER:
        sample = names[:: 1 + len(names) // 20]
        if sum(map(bool, map(clutter.search, sample))) >= max(3, USUAL * len(sample)):
            bare = [clutter.sub("", name) for name in names]
            if not any(new != name and fold(name) in seeds for name, new in zip(names, bare, strict=True)):
                names = bare
    # Congo (Kinshasa) and Congo (Brazzaville) differ in nothing else.
    told_apart = Counter(name for name, aside in set(parts) if len(aside) and aside.isalpha())
    return [
        f"{name} ({aside})" if aside and told_apart[name] > 1 else name
        for name, (_, aside) in zip(names, parts, strict=True)
    ]
