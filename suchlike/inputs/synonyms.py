"""Files of pairs, labelled or not, and of synonyms."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from extractor.names import tidy
from suchlike.errors import UsageError
from suchlike.exports.terminal import printable
from suchlike.inputs.columns import Table, read_table
from suchlike.inputs.tables import read_rows
from suchlike.specs import PathLike, require

YES = frozenset(["1", "1.0", "yes", "y", "true", "t", "right", "correct", "synonym", "是", "对", "對", "✓"])
NO = frozenset(["0", "0.0", "no", "n", "false", "f", "wrong", "否", "不是", "错", "錯", "✗"])
MAX_TERM = 200
# A run keeps its synonyms with it.
MAX_FILE_BYTES, MAX_NAMES, MAX_GROUP = 100_000_000, 100_000, 200

PAIR_ROLES = ("a", "b", "label")
_SOLR_PIECE = re.compile(r"\\(.)|(,|=>)|(.)")


def pairs_in(table: Table, *, labelled: bool) -> Iterator[tuple[int, str, str, bool | None]]:
    """Each row's line, terms and label, if it has one. Without a header, they are the first three cells."""
    if not {"a", "b"} & table.columns.keys():
        first = list(islice(table.rows, 1))
        cells = first[0].cells if first and not table.header else []
        is_plain = len(cells) == 2 or (len(cells) > 2 and cells[2].lower() in YES | NO | {""})
        columns = dict(zip(PAIR_ROLES, range(len(cells) * is_plain), strict=False))
        table = replace(table, columns=columns, rows=chain(first, table.rows))
    for role in PAIR_ROLES[: 2 + labelled]:
        table.require(role)
    for line, (a, b, label) in table.cells(*PAIR_ROLES):
        place, label = f"{table.path}, line {line}", label.lower()
        require(bool(a and b), f"{place}: a pair needs two terms.")
        require(max(len(a), len(b)) <= MAX_TERM, f"{place}: a term is over {MAX_TERM} characters long.")
        is_known = not label or label in YES | NO
        require(is_known or not labelled, f"{place}: the label {label[:40]!r} is not 1 or 0, yes or no.")
        yield line, a, b, label in YES if label and is_known else None


def read_synonyms(path: PathLike | None) -> list[list[str]]:
    """Groups of names from a Solr file, or from an export of `synonyms`, less the pairs that it rejects."""
    if path is None:
        return []
    named = ([tidy(printable(name)) for name in group] for group in _groups(Path(path)))
    groups = [group for names in named if len(group := list(filter(None, names))) > 1]
    require(bool(groups), f"{path} holds no synonyms. Write each group on a line, with commas between.")
    require(
        sum(map(len, groups)) <= MAX_NAMES
        and all(len(group) <= MAX_GROUP and max(map(len, group)) <= MAX_TERM for group in groups),
        f"{path} may have {MAX_NAMES:,} names of {MAX_TERM} characters, and {MAX_GROUP} in a group.",
    )
    return groups


def _groups(path: Path) -> Iterator[list[str]]:
    rows = [row for row in read_rows(path, max_bytes=MAX_FILE_BYTES, split=False) if row.text[:1] != "#"]
    if rows and rows[0].text.startswith("{"):
        yield from _from_json(path, "".join(row.text for row in rows))
    elif (table := _as_table(path)) and table.columns.keys() >= {"a", "b"}:
        is_labelled = "label" in table.columns
        rated = pairs_in(table, labelled=is_labelled)
        yield from ([a, b] for _, a, b, label in rated if label or not is_labelled)
    elif path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        for row in read_rows(path):
            last = row.cells[-1].lower() if len(row.cells) == 3 else ""
            require(
                last not in ("0", "1"), f'{path}, line {row.line}: head the columns "a", "b" and "label".'
            )
            yield row.cells
    else:
        yield from chain.from_iterable(_from_solr(row.text) for row in rows)


def _as_table(path: Path) -> Table | None:
    """In a Solr file, "a, b" may be a header only on the first line."""
    is_table = path.suffix.lower() in (".csv", ".tsv", ".xlsx")
    first = next(read_rows(path, split=False), None)
    return (
        read_table(path, PAIR_ROLES, {})
        if is_table or (first and re.match(r"a[,;\t]b\b", first.text))
        else None
    )


def _from_solr(line: str) -> list[list[str]]:
    """A rule "a, b => c" makes each name on its left a synonym of each on its right."""
    sides = [[""]]
    for escaped, mark, character in _SOLR_PIECE.findall(re.sub(r"(?<!\\)[\t，、]", ",", line)):
        if mark == "=>":
            sides.append([])
        if mark:
            sides[-1].append("")
        sides[-1][-1] += escaped + character
    return sides if len(sides) == 1 else [[a, b] for a in sides[0][:MAX_GROUP] for b in sides[-1][:MAX_GROUP]]


def _from_json(path: Path, text: str) -> Iterator[list[str]]:
    decoder, at = json.JSONDecoder(), 0
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            yield from (
                [str(p["a"]), str(p["b"])] for p in value.get("pairs", [value]) if p.get("accepted", True)
            )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise UsageError(
            f'{path} is not the JSON of `suchlike synonyms`, with "a" and "b" in each pair.'
        ) from None
