import pytest

from extractor.parsed import ParsedPage

GOODS = "<p>Tent</p>" * 9


def is_content(markup):
    page = ParsedPage(markup + GOODS)
    return "Here" in page.texts(page.content)


@pytest.mark.parametrize(
    "markup",
    [
        "<nav><a>Here</a></nav>",
        "<div><header>Here</header></div>",
        '<div role="contentinfo">Here</div>',
        '<div class="wide footer">Here</div>',
        '<div id="cookie-law">Here</div>',
        '<div class="modal fade">Here</div>',
        "<form><header>Here</header>" + GOODS * 3 + "</form>",
    ],
)
def test_furniture(markup):
    assert not is_content(markup)


@pytest.mark.parametrize(
    "markup",
    [
        '<nav class="pagination"><a>Here</a></nav>',
        "<article><header>Here</header></article>",
        '<ul><li><div class="footer">Here</div></li></ul>',
        '<div><div><div><div class="header">Here</div></div></div></div>',
        '<div class="modal-open has-navbar">Here</div>',
        '<ul class="menu"><li>Here</ul>',
    ],
)
def test_content(markup):
    assert is_content(markup)
