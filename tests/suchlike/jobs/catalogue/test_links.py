import json
import random
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.records.pack import pack_of
from ranker.records.blocking import terms_of
from ranker.records.sightings import Sighting
from ranker.records.traits import traits_of
from suchlike.jobs.catalogue import links
from suchlike.jobs.catalogue.deciding import decide, doubtful_matches
from suchlike.jobs.catalogue.merging import merge
from suchlike.jobs.catalogue.search import Query, every
from suchlike.store import Store, schema
from suchlike.store.catalogue import Catalogue
from suchlike.store.serialisation import digest
from tests.shops import isbn, sighting

BOOK, PRODUCT = pack_of("book"), pack_of("product")
GTIN = "5012300000014"
STORES = count()


def offer(place, title, when=1.0, **more):
    fields = {"title": title, "current_price": "50.00", "currency": "USD"} | more
    return sighting(place, place[0], {name: value for name, value in fields.items() if value}, when)


def items(store):
    return {item.id: sorted(one.source for one in item.offers) for item in every(store, Query())}


def groups(store):
    return sorted(items(store).values())


def word(number):
    return "".join(random.Random(number).choices("bcdfghjklmnpqrstvwz", k=7))


@pytest.fixture
def in_part(monkeypatch):
    """As in a large pack, which is never compared whole."""
    monkeypatch.setattr(links, "SMALL_PACK", 0)
    monkeypatch.setattr(links, "OFFERS_PER_CHANGE", 0)


APART = [
    ("Alpha sofa", "Nutrio Whey 2 kilos"),
    ("Delta shirt S", "Ocean Shirt"),
    ("Ocean Shirt", "T-Shirt"),
    ("Trail Running Shoes", "Road Walking Shoes"),
    ("Trail Backpack", "Trail Backpack Rain Cover"),
    ("Speaker IP67", "Torch IP67"),
    ("Nova KX-250 Phone", "Case for Nova KX-250"),
    ("Nutrio Whey 500 gm", "Nutrio Whey 2 Kilograms"),
    ("Nutrio Vanilla Whey", "Nutrio Vanilla Whey 2 kg"),
    ("Nutrio Vanilla Whey 1 kg", "Nutrio Vanilla Whey 1 L"),
    ("KX-250 Water Filter", "KX-250 Water Filter 3-pack"),
    ("Trail Shoe DV-3853, UK 9", "Trail Shoe DV-3853, UK 10"),
    ("Rain Jacket RJ-400", "Rain Jacket RJ-400, size M"),
    ("Nova 6 Phone 32GB", "Nova 6S Phone 32GB"),
    ("Cordless Kettle 1.5 L", "Cordless Kettle 15 L"),
    ("KX-250 Cordless Kettle", "KX-250 Cordless Kettle (Refurbished)"),
    ("KX-250 Kettle, open box", "KX-250 Kettle, used"),
    ("电饭煲 MB-FB40 4升", "二手 电饭煲 MB-FB40 4升"),
    ("高等数学 第七版", "高等数学 第八版"),
    ("纯棉短袖衬衫", "纯棉加厚毛巾"),
    ("Alpha 3-Seater Sofa", "Delta 3-Seater Sofa"),
    ("Nova Trail Shoe DV-3853, Men's", "Nova Trail Shoe DV-3853, Women's"),
]
# These stay apart in large shops too, with no rival to tell against them.
NEAR_MISSES = [
    ("Nova WH-1000 Wireless Headphones", "Nova WH-1000 Replacement Ear Pads"),
    ("电饭煲 MB-FB40 4L", "电饭煲 MB-FB40 内胆 4L"),
    ("DCD771 Cordless Drill (Tool Only)", "DCD771 Cordless Drill"),
    ("Vega 4070 Graphics Card", "Vega 4070 Super Graphics Card"),
    ("Nova Book T14 i5 512GB", "Nova Book T14 i7 512GB"),
    ("Fernway Salted Butter 250g", "Fernway Unsalted Butter 250g"),
    ("Fernway Vitamin A 60 Capsules", "Fernway Vitamin E 60 Capsules"),
    ("Fernway Whey Protein 2 kg", "Fernway Whey Protein Isolate 2 kg"),
    ("Fernway Highland Coffee 250 g", "Fernway Highland Coffee 250 g Decaf"),
    ("青山 纯牛奶 250ml*24盒", "青山 高钙纯牛奶 250ml*24盒"),
    ("Fernway Multivitamin 100 Tablets", "Fernway Multivitamin 100 Tablets (Pack of 3)"),
]


@pytest.mark.parametrize("brand", [None, "Acme"])
def test_two_offers_join_only_on_evidence(store, brand):
    for n, titles in enumerate(APART):
        pack = PRODUCT.model_copy(update={"name": f"pack{n}"})
        merge(
            store, pack, [offer(f"{s}{n}", title, brand=brand) for s, title in zip("ab", titles, strict=True)]
        )
    assert [APART[int(group[0][1:])] for group in groups(store) if group[1:]] == []
    assert not any(pair.a.pack == "pack0" for pair in doubtful_matches(store, 99))


@pytest.mark.parametrize("others", [0, 120])
def test_a_near_miss_stays_apart_without_a_rival(store, others):
    shared = [offer(f"{s}{n}", f"{word(n)} {word(n + 999)} lamp") for s in "ab" for n in range(others)]
    near = [offer(f"{s}.{n}", titles[s == "b"]) for n, titles in enumerate(NEAR_MISSES) for s in "ab"]
    merge(store, PRODUCT, [*shared, *near])
    assert [group for group in groups(store) if group[1:] and "." in group[0]] == []
    assert len(groups(store)) == others + len(near)


def test_prices_far_apart_ask_for_review(store):
    title = "Nova WH-1000 Wireless Headphones"
    merge(store, PRODUCT, [offer("a", title), offer("b", title, current_price="9.00")])
    assert (len(groups(store)), len(doubtful_matches(store, 5))) == (2, 1)


@pytest.mark.parametrize(
    ("one", "other", "items"),
    [
        ("Mistfall: The Last Empire", "Mistfall: A Well of Ashes", 2),
        ("Organic Chemistry", "Organic Chemistry: Solutions Manual", 2),
        ("平凡的日子（上）", "平凡的日子（下）", 2),
        ("The Glass Wars (Glass Wars #1)", "The Glass Wars (Paperback)", 1),
        ("Wintering", "Wintering: A Short History of Cold", 1),
    ],
)
def test_one_authors_books(store, one, other, items):
    merge(store, BOOK, [offer(s, title, author=["Ann Lee"]) for s, title in (("a", one), ("b", other))])
    assert len(groups(store)) == items


@pytest.mark.parametrize(
    ("title", "price", "items"),
    [
        ("Whey 500 g", "50.00", 2),
        ("Whey 2 kg, 3-pack", "140.00", 2),
        ("Whey 4.4 lb, 60 servings", "55.00", 1),
    ],
)
def test_one_code_on_other_amounts_asks_for_review(store, in_part, title, price, items):
    merge(store, PRODUCT, [offer("a", "Whey 2 kg", gtin=GTIN), offer("c", "Whey", gtin=GTIN)])
    merge(store, PRODUCT, [offer("b", title, gtin=GTIN, current_price=price)])
    assert (len(groups(store)), len(doubtful_matches(store, 5))) == (items, items - 1)
    assert groups(store)[0][-1] == "c"


def test_an_offer_that_is_listed_again_reaches_review(store):
    old = offer("a1", "Acme Kettle KT-900 Steel", availability="OutOfStock")
    merge(store, PRODUCT, [old, offer("b", "Acme KT-900 Kettle, steel")])
    merge(store, PRODUCT, [offer("a2", "Acme Steel Kettle KT-900, cordless")])
    assert (len(groups(store)), len(doubtful_matches(store, 5))) == (2, 1)


def test_an_answer_leaves_the_other_pairs_in_review(either_store):
    store, kinds = either_store, {"a": "Master Wireless", "b": "Master", "c": "Travel", "d": "Upright"}
    merge(store, PRODUCT, [offer(s, f"Acme Glide {kind} Mouse") for s, kind in kinds.items()])

    def asked():
        return {"".join(sorted((p.a.offers[0].id, p.b.offers[0].id))) for p in doubtful_matches(store, 9)}

    before = asked()
    decide(store, "apart", ["a", "c"])
    decide(store, "apart", ["b", "d"])
    assert "ab" in before and asked() == before - {"ac", "bd"}


def test_joining_an_offer_joins_its_item(store):
    merge(
        store, PRODUCT, [offer("a", "Kettle", gtin=GTIN), offer("b", "Kettle", gtin=GTIN), offer("c", "Pot")]
    )
    decide(store, "join", ["c", "a"])
    assert groups(store) == [["a", "b", "c"]]


def test_a_decision_lets_no_other_code_in(store):
    merge(store, PRODUCT, [offer("a", "Kettle", gtin=GTIN), offer("b", "Water Boiler", brand="Acme")])
    decide(store, "join", ["b", "a"])
    merge(store, PRODUCT, [offer("c", "Water Boiler", brand="Acme", gtin=isbn(1))])
    assert groups(store) == [["a", "b"], ["c"]]


def test_large_shops_that_share_most_goods_still_need_evidence(store):
    shared = [offer(f"{s}{n}", f"{word(n)} {word(n + 999)} lamp") for s in "ab" for n in range(200)]
    odd = [offer(f"{s}.{n}", APART[n][s == "b"], brand="Acme") for n in (0, 1, 3, 5) for s in "ab"]
    merge(store, PRODUCT, [*shared, *odd])
    assert store.pairs.shares("product", ["a"])["a", "b"] > 0.8
    assert [len(group) for group in groups(store)] == [1] * 4 + [2] * 200 + [1] * 4


@pytest.mark.parametrize(
    ("pack", "one", "other"),
    [
        (PRODUCT, {"brand": "Generic"}, {"brand": "Generic"}),
        (PRODUCT, {"brand": "Acme", "mpn": "KX-250"}, {"brand": "Acme", "mpn": "KX-350"}),
        (PRODUCT, {"gtin": GTIN}, {"gtin": GTIN, "title": "Kettle (Refurbished)"}),
        (BOOK, *({"author": ["Ann Lee"], "publication_date": year} for year in ("1990", "2020"))),
    ],
)
def test_an_equal_title_or_code_is_not_always_enough(store, pack, one, other):
    merge(store, pack, [offer("a", **{"title": "Kettle"} | one), offer("b", **{"title": "Kettle"} | other)])
    assert groups(store) == [["a"], ["b"]]


def test_a_doubtful_pair_leaves_review_when_an_offer_says_more(either_store, in_part):
    store = either_store
    merge(store, PRODUCT, [offer("a", "Nutrio Vanilla Whey"), offer("b", "Nutrio Vanilla Whey 2 kg")])
    assert (len(groups(store)), len(doubtful_matches(store, 5))) == (2, 1)
    merge(store, PRODUCT, [offer("a", "Nutrio Vanilla Whey 4.4 lb", 2.0)])
    assert (len(groups(store)), len(doubtful_matches(store, 5))) == (1, 0)


def test_shops_with_nothing_in_common_share_no_item(store):
    """Both name their goods from the same few words."""
    names = random.Random(0).sample(list(combinations(range(24), 3)), 420)
    titles = (" ".join(map(word, name)) for name in names)
    merge(store, PRODUCT, [offer(f"{'ab'[n % 2]}{n}", title, brand="Acme") for n, title in enumerate(titles)])
    assert len(groups(store)) == len(names)
    assert store.pairs.shares("product", ["a"]).get(("a", "b"), 0) < 0.05


def test_a_new_offer_reads_only_its_neighbours(either_store, monkeypatch):
    store, read, offers = either_store, set(), Catalogue.offers
    merge(
        store,
        PRODUCT,
        [offer(f"{s}{n}", f"{word(n)} {word(n + 999)} kettle") for s in "ab" for n in range(160)],
    )

    def noting(*arguments):
        read.update(one.id for one in offers(*arguments))
        return offers(*arguments)

    monkeypatch.setattr(Catalogue, "offers", noting)
    merge(store, PRODUCT, [offer("c", f"Kettle {word(7)} {word(1006)}")])
    assert read == {"a7", "b7", "c"}
    assert ["a7", "b7", "c"] in groups(store)


def naive_index(store):
    index = defaultdict(set)
    for one in store.catalogue.offers("id", store.catalogue.ids_of_pack("product")):
        for term in terms_of(traits_of(PRODUCT, Sighting(**one.data))) if one.item else ():
            index[f"product/{term}"].add(one.id)
    return index


def stored_index(store):
    rows = store.database.scan(schema.POSTINGS, {})
    return {row["id"]: {posting[0] for posting in json.loads(row["offers"])} for row in rows}


def test_an_absorbed_offer_leaves_the_index_and_its_item(store, in_part):
    merge(store, PRODUCT, [offer("a1", "Acme KX-250 kettle"), offer("a2", "Acme KX-250 kettle")])
    merge(store, PRODUCT, [offer("b", "Kettle KX250 by Acme")])
    merge(
        store, PRODUCT, [replace(offer("a1", "Acme KX-250 kettle", 2.0), addresses=["a1", "a2"], asked="a2")]
    )
    (group,) = groups(store)
    assert len(group) == 2 and stored_index(store) == naive_index(store)
    assert len(store.pairs.of_offers(["b"])) == 1


GOODS = [
    "Acme KX-250 kettle",
    "Fernway Alpine Down Vest",
    "Nutrio Whey Vanilla 2 kg",
    "Nutrio Whey Vanilla 1 kg",
]
EVENTS = st.lists(
    st.tuples(
        st.sampled_from(["a1", "a2", "b1", "b2", "c1"]),
        st.sampled_from([*GOODS, *GOODS, "remove", "reset"]),
        st.booleans(),
    ),
    min_size=4,
    max_size=10,
)


@settings(max_examples=20)
@given(EVENTS)
def test_linking_the_neighbourhood_gives_what_linking_the_whole_gives(tmp_path_factory, events):
    with Store(tmp_path_factory.getbasetemp() / f"linked{next(STORES)}.db") as store:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(links, "SMALL_PACK", 0)
            patch.setattr(links, "OFFERS_PER_CHANGE", 0)
            for when, (place, what, has_code) in enumerate(events, 1):
                if what in GOODS:
                    merge(
                        store, PRODUCT, [offer(place, what, when, gtin=has_code and isbn(GOODS.index(what)))]
                    )
                elif store.catalogue.offers("id", [place]):
                    decide(store, what, [place])
        assert stored_index(store) == naive_index(store)
        before = items(store), len(doubtful_matches(store, 99))
        store.database.update(schema.OFFERS, {}, {"link_due": 1})
        merge(store, PRODUCT, [])
        assert (items(store), len(doubtful_matches(store, 99))) == before


def test_a_kill_while_linking_is_mended_by_the_next_run(tmp_path, monkeypatch, in_part):
    for last in count(0, 3):
        with Store(tmp_path / f"{last}.db") as store:
            merge(store, PRODUCT, [offer("a", GOODS[0]), offer("b1", GOODS[0]), offer("c", GOODS[1])])
            renamed, writes = [offer("b1", GOODS[1], 2.0)], count()

            def check(writes=writes, last=last):
                if next(writes) == last:
                    raise KeyboardInterrupt

            with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
                patch.setattr(store.fence, "check", check)
                merge(store, PRODUCT, renamed)
                break
            merge(store, PRODUCT, renamed)
            assert groups(store) == [["a"], ["b1", "c"]]
            assert stored_index(store) == naive_index(store)
    assert last > 15


def test_offers_of_an_earlier_release_are_indexed_and_their_false_joins_come_apart(either_store):
    store = either_store
    titles = {
        "a1": "Alpha sofa",
        "b1": "Nutrio Whey",
        "a2": GOODS[0],
        "b2": GOODS[0],
        "a3": "Lamp",
        "b3": "Leuchte",
    }
    coded = [offer("a4", "Nova phone", gtin=GTIN), offer("b4", "Nova phone (Used)", gtin=GTIN)]
    merge(store, PRODUCT, [*(offer(*one) for one in titles.items()), *coded])
    decide(store, "join", ["a3", "b3"])
    before = items(store)
    (sofa,) = store.catalogue.offers("id", ["a1"])
    match_key = digest("product", f"identifier {GTIN}")
    store.database.update(schema.OFFERS, {"id": "b1"}, {"item": sofa.item, "reason": "similar title"})
    store.database.update(schema.OFFERS, {"id": "b4"}, {"item": match_key, "match_key": match_key})
    store.database.update(schema.OFFERS, {}, {"link_due": None})
    for table in (schema.POSTINGS, schema.OFFER_TERMS, schema.PAIRS, schema.SHARES):
        store.database.delete(table, {})
    merge(store, PRODUCT, [offer("c", "Kettle KX250 by Acme")])
    assert items(store) == {item: own + ["c"] * ("a2" in own) for item, own in before.items()}
    assert not store.database.count(schema.PENDING, {})


@pytest.mark.parametrize("decision", ["reset", "split"])
def test_the_offer_that_gave_an_item_its_id_can_leave_it(either_store, in_part, decision):
    store = either_store
    merge(store, PRODUCT, [offer("a", "Lamp", gtin=GTIN), *(offer(s, "Kettle", gtin=isbn(1)) for s in "bc")])
    (joined,) = decide(store, "join", ["a", "b", "c"])
    decide(store, decision, ["a"])
    assert items(store)[joined] == ["b", "c"]
    merge(store, PRODUCT, [offer("d", "Leuchte", gtin=GTIN), offer("e", "Wasserkocher", gtin=isbn(1))])
    assert groups(store) == [["a", "d"], ["b", "c", "e"]]


@pytest.mark.parametrize("first", "pq")
def test_a_book_and_a_product_part_again(store, first):
    merge(store, PRODUCT, [offer("p", "Lamp"), offer("r", "Tales", gtin=isbn(1))])
    merge(store, BOOK, [offer("q", "Emma"), offer("s", "The Hobbit", isbn=isbn(1))])
    decide(store, "join", [first, "p", "q"])
    assert groups(store) == [["p", "q"], ["r", "s"]]
    decide(store, "reset", [first])
    merge(store, BOOK, [offer("s", "Nana", 2.0, isbn=isbn(2))])
    assert groups(store) == [["p"], ["q"], ["r"], ["s"]]
