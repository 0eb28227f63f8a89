"""Seeds and answer lists, from arguments and from files."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from extractor.messages import _
from extractor.names import fold, tidy
from suchlike.errors import UsageError
from suchlike.formats.reading.tables import TableRow, is_marked_heading, is_numbers, is_total, read_rows
from suchlike.formats.writing.terminal import printable

# A handful of seeds is usual; far more, or far longer, means that the wrong file was given.
MAX_SEEDS = 1_000
MAX_SEED_LENGTH = 200
# Room for an export of every candidate with its sources.
MAX_FILE_BYTES = 50_000_000
# A header is looked for this far down, below a title and notes.
HEADER_ROWS = 6

_NAME_HEADER = re.compile(
    r"(?:name|seed|answer|instance|seed[ _]name)s?|entity|entities"
    r"|名称|名稱|名字|姓名|种子词?|種子|实例|答案",
    re.IGNORECASE,
)
_ALIAS_HEADER = re.compile(
    r"(?:alias(?:es)?|other[ _]names?|synonyms?|aka|别名|別名|简称|全称)[ _]?\d*", re.IGNORECASE
)
# Words that often head a column of names, but may be names too: Country is a kind of music.
_LIKELY_HEADING = re.compile(
    r"(?:.*[ _])?names?|list of .*|.*[ _]list|(?:column|col|field|unnamed:|列) ?\d+"
    r"|(?:item|title|label|value|term|word|keyword|example|member|type|kind|brand|make|maker|manufacturer"
    r"|model|product|team|club|player|author|book|film|movie|state|language|school|person)s?|people"
    r"|(?:compan|countr|cit|categor|universit)(?:y|ies)|nom|nombre|nome|naam|marque|marke|marca|bezeichnung"
    r"|.*(?:名称|名稱|名单|名單|列表)|(?:品牌|球队|球隊|国家|國家|城市|省份|公司|学校|學校|商品|产品|產品|电影|電影)名?"
    r"|[队隊书書片人地品]名|标题|標題|关键[词字]|關鍵[詞字]|类别|類別|名前",
    re.IGNORECASE,
)
# "# note" and "#note", but not "C#" or "#1 Dad".
_COMMENT = re.compile(r"#(?!\d)")
_TRAILING_COMMENT = re.compile(r"\s+#\s.*")
# Tried in order, so that "Paris, Texas; Rome" and "你好，李焕英、流浪地球" keep their commas.
_LIST_SEPARATORS = (r"[\r\n]", r"\t", r"[、;；]| \| ", r"[,，]")
# A mark followed by a space, or grouping digits, reads as prose: "Washington, D.C.", "10,000 Maniacs".
_PROSE_MARK = re.compile(r"[,;] (?=\S)|(?<=\d),(?=\d{3}\b)")
# The apostrophe with which our CSV export disarms "=", "+", "-" and "@".
_FORMULA_GUARD = re.compile(r"(?:^|(?<=;))'(?=[=+\-@＝＋－＠])")


def split_seeds(arguments: Sequence[str]) -> list[str]:
    """Return the seeds in `arguments`. Only a lone argument is split, so `"Paris, Texas" Rome` is two."""
    names = _split(arguments[0]) if len(arguments) == 1 else [a.strip(" ,，、;；") for a in arguments]
    return _checked((("", _tidy(name)) for name in names), "")


def read_seeds(path: str | Path) -> list[str]:
    """Read one name per line, one line of separated names, or the name column of a table."""
    header, rows = _read(path)
    if header:
        column = _name_column(path, header)
        found = [(row, _cell(path, row, header, column)) for row in rows]
    elif len(rows) == 1:
        row = rows[0]
        if row.text:
            found = [(row, name) for name in _split(_TRAILING_COMMENT.sub("", row.text))]
        else:
            cells = _filled(row)
            found = [(row, name) for name in (_split(cells[0]) if len(cells) == 1 else cells)]
    else:
        found = [(row, _only_name(path, row)) for row in rows]
    return _checked(((f"{path}, line {row.line}: ", _name(name)) for row, name in found), f"{path}: ")


def read_answers(path: str | Path) -> list[list[str]]:
    """Read an entity per row: its name, then its other names, in further cells or after " | "."""
    header, rows = _read(path)
    if not header and len(rows) > 1 and all(_is_numbered(row, rows[0]) for row in rows[1:]):
        raise UsageError(
            f"{path}, line {rows[1].line}: the rows hold numbers beside the names. "
            'Add a header row that calls the column of names "name".'
        )
    if not header and len(rows) == 1 and re.search("[,，、;；\t]", "\t".join(_filled(rows[0]))):
        raise UsageError(
            f"{path}, line {rows[0].line}: this may be several answers or one with its other names. "
            'Write one answer per line, with its other names after " | ".'
        )
    answers = []
    for row in rows:
        cells = _answer_cells(path, row, header)
        names = (_name(name) for cell in cells for name in re.split(r"\s\|\s|\n", cell))
        if entity := list(dict.fromkeys(filter(None, names))):
            answers.append(entity)
    if not answers:
        raise UsageError(f"{path} holds no answers. Write one name per line.")
    return answers


def _read(path: str | Path) -> tuple[TableRow | None, list[TableRow]]:
    """Return the header, if there is one, and the rows of data, without title or comments."""
    rows = [row for row in read_rows(path, max_bytes=MAX_FILE_BYTES) if not _is_comment(row)]
    for row in rows:
        if any("\ufffd" in cell for cell in row.cells) and len(_filled(row)) == 1:
            raise UsageError(f"{path}, line {row.line}: some characters are unreadable. Save it as UTF-8.")
    if rows and re.match(r'\s*(?:[\[{]\s*(?:["{]|$)|<[!?a-z]|%PDF)', rows[0].text):
        raise UsageError(f"{path} looks like JSON, HTML or PDF. Give a TXT, CSV, TSV or XLSX file.")
    for index, row in enumerate(rows[:HEADER_ROWS]):
        # Further down a plain list, "Seed" or "Answer" is a name like any other.
        may_head = index == 0 or len(_filled(row)) > 1 or _is_title(rows[index - 1], row)
        if may_head and _columns(row, _NAME_HEADER):
            if is_total(rows[-1]):
                raise UsageError(
                    f"{path}, line {rows[-1].line}: {_filled(rows[-1])[0]!r} may be a sum or a name. "
                    "If it is a sum, delete the row; if it is a name, move it up."
                )
            return row, [below for below in rows[index + 1 :] if below.cells != row.cells]
    if len(rows) > 1 and rows[0].cells[0].endswith((":", "：")):
        return None, rows[1:]
    if len(rows) > 1 and (cause := _why_a_heading(Path(path), rows)):
        raise UsageError(
            f"{path}, line {rows[0].line}: {_filled(rows[0])[0][:60]!r} may be a heading or a name: {cause}. "
            'If it is a heading, change it to "name"; if it is a name, add a first line that says "name".'
        )
    if len(rows) > 2 and _is_title(rows[0], rows[1]) and rows[2].line == rows[1].line + 1:
        raise UsageError(
            f"{path}, line {rows[0].line}: {_filled(rows[0])[0][:60]!r} stands apart and may be a title. "
            'If it is, start it with "#"; if it is a name, remove the empty line below it.'
        )
    for row in rows[1:HEADER_ROWS]:
        if _NAME_HEADER.fullmatch(_filled(row)[0]):
            raise UsageError(
                f"{path}, line {row.line}: {_filled(row)[0]!r} may be a header or a name. If it is a header, "
                'start the lines above it with "#"; if it is a name, add a first line that says "name".'
            )
    return None, rows


def _why_a_heading(path: Path, rows: list[TableRow]) -> str | None:
    first, *others = (_tidy(_filled(row)[0]).casefold() for row in rows[:HEADER_ROWS])
    if is_marked_heading(rows):
        return "it is bold or underlined"
    if is_numbers(rows):
        return "only numbers follow it"
    is_likely = _LIKELY_HEADING.fullmatch(first) or _ALIAS_HEADER.fullmatch(first)
    if is_likely and not all(map(_LIKELY_HEADING.fullmatch, others)):
        return "columns are often called that"
    if re.sub(r"[-_]", " ", path.stem.casefold()) in (first, first + "s", first + "es"):
        return "the file is named after it"
    if re.fullmatch(r"[a-z]+(?:_[a-z]+)+", first) and not any("_" in other for other in others):
        return "it is spelled like a database's column"
    return None


def _is_comment(row: TableRow) -> bool:
    is_numbered_header = row.cells[0] == "#" and bool(_columns(row, _NAME_HEADER))
    return bool(_COMMENT.match(row.cells[0])) and not is_numbered_header


def _is_title(row: TableRow, following: TableRow) -> bool:
    return len(_filled(row)) == 1 and (following.line > row.line + 1 or row.cells[0].endswith((":", "：")))


def _is_numbered(row: TableRow, first: TableRow) -> bool:
    return len(row.cells) == len(first.cells) > 1 and any(re.fullmatch(r"[\d.,%]+", c) for c in row.cells)


def _filled(row: TableRow) -> list[str]:
    return [cell for cell in row.cells if cell]


def _columns(header: TableRow, label: re.Pattern[str]) -> list[int]:
    return [index for index, cell in enumerate(header.cells) if label.fullmatch(_tidy(cell).rstrip(":："))]


def _name_column(path: str | Path, header: TableRow) -> int:
    columns = _columns(header, _NAME_HEADER)
    # An export may have an attribute called 名称 as well as its own column of names.
    plain = [index for index in columns if header.cells[index].lower() == "name"]
    if len(columns) > 1 and not plain:
        labels = " and ".join(repr(header.cells[index]) for index in columns)
        raise UsageError(f'{path}, line {header.line}: {labels} could each hold the names. Call one "name".')
    return (plain or columns)[0]


def _cell(path: str | Path, row: TableRow, header: TableRow, column: int) -> str:
    if len(header.cells) == 1:
        return _only_name(path, row)
    if row.text and any(row.cells[len(header.cells) :]):
        raise UsageError(
            f"{path}, line {row.line}: this row has more cells than the header. "
            "Put double quotes round a name that holds a comma."
        )
    return row.cells[column] if column < len(row.cells) else ""


def _is_prose(row: TableRow) -> bool:
    """Whether the line was split only at marks that read as part of a name."""
    return bool(row.text) and not re.search(r'[,;\t"]', _PROSE_MARK.sub("", row.text))


def _only_name(path: str | Path, row: TableRow) -> str:
    cells = _filled(row)
    if len(cells) == 1:
        return cells[0]
    if _is_prose(row):
        return row.text
    raise UsageError(
        f"{path}, line {row.line}: cannot tell which of {', '.join(repr(c[:40]) for c in cells[:4])} is the "
        'name. Write one name per line, in double quotes if it holds a comma, or head its column "name".'
    )


def _answer_cells(path: str | Path, row: TableRow, header: TableRow | None) -> list[str]:
    if header and len(header.cells) > 1:
        column = _name_column(path, header)
        if not (aliases := _columns(header, _ALIAS_HEADER)):
            return [_cell(path, row, header, column)]
        # Aliases may run on past the last heading.
        if aliases[-1] == len(_filled(header)) - 1:
            aliases += range(aliases[-1] + 1, len(row.cells))
        return [row.cells[index] for index in (column, *aliases) if index < len(row.cells)]
    if len(_filled(row)) > 1 and _is_prose(row):
        if Path(path).suffix.lower() != ".csv":
            return [row.text]
        raise UsageError(
            f"{path}, line {row.line}: {row.text[:60]!r} may be one name or several. "
            'Put double quotes round one name, or separate several with " | ".'
        )
    return row.cells


def _split(text: str) -> list[str]:
    """Split a typed list at its strongest separator. Double quotes protect a name."""
    for separator in _LIST_SEPARATORS:
        names, start = [], 0
        for match in re.finditer(rf'"[^"]*"|“[^“”]*”|({separator})', text.strip()):
            if match[1]:
                names.append(match.string[start : match.start()])
                start = match.end()
        names.append(text.strip()[start:])
        if len(names) > 1:
            break
    return [re.sub(r'^["“]([^"“”]*)["”]$', r"\1", name.strip()) for name in names]


def _name(cell: str) -> str:
    return _tidy(_FORMULA_GUARD.sub("", _TRAILING_COMMENT.sub("", cell)))


def _tidy(name: str) -> str:
    return tidy(printable(name))


def _checked(names: Iterable[tuple[str, str]], source: str) -> list[str]:
    """Apply the limits to (place, name) pairs. The place and `source` begin the messages."""
    seeds: dict[str, str] = {}
    for place, name in names:
        if len(name) > MAX_SEED_LENGTH:
            raise UsageError(
                _(
                    "{place}The seed {name}… is over {most} characters long. Give just a name.",
                    place=place,
                    name=repr(name[:30]),
                    most=MAX_SEED_LENGTH,
                )
            )
        if name:
            seeds.setdefault(fold(name), name)
        if len(seeds) > MAX_SEEDS:
            raise UsageError(
                _(
                    "{place}There are more than {most} seeds. Three to five are enough.",
                    place=place,
                    most=f"{MAX_SEEDS:,}",
                )
            )
    if not seeds:
        raise UsageError(
            _(
                "{place}No seeds were given. Name a few things of one kind, such as Mars and Venus.",
                place=source,
            )
        )
    return list(seeds.values())
