import csv
import io
import json
import re

import pytest

import suchlike
from tests.harness import ROOT, save_pages, searxng, suchlike_json
from tests.harness import suchlike as command
from tests.servers import Server
from tests.shops import IN_GBK, LIST, NEW, book, cards, page

JOB = page(
    '<h1>Night baker</h1><p class="employer">Example Bakery</p><p>Location: Leeds</p><p>Salary: £24,000</p>'
    "<p>Posted on 3 May 2024</p><p>Full time</p>",
    "Night baker - Jobs",
)


def pack_file(folder, text):
    (path := folder / "own.toml").write_text(text)
    return path


def test_files_of_any_encoding_become_a_table_and_a_bad_one_is_counted(tmp_path):
    pages = save_pages(
        tmp_path / "p", {"a/1.html": IN_GBK, "b/1.html": NEW, "c/1.html": LIST, "c/2.html": b""}
    )
    done = command("extract", pages, "--pack", "Book", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(done.stdout.lstrip("\ufeff"))))
    assert [(row["title"], row["current_price"], row["site"]) for row in rows[:3]] == [
        ("呐喊", "19.50", "a"),
        ("呐喊", "17.30", "b"),
        ("呐喊", "21.00", "c"),
    ]
    assert rows[0]["category"] == "文学 > 小说"
    assert "1 empty" in done.stderr
    line = json.loads(command("runs", "show", "last", "--format", "jsonl").stdout.splitlines()[-1])
    assert (line["fields"]["isbn"], line["text"]) == (None, "呼兰河传 萧红 著 / 示例出版社 ￥18.00")
    (item,) = suchlike_json("catalogue", "search", "吶喊")["items"]
    assert [offer["price"] for offer in item["offers"]] == ["17.30", "19.50", "21.00"]


def test_a_list_and_the_pages_behind_it_are_one_offer_each(monkeypatch):
    names = ["Emma", "Persuasion", "Sanditon"]
    routes = {f"/p/{name}": book(name, "Jane Austen", number=n) for n, name in enumerate(names, 1)}
    with (
        Server({"/all": page(cards(*((name, "$9.00") for name in names))), **routes}) as shop,
        Server({"/search": searxng(lambda query: [shop.url("/all")])}) as engine,
    ):
        monkeypatch.setenv("SUCHLIKE_SEARXNG_URL", engine.origin)
        found = suchlike.extract(queries="novels", pack="book", follow=1, allow_private=True)
    assert len(found.records) == 6
    assert sorted((item.fields["title"], len(item.offers)) for item in suchlike.search_catalogue()) == [
        (name, 1) for name in names
    ]


def test_what_is_constant_on_a_site_is_its_template(tmp_path):
    def shop(n):
        return page(f"<h1>Lamp number {n}</h1><b>$4.95</b><p>Bright.</p><p>${n}9.00</p>", f"Lamp number {n}")

    pages = save_pages(tmp_path / "p", {f"{n}.html": shop(n) for n in range(1, 6)})
    prices = [record.fields["current_price"] for record in suchlike.extract(pages, pack="product").records]
    assert prices == [f"{n}9.00" for n in range(1, 6)]


def test_the_packs_in_the_docs_work(tmp_path):
    jobs, books = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/packs.md").read_text(), re.S)
    assert suchlike.extract(html=JOB, pack=pack_file(tmp_path, jobs)).records[0].fields == {
        "title": "Night baker",
        "employer": "Example Bakery",
        "location": "Leeds",
        "salary": "24000.00",
        "posted": "2024-05-03",
        "hours": "full-time",
    }
    found = suchlike.extract(html=NEW.replace("</dl>", "</dl>页数：160"), pack=pack_file(tmp_path, books))
    assert [found.records[0].fields[name] for name in ("category", "pages")] == [["Books", "Fiction"], "160"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[fields.pay]\nkind = 'cash'\nlabels = ['Pay']", "fields.pay.kind"),
        ("[fields.pay]\nlables = ['Pay']", "fields.pay.lables: there is no such key"),
        ("[fields.pay]", "fields.pay: nothing says how"),
        ("[[fields.pay.rules]]\nvalue = '(x'", "fields.pay.rules.0.value: this is not a regular"),
        ("[[fields.pay.rules]]\nvalue = '((a{999}){999}){999}'", "fields.pay.rules.0.value: a pattern may"),
        ("identifier = 'id'\n[fields.pay]\nlabels = ['Pay']", "identifier names id"),
        ("extends = 'film'", "extends must be"),
    ],
)
def test_a_faulty_pack_names_the_field(tmp_path, text, message):
    with pytest.raises(suchlike.UsageError, match=re.escape(message)):
        suchlike.extract(html=JOB, pack=pack_file(tmp_path, text))


def test_a_slow_pattern_costs_only_its_page(tmp_path):
    pack = pack_file(tmp_path, "extends = 'book'\n[[fields.code.rules]]\nvalue = '(a|aa)+$'")
    pages = save_pages(tmp_path / "p", {"1.html": book(more="a" * 80 + "!"), "2.html": book("Emma")})
    found = suchlike.extract(pages, pack=pack)
    assert found.collected.failed == {"rule 1 of code is too slow": 1}
    assert [record.fields["title"] for record in found.records] == ["Emma"]


def test_a_concept_keeps_its_pack_and_a_rerun_adds_to_the_price_history(tmp_path):
    pack = pack_file(tmp_path, "extends = 'book'")
    shown = [book(number=1)]
    with Server({"/1": lambda visit: shown[0]}) as shop:
        text = f"name = 'shop'\npack = 'own.toml'\nurls = '{shop.url('/1')}'\nallow_private = true"
        (tmp_path / "shop.toml").write_text(text)
        command("concept", "add", tmp_path / "shop.toml")
        pack.unlink()
        command("concept", "run", "shop")
        shown[0] = book(number=1, price="$7.00")
        command("concept", "run", "shop")
    (item,) = suchlike.search_catalogue(pack="own")
    assert [change.price for change in item.offers[0].history] == ["9.00", "7.00"]
    assert suchlike_json("runs", "diff", "shop")["joined"] == []


def test_any_list_becomes_a_sheet_of_all_columns_and_stays_out_of_the_catalogue(tmp_path):
    def table(heading):
        rows = "".join(f"<tr><td>{job}<td>{heading} of {job}" for job in ("Baker", "Driver", "Tuner"))
        return page(f"<table><tr><th>Job<th>{heading}{rows}</table>")

    pages = save_pages(tmp_path / "p", {"1.html": table("Town"), "2.html": table("Pay")})
    done = command("extract", pages, "--pack", "any", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(done.stdout.lstrip("\ufeff"))))
    assert list(rows[0])[:5] == ["Job", "Town", "Pay", "link", "image"]
    assert [(row["Town"], row["Pay"]) for row in rows[2:4]] == [("Town of Tuner", ""), ("", "Pay of Baker")]
    assert "catalogue" not in done.stderr
    assert not suchlike.search_catalogue()
