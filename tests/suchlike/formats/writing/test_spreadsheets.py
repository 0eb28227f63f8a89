import csv
import io
import os
from decimal import Decimal

import openpyxl
import pytest

from suchlike.errors import UsageError
from suchlike.formats.writing import spreadsheets
from suchlike.formats.writing.sheet import Sheet
from suchlike.formats.writing.spreadsheets import write_csv, write_xlsx

FORMULAS = ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "\t=1", "＝1"]


def saved(write, sheet):
    file = io.BytesIO()
    write(sheet, file)
    return file.getvalue()


def csv_rows(sheet):
    return list(csv.reader(io.StringIO(saved(write_csv, sheet).decode("utf-8-sig"), newline="")))


def xlsx_rows(sheet):
    return list(openpyxl.load_workbook(io.BytesIO(saved(write_xlsx, sheet))).active.values)


def test_csv_is_utf8_with_a_mark_and_crlf():
    sheet = Sheet(list("abcdef"), iter([["湖人", 'x,"y"', -2, Decimal("19.80"), True, None]]))
    assert saved(write_csv, sheet) == '\ufeffa,b,c,d,e,f\r\n湖人,"x,""y""",-2,19.80,true,\r\n'.encode()


@pytest.mark.parametrize("text", FORMULAS)
def test_csv_disarms_formulas_in_cells_and_headers(text):
    assert csv_rows(Sheet([text], [[text]])) == [["'" + text]] * 2


def test_csv_disarms_a_formula_after_a_semicolon_but_not_a_signed_number():
    assert csv_rows(Sheet(["a", "b"], [["x;=1+1", "-3.5"]]))[1] == ["x;'=1+1", "-3.5"]


@pytest.mark.parametrize("text", [*FORMULAS, "{=A1}", "007", "湖人", "http://example.org", "<r>a&b</r>"])
def test_xlsx_keeps_text_as_text(text):
    worksheet = openpyxl.load_workbook(io.BytesIO(saved(write_xlsx, Sheet([text], [[text]])))).active
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in worksheet["A"]] == [
        (text, "s", None)
    ] * 2


def test_xlsx_writes_numbers_as_numbers_unless_excel_would_change_them():
    row = [3, 0.5, Decimal("19.80"), False, None, 1234567890123456789, float("nan"), "a\ud800"]
    expected = (3, 0.5, 19.8, False, None, "1234567890123456789", "nan", "a?")
    assert xlsx_rows(Sheet(list("abcdefgh"), [row]))[1] == expected


@pytest.mark.parametrize("read", [csv_rows, xlsx_rows])
@pytest.mark.parametrize("text", ["长" * 40_000, "😀" * 20_001, f"<r>{'&' * 40_000}</r>"], ids=len)
def test_a_cell_too_long_for_excel_says_that_it_was_cut(read, text):
    cell = read(Sheet(["a"], [[text]]))[1][0]
    assert cell.startswith(text[:100])
    assert cell.endswith("… [cut]")
    assert len(cell.encode("utf-16-le")) <= 2 * 32_767


@pytest.mark.parametrize("sheet", [Sheet(["a"], [[1]] * 3), Sheet(["a"] * 16_385, [])])
def test_xlsx_refuses_a_sheet_too_large_and_writes_nothing(sheet, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_ROWS", 3)
    file = io.BytesIO()
    with pytest.raises(UsageError, match="holds at most"):
        write_xlsx(sheet, file)
    assert file.getvalue() == b""


def test_xlsx_goes_through_a_pipe():
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        write_xlsx(Sheet(["名称"], [["湖人"]]), pipe)
    with os.fdopen(reading, "rb") as pipe:
        workbook = openpyxl.load_workbook(io.BytesIO(pipe.read()))
    assert list(workbook.active.values) == [("名称",), ("湖人",)]
