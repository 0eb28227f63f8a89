import csv
import random

import pytest
import xlsxwriter

import suchlike as api
from suchlike import UsageError, find_synonyms
from suchlike.formats.reading.synonyms import read_synonyms
from suchlike.jobs.synonyms.logs import Logs
from tests.harness import PLANETS, ROOT, listing, save_pages, suchlike, suchlike_json
from tests.shops import book

SHOP = ROOT / "examples/shop"
TITLES, CLICKS = SHOP / "titles.txt", SHOP / "clicks.csv"
LOG = list(csv.reader(CLICKS.read_text().splitlines()))[1:]
FILES = ("--titles", TITLES, "--clicks", CLICKS)


@pytest.fixture
def write(tmp_path):
    def saved(name, content, separator=",", encoding="utf-8"):
        path = tmp_path / name
        if name.endswith(".xlsx"):
            with xlsxwriter.Workbook(path) as workbook:
                sheet = workbook.add_worksheet()
                for number, row in enumerate(content):
                    sheet.write_row(number, 0, row)
        elif isinstance(content, str):
            path.write_text(content, encoding)
        else:
            with path.open("w", encoding=encoding, newline="") as file:
                csv.writer(file, delimiter=separator).writerows(content)
        return path

    return saved


def test_a_shop_with_no_labels():
    found = {(pair.a, pair.b): pair for pair in find_synonyms(titles=TITLES, clicks=CLICKS, all=True).pairs}
    kinds = {pair: row.reason.partition(":")[0] for pair, row in found.items() if row.accepted}
    assert (
        kinds.items()
        >= {
            ("nike", "耐克"): "translation",
            ("瑜伽垫", "瑜珈垫"): "misspelling",
            ("vaccum", "vacuum"): "misspelling",
            ("door bell", "doorbell"): "variant",
            ("取暖器", "电暖器"): "other name",
        }.items()
    )
    assert not kinds.keys() & {
        ("木耳", "黑木耳"),
        ("白色", "黑色"),
        ("adidas", "nike"),
        ("cordless", "robot"),
    }
    assert "part of the other" in found["木耳", "黑木耳"].reason


def test_a_log_gives_the_same_however_it_was_exported(write):
    raw = [[title, "2026-01-01", item, query.upper()] for query, item, title, n in LOG for _ in range(int(n))]
    random.Random(0).shuffle(raw)
    counted = [[q, item, title, int(n)] for q, item, title, n in LOG]
    exports = [
        (write("raw.tsv", [["Product Name", "Time", "SKU", "Search Term"], *raw], "\t", "utf-16"), {}),
        (
            write(
                "zh.csv", [["点击报表"], [], ["搜索词", "商品ID", "商品标题", "点击次数"], *LOG], ";", "gbk"
            ),
            {},
        ),
        (write("book.xlsx", [["QUERY", "item_id", "Title", "Clicks"], *counted]), {}),
        (
            write("own.csv", [["kw", "p", "title", "hits"], *LOG]),
            {"query": "KW", "item": "p", "count": "hits"},
        ),
        (write("bare.csv", LOG), {"query": "1", "item": "2", "title": "3", "count": "4"}),
    ]
    clean = find_synonyms(clicks=CLICKS, all=True).pairs
    for path, columns in exports:
        assert find_synonyms(clicks=path, columns=columns, all=True).pairs == clean, path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", '"Big" TV, 32\nSofa, red\n'),
        ("headed.csv", 'Title\n"""Big"" TV, 32"\nSofa, red\n'),
        ("table.csv", 'sku,Product Title,price\n1,"""Big"" TV, 32",9\n2,"Sofa, red",8\n'),
    ],
)
def test_titles_keep_their_commas(write, name, content):
    assert list(Logs({}).titles(write(name, content))) == ['"Big" TV, 32', "Sofa, red"]


@pytest.mark.parametrize(
    "content",
    [
        "query,item_id,is_click,click_time\nsofa,1,1,9\nsofa,2,0,9\nNULL,3,0,9\n",
        "Name,Site search\n\nt.query,SKU,Event count\n,,1,Grand total\nsofa,1,1\nTotal,,1\n",
        "query|item\n\ufeffquery|item\nsofa|1\n",
    ],
)
def test_what_reports_add_is_no_click(write, content):
    clicks = Logs({}).clicks(write("clicks.csv", content))
    assert [click for click in clicks if click.clicks] == [("sofa", "1", "", 1)]


def test_a_row_that_looks_like_a_header_loses_nothing(write):
    bare = write("bare.csv", [*LOG[:5], ["keyword", "item", "Title", 0], *LOG[5:]])
    numbers = {"query": "1", "item": "2", "title": "3", "count": "4"}
    found = find_synonyms(titles=TITLES, clicks=bare, columns=numbers).read
    assert (found["titles"], found["clicked pairs"]) == (20, len(LOG))
    assert len(read_synonyms(write("groups.csv", "sofa,couch\nword,synonym\ntv,television\n"))) == 3
    assert read_synonyms(write("sheet.csv", 'Term,Synonyms\nsofa,"couch, settee"\n')) == [
        ["sofa", "couch", "settee"]
    ]


def test_queries_may_have_counts(write):
    for content in ("sofa\t1200\nlamp\t3\n", "sofa,1200\nlamp,3\n", 'Query,Searches\nsofa,"1,200"\nlamp,3\n'):
        assert list(Logs({}).queries(write("queries.txt", content))) == [("sofa", 1200), ("lamp", 3)]


@pytest.mark.parametrize(
    ("role", "content", "columns", "message"),
    [
        ("clicks", "kw,item,clicks\na,1,2\n", {}, "no query column.*'kw', 'item', 'clicks'"),
        ("clicks", "query,ctr\na,1\n", {}, "no item column.*'query', 'ctr'"),
        ("clicks", "query,item,clicks\na,1,many\n", {}, "line 2: 'many' is not a count"),
        ("clicks", "query,item\nred, big,1\n", {}, "line 2: this row has more cells"),
        ("clicks", "query,keyword,item\na,b,1\n", {}, "could each be the query"),
        ("clicks", "query,item\na,1\n", {"count": "hits"}, "No file has a count column called 'hits'"),
        ("clicks", "query,item\n", {}, "no rows"),
        ("clicks", "query,item\na,1\n", {"count": "9"}, "has 2 columns"),
        ("clicks", "query,item\na,6.12346E+11\n", {}, "has rounded the item"),
        ("titles", "Product\n\nid,Description\n1,Sofa\n2,Desk\n", {}, "no title column"),
        ("titles", "id,text\n1,sofa\n", {}, "no title column.*'id', 'text'"),
        ("titles", "", {}, "is empty"),
        ("labels", "a,b,label\nx,y,maybe\n", {}, "line 2: the label 'maybe'"),
        ("labels", "x,y,1\nY,X,no\n", {}, "line 2.*opposite label"),
        ("pairs", "a,b\nx,\n", {}, "needs two terms"),
        ("model", "\x80\x04cos\nsystem", {}, "not a model"),
    ],
)
def test_a_faulty_file_is_named_with_its_cause(write, role, content, columns, message):
    files = {role: write("file.csv", content)} | ({} if role in ("clicks", "titles") else {"titles": TITLES})
    with pytest.raises(UsageError, match=message):
        find_synonyms(**files, columns=columns)


def test_asked_pairs_keep_their_spelling_and_score(write):
    mined = {(pair.a, pair.b): pair.score for pair in find_synonyms(titles=TITLES).pairs}
    asked = find_synonyms(titles=TITLES, pairs=write("p.txt", "耐克\tNIKE\nyurt\ttent\n"), all=True).pairs
    assert [(pair.a, pair.b, pair.accepted) for pair in asked] == [
        ("耐克", "NIKE", True),
        ("yurt", "tent", False),
    ]
    assert asked[0].score == mined["nike", "耐克"]


def test_doubtful_pairs_are_labelled_and_fed_back_and_the_model_is_kept(write, tmp_path):
    header, *rows = csv.reader(
        suchlike("synonyms", *FILES, "--to-label", 4, "--format", "csv").stdout.splitlines()
    )
    labels = write("labels.csv", [header, [*rows[0][:2], "Yes"], [*rows[1][:2], "0"], *rows[2:]])
    model = tmp_path / "model.json"
    trained = find_synonyms(titles=TITLES, clicks=CLICKS, labels=labels, save_model=model, all=True)
    scores = {(pair.a, pair.b): pair.score for pair in trained.pairs}
    assert (len(rows), scores[tuple(rows[0][:2])], scores[tuple(rows[1][:2])]) == (4, 1, 0)
    reused = find_synonyms(titles=TITLES, clicks=CLICKS, model=model, all=True).pairs
    assert sum(scores[pair.a, pair.b] != pair.score for pair in reused) == 2


def test_every_export_reads_back_as_the_same_synonyms(write, tmp_path):
    odd = [["a,b", "c=>d"], ["#1", "back\\slash"], ["a,b", "e"]]
    labels = write("labels.csv", [[*pair, 1] for pair in odd])
    solr = suchlike("synonyms", *FILES, "--labels", labels, "--pairs", labels, "--format", "solr").stdout
    assert solr.splitlines() == ["\\#1, back\\\\slash", "a\\,b, c\\=>d", "a\\,b, e"]
    assert sorted(read_synonyms(write("synonyms.txt", solr))) == sorted(odd)
    accepted = [[pair["a"], pair["b"]] for pair in suchlike_json("synonyms", *FILES)["pairs"]]
    for suffix in ("csv", "xlsx", "jsonl", "json"):
        suchlike("runs", "show", "last", "--all", "-o", tmp_path / f"all.{suffix}")
        assert read_synonyms(tmp_path / f"all.{suffix}") == accepted


def test_expand_takes_synonyms_as_aliases(write, tmp_path):
    other = [{"Mars": "Red Planet", "Earth": "Terra"}.get(name, name) for name in PLANETS]
    pages = save_pages(tmp_path / "pages", {"a/1.html": listing(PLANETS), "b/1.html": listing(other)})
    synonyms = write("synonyms.txt", "# planets\n火星, Mars, red planet\nTerra => Earth\n")
    found = api.expand("火星", pages=pages, synonyms=synonyms)
    names = [{row.name, *row.aliases} for row in found.instances]
    assert len(names) == 8 and names[0] == {"火星", "Mars", "Red Planet"} and {"Earth", "Terra"} in names
    assert found.seed_matches == {"火星": 2}


def test_the_catalogue_takes_synonyms_as_aliases(write, tmp_path):
    shelf = {
        "a/1.html": book(author="Hermann Hesse", price="$9"),
        "b/1.html": book("荒原狼", "黑塞", price="$5"),
    }
    api.extract(save_pages(tmp_path / "pages", shelf), pack="book")
    synonyms = write("synonyms.csv", "Hesse,黑塞\n")
    assert len(api.search_catalogue("hesse")) == 1
    for query in ({"text": "hesse"}, {"fields": {"author": "黑塞"}}):
        found = api.search_catalogue(**query, synonyms=synonyms)
        assert [item.fields["title"] for item in found] == ["荒原狼", "Siddhartha"]
