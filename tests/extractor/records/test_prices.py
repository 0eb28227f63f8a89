import pytest

from extractor.linear import chance, log_odds, models_in
from extractor.parsed import ParsedPage
from extractor.records.reading import read
from extractor.records.scanning import ScannedPage
from extractor.records.scorer import WEIGHTS_FILE
from tests.extractor.records.reading import BUY, KITS, linked_data, record, records
from tests.shops import page

TITLES = ["When Harlie was one", "The way it was", "Was ist Kunst", "Canvas bag", "Game over", "期权定价"]


def prices(found):
    return found.get("current_price"), found.get("list_price")


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("price", ["<p>$7.99</p>", '<span class="price">$7.99</span>'])
def test_a_word_of_the_title_is_no_label_of_the_price(title, price):
    assert prices(record(price + BUY, title=title)) == ("7.99", None)


@pytest.mark.parametrize(
    "card",
    [
        '<div><h3>{}</h3><p class="price">$7.99</p></div>',
        '<li><a href="/b/{1}">{0}</a> <span>$7.99</span></li>',
        '<li><a href="/b/{1}"><h3>{0}</h3><span>$7.99</span></a></li>',
        '<tr><td><a href="/b/{1}">{0}</a><td>$7.99',
        '<tr><td class="title">{}<td>$7.99',
    ],
)
def test_nor_is_it_in_a_list(card):
    cards = "".join(map(card.format, TITLES, range(len(TITLES))))
    found = records(page(f"<table>{cards}</table>" if "<tr>" in card else f"<div>{cards}</div>"), "book")
    assert [(one["title"], *prices(one)) for one in found] == [(title, "7.99", None) for title in TITLES]


def test_nor_in_a_bare_table():
    rows = "".join(f"<tr><td>{title}<td>$7.99" for title in TITLES[:5])
    assert list(map(prices, records(page(f"<table>{rows}</table>")))) == [("7.99", None)] * 5


@pytest.mark.parametrize(
    "said",
    [
        "<p>券后 ￥341 优惠前 ￥388</p>",
        "<p><i>券后</i><i>￥</i><i>341</i> <i>优惠前</i><i>￥</i><i>388</i></p>",
        "<div><div>店铺优惠后</div><div>¥341</div></div><div><div>优惠前</div><div>¥388</div></div>",
        "<p>到手价 ￥341</p><p>划线价 ￥388</p><p>领券 ￥20</p>",
        "<p>日常价：388元 秒杀价：341元</p>",
        "<p>券前价￥388 券后价￥341</p>",
        "<p>Was ¥388, now ¥341</p>",
        "<p>It was ¥388</p><p>Now ¥341</p>",
        "<h4>Was</h4><p>¥388</p><h4>Now</h4><p>¥341</p>",
    ],
)
def test_the_price_before_and_after_a_discount(said):
    assert prices(record(said + BUY, language="zh")) == ("341.00", "388.00")


@pytest.mark.parametrize("tag", ["data", "meter"])
def test_microdata_may_stand_in_a_value_attribute(tag):
    said = {"price": ("12.50", "Twelve fifty"), "sku": ("RT-9", "Ask us"), "gtin8": ("96385074", "")}
    own = "".join(f'<{tag} itemprop="{name}" value="{v}">{text}</{tag}>' for name, (v, text) in said.items())
    name = '<meta itemprop="name" content="Ridge Tent">'
    found = record(f'<div itemscope itemtype="https://schema.org/Product">{name}{own}</div>')
    assert [found[name] for name in ("current_price", "sku", "gtin")] == ["12.50", "RT-9", "96385074"]


@pytest.mark.parametrize(
    ("declared", "sku"),
    [("woo-beanie", "woo-beanie"), ("beanie", "beanie"), ("B-1 red", "B-1 red"), (7, "7"), ("n/a", None)],
)
def test_a_declared_sku_need_not_look_like_one(declared, sku):
    said = {"@type": "Product", "name": "Ridge Tent", "sku": declared, "offers": {"price": 5}}
    assert record(linked_data(said)).get("sku") == sku


@pytest.mark.parametrize(("said", "sku"), [("woo-beanie", "woo-beanie"), ("in 1999", None), ("none", None)])
def test_a_labelled_sku_must(said, sku):
    assert record(f"<p>$5.00</p><p>SKU: <span>{said}</span></p>{BUY}").get("sku") == sku


def cards(price):
    card = '<li class="card"><img src="t.png"><h3><a href="/p/{0}">Ridge Tent {0}</a></h3>' + price + "</li>"
    return f"<h1>Tents</h1><ul>{''.join(map(card.format, range(4)))}</ul>"


@pytest.mark.parametrize(
    ("price", "wanted"),
    [
        ("<p>£1{0}.00 ex. VAT</p><p>£2{0}.00 inc. VAT</p>", ("20.00", None)),
        ("<p>£1{0}.00 ex. VAT</p>", ("10.00", None)),
        ('<div class="price">£5.00 voucher<br>£1{0}.00</div>', ("10.00", None)),
        ('<a href="/p/{0}">£1{0}.00</a>', ("10.00", None)),
        ("<p><del>£3{0}.00</del> <b>£1{0}.00</b></p>", ("10.00", "30.00")),
        ('<p class="price">£1{0}.00</p><p>Gift box</p><p class="price">£4.00</p>', ("10.00", None)),
    ],
)
def test_a_cards_prices_are_read_as_a_pages_are(price, wanted):
    first = records(cards(price))[0]
    assert (first["current_price"], first.get("list_price")) == wanted


def test_a_price_is_as_sure_in_a_list_as_its_features_make_it():
    compiled, page = KITS["product"], ParsedPage(cards('<p class="price">£1{0}.00</p>'))
    (price,) = read(compiled, page, "")[0].slots["current_price"]
    odds = log_odds({"amount": 1, "called_price": 1, "leads": 1}, models_in(WEIGHTS_FILE)["values"])
    assert price.confidence == pytest.approx(chance(odds), abs=0.01)


def test_the_number_that_ends_a_linked_name_is_no_price():
    def amounts(price):
        html = page(f'<a href="/p/4">玫瑰花束4</a> <b>{price}</b> 元', "鲜花", language="zh")
        return [one.money.value for one in ScannedPage(KITS["product"], ParsedPage(html), "").prices.amounts]

    assert (amounts("<script>write(price)</script>"), amounts("128")) == ([], ["128.00"])


def test_the_number_that_ends_a_name_is_no_price_where_a_script_was_to_write_one():
    def amounts(price):
        html = page(f"<p>鲜花礼盒3 <b>{price}</b> 元</p>", "鲜花", language="zh")
        return [one.money.value for one in ScannedPage(KITS["product"], ParsedPage(html), "").prices.amounts]

    assert (amounts("<script>write(price)</script>"), amounts("128")) == ([], ["128.00"])


@pytest.mark.parametrize("gift", ["赠品价值850元", "Free gift worth $85.00"])
def test_what_a_gift_is_worth_is_no_price(gift):
    assert records(page(f"<main><h1>Spring offer</h1><p>{gift}</p></main>", "Spring offer")) == []


def test_a_portals_box_for_one_product_does_not_hide_its_list():
    phones = "".join(
        f'<li><a href="/m/{n}"><img src="{n}.jpg"></a><h3>星河{name}</h3><p>售价：{n}999元</p></li>'
        for n, name in enumerate(["青春版", "旗舰版", "折叠屏", "影像版", "电竞版"], 1)
    )
    box = "<div><h2>免费试用智能电视</h2><p>数量：5台</p><p>价格：¥6999</p><a href='/try'>立即申请</a></div>"
    found = records(page(f"{box}<div><ul>{phones}</ul></div>", "手机频道", language="zh"))
    assert [one["current_price"] for one in found] == [f"{n}999.00" for n in range(1, 6)]
