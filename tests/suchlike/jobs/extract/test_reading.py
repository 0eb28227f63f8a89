from types import SimpleNamespace
from unittest.mock import patch

import pytest

from extractor import markup
from suchlike.engine.collect.links import same_site_links
from suchlike.engine.document import Document
from suchlike.jobs.extract.reading import reader

URL = "http://shop.example/tents"
CARDS = "".join(
    f'<li class="card"><a href="/p/{n}"><h3>Ridge Tent {n}</h3></a><span class="price">$2{n}.50</span></li>'
    for n in range(4)
)


def read(document, **options):
    return reader(SimpleNamespace(spec={"pack": "product", "site": True, **options}))(document)


def shelf(rest, asked=URL):
    return Document(URL, "shop.example", f"<h1>Tents</h1><ul>{CARDS}</ul>{rest}", asked, 0)


@pytest.mark.parametrize("asked", [URL, f"{URL}#top"])
def test_one_parse_serves_records_leads_searches_and_links(asked):
    document = shelf('<style>.a{display:none}</style><form><input name="q"></form><p>4 of 9 items', asked)
    with patch.object(markup, "LexborHTMLParser", wraps=markup.LexborHTMLParser) as parser:
        found = read(document, queries=["tent"])
        links = same_site_links(document.parsed, URL, {})
    assert (len(found.findings.drafts), found.navigation.stated, found.navigation.searches) == (
        4,
        9,
        [f"{URL}?q=tent"],
    )
    assert links == found.navigation.pages == found.navigation.priced
    assert parser.call_count == 1


@pytest.mark.parametrize(
    ("rest", "stated", "more"),
    [
        ("<p>Showing <b>1</b>–<b>4</b> of <span><b>12</b></span> products</p>", 12, False),
        ("<p>共<em>30</em>件</p><button>加载更多</button>", 30, True),
        ("<footer><p>120 products</p><button>Show more</button></footer>", 0, False),
        ('<style>.x{display:none}</style><div class="x">8 items<button>Load more</button></div>', 0, False),
        ('<nav class="pagination"><button>2</button></nav>', 0, True),
        ('<div class="slider-pagination"><button>2</button></div>', 0, False),
        ("<p>Page 1 of 3</p>", 0, True),
    ],
)
def test_what_a_list_says_of_its_size(rest, stated, more):
    navigation = read(shelf(rest)).navigation
    assert (navigation.stated, navigation.more) == (stated, more)
