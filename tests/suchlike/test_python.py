import inspect
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import suchlike
from suchlike.jobs.registry import job_named
from tests.harness import PLANETS, ROOT, listing, save_pages

FUNCTIONS = {
    "expand": suchlike.expand,
    "extract": suchlike.extract,
    "synonyms": suchlike.find_synonyms,
    "corpus": suchlike.add_to_corpus,
}
OF_THE_CALL = {"all", "top", "store", "html", "html_url", "corpus"}


@pytest.mark.parametrize("job", FUNCTIONS)
def test_the_keywords_are_the_requests_options_with_their_defaults(job):
    parameters = inspect.signature(FUNCTIONS[job]).parameters
    own = {name: one.default for name, one in parameters.items() if name not in OF_THE_CALL}
    wanted = {one.name: one.default for one in job_named(job).request.options()}
    assert {
        name: None if default in ((), inspect.Parameter.empty) else default for name, default in own.items()
    } == {name: None if default in ([], {}) else default for name, default in wanted.items()}
    assert [name for name in parameters if f"  {name}: " not in FUNCTIONS[job].__doc__] == []


def test_no_function_hides_its_keywords():
    functions = [one for name in suchlike.__all__ if inspect.isfunction(one := getattr(suchlike, name))]
    parameters = [one for function in functions for one in inspect.signature(function).parameters.values()]
    assert len(functions) > 10 and all(function.__doc__ for function in functions)
    assert [one for one in parameters if one.kind == one.VAR_KEYWORD or one.annotation is one.empty] == []


@pytest.mark.parametrize(
    "seeds",
    [
        pd.DataFrame({"planet": ["Mars", None, "Venus"]}),
        pd.DataFrame({"moons": [2, 0], "Name": ["Mars", "Venus"]}),
        pd.Series(["Mars", np.nan, "Venus"]),
        np.array(["Mars", "Venus"]),
        iter(["Mars", "Venus"]),
    ],
    ids=["frame", "named column", "series", "array", "iterator"],
)
def test_seeds_may_be_any_iterable(seeds, tmp_path):
    suchlike.add_to_corpus("sky", save_pages(tmp_path / "pages", {"a.html": listing(PLANETS)}))
    found = suchlike.expand(seeds, corpus="sky", top=np.int64(5), rounds=np.int64(1))
    assert list(found.seed_matches) == ["Mars", "Venus"]
    assert (
        found.to_pandas()["name"].tolist() == [row.name for row in found.instances]
        and len(found.instances) == 5
    )


def test_a_frame_of_several_columns_is_refused_by_name():
    with pytest.raises(suchlike.UsageError, match="several columns"):
        suchlike.expand(pd.DataFrame({"a": ["Mars"], "b": ["Venus"]}), corpus="sky")


def test_offers_come_from_a_frame_and_go_to_one():
    offers = {"url": ["https://a.example/1", "https://a.example/2"], "title": ["Kettle", "Lamp"]}
    offers |= {"price": [1.299, 20], "gtin": [4006381333931, None]}
    done = suchlike.import_catalogue(pd.DataFrame(offers), pack="product", currency="eur")
    assert done.to_pandas().loc[0, ["offers", "skipped"]].tolist() == [2, 0]
    items = suchlike.search_catalogue(top=np.int64(5), max_price=np.float64(30))
    assert items.to_pandas()[["title", "price"]].to_numpy().tolist() == [["Kettle", 1.299], ["Lamp", 20.0]]
    assert items[0].fields["gtin"] == "4006381333931"
    assert items[0].to_pandas()["currency"].tolist() == ["EUR"]


def test_titles_and_labels_may_be_lists_or_frames():
    path = ROOT / "examples/shop/titles.txt"
    titles = path.read_text("utf-8").splitlines()
    found = [
        suchlike.find_synonyms(titles=given, all=True)
        for given in (path, titles, pd.DataFrame({"Title": titles}))
    ]
    assert found[0].pairs and found[0].pairs == found[1].pairs == found[2].pairs
    pair = found[0].pairs[0]
    asked = suchlike.find_synonyms(titles=titles, pairs=[(pair.a, pair.b)], all=True)
    assert set(asked.to_pandas().loc[0, ["a", "b"]]) == {pair.a, pair.b}


def test_earlier_runs_are_listed_loaded_and_compared(tmp_path):
    old, new = (
        suchlike.expand(PLANETS[:2], pages=save_pages(tmp_path / "pages", {"a.html": listing(names)}))
        for names in (PLANETS[:7], PLANETS)
    )
    assert suchlike.load_run(old.run) == old and suchlike.load_run() == new
    assert suchlike.list_runs().to_pandas()["run"].tolist() == [new.run, old.run]
    change = suchlike.compare_runs(old.run, new.run)
    assert change.to_pandas()[["change", "name"]].to_numpy().tolist() == [["joined", "Neptune"]]
    assert suchlike.compare_runs(new.run, new.run).to_pandas()["name"].empty
    assert suchlike.why(new.run, "Mars").to_pandas()["size"].tolist() == [8]


def test_pandas_is_optional():
    code = "import sys; sys.modules['pandas'] = None; import suchlike; print(suchlike.__version__); "
    done = subprocess.run(
        [sys.executable, "-c", code + "suchlike.list_runs().to_pandas()"], capture_output=True, text=True
    )
    assert done.stdout.strip() == suchlike.__version__ and "suchlike[pandas]" in done.stderr


def test_the_notebook_runs():
    cells = json.loads(Path(ROOT, "examples/gazetteer.ipynb").read_text("utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT / "examples", capture_output=True, text=True, check=True
    )
    assert "[('Jupiter', 'PLANET'), ('Neptune', 'PLANET')]" in done.stdout
