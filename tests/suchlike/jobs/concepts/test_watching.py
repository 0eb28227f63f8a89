"""Changed values, and sending them to files and webhooks."""

import json
import ssl
from datetime import UTC, datetime

import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from suchlike.errors import SuchlikeError
from suchlike.jobs.concepts.comparing import differences, paired
from suchlike.jobs.concepts.sending import send_owed
from suchlike.jobs.concepts.webhook import post
from suchlike.jobs.entities import Entity
from tests.harness import finish, new_run, save_pages, suchlike, suchlike_json
from tests.servers import Reply, Server, redirect
from tests.shops import book, cards, page

PRICES = st.dictionaries(st.sampled_from("abcdef"), st.sampled_from(["1.00", "2.00"]))


@given(PRICES, PRICES)
def test_namesakes_go_by_their_codes(before, after):
    def things(prices):
        return [
            Entity("Emma", {}, code, codes=[code], traits={"isbn": code}, values={"price": price})
            for code, price in prices.items()
        ]

    found = paired(things(before), things(after))
    assert {one.url for one in found.lost} == before.keys() - after.keys()
    assert {one.url for one in found.gained} == after.keys() - before.keys()
    changed = [one.url for pair in found.pairs for one in differences(*pair)]
    assert changed == [code for code in after if before.get(code, after[code]) != after[code]]


def test_a_variant_is_told_once_whichever_is_shown():
    def jacket(shown, *states):
        variants = [
            {"sku": sku, "current_price": price, "availability": state}
            for sku, price, state in zip("SL", ("5.00", "6.00"), states, strict=True)
        ]
        return Entity("Jacket", {}, codes=["SL"[shown]], values=variants[shown], variants=variants)

    (one,) = differences(jacket(0, "InStock", "InStock"), jacket(1, "OutOfStock", "InStock"))
    assert (one.field, one.old, one.new, one.variant) == ("availability", "InStock", "OutOfStock", "S")


def test_a_change_reaches_files_and_a_webhook_that_was_down(store, tmp_path):
    def listed(price):
        return page(cards(("Emma", price), ("Kim", "$9.00"), ("Ada", "$9.00")))

    routes = {"/all": listed("$9.00"), "/p/Emma": book("Emma", number=1), "/2": book("Emma", number=2)}
    with Server(routes) as shop, Server({"*": [Reply(status=503), Reply(status=503), "ok"]}) as hook:
        text = f"""name = 'shop'\npack = 'book'\nallow_private = true\nurls = {list(map(shop.url, routes))}
            output = 'out/{{run}}.csv'\ndiff_output = 'diff.json'\nwebhook = '{hook.url("/s3cret")}'"""
        suchlike("concept", "add", save_pages(tmp_path, {"shop.toml": text}) / "shop.toml")
        suchlike("concept", "run", "shop")
        emma = book("Emma", publisher=None, number=1, price="$7.00")
        shop.routes |= {"/all": listed("$7.00"), "/p/Emma": emma, "/2": Reply(status=404)}
        for shown in (suchlike("concept", "run", "shop").stderr, suchlike("concept", "list").stdout):
            assert "HTTP 503" in shown and "s3cret" not in shown
        change = suchlike_json("runs", "diff", "shop")
        assert [(one["url"], one["field"], one["old"], one["new"]) for one in change["changed"]] == [
            (shop.url("/p/Emma"), "current_price", "9.00", "7.00")
        ]
        assert (len(change["left"]), change["joined"]) == (1, [])
        assert json.loads((tmp_path / "diff.json").read_text()) == change
        assert "7.00" in (tmp_path / "out" / f"{change['new']}.csv").read_text()

        store.deliveries.hasten(change["new"])
        assert send_owed(store) == send_owed(store) == []
        started = datetime.fromtimestamp(int(store.runs.get(change["new"]).created), UTC).isoformat()
        posted = {"concept": "shop", "time": started} | change
        assert [json.loads(visit.body) for visit in hook.log] == [posted] * 3
        assert not store.deliveries.trouble(change["new"])


@pytest.mark.parametrize(
    ("output", "said"),
    [("seeds.csv", "input"), ("pages/a.html", "input"), ("{day}.csv", "placeholders"), ("a.doc", ".csv")],
)
def test_a_bad_output_is_refused(tmp_path, output, said):
    text = f"name = 'a'\nseeds_file = 'seeds.csv'\npages = ['pages']\noutput = '{output}'"
    save_pages(tmp_path, {"a.toml": text, "seeds.csv": "name\nMars\nVenus", "pages/b.html": "<p>Mars"})
    assert said in suchlike("concept", "add", tmp_path / "a.toml", code=2).stderr


def test_a_post_goes_to_no_private_address_and_follows_no_redirect(store):
    with Server({"/": redirect("/elsewhere", 307)}) as hook:
        with pytest.raises(SuchlikeError, match="private"):
            post(store, hook.url(), b"{}", {}, allow_private=False)
        assert post(store, hook.url(), b"{}", {}, allow_private=True) == (307, "")
        assert hook.paths == ["/"]


def test_a_post_checks_certificates_and_takes_the_proxy(store, tmp_path, monkeypatch):
    signer, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    signer.issue_cert("127.0.0.1", "hook.test").configure_cert(tls)
    signer.cert_pem.write_to_path(tmp_path / "authority.pem")
    with Server({"*": "ok"}, tls=tls) as hook, Server({"*": "ok"}, tunnel_tls=tls) as proxy:
        with pytest.raises(SuchlikeError, match="certificate"):
            post(store, hook.url(), b"{}", {}, allow_private=True)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        monkeypatch.setenv("all_proxy", proxy.origin)
        for url in (hook.url(), "http://hook.test/a", "https://hook.test/b"):
            assert post(store, url, b"{}", {}, allow_private=True) == (200, "ok")
    assert (hook.paths, proxy.paths) == (["/"], ["http://hook.test/a", "hook.test:443", "/b"])


@pytest.mark.parametrize("way", ["pack", "example"])
def test_rows_without_a_packs_fields_change_too(store, tmp_path, way):
    (tmp_path / "example.csv").write_text("page,title,price\nlist.html,Emma,$9.00\nlist.html,Kim,$8.00\n")
    options = {"pack": "any"} if way == "pack" else {"example": tmp_path / "example.csv"}
    runs = []
    for price in ("$5.00", "$4.00"):
        things = cards(("Emma", "$9.00"), ("Kim", "$8.00"), ("Ada", price), ("Nana", "$7.00"))
        save_pages(tmp_path, {"list.html": page(things)})
        run = new_run(store, "extract", pages=[tmp_path / "list.html"], records="many", **options)
        runs.append(finish(store, run).id)
    (one,) = suchlike_json("runs", "diff", *runs)["changed"]
    assert one["name"].startswith("Ada") and "5.00" in one["old"] and "4.00" in one["new"]
