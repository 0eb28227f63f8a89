"""The docs' examples are run. After a change of output, UPDATE_DOCS=1 writes the new output into them."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

from suchlike.cli import app
from suchlike.jobs.registry import JOBS, job_named
from tests.archives import write_zim
from tests.harness import COMMAND, listing, searxng, suchlike
from tests.servers import Server

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LISTS = {"NBA": ["湖人", "勇士", "火箭", "热火", "公牛"], "car": ["Toyota", "Ford", "BMW", "Honda", "Fiat"]}
RUN_ID_OR_TIME = re.compile(r"\b[0-9a-f]{10}\b|(?<=list )[0-9a-f]{8}|\d{4}-\d\d-\d\dT[\d:+]+")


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


def transcript(block):
    """The block's `$` lines, each with what it prints now. The current folder is shown as an ellipsis."""
    lines = []
    for command in re.findall(r"^\$ (.*)", block, re.M):
        script = f'exec 2>&1; set -o pipefail; suchlike() {{ {shlex.join(COMMAND)} "$@"; }}; {command}'
        done = subprocess.run(["bash", "-c", script], capture_output=True, encoding="utf-8", timeout=150)
        assert done.returncode == 0, done.stdout
        lines += [f"$ {command}", *done.stdout.replace(str(Path.cwd()), "…").splitlines()]
    return "".join(f"{line.rstrip()}\n" for line in lines)


@pytest.mark.parametrize("page", [one for one in PAGES if blocks(one, "console")], ids=lambda page: page.name)
def test_worked_examples_print_what_is_shown(page, in_a_clone):
    for block in blocks(page, "toml"):
        if named := re.match(r"# (\S+\.toml)\n", block):
            Path(named[1]).write_text(block)
    for shown in blocks(page, "console"):
        printed = transcript(shown)
        expected, found = (RUN_ID_OR_TIME.sub("*", text) for text in (shown, printed))
        if found != expected and os.environ.get("UPDATE_DOCS"):
            page.write_text(page.read_text().replace(f"```console\n{shown}```", f"```console\n{printed}```"))
        else:
            assert found == expected


@pytest.mark.parametrize("name", JOBS)
def test_every_option_is_documented(name):
    keywords = (ROOT / "docs/python.md").read_text().partition("## Options")[2]
    assert [one.name for one in job_named(name).request.options() if f"`{one.name}`" not in keywords] == []


def test_the_readmes_commands_run(in_a_clone, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_HOST_DELAY", "0")
    africa = listing(["Gabon", "Uganda", "Mali", "Ghana", "Kenya"], "Countries of Africa")
    write_zim(Path("wikipedia_en_top_nopic.zim"), {"Africa": africa})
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
    assert all(text in shown for text in ("Ghana", "热火", "Honda: accepted", "17.30", "耐克"))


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
