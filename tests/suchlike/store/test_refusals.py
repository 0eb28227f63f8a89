"""MongoDB will never take a document of over 16 MB."""

import json
import secrets

import pytest

from suchlike.errors import RefusedWrite, SuchlikeError
from suchlike.store import Store
from suchlike.store.schema import RUNS
from tests.harness import finish, new_run

LIMIT = 16 * 2**20


@pytest.fixture
def store(mongo):
    with Store(mongo.url_of(f"t{secrets.token_hex(6)}")) as opened:
        yield opened


@pytest.mark.parametrize("size", [LIMIT + 100, 2 * LIMIT])
def test_a_request_that_is_too_large_is_refused_with_the_cause(store, size):
    with pytest.raises(RefusedWrite, match="too large"):
        store.runs.add("expand", {"synonyms": "x" * size})


def test_a_run_whose_answer_cannot_be_stored_fails_with_the_cause(store, planet_pages):
    seeds = ["Mars", "Venus", *(f"{n} " + "x" * 100 for n in range(50))]
    run = new_run(store, "expand", seeds=seeds, method="paper", pages=planet_pages)
    store.database.update(RUNS, {}, {"work": json.dumps({"trusted": ["x" * (LIMIT - 8000)]})})
    with pytest.raises(SuchlikeError, match="The store refused"):
        finish(store, run)
    assert store.runs.get(run.id).state == "failed"
