import gzip

import pytest

import suchlike
from extractor.parsed import ParsedPage
from suchlike.engine.collect.links import same_site_links
from suchlike.jobs.extract.shop.searching import search_urls
from tests.harness import suchlike_json
from tests.servers import Reply, Server, redirect

NAMES = ["Oak Table", "Pine Shelf", "Elm Stool", "Ash Bench", "Teak Desk", "Birch Chair", "Yew Chest"]
FORM = '<form action="/find"><input type="hidden" name="in" value="all"><input type="search" name="w"></form>'


@pytest.fixture(autouse=True)
def no_delay(monkeypatch):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0")


def product(n):
    return (
        f'<title>{NAMES[n]}</title><main><h1>{NAMES[n]}</h1><p class="price">${n + 20}.50</p>'
        f'<button>Add to cart</button></main><a href="/x/{n}">Add to wish list</a>'
    )


def cards(numbers, link):
    card = '<li class="card"><a href="{}"><h3>{}</h3></a><span class="price">${}.50</span></li>'
    return "<ul>" + "".join(card.format(link.format(n), NAMES[n], n + 20) for n in numbers) + "</ul>"


def read(*shops, **options):
    found = suchlike.extract(
        [s.url() for s in shops], pack="product", site=True, allow_private=True, **options
    )
    return sorted(record.fields["title"] for record in found.records), found.shops


def test_a_stale_sitemap_a_short_last_page_and_a_broken_page_lose_nothing():
    facets = "".join(f'<a href="/wood?mood={n}">Mood {n}</a>' for n in range(30))
    routes = {f"{under}/goods-{n}": product(n) for n in range(7) for under in ("/p", "/wood")}
    routes |= {
        "/": '<a href="/wood">Wood</a><a href="/postage">Postage</a>',
        "/postage": '<title>Postage</title><main><h1>Postage</h1><p class="price">$5.95</p></main>',
        "/wood": f'<nav>{facets}</nav>{cards(range(5), "/wood/goods-{}")}<a href="/wood?page=2">2</a>',
        "/wood?page=2": "<h1>Wood</h1>" + cards([5], "/wood/goods-{}"),
        "/wood/goods-3": Reply(status=403),
    }
    with Server(routes) as shop:
        urls = "".join(f"<url><loc>{shop.url(f'/p/goods-{n}')}</loc></url>" for n in (0, 6, 9))
        shop.routes["/sitemap.xml"] = Reply(gzip.compress(urls.encode()), content_type="application/gzip")
        titles, (coverage,) = read(shop)
    assert titles == sorted(NAMES)
    assert (coverage.complete, coverage.only_listed) == (True, 1)
    assert sum("mood" in path for path in shop.paths) <= 6
    assert not any(path.startswith("/x/") for path in shop.paths)


def test_two_readings_differ_by_a_price_and_a_withdrawn_product_that_no_list_shows():
    routes = {"/": cards(range(5), "/p/{}")} | {f"/p/{n}": product(n) for n in range(5)}
    # Were it a page, this would need a browser.
    routes["/sitemap.xml"] = '<div id="root"></div><script src="/app.js"></script>'
    with Server(routes) as shop:
        options = {"pack": "product", "site": True, "allow_private": True, "max_age": 0}
        old = suchlike.extract([shop.url()], **options)
        shop.routes |= {"/": cards(range(4), "/p/{}"), "/p/0": product(0).replace("20.50", "18.00")}
        shop.routes |= {"/sitemap.xml": Reply(status=403), "/p/4": Reply(status=404)}
        new = suchlike.extract([shop.url()], **options)
    assert "/app.js" not in shop.paths
    assert [(one.collected.failed, one.collected.failures) for one in (old, new)] == [({}, [])] * 2
    change = suchlike_json("runs", "diff", old.run, new.run)
    assert [(one["old"], one["new"]) for one in change["changed"]] == [("20.50", "18.00")]
    assert (len(change["left"]), change["joined"], change["unseen"]) == (1, [], [])


def test_each_shop_is_asked_through_its_own_form():
    suggested = "<h2>You may also like</h2>" + cards([4, 5, 6], "/item.php?id={}")
    routes = {
        "/": FORM + suggested,
        "/item.php": lambda visit: product(int(visit.query["id"])),
        "/find?in=all&w=oak": cards([0, 1, 2], "/item.php?id={}") + '<a href="?w=oak&page=2">Next</a>',
        "/find?w=oak&page=2": f"<div>{cards([3], '/item.php?id={}')}</div><div>{suggested}</div>",
        "/find?in=all&w=none": "<p>No results.</p>" + cards([4, 5, 6], "/item.php?id={}"),
        "/find?in=all&w=yew": redirect("/item.php?id=6"),
    }
    with Server(routes) as shop, Server({"/": suggested}, address="127.0.0.2") as formless:
        titles, shops = read(shop, formless, queries=["oak", "none", "yew"])
    assert titles == sorted([*NAMES[:4], NAMES[6]])
    assert [one.complete for one in shops] == [True, False]
    assert "no search form" in shops[1].why


def test_links_that_change_something_are_not_followed():
    acting = ["/cart/add/1", "/?add-to-cart=1", "/i.php?route=account/logout", "/warenkorb", "/r/1/vote"]
    markup = "".join(f'<a href="{url}">x</a>' for url in [*acting, "/picnic-basket"])
    markup += '<a href="/a">加入购物车</a><a href="/b" data-method="delete">x</a><a href="/c">Log out</a>'
    assert same_site_links(ParsedPage(markup), "http://a.example/", {}) == ["http://a.example/picnic-basket"]


def test_a_shop_of_one_script_with_hubs_currencies_and_a_translation():
    def answer(visit):
        query = visit.query
        menu = f'<nav><a href="{visit.path}&currency=EUR">EUR</a><a href="/de{visit.path}">DE</a></nav>'
        if query["route"] == "item":
            return menu + product(int(query["id"]))
        if query["c"] == "0":
            return menu + "".join(f'<a href="?route=shelf&c={c}">Shelf {c}</a>' for c in (1, 2))
        numbers = range(4) if query["c"] == "1" else range(2, 7)
        return menu + cards(numbers, f"/index.php?route=item&c={query['c']}&id={{}}")

    with Server({"/": '<a href="/index.php?route=shelf&c=0">Shop</a>', "/index.php": answer}) as shop:
        titles, _ = read(shop)
    assert titles == sorted(NAMES)
    assert not any(path.startswith("/de/") for path in shop.paths)


def test_a_search_is_in_the_pages_charset_and_never_posted_or_sent_elsewhere():
    def asked(markup):
        return search_urls(ParsedPage(markup), "http://a.example/", "gbk", ["书"])

    assert asked(FORM) == ["http://a.example/find?in=all&w=%CA%E9"]
    assert not asked(FORM.replace("<form", '<form method="post"') + FORM.replace("/find", "//b.example/"))
    action = '{"@type": "SearchAction", "target": "/s/{term}"}'
    assert asked(f'<script type="application/ld+json">{action}</script>') == ["http://a.example/s/%E4%B9%A6"]
