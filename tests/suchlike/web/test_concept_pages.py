import re

import suchlike as api
from tests.harness import PLANETS, add_concept, listing
from tests.servers import Server
from tests.suchlike.web.browsing import find, fits_a_phone, post, press, shows


def test_a_concept_is_made_edited_run_removed_and_restored(serve, browser, store):
    client = serve("--allow-private")
    with Server({"/": listing(PLANETS)}) as site:
        browser.get(f"{client.base_url}/concepts")
        press(browser, "New concept for a list of names")
        assert fits_a_phone(browser)
        for name, text in {"name": "our sky", "seeds": "Mars, Venus", "schedule": "often"}.items():
            find(browser, f"[name={name}]").send_keys(text)
        browser.execute_script("document.querySelector('[name=urls]').value = arguments[0]", site.url())
        press(browser, "Save")
        shows(browser, "A schedule is @daily")
        assert not store.concepts.find("our sky")
        find(browser, "[name=schedule]").clear()
        press(browser, "Save")
        shows(browser, "Not scheduled")

        press(browser, "Edit")
        assert find(browser, "[name=seeds]").get_property("value") == "Mars, Venus"
        find(browser, "[name=schedule]").send_keys("@yearly")
        press(browser, "Save")
        shows(browser, "-01-01")
        press(browser, "Run now")
        assert "Neptune" in shows(browser, "Names accepted")
    run, definition = browser.current_url, store.concepts.get("our sky").definition

    browser.get(f"{client.base_url}/concepts/our sky")
    press(browser, "Remove")
    press(browser, "Remove our sky")
    shows(browser, "No concepts yet")
    assert not store.concepts.find("our sky")
    assert "/concepts/our" not in client.get(run).text
    press(browser, "Undo")
    shows(browser, "-01-01")
    assert store.concepts.get("our sky").definition == definition
    assert "/concepts/our" in client.get(run).text and not store.concepts.aside()


def test_a_form_neither_replaces_a_concept_nor_borrows_its_rights(serve, store, tmp_path):
    hook = "http://127.0.0.1:9/secret"
    add_concept(tmp_path, ["http://127.0.0.1:9/"], "0 0 1 1 *", f"webhook = '{hook}'\n")
    client, before = serve(), store.concepts.get("planets").definition
    assert (
        "already" in post(client, "/concept/expand", name="Planets", seeds="Oak", urls="http://a.test/").text
    )

    page = client.get("/concept/expand?editing=planets").text
    assert "secret" not in page and 'value="0 0 1 1 *"' in page
    same = {"editing": "planets", "seeds": "Mars, Venus", "urls": "http://127.0.0.1:9/"}
    for change in ({"urls": "http://127.0.0.1:9/other"}, {"webhook": "http://127.0.0.1:9/other"}):
        assert "only its schedule" in post(client, "/concept/expand", **same | change).text
    assert store.concepts.get("planets").definition == before

    assert post(client, "/concept/expand", **same, schedule="0 0 1 * *").status_code == 303
    assert store.concepts.get("planets").definition == before | {"schedule": "0 0 1 * *"}


def test_a_run_is_kept_as_a_concept(serve, store):
    with Server({"/": listing(PLANETS)}) as site:
        run = api.expand("Mars,Venus", urls=[site.url()], allow_private=True).run
        client = serve("--allow-private")
    link = re.search(r'href="([^"]*)">Keep as a concept', client.get(f"/runs/{run}").text)[1]
    form = client.get(link).text
    assert "Mars, Venus" in form and site.url() in form


def test_removed_namesakes_can_each_be_restored(serve, store):
    client = serve()
    for seed in ("Oak", "Elm"):
        post(client, "/concept/expand", name="trees", seeds=seed, urls="http://127.0.0.1:9/")
        post(client, "/concept-actions/remove", name="trees")
    oak = next(one for one in store.concepts.aside() if one.definition["options"]["seeds"] == ["Oak"])
    post(client, "/concept-actions/restore", name=oak.id)
    assert store.concepts.get("trees").definition == oak.definition and len(store.concepts.aside()) == 1
