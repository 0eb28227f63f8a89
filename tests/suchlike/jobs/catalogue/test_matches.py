import csv
import json
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

import suchlike as api
from extractor.records.pack import pack_of
from ranker.records.traits import differ, traits_of
from suchlike.jobs.catalogue.comparing import compared
from suchlike.jobs.catalogue.deciding import decide, doubtful_matches
from suchlike.jobs.catalogue.merging import Merging, merge
from suchlike.jobs.catalogue.plot import price_plots, sightings_in
from suchlike.jobs.catalogue.search import Query, every, item_by_id
from suchlike.store import Store
from tests.harness import suchlike
from tests.shops import isbn, sighting

BOOK, PRODUCT = pack_of("book"), pack_of("product")


def offer(place, title, when=1.0, **more):
    return sighting(
        place, place[0], {"title": title, "current_price": "50.00", "currency": "USD"} | more, when
    )


def groups(store, text="", **query):
    return sorted(sorted(one.source for one in item.offers) for item in every(store, Query(text, **query)))


def linked(offers):
    with TemporaryDirectory() as folder, Store(f"{folder}/store.db") as store:
        merge(store, PRODUCT, offers)
        items = {one.id: item.id for item in every(store, Query()) for one in item.offers}
    return [items[one.id] for one in offers], [traits_of(PRODUCT, one) for one in offers]


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Acme KX-250 Cordless Kettle 1.5 L", "ACME cordless kettle KX250, 1500ml", True),
        ("Fernway Alpine Down Vest", "Alpine Down Vest by Fernway", True),
        ("美的 电饭煲 MB-FB40 4升 家用", "美的（Midea）家用電飯煲4L MB-FB40", True),
        ("三只松鼠 每日坚果 750g", "【三只松鼠】每日坚果750克 礼盒", True),
        ("Fernway Ltd Highland Roast Coffee 453 g", "Fernway Highland Roast Coffee 454g", True),
        ("Fernway Highland Roast Coffee 450 g", "Fernway Highland Roast Coffee 460g", False),
        ("Fernway Alpine Down Vest", "Fernway Coastal Down Vest", False),
        ("Fernway Alpine Down Vest, size M", "Fernway Alpine Down Vest, size L", False),
        ("Acme Nova 5 phone 64GB", "Acme Nova 5 phone 128 GB", False),
        ("Acme Nova 5 phone", "Acme Nova 6 phone", False),
        ("Acme Nova 5 phone", "Acme Nova 5 Pro phone", False),
        ("Acme Nova 5 phone, black", "Acme Nova 5 phone, white", False),
        ("Acme KX-250 Cordless Kettle", "Acme KX-350 Cordless Kettle", False),
        ("Acme AA batteries 4-pack", "Acme AA batteries, pack of 8", False),
        ("Garden Atlas 2nd edition", "Garden Atlas, third edition", False),
        ("小米 手环 8 黑色", "小米 手环 8 白色", False),
        ("伊利 纯牛奶 250ml*12盒", "伊利 纯牛奶 250ml*24盒", False),
    ],
)
def test_two_titles(one, other, same):
    (first, second), _ = linked([offer("a", one), offer("b", other)])
    assert (first == second) is same


@given(
    st.lists(
        st.tuples(st.sampled_from("abcd"), st.sampled_from(["", "red", "blue", "1TB", "2TB"])),
        min_size=1,
        max_size=8,
    )
)
def test_no_item_holds_two_offers_that_differ(given):
    items, traits = linked(
        [offer(f"{site}{n}", f"Acme DX-900 drive {more}") for n, (site, more) in enumerate(given)]
    )
    for n, item in enumerate(items):
        mates = [traits[m] for m in range(n) if items[m] == item]
        assert not any(differ(traits[n], mate) or mate.site == traits[n].site for mate in mates)


def test_a_variants_code_and_a_books_isbn_join_offers(either_store):
    store, variants = either_store, [{"gtin": "5012300000014"}, {"gtin": "5012300000021"}]
    small, large = offer("b1", "Weste S", gtin="5012300000014"), offer("b2", "Weste L", gtin="5012300000021")
    merge(
        store,
        PRODUCT,
        [offer("a", "Vest", variants=variants), small, large, offer("p", "Tales", gtin=isbn(1))],
    )
    merge(store, BOOK, [offer("q", "The Hobbit", isbn=isbn(1), author=["J. R. R. Tolkien"])])
    assert groups(store) == [["a", "b1"], ["b2"], ["p", "q"]]
    spaced = f"{isbn(1)[:3]} {isbn(1)[3:8]} {isbn(1)[8:]}"
    for text in (f"ISBN {isbn(1)}", spaced, "Hobbit by Tolkien", "JRR Tolkien", "hobb tolk"):
        assert groups(store, text, currency="$", pack="book") == [["p", "q"]], text
    assert groups(store, "tit") == groups(store, currency="RMB") == []


def test_decisions_hold_across_runs(either_store):
    store = either_store
    titles = {"a": "Acme KX-250 kettle", "b": "Kettle KX250 by Acme", "c": "Wasserkocher", "d": "Lamp"}
    merge(store, PRODUCT, [offer(*one) for one in titles.items()])
    (kettle,) = every(store, Query("kettle"))
    assert "same model number" in kettle.offers[0].reason
    assert decide(store, "join", [kettle.id, "c"]) == [kettle.id]
    decide(store, "split", ["b"])
    decide(store, "remove", ["d"])
    merge(store, PRODUCT, [offer(*one, 2.0, current_price="40.00") for one in titles.items()])
    assert groups(store) == [["a", "c"], ["b"]]
    (plot,) = price_plots(sightings_in(store, item_by_id(store, kettle.id)))
    assert ([price for price, _ in plot.prices], len(plot.lines)) == (["40.00", "50.00"], 2)
    decide(store, "remove", ["c"])
    decide(store, "restore", ["c"])
    assert groups(store) == [["a", "c"], ["b"]]
    decide(store, "reset", list(titles))
    assert groups(store) == [["a", "b"], ["c"], ["d"]]


def test_a_doubtful_pair_waits_for_an_answer(either_store):
    merge(either_store, BOOK, [offer("a", "Winter Garden", author=["Ann Lee"]), offer("b", "Winter Garden")])
    (pair,) = doubtful_matches(either_store, 5)
    decide(either_store, "apart", [pair.a.id, pair.b.id])
    assert (groups(either_store), doubtful_matches(either_store, 5)) == ([["a"], ["b"]], [])


def test_a_feed_loses_only_its_bad_rows_and_is_compared(tmp_path):
    (feed := tmp_path / "feed.csv").write_text(
        "Link,Name,Price,Availability,Notes\n"
        "https://a.example/1,Acme KX-250 kettle,30.00 USD,in_stock,x\n"
        "https://a.example/2,Lamp,soon,,\n"
        "nowhere,Lamp,3,,\n"
        "https://b.example/1,Acme kettle KX250,25.00 USD,out of stock,\n"
        'https://b.example/2,"Lamp,3,,\n'
        "https://c.example/1,Acme KX-250 kettle,20.00 EUR,,\n"
    )
    done = api.import_catalogue(feed, pack="product")
    assert [fault.split()[1] for fault in done.faults] == ["3", "4", "6"]
    assert (done.offers, done.unused_columns) == (3, ["Notes"])
    row = {
        "url": "https://d.example/1",
        "title": "Acme KX-250 kettle",
        "price": 31,
        "currency": "USD",
        "seen": "2024-05-01",
    }
    (lines := tmp_path / "more.jsonl").write_text("{oops\n" + json.dumps(row))
    assert "Line 1 is skipped" in suchlike("catalogue", "import", lines, "--pack", "product").stderr
    rows = {row.currency: row.cheapest for row in compared(api.search_catalogue())}
    assert rows == {"USD": ["a.example"], "EUR": ["c.example"]}
    suchlike("catalogue", "compare", "-o", sheet := tmp_path / "shops.csv")
    dollars, _ = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    assert (dollars["lowest"], dollars["b.example"], dollars["d.example"]) == ("30.00", "sold out", "31.00")


@pytest.mark.parametrize(
    ("change", "asks"),
    [({"current_price": "45.00", "availability": "OutOfStock"}, []), ({"brand": "Acme"}, ["a1"])],
)
def test_only_a_new_description_has_its_offer_linked_again(store, change, asks):
    merge(store, PRODUCT, [offer("a1", "Cordless Kettle KX-250"), offer("b1", "KX250 kettle, cordless")])
    (merging := Merging(store, PRODUCT, "later")).begin()
    merging.take_sightings([offer("a1", "Cordless Kettle KX-250", 2.0, **change)])
    merging.match(0)
    assert list(store.catalogue.due_for_linking("product")) == asks
    with store.pending.taken("later/product", "link", 0) as asked:
        assert bool(asked) == bool(asks)
