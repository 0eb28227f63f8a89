import csv
import io
import json
import os
import pty
import subprocess
from contextlib import suppress

import networkx
import openpyxl
import pytest

from tests.harness import COMMAND, PLANETS, listing, save_pages, suchlike, suchlike_json
from tests.servers import Server


def test_every_format_holds_the_same_answer(planet_pages, tmp_path):
    answer = suchlike_json("expand", "Mars、Venus", "--pages", planet_pages, "--method", "paper")
    names = [row["name"] for row in answer["instances"]]
    assert sorted(names) == sorted(PLANETS)

    def shown(form):
        return suchlike("runs", "show", answer["run"], "--format", form).stdout

    assert [json.loads(line) for line in shown("jsonl").splitlines()] == answer["instances"]
    assert [row["name"] for row in csv.DictReader(io.StringIO(shown("csv")))] == names
    assert [line.split()[1] for line in shown("table").splitlines()[2:]] == names
    kinds = networkx.get_node_attributes(networkx.parse_graphml(shown("graphml")), "kind").values()
    assert sorted(kinds) == ["candidate"] * 6 + ["page"] * 2 + ["seed"] * 2 + ["structure"] * 2
    suchlike("runs", "show", "last", "--top", 3, "-o", tmp_path / "out.XLSX")
    sheet = openpyxl.load_workbook(io.BytesIO((tmp_path / "out.XLSX").read_bytes())).active
    assert [cell.value for cell in sheet["B"]] == ["name", *names[:3]]


def test_the_summary_makes_a_misspelt_seed_obvious(planet_pages):
    notes = suchlike("expand", "Mars", "Vinus", "--pages", planet_pages).stderr
    assert "3 read from files; 0 failed or skipped; 2 used" in notes
    assert "Mars 2, Vinus 0" in notes
    assert "No list holds Vinus" in notes
    assert "\x1b" not in notes


def test_finding_nothing_is_not_an_error(planet_pages):
    done = suchlike("expand", "Toyota", "--pages", planet_pages, "--format", "json")
    assert json.loads(done.stdout)["instances"] == []
    assert "Nothing found" in done.stderr


def test_a_name_with_a_comma_survives_beside_others_and_in_a_file(tmp_path):
    cities = ["Washington, D.C.", "Paris", "Rome", "Oslo"]
    save_pages(tmp_path, {"cities.html": listing(cities), "seeds.txt": "Washington, D.C.\nParis\n"})
    for seeds in (cities[:2], ["--seeds-file", tmp_path / "seeds.txt"]):
        answer = suchlike_json("expand", *seeds, "--pages", tmp_path / "cities.html")
        assert answer["seed_matches"]["Washington, D.C."] == 1


def test_runs_are_listed_evaluated_and_deleted(planet_pages, tmp_path):
    run = suchlike_json("expand", "Mars", "Venus", "--pages", planet_pages)["run"]
    (tmp_path / "answers.txt").write_text("\n".join([*PLANETS, "Pluto", "Ceres"]))

    (listed,) = suchlike_json("runs", "list")
    assert (listed["run"], listed["state"], listed["rows"], listed["about"]) == (
        run,
        "done",
        8,
        "Mars, Venus",
    )
    scores = suchlike_json("evaluate", tmp_path / "answers.txt", run[:6])
    assert (scores["precision"], scores["recall"], scores["map"]) == (1, 0.8, 0.8)
    suchlike("runs", "delete", run)
    assert suchlike_json("runs", "list") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["expand"], "No seeds"),
        (["expand", "a", "--pages", "missing"], "no file or folder"),
        (["expand", "a", "--url", "file:///page.html"], "not an http"),
        (["expand", "a", "--url", "http://user:hunter2@127.0.0.1/"], "password"),
        (["expand", "a", "--engine", "altavista"], "unknown search engine"),
        (["expand", "a", "--results", "0"], "1 to 1000"),
        (["expand", "a", "-o", "out.doc"], "Cannot tell the format"),
        (["expand", "a", "-o", "missing/out.csv"], "no such folder"),
        (["expand", "a", "--pages", __file__, __file__], "is a file"),
        (["expand", "a", "--url", "http://user:hunter2/x@127.0.0.1/"], "password"),
        (["runs", "show", "nothing"], "no run"),
    ],
)
def test_bad_usage_exits_2_and_says_why(arguments, message):
    notes = suchlike(*arguments, code=2).stderr
    assert message in notes
    assert "hunter2" not in notes


def test_a_store_that_is_not_one_exits_1(tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    monkeypatch.setenv("SUCHLIKE_STORE", f"sqlite:///{tmp_path}/notes.txt")
    assert "Cannot use the store" in suchlike("runs", "list", code=1).stderr


def test_a_terminal_gets_progress_bars():
    ours, theirs = pty.openpty()
    with Server({"*": listing(PLANETS)}) as site:
        words = [*COMMAND, "expand", "Mars", "--url", site.url(), "--allow-private"]
        env, shown = os.environ | {"TERM": "xterm"}, b""
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=theirs, env=env) as process:
            os.close(theirs)
            # A terminal that nobody reads would fill up. Reading fails once the other end is closed.
            with suppress(OSError):
                while chunk := os.read(ours, 65536):
                    shown += chunk
    assert process.returncode == 0 and b"Pages collected" in shown


def test_the_demo_crawls_its_examples_and_leaves_the_store_alone():
    done = suchlike("demo")
    assert all(name in done.stdout for name in [*PLANETS, "凯尔特人", "76人"])
    assert "Toffee" not in done.stdout
    assert "example sites" in done.stderr
    assert done.stderr.strip().endswith("suchlike expand 湖人 勇士 火箭 --query 'NBA 球队'")
    assert suchlike_json("runs", "list") == []


def test_an_input_is_not_overwritten_however_it_is_named(planet_pages, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (seeds := tmp_path / "seeds.txt").write_text("Mars\nVenus")
    (tmp_path / "c.toml").write_text("name = 'c'\nseeds = 'Mars'\npages = 'pages/a.example/index.html'")
    suchlike("concept", "add", tmp_path / "c.toml")
    for words in (
        ["expand", "--seeds-file=~/seeds.txt", "--pages", planet_pages, "-o", seeds],
        ["concept", "run", "c", "-o", planet_pages / "a.example/index.html"],
    ):
        assert "also an input" in suchlike(*words, code=2).stderr
