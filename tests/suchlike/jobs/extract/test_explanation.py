import json
import re

import pytest

import suchlike
from extractor.records.scorer import MEANINGS
from suchlike.jobs.extract.explanation import REASONS
from tests.harness import save_pages, suchlike_json
from tests.harness import suchlike as command

OFFERS = [
    {"sku": "T-S", "gtin": "036000291452", "price": 10},
    {"sku": "T-L", "gtin": "96385074", "price": 12},
]
DATA = json.dumps({"@type": "Product", "name": "Tin tray", "offers": OFFERS})
PAGES = {
    "s/tray.html": f'<title>Tin tray</title><script type="application/ld+json">{DATA}</script>'
    "<h1>Tin tray</h1><p>Price: $12.00</p>",
    "s/cup.html": "<title>Tin cup</title><h1>Tin cup</h1><p>Price: $3.00</p><p>EAN: ask us</p>",
    "s/about.html": "<title>About</title><p>We like tin.</p>",
}


@pytest.fixture
def run(tmp_path):
    return suchlike.extract([save_pages(tmp_path / "p", PAGES)], pack="product").run


def test_a_field_is_explained_with_or_without_a_value(run):
    chosen = suchlike.why(run, "current_price", record="tin cup").candidates[0]
    assert (chosen.value, chosen.chosen) == ("3.00", True)
    assert "Price: $3.00" in chosen.context
    misread = suchlike.why(run, "gtin", record="cup.html")
    assert misread.reasons == [REASONS["wrong kind"]]
    assert "EAN: ask us" in misread.found[0]
    assert REASONS["no record"] in suchlike.why(run, "gtin", record="about.html").reasons
    said = command("why", run, "mpn", "--record", "Tin cup").stdout
    assert REASONS["no label"] in said
    assert "part number" in said
    with pytest.raises(suchlike.UsageError, match="Name one record"):
        suchlike.why(run, "gtin", record="Tin")


def test_variants_and_their_reasons_reach_the_web_and_the_catalogue(run, serve):
    client = serve()
    asked = {"name": "variants", "record": "Tin tray"}
    variants = client.get(f"/api/runs/{run}/why", params=asked).json()["value"]
    assert [one["sku"] for one in variants] == ["T-S", "T-L"]
    assert "元数据" in client.get(f"/runs/{run}/why", params=asked | {"lang": "zh"}).text
    assert "Tin" in client.get(f"/runs/{run}/why", params={"name": "title", "record": "#2"}).text
    assert "T-S 0036000291452 10.00; T-L" in client.get(f"/runs/{run}").text
    assert variants in [
        row["fields"]["variants"] for row in client.get(f"/api/runs/{run}/rows").json()["items"]
    ]
    (item,) = suchlike_json("catalogue", "search", "0036000291452")["items"]
    assert item["offers"][0]["fields"]["variants"] == variants
    page = client.get(f"/catalogue/items/{item['id']}").text
    assert "T-L 96385074 12.00" in " ".join(re.sub("<[^>]*>", " ", page).split())


def test_an_unsure_value_and_a_constant_one_are_told_apart(tmp_path):
    pages = {
        f"s/{name}.html": f"<title>{name} jug</title><h1>{name} jug</h1><p>SKU: SHOP-1</p>{price}"
        "<button>Add to cart</button>"
        for name, price in [
            *((name, f"<p>Price: ${len(name)}.00</p>") for name in ("Red", "Blue", "Green", "Yellow")),
            ("Grey", "<p>Brand: Tinco</p><p>EAN: 036000291452</p><p>Shipping: $4.00</p>"),
        ]
    }
    run = suchlike.extract([save_pages(tmp_path / "p", pages)], pack="product").run
    assert suchlike.why(run, "sku", record="Red").reasons == [REASONS["constant"]]
    unsure = suchlike.why(run, "current_price", record="Grey")
    assert unsure.reasons == [REASONS["unsure"]]
    assert MEANINGS["charge"] in [one.meaning for one in unsure.candidates[0].features if one.gave < 0]


def test_runs_without_a_pack_of_fields_show_on_the_web_and_say_that_they_have_no_why(tmp_path, serve):
    rows = "".join(f"<tr><td>{name}</td><td>{len(name)} kg</td></tr>" for name in ("Anvil", "Vice", "Saw"))
    folder = save_pages(
        tmp_path / "p", {"s/a.html": f"<table><tr><th>Tool</th><th>Weight</th></tr>{rows}</table>"}
    )
    client = serve()
    for how in ({"pack": "any"}, {"example": {"page": f"{folder}/s/a.html", "Weight": "5 kg"}}):
        run = suchlike.extract([folder], **how).run
        shown = client.get(f"/runs/{run}").text
        assert "5 kg" in shown
        assert "Why this value?" not in shown
        with pytest.raises(suchlike.UsageError, match="evidence"):
            suchlike.why(run, "Weight", record="#1")
