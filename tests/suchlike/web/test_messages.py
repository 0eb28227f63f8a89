import ast
import pickle
import re

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from crawler.causes import Cause
from crawler.engines.base import TRY_ANOTHER
from extractor.messages import _, from_stored, joined, listing, to_stored, translated
from extractor.records import scorer
from ranker.lists.meanings import MEANINGS
from ranker.records import linking, matching
from suchlike import api
from suchlike.errors import UsageError
from suchlike.formats.writing.html.notes import worded
from suchlike.formats.writing.html.translations import CATALOGS, gettext_of
from suchlike.jobs.extract.explanation import REASONS
from suchlike.jobs.extract.shop.coverage import DOUBTS, PROOFS
from suchlike.jobs.registry import page_jobs
from tests.harness import ROOT, new_run

PACKAGES = [ROOT / name for name in ("suchlike", "crawler", "extractor", "ranker")]


def catalog(language):
    with (CATALOGS / f"{language}.po").open("rb") as file:
        return {one.id: one.string for one in read_po(file) if one.id}


def marked():
    """The msgids that stand in a call of `_`, in code and templates."""
    ways = [("**.py", "python"), ("**/templates/*.html", "jinja2.ext:babel_extract")]
    return {found[2] for folder in PACKAGES for found in extract_from_dir(folder, ways, keywords={"_": None})}


def looked_up():
    """Those that reach `_` in a variable."""
    options = [one.option for job in page_jobs().values() for one in job.request.options()]
    labels = {
        text for one in options for text in (one.label, one.hint, one.example) if text and "//" not in text
    }
    calls = ast.walk(ast.parse((ROOT / "suchlike/engine/waiting.py").read_text()))
    waits = {c.args[1].value for c in calls if isinstance(c, ast.Call) and ast.unparse(c.func) == "Wait"}
    matches = {matching.SAME_CODE, matching.SAME_DESCRIPTION, matching.DECIDED, *linking._REASONS}
    worded = (MEANINGS, REASONS, scorer.MEANINGS, PROOFS, DOUBTS)
    return labels | waits | matches | set(Cause) | {text for one in worded for text in one.values()}


def test_every_phrase_has_its_chinese():
    assert len(marked()) > 200
    assert (marked() | looked_up() | {"One to a line", "sold out", "in stock"}) - catalog(
        "zh"
    ).keys() == set()


def test_the_program_still_says_each_phrase():
    files = (path for folder in PACKAGES for path in folder.rglob("*.py"))
    nodes = (node for path in files for node in ast.walk(ast.parse(path.read_text())))
    said = marked() | looked_up() | {node.value for node in nodes if isinstance(node, ast.Constant)}
    # Single words are states, fields and the like. An engine's name is filled into what it needs.
    phrases = {one for one in catalog("zh") if not re.fullmatch("[a-z_]+|searxng needs .*|not rendered", one)}
    assert (phrases | catalog("en").keys()) - said == {"One to a line"}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_translation_keeps_the_values_and_names_no_flag(language):
    for msgid in catalog("zh"):
        wording = gettext_of(language)(msgid)
        # A page that names no command need not name its run.
        dropped = {"{run}"} if "`suchlike runs resume" in msgid else set()
        assert set(re.findall("{.*?}", wording)) | dropped == set(re.findall("{.*?}", msgid)), msgid
        assert "--" not in wording, msgid


CANCELLED = joined([_("Run {run} was cancelled.", run="1a"), _("Its earlier answer stands.")])
CAUSES = listing(
    _("{count} {cause}", count=count, cause=_(cause)) for count, cause in [(2, "timeout"), (1, "DNS")]
)


@pytest.mark.parametrize(
    ("said", "english", "chinese"),
    [
        (
            _("No page could be read: {causes}.", causes=CAUSES),
            "No page could be read: 2 timeout, 1 DNS.",
            "没有读到任何页面：超时：2 个，域名无法解析：1 个。",
        ),
        (CANCELLED, "Run 1a was cancelled. Its earlier answer stands.", "任务 1a 已取消。原结果保持不变。"),
        (
            _("{name} is another name of {other_name}.", name="St. Louis {0}", other_name="timeout"),
            "St. Louis {0} is another name of timeout.",
            "St. Louis {0} 是 timeout 的别名。",
        ),
        (joined([_("The fewest sites must be 1 or more."), "x: wrong."]), None, "网站数至少为 1。x: wrong."),
        (_("Disk {quota} exceeded"), "Disk {quota} exceeded", "Disk {quota} exceeded"),
    ],
)
def test_a_message_outlives_raising_and_storing_and_names_stay_as_they_are(said, english, chinese):
    for same in (said, str(UsageError(said)), pickle.loads(pickle.dumps(said)), from_stored(to_stored(said))):
        assert (same, translated(same, gettext_of("zh"))) == (english or said, chinese)


def test_a_runs_error_is_in_chinese(either_store):
    run = new_run(either_store, "expand", seeds=["Mars"], pages=[__file__])
    either_store.runs.stop(run.id, "failed", CANCELLED)
    assert (
        translated(either_store.runs.get(run.id).error, gettext_of("zh"))
        == "任务 1a 已取消。原结果保持不变。"
    )


def test_the_reasons_of_pairs_are_in_chinese(serve):
    shop = ROOT / "examples/shop"
    found = api.find_synonyms(titles=shop / "titles.txt", clicks=shop / "clicks.csv", all=True)
    client = serve()
    page = client.get(f"/runs/{found.run}", headers={"Accept-Language": "zh"}).text
    assert "译名：读音相近，在 3 个标题中并列" in page and "相差 1 个字符" in page
    assert len(found.pairs) > 20
    assert not any(re.search("[a-z]", translated(pair.reason, gettext_of("zh"))) for pair in found.pairs)
    assert client.get(f"/api/runs/{found.run}/rows").json()["items"][0]["reason"] == found.pairs[0].reason


def test_what_an_engine_says_is_translated():
    sources = [path.read_text() for path in (ROOT / "crawler/engines").glob("*.py")]
    notes = [note for source in sources for note in re.findall(r'note=f?"([^"]+)"', source)]
    assert len(notes) > 8
    for note in notes:
        said = note.replace("{TRY_ANOTHER}", TRY_ANOTHER).replace("{self.url_variable}", "SUCHLIKE_X")
        said = re.sub("{.*?}", "7", said)
        for part in worded(said, gettext_of("zh")).split("; "):
            assert re.search("^7$|^HTTP [0-9]+$|[一-鿿]", part), note
