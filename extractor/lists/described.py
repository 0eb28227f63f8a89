"""The parts of a list that a page describes as a kind. No seed is known yet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from extractor.lists.entries import names_in, without_clutter
from extractor.lists.kinds import (
    heads,
    is_abbreviation,
    is_long,
    is_singular,
    kind_match,
    kind_terms,
    lacks_head,
    lacks_modifier,
)
from extractor.lists.mined import MinedList
from extractor.lists.parts import SEPARATOR, headings_of
from extractor.names import in_both_scripts

# A list fits fully if its nearest heading names the kind. It fits this well if that heading only mentions
# the kind, if a heading further out names it, or if only the page's title does; a menu, less again.
MENTIONED, OUTER, TITLED, IN_FURNITURE = 0.5, 0.6, 0.5, 0.6
# A sentence is more often misread than a heading.
IN_PROSE = 0.75
# "Album by The Byrds" may stand over the facts of one album.
SINGULAR = 0.85
# A list fits no better if its headings and title lack one of the kind's words, or if only a title has them
# in passing.
PARTLY = 0.3
MIN_FIT = 0.25
# The fit falls with this power of the share of distinct names.
REPEATED = 0.25
# Entries that are marked up alike are a list if they are this many for each of the commonest.
USUAL_STYLE = 0.4
# These bound the work on a huge list. Its start is enough to choose seeds from.
MAX_NAMES, MAX_SECTIONS = 300, 20


def may_describe(markup: str, kind: str) -> bool:
    """Whether the source has the kind's last word and, if it has others, one of those."""
    body = markup.lower()
    return all(any(needle in body for needle in needles) for needles in _needles(kind))


@lru_cache(1 << 4)
def _needles(kind: str) -> list[set[str]]:
    modifiers, head = kind_terms(kind)
    # An abbreviation may be spelt out, or have dots.
    is_plain = modifiers and not any(is_abbreviation(term, kind) for term in modifiers)
    return [
        {form for term in terms for form in in_both_scripts(term)}
        for terms in (head, modifiers)[: 2 if is_plain else 1]
    ]


def described_parts(mined: MinedList, kind: str, title: str) -> Iterator[tuple[list[str], float]]:
    """The whole, and each section whose heading has a word of the kind: its names, and their `fit`."""
    sections = [heading[:2] for heading in mined.headings if kind_match(kind, heading.text)][:MAX_SECTIONS]
    for start, stop in dict.fromkeys([(0, len(mined.texts)), *sections]):
        for entries in _alike(mined, range(start, stop)):
            heading, divisions = headings_of(mined, entries)
            names = without_clutter(names_in([mined.texts[at] for at in entries[:MAX_NAMES]]), ())
            distinct = list(filter(None, dict.fromkeys(names)))
            # What comes again and again is said of the members, as a function's parameters are.
            is_of_members = (len(distinct) / len(names)) ** REPEATED / (1 + len(divisions)) ** 0.1
            said = heading + SEPARATOR + title
            is_partial = lacks_modifier(kind, said) or (lacks_head(kind, said) and not is_long(kind))
            most = PARTLY if is_partial else 1
            yield distinct, min(most, fit(kind, mined, heading, title) * is_of_members)


def _alike(mined: MinedList, span: range) -> list[list[int]]:
    """The entries of each usual markup, the commonest first. A column is of one kind anyway."""
    if mined.structure == "table":
        return [list(span)]
    styles = defaultdict(list)
    for at in span:
        styles[mined.tags[at : at + 1], mined.classes[at : at + 1]].append(at)
    groups = sorted(styles.values(), key=len, reverse=True)
    return [group for group in groups if len(group) >= USUAL_STYLE * len(groups[0])]


def fit(kind: str, mined: MinedList, heading: str, title: str) -> float:
    """How surely a page says that the names under a heading are of the kind, from 0 to 1."""
    nearest, _, outer = heading.partition(SEPARATOR)
    if heads(kind, nearest):
        # "Brands" on a page about laptops are laptop brands.
        best = max(
            kind_match(kind, text)
            for text in (nearest, heading + SEPARATOR + title, f"{nearest} {outer.partition(SEPARATOR)[0]}")
        )
        return (
            best
            * (IN_PROSE if mined.structure == "text" else 1)
            * (SINGULAR if is_singular(kind, nearest) else 1)
        )
    # The words before examples end in what these are: "tree diseases such as" brings no trees.
    is_open = mined.structure != "text" or nearest.endswith("…")
    titled = TITLED if heads(kind, title) else PARTLY
    shares = ((MENTIONED * is_open, nearest), (OUTER * heads(kind, outer), outer), (titled, title))
    best = max(share * kind_match(kind, text) for share, text in shares)
    best = max(best, is_long(kind) * kind_match(kind, nearest) ** 2)
    return best * (IN_FURNITURE if mined.is_furniture else 1)
