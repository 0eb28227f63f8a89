import csv
import io

import pytest

import suchlike
from suchlike.engine.planner import advance, prepare
from suchlike.engine.tasks import perform
from suchlike.jobs.registry import stages_of
from tests.extractor.lists.test_published import FIGURE_1
from tests.harness import finish, listing, new_run, save_pages, searxng, suchlike_json
from tests.harness import suchlike as command
from tests.ranker.lists.scenes import CHAIN, FRUIT, LAPTOPS, PHONES
from tests.servers import Server


def saved(folder, *lists):
    return save_pages(
        folder / "pages", {f"s{n}.example/a.html": listing(names) for n, names in enumerate(lists)}
    )


def names(found):
    return {row.name for row in found.instances}


def test_a_further_round_reads_lists_that_hold_no_seed_and_does_not_drift(tmp_path):
    pages = saved(tmp_path, CHAIN[:10], CHAIN[:10], CHAIN[2:12], CHAIN[2:12], CHAIN[7:10] + FRUIT)
    once, more = (suchlike.expand(CHAIN[:2], pages=pages, rounds=rounds) for rounds in (1, 3))
    assert (names(once), once.rounds) == (set(CHAIN[:10]), 1)
    assert names(more) == set(CHAIN[:12])


def test_further_searches_keep_to_their_budget(monkeypatch):
    def hits(query):
        return [site.url("/first")] if query == "things" else [site.url(f"/{n}") for n in range(100)]

    with (
        Server({"/first": listing(CHAIN[:10]), "*": listing(CHAIN[2:11])}) as site,
        Server({"/search": searxng(hits)}) as engine,
    ):
        monkeypatch.setenv("SUCHLIKE_SEARXNG_URL", engine.origin)
        found = suchlike.expand(CHAIN[:2], queries="things", rounds=2, allow_private=True, all=True)
    assert [search.results for search in found.collected.searches] == [1, 30, 30]
    assert CHAIN[10] in names(found)


def test_ranking_twice_begins_one_round(tmp_path, store):
    """The page without a seed is what the second round has to mine."""
    pages = saved(tmp_path, CHAIN[:10], FRUIT)
    prepare(store, run := new_run(store, "expand", seeds=CHAIN[:2], pages=pages))
    advance(store, run.id)
    perform(store, store.tasks.first(run.id).id, "me", stages_of)
    store.tasks.add(run.id, "step", [1, 1])
    assert all(perform(store, task.id, "me", stages_of) for task in store.tasks.of_run(run.id))
    assert (store.runs.get(run.id).round, store.runs.get(run.id).state) == (2, "running")
    assert finish(store, run).round == 2


def test_not_pushes_away_a_neighbourhood_and_why_says_so(tmp_path):
    pages = saved(tmp_path, LAPTOPS, LAPTOPS, PHONES, PHONES, PHONES)
    answer = suchlike_json("expand", "Lenovo", "Asus", "--not", "Oppo", "--pages", pages)
    assert {row["name"] for row in answer["instances"]} == set(LAPTOPS)

    assert "also holds a name that was ruled out" in command("why", "last", "vivo").stdout
    dell = suchlike_json("why", "last", "Dell")
    assert (dell["instance"]["accepted"], len({one["source"] for one in dell["lists"]})) == (True, 2)
    assert "Acer" in dell["lists"][0]["neighbours"]
    assert "in no list with the seeds" in command("why", "last", "Planets").stdout
    assert "No page" in command("why", "last", "Kiwi").stdout


def test_attributes_are_columns_and_keep_their_sources(tmp_path):
    pages = save_pages(tmp_path / "pages", {"films.example/top.html": FIGURE_1})
    done = command("expand", "观音山", "创战纪", "--pages", pages, "--format", "csv")
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(done.stdout.lstrip("\ufeff")))}
    assert rows["让子弹飞"]["评分"] == "9.6"
    assert "cannot be estimated" in done.stderr
    first = suchlike_json("runs", "show", "last")["instances"][0]
    assert first["attribute_sources"]["评分"] == first["sources"]


@pytest.mark.parametrize(
    "wrong", [{"exclude": "ma-rs"}, {"rounds": 0}, {"exclude": "Pluto", "method": "paper"}]
)
def test_contradictory_requests_are_refused(planet_pages, wrong):
    with pytest.raises(suchlike.UsageError):
        suchlike.expand("Mars", pages=planet_pages, **wrong)


def test_why_gives_lists_that_are_as_pure_in_the_order_of_their_addresses(tmp_path):
    pages = {f"s{n}.example/a.html": listing(CHAIN[:10], f"Things {n}") for n in range(6)}
    found = suchlike.expand(CHAIN[:2], pages=save_pages(tmp_path, pages))
    sources = [one["source"] for one in suchlike_json("why", found.run, CHAIN[5])["lists"]]
    assert sources == [str(tmp_path / name) for name in pages]


def test_a_zim_file_given_as_pages_is_sent_to_a_corpus(tmp_path):
    (tmp_path / "wiki.zim").write_bytes(b"ZIM")
    with pytest.raises(suchlike.UsageError, match="Add it to a corpus"):
        suchlike.expand("Mars", pages=tmp_path / "wiki.zim")
