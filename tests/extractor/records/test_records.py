import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import suchlike
from benchmarks.stages import without_layout
from extractor.parsed import ParsedPage
from extractor.records.pack import pack_of
from extractor.records.reading import read
from extractor.records.scanning import CompiledPack
from tests.harness import PLANETS, listing
from tests.shops import LIST, NEW, OLD, book, cards, isbn, page

THINGS = [
    ("Kettle Deluxe", "$20.00"),
    ("Toaster Mini", "$31.00"),
    ("Blender Pro", "$45.50"),
    ("Mixer One", "$9.99"),
]


def records(html, pack="book", **options):
    return suchlike.extract(html=html, pack=pack, **options).records


def fields(html, pack="book", *names):
    (record,) = records(html, pack)
    return tuple(record.fields[name] for name in names) if names else record.fields


@pytest.mark.parametrize(("html", "price", "stock"), [(OLD, "19.50", None), (NEW, "17.30", "InStock")])
def test_a_chinese_shop_of_then_and_of_now(html, price, stock):
    found = fields(html)
    assert found.pop("isbn").startswith("978799990001")
    assert found == {
        "title": "呐喊",
        "author": ["鲁迅"],
        "publisher": "示例出版社",
        "publication_date": "2000-09",
        "list_price": "24.70",
        "current_price": price,
        "currency": "CNY",
        "category": ["文学", "小说"],
        "availability": stock,
        "condition": None,
    }


@pytest.mark.parametrize(
    ("line", "author"),
    [
        ("作者：王世普主编", "王世普"),
        ("作者：邱仲潘等译", "邱仲潘"),
        ("作者：晶辰工作室", "晶辰工作室"),
        ("（美）史蒂文斯 著 胡谷雨 等译", "史蒂文斯"),
        ("王世普", "王世普"),
    ],
)
def test_the_papers_authors(line, author):
    assert fields(OLD.replace("作　者：鲁迅 著", line), "book", "author") == ([author],)


def test_the_title_of_the_old_page_needs_the_non_rule_stage():
    with without_layout():
        (draft,) = read(CompiledPack(pack_of("book")), ParsedPage(OLD), "")
    assert "呐喊" not in [one.value for one in draft.slots["title"]]


def test_a_value_keeps_its_raw_text_stage_and_confidence():
    old, new = (records(html)[0].evidence for html in (OLD, NEW))
    assert (old["author"].raw, old["author"].stage) == ("鲁迅 著", "rule")
    assert (old["title"].stage, new["current_price"].stage) == ("layout", "metadata")
    assert 0.5 < old["author"].confidence < 1


@pytest.mark.parametrize(
    ("language", "labels", "day", "price", "currency"),
    [
        ("ja", "著者 出版社 発売日 販売価格", "2015年3月4日", "1,200円（税込）", "JPY"),
        ("ko", "저자 출판사 출간일 판매가", "2015년 03월 04일", "1,200원", "KRW"),
        ("zh-TW", "作者 出版社 出版日期 優惠價", "2015/03/04", "79折 1200元", "TWD"),
        ("de", "Autor Verlag Erscheinungsdatum Preis", "04.03.2015", "1.200,00 €", "EUR"),
        ("fr", "Auteur Éditeur Parution Prix", "4 mars 2015", "1 200,00 €", "EUR"),
        ("pl", "Autor Wydawnictwo Rok&nbsp;wydania Cena", "2015-03-04", "1200,00 zł", "PLN"),
        ("ru", "Автор Издательство Дата&nbsp;выхода Цена", "4 марта 2015", "1 200 руб.", "RUB"),
    ],
)
@pytest.mark.parametrize(
    "row",
    ["<p><b>{}:</b> {}</p>", "<dl><dt>{}</dt><dd>{}</dd></dl>", "<div><span>{}</span><span>{}</span></div>"],
)
def test_labels_in_many_languages_and_layouts(language, labels, day, price, currency, row):
    rows = "".join(map(row.format, labels.split(), ["Jane Austen", "Example Press", day, price]))
    found = fields(page(f"<h2>Emma</h2>{rows}", language=language))
    assert [value for value in found.values() if value] == [
        *("Emma", ["Jane Austen"], "Example Press", "2015-03-04", "1200.00", currency)
    ]


def test_labels_may_head_the_columns_of_a_table():
    table = (
        f"<table><tr><td>Author<td>Publisher<td>ISBN<tr><td>Jane Austen<td>Example Press<td>{isbn(1)}</table>"
    )
    found = fields(page(f"<h1>Emma</h1>{table}"), "book", "author", "publisher", "isbn")
    assert found == (["Jane Austen"], "Example Press", isbn(1))


@pytest.mark.parametrize(
    "noise",
    [
        "<p>Shipping: $4.99</p>",
        "<p>$4.99 shipping</p>",
        "<p>Free delivery on orders over $35</p>",
        "<p>You save: $5.00</p>",
        f"<div>{cards(*THINGS)}</div>",
        '<div class="related"><a href="/x">Other</a> <b>$3.00</b></div>',
        "<div><h2>You may also like</h2><p><a href='/x'>Other</a> <b>$3.00</b></p></div>",
    ],
)
def test_other_amounts_do_not_leak_in(noise):
    def prices(own):
        html = page(f"<h1>Desk Lamp</h1><p>SKU: L-17</p>{noise}<div>{own}</div>", "Desk Lamp")
        return fields(html, "product", "title", "current_price", "list_price")

    assert prices("<s>$30</s> <span>$25</span>") == ("Desk Lamp", "25.00", "30.00")
    assert prices("") == ("Desk Lamp", None, None)


OFFER = {"price": 25, "priceCurrency": "CAD", "availability": "https://schema.org/OutOfStock"}


@pytest.mark.parametrize(
    "said",
    [
        '<script type="application/ld+json">{broken</script><script type="application/ld+json">'
        + json.dumps({"@graph": [{"@type": "Product", "name": "Desk Lamp", "offers": [OFFER]}]})
        + "</script>",
        '<div itemscope itemtype="http://schema.org/Product"><div itemprop="offers" itemscope>'
        + "".join(f'<meta itemprop="{name}" content="{value}">' for name, value in OFFER.items())
        + "</div></div>",
        '<meta property="product:price:amount" content="25">'
        '<meta property="og:availability" content="out of stock">'
        '<meta property="product:price:currency" content="CAD">',
        f"<script>all = {json.dumps([{'name': 'X', 'price': 1}, {'name': 'Desk Lamp'} | OFFER])}</script>",
    ],
)
def test_each_kind_of_metadata(said):
    found = fields(
        page(f"<h1>Desk Lamp</h1>{said}", "Desk Lamp"), "product", "current_price", "currency", "availability"
    )
    assert found == ("25.00", "CAD", "OutOfStock")


@pytest.mark.parametrize(
    "html",
    [
        listing(PLANETS),
        page("<h1>Rents rise</h1><p>The usual rent was $1,400 in June, and the council expects more.</p>"),
        page(""),
    ],
)
@pytest.mark.parametrize("pack", ["book", "product"])
def test_a_page_with_no_record_gives_none(html, pack):
    assert records(html, pack) == []


def test_auto_tells_a_list_from_a_page_with_recommendations():
    assert [record.fields["author"] for record in records(LIST)] == [["鲁迅"], ["鲁迅"], ["朱自清"], ["萧红"]]
    assert fields(book(number=1, more=f"<div>{cards(*THINGS)}</div>"), "book", "title") == ("Siddhartha",)
    assert len(records(book(number=1, more=f"<div>{cards(*THINGS)}</div>"), records="many")) == len(THINGS)


def test_a_record_may_be_several_siblings():
    rows = "".join(
        f'<tr><td><a href="/{name}">{name}</a><tr><td>Our price: {price}' for name, price in THINGS
    )
    found = records(page(f"<table>{rows}</table>"), "product", html_url="https://shop.example/all")
    assert [(one.fields["title"], "$" + one.fields["current_price"]) for one in found] == THINGS
    assert found[0].url == "https://shop.example/Kettle Deluxe"


@given(st.lists(st.tuples(st.integers(1, 9999), st.booleans()), min_size=3, max_size=12), st.integers(2, 5))
def test_a_grid_gives_back_what_was_put_in_it(goods, width):
    names = [f"Lamp model {chr(65 + n)}" for n in range(len(goods))]
    cells = [
        cards((name, f"<del>${price + 5}</del>" * reduced + f" ${price}"))
        for name, (price, reduced) in zip(names, goods, strict=True)
    ]
    rows = "".join(f"<div>{''.join(cells[n : n + width])}</div>" for n in range(0, len(cells), width))
    found = [
        record.fields
        for record in records(page(f"<h1>Lamps</h1><div>{rows}</div>"), "product", records="many")
    ]
    assert [(one["title"], one["current_price"], one["list_price"]) for one in found] == [
        (name, f"{price}.00", f"{price + 5}.00" if reduced else None)
        for name, (price, reduced) in zip(names, goods, strict=True)
    ]


def test_a_card_may_be_one_link():
    links = "".join(f"<li><a href=/{n}><img src=x><h3>{n}</h3><span>{p}</span></a>" for n, p in THINGS)
    assert len(records(page(f"<ul>{links}</ul>"), "product")) == len(THINGS)


def test_a_heading_labels_its_whole_column():
    books = [("呐喊", "24.70", "17.30"), ("1984", "39.00", "27.00"), ("活着", "20.00", "14.00")]
    rows = "".join(f"<tr><td><a href=/{t}>{t}</a><td>某出版社<td>{old}<td>{new}" for t, old, new in books)
    found = records(page(f"<table><tr><th>书名<th>出版社<th>定价<th>会员价{rows}</table>", language="zh"))
    assert [tuple(r.fields[n] for n in ("title", "list_price", "current_price")) for r in found] == books


def test_a_byline_of_author_publisher_and_date_under_a_logo():
    body = "<h1><a href=/>책마을</a></h1><h3>채식주의자</h3><p>한강 저 | 창비 | 2022년 03월 28일"
    body += "<p>판매가: 13,500원"
    found = fields(page(body, "채식주의자 - 책마을", language="ko"))
    assert list(found.values())[:4] == ["채식주의자", ["한강"], "창비", "2022-03-28"]


@pytest.mark.parametrize(
    ("text", "count"), [("Returns cost $5.95.", 0), ("Delivery is only $5.95.", 0), ("It costs $5.95.", 1)]
)
def test_what_a_service_costs_makes_no_product(text, count):
    html = f"<title>Good to know</title><main><h1>Good to know</h1><p>{text}</p></main>"
    assert len(records(html, "product")) == count
