import suchlike
from suchlike.engine.planner import advance, prepare
from suchlike.engine.tasks import perform
from suchlike.jobs.expand.answering import findings
from suchlike.jobs.registry import stages_of
from tests.harness import finish, listing, new_run, save_pages, searxng
from tests.harness import suchlike as command
from tests.ranker.lists.scenes import CHAIN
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
    assert "trees" in found.kind_heading.lower()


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


def accepted(folder, kind, pages):
    return {row.name for row in suchlike.expand(kind=kind, pages=save_pages(folder, pages)).instances}


def test_a_list_of_a_sibling_kind_gives_no_seeds(tmp_path):
    pages = {f"s{n}.example/a.html": listing(TREES[n:], "Welsh forest trees") for n in range(2)}
    assert accepted(tmp_path, "Andean forest trees", pages) == set()
    assert accepted(tmp_path, "Welsh forest trees", pages) == set(TREES)


def test_the_groups_of_a_kind_are_not_its_members(tmp_path):
    groups = {"North": CHAIN[:4], "South": CHAIN[4:8], "East": CHAIN[8:12], "West": CHAIN[12:16]}
    sections = (
        f"<h3>{group}</h3><ul>{''.join(f'<li>{name}' for name in names)}</ul>"
        for group, names in groups.items()
    )
    pages = {"atlas.example/a.html": f"<h2>Provinces</h2>{''.join(sections)}"}
    assert accepted(tmp_path, "provinces", pages) == set(CHAIN[:16])


def test_parameters_are_not_taken_for_functions(tmp_path):
    names = ["absolute", "ceiling", "floor", "power", "round", "square", "tangent"]
    parameters = ["value", "digits", "start", "default", "strict"]
    entries = (
        f"<dt><b class=name>{name}</b>(<i>{parameters[n % 5]}</i>, <i>{parameters[n % 3]}</i>)<dd>It does so."
        for n, name in enumerate(names)
    )
    pages = {"manual.example/a.html": f"<h1>Built-in functions</h1><dl>{''.join(entries)}</dl>"}
    assert accepted(tmp_path, "built-in functions", pages) == set(names)


def test_a_kind_that_heads_no_list_with_the_seeds_is_reported(tmp_path):
    pages = save_pages(tmp_path, PAGES)
    assert not suchlike.expand(TREES[1:3], kind="trees", pages=pages).kind_unseen
    assert (
        "did not narrow the answer"
        in command("expand", *TREES[1:3], "--kind", "rivers", "--pages", pages).stderr
    )
