import suchlike as api
from extractor.records.pack import pack_of
from suchlike.jobs.catalogue.merging import merge
from tests.shops import sighting
from tests.suchlike.web.browsing import find, fits_a_phone, post, press, shows


def test_compare_join_and_split(serve, browser, tmp_path):
    (feed := tmp_path / "feed.csv").write_text(
        "url,title,price,seen\n"
        "https://a.example/1,Kettle,$30,2024-01-01\n"
        "https://a.example/1,Kettle,$28,2024-02-01\n"
        "https://b.example/1,<i>Wasserkocher,$25,2024-02-01\n"
    )
    api.import_catalogue(feed, pack="product")
    client = serve()
    browser.get(f"{client.base_url}/catalogue")
    find(browser, "[aria-label=Kettle]").click()
    find(browser, "[aria-label='<i>Wasserkocher']").click()
    press(browser, "Join")
    assert "2024-02-01" in find(browser, "svg.prices").text and fits_a_phone(browser)
    item = browser.current_url
    press(browser, "Catalogue")
    press(browser, "Compare shops")
    assert find(browser, ".compared tbody").text.split()[-3:] == ["28.00", "✓", "25.00"]
    browser.get(item)
    find(browser, "[aria-label='a.example']").click()
    press(browser, "Split off")
    find(browser, "tbody tr:only-child")
    assert len(client.get("/api/catalogue/compare?format=json").json()["rows"]) == 2

    addresses = ["https://a.example/1", "https://b.example/1"]
    (joined,) = client.post("/api/catalogue/decisions", json={"decision": "join", "ids": addresses}).json()
    assert [offer["reason"] for offer in joined["offers"]] == ["your decision"] * 2
    assert client.get("/api/catalogue/review").json()["items"] == []
    assert "No pair waits" in client.get("/catalogue/review").text


def test_the_compare_page_has_a_row_for_each_variant(serve, store):
    prices = {"a": {"5012300000014": "40.00", "5012300000021": "60.00"}, "b": {"5012300000021": "55.00"}}
    for shop, own in prices.items():
        variants = [{"gtin": gtin, "current_price": price} for gtin, price in own.items()]
        fields = {"title": "Vest", "currency": "USD", "variants": variants} | variants[0]
        merge(store, pack_of("product"), [sighting(shop, shop, fields)])
    _, _, medium, large = serve().get("/catalogue/compare").text.split("<tr>")
    assert "5012300000014" in medium and "✓ 40.00" in medium and "55.00" not in medium
    assert "5012300000021" in large and "✓ 55.00" in large and "60.00" in large


def test_a_feed_is_uploaded_and_an_offer_removed_and_restored(serve, browser, tmp_path):
    (feed := tmp_path / "products_export.csv").write_text(
        "Handle,Title,Option1 Value,Variant Price\nvest,Wool vest,S,40.00\nvest,,XL,60.00\nmug,Mug,,9.00\n"
    )
    browser.get(f"{serve().base_url}/catalogue")
    press(browser, "Import")
    find(browser, "[name=file]").send_keys(str(feed))
    press(browser, "Upload")
    assert "--" not in shows(browser, "has no addresses") and fits_a_phone(browser)
    for name, text in {"file": str(feed), "shop": "https://a.example", "currency": "EUR"}.items():
        find(browser, f"[name={name}]").send_keys(text)
    press(browser, "Upload")
    shows(browser, "Offers imported: 2.")
    before = api.search_catalogue("vest")

    browser.get(browser.current_url.replace("import", f"items/{before[0].id}"))
    assert "XL 60.00 EUR" in find(browser, "tbody").text
    find(browser, "[aria-label='a.example']").click()
    press(browser, "Remove")
    assert "Wool vest" in shows(browser, "Remove these offers?") and api.search_catalogue("vest")
    press(browser, "Remove them (1)")
    shows(browser, "These offers are removed")
    assert not api.search_catalogue("vest")
    find(browser, "[aria-label='Wool vest']").click()
    press(browser, "Restore")
    shows(browser, "XL")
    assert api.search_catalogue("vest")[0].fields == before[0].fields


def test_an_upload_is_refused_in_chinese_and_names_no_folder(serve):
    client = serve()
    reply = post(client, "/catalogue/import?lang=zh", {"file": ("../价格.csv", b"")}, pack="product")
    assert reply.status_code == 400 and ">价格.csv 是空的。" in reply.text
    foreign = client.post("/catalogue/import", data={"pack": "product"}, files={"file": ("a.csv", b"url\n")})
    assert foreign.status_code == 403


def test_compare_says_that_it_is_filtered(serve, store):
    offers = [sighting(name, "a", {"title": name, "current_price": "5.00"}) for name in ("Vest", "Kettle")]
    merge(store, pack_of("product"), offers)
    client = serve()
    whole, some = (client.get(f"/catalogue/compare{query}").text for query in ("", "?q=vest"))
    assert "Kettle" in whole and "Only what matches" not in whole
    assert "Kettle" not in some and "Only what matches" in some and 'value="vest"' in some
