import suchlike
from suchlike.engine.planner import advance, prepare
from suchlike.engine.tasks import perform
from suchlike.jobs.expand.answering import findings
from suchlike.jobs.registry import stages_of
from tests.harness import finish, listing, new_run, save_pages, searxng
from tests.harness import suchlike as command
from tests.servers import Server

TREES = ["Ash", "Alder", "Birch", "Cedar", "Maple", "Poplar", "Willow"]
PAGES = {
    "one.example/a.html": listing(TREES, "Trees"),
    "two.example/a.html": listing(TREES[:5], "Common trees"),
    "three.example/a.html": listing(TREES[1:], "Timber"),
    "four.example/a.html": listing(["Ash", "Lava", "Pumice", "Basalt"], "Rocks")
    + "<p>Trees such as Ash, Elm and Oak.",
}


def test_a_kind_finds_its_own_seeds(tmp_path):
    found = suchlike.expand(kind="trees", pages=save_pages(tmp_path / "pages", PAGES), rounds=1)
    assert (found.seed_matches, found.rounds) == ({"Alder": 3, "Birch": 3, "Cedar": 3}, 1)
    assert {row.name for row in found.instances} == set(TREES)


def test_the_summary_says_that_no_seeds_were_found(tmp_path):
    done = command(
        "expand", "--kind", "rivers", "--pages", save_pages(tmp_path / "pages", PAGES), "--format", "html"
    )
    assert "Seeds found for rivers: none." in done.stderr


def test_a_run_that_searched_also_searches_for_its_seeds(monkeypatch):
    with (
        Server({"*": listing(TREES[1:], "Trees")}) as site,
        Server({"/search": searxng(lambda _: [site.url("/")])}) as engine,
    ):
        monkeypatch.setenv("SUCHLIKE_SEARXNG_URL", engine.origin)
        found = suchlike.expand(kind="trees", rounds=1, allow_private=True)
    assert [search.query for search in found.collected.searches] == ["trees", "trees Alder Birch Cedar"]


def test_seeding_twice_begins_one_round_and_leaves_no_findings(tmp_path, store):
    prepare(
        store,
        run := new_run(store, "expand", kind="trees", pages=save_pages(tmp_path / "pages", PAGES), rounds=1),
    )
    advance(store, run.id)
    perform(store, store.tasks.first(run.id).id, "me", stages_of)
    assert "four.example" in {found.site for found in findings(store, run)}
    store.tasks.add(run.id, "step", [1, 1])
    assert all(perform(store, task.id, "me", stages_of) for task in store.tasks.of_run(run.id))
    assert (store.runs.get(run.id).round, store.runs.get(run.id).state) == (2, "running")
    assert finish(store, run).round == 2
    assert "four.example" not in {found.site for found in findings(store, run)}
