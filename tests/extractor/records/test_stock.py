import pytest

from extractor.records.candidates import Candidate, Draft
from ranker.records.templates import Templates
from tests.extractor.records.reading import BUY, KITS, linked_data, record, records
from tests.shops import page

PRICE = '<p class="price">$50.00</p>'
DECLARED = linked_data(
    {"@type": "Product", "name": "Ridge Tent", "offers": {"price": 50, "availability": "InStock"}}
)
PRICE_BADGE = '<span class="badge price__badge-sold-out">Sold out</span>'


def stock(body, **more):
    return record(PRICE + body, **more).get("availability")


@pytest.mark.parametrize(
    "said",
    [
        "<ul><li>Product Code: R-2</li><li>Availability: Out Of Stock</li></ul>",
        '<div class="description"><span>Availability:</span> Out Of Stock<br></div>',
        "<table><tr><th>Availability<td>Sold out</table>",
        "<p>Availability: Out of stock (expected in May)</p>",
        '<p class="availability out-of-stock">Availability: <span>Out of stock</span></p>',
        '<div class="stock unavailable" title="Availability"><span>Out of stock</span></div>',
        '<span id="product-availability"><i class="material-icons">block</i> Out-of-Stock</span>',
        '<p class="alert">This product is currently out of stock and unavailable.</p>',
        "<p>Sold out</p>",
        "<p>Stock: 0</p>",
        "<p>Availability: 0 in stock</p>",
        "<p>In stock: 0</p>",
        "<table><tr><th>In stock<td>No</table>",
        "<p>We are sorry, but this product is out of stock, and we do not know when it is due to return.</p>",
        '<p class="stock">0 in stock</p>',
        "<li>Verfügbarkeit: Nicht auf Lager</li>",
        "<li>Наличие: Нет в наличии</li>",
        "<li>库存状态： 缺货</li>",
        "<p>库存：0件</p>",
        '<div class="itemover-tip">该商品已下柜，欢迎挑选其他商品！</div>',
        '<p class="tb-hint"><strong>此宝贝已下架</strong></p>',
    ],
)
@pytest.mark.parametrize("button", ["", BUY, '<input type="button" value="Add to Cart" id="button-cart">'])
def test_what_the_page_says_of_its_thing_outweighs_an_enabled_button(said, button):
    assert stock(said + button) == "OutOfStock"


def test_a_labelled_statement_outweighs_stale_metadata_too():
    assert stock(f"<p>Availability: Out Of Stock</p>{BUY}{DECLARED}") == "OutOfStock"


def test_an_unlabelled_one_against_both_leaves_the_stock_unknown():
    assert stock(f"<p>This product is sold out.</p>{BUY}{DECLARED}") is None


@pytest.mark.parametrize(
    "said",
    [
        '<div class="note-3">Sold out</div>',
        '<div class="mark sold-out">Coming soon!</div>',
        "<p>Green is sold out</p>",
        "<p>This item is not available for export.</p>",
    ],
)
def test_a_notice_that_may_be_hidden_or_partial_leaves_the_stock_unknown(said):
    assert stock(said + BUY) is None
    assert stock(said + BUY + DECLARED) == "InStock"
    assert stock(f"{said}<p>In stock</p>{BUY}") == "InStock"


@pytest.mark.parametrize(
    "furniture",
    [
        '<header><a class="btn-cart" href="/basket">Basket</a></header>',
        '<div class="top"><button class="button-cart">Basket</button></div>',
        '<div><a class="btn btn-cart" href="/c"><img src="c.png"></a></div>',
        '<div id="cart"><button class="btn-cart">2 item(s) - $0.00</button></div>',
        '<div id="top"><a class="add-to-cart" href="/basket">Basket</a></div>',
        '<header><a href="/shop">Buy now</a></header>',
        '<nav aria-label="Shortcuts menu"><ul><li><a role="link">Add to cart</a></li></ul></nav>',
        "<div><h2>Keys</h2><ul><li><button>Add to cart <span>shift + alt + K</span></button></ul></div>",
        "<dl><dt>Add to cart</dt><dd><kbd>K</kbd></dd></dl>",
        '<div class="modal"><button>Add to cart</button></div>',
        "<p>Added to cart</p><p>Could not add to cart.</p>",
    ],
)
@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("", None),
        ("<p>Unavailable</p>", "OutOfStock"),
        ('<span class="a-size-medium">Currently unavailable.</span>', "OutOfStock"),
    ],
)
def test_the_shops_furniture_is_no_buy_button(furniture, said, value):
    assert stock(said, above=furniture) == value


@pytest.mark.parametrize(
    ("button", "value"),
    [
        (f"<aside>{BUY}</aside>", "InStock"),
        (f'<div class="product-sidebar">{BUY}</div>', "InStock"),
        ('<button class="btn-cart"><img src="c.png"></button>', "InStock"),
        ('<a class="btn-cart" href="/cart">View cart</a>', None),
        ('<input type="submit" class="add-to-cart" value="Sold out">', "OutOfStock"),
        ('<button class="add-to-cart">Unavailable</button>', "OutOfStock"),
        ('<a class="add-to-cart" href="#">Sold out</a>', "OutOfStock"),
        ('<a class="btn-special1 btn-disable" href="#none">加入购物车</a>', "OutOfStock"),
        ('<button aria-disabled="false" data-disabled="false">Add to cart</button>', "InStock"),
    ],
)
def test_a_button_shows_stock_by_its_words_and_its_state(button, value):
    assert stock(button) == value


@pytest.mark.parametrize(
    "said",
    [
        "<p>© Ridge. All rights reserved.</p>",
        "<p>Image not available</p>",
        "<p>Cash on delivery not available</p>",
        "<table><tr><th>Weight<td>Not available</table>",
        "<p>Pickup currently unavailable at Leeds</p>",
        "<p><b>Click and collect:</b> Unavailable</p>",
        "<p>Not available in stores</p>",
        "<p>Almost sold out!</p>",
        "<p>售完即止</p>",
        "<ul><li>S <i>Sold out</i><li>M</ul>",
        "<p>Is discontinued by manufacturer: No</p>",
        "<p>If an item is out of stock, we will call you.</p>",
        "<p>Disponible en varios colores</p>",
        f"<div>{PRICE_BADGE}</div>",
    ],
)
def test_what_is_said_of_something_else_says_nothing(said):
    assert (stock(said), stock(said + BUY)) == (None, "InStock")


def test_an_accessorys_stock_is_not_the_records():
    pegs = "<div><h2>Pegs</h2><p>$3.00</p>{}</div>"
    assert stock("<p>Out of stock</p>" + pegs.format(f"<p>In stock</p>{BUY}")) != "InStock"
    assert stock(BUY + pegs.format("<p>Out of stock</p>")) != "OutOfStock"


def test_a_list_is_read_with_the_same_care():
    notes = {
        "<p>In stock</p>": "InStock",
        "<p>Preorder now</p>": "InStock",
        "<p>Back in stock soon</p>": "OutOfStock",
        '<p style="display:none">Sold out</p>': None,
        "<p>Image not available</p>": None,
        f"<p>{PRICE_BADGE}</p>": None,
        f'<p class="price--sold-out">{PRICE_BADGE}</p>': "OutOfStock",
    }
    cards = (f'<li><h3><a href="/{n}">Tent no. {n}</a></h3>{PRICE}{note}' for n, note in enumerate(notes))
    found = records(page(f"<ul>{''.join(cards)}</ul>"))
    assert [one.get("availability") for one in found] == list(notes.values())


def test_the_sites_other_pages_do_not_settle_a_doubt_about_stock():
    def draft(title, sure):
        button = Candidate("InStock", "Add to cart", "layout", sure, 5, place=1)
        return Draft({"title": [Candidate(title, title, "layout", 0.9)], "availability": [button]})

    templates = Templates(KITS["product"].pack)
    for title in "ABC":
        templates.learn("shop", draft(title, 0.85))
    assert "availability" not in templates.chosen("shop", draft("D", 0.1))


@pytest.mark.parametrize("said", ["Expected in stock on 3 March", "有货时通知我", "非现货，预计30天"])
def test_stock_that_is_yet_to_come_is_none(said):
    assert stock(f"<p>{said}</p>") == "OutOfStock"


@pytest.mark.parametrize("said", ["缺货登记", "本商品不支持无货退款"])
def test_a_service_for_the_day_it_sells_out_says_nothing(said):
    assert stock(f"{BUY}<p>{said}</p>") == "InStock"
