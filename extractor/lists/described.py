"""One page and a kind in, the lists that the page describes as that kind out."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from extractor.grid import Tables
from extractor.lists.entries import MAX_NAME_LENGTH, USUAL, names_in
from extractor.lists.findings import NameList, PageFindings
from extractor.lists.headings import SEPARATOR, Headings
from extractor.lists.kinds import heads, is_abbreviation, kind_match, kind_terms, spellings
from extractor.lists.mining import fingerprints
from extractor.lists.phrases import examples
from extractor.lists.seeded_page import MIN_ENTRIES, Entries
from extractor.lists.sheet import TableSheet
from extractor.names import in_both_scripts
from extractor.page import Page
from extractor.tree import Tree

PHRASE = "phrase"
# A list fits fully if its nearest heading names the kind. It fits this well if that heading only mentions
# the kind, if a heading further out names it, or if only the page's title does; a menu, less again.
MENTIONED, OUTER, TITLED, IN_FURNITURE = 0.5, 0.6, 0.5, 0.6
# A sentence is more often misread than a heading.
IN_PROSE = 0.75
MIN_FIT = 0.25
# These bound the work on a huge page. The start of a long list is enough to choose seeds from.
MAX_LISTS, MAX_NAMES, MAX_TABLES, MAX_CLIMB = 300, 300, 20, 5

_FIGURE = re.compile(r"[\d\W]+")


def described_lists(markup: str, kind: str, source: str, site: str) -> PageFindings | None:
    """If the page describes a list as the kind, all its lists: the others show what else a name can be."""
    if not may_describe(markup, kind):
        return None
    tree = Tree(page := Page(markup))
    headings = Headings(page, tree)
    lists = [NameList(names, [PHRASE], words) for words, names in examples(_prose(page, tree), kind)]
    seen = set()
    for entries in (*_columns(page, tree), *_runs(page, tree)):
        names = list(filter(None, dict.fromkeys(names_in(entries.texts))))
        is_words = sum(not _FIGURE.fullmatch(name) for name in names) >= max(MIN_ENTRIES, USUAL * len(names))
        if is_words and tuple(names) not in seen:
            seen.add(tuple(names))
            lists.append(NameList(names, [], *headings.describe(*entries[:3])))
    if all(fit(kind, found, headings.title) < MIN_FIT for found in lists):
        return None
    return PageFindings(source, site, [], lists, prints=fingerprints(page), title=headings.title)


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
        {form for term in terms for word in spellings(term) for form in in_both_scripts(word)}
        for terms in (head, modifiers)[: 2 if is_plain else 1]
    ]


def fit(kind: str, found: NameList, title: str) -> float:
    """How surely a page says that a list's names are of the kind, from 0 to 1."""
    nearest, _, outer = found.heading.partition(SEPARATOR)
    if heads(kind, nearest):
        # "Brands" on a page about laptops are laptop brands.
        best = max(kind_match(kind, nearest), kind_match(kind, found.heading + SEPARATOR + title))
        return best * (IN_PROSE if PHRASE in found.kinds else 1)
    shares = ((MENTIONED, nearest), (OUTER * heads(kind, outer), outer), (TITLED, title))
    best = max(share * kind_match(kind, text) for share, text in shares)
    return best * (IN_FURNITURE if found.is_furniture else 1)


def _prose(page: Page, tree: Tree) -> str:
    """The page's text, with one line for each of its lines."""
    breaks = (tree.line == np.arange(len(page.texts))).tolist()
    texts = (text.replace("\n", " ") for text in page.texts)
    return "".join("\n" + text if starts else text for starts, text in zip(breaks, texts, strict=True))


def _columns(page: Page, tree: Tree) -> Iterator[Entries]:
    tables, read = Tables(page, tree), set[int]()
    rows = np.flatnonzero(tree.named(frozenset(["tr"])))
    _, first, counts = np.unique(tree.parent[rows], return_index=True, return_counts=True)
    for row in rows[first[counts >= MIN_ENTRIES]][:MAX_TABLES].tolist():
        if (found := tables.cell_at(row + 1)) and found[0].table not in read:
            read.add(found[0].table)
            sheet = TableSheet(found[0], page, tree, set())
            for column in sheet.columns:
                cells = (sheet.lines(row[column]) for row in sheet.body[:MAX_NAMES] if column in row)
                if lines := [lines[0] for lines in cells if lines]:
                    texts, positions = [line.text for line in lines], [line.positions[0] for line in lines]
                    yield Entries(texts, positions, sheet.headings.get(column, ""))


def _runs(page: Page, tree: Tree) -> list[Entries]:
    """The short texts with one tag path, in the nearest element that holds enough of them for a list."""
    left = page.filled[[len(page.keys[at]) <= MAX_NAME_LENGTH for at in page.filled.tolist()]]
    around, found = tree.owner[left], list[list[int]]()
    for _ in range(MAX_CLIMB):
        labels = tree.path[left] + around.astype(np.uint64)
        _, groups, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        is_listed = sizes[groups] >= MIN_ENTRIES
        order = np.flatnonzero(is_listed)[np.argsort(groups[is_listed], kind="stable")]
        runs = np.split(left[order], sizes[sizes >= MIN_ENTRIES].cumsum())[:-1]
        # A table's row is a record, not a list.
        found += [run[:MAX_NAMES].tolist() for run in runs if not _is_row(page, tree, run[0], run[-1])]
        left, around = left[~is_listed], tree.parent[around[~is_listed]]
    longest = sorted(found, key=len, reverse=True)[:MAX_LISTS]
    return [Entries([page.texts[at] for at in run], run) for run in longest]


def _is_row(page: Page, tree: Tree, first: int, last: int) -> bool:
    around = (at for at in tree.ancestors(first, MAX_CLIMB) if last < tree.end[at])
    return page.tags[next(around, 0)] == "tr"
