from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractor.records.pack import pack_of
from ranker.words import words_of
from suchlike.errors import UsageError
from suchlike.jobs.catalogue.merging import merge
from suchlike.jobs.catalogue.search import Query, every, item_by_id, page_of
from suchlike.results import iso_time
from suchlike.store import Store
from suchlike.store.visits import Visit
from tests.shops import isbn, sighting

BOOK = pack_of("book")
STORES = count()


@pytest.fixture
def store(either_store):
    return either_store


def seen(place, title="Siddhartha", author="Hermann Hesse", when=1.0, listed=False, **more):
    fields = {
        "title": title,
        "author": author and [author],
        "current_price": "9.00",
        "currency": "EUR",
    } | more
    fields = {name: value for name, value in fields.items() if value}
    return sighting(place, place[0], fields, when, listed)


def groups(store, **query):
    return [[offer.source for offer in item.offers] for item in every(store, Query(**query))]


def test_offers_join_by_isbn_or_description_but_never_across_isbns(store):
    merge(store, BOOK, [seen("a", author="Hesse, Hermann", publisher="Suhrkamp"), seen("x", author=None)])
    merge(
        store, BOOK, [seen("b", isbn=isbn(1), publisher="Suhrkamp Verlag"), seen("c", "悉达多", isbn=isbn(1))]
    )
    assert sorted(groups(store)) == [["a", "b", "c"], ["x"]]
    merge(store, BOOK, [seen("d", isbn=isbn(2), publisher="Suhrkamp")])
    assert sorted(groups(store)) == [["a"], ["b", "c"], ["d"], ["x"]]


def test_merging_again_doubles_nothing_and_a_new_price_is_history(store):
    for when, price in [(1.0, "9.00"), (1.0, "9.00"), (2.0, "9.00"), (4.0, "7.00"), (3.0, "8.00")]:
        merge(store, BOOK, [seen("a", when=when, current_price=price, isbn=isbn(1))])
    merge(store, BOOK, [seen("a", "Siddh…", None, 5.0, listed=True, current_price="6.00")])
    (item,) = every(store, Query())
    assert [change.price for change in item.offers[0].history] == ["9.00", "8.00", "7.00", "6.00"]
    assert (item.fields["title"], item.sources["title"]) == ("Siddhartha", "a")
    assert item_by_id(store, item.id) == item


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("鲁迅呐喊", "a"),
        ("呐喊 鲁迅 著", "a"),
        ("鲁迅著", "a"),
        ("[法]西蒙娜·薇依", "b"),
        ("名著", "c"),
        ("鲁迅重负", ""),
    ],
)
def test_chinese_is_searched_as_shops_write_it(store, typed, found):
    books = {"a": ("呐喊", "鲁迅"), "b": ("重负与神恩", "西蒙娜·薇依"), "c": ("名著导读", "王力")}
    merge(store, BOOK, [seen(place, *book) for place, book in books.items()])
    items = every(store, Query(text=typed).loosened(store))
    assert [item.fields["title"] for item in items] == [books[place][0] for place in found]


def test_search_by_words_fields_price_and_date(store):
    offers = [
        seen("a", "三体", "刘慈欣", current_price="23.00", publication_date="2008-01", isbn=isbn(1)),
        seen("b", "三體", "劉慈欣", current_price="300.00", currency="TWD", isbn=isbn(1)),
        seen("c", "Hesse: a life", "Émile Zola", current_price="100.00", publication_date="2001"),
        seen("d", current_price="5.00", publication_date="1974-07-01"),
        seen("e", "Unpriced", current_price=None),
    ]
    merge(store, BOOK, offers)
    assert groups(store) == [["d"], ["a", "b"], ["c"], ["e"]]
    assert (
        groups(store, text="慈欣") == groups(store, text="體") == groups(store, text=isbn(1)) == [["a", "b"]]
    )
    assert groups(store, text="HESSE", max_price=100) == [["d"], ["c"]]
    assert groups(store, fields={"title": "hesse", "author": "emile"}) == [["c"]]
    assert groups(store, min_price="23", max_price="99,99") == [["a", "b"]]
    (both,) = every(store, Query(text=isbn(1)))
    assert item_by_id(store, both.id) == both
    assert groups(store, currency="twd", min_price=300) == [["b", "a"]]
    assert groups(store, since="2001-01", until="2008") == [["a", "b"], ["c"]]
    assert groups(store, text='"hesse" OR $ne') == []
    assert [item.fields["title"] for item in page_of(store, Query(), 1, skip=2)] == ["Hesse: a life"]
    merge(store, BOOK, [seen("c", "Renamed", "Émile Zola", 2.0)])
    assert groups(store, text="life") == []


@pytest.mark.parametrize(
    "wrong", [{"since": "soon"}, {"until": "03/04/2020"}, {"max_price": "cheap"}, {"text": "!"}]
)
def test_a_query_that_could_be_misread_is_refused(wrong):
    with pytest.raises(UsageError):
        Query(**wrong).conditions()


DESCRIPTIONS = st.tuples(
    st.sampled_from(["Emma", "Nana"]),
    st.sampled_from([None, "Austen", "Zola"]),
    st.sampled_from([None, "Penguin", "Penguin Books", "Vintage"]),
    st.sampled_from([None, None, isbn(1), isbn(2)]),
)


@given(st.lists(DESCRIPTIONS, max_size=7), st.randoms())
def test_the_order_of_merging_is_of_no_account(tmp_path_factory, descriptions, random):
    offers = [seen(str(n), t, a, publisher=p, isbn=i) for n, (t, a, p, i) in enumerate(descriptions)]
    paths = [tmp_path_factory.getbasetemp() / f"{next(STORES)}.db" for _ in range(2)]
    with Store(paths[0]) as at_once, Store(paths[1]) as one_by_one:
        merge(at_once, BOOK, offers)
        for offer in random.sample(offers, len(offers)):
            merge(one_by_one, BOOK, [offer])
        assert list(every(at_once, Query())) == list(every(one_by_one, Query()))
        for group in groups(at_once):
            assert len({descriptions[int(n)][3] for n in group} - {None}) <= 1
        wanted = {offer.id for offer in offers if "zola" in words_of(str(offer.fields))}
        assert sorted(groups(at_once, text="zola")) == sorted(g for g in groups(at_once) if wanted & set(g))


@given(st.lists(st.sampled_from(["7.00", "8.00", None]), min_size=1, max_size=6), st.randoms())
def test_the_newest_sighting_wins_and_every_point_of_history_was_seen(tmp_path_factory, prices, random):
    """None stands for a visit that found the page gone."""
    with Store(tmp_path_factory.getbasetemp() / f"{next(STORES)}.db") as store:
        for when, price in random.sample(list(enumerate(prices, 1)), len(prices)):
            offers = [seen("a", when=when, current_price=price)] if price else []
            merge(store, BOOK, offers, [Visit("a", when, 0) if price else Visit("a", 0, when)])
        items = list(every(store, Query()))
    assert [item.price for item in items] == prices[-1:] * any(prices)
    history = [(change.seen, change.price) for item in items for change in item.offers[0].history]
    assert set(history) <= {(iso_time(when), price) for when, price in enumerate(prices, 1)}
    assert [price for _, price in history[-1:]] == list(filter(None, prices))[-1:]


def test_the_lowest_price_is_in_one_currency_on_every_screen(store):
    asked = {"a": ("90.00", "CNY"), "b": ("95.00", "CNY"), "c": ("12.00", "USD")}
    merge(store, BOOK, [seen(n, isbn=isbn(1), current_price=p, currency=c) for n, (p, c) in asked.items()])
    (item,) = every(store, Query())
    assert (item.price, item.currency) == ("90.00", "CNY")
    assert item_by_id(store, item.id) == item


def test_what_one_list_said_of_the_stock_goes_with_the_next(store):
    lines = [seen("a", when=2, listed=True, availability="OutOfStock"), seen("a", when=3, listed=True)]
    prices = []
    for one in [seen("a"), *lines]:
        merge(store, BOOK, [one])
        prices += [item.price for item in every(store, Query())]
    assert prices == ["9.00", None, "9.00"]
