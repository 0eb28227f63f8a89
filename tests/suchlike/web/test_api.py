import re
import secrets

import pytest

import suchlike as api
from suchlike.jobs.registry import job_named
from tests.harness import (
    PLANETS,
    ROOT,
    add_concept,
    listing,
    save_pages,
    suchlike,
    suchlike_json,
    wait_until,
)
from tests.servers import Server
from tests.shops import book

TOKEN = "a-long-enough-secret"


@pytest.fixture(params=["sqlite", "mongodb"])
def either_store(request, monkeypatch):
    if request.param == "mongodb":
        monkeypatch.setenv(
            "SUCHLIKE_STORE", request.getfixturevalue("mongo").url_of(f"t{secrets.token_hex(6)}")
        )


def ended(client, run):
    return wait_until(lambda: (now := client.get(f"/api/runs/{run}").json())["state"] != "running" and now)


def names(client, run, **query):
    return [row["name"] for row in client.get(f"/api/runs/{run}/rows", params=query).json()["items"]]


def mark(client, run, right, *names):
    assert client.post(f"/api/runs/{run}/marks", json={"names": names, "right": right}).status_code == 204


def test_a_run_is_started_paged_marked_and_exported(either_store, serve):
    client = serve("--allow-private")
    with Server({"*": listing(PLANETS)}) as site:
        started = client.post(
            "/api/runs", json={"job": "expand", "seeds": "Mars,Venus", "urls": [site.url()]}
        )
        run = ended(client, started.json()["run"])["run"]
    first = client.get(f"/api/runs/{run}/rows", params={"limit": 5}).json()
    rest = client.get(f"/api/runs/{run}/rows", params={"offset": first["next"]}).json()
    assert first["items"] + rest["items"] == suchlike_json("runs", "show", run)["instances"]
    assert (started.status_code, len(rest["items"]), rest["next"]) == (202, 3, None)

    for right, expected in ((False, set(PLANETS) - {"Earth", "Mars"}), (None, set(PLANETS))):
        for name in ("EARTH", "Mars"):
            mark(client, run, right, name)
        assert client.post(f"/api/runs/{run}/rerank").status_code == 202
        assert ended(client, run)["state"] == "done" and set(names(client, run)) == expected
        why = client.get(f"/api/runs/{run}/why", params={"name": "earth"}).json()
        assert ("It was marked wrong." in why["reasons"]) == (right is False)
    for form in (one.name for one in job_named("expand").export.formats):
        saved = client.get(f"/api/runs/{run}/export", params={"format": form})
        assert "attachment" in saved.headers["content-disposition"]
        assert saved.content[:2] == b"PK" if form == "xlsx" else "Neptune" in saved.text
    assert client.get("/api/runs").json()["items"][0]["about"] == "Mars, Venus"


def test_a_concepts_later_runs_honour_its_marks_and_show_what_changed(serve, tmp_path):
    client = serve()
    assert "New concept" in client.get("/concepts").text
    with Server({"*": listing(PLANETS)}) as site:
        add_concept(tmp_path, [site.url()], "@daily")
        mark(client, suchlike_json("concept", "run", "planets")["run"], False, "Earth")
        site.routes["*"] = listing([*PLANETS, "Ceres"])
        suchlike("concept", "run", "planets")
    concept = client.get("/api/concepts/Planets").json()
    assert (concept["change"]["joined"], concept["change"]["left"]) == (["Ceres"], ["Earth"])
    assert "joined,Ceres" in client.get("/api/runs/last/diff?format=csv").text
    assert (
        concept["next"][:10] in client.get("/concepts").text
        and "Ceres" in client.get("/concepts/planets").text
    )


def test_synonym_pairs_are_reviewed(serve, tmp_path):
    titles, client = ROOT / "examples/shop/titles.txt", serve()
    run = api.find_synonyms(titles=titles).run
    mark(client, run, False, "耐克", "Nike")
    mark(client, run, True, "木耳", "黑木耳")
    solr = client.get(f"/api/runs/{run}/export?format=solr").text
    assert "木耳 => 木耳, 黑木耳" in solr and "nike" not in solr.lower() and "adidas" in solr
    assert client.get(f"/runs/{run}").text.count('aria-pressed="true"') == 2
    doubts = client.get(f"/api/runs/{run}/doubtful").json()["items"]
    assert doubts and ("木耳", "黑木耳") not in {(pair["a"], pair["b"]) for pair in doubts}
    (tmp_path / "labels.csv").write_bytes(client.get(f"/api/runs/{run}/labels").content)
    assert api.find_synonyms(titles=titles, labels=tmp_path / "labels.csv").read["labels"] == 2


def test_the_catalogue_is_searched_in_pages(either_store, serve, tmp_path):
    shelf = {f"s{n}/1.html": book(f"Volume {n}", number=n, price=f"${n}.00") for n in range(1, 5)}
    api.extract(save_pages(tmp_path / "pages", shelf), pack="book")
    client = serve()
    found = client.get("/api/catalogue", params={"field": "author=hesse", "offset": 1, "limit": 2}).json()
    assert ([item["fields"]["title"] for item in found["items"]], found["next"]) == (
        ["Volume 2", "Volume 3"],
        3,
    )
    assert client.get(f"/api/catalogue/items/{found['items'][0]['id']}").json() == found["items"][0]
    assert len(client.get("/api/catalogue/export?max_price=2&format=jsonl").text.splitlines()) == 2
    assert "is not a price" in client.get("/catalogue?max_price=cheap").text


def test_a_request_can_name_no_file_and_lift_no_guard(serve, planet_pages):
    client, run = serve(), {"job": "expand", "seeds": ["Mars"]}
    for more in (
        {"pages": [str(planet_pages)]},
        {"urls": [planet_pages.as_uri()]},
        {"allow_private": True},
        {"synonyms": str(ROOT / "README.md")},
    ):
        assert client.post("/api/runs", json=run | more).status_code in (400, 422)
    pack = str(ROOT / "extractor/records/packs/book.toml")
    refused = client.post("/api/runs", json={"job": "extract", "pack": pack, "queries": ["a"]})
    assert refused.status_code in (400, 422) and "pack" in refused.json()["detail"]
    assert client.get("/api/runs").json() == {"items": [], "next": None}
    with Server({"*": listing(PLANETS)}) as site:
        failed = ended(client, client.post("/api/runs", json=run | {"urls": [site.url()]}).json()["run"])
        assert "private address" in failed["error"] and not site.paths
    assert "Resume" in client.get(f"/runs/{failed['run']}").text
    assert client.get(f"/api/runs/{failed['run']}/rows").status_code == 409
    assert [client.get(path).status_code for path in ("/runs/none", "/api/runs/none", "/docs")] == [404] * 3
    assert "/api/runs/{run}/rerank" in client.get("/openapi.json").json()["paths"]


def test_other_hosts_and_other_sites_are_refused(serve):
    client = serve()
    assert client.get("/", headers={"Host": "rebound.example"}).status_code == 400
    form = {
        "key": re.search(r'name="key" value="(\w+)"', client.get("/").text)[1],
        "seeds": "Mars",
        "urls": "ftp:x",
    }
    for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
        assert client.post("/new/expand", data=form, headers=headers).status_code == 403
        assert client.post("/api/runs/last/cancel", headers=headers).status_code == 403
    assert client.post("/new/expand", data=form | {"key": ""}).status_code == 403
    own = client.post("/new/expand", data=form, headers={"Origin": str(client.base_url)})
    assert own.status_code == 400 and "is not an http" in own.text and 'value="Mars"' in own.text
    assert client.post("/api/runs", json={"seeds": "x" * 2_000_000}).status_code == 413


def test_any_address_but_loopback_needs_a_token(serve, monkeypatch):
    assert "SUCHLIKE_WEB_TOKEN" in suchlike("serve", "--address", "0.0.0.0", code=2).stderr
    monkeypatch.setenv("SUCHLIKE_WEB_TOKEN", TOKEN)
    client = serve()
    assert [client.get(path).status_code for path in ("/", "/api/runs", "/health")] == [401, 401, 200]
    assert client.get("/", auth=("me", "wrong")).status_code == 401
    assert client.get("/", auth=("me", TOKEN), headers={"Host": "lists.example"}).status_code == 200
    assert client.get("/api/runs", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
