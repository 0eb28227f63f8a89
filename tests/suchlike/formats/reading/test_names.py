import openpyxl
import pytest

from suchlike.errors import UsageError
from suchlike.formats.reading.names import read_answers, read_seeds, split_seeds
from suchlike.formats.writing.sheet import Sheet
from suchlike.formats.writing.spreadsheets import write_csv, write_xlsx


@pytest.fixture(params=["names.txt", "names.csv"])
def saved(request, tmp_path):
    def saved(text):
        path = tmp_path / request.param
        path.write_text(text, encoding="utf-8")
        return path

    return saved


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["a, b,"], ["a", "b"]),
        (["甲、乙"], ["甲", "乙"]),
        (["甲，乙"], ["甲", "乙"]),
        (["New York"], ["New York"]),
        (["Washington, D.C.", "Texas"], ["Washington, D.C.", "Texas"]),
        (['"Washington, D.C.",Texas'], ["Washington, D.C.", "Texas"]),
        (["你好，李焕英、流浪地球"], ["你好，李焕英", "流浪地球"]),
        ([" Mars\u200b ", "", "mars", "Venus"], ["Mars", "Venus"]),
    ],
)
def test_split_seeds(arguments, expected):
    assert split_seeds(arguments) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "No seeds"),
        ([" , "], "No seeds"),
        (["x" * 201], "over 200 characters"),
        ([str(number) for number in range(1001)], "more than 1,000"),
    ],
)
def test_split_seeds_refuses(arguments, message):
    with pytest.raises(UsageError, match=message):
        split_seeds(arguments)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Washington, D.C.\nTexas\nOhio", ["Washington, D.C.", "Texas", "Ohio"]),
        ("Paris, Texas\n10,000 Maniacs\n", ["Paris, Texas", "10,000 Maniacs"]),
        ("湖人、勇士、火箭\n", ["湖人", "勇士", "火箭"]),
        ('"Paris, Texas",Rome\n', ["Paris, Texas", "Rome"]),
        ("# languages, old\nC#\nF#  # functional\n#Go\n#1 Dad\n", ["C#", "F#", "#1 Dad"]),
        ("名称\n湖人\n", ["湖人"]),
        ("```\n\x1b[32mMars\x1b[0m\nVenus\n```\n", ["Mars", "Venus"]),
        ("Planets:\nMars\nVenus\n", ["Mars", "Venus"]),
        ("My list\n\nName\nMars\nSeed\n", ["Mars", "Seed"]),
        ("My list\n#;Name;size\n1;Mars;1,5\n2;Venus;2\n", ["Mars", "Venus"]),
    ],
)
def test_read_seeds(saved, text, expected):
    assert read_seeds(saved(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "No seeds"),
        ("Mars,Venus\nEarth,Saturn\n", "line 1: cannot tell which"),
        ("Planets\n\nMars\nVenus\n", "line 1: 'Planets' stands apart"),
        ("Root\nSeed\nLeaf\n", "line 2: 'Seed' may be a header"),
        ("name,n\nWashington, D.C.,1\n", "line 2: this row has more cells"),
        ("seed,answer\na,b\n", "could each hold the names"),
        ("name,moons\nMars,2\nEarth,1\nTotal,3\n", "line 4: 'Total' may be a sum"),
        ("rank\n1\n2\n", "only numbers follow"),
        ('["Mars", "Venus"]', "looks like JSON"),
        (f"Mars\n{'x' * 201}\n", "line 2: The seed"),
    ],
)
def test_read_seeds_names_the_cause(saved, text, message):
    with pytest.raises(UsageError, match=message):
        read_seeds(saved(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "湖人,洛杉矶湖人\n勇士,金州勇士 | Warriors\n火箭\n",
            [["湖人", "洛杉矶湖人"], ["勇士", "金州勇士", "Warriors"], ["火箭"]],
        ),
        ("Mars\tRed Planet\nVenus\nEarth\n", [["Mars", "Red Planet"], ["Venus"], ["Earth"]]),
        ('"Washington, D.C."\nTexas | TX\n', [["Washington, D.C."], ["Texas", "TX"]]),
        ("name,aliases\nMars,Ares,Red Planet\n", [["Mars", "Ares", "Red Planet"]]),
        ("name,type\nMars,rocky\n", [["Mars"]]),
    ],
)
def test_read_answers(saved, text, expected):
    assert read_answers(saved(text)) == expected


def test_a_comma_and_space_is_part_of_an_answer_in_text_and_ambiguous_in_csv(tmp_path):
    for name in ("a.txt", "a.csv"):
        (tmp_path / name).write_text("Paris, Texas\nParis, France\n")
    assert read_answers(tmp_path / "a.txt") == [["Paris, Texas"], ["Paris, France"]]
    with pytest.raises(UsageError, match=r"line 1: .* one name or several"):
        read_answers(tmp_path / "a.csv")


@pytest.mark.parametrize(("text", "message"), [("name\n", "no answers"), ("1,Mars\n2,Venus\n", "numbers")])
def test_read_answers_names_the_cause(saved, text, message):
    with pytest.raises(UsageError, match=message):
        read_answers(saved(text))


@pytest.mark.parametrize(("name", "write"), [("out.csv", write_csv), ("out.xlsx", write_xlsx)])
def test_an_export_reads_back(tmp_path, name, write):
    columns = ["rank", "name", "score", "accepted", "aliases", "名称", "sources"]
    rows = [
        [1, "湖人", 1.0, True, "洛杉矶湖人 | Lakers", "x", "http://example.org/a | http://example.org/b"],
        [2, "@home, inc", 0.5, False, "", None, ""],
    ]
    with (tmp_path / name).open("wb") as file:
        write(Sheet(columns, rows), file)
    assert read_seeds(tmp_path / name) == ["湖人", "@home, inc"]
    assert read_answers(tmp_path / name) == [["湖人", "洛杉矶湖人", "Lakers"], ["@home, inc"]]


@pytest.mark.parametrize("read", [read_seeds, read_answers])
@pytest.mark.parametrize("top", ["Team", "球队名称", "Brand name", "Planet", "body_label", "Bodies\n------"])
def test_a_likely_heading_is_not_taken_for_a_name(tmp_path, read, top):
    (path := tmp_path / "planets.csv").write_text(f"{top}\nMars\nVenus\n", "utf-8")
    with pytest.raises(UsageError, match=r"line 1: .* may be a heading or a name"):
        read(path)


@pytest.mark.parametrize("names", ["BMW 奔驰 奥迪", "Lakers Heat Jazz", "Rock Country Jazz", "a_b c_d"])
def test_a_plain_list_raises_no_doubt(saved, names):
    assert read_seeds(saved(names.replace(" ", "\n"))) == names.split()


def test_a_bold_first_cell_may_be_a_heading(tmp_path):
    workbook = openpyxl.Workbook()
    for name in ("Wanderers", "Mars", "Venus"):
        workbook.active.append([name])
    workbook.active["A1"].font = openpyxl.styles.Font(bold=True)
    workbook.save(tmp_path / "a.xlsx")
    with pytest.raises(UsageError, match=r"'Wanderers' may be a heading .* bold"):
        read_seeds(tmp_path / "a.xlsx")
