import math

import pytest

import suchlike
from extractor.linear import models_in
from extractor.parsed import ParsedPage
from extractor.records.candidates import Candidate, Draft
from extractor.records.pack import pack_of
from extractor.records.reading import read, weighed
from extractor.records.scanning import CompiledPack
from extractor.records.scorer import MEANINGS, WEIGHTS_FILE
from ranker.records.templates import Templates
from tests.shops import isbn, page

BUY = "<button>Add to basket</button>"
PRICE = '<div class="price">€50.00</div>'
KITS = {name: CompiledPack(pack_of(name)) for name in ("book", "product")}


def fields(body, kit=KITS["product"], title="Desk Lamp"):
    drafts = read(kit, ParsedPage(page(f"<h1>{title}</h1>{body}", title)), "")
    return {n: one.value for d in drafts for n, one in Templates(kit.pack).chosen("", d).items()}


def test_every_sign_has_a_weight_and_a_meaning():
    assert models_in(WEIGHTS_FILE)["values"].keys() == MEANINGS.keys()


@pytest.mark.parametrize(
    "other",
    [
        '<p class="price">€41.32 excl. VAT</p>',
        '<p>Financing from <b class="price">€4.50</b> monthly</p>',
        '<p>Prix adhérent : <span class="price">€45.00</span></p>',
        "<p><span>1 l = €100.00</span></p>",
        '<label><input type="checkbox"> Spare bulb <span class="price">€6.00</span></label>',
        "<p>Free delivery with <b>€80</b> orders</p>",
    ],
)
@pytest.mark.parametrize("order", ["{0}{1}", "{1}{0}"])
def test_the_price_is_what_anyone_pays_for_the_thing(other, order):
    found = fields(order.format(other, PRICE) + BUY)
    assert (found["current_price"], found.get("list_price")) == ("50.00", None)


@pytest.mark.parametrize("name", ["gold-price", "price-holder", "supermarket-price"])
def test_a_class_is_read_by_whole_words(name):
    found = fields(f'<div class="{name}">€50.00</div><p>Fitting: <span>€9.00</span></p>{BUY}')
    assert (found["current_price"], found.get("list_price")) == ("50.00", None)


def test_the_earlier_price_of_another_offer_is_not_the_list_price():
    assert "list_price" not in fields(f"{PRICE}{BUY}<p>Twin pack</p><p><s>€100.00</s> €90.00</p>")


@pytest.mark.parametrize(
    ("said", "stock"),
    [
        ("", None),
        (BUY, "InStock"),
        ('<button data-form="add-to-cart">Add to wish list</button>', None),
        ('<input type="submit" value="In den Warenkorb">', "InStock"),
        (f'<div style="display:none">{BUY}</div>', None),
        ("<button disabled>Add to basket</button>", "OutOfStock"),
        ("<button>Notify me when available</button>", "OutOfStock"),
        ("<p>Binnenkort weer op voorraad</p>", "OutOfStock"),
        ('<p class="out-of-stock">Hakuna</p>', "OutOfStock"),
        (f'<ul class="sizes"><li>S <i>Sold out</i><li>M</ul>{BUY}', "InStock"),
    ],
)
def test_stock_is_said_or_shown_and_never_assumed(said, stock):
    assert fields(PRICE + said).get("availability") == stock


def test_a_pack_of_ones_own_may_still_assume():
    own = {"name": "mine", "extends": "product", "fields": {"availability": {"assume": "InStock"}}}
    assert fields(PRICE, CompiledPack(pack_of(own)))["availability"] == "InStock"


@pytest.mark.parametrize("title", ["404 Not Found", "Versand und Zahlung", "Shipping rates"])
def test_errors_and_terms_of_delivery_have_no_record(title):
    assert fields("<p>Price: €4.95</p>", title=title) == {}


def test_a_library_record():
    rows = {"Title/Author": "Salt roads / Ann Reed", "Imprint": "Leeds : Moor House, 2016", "ISBN": isbn(1)}
    table = "".join(f"<tr><th>{label}<td>{value}" for label, value in rows.items())
    found = fields(f"<table>{table}</table>", KITS["book"], "Record details")
    assert list(found.values())[:4] == ["Salt roads", ["Ann Reed"], "Moor House", "2016"]


@pytest.mark.parametrize(
    "row",
    [
        "<p><b>{}:</b> {}</p>",
        "<dl><dt>{}</dt><dd>{}</dd></dl>",
        "<aside><h4>{}</h4><a href=/x>{}</a></aside>",
        "<div><span>{}</span> <span>{}</span></div>",
    ],
)
def test_labelled_values_of_ones_own_pack_come_out_far_down_a_page(row):
    kinds = {"director": "people", "released": "date", "runtime": "number", "studio": "text"}
    own = {"title": {"layout": "title"}} | {n: {"kind": kind, "labels": [n]} for n, kind in kinds.items()}
    rows = "".join(map(row.format, kinds, ["Ann Reed", "4 March 2015", "112 min", "Moor Films"]))
    html = page(f"<h1>Salt Roads</h1>{'<p>Words of the plot.</p>' * 200}{rows}", "Salt Roads")
    (draft,) = read(CompiledPack(pack := pack_of({"name": "film", "fields": own})), ParsedPage(html), "")
    found = [one.value for one in Templates(pack).chosen("", draft).values()]
    assert found == ["Salt Roads", ["Ann Reed"], "2015-03-04", "112", "Moor Films"]


def test_the_features_of_a_value_add_up_to_its_confidence():
    html = page(f"<h1>Desk Lamp</h1><p>Shipping: €4.00</p>{PRICE}{BUY}", "Desk Lamp")
    chosen, rejected = weighed(KITS["product"], ParsedPage(html), "")["current_price"]
    odds = sum(given for _, given in chosen.features)
    assert chosen.confidence == pytest.approx(1 / (1 + math.exp(-odds)), abs=0.02)
    assert rejected.value == "4.00"
    assert dict(rejected.features)[MEANINGS["charge"]] < 0
    (record,) = suchlike.extract(html=html, pack="product").records
    assert record.evidence["current_price"].confidence == round(chosen.confidence, 2)


def test_sure_pages_show_where_a_field_stands_on_the_others():
    def draft(*found):
        return Draft(
            {"publisher": [Candidate(name, name, "rule", sure, 5, place=at) for name, sure, at in found]}
        )

    templates = Templates(KITS["book"].pack)
    unsure = draft(("Gift ideas", 0.3, 1), ("Moor House", 0.2, 2))
    for one in (draft(("Ash Press", 0.9, 2)), draft(("Elm Press", 0.9, 2)), unsure):
        templates.learn("shop", one)
    assert templates.chosen("shop", unsure)["publisher"].value == "Moor House"
    assert templates.chosen("another", unsure)["publisher"].value == "Gift ideas"


@pytest.mark.parametrize(
    ("sign", "stock"),
    [
        ('<a href="/mail/7">Contact the seller</a>', "InStock"),
        ("<button>Zum Shop</button>", "InStock"),
        ("<p>Dispatched within 2-3 working days</p>", "InStock"),
        ("""<a href="javascript:buyItem(7)"><img src="b.gif"></a>""", "InStock"),
        ("<p>Sold out</p><button>Contact seller</button><p>Ships in 2 days</p>", "OutOfStock"),
        ("<p>Never contact the seller by wire</p>", None),
        ("<b>Buy now</b>" + '<div><a href="/h">Help</a></div>' * 4, None),
        ("<button disabled>Make an offer</button>", None),
        ("<h2>Opinions</h2><p>Ann</p><p>Bright.</p><button>Reply</button>", None),
        ("<ul>" + '<li><a href="/h">Help</a></li>' * 5 + '<li><a href="/b">Buy now</a></li></ul>', None),
    ],
)
def test_stock_without_a_basket(sign, stock):
    found = fields(PRICE + sign)
    assert (found["current_price"], found.get("availability")) == ("50.00", stock)


def test_a_price_left_in_the_scripts_of_a_sold_out_page_is_not_asked():
    body = '<p>SKU: DL-204</p><script>var seen = {"name": "Desk Lamp", "price": "33.50"};</script>'
    assert fields(body)["current_price"] == "33.50"
    assert "current_price" not in fields("<p>Sold out</p>" + body)
