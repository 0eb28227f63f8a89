import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from suchlike.errors import UsageError
from suchlike.formats.reading.tables import read_rows


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows.csv", **limits):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [(row.line, row.cells) for row in read_rows(path, **limits)]

    return read


@pytest.mark.parametrize("name", ["rows.csv", "rows.tsv", "rows.txt"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t")
def test_separators_newlines_and_empty_rows(read, name, newline, separator):
    text = 'a|b\n\n|\n"x, y"| 2 \n'.replace("|", separator).replace("\n", newline)
    assert read(text, name) == [(1, ["a", "b"]), (4, ["x, y", "2"])]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8-sig", "洛杉矶湖人"),
        ("utf-16", "洛杉矶湖人"),
        ("gbk", "洛杉矶湖人和金州勇士都是西部的球队"),
        ("big5", "洛杉磯湖人和金州勇士都是西部的球隊"),
        ("cp1252", "La société a été fondée à Besançon par deux frères très célèbres"),
    ],
)
def test_encodings(read, encoding, text):
    assert read(f"name,n\r\n{text},1\r\n".encode(encoding)) == [(1, ["name", "n"]), (2, [text, "1"])]


def test_excels_separator_line(read):
    assert read("sep=|\na|b,c\n") == [(2, ["a", "b,c"])]


def test_decimal_commas_do_not_hide_semicolons(read):
    assert read("a;1,5\nb;2,5\n") == [(1, ["a", "1,5"]), (2, ["b", "2,5"])]


@pytest.mark.parametrize("separator", ",\t")
def test_a_quoted_cell_may_span_lines(read, separator):
    text = 'a|b\n"x\n""y"""|1\nz|2\n'.replace("|", separator)
    assert read(text) == [(1, ["a", "b"]), (2, ['x\n"y"', "1"]), (4, ["z", "2"])]


def test_stray_quotes_in_a_raw_log_swallow_nothing(read):
    rows = [["query", "title"], ['"iphone', "a"], ["tv", "b"], ['27"', "c"], ['"x" y', '"z'], ['"p', 'q"']]
    assert read("\n".join(map("\t".join, rows)), "log.tsv") == list(enumerate(rows, 1))


def test_tabs_win_over_commas_on_more_lines(read):
    assert read("Clicks, May\na, b\t1\nc, d\t2\n")[1:] == [(2, ["a, b", "1"]), (3, ["c, d", "2"])]


def test_a_few_commas_do_not_make_a_text_file_a_table(read):
    assert read("Texas\nWashington, D.C.\n", "a.txt") == [(1, ["Texas"]), (2, ["Washington, D.C."])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a,b\n"x,1\ny,2\n', "rows.csv, line 2: a quoted cell"),
        (b"\xd0\xcf\x11\xe0rest", "old or password-protected"),
        (b"PK\x03\x04rest", "not a readable XLSX"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0", "not a text file"),
        ("a\n" * 1000, "more than 0.001 MB"),
    ],
)
def test_faults_name_their_cause(read, content, message):
    with pytest.raises(UsageError, match=message):
        read(content, max_bytes=1000)


def test_a_missing_file(tmp_path):
    with pytest.raises(UsageError, match=r"Cannot read .*absent"):
        read_rows(tmp_path / "absent")


def test_workbooks_are_read_from_their_one_visible_sheet_with_data(tmp_path):
    path = tmp_path / "book.xlsx"
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("Teams")
    for row in [[], [" 湖人 ", 76.0, None, "007", datetime(2024, 2, 1)]]:
        sheet.append(row)
    notes = workbook.create_sheet("Notes")
    notes.append(["note"])
    workbook.save(path)
    with pytest.raises(UsageError, match="'Teams', 'Notes'"):
        list(read_rows(path))

    notes.sheet_state = "hidden"
    workbook.save(path)
    assert [row[:2] for row in read_rows(path)] == [(2, ["湖人", "76", "", "007", "2024-02-01"])]


@pytest.mark.parametrize(
    "rows", [b"<row>" + b"<c/>" * 16_385 + b"</row>", b'<row r="1048577"/>'], ids=["wide", "long"]
)
def test_a_sheet_beyond_excels_limits_is_refused(read, rows):
    openpyxl.Workbook().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(book := io.BytesIO(), "w") as target:
        for name in source.namelist():
            part = source.read(name).replace(b"<sheetData/>", b"<sheetData></sheetData>")
            target.writestr(name, part.replace(b"<sheetData>", b"<sheetData>" + rows))
    with pytest.raises(UsageError, match="1,048,576 rows or 16,384 columns"):
        read(book.getvalue(), "book.xlsx")
