import jieba
import spacy

from suchlike.jobs.expand.gazetteers import write_jieba, write_spacy
from suchlike.results import Instance
from tests.harness import PLANETS, suchlike

ROWS = [
    Instance("密尔沃基雄鹿", 1, True, ["雄鹿队", "76人"]),
    Instance("Boeing 747", 1, True, ["Jumbo jet", "747", "Boeing 747 sp"]),
    Instance("Mercedes-Benz", 1, True, ["Benz", "747"]),
]


def test_spacy_finds_names_and_aliases_as_their_entity(tmp_path):
    with (path := tmp_path / "patterns.jsonl").open("wb") as file:
        write_spacy(ROWS, "big machines", file)
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(path)
    found = nlp("A Jumbo jet, a Mercedes-Benz and a 747.").ents
    assert [(one.text, one.ent_id_) for one in found] == [
        ("Jumbo jet", "Boeing 747"),
        ("Mercedes-Benz", "Mercedes-Benz"),
        ("747", "Boeing 747"),
    ]
    assert {one.label_ for one in found} == {"BIG_MACHINES"}


def test_jieba_reads_each_name_whole(tmp_path):
    with (path := tmp_path / "names.dict").open("wb") as file:
        write_jieba(ROWS, file)
    (tmp_path / "main.dict").write_text("密尔沃基 90\n雄鹿 90\n战胜 90\n人 900", "utf-8")
    cutter = jieba.Tokenizer(str(tmp_path / "main.dict"))
    cutter.tmp_dir = str(tmp_path)
    with path.open("rb") as file:
        cutter.load_userdict(file)
    assert cutter.user_word_tag_tab == {name: "nz" for row in ROWS for name in (row.name, *row.aliases)}
    assert cutter.lcut("密尔沃基雄鹿战胜76人") == ["密尔沃基雄鹿", "战胜", "76人"]


def test_txt_is_plain_names_and_jsonl_stays_rows(planet_pages, tmp_path):
    suchlike("expand", "Mars", "Venus", "--pages", planet_pages, "-o", tmp_path / "planets.txt")
    assert sorted((tmp_path / "planets.txt").read_text().splitlines()) == sorted(PLANETS)
    suchlike("runs", "show", "last", "-o", tmp_path / "planets.jsonl")
    assert '"score"' in (tmp_path / "planets.jsonl").read_text()
