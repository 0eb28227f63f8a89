import shutil

import pytest

import suchlike
from extractor.lists.anchors import Anchors
from suchlike.errors import SuchlikeError
from suchlike.jobs.corpus import lookup
from tests.archives import warc
from tests.harness import PLANETS, add_concept, listing, save_pages, suchlike_json
from tests.harness import suchlike as command
from tests.servers import Server

TABLE = "<h2>Planets</h2><table><tr><th>Planet<th>Moons" + "".join(
    f"<tr><td>{name}<td>{number}" for number, name in enumerate(PLANETS)
)


def rows(found):
    return [(row.name, row.score, row.aliases, row.attributes, row.sources) for row in found.instances]


def test_a_corpus_answers_as_its_pages_do_when_they_are_gone(either_store, planet_pages):
    save_pages(planet_pages, {"d.example/table.html": TABLE})
    direct = suchlike.expand("Mars,Venus", pages=planet_pages)
    suchlike.add_to_corpus("sky", planet_pages)
    shutil.rmtree(planet_pages)

    assert {row.name for row in suchlike.expand(kind="planets", corpus="sky").instances} == set(PLANETS)
    assert rows(found := suchlike.expand("Mars,Venus", corpus="sky")) == rows(direct)
    assert "Moons" in found.instances[3].attributes
    assert "table.html" in command("why", "last", "Neptune").stdout
    command("mark", "last", "wrong", "Earth")
    assert "Earth" not in command("runs", "show", "last").stdout
    for form in ("csv", "jsonl", "html", "graphml"):
        assert "Neptune" in command("runs", "show", "last", "--format", form).stdout


def test_corpora_and_pages_are_asked_together(tmp_path):
    for name, planet in (("one", "Earth"), ("two", "Saturn"), ("three", "Uranus")):
        names = ["Mercury", "Venus", planet, "Mars", "Jupiter"]
        save_pages(tmp_path / name, {f"{name}.example/index.html": listing(names)})
        suchlike.add_to_corpus(name, tmp_path / name)
    found = suchlike_json(
        "expand", "Mars", "Venus", "--corpus=one", "--corpus=two", "--pages", tmp_path / "three", "--all"
    )
    sources = {row["name"]: len(row["sources"]) for row in found["instances"]}
    assert (sources["Jupiter"], sources["Earth"], sources["Saturn"], sources["Uranus"]) == (3, 1, 1, 1)


def test_a_failed_search_names_the_corpora(planet_pages):
    suchlike.add_to_corpus("sky", planet_pages)
    with pytest.raises(SuchlikeError, match="--corpus: sky"):
        suchlike.expand("Mars,Venus")


def test_a_concept_adds_its_crawls_to_a_corpus_and_asks_it(tmp_path, planet_pages):
    suchlike.add_to_corpus("saved", planet_pages)
    with Server({"/": listing(["Titan", "Europa", "Phobos", "Deimos"])}) as server:
        add_concept(tmp_path, [server.url()], "30 3 * * 1", "corpora = ['saved']\nadd_to = 'crawled'")
        assert "Neptune" in command("concept", "run", "planets").stdout
    assert len(suchlike.expand("Titan,Europa", corpus="crawled").instances) == 4


def test_a_name_in_too_many_lists_is_read_in_part_and_still_meets_a_rare_one(
    either_store, tmp_path, monkeypatch
):
    pages = {f"http://a.example/{n}": listing(["Mars", "Sun", f"Rock {n}", f"Ice {n}"]) for n in range(120)}
    (path := tmp_path / "many.warc.gz").write_bytes(warc(pages))
    suchlike.add_to_corpus("sky", path)
    index = either_store.corpora.index(either_store.corpora.find("sky").key)
    monkeypatch.setattr(lookup, "MAX_POSTINGS", 10)

    def found(*seeds):
        return [page.source for page in lookup.by_anchors(index, Anchors({seed: [seed] for seed in seeds}))]

    assert len(found("Mars", "Sun")) == 10
    assert all(found("Mars", f"Rock {n}") == [f"http://a.example/{n}"] for n in range(0, 120, 7))


def test_no_site_is_given_the_links_of_anothers_copy(tmp_path):
    pages = {f"http://{site}.example/": listing(PLANETS).replace("/wiki/", f"/{site}/") for site in "abcd"}
    (path := tmp_path / "copies.warc.gz").write_bytes(warc(pages))
    assert suchlike.add_to_corpus("sky", path).lists == 1
    row = suchlike.expand("Mars,Venus", corpus="sky").instances[0]
    (source,) = row.attribute_sources["link"]
    assert row.attributes["link"] == f"{source}{source[7]}/{row.name}" and len(row.sources) == 4


def test_a_wider_sense_is_delivered_against_the_kind(tmp_path):
    inner, outer = [*PLANETS[:4], "Ceres", "Vesta"], [*PLANETS[4:], "Pluto", "Eris", "Sedna", "Orcus"]
    for site in "abc":
        pages = {"inner.html": listing(inner, "Inner worlds"), "all.html": listing(inner + outer, "Worlds")}
        save_pages(tmp_path / "saved" / f"{site}.example", pages)
    suchlike.add_to_corpus("sky", tmp_path / "saved")
    found = suchlike.expand("Mars,Venus", kind="inner worlds", corpus="sky")
    assert {row.name for row in found.instances} == set(inner)
    assert [(one.relation, one.chosen) for one in found.senses] == [("sense", True), ("wider", False)]
    assert {row.name for row in suchlike.mark(found.run, "2", True, kind="sense").instances} == {
        *inner,
        *outer,
    }


def test_a_concept_whose_seeds_no_longer_meet_loses_no_member(tmp_path):
    with Server({"/": [listing(PLANETS), listing(["Mars", "Twix", "Bounty", "Snickers"])]}) as server:
        add_concept(tmp_path, [server.url()], "@daily")
        first, second = (suchlike_json("concept", "run", "planets") for _ in range(2))
    assert not second["evidence"] and second["lone_seeds"][0]["neighbours"] == ["Twix", "Bounty", "Snickers"]
    assert suchlike_json("runs", "diff", first["run"], second["run"])["left"] == []


def test_copies_of_a_saved_page_are_one_site(tmp_path):
    essay = "".join(f"<p>On night {number} the sky was clear.</p>" for number in range(200))
    save_pages(tmp_path / "saved", {f"{name}.html": essay + listing(PLANETS) for name in "abc"})
    suchlike.add_to_corpus("sky", tmp_path / "saved")
    for source in (("--pages", tmp_path / "saved"), ("--corpus", "sky")):
        found = suchlike_json("expand", "Mars", "Venus", "--min-sites", "2", *source)
        assert {row["name"] for row in found["instances"]} == {"Mars", "Venus"}
