"""Files of pairs, labelled or not, and of synonyms."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from extractor.names import fold, tidy
from ranker.thesaurus import SynonymRule
from suchlike.errors import UsageError, require
from suchlike.formats.reading.columns import HeadedTable, read_table
from suchlike.formats.reading.tables import read_rows
from suchlike.formats.writing.terminal import printable

_YES = frozenset(["1", "1.0", "yes", "y", "true", "t", "right", "correct", "synonym", "是", "对", "對", "✓"])
_NO = frozenset(["0", "0.0", "no", "n", "false", "f", "wrong", "否", "不是", "错", "錯", "✗"])
MAX_TERM = 200
# A run keeps its synonyms with it.
MAX_FILE_BYTES, MAX_NAMES, MAX_GROUP = 100_000_000, 100_000, 200

PAIR_ROLES = ("a", "b", "label")
_SOLR_PIECE = re.compile(r"\\(.)|(,|=>)|(.)")


def truth_of(cell: str) -> bool | None:
    return True if (word := fold(cell)) in _YES else False if word in _NO else None


def pairs_in(table: HeadedTable, *, labelled: bool) -> Iterator[tuple[int, str, str, bool | None]]:
    """Each row's line, terms and label, if it has one. Without a header, they are the first three cells."""
    if not {"a", "b"} & table.columns.keys():
        first = list(islice(table.rows, 1))
        cells = first[0].cells if first and not table.header else []
        is_plain = len(cells) == 2 or (len(cells) > 2 and (not cells[2] or truth_of(cells[2]) is not None))
        columns = dict(zip(PAIR_ROLES, range(len(cells) * is_plain), strict=False))
        table = replace(table, columns=columns, rows=chain(first, table.rows))
    for role in PAIR_ROLES[: 2 + labelled]:
        table.require(role)
    for line, (a, b, label) in table.cells(*PAIR_ROLES):
        place, truth = f"{table.path}, line {line}", truth_of(label)
        require(bool(a and b), f"{place}: a pair needs two terms.")
        require(max(len(a), len(b)) <= MAX_TERM, f"{place}: a term is over {MAX_TERM} characters long.")
        is_known = not label or truth is not None
        require(is_known or not labelled, f"{place}: the label {label[:40]!r} is not 1 or 0, yes or no.")
        yield line, a, b, truth


def read_synonyms(path: str | os.PathLike[str] | None) -> list[list[str]]:
    """Groups of names for one thing. A narrower term names another."""
    return [rule.names for rule in read_rules(path) if rule.relation != "narrower"]


def read_rules(path: str | os.PathLike[str] | None) -> list[SynonymRule]:
    """The rules of a Solr file, or of an export of `synonyms`, less the pairs that it rejects."""
    if path is None:
        return []
    rules = [
        SynonymRule(group, relation)
        for names, relation in _rules(Path(path))
        if len(group := [name for raw in names if (name := tidy(printable(raw)))]) > 1
    ]
    groups = [rule.names for rule in rules]
    require(bool(groups), f"{path} holds no synonyms. Write each group on a line, with commas between.")
    require(
        sum(map(len, groups)) <= MAX_NAMES
        and all(len(group) <= MAX_GROUP and max(map(len, group)) <= MAX_TERM for group in groups),
        f"{path} may have {MAX_NAMES:,} names of {MAX_TERM} characters, and {MAX_GROUP} in a group.",
    )
    return rules


def _rules(path: Path) -> Iterator[SynonymRule]:
    rows = [row for row in read_rows(path, max_bytes=MAX_FILE_BYTES, separators="") if row.text[:1] != "#"]
    lines = [row.text for row in rows]
    first = lines[0] if lines else ""
    is_ruled = bool(first) and rows[0].stands_out
    require(not is_ruled, f"{path} is a table for a terminal. Export it with --format solr.")
    if re.match(r"\s*(?:\{|\[\s*(?:\{|$))", first):
        yield from _from_json(path, "".join(line.strip() for line in lines))
    elif path.suffix.lower() in (".csv", ".tsv", ".xlsx") or re.match(r"a[,;\t]b\b", first):
        yield from _from_table(read_table(path, PAIR_ROLES, {}, least=2))
    else:
        yield from chain.from_iterable(map(_from_solr, lines))


def _pair_rule(a: str, b: str, relation: object, direction: object) -> SynonymRule:
    if relation not in ("correction", "narrower"):
        return SynonymRule([a, b])
    return SynonymRule(
        [b, a] if direction == "b to a" else [a, b], "narrower" if relation == "narrower" else "correction"
    )


def _from_table(table: HeadedTable) -> Iterator[SynonymRule]:
    """Pairs under a and b, a term and a list of its synonyms, or a group on each row."""
    if table.columns.keys() >= {"a", "b"}:
        is_labelled, is_list = "label" in table.columns, table.heading("b").lower() != "b"
        rows, headings = list(table.rows), list(map(fold, table.header.cells if table.header else ()))
        cells = {row.line: dict(zip(headings, map(str.lower, row.cells), strict=False)) for row in rows}
        for line, a, b, label in pairs_in(replace(table, rows=iter(rows)), labelled=is_labelled):
            if is_labelled and not label:
                continue
            if is_list:
                yield SynonymRule([a, *re.split("[,，、;；|]", b)])
            else:
                yield _pair_rule(a, b, cells[line].get("relation"), cells[line].get("direction"))
        return
    for row in table.rows:
        is_labelled = len(row.cells) == 3 and row.cells[2] in ("0", "1")
        require(not is_labelled, f'{table.path}, line {row.line}: head the columns "a", "b" and "label".')
        yield SynonymRule(row.cells)


def _from_solr(line: str) -> list[SynonymRule]:
    """In "a, b => c", each name on the left leads to each on the right: a narrower one if it is kept too."""
    sides = [[""]]
    for escaped, mark, character in _SOLR_PIECE.findall(re.sub(r"(?<!\\)[\t，、]", ",", line)):
        if mark == "=>":
            sides.append([])
        if mark:
            sides[-1].append("")
        sides[-1][-1] += escaped + character
    if len(sides) == 1:
        return [SynonymRule(sides[0])]
    typed, found = (
        {tidy(name).casefold(): name for name in side[:MAX_GROUP]} for side in (sides[0], sides[-1])
    )
    return [
        SynonymRule([a, b], "narrower" if key in found and other not in typed else "correction")
        for key, a in typed.items()
        for other, b in found.items()
        if key != other
    ]


def _from_json(path: Path, text: str) -> Iterator[SynonymRule]:
    decoder, at = json.JSONDecoder(), 0
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            value = {"pairs": value} if isinstance(value, list) else value
            yield from (
                _pair_rule(str(p["a"]), str(p["b"]), p.get("relation"), p.get("direction"))
                for p in value.get("pairs", [value])
                if p.get("accepted", True)
            )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UsageError(
            f'{path} is not the JSON of `suchlike synonyms`, with "a" and "b" in each pair.'
        ) from None
