from unittest.mock import patch

import pytest

from extractor.markup import parse
from extractor.shells import is_shell

APP = '<script src="/app.js"></script>'
MENU = "".join(f'<li><a href="/{n}">Department {n}</a></li>' for n in range(30))
FRAMED = f"<header><nav><ul>{MENU}</ul></nav></header>{{}}<footer><ul>{MENU}</ul></footer>{APP}"


@pytest.mark.parametrize(
    "markup",
    [
        f"<noscript>Turn on JavaScript.</noscript>{APP}",
        FRAMED.format('<h1>Tents</h1><div id="root">Loading…</div>'),
        FRAMED.format("<shop-root></shop-root>"),
        FRAMED.format('<main></main><script>env = {"locales": ["en", "de", "fr", "it", "es"]}</script>'),
        FRAMED.format('<main></main><script>words = {"title": "Title", "price": "Price"}</script>'),
    ],
)
def test_a_shell(markup):
    assert is_shell(markup)


@pytest.mark.parametrize(
    "markup",
    [
        '<div id="root"></div>',
        '<div id="root"></div><script type="application/json">{}</script>',
        FRAMED.format("<h1>Nothing was found</h1>"),
        FRAMED.format('<h1>Tents</h1><div class="grid"></div><p>No products found</p>'),
        FRAMED.format('<h1>Tent</h1><b>$49.95</b><div id="reviews"></div>'),
        FRAMED.format('<ul><li>Mars<li>Venus</ul><div id="advert"></div>'),
        FRAMED.format('<main></main><script>state = {product: {name: "Tent", price: 49.95}}</script>'),
        FRAMED.format('<main></main><script>all = ["Mars", "Venus", "Earth", "Saturn", "Uranus"]</script>'),
    ],
)
def test_not_a_shell(markup):
    assert not is_shell(markup)


def test_an_ordinary_page_is_ruled_out_by_its_start():
    markup = FRAMED.format("<h1>Tents</h1>" + "<div>A tent</div>" * 5000)
    with patch("extractor.page.parse", wraps=parse) as parsed:
        assert not is_shell(markup)
    assert sum(len(call.args[0]) for call in parsed.call_args_list) < len(markup) / 5


@pytest.mark.parametrize(
    "long", [f"<nav><h1>Shop</h1>{MENU * 20}</nav>", f"<script>'<body>{MENU * 20}'</script>"]
)
def test_a_shell_whose_start_is_cut_within_a_menu_or_a_script(long):
    assert is_shell(f'{long}<div id="root"></div>{APP}')
