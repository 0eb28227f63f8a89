import pytest

from suchlike.errors import UsageError
from suchlike.formats.reading.names import read_seeds
from suchlike.formats.reading.synonyms import read_synonyms
from suchlike.formats.reading.toml import read_toml
from suchlike.jobs.synonyms.logs import Logs


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="saved.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", "湖人 勇士 火箭"),
        ("big5", "臺北 高雄 臺中 新竹"),
        ("cp1252", "Citroën Peugeot Renault"),
        ("cp1251", "Москва Киев Минск Новосибирск"),
        ("utf-16-le", "Citroën Peugeot Renault"),
    ],
)
def test_short_lists_as_excel_saves_them(saved, encoding, names):
    assert read_seeds(saved(names.replace(" ", "\r\n").encode(encoding))) == names.split()


def test_a_meta_tag_in_a_file_is_text(saved):
    tag = "<meta charset='gbk'>"
    assert read_seeds(saved(f"name,note\n湖人,{tag}\n勇士,\n")) == ["湖人", "勇士"]
    assert read_toml(saved(f'# {tag}\nname = "湖人"')) == {"name": "湖人"}
    assert read_synonyms(saved(f"# {tag}\n湖人,洛杉矶湖人", "solr.txt")) == [["湖人", "洛杉矶湖人"]]


def test_the_whole_file_is_judged(saved):
    log = "query\n" + "phone case\n" * 25_000 + "洛杉矶湖人\n金州勇士\n"
    assert list(Logs({}).queries(saved(log.encode("gbk"))))[-1] == ("金州勇士", 1)


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("魔警\r\n".encode("big5"), 1),
        ("Berlin\nMünchen\nKöln\nZürich".encode("mac-roman"), 2),
        ("湖人\n勇士\n".encode() * 9 + b"\xe6\xb9\n", 19),
    ],
)
def test_an_encoding_in_doubt_is_refused(saved, content, line):
    with pytest.raises(UsageError, match=f"line {line}: .* encoding cannot be told"):
        read_seeds(saved(content))


@pytest.mark.parametrize(
    "dump",
    [
        "   query\n-----------\n red shoes\n tv, 55 in\n(2 rows)\n\n",
        "   typed\n-----------\n red shoes\n tv, 55 in\n(2 行记录)\n\n",
        "   query   | count\n-----------+-------\n red shoes |     1\n tv, 55 in |     1\n(2 rows)\n",
        "+---+\n| query |\n+---+\n| red shoes |\n| tv, 55 in |\n+---+\n2 rows in set (0.00 sec)\n",
        "| query | n |\n|:---|---:|\n| red shoes | 1 |\n| tv, 55 in | 1 |\n",
    ],
)
def test_a_databases_printed_table_gives_only_its_rows(saved, dump):
    assert list(Logs({}).queries(saved(dump, "dump.txt"))) == [("red shoes", 1), ("tv, 55 in", 1)]


def test_a_log_with_no_known_heading_is_noted(saved):
    logs = Logs({})
    assert list(logs.titles(saved("Wording\nRed shoes\n"))) == ["Wording", "Red shoes"]
    assert "no known heading" in logs.notes[0]


@pytest.mark.parametrize(
    "log",
    [
        "```csv\nquery,count\ntotal,2\ntv,3\n```\n",
        "query,count\n\x1b[32mtotal\x1b[0m,2\ntv,3\n",
        "query,count\ntotal,2\ntv,3\nTotal,5\n",
    ],
)
def test_fences_colours_and_a_closing_sum_are_not_queries(saved, log):
    assert list(Logs({}).queries(saved(log))) == [("total", 2), ("tv", 3)]


def test_a_column_of_numbers_holds_no_titles(saved):
    with pytest.raises(UsageError, match="has no title column"):
        Logs({}).titles(saved("price\n10.5\n3\n"))
