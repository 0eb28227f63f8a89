import gzip
import os
import subprocess

import pytest

import suchlike
from suchlike.errors import SuchlikeError, UsageError
from tests.archives import in_ranges, members, warc, warc_record, write_zim
from tests.harness import COMMAND, PLANETS, listing, save_pages, suchlike_json, wait_until
from tests.harness import suchlike as command
from tests.servers import Server

MOONS = ["Phobos", "Deimos", "Europa", "Titan", "Triton"]


def asked(seeds, corpus="sky"):
    return {row.name: row.sources for row in suchlike.expand(seeds, corpus=corpus).instances}


def outcome(addition):
    return addition.added, addition.replaced, addition.unchanged, addition.failed


def numbered(count, site="a"):
    names = (["Mars", "Venus", f"Rock {site}{n}", f"Ice {site}{n}"] for n in range(count))
    return {f"http://{site}.example/{n}": listing(own) for n, own in enumerate(names)}


def test_adding_again_skips_unchanged_pages_and_replaces_changed_ones(either_store, tmp_path):
    pages = {"a.html": listing(PLANETS), "b.html": listing(MOONS), "logo.png": b"\x89PNG"}
    folder = save_pages(tmp_path / "saved", pages)
    assert outcome(suchlike.add_to_corpus("sky", folder)) == (2, 0, 0, {"not HTML": 1})

    save_pages(folder, {"b.html": listing([*MOONS[:3], "Charon"]), "c.html": listing(PLANETS)})
    again = suchlike.add_to_corpus("Sky", folder)

    assert outcome(again) == (1, 1, 1, {"not HTML": 1})
    assert (again.pages, again.lists) == (3, 2)
    assert asked("Phobos,Deimos").keys() == {*MOONS[:3], "Charon"}
    assert len(asked("Mars,Venus")["Earth"]) == 2


def test_an_older_capture_replaces_no_newer_one(tmp_path):
    for day, names in ((1, MOONS), (3, MOONS), (2, [*MOONS[:3], "Vulcan"])):
        (path := tmp_path / f"{day}.warc.gz").write_bytes(warc({"http://a.example/": listing(names)}, day))
        suchlike.add_to_corpus("sky", path)
    assert asked("Phobos,Deimos").keys() == set(MOONS)


def test_a_corrupt_record_and_a_cut_one_are_counted_and_skipped(tmp_path):
    parts = members(numbered(6))
    parts[2] = parts[2][:40] + bytes(30) + parts[2][70:]
    (path := tmp_path / "crawl.warc.gz").write_bytes(b"".join(parts)[:-60])
    assert outcome(suchlike.add_to_corpus("sky", path)) == (4, 0, 0, {"damaged WARC": 2})


@pytest.mark.parametrize("route", [in_ranges, bytes])
def test_a_warc_is_read_from_its_url(route):
    with Server({"/crawl.warc.gz": route(warc({"http://a.example/": listing(PLANETS)}))}) as server:
        with pytest.raises(SuchlikeError, match="private address"):
            suchlike.add_to_corpus("sky", server.url("/crawl.warc.gz"))
        assert not server.log
        suchlike.add_to_corpus("sky", server.url("/crawl.warc.gz"), allow_private=True)
    assert asked("Mars,Venus") == {name: ["http://a.example/"] for name in PLANETS}


def test_a_list_of_archives_is_read_as_far_as_the_budget_goes():
    routes = {f"/data/{site}.warc.gz": in_ranges(warc(numbered(10, site))) for site in "acd"}
    paths = "".join(f"data/{site}.warc.gz\n" for site in "abcd")
    with Server(routes | {"/crawl/warc.paths.gz": gzip.compress(paths.encode())}) as server:
        url = server.url("/crawl/warc.paths.gz")
        with pytest.raises(UsageError, match="budget"):
            suchlike.add_to_corpus("sky", url, allow_private=True)
        added = suchlike.add_to_corpus("sky", url, budget=15, allow_private=True)
    assert (added.added, added.is_cut, added.failed) == (15, True, {"archive not read (HTTP 404)": 1})
    assert added.unread == [server.url("/data/b.warc.gz")]
    assert "/data/d.warc.gz" not in server.paths


@pytest.mark.parametrize(("budget", "is_cut"), [(5, True), (20, False)])
def test_a_budget_cuts_only_if_pages_are_left(tmp_path, budget, is_cut):
    (path := tmp_path / "crawl.warc.gz").write_bytes(warc(numbered(20)))
    assert suchlike.add_to_corpus("sky", path, budget=budget).is_cut == is_cut


def test_a_bad_source_does_not_stop_the_others(tmp_path):
    revisit = warc_record("http://b.example/", "").replace(b"response", b"revisit")
    files = {"a.html": listing(PLANETS), "cut.zim": "ZIM", "again.warc": revisit}
    with Server({}) as server:
        sources = [save_pages(tmp_path / "saved", files), server.url("/gone.warc.gz")]
        added = suchlike.add_to_corpus("sky", sources, allow_private=True)
    causes = {"damaged ZIM file": 1, "revisit record": 1, "archive not read (HTTP 404)": 1}
    assert outcome(added) == (1, 0, 0, causes)


def test_an_older_zim_replaces_no_newer_one(tmp_path):
    for year, names in ((2025, MOONS), (2019, [*MOONS[:3], "Vulcan"])):
        path = write_zim(tmp_path / f"{year}.zim", {"Moon": listing(names)}, Name="sky", Date=f"{year}-01-01")
        suchlike.add_to_corpus("sky", path)
    assert asked("Phobos,Deimos").keys() == set(MOONS)


def test_a_damaged_download_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with (
        Server({"/cut.zim": in_ranges(b"ZIM")}) as server,
        pytest.raises(SuchlikeError, match="no whole ZIM"),
    ):
        suchlike.add_to_corpus("sky", server.url("/cut.zim"), allow_private=True)
    assert list((tmp_path / "data/suchlike/downloads").iterdir()) == []


@pytest.mark.parametrize("changed", ["a", "b"])
def test_a_shared_list_gets_the_links_and_headings_of_a_page_that_still_has_it(
    either_store, tmp_path, changed
):
    def linked(site):
        entries = "".join(f'<li><a href="/{site}/{name}">{name}</a>' for name in MOONS)
        return f"<h1>Page {site}</h1><h2>Moons</h2><ul>{entries}</ul>"

    folder = save_pages(tmp_path / "saved", {f"{site}.example/p.html": linked(site) for site in "ab"})
    suchlike.add_to_corpus("sky", folder)
    for one in suchlike.why(suchlike.expand("Titan,Europa", corpus="sky").run, "Phobos").lists:
        assert one.heading in ("Moons", f"Moons | Page {one.site[0]}")

    save_pages(folder, {f"{changed}.example/p.html": listing(PLANETS)})
    for _ in range(2):
        suchlike.add_to_corpus("sky", folder)
    row = suchlike.expand("Titan,Europa", corpus="sky").instances[0]
    assert row.attributes["link"].endswith(f"/{'ab'.replace(changed, '')}/{row.name}")


def test_the_last_run_is_the_same_one_when_the_command_is_given_again(planet_pages):
    suchlike.expand("Mars,Venus", pages=planet_pages)
    assert [suchlike.add_to_corpus("sky", runs="last").pages for _ in range(2)] == [3, 3]


def test_a_zim_gives_its_articles_under_their_addresses(tmp_path):
    pages = {"Planet": listing(PLANETS), "Natural_satellite": listing(MOONS), "style.css": "li {}"}
    said = {"Name": "wikipedia_xx_all", "Source": "wiki.example", "Scraper": "mwoffliner 1.17"}
    path = write_zim(tmp_path / "wikipedia_xx_all_2026-01.zim", pages, **said)
    assert "2" in command("corpus", "add", "sky", path).stdout
    with Server({"/wiki.zim": in_ranges(path.read_bytes())}) as server:
        assert outcome(suchlike.add_to_corpus("sky", server.url("/wiki.zim"), allow_private=True))[:3] == (
            0,
            0,
            2,
        )
    path.write_bytes(path.read_bytes()[:300])
    assert asked("Titan,Europa")["Phobos"] == ["https://wiki.example/wiki/Natural_satellite"]
    assert "no whole ZIM file" in command("corpus", "add", "sky", path, code=1).stderr


def test_a_site_is_followed_and_a_run_is_added(either_store, planet_pages):
    with Server({"/": '<a href="/moons">Moons</a>', "/moons": listing(MOONS)}) as server:
        command("corpus", "add", "sky", server.url(), "--follow", 1, "--allow-private")
    run = suchlike.expand("Mars,Venus", pages=planet_pages).run
    assert suchlike.add_to_corpus("sky", runs=run).added == 3
    assert asked("Titan,Europa")["Phobos"] == [server.url("/moons")]
    assert asked("Apple,Pear").keys() == {"Apple", "Pear", "Plum", "Fig"}


def test_a_killed_addition_goes_on_and_answers_meanwhile(store, tmp_path):
    (path := tmp_path / "crawl.warc.gz").write_bytes(
        warc({"http://b.example/": listing(MOONS)} | numbered(2000))
    )
    kill_addition(path)
    (corpus,) = suchlike.list_corpora()
    assert 0 < corpus.adding[0].done < 1
    assert asked("Titan,Europa").keys() == set(MOONS)

    added = suchlike_json("corpus", "add", "sky", path)

    assert (added["run"], added["pages"], added["lists"]) == (corpus.adding[0].run, 2001, 2001)
    assert added["added"] + added["unchanged"] == 2001 and added["unchanged"] <= 125
    assert suchlike_json("corpus", "list")[0]["adding"] == []


def kill_addition(source):
    with subprocess.Popen([*COMMAND, "corpus", "add", "sky", source], start_new_session=True) as process:
        wait_until(lambda: any(now.pages for one in suchlike.list_corpora() for now in one.adding))
        os.killpg(process.pid, 9)


def test_a_file_that_came_after_the_kill_is_added_too(store, tmp_path):
    folder = save_pages(tmp_path / "saved", {"crawl.warc.gz": warc(numbered(2000))})
    kill_addition(folder)
    save_pages(folder, {"moons.html": listing(MOONS)})
    assert suchlike.add_to_corpus("sky", folder).pages == 2001
    assert suchlike.list_corpora()[0].adding == []


def test_removing_frees_the_space_and_leaves_the_answers(tmp_path):
    names = ([f"Rock {os.urandom(8).hex()}" for _ in range(100)] for _ in range(100))
    pages = {f"{n}.html": listing(own) for n, own in enumerate([PLANETS, *names])}
    suchlike.add_to_corpus("sky", save_pages(tmp_path / "saved", pages))
    asked("Mars,Venus")

    def size():
        return sum(path.stat().st_size for path in (tmp_path / "store").glob("store.db*"))

    before = size()
    command("corpus", "remove", "sky")

    assert size() < before - 200_000
    assert "Neptune" in command("runs", "show", "last").stdout
    assert "no corpus 'sky'" in command("expand", "Mars", "Venus", "--corpus", "sky", code=2).stderr


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["sky"], 2, "Nothing to add"),
        (["sky", "missing"], 2, "no file or folder"),
        (["./empty", "empty"], 2, "comes before the sources"),
        (["sky", "empty", "--follow", "2"], 2, "only from a site's URL"),
        (["sky", "cut.zim"], 1, "no whole ZIM file"),
        (["sky", "empty"], 1, "no pages"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_corpus(tmp_path, words, code, said):
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.zim").write_text("ZIM")
    assert said in command("corpus", "add", *words, code=code, cwd=tmp_path).stderr
    assert suchlike.list_corpora() == []
