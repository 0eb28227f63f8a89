import pytest

from extractor.parsed import ParsedPage
from extractor.records.reading import read
from tests.extractor.records.reading import BUY, KITS, linked_data, records
from tests.shops import isbn, page

PROSE = f"<p>{'The valley has been farmed for a long time, and much is written of it. ' * 6}</p>" * 5
MENU = "<nav>" + "".join(f'<a href="/d/{n}">Department number {n}</a> ' for n in range(40)) + "</nav>"
ARTICLE = linked_data({"@type": "BlogPosting", "headline": "Moor Valley"})
NAMES = ["Ash College", "Elm College", "Oak College", "Yew College"]


def found(body, pack="product"):
    return records(page(f"<h1>Moor Valley</h1>{body}", "Moor Valley"), pack)


def table(heading, value="$1,170"):
    rows = "".join(f'<tr><td><a href="/{name}">{name}</a><td>Leeds<td>{value}' for name in NAMES)
    return f"<table><tr><th>Name<th>Town<th>{heading}{rows}</table>"


def cards(card):
    return f"<div>{''.join(card.format(name, f'${n + 5}.00') for n, name in enumerate(NAMES))}</div>"


@pytest.mark.parametrize(
    "body",
    [
        "<table><tr><th>Founded<td>1891<tr><th>Endowment<td>$2.7 billion</table>",
        "<table><tr><th>Prize money<td>$101,325<tr><th>Surface<td>Clay</table>",
        "<dl><dt>Budget</dt><dd>$325,000</dd></dl>",
        "<table><tr><th>Model<td>AW100<tr><th>Code<td>855</table>",
        "<table><tr><th>Publisher<td>Moor Games<tr><th>Release date<td>4 May 2010</table>",
        f'<ol class="references"><li>Reed, Ann (2008). Salt Roads. ISBN {isbn(1)}.</ol>',
        f"{PROSE * 10}<p>Reed, Ann (2008). Salt Roads, and who took them. Leeds: Moor House. ISBN {isbn(1)}",
        table("Endowment"),
        table("Cost", "$2.7 billion"),
        table("Price") + ARTICLE,
        cards("<p><b>{}</b> <span>{}</span></p>"),
        f'<p class="price"><s>$80.00</s> $50.00</p>{ARTICLE}',
    ],
)
@pytest.mark.parametrize("pack", KITS)
def test_an_article_that_mentions_amounts_and_codes_sells_nothing(body, pack):
    assert found(body + PROSE, pack) == []


def test_nor_does_a_table_of_statistics():
    rows = "".join(f"<tr><td>{n}<td>{name}<td>Leeds<td>12<td>$16,201" for n, name in enumerate(NAMES))
    assert found(f"<table><tr><th>Rank<th>Name<th>Town<th>Weeks<th>Gross{rows}</table>") == []


def test_nor_a_portal():
    assert records(page(f"{MENU}<p>Price: $7.00</p>{MENU}", "All about cars")) == []


@pytest.mark.parametrize("around", ["", MENU, PROSE])
@pytest.mark.parametrize(
    ("body", "pack"),
    [
        ("<p>$50.00</p>", "product"),
        ("<p>$50.00 plus postage</p>", "product"),
        ("<table><tr><th>Price<td>$50.00</table>", "product"),
        (f"<p>$50.00</p>{BUY}{ARTICLE}", "product"),
        ("<p>SKU: MV-20</p>", "product"),
        (f"<p>Moor House, Leeds, 2008. Paperback, 320 pages, with twelve maps. ISBN {isbn(1)}</p>", "book"),
        ("<p>Author: Ann Reed</p><p>Publisher: Moor House</p>", "book"),
    ],
)
def test_a_plain_page_of_one_thing_is_read(body, pack, around):
    assert [one["title"] for one in found(body + around, pack)] == ["Moor Valley"]


@pytest.mark.parametrize("around", ["", MENU])
@pytest.mark.parametrize(
    "body",
    [
        cards("<div><h3>{}</h3><p>{}</p></div>"),
        cards("<p><b>{}</b> <span>{}</span></p>"),
        cards('<div><a href="/{0}">{0}</a> <span>{1}</span></div>'),
        cards("<div><span>{}</span> <span>{}</span></div>"),
        table("Price"),
        table("Cost"),
        table("Each (£)"),
    ],
)
def test_a_plain_list_is_read(body, around):
    assert [one["title"] for one in found(body + around)] == NAMES


@pytest.mark.parametrize(
    "body",
    [
        cards('<div><h3>{}</h3><p class="price">{}</p></div>'),
        cards('<div><a href="/{0}"><img src="x.png"></a><h3>{0}</h3><p>{1}</p></div>'),
        cards("<div><h3>{}</h3><p>{}</p>" + BUY + "</div>") + ARTICLE,
        table("Price"),
    ],
)
def test_a_shops_list_is_read_above_a_long_text(body):
    assert [one["title"] for one in found(body + PROSE)] == NAMES


@pytest.mark.parametrize(("asked", "count"), [("one", 1), ("many", len(NAMES))])
def test_one_who_says_what_the_pages_hold_is_believed(asked, count):
    body = table("Fee due") if asked == "many" else "<dl><dt>Per night</dt><dd>$325</dd></dl>"
    html = page(f"<h1>Moor Valley</h1>{body}{PROSE}", "Moor Valley")
    assert len(read(KITS["product"], ParsedPage(html), "", asked)) == count
