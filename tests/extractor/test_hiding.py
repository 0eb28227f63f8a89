import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from extractor.markup import parse
from extractor.parsed import ParsedPage

BODY = (
    '<template><p class="a">0</p></template><div id="top"><p class="a">1</p><br><p class="a b">2</p></div>'
    '<p class="sm:c" data-x=".d">3</p><svg><path/></svg><p>4</p>'
)
SELECTORS = [
    ".a",
    ".a.b",
    ".d",
    "#top p",
    "#end p",
    "p:not(.d)",
    '[data-x=".d"]',
    r".sm\:c",
    ":is(.d, .b)",
    "svg+p",
]


def visible(markup):
    page = ParsedPage(markup)
    return page.texts(page.content & page.visible)


@seed(5)
@given(st.lists(st.lists(st.sampled_from(SELECTORS), min_size=1, max_size=3).map(",".join), max_size=3))
def test_a_stylesheet_hides_what_its_selectors_match(selectors):
    dom = parse(BODY)
    hidden = {node.text() for selector in selectors for node in dom.css(selector)}
    sheet = "".join(f"{selector}{{display:none}}" for selector in selectors)
    assert visible(f"<style>{sheet}</style>{BODY}") == [text for text in "1234" if text not in hidden]


@pytest.mark.parametrize(
    ("attributes", "is_shown"),
    [
        ("hidden", False),
        ('style="DISPLAY: NONE"', False),
        ('class="note note--hidden"', False),
        ('v-if="empty"', False),
        ('class="hidden md:block"', True),
        ('class="overflow-hidden"', True),
        ('aria-hidden="false"', True),
    ],
)
def test_what_the_markup_hides(attributes, is_shown):
    assert visible(f"<body hidden><p {attributes}>Here</p>") == ["Here"] * is_shown
