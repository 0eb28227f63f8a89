import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import suchlike
from suchlike.engine import recovery, reports
from suchlike.jobs.concepts import history
from suchlike.jobs.concepts.definition import Definition
from suchlike.jobs.registry import job_named
from suchlike.store import Store, schema
from suchlike.store.serialisation import to_json
from tests.harness import finish, suchlike_json

# Opens the store, and dies at its nth write.
KILLED = """
import os, sys
from suchlike.store import Store, fencing, leases
leases.LEASE_SECONDS = fencing.LEASE_SECONDS = 0.1
left, check = int(sys.argv[1]), fencing.Fence.check
def dying(fence):
    global left
    if not (left := left - 1):
        os._exit(9)
    check(fence)
fencing.Fence.check = dying
Store()
"""


def holds(given, wanted):
    """Later formats may add keys."""
    if isinstance(wanted, dict):
        return all(holds(given[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(given) == len(wanted) and all(map(holds, given, wanted))
    return given == wanted


def shown(store, run):
    return json.loads(to_json(job_named(run.job).export(store, run, everything=True, top=None).document()))


def check_whole(store, expected):
    runs = {label: store.runs.get(run_id) for label, run_id in expected["runs"].items()}
    for label, wanted in (expected["answers"] | expected["before_rerank"]).items():
        answer = shown(store, runs[label])
        if "instances" in wanted and label in expected["marks"]:
            # Marks now hold before any re-rank, so it is the stored rows that must be as they were.
            answer["instances"] = list(store.rows.scan(runs[label], only_accepted=False))
        assert holds(answer, wanted), label
    for label, marks in expected["marks"].items():
        assert holds(list(map(vars, store.marks.of(runs[label]).values())), marks)
    assert holds(
        [vars(history.describe(store, concept)) for concept in store.concepts.all()], expected["concepts"]
    )
    for wanted in expected["diffs"].values():
        change = history.change(store, store.runs.get(wanted["old"]), store.runs.get(wanted["new"]))
        # The first release named a product twice if both its list and its own page had it.
        assert change.joined == list(dict.fromkeys(wanted["joined"]))
        assert sorted(change.left + change.unseen) == sorted(set(wanted["left"]))
    for table in (schema.RUNS, schema.FRONTIER, schema.PAGES, schema.FINDINGS, schema.ROWS, schema.OFFERS):
        assert (
            store.database.count(table, {})
            == expected["counts"]["items" if table is schema.FRONTIER else table.name]
        )

    items = {item.id: item for item in suchlike.search_catalogue(top=100)}
    assert len(items) == len(expected["catalogue"]["items"])
    for wanted in expected["catalogue"]["items"]:
        item = items[wanted["id"]]
        offers = {(offer.source, offer.url): offer for offer in item.offers}
        assert item.fields == wanted["fields"]
        for old in wanted["offers"]:
            offer = json.loads(to_json(offers[old["source"], old["url"]]))
            is_live = old["fields"].get("availability") != "OutOfStock" and (
                old["fields"].get("current_price") or "list_price" not in old["fields"]
            )
            assert holds(offer, old if is_live else old | {"price": None, "currency": None})
        assert bool(item.price) == any(offer.price for offer in item.offers)
        assert not item.price or item in suchlike.search_catalogue(min_price=item.price, max_price=item.price)
    return runs


def test_format_1_opens_whole_and_its_work_goes_on(format_1):
    with Store() as store:
        runs = check_whole(store, format_1.expected)
        assert {mark.kind for mark in store.marks.of(runs["marked"]).values()} == {"name", "alias"}
        assert reports.can_improve(store, runs["failed_page"])
        assert [search.urls for search in store.searches.of_run(runs["brave"].id)] == [[]]
        assert all(
            Definition.model_validate(concept.definition).request() for concept in store.concepts.all()
        )
        recovery.rank_again(store, runs["cancelled_rerank"])
        for label, wanted in format_1.expected["resumed"].items():
            answer = shown(store, finish(store, runs[label]))
            # Terra is Earth again, on one site. Format 1's ranker took it for a further planet.
            doubled = {"Terra"} if label == "cancelled_rerank" else None
            assert essence(answer) == (essence(wanted) - doubled if doubled else essence(wanted)), label
    assert suchlike_json("why", runs["searched"].id, "Earth")["instance"]["accepted"]


def essence(answer):
    if "records" in answer:
        return sorted((row["source"], row["fields"]["title"]) for row in answer["records"])
    return {row["name"] for row in answer["instances"] if row["accepted"]}


def test_a_record_from_before_the_upgrade_is_the_same_offer_after_it(format_1):
    with Store() as store:
        run = store.runs.get(format_1.expected["runs"]["shops"])
        recovery.rank_again(store, run)
        finish(store, run)
        assert store.database.count(schema.OFFERS, {}) == format_1.expected["counts"]["offers"]


def test_kills_during_the_upgrade_lose_nothing(format_1):
    """Each process gets a little further than the last."""
    deaths = 0
    while subprocess.run([sys.executable, "-c", KILLED, str(4 + 5 * deaths)]).returncode == 9:
        deaths += 1
    assert deaths > 5
    with Store() as store:
        check_whole(store, format_1.expected)


def test_several_processes_may_upgrade_at_once(format_1):
    with ThreadPoolExecutor(3) as threads:
        lists = list(threads.map(lambda _: suchlike_json("runs", "list"), range(3)))
    assert all(
        holds(
            listed, [{key: run[key] for key in ("run", "job", "about")} for run in format_1.expected["list"]]
        )
        for listed in lists
    )
    with Store() as store:
        check_whole(store, format_1.expected)
