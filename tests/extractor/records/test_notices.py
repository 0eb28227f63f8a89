import pytest

from extractor.parsed import ParsedPage
from extractor.records.notices import notice_as_title, notice_of, withdrawal_in

FRAME = "<header><nav><a href='/'>Home</a></nav></header><main>{}</main><footer>Page not found?</footer>"


@pytest.mark.parametrize(
    ("body", "notice"),
    [
        ("<h1>Are you a robot?</h1>", "blocked"),
        ("<p>网站正在维护，请稍后访问</p>", "blocked"),
        ("<h1>404</h1>", "gone"),
        ("<h1>Oak Table</h1><p>We no longer sell this table.</p>", "gone"),
        ("<h1>Eichentisch</h1><p>Dieser Artikel ist leider nicht mehr verfügbar.</p>", "gone"),
        ("<p>Oak Table has now been discontinued.</p>", "gone"),
        ("<p>If you are after the Oak Table, this product isn't available anymore.</p>", "gone"),
        ("<p>This item is sold out and no longer available.</p>", "gone"),
        ("<p>若水茶壶 商品已下架请选购其他商品，请稍后再试</p>", "gone"),
        ("<h1>橡木桌</h1><p>已下架</p>", "gone"),
        ("<h1>Oak Table</h1><p>The walnut colour is no longer available.</p>", ""),
        ("<h1>Fatal error</h1><p>Fatal error: class Cart not found. Table shop.goods doesn't exist.</p>", ""),
        ("<p>Your session is no longer available.</p>", ""),
        ("<h1>Tents</h1><p>No products found.</p>", "empty"),
        ("<h1>Bike maintenance</h1><p>Oil the chain.</p>", ""),
        ("<h1>Oak Table</h1><p>This item is no longer available in blue.</p>", ""),
        ("<h1>Oak Table</h1><p>This product replaces the Mk I, which has been discontinued.</p>", ""),
        ("<h1>Oak Table</h1><p>If this item is discontinued we will refund you.</p>", ""),
        ("<h1>Oak Table</h1><p>This product is no longer available with those options.</p>", ""),
        ("<h1>橡木桌</h1><p>商品售完即下架</p><p>本产品不存在质量问题不予退换</p>", ""),
        ("<h1>橡木桌</h1><p>您查看的宝贝不存在或已下架</p>", "gone"),
        ("<h1>系统繁忙</h1><p>页面不存在或服务暂时不可用，请稍后再试</p>", "blocked"),
        ('<h1>Oak Table</h1><p hidden>This item is no longer available.</p><p class="d-none">0 results', ""),
        ("<h1>Our history</h1><p>We were closed for maintenance in 1999. " + "Then we opened. " * 60, ""),
    ],
)
def test_what_a_page_says(body, notice):
    assert notice_of(ParsedPage(FRAME.format(body))) == notice


def test_a_cards_badge_is_not_its_lists():
    assert not notice_of(
        ParsedPage("<h1>Tents</h1><ul><li>Dome <b>Discontinued</b> $5</ul>"), ["Dome Discontinued $5"]
    )


def test_goods_may_have_a_notices_words():
    goods = [
        "Maintenance Kit",
        "Are You a Robot? T-shirt",
        "Access Denied: A Novel",
        "Not Found Records Vol. 2",
    ]
    assert not any(map(notice_as_title, goods))
    assert list(map(notice_as_title, ["Sorry, product not found", "We'll be back"])) == ["gone", "blocked"]
    reviews = "<p>Sturdy.</p>" * 20 + "<p>A pity that this model has been discontinued.</p>"
    assert not withdrawal_in(ParsedPage(f"<h1>Oak Table</h1><p>$20</p>{reviews}"))
