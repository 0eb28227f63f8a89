import time

import pytest

import suchlike
from suchlike.jobs.concepts.definition import read_definition
from tests.harness import save_pages
from tests.harness import suchlike as command
from tests.servers import Server

CAR = "<html><h1 class=name>{}</h1><table class=facts><tr><th>Price<td>{}<tr><th>Doors<td>{}</table>".format
CARS = {"1.html": CAR("Astra", "$9,970", 3), "2.html": CAR("Vega", "$12,500", 5)}
WANTED = [{"name": "Astra", "list price": "9,970"}, {"name": "Vega", "list price": "12,500"}]


@pytest.fixture
def table(tmp_path):
    save_pages(tmp_path / "cars", CARS)
    (path := tmp_path / "typed.csv").write_text(
        "\ufeffMy cars;;\nPage;name;list price\ncars/1.html;astra;9970\n"
    )
    return path


def test_a_saved_pack_reads_the_site_and_tells_when_it_has_changed(tmp_path, table):
    pack = tmp_path / "cars.toml"
    done = command("extract", tmp_path / "cars", "--example", table, "--save-pack", pack, "--format", "csv")
    assert 'Vega,"12,500"' in done.stdout
    assert "changed" not in done.stderr
    assert suchlike.extract(html=CARS["2.html"], pack=pack).records[0].fields == WANTED[1]
    save_pages(tmp_path / "new", {name: page.replace("Price", "Cost") for name, page in CARS.items()})
    (warning,) = suchlike.extract(tmp_path / "new", pack=pack).warnings
    assert "list price was found on 0 of 2 pages" in warning
    assert warning in command("runs", "show", "last").stderr
    assert "unlike" in suchlike.extract(html="<html><p class=x>Astra", pack=pack).warnings[0]
    assert not suchlike.search_catalogue("Astra")


def test_an_example_on_the_web(tmp_path):
    with Server({f"/{name}": page for name, page in CARS.items()}) as site:
        example = {"page": site.url("/1.html"), "name": "Astra", "list price": 9970}
        found = suchlike.extract(site.url("/2.html"), example=example, allow_private=True)
        assert [record.fields for record in found.records] == WANTED
        assert site.paths.count("/1.html") == 1
        with pytest.raises(suchlike.SuchlikeError, match=r"could not be read \(private address\)"):
            suchlike.extract(example=example)


def test_a_concept_keeps_what_was_learnt(tmp_path, table):
    (tmp_path / "c.toml").write_text("name = 'cars'\nexample = 'typed.csv'\npages = 'cars'")
    definition = read_definition(tmp_path / "c.toml")
    table.unlink()
    assert list(definition.request().pack["fields"]) == ["name", "list price"]


def test_http_takes_the_table_itself_and_no_path(serve, table, tmp_path):
    client = serve("--allow-private")
    for example in (str(table), f"page,name\n{tmp_path}/cars/1.html,Astra"):
        assert client.post("/api/runs", json={"job": "extract", "example": example}).status_code == 400
    with Server({"/": CARS["1.html"]}) as site:
        started = client.post(
            "/api/runs", json={"job": "extract", "example": f"page,name\n{site.url('/')},astra"}
        )
        run = started.json()["run"]
        while client.get(f"/api/runs/{run}").json()["state"] in ("preparing", "running"):
            time.sleep(0.1)
    assert "Astra" in client.get(f"/runs/{run}").text


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("page,name\ncars/1.html,Vega", "The name 'Vega' is not on cars/1.html"),
        ("file,name\ncars/1.html,Astra", "no column `page`"),
        ("page,price\ncars/1.html,$9,970", "line 2: a value has no heading"),
        ("page,name,size\ncars/1.html,Astra,", "no value in the column 'size'"),
        ("page,name\ncars/9.html,Astra", "is not a file"),
        ("page,name\nftp://127.0.0.1/,Astra", "is not an http"),
    ],
)
def test_faulty_examples(table, text, fault):
    table.write_text(text)
    with pytest.raises(suchlike.UsageError, match=fault):
        suchlike.extract(table.parent, example=table)


def test_the_web_page_warns_of_another_template(serve, table, tmp_path):
    save_pages(tmp_path / "new", {"1.html": "<html><p class=x>Closed"})
    run = suchlike.extract(tmp_path / "new", example=table).run
    assert "template may have changed" in serve().get(f"/runs/{run}").text
