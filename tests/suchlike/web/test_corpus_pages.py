from dataclasses import replace

import suchlike
from suchlike.jobs.registry import job_named
from suchlike.web.service import Service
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


def test_a_wrong_name_that_is_made_a_seed_is_wrong_no_longer(store, planet_pages):
    suchlike.add_to_corpus("sky", planet_pages)
    service, run = Service(store, "", False), suchlike.expand(["Mars", "Venus"], corpus="sky").run
    for name in ("Earth", "Saturn"):
        service.mark(service.run(run), "name", [name], False, [])
    again = service.with_seeds(run, ["Mars", "Venus", "Earth"])
    assert {row["name"] for row in service.rows(again, 0, 20, False).items} == set(PLANETS) - {"Saturn"}


def test_a_run_whose_process_is_starting_is_not_called_stopped(store, planet_pages, monkeypatch):
    service = Service(store, "", False)
    request = job_named("corpus").request(name="sky", sources=[str(planet_pages)])
    run = replace(store.runs.add("corpus", request.model_dump()), state="running")
    assert service.state(run).vitals.waiting.reason == "stopped"
    monkeypatch.setattr(service.drivers, "has", lambda _: True)
    assert service.state(run).vitals.waiting is None


def test_a_page_says_when_the_marks_have_changed_since_its_ranking(serve, planet_pages):
    client, run = serve(), suchlike.expand(["Mars", "Venus"], pages=planet_pages).run
    assert "have changed" not in client.get(f"/runs/{run}").text
    client.post(f"/api/runs/{run}/marks", json={"names": ["Vulcan"], "right": True})
    assert "have changed" in client.get(f"/runs/{run}").text
    assert "marked right, but no list" in client.get(f"/runs/{run}/why?name=Vulcan").text
