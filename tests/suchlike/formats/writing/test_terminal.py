import io

import pytest

from suchlike.formats.writing.sheet import Sheet
from suchlike.formats.writing.terminal import printable, write_table


def lines(sheet, width=None):
    file = io.StringIO()
    write_table(sheet, file, width)
    return file.getvalue().splitlines()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\x1b[31m红\x1b[0m", "红"),
        ("\x9b2Ja", "a"),
        ("\x1b]0;title\x07a", "a"),
        ("\x1b]8;;http://example.org\x1b\\a", "a"),
        ("\x1b]0;never closed", "]0;never closed"),
        ("a\r\nb\tc\x00\x08", "a b c"),
        ("\u202eabc\u2066\ud800", "abc"),
        ("湖\u3000人 👩\u200d🚀", "湖\u3000人 👩\u200d🚀"),
    ],
)
def test_printable(text, expected):
    assert printable(text) == expected


def test_aligns_chinese_and_numbers_and_leaves_markup_alone():
    rows = [[1, "湖人", 0.5, "52", True], [10, "[b]x[/b]\x1b[0m", None, "7", False]]
    assert lines(Sheet(["rank", "name", "score", "胜", "ok"], iter(rows))) == [
        "rank  name       score  胜  ok",
        "----  --------  ------  --  ---",
        "   1  湖人      0.5000  52  yes",
        "  10  [b]x[/b]           7  no",
    ]


def test_cuts_text_only_when_given_a_width_and_never_numbers():
    sheet = Sheet(["name", "n"], [["俄克拉荷马城雷霆", 123456789012]])
    assert lines(sheet)[2] == "俄克拉荷马城雷霆  123456789012"
    assert lines(sheet, 23)[2] == "俄克拉荷…  123456789012"
    assert lines(sheet, 5)[2] == "俄克拉…  123456789012"


def test_a_sheet_without_rows_gives_its_header():
    assert lines(Sheet(["a", "名称"], []), 80) == ["a  名称", "-  ----"]
