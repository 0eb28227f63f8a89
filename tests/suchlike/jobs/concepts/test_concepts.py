import subprocess
import threading
import time
from datetime import UTC, datetime

import pytest

from suchlike import UsageError
from suchlike.jobs.concepts import cron, history, schedule
from suchlike.jobs.concepts.definition import Definition, read_definition
from suchlike.store.schema import PAGES
from tests.harness import (
    COMMAND,
    PLANETS,
    ROOT,
    add_concept,
    listing,
    make_due,
    new_run,
    suchlike,
    suchlike_json,
    wait_until,
)
from tests.servers import Reply, Server

EXAMPLES = sorted(ROOT.glob("examples/concepts/*.toml"))
CLEAN = (
    'name = "行星"\nseeds = ["火星", "金星"]\nqueries = {"行星" = 50}\nschedule = "0 0 * * *"\nmax_age = 1\n'
)


def test_the_eight_examples_are_added_listed_and_removed():
    suchlike("concept", "add", *EXAMPLES)
    listed = suchlike_json("concept", "list")
    assert [row["name"] for row in listed] == sorted(path.stem for path in EXAMPLES)
    assert len(listed) == 8
    assert next(row["next"] for row in listed if row["name"] == "movies").endswith("T03:00+08:00")
    suchlike("concept", "remove", "Movies")
    assert "There is no concept" in suchlike("concept", "run", "movies", code=2).stderr


@pytest.mark.parametrize(
    "body",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        'Name = " 行星"\nSEEDS = "火星、金星"\nqueries="行星@50"\nschedule="@Daily"\nmax-age=1'.encode(),
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, body):
    (tmp_path / "clean.toml").write_text(CLEAN)
    (tmp_path / "other.toml").write_bytes(body)
    assert read_definition(tmp_path / "other.toml") == read_definition(tmp_path / "clean.toml")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("shedule = 'x'", "shedule: there is no such key"),
        ("schedule = '61 * * * *'", "schedule: Bad minute"),
        ("schedule = '* * * * * *'", "five fields"),
        ("timezone = 'Beijing'", "timezone: 'Beijing' is not a time zone"),
        ("follow = true", "follow: Input should be a valid integer"),
        ("urls = ['ftp://example.org']", "not an http"),
        ("engines = ['altavista']", "altavista"),
        ("[queries]\nplanets = 20\nbudget = 100", "move budget above"),
        ("budget = many", "line 3"),
    ],
)
def test_a_faulty_file_is_refused_by_its_key(tmp_path, line, cause):
    (tmp_path / "c.toml").write_text(f"name = 'x'\nseeds = ['Mars']\n{line}")
    with pytest.raises(UsageError, match=cause):
        read_definition(tmp_path / "c.toml")


def test_an_hour_that_comes_twice_runs_once():
    def after(moment):
        return cron.next_time("30 1 * * *", "America/New_York", moment)

    first = after(datetime(2026, 11, 1, tzinfo=UTC).timestamp())
    assert after(first) - first == 25 * 3600
    assert after(first + 45 * 60) == after(first), "01:15 for the second time is after the first 01:30"


def test_due_runs_revalidate_pages_and_show_what_changed(store, tmp_path):
    def steady(visit):
        unchanged = visit.headers.get("if-none-match") == '"1"'
        return Reply(status=304) if unchanged else Reply(listing(PLANETS[:4]), headers={"ETag": '"1"'})

    with Server({"/steady": steady, "/moving": [listing(PLANETS), listing([*PLANETS[:4], "Ceres"])]}) as site:
        add_concept(tmp_path, [site.url("/steady"), site.url("/moving")], "0 0 1 1 *")
        assert suchlike("concept", "run", "--due").stderr == ""
        assert "Neptune" in suchlike("concept", "run", "planets").stdout
        make_due(store)
        notes = suchlike("concept", "run", "--due").stderr
    assert "1 fetched, 1 reused" in notes
    assert "Sudden drop: from 8 rows to 5" in notes
    assert store.concepts.get("planets").due > time.time()
    change = suchlike_json("runs", "diff", "planets")
    assert (change["joined"], set(change["left"]), change["sudden_drop"]) == (
        ["Ceres"],
        set(PLANETS[4:]),
        True,
    )
    assert "Sudden drop" in suchlike("concept", "list").stdout

    store.database.update(PAGES, {}, {"stored": 1.0, "checked": 1.0})
    pruning = ("runs", "prune", "--older-than", 0, "--keep", 1)
    assert "Deleted 0 runs and 0 pages" in suchlike(*pruning).stderr
    suchlike("concept", "remove", "planets")
    assert "Deleted 0 runs and 0 pages" in suchlike("runs", "prune", "--older-than", 0).stderr
    assert "Would delete 1 runs and 1 pages" in suchlike(*pruning, "--dry-run").stderr
    assert "Deleted 1 runs and 1 pages" in suchlike(*pruning).stderr
    assert store.database.count(PAGES, {}) == 2
    assert "Ceres" in suchlike("runs", "show", "last").stdout


def test_a_concept_that_is_running_is_not_started_again(store, tmp_path):
    asked_again = threading.Event()
    with Server({"/": lambda _: asked_again.wait(60) and listing(PLANETS)}) as site:
        add_concept(tmp_path, [site.url()], "* * * * *")
        with subprocess.Popen([*COMMAND, "concept", "run", "planets"], stdout=subprocess.DEVNULL):
            wait_until(lambda: store.runs.unfinished("planets"))
            make_due(store)
            assert "already running" in suchlike("concept", "run", "planets", code=1).stderr
            suchlike("concept", "run", "--due")
            asked_again.set()
    assert [run.state for run in store.runs.newest()] == ["done"]


def test_a_concept_that_cannot_start_here_leaves_a_failed_run(store, tmp_path, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_BRAVE_KEY", "key")
    add_concept(tmp_path, [], "@daily", "engines = 'brave'")
    monkeypatch.delenv("SUCHLIKE_BRAVE_KEY")
    make_due(store)
    suchlike("concept", "run", "--due", code=1)
    assert "SUCHLIKE_BRAVE_KEY" in suchlike_json("concept", "list")[0]["warning"]


def test_a_drop_stays_flagged_until_confirmed_and_history_outlives_a_change_of_case(store):
    def answer(size):
        run = store.runs.add("expand", {}, concept="PLANETS")
        store.rows.publish(run, [(True, {})] * size, {})
        return history.drop_warning(store, store.runs.get(run.id))

    assert [bool(answer(size)) for size in [8, *[0] * 6, *[3] * 6]] == [False, *[True] * 11, False]
    assert history.latest(store, schedule.add(store, Definition(name="Planets", job="expand", options={})))


def test_a_run_whose_files_are_not_here_is_not_finished_without_them(store, tmp_path):
    (tmp_path / "pages").mkdir()
    run = new_run(store, "expand", seeds="Mars", pages=tmp_path / "pages")
    (tmp_path / "pages").rmdir()
    assert "has yet to read" in suchlike("runs", "resume", run.id, code=1).stderr
    assert store.runs.get(run.id).state == "preparing"
