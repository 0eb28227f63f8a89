import json

import pytest

import suchlike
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
    assert "T-L 96385074 12.00" in client.get(f"/catalogue/items/{item['id']}").text
