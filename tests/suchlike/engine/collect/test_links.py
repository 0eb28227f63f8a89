from urllib.parse import urljoin

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from crawler.urls import host
from extractor.parsed import ParsedPage
from suchlike.engine.collect.links import address, links_in, resolver

BASES = [
    "https://www.a.example",
    "http://a.example/b/c.html?d=/e",
    "http://ann:pw@a.example:81/b//c/",
    "saved.html",
]
PIECES = [
    "/",
    "/",
    "a",
    "b.html",
    ".",
    "..",
    "?",
    "x=1",
    "#",
    ";",
    ":",
    " ",
    "\t",
    "é",
    "@",
    "http://b.example",
    "[",
]


@seed(6)
@settings(max_examples=2000)
@given(st.sampled_from(BASES), st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_a_reference_leads_where_the_standard_library_says(base, reference):
    try:
        wanted = address(urljoin(base, reference.partition("#")[0]))
    except ValueError:
        wanted = ""
    url, site = resolver(base)(reference)
    assert site == host(wanted).removeprefix("www.")
    assert url == wanted or not site


def test_one_menu_leads_elsewhere_from_another_folder_or_site():
    stream = ParsedPage('<a href="/top">Top</a><a href="next">Next</a><template><a href="/{id}">').stream
    pages = ["http://a.example/b/", "http://a.example/c/", "http://d.example/b/"]
    assert [[link.url for link in links_in(stream, page)] for page in pages] == [
        ["http://a.example/top", "http://a.example/b/next"],
        ["http://a.example/top", "http://a.example/c/next"],
        ["http://d.example/top", "http://d.example/b/next"],
    ]
