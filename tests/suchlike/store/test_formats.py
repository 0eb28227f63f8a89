"""A store as each format version wrote it. These files never change: later releases must open them."""

import shutil
from pathlib import Path

import pytest

import suchlike
from suchlike import runners
from suchlike.concepts.definition import Definition
from suchlike.exports.runs import presenter_of
from suchlike.pipeline.recovery import rank_again
from suchlike.store import Store
from suchlike.store.schema import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_store_of_this_format_opens_whole(version, tmp_path):
    path = shutil.copy(Path(__file__).with_name(f"format-{version}.sqlite"), tmp_path)
    with Store(path) as store:

        def rows(run):
            return list(presenter_of(run).export(store, run, everything=False, top=None).lines())

        pairs, records, planets = store.runs.newest()
        assert (rows(pairs)[0].b, rows(records)[0].fields["title"], len(rows(planets))) == (
            "耐克",
            "Siddhartha",
            8,
        )
        assert Definition.model_validate(store.concepts.get("planets").definition).schedule == "0 0 * * *"
        (page,) = store.pages.each([item.page for item in store.items.scan(planets.id)])
        assert b"Neptune" in page.body
        rank_again(store, planets)
        assert len(rows(runners.finish(store, planets.id))) == 7, "Earth is marked wrong"
    assert suchlike.search_catalogue("hesse", store=path)[0].offers[0].price == "9.00"
