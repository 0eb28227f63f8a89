from extractor.records.pack import pack_of
from ranker.records.offers import judged
from suchlike.jobs.catalogue.merging import merge
from suchlike.jobs.catalogue.plot import LEFT, RIGHT, _lines, price_plots, sightings_in
from suchlike.jobs.catalogue.search import Query, every
from tests.shops import sighting

PRODUCT, DAY = pack_of("product"), 86400.0


def plot_of(store, *days):
    for day, fields in enumerate(days, 1):
        merge(store, PRODUCT, [sighting("a", "a", {"title": "Vest", "currency": "USD"} | fields, day * DAY)])
    (item,) = every(store, Query())
    (plot,) = price_plots(sightings_in(store, item))
    return plot


def sizes(small, large):
    prices = {"S": small, "M": small, "XL": large}
    variants = [{"name": n, "sku": n, "gtin": None, "current_price": price} for n, price in prices.items()]
    return {"current_price": small, "variants": variants}


def test_a_variant_whose_price_goes_its_own_way_has_its_own_line(store):
    plot = plot_of(store, sizes("40.00", "60.00"), sizes("40.00", "75.00"), sizes("40.00", "50.00"))
    assert [(line.variants, line.price) for line in plot.lines] == [(["S", "M"], "40.00"), (["XL"], "50.00")]
    assert [price for price, _ in plot.prices] == ["40.00", "50.00", "60.00", "75.00"]


def test_a_sold_out_spell_is_told_apart(store):
    stock = ("InStock", "OutOfStock", "InStock", "OutOfStock", "OutOfStock")
    (line,) = plot_of(store, *({"current_price": "40.00", "availability": one} for one in stock)).lines
    quarter = (RIGHT - LEFT) / 4
    sold_out = [round((step.left - LEFT) / quarter) for step in line.steps if step.is_sold_out]
    assert (sold_out, line.state) == ([1, 3, 4], "sold out")


def test_a_line_breaks_off_while_its_offer_is_gone():
    offer = judged(sighting("a", "a", {"current_price": "40.00", "currency": "USD"}, DAY), 2 * DAY, 2 * DAY)
    offer.history.append((5 * DAY, "30.00", "USD"))
    (periods,) = _lines(PRODUCT, offer, "USD")
    assert [(one.start / DAY, one.stop / DAY, one.price) for one in periods] == [
        (1, 2, "40.00"),
        (5, 5, "30.00"),
    ]
