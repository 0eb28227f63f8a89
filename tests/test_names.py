import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for package in ("crawler", "extractor", "ranker", "suchlike"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ClassDef):
                    places[node.name].append(f"{path.relative_to(ROOT)}:{node.lineno}")
    assert "Ranking" in places
    assert {name: found for name, found in places.items() if len(found) > 1} == {}
