import suchlike
from tests.archives import warc
from tests.harness import PLANETS, listing, wait_until
from tests.servers import Server
from tests.suchlike.web.browsing import find, fits_a_phone, press, shows


def test_names_follow_the_seeds_and_marks_with_no_waiting_page(serve, browser, planet_pages):
    suchlike.add_to_corpus("sky", planet_pages)
    client = serve()
    browser.get(f"{client.base_url}/corpora")
    assert fits_a_phone(browser)
    press(browser, "sky")
    find(browser, "[name=seeds]").send_keys("Apple")
    find(browser, "button.main").click()
    shows(browser, "Plum")
    find(browser, "[name=add]").send_keys("Mars, Venus\n")
    find(browser, "[aria-label='Remove the seed Mars']")
    find(browser, "[aria-label='Remove the seed Apple']").click()
    browser.find_element("xpath", '//main[contains(., "Neptune") and not(.//*[@value="Apple"])]')
    assert fits_a_phone(browser)
    assert {run["state"] for run in client.get("/api/runs").json()["items"]} == {"done"}

    press(browser, "Corpora")
    press(browser, "Remove")
    press(browser, "Remove sky")
    shows(browser, "No corpora yet")
    assert client.get("/api/corpora").json()["items"] == []
    press(browser, "Undo")
    shows(browser, "Add pages")
    assert len(suchlike.expand("Mars,Venus", corpora=["sky"]).instances) == len(PLANETS)


def test_a_corpus_is_made_asked_and_removed_over_http(serve, tmp_path):
    client = serve("--allow-private")
    assert client.post(
        "/api/runs", json={"job": "corpus", "name": "sky", "sources": [str(tmp_path)]}
    ).is_client_error
    with Server({"/a.warc.gz": warc({"http://a.example/": listing(PLANETS)})}) as server:
        body = {"job": "corpus", "name": "sky", "sources": [server.url("/a.warc.gz")]}
        run = client.post("/api/runs", json=body).json()["run"]
        wait_until(lambda: client.get(f"/api/runs/{run}").json()["state"] == "done")
    assert [(one["name"], one["pages"]) for one in client.get("/api/corpora").json()["items"]] == [("sky", 1)]
    assert client.get(f"/runs/{run}").status_code == 200

    asked = client.post(
        "/api/runs", json={"job": "expand", "seeds": ["Mars", "Venus"], "corpora": ["sky"]}
    ).json()
    assert (asked["state"], asked["rows"]) == ("done", 8)
    assert [client.delete("/api/corpora/sky").status_code for _ in range(2)] == [204, 404]
