import pytest

import suchlike
from suchlike.engine.recovery import rank_again
from suchlike.jobs.expand.marking import set_mark
from tests.harness import PLANETS, finish, suchlike_json
from tests.harness import suchlike as command


@pytest.fixture
def run(either_store, planet_pages, tmp_path):
    (tmp_path / "names.txt").write_text("Mars, Ares\nJupiter, Zeus")
    found = suchlike.expand("Mars,Venus", pages=planet_pages, synonyms=tmp_path / "names.txt")
    return either_store.runs.get(found.run)


def shown():
    return {row["name"]: row["aliases"] for row in suchlike_json("runs", "show", "last")["instances"]}


def test_marks_hold_at_once_and_a_wrong_alias_leaves_its_row(either_store, run):
    for name in ("Earth", "Ares", "Zeus"):
        set_mark(either_store, run, [name], False)
    wanted = {name: [] for name in PLANETS if name != "Earth"}
    assert shown() == wanted
    assert "marked wrong" not in command("runs", "show", "last", "--format", "html").stdout
    rank_again(either_store, run)
    run = finish(either_store, run)
    for right in (None, False):
        set_mark(either_store, run, ["Zeus"], right)
    assert shown() == wanted


def test_the_answer_stays_while_it_is_ranked_again_and_if_that_is_cancelled(either_store, run):
    rank_again(either_store, run)
    assert shown().keys() == set(PLANETS)
    command("runs", "cancel", "last")
    assert "Its earlier answer stands" in (done := command("runs", "show", "last")).stderr
    assert "Neptune" in done.stdout
    assert "earlier answer" not in command("runs", "resume", "last").stderr
