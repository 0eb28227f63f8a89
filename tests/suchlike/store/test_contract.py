"""What every store must do."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from suchlike.errors import StoreError, UsageError
from suchlike.store import Store, schema
from suchlike.store.database import Between, OneOf
from suchlike.store.items import Item, failure, item_id
from suchlike.store.packing import pack
from suchlike.store.pages import StoredPage
from suchlike.store.searches import StoredSearch

PAGE = StoredPage(
    "http://a.example/", "http://a.example/home", {"etag": "x", "$a.b": "c"}, "湖人".encode("gbk")
)


def item(run_id, source, state="queued"):
    return Item(item_id(run_id, source), run_id, source, "a.example", state)


def test_conditions_order_and_paging(store):
    database, table = store.database, schema.LEASES
    rows = [{"id": f"{n:04}", "holder": "ab"[n % 2] if n else None, "until": float(n)} for n in range(1200)]
    database.write(table, rows, replace=False)
    database.write(table, [{"id": "0001", "holder": "late"}], replace=False)

    assert [row["id"] for row in database.scan(table, {})] == [row["id"] for row in rows]
    assert database.find(table, {"holder": None}) == [rows[0] | {"pause": None}]
    assert database.find(table, {"until": Between(3, 9)}, columns=(), order="-until", skip=1, limit=2) == [
        {"id": "0007"},
        {"id": "0006"},
    ]
    assert database.tally(table, {}, "holder") == {(None,): 1, ("a",): 599, ("b",): 600}
    assert database.update(table, {"id": OneOf(["0001", "0002", "x"])}, {"holder": "b"}) == 2
    assert database.delete(table, {"holder": "b"}) == 601
    assert database.count(table, {"id": OneOf([])}) == 0


def test_a_page_is_stored_once_and_comes_back_whole(store):
    (first,), (second,) = (store.pages.save([PAGE], downloaded=True) for _ in range(2))
    assert first == second
    assert list(store.pages.each([first, None])) == [PAGE, None]
    assert store.database.count(schema.PAGES, {}) == 1


def test_the_newest_download_is_the_copy(store):
    store.pages.save([PAGE], downloaded=True)
    (newer,) = store.pages.save([StoredPage(PAGE.url, PAGE.url, {}, b"new")], downloaded=True)
    assert store.pages.copies([PAGE.url], private=False)[PAGE.url].id == newer


def test_uploads_and_unguarded_downloads_are_not_passed_off_as_public_pages(store):
    store.pages.save([PAGE], downloaded=False)
    assert store.pages.copies([PAGE.url], private=True) == {}
    store.pages.save([PAGE], downloaded=True, private=True)
    assert store.pages.copies([PAGE.url], private=False) == {}
    assert list(store.pages.copies([PAGE.url], private=True)) == [PAGE.url]


def test_a_page_that_will_not_compress_to_fit_is_refused_alone(store):
    huge = StoredPage("http://b.example/", "", {}, os.urandom(16 * 2**20))
    refused, kept = store.pages.save([huge, PAGE], downloaded=True)
    assert refused is None
    assert list(store.pages.each([kept, None])) == [PAGE, None]


def test_items_are_added_once_and_change_only_from_the_expected_state(store):
    store.items.add([item("r", "a"), item("r", "b"), item("other", "a")])
    store.items.change("queued", {item_id("r", "a"): {"state": "ready"}})
    store.items.add([item("r", "a")])
    store.items.change("queued", {item_id("r", "a"): failure("late")})
    assert store.items.tally("r", "state") == {"ready": 1, "queued": 1}
    assert store.items.unknown("r", ["b", "c"]) == ["c"]


def add_run(store, run_id):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.token_hex", lambda _: run_id)
        return store.runs.add("expand", {"seeds": ["湖人"]})


def test_runs_are_found_by_prefix_and_change_state_once(store):
    first = add_run(store, "abc1")
    add_run(store, "abd2")
    assert store.runs.get("ABC") == first
    assert store.runs.get("last").id == "abd2"
    for name in ("ab", "x", ""):
        with pytest.raises(UsageError):
            store.runs.get(name)
    with ThreadPoolExecutor(8) as threads:
        assert sum(threads.map(lambda _: store.runs.move("abc1", ["preparing"], "running"), range(8))) == 1


def test_deleting_a_run_leaves_other_runs_and_pages(store):
    (page,) = store.pages.save([PAGE], downloaded=True)
    for run_id in ("r1", "r2"):
        add_run(store, run_id)
        store.items.add([item(run_id, "a")])
        store.findings.save(run_id, {item_id(run_id, "a"): pack({"n": run_id})})
        store.rows.replace(run_id, [(True, 1)])
    store.runs.delete("r1")
    assert [run.id for run in store.runs.newest()] == ["r2"]
    assert (list(store.findings.scan("r1")), list(store.findings.scan("r2"))) == ([], [{"n": "r2"}])
    assert (store.items.count("r1"), store.rows.count("r1", only_accepted=False)) == (0, 0)
    assert list(store.pages.each([page, None])) == [PAGE, None]


def test_rows_keep_their_order_and_are_replaced_whole(store):
    store.rows.replace("r", [(True, n) for n in range(1100)])
    store.rows.replace("r", [(n < 300, -n) for n in range(600)])
    assert list(store.rows.scan("r", only_accepted=False)) == [-n for n in range(600)]
    assert store.rows.count("r", only_accepted=True) == 300
    assert (store.rows.part("r", -5, 2), store.rows.part("r", 598, 700)) == ([0, -1], [-598, -599])
    assert store.rows.at("r", [7, 3, 900]) == [-3, -7]


def test_only_fresh_answers_to_a_search_are_reused(store):
    good = StoredSearch(
        "r/1", "r", "bing", "q", 9, "key", "results", urls=["http://a.example/"], searched=100.0
    )
    store.searches.save(
        [good, StoredSearch("r/2", "r", "bing", "q", 9, "key", "blocked", searched=200.0)], replace=True
    )
    assert store.searches.answered("key", since=50) == good
    assert store.searches.answered("key", since=150) is None


def test_a_lease_has_one_holder_and_rests_afterwards(store):
    with store.leases.hold(["a", "b"]) as first:
        store.leases.lengthen_rests([("b", 500), ("b", 1)])
        with store.leases.hold(["b", "c"]) as second:
            assert (first, second) == ({"a", "b"}, {"c"})
    with store.leases.hold(["a", "b", "c"]) as third:
        assert third == {"a", "c"}
    assert store.leases.resting("b"[:0], beyond=400) == {"b"}


def test_a_task_is_done_once_and_only_deaths_count_as_attempts(store):
    store.tasks.add("r", "mine", [["x"]])
    (task,) = store.tasks.free("r", 9)
    with pytest.raises(KeyboardInterrupt), store.tasks.claim(task.id, "one"):
        raise KeyboardInterrupt
    assert store.tasks.free("r", 9) == [task]

    with store.tasks.claim(task.id, "two") as held:
        with store.tasks.claim(task.id, "three") as taken:
            assert (held.part, taken) == (["x"], None)
        store.database.update(schema.TASKS, {}, {"until": time.time() - 1})
        with store.tasks.claim(task.id, "four") as inherited:
            assert inherited.attempts == 1
    assert store.tasks.first("r") is None


def test_a_newer_format_is_refused(store):
    store.database.update(schema.META, {"id": "format"}, {"value": schema.FORMAT_VERSION + 1})
    with pytest.raises(StoreError, match="Upgrade suchlike"):
        Store(store.url)
