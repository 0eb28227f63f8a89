"""Check the engines against saved responses: python benchmarks/serp.py FOLDER

FOLDER has a subfolder for each engine. Its expected.json maps each saved response to a list of URLs, or to
an outcome such as "blocked".
"""

import argparse
import json
import sys
from pathlib import Path

from crawler import engines
from crawler.engines.exchange import Reply
from crawler.items import Search

ENGINE_OF_FOLDER = {"mediawiki": "wikipedia"}
# Nothing is downloaded: these only let every engine be created.
ENVIRON = {"SUCHLIKE_SEARXNG_URL": "http://localhost", "SUCHLIKE_BRAVE_KEY": "unused"}


def read(path: Path) -> list[str] | str:
    name = ENGINE_OF_FOLDER.get(path.parent.name, path.parent.name)
    reply = Reply(path.read_text(encoding="utf-8", errors="replace"))
    page = engines.create(name, ENVIRON).read(reply, Search(name, "", 150, "en"), {})
    return page.urls if page.outcome == "results" else page.outcome


def main() -> int:
    parser = argparse.ArgumentParser(description="Check the engines against saved responses.")
    parser.add_argument("folder", type=Path, help="holds ENGINE/expected.json and the responses it names")
    folder = parser.parse_args().folder
    cases = {
        key.parent / name: expected
        for key in sorted(folder.glob("*/expected.json"))
        for name, expected in json.loads(key.read_text(encoding="utf-8")).items()
    }
    if not cases:
        parser.error(f"no ENGINE/expected.json in {folder} names a response")
    matches = 0
    for path, expected in cases.items():
        if (found := read(path)) == expected:
            matches += 1
        else:
            print(f"{path.relative_to(folder)}\n  expected {expected}\n  found    {found}")
    print(f"{matches} of {len(cases)} responses match")
    return 0 if matches == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
