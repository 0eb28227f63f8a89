"""Asking a shop's own search, and telling its hits from its suggestions."""

import json

import pytest
from playwright.sync_api import sync_playwright

import suchlike
from crawler.browser.setup import find_chromium
from extractor.parsed import ParsedPage
from suchlike.jobs.extract.shop.searching import keep_results, search_urls
from tests.servers import Reply, Server

BOX, QUERY = '<input name="q" id="box">', "oak 桌"
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
FORMS = [
    f'<base href="/shop/"><form action=" find?old=1#top ">{BOX}</form>',
    f'<base href="/shop/"><form method="odd" accept-charset="odd gbk">{BOX}</form>',
    f"""<input type="hidden" name="in[]" value="a" form="f"><form action="/s" id="f">
        <input type="hidden" name="in[]" value="b">{BOX}<input type="hidden" name="in[]" value="c">
        <input type="hidden" name="other" form="g"><button type="button" name="clear">x</button>
        <button name="go" value="1">Go</button><input type="submit" name="lucky" value="2"></form>""",
    f'<form action="/a" method="post">{BOX}<input type="image" formaction="/b" formmethod="get"></form>',
    f"""<form action="/s">{BOX}<input type="checkbox" name="new" checked><input type="checkbox" name="used">
        <input type="number" name="n" value="5"><input name="off" disabled><textarea name="t">a</textarea>
        <fieldset disabled><input name="never"></fieldset><input type="reset" name="reset">
        <select name="c"><option disabled>Choose<option> All   goods </select>
        <select name="m" multiple><option selected>1<option>2<option selected value="">3</select>
        <input type="submit" name="go"></form>""",
    f"""<table><form action="/s"><tr><td>{BOX}<input type="hidden" name="a" value="1"></td></tr></form>
        <form action="/login"><tr><td><input type="password" name="p"></td></tr></form></table>""",
]


def test_a_form_is_sent_as_chromium_sends_it():
    with Server({"*": Reply(status=204)}) as shop, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=find_chromium(), args=[LOOPBACK_ONLY]).new_page()
        for number, form in enumerate(FORMS):
            shop.routes[f"/a/{number}?x=1"] = Reply(form, content_type="text/html; charset=utf-8")
            page.goto(url := shop.url(f"/a/{number}?x=1"))
            page.fill("#box", QUERY)
            with page.expect_request(lambda request: "q=" in request.url) as sent:
                page.press("#box", "Enter")
            assert search_urls(ParsedPage(form), url, "utf-8", [QUERY]) == [sent.value.url.partition("#")[0]]


@pytest.mark.parametrize(
    "form",
    [
        f'<base href="//b.example/"><form action="find">{BOX}</form>',
        f'<form>{BOX}<button formmethod="post">Go</button></form>',
        f'<form>{BOX}<button name="add-to-cart" value="7">Go</button></form>',
        f'<form action="//[">{BOX}</form>',
    ],
)
def test_a_form_that_leads_elsewhere_or_changes_something_is_not_sent(form):
    assert search_urls(ParsedPage(form), "http://a.example/", "utf-8", ["oak"]) == []


@pytest.mark.parametrize(
    "target",
    [
        "/s?in=all&q={term}",
        "/s?in=all&amp;q=%7Bterm%7D",
        "/s?in=all{&q}",
        ["android-app://a.example.shop/s/{term}", "/s?in=all&q={term}"],
        [{"urlTemplate": "/p?q={term}", "httpMethod": "POST"}, {"urlTemplate": ["/s?in=all&q={term}"]}],
    ],
)
def test_a_search_action_is_read_as_json(target):
    actions = [{"@type": "ReadAction", "target": "/read/{id}"}, {"@type": "SearchAction", "target": target}]
    data = json.dumps({"@graph": [{"potentialAction": actions}]}).replace("&", "\\u0026").replace("/", "\\/")
    page = ParsedPage(f'<script type="application/ld+json">{data}</script>')
    assert search_urls(page, "http://a.example/", "utf-8", ["oak"]) == ["http://a.example/s?in=all&q=oak"]


def cards(*names):
    card = '<li class="card"><a href="/p/{0}"><h3>{0} Table</h3></a><span class="price">$20.50</span></li>'
    return f"<ul>{''.join(map(card.format, names))}</ul>"


HITS = cards("Ash", "Elm", "Yew")


@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        (f'<p style="DISPLAY: none">No results found</p>{HITS}', "Ash Elm Yew"),
        (f'{HITS}<div class="empty d-none"><p>No results found</p>{cards("Fir")}</div>', "Ash Elm Yew"),
        (f'<div style="display:none"><p v-if="none">No results found</p>{HITS}</div>', "Ash Elm Yew"),
        (f'<style>a,.empty{{display:none}}</style><p class="empty">没有找到</p>{HITS}', "Ash Elm Yew"),
        (f'{HITS}<a href="/p/Novel">No Results Found: A Novel</a>', "Ash Elm Yew Novel"),
        (f"{HITS}<p>Can't find anything you like? We sell nothing but wood.</p>", "Ash Elm Yew"),
        (f'<p class="hidden-by-a-file">No results found</p>{cards("Oak", "Cloak")}', "Oak"),
        (f'<p>Sorry, we have nothing for <a href="/find?q=oak">oak</a>.</p>{HITS}', ""),
        (f"<p>No products found in your cart.</p>{HITS}<p>No reviews found</p>", "Ash Elm Yew"),
        (f"<p class='overflow-hidden'><b>0</b> results - did you mean yew?</p>{HITS}", ""),
        (f"<p>Your search came up empty.</p>{HITS}", ""),
        (f"<p>抱歉，没有相关商品</p>{HITS}", ""),
        (f'{HITS}<p class="hidden md:block">No results found</p>', ""),
        (f"<style>@media print{{a{{top:0}}p{{display:none}}}}</style><p>No results found</p>{HITS}", ""),
        (f'<style>.a{{display:none}}.a.on{{display:block}}</style><p class="a on">No results</p>{HITS}', ""),
        (f"{HITS}<h2>Blog</h2><p>No articles found.</p>", "Ash Elm Yew"),
        (f"<p>There is no product that matches the search criteria.</p>{HITS}", ""),
        (f"<h1>oak</h1><h2>How about these?</h2>{HITS}", ""),
    ],
)
def test_only_what_a_visitor_reads_says_that_nothing_was_found(markup, wanted):
    page = ParsedPage(markup)
    found = keep_results(page, part := page.content.copy(), ["oak"])
    kept = [page.stream.page.attribute(link, "href") for link in page.stream.by_tag("a") if part[link]]
    assert [href[3:] for href in kept if found] == wanted.split()


def test_a_run_gives_the_hits_and_no_suggestions():
    routes = {
        "/": f'<form action="/find">{BOX}</form>',
        "/find?q=wood": f'<div style="display:none">No results found</div>{HITS}',
        "/find?q=steel": f"<p>Sorry, we have nothing like that.</p>{cards('Fir', 'Oak', 'Box')}",
    }
    for name in ("Ash", "Elm", "Yew", "Fir", "Oak", "Box"):
        routes[f"/p/{name}"] = f'<h1>{name} Table</h1><p class="price">$20.50</p><button>Add to cart</button>'
    with Server(routes) as shop:
        options = {"pack": "product", "site": True, "allow_private": True, "queries": ["wood", "steel"]}
        found = suchlike.extract([shop.url()], **options)
    assert sorted(record.fields["title"] for record in found.records) == [
        "Ash Table",
        "Elm Table",
        "Yew Table",
    ]
