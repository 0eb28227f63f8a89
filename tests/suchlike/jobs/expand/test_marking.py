import html
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import suchlike
from tests.harness import PLANETS, ROOT, listing, save_pages, suchlike_json, wait_until
from tests.harness import suchlike as command

SEEDS = ["Giants", "Cardinals"]
FOOTBALL = ["Cowboys", "Eagles", "Packers", "Bears", "Steelers", "Ravens", "Broncos"]
BASEBALL = ["Yankees", "Dodgers", "Cubs", "Mets", "Astros", "Braves", "Padres"]


def names(found):
    return {row.name for row in found.instances}


def saved(folder, *lists):
    pages = {f"s{n}.example/a.html": listing(own, title) for n, (own, title) in enumerate(lists)}
    return save_pages(folder / "pages", pages)


@pytest.fixture
def teams(tmp_path):
    football = [(SEEDS + FOOTBALL[n:] + FOOTBALL[:n], "Football") for n in range(3)]
    baseball = [(BASEBALL[n:] + BASEBALL[:n] + SEEDS, "Baseball") for n in range(2)]
    return suchlike.expand(SEEDS, pages=saved(tmp_path, *football, *baseball))


def press(client, address, *words):
    """Post the first button of the page whose value has these words."""
    page = client.get(address).text
    values = map(html.unescape, re.findall(r'name="row" value="([^"]+)"', page))
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]+)"', page))
    form["row"] = next(value for value in values if all(word in value for word in words))
    action = html.unescape(re.search(r'action="([^"]+/marks[^"]*)"', page)[1])
    assert client.post(action, data=form, follow_redirects=True).status_code == 200


def test_the_other_sense_is_named_and_switched_to(teams):
    assert names(teams) == {*SEEDS, *FOOTBALL}
    done = command("mark", "last", "right", "--sense", 2, "--format", "names")
    assert set(done.stdout.split()) == {*SEEDS, *BASEBALL}
    assert re.search(r"Sense 1: .* under Football\nSense 2 \(chosen\): .* under Baseball", done.stderr)
    assert "Chosen" in command("runs", "show", "last", "--format", "html").stdout
    assert names(suchlike.mark(teams.run, "2", None, kind="sense")) == names(teams)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(marks=st.dictionaries(st.sampled_from(FOOTBALL + BASEBALL), st.booleans(), min_size=1, max_size=3))
def test_unmarking_restores_the_answer(teams, marks):
    for name, right in marks.items():
        assert (name in names(suchlike.mark(teams.run, name, right))) == right
    restored = [suchlike.mark(teams.run, name, None) for name in marks][-1]
    assert restored.instances == teams.instances


def test_a_list_and_a_site_are_marked_listed_and_unmarked(either_store, tmp_path):
    lists = (PLANETS, "Planets"), ([*PLANETS[::-1], "Pluto"], "Worlds"), ([*PLANETS[1:], "Ceres"], "Orbs")
    run = suchlike.expand("Mars,Venus", pages=saved(tmp_path, *lists)).run
    pluto = suchlike.why(run, "Pluto").lists[0]
    assert (pluto.heading, pluto.site) == ("Worlds", "s1.example")
    shown = command("why", run, "Pluto").stdout
    assert f"list {pluto.id} of s1.example" in shown and pluto.features[0].meaning in shown
    answer = suchlike_json(
        "mark", run, "wrong", "--list", pluto.id, "--site", "http://www.s2.example/", "--all"
    )
    assert {row["name"] for row in answer["instances"]} == set(PLANETS)
    marks = suchlike_json("runs", "marks", run)
    assert [(mark["kind"], mark["names"]) for mark in marks] == [
        ("list", [pluto.id]),
        ("site", ["s2.example"]),
    ]
    for mark in marks:
        found = suchlike.mark(run, mark["names"], None, kind=mark["kind"], all=True)
    assert names(found) >= {"Pluto", "Ceres"} and not suchlike.list_marks(run)


def test_an_alias_is_joined_and_parted_and_then_has_its_own_marks(tmp_path):
    long = [f"{name} FC" for name in FOOTBALL[2:]]
    lists = (FOOTBALL, "One"), (FOOTBALL[::-1], "Two"), ([*FOOTBALL[:2], *long, "Pack"], "Three")
    found = suchlike.expand(FOOTBALL[:2], pages=saved(tmp_path, *lists), all=True)
    assert "Bears FC" not in names(found)
    assert names(suchlike.mark(found.run, "Bears FC", False, kind="alias", all=True)) >= {"Bears", "Bears FC"}
    assert names(suchlike.mark(found.run, "Bears FC", False)) & {"Bears", "Bears FC"} == {"Bears"}
    joined = suchlike.mark(found.run, ["Pack", "Packers"], True, kind="alias", all=True)
    assert "Pack" not in names(joined) and "Pack" in suchlike.why(found.run, "Packers").instance.aliases


def test_what_cannot_be_marked_is_refused(teams):
    for kind, named, right in (
        ("list", "0", False),
        ("site", "other.example", False),
        ("sense", "3", True),
        ("sense", "1", False),
        ("alias", "Cubs", True),
        ("alias", ["Cubs", "Nobody"], True),
        ("pair", ["Cubs", "Mets"], True),
    ):
        with pytest.raises(suchlike.UsageError):
            suchlike.mark(teams.run, named, right, kind=kind)
    assert not suchlike.list_marks(teams.run)


def test_a_synonym_pair_is_marked():
    suchlike.find_synonyms(titles=ROOT / "examples/shop/titles.txt")
    assert "木耳, 黑木耳" in command("mark", "last", "right", "木耳", "黑木耳", "--format", "solr").stdout


def test_the_pages_switch_sense_and_mark_lists_and_sites(teams, serve):
    client, run = serve(), f"/runs/{teams.run}"
    press(client, run, "sense")
    wait_until(lambda: client.get(f"/api{run}").json()["state"] == "done")
    assert [sense["chosen"] for sense in client.get(f"/api{run}/senses").json()["items"]] == [False, True]
    press(client, f"{run}/why?name=Bears", "false", "list")
    press(client, f"{run}/why?name=Cubs", "true", "site")
    alias = {"kind": "alias", "names": ["Cubbies", "Cubs"], "right": True}
    assert client.post(f"/api{run}/marks", json=alias).status_code == 204
    press(client, f"{run}/why?name=Cubs&lang=zh", "false", "alias")
    press(client, f"{run}/marks", "list")
    marks = client.get(f"/api{run}/marks").json()["items"]
    assert {mark["kind"]: mark["right"] for mark in marks} == {"alias": False, "sense": True, "site": True}


def test_a_mark_that_removes_every_list_is_named_as_the_cause(tmp_path):
    run = suchlike.expand("Mars,Venus", pages=saved(tmp_path, (PLANETS, "Planets"))).run
    assert "Every list was marked wrong" in command("mark", run, "wrong", "--site", "s0.example").stderr
    assert suchlike.why(run, "Saturn").reasons == ["Its lists or their sites were marked wrong."]
