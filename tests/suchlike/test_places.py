from suchlike.extraction.places import places_of
from suchlike.results import Record

SHOP = "https://shop.example"


def listed(query):
    page = [Record(SHOP, "shop", f"{SHOP}/{name}?{query}", name, {"title": name}, {}) for name in "ab"]
    return next(places_of(page, "title"))


def alone(query, canonical=None):
    return next(places_of([Record(f"{SHOP}/a?{query}", "shop", canonical, None, {}, {})], "title"))


def test_a_line_and_its_page_are_one_offer_whatever_tracks_the_visit():
    assert listed("ref=list&pos=3") == alone("utm_source=mail") == alone("pos=9", f"{SHOP}/a")


def test_variants_stay_apart():
    assert listed("variant=1&ref=list") == alone("variant=1", f"{SHOP}/a") != listed("variant=2")
    assert alone("n=1") != alone("n=2")
