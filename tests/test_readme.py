import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from suchlike.cli import app
from tests.harness import listing, searxng, suchlike
from tests.servers import Server

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LISTS = {"NBA": ["湖人", "勇士", "火箭", "热火", "公牛"], "car": ["Toyota", "Ford", "BMW", "Honda", "Fiat"]}


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S)


def commands(page):
    lines = (line.partition(" &")[0] for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("suchlike ")]


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "suchlike").symlink_to(ROOT / "suchlike")
    monkeypatch.chdir(tmp_path)


def test_the_readmes_commands_run(in_a_clone, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0")
    with Server({f"/{word}": listing(names) for word, names in LISTS.items()}) as web:
        web.routes["/search"] = searxng(
            lambda query: [web.url(f"/{word}") for word in LISTS if word in query]
        )
        monkeypatch.setenv("SUCHLIKE_SEARXNG_URL", web.origin)
        shown = "".join(
            suchlike(*words, *["--allow-private"] * ("--query" in words)).stdout
            for words in commands(PAGES[0])
            if words != ["serve"]
        )
    assert all(text in shown for text in ("热火", "Honda: accepted", "17.30", "耐克"))


def test_the_python_examples_run(in_a_clone):
    code = "".join(block for page in PAGES for block in blocks(page, "python"))
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "Neptune" in done.stdout and "Toffee" not in done.stdout and "Jane Austen" in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    for words in commands(page):
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            _, command, words = command.resolve_command(typer.Context(command), words)
        command.make_context("suchlike", words)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or re.search(f"^#+ {anchor.replace('-', '.')}$", target.read_text(), re.I | re.M)
