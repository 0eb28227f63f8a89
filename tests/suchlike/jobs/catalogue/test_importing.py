import csv
import gzip
import io
import tracemalloc

import pytest
import xlsxwriter

import suchlike
from suchlike.formats.reading import text
from suchlike.jobs.catalogue import importing
from tests.harness import suchlike as command

SHOP = "https://shop.example"
BODY = '<p style="a: 1; b: 2; c: 3">Soft,\tand "warm"</p>\n' * 300
SHOPIFY_HEADER = """Handle,Title,Body (HTML),Vendor,Type,Published,Option1 Value,Variant SKU,
Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,
Variant Compare At Price,Variant Barcode,Image Src,Status"""
SHOPIFY = [
    [heading.strip() for heading in SHOPIFY_HEADER.split(",")],
    [
        "hat",
        "Mütze für Brüder",
        BODY,
        "Acme",
        "Hats",
        "TRUE",
        "S",
        "H-S",
        "shopify",
        "0",
        "deny",
        "19.00",
        "",
        "",
        "1.jpg",
        "active",
    ],
    [
        "mug",
        "Größere Tasse",
        "",
        "Acme",
        "",
        "TRUE",
        "Default Title",
        "M-1",
        "",
        "",
        "deny",
        "7.50",
        "7.50",
        "",
        "",
        "active",
    ],
    [
        "hat",
        "",
        "",
        "",
        "",
        "",
        "L",
        "H-L",
        "shopify",
        "3",
        "deny",
        "21.00",
        "25.00",
        "'4006381333931",
        "",
        "",
    ],
    ["hat", *[""] * 13, "2.jpg", ""],
    ["bag", "Bag", "", "Acme", "", "TRUE", "Red", "B-1", "", "", "deny", "5.00", "", "", "", "draft"],
    ["bag", "", "", "", "", "", "Blue", "B-2", "", "", "deny", "5.00", "", "", "", ""],
]
WOOCOMMERCE = [
    [
        "ID",
        "Type",
        "SKU",
        "GTIN, UPC, EAN, or ISBN",
        "Name",
        "Published",
        "Date sale price starts",
        "Date sale price ends",
        "In stock?",
        "Sale price",
        "Regular price",
        "Categories",
        "Parent",
        "Attribute 1 value(s)",
    ],
    ["12", "variation", "H-S", "", "Mütze für Brüder - S", "1", "", "", "0", "", "19,00", "", "HAT", "S"],
    [
        "11",
        "variable",
        "HAT",
        "",
        "Mütze für Brüder",
        "1",
        "",
        "",
        "1",
        "",
        "",
        "Sale, Clothes > Hats",
        "",
        "S, L",
    ],
    [
        "14",
        "simple, virtual",
        "M-1",
        "",
        "Größere Tasse",
        "1",
        "2020-01-01 0:00:00",
        "2020-01-31 23:59:59",
        "backorder",
        "5",
        "7,50",
        "",
        "",
        "",
    ],
    [
        "13",
        "variation",
        "H-L",
        "4006381333931",
        "Mütze für Brüder - L",
        "1",
        "2020-01-01",
        "",
        "1",
        "21",
        "25",
        "",
        "id:11",
        "L",
    ],
    ["15", "simple", "B-1", "", "Bag", "-1", "", "", "1", "", "5", "", "", ""],
]
MERCHANT = [
    [
        "id",
        "title",
        "link",
        "price",
        "sale price",
        "sale_price_effective_date",
        "availability",
        "gtin",
        "size",
    ],
    ["H-S", "Mütze für Brüder", f"{SHOP}/hat", "19.00 EUR", "0.00 EUR", "", "out_of_stock", "", "S"],
    [
        "M-1",
        "Größere Tasse",
        f"{SHOP}/mug",
        "7.50 EUR",
        "5.00 EUR",
        "2020-01-01T00:00+0100/2020-01-31T23:59+0100",
        "in_stock",
        "",
        "",
    ],
    [
        "H-L",
        "Mütze für Brüder",
        f"{SHOP}/hat",
        "25.00 EUR",
        "21.00 EUR",
        "2020-01-01/2099-01-01",
        "preorder",
        "4006381333931",
        "L",
    ],
]


def delimited(rows, separator=",", ending="\n"):
    csv.writer(file := io.StringIO(), delimiter=separator, lineterminator=ending).writerows(rows)
    return file.getvalue()


def workbook(rows):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def xml(rows, item="item", root='<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>'):
    shipping = "<g:shipping><g:price>4.95 EUR</g:price></g:shipping>"
    tags = [name.replace(" ", "_") for name in rows[0]]
    items = (
        "".join(f"<g:{tag}><![CDATA[{value}]]></g:{tag}>" for tag, value in zip(tags, row, strict=True))
        for row in rows[1:]
    )
    return f"{root}{''.join(f'<{item}>{shipping}{one}</{item}>' for one in items)}</channel></rss>"


SAVED = {
    "plain.csv": lambda rows: delimited(rows).encode(),
    "excel.csv": lambda rows: delimited(rows, ";", "\r\n").encode("cp1252"),
    "mark.csv": lambda rows: delimited([["Products"], [], *rows], ",", "\r\n").encode("utf-8-sig"),
    "unicode.txt": lambda rows: delimited(rows, "\t", "\r\n").encode("utf-16"),
    "packed.tsv.gz": lambda rows: gzip.compress(delimited(rows, "\t").encode()),
    "book.xlsx": workbook,
}


def imported(folder, name, body, **options):
    (path := folder / name).write_bytes(body if isinstance(body, bytes) else body.encode())
    done = suchlike.import_catalogue(path, pack="product", **options)
    return done, {item.fields["title"]: item.offers[0] for item in suchlike.search_catalogue()}


def check_the_shop(offers):
    hat, mug = offers.pop("Mütze für Brüder"), offers.pop("Größere Tasse")
    assert (hat.price, hat.currency, hat.fields["list_price"], hat.fields["sku"]) == (
        "21.00",
        "EUR",
        "25.00",
        "H-L",
    )
    assert [list(variant.values()) for variant in hat.fields["variants"]] == [
        ["H-S", None, "19.00", "OutOfStock", "S"],
        ["H-L", "4006381333931", "21.00", "InStock", "L"],
    ]
    assert (mug.price, mug.fields["list_price"], mug.fields["availability"], offers) == (
        "7.50",
        None,
        "InStock",
        {},
    )
    return hat.url


@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize(
    ("rows", "path", "skipped"),
    [(SHOPIFY, "/products/hat", 2), (WOOCOMMERCE, "/?p=11", 1), (MERCHANT, "/hat", 0)],
    ids=["shopify", "woocommerce", "merchant"],
)
def test_an_export_imports_however_it_was_saved(tmp_path, name, rows, path, skipped):
    done, offers = imported(tmp_path, name, SAVED[name](rows), shop="shop.example/", currency="EUR")
    assert (done.offers, done.skipped, len(done.faults)) == (2, skipped, skipped)
    assert check_the_shop(offers) == SHOP + path


def test_shopifys_newer_headings(tmp_path):
    header = [
        "URL handle",
        "Title",
        "Description",
        "Vendor",
        "Type",
        "Published on online store",
        "Option1 value",
        "SKU",
    ]
    header += ["Inventory tracker", "Inventory quantity", "Continue selling when out of stock", "Price"]
    header += ["Compare-at price", "Variant Barcodes", "Product image URL", "Status"]
    body = delimited([header, *SHOPIFY[1:]]).replace("'4006381333931", "ean:4006381333931; upc:036000291452")
    check_the_shop(imported(tmp_path, "a.csv", body, shop=SHOP, currency="EUR")[1])


@pytest.mark.parametrize("save", [str.encode, lambda body: gzip.compress(body.encode("utf-16"))])
@pytest.mark.parametrize("item", ["item", "entry"])
def test_a_merchant_feed_in_xml(tmp_path, save, item):
    check_the_shop(imported(tmp_path, "feed.xml", save('\n<?xml version="1.0"?>' + xml(MERCHANT, item)))[1])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (xml(MERCHANT)[:-30].encode(), "not whole XML"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml(MERCHANT).encode(), "declares XML entities"),
        (gzip.compress(delimited(MERCHANT).encode())[:-9], "unfinished gzip"),
        (delimited(SHOPIFY).encode(), "--shop"),
    ],
    ids=["cut", "entities", "gzip", "no shop"],
)
def test_a_file_that_cannot_be_read_whole_stores_nothing(tmp_path, body, said):
    with pytest.raises(suchlike.UsageError, match=said):
        imported(tmp_path, "feed", body)
    assert suchlike.search_catalogue() == []


def test_the_command_takes_the_shop_and_says_that_a_currency_is_lacking(tmp_path):
    (path := tmp_path / "a.csv").write_text(delimited(SHOPIFY))
    said = command("catalogue", "import", path, "--pack", "product", "--shop", SHOP).stderr
    assert "does not publish" in said and "without a currency: 2" in said


def lamps(column, values):
    rows = ([f"{SHOP}/{n}", f"Lamp {n}", value] for n, value in enumerate(values))
    return delimited([["url", "title", column], *rows])


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["1\xa0219,90", "1\u202f219,90 €"], [("1219.90", None), ("1219.90", "EUR")]),
        (["15.00 PEN", "KES 1,500"], [("15.00", "PEN"), ("1500.00", "KES")]),
        (["1.299", "4,50"], [("1299.00", None), ("4.50", None)]),
        (["1.299", "4.50"], [("1.299", None), ("4.50", None)]),
        (["4", "1.299"], [("4.00", None)]),
    ],
)
def test_prices_as_people_write_them(tmp_path, written, read):
    done, offers = imported(tmp_path, "a.csv", lamps("price", written))
    assert [(offers[title].price, offers[title].currency) for title in sorted(offers)] == read
    assert all("decimals or thousands" in fault for fault in done.faults)


def test_times_as_spreadsheets_save_them(tmp_path):
    days = ["2026/3/4", "04.03.2026", "4 Mar 2026", "4-Mar-26", "46085", "3/4/2026", "2026年3月4日"]
    evenings = [
        "2026/3/14 18:00",
        "3/14/26 6:00 PM",
        "46095.75",
        "2026/3/14 下午 6:00",
        "2026-03-14 19:00:00 +0100",
    ]
    offers = imported(tmp_path, "a.csv", lamps("seen", days + evenings))[1]
    seen = [offers[f"Lamp {n}"].seen[:16] for n in range(len(offers))]
    assert seen == ["2026-03-04T00:00"] * len(days) + ["2026-03-14T18:00"] * len(evenings)


def test_a_date_that_could_be_either_is_named(tmp_path):
    done, _ = imported(tmp_path, "a.csv", lamps("seen", ["3/4/2026", "4/4/2026"]))
    assert (done.offers, "its day or its month" in done.faults[0]) == (1, True)


def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 2**14)
    monkeypatch.setattr(importing, "BATCH", 20)
    peaks = []
    for count in (20, 300, 900):
        rows = ([f"{SHOP}/{count}/{n}", f"Lampe {count}x{n}", "ü" + "x " * 2000] for n in range(count))
        (path := tmp_path / "a.csv").write_text(delimited([["url", "title", "notes"], *rows]), "utf-8-sig")
        tracemalloc.start()
        assert suchlike.import_catalogue(path, pack="product").offers == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < path.stat().st_size / 3


def offers_in(folder, content, **options):
    (path := folder / "feed.csv").write_text(content)
    imported = suchlike.import_catalogue(path, pack="product", **options)
    return imported, {item.fields["title"]: item.offers[0] for item in suchlike.search_catalogue()}


def test_other_prices_tell_the_decimal_mark_beside_a_currency_code(tmp_path):
    _, offers = offers_in(tmp_path, f"title,link,price\nOil,{SHOP}/a,1.299 EUR\nTea,{SHOP}/b,5.50 EUR\n")
    assert offers["Oil"].price == "1.299"


@pytest.mark.parametrize(("end", "price"), [("", "4.00"), ("T00:00Z", "9.00"), ("T08:00+0800", "9.00")])
def test_only_a_bare_date_ends_a_sale_with_its_day(tmp_path, end, price):
    header = "title,link,price,sale_price,sale_price_effective_date,seen"
    row = f"Tea,{SHOP}/a,9.00 USD,4.00 USD,2024-01-01/2024-02-01{end},2024-02-01T09:00Z"
    assert offers_in(tmp_path, f"{header}\n{row}\n")[1]["Tea"].price == price


def test_products_whose_names_give_one_address_are_not_merged(tmp_path):
    content = "Type,SKU,Name,Regular price\nsimple,a,C++ Book,10\nsimple,b,C# Book,20\n"
    imported, offers = offers_in(tmp_path, content, shop=SHOP)
    assert list(offers) == ["C++ Book"] and "Line 3 is skipped: another product" in imported.faults[0]


def test_variants_without_options_go_by_what_sets_them_apart(tmp_path):
    rows = f"Phone 64GB,{SHOP}/a,100 USD,used\nPhone 256GB,{SHOP}/a,200 USD,new\n"
    (offer,) = offers_in(tmp_path, f"title,link,price,condition\n{rows}")[1].values()
    assert [one["name"] for one in offer.fields["variants"]] == ["Phone 64GB / used", "Phone 256GB / new"]
