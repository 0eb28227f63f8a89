import ast
import re

import pytest

from crawler.causes import Cause
from suchlike import api
from suchlike.formats.writing.html.messages import GAP, evidence_in, reworded, wordings
from tests.harness import ROOT


def test_the_program_still_says_each_message_and_no_page_names_a_flag():
    files = (path for name in ("suchlike", "crawler", "extractor") for path in (ROOT / name).rglob("*.py"))
    nodes = (node for path in files for node in ast.walk(ast.parse(path.read_text())))
    source = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    for said in wordings()["sentences"]:
        # These are put together from smaller parts.
        if not re.match(r"The example(,| has)|It was marked|Items of|\{\}'s robots", said):
            assert all(piece.strip(".") in source for piece in GAP.split(said)[::2]), said
        english, chinese = (reworded(GAP.sub("7", said), language) for language in ("en", "zh"))
        assert "--" not in english + chinese and re.search("[一-鿿]", chinese), said
    assert set(Cause) <= wordings()["causes"].keys()


@pytest.mark.parametrize(
    ("said", "chinese"),
    [
        ("No page could be read: 2 timeout, 1 HTTP 404.", "没有读到任何页面：2 超时, 1 HTTP 404。"),
        ("Run 1a was cancelled. Its earlier answer stands.", "任务 1a 已取消。原结果保持不变。"),
        ("St. Louis {0} is another name of timeout.", "St. Louis {0} 是 timeout 的别名。"),
        ("The fewest sites must be 1 or more; x: wrong.", "网站数至少为 1。x: wrong."),
        ("Disk quota exceeded", "Disk quota exceeded"),
    ],
)
def test_names_and_unknown_text_stay_as_they_are(said, chinese):
    assert reworded(said, "zh") == chinese


def test_the_reasons_of_pairs_are_in_chinese(serve):
    shop = ROOT / "examples/shop"
    run = api.find_synonyms(titles=shop / "titles.txt", clicks=shop / "clicks.csv").run
    client = serve()
    page = client.get(f"/runs/{run}", headers={"Accept-Language": "zh"}).text
    assert "译名：读音相近，在 3 个标题中并列" in page and "相差 1 个字符" in page
    rows = client.get(f"/api/runs/{run}/export?format=json&all=true").json()["pairs"]
    assert len(rows) > 20 and not any(re.search("[a-z]", evidence_in(row["reason"], "zh")) for row in rows)
