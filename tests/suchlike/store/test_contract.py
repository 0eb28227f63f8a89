"""What every store must do."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from suchlike.errors import LeaseLost, StoreError, UsageError
from suchlike.store import Store, schema
from suchlike.store.database import Between, OneOf
from suchlike.store.frontier import FrontierEntry, entry_id, failure
from suchlike.store.migrations import FORMAT_VERSION
from suchlike.store.pages import StoredPage
from suchlike.store.searches import StoredSearch
from suchlike.store.serialisation import to_blob

PAGE = StoredPage(
    "http://a.example/", "http://a.example/home", {"etag": "x", "$a.b": "c"}, "湖人".encode("gbk")
)


def item(run_id, source, state="queued"):
    return FrontierEntry(entry_id(run_id, source), run_id, source, "a.example", state)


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
    store.frontier.add([item("r", "a"), item("r", "b"), item("other", "a")])
    store.frontier.change("queued", {entry_id("r", "a"): {"state": "ready"}})
    store.frontier.add([item("r", "a")])
    store.frontier.change("queued", {entry_id("r", "a"): failure("late")})
    assert store.frontier.tally("r", "state") == {"ready": 1, "queued": 1}
    assert store.frontier.unknown("r", ["b", "c"]) == ["c"]


def add_run(store, run_id):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("suchlike.store.runs.new_run_id", lambda: run_id)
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


def test_no_run_id_passes_for_a_number(store):
    assert all(store.runs.add("expand", {}).id[0].isalpha() for _ in range(20))


def test_deleting_a_run_leaves_other_runs_and_pages(store):
    (page,) = store.pages.save([PAGE], downloaded=True)
    for run_id in ("r1", "r2"):
        run = add_run(store, run_id)
        store.frontier.add([item(run_id, "a")])
        store.findings.save(run, {entry_id(run_id, "a"): to_blob({"n": run_id})})
        store.rows.publish(run, [(True, 1)], {})
    store.runs.delete("r1")
    assert [run.id for run in store.runs.newest()] == ["r2"]
    assert (list(store.findings.scan("r1")), list(store.findings.scan("r2"))) == ([], [{"n": "r2"}])
    assert (store.frontier.count("r1"), store.database.count(schema.ROWS, {})) == (0, 1)
    assert list(store.pages.each([page, None])) == [PAGE, None]


def ranking_again(store, run_id):
    store.runs.move(run_id, ["done"], "running")
    return store.runs.next_epoch(store.runs.get(run_id))


def test_rows_keep_their_order_and_are_replaced_whole(store):
    add_run(store, "r")
    for rows in ([(True, 0)], [(True, n) for n in range(1100)], [(n < 300, -n) for n in range(600)]):
        store.rows.publish(ranking_again(store, "r"), rows, {})
    run = store.runs.get("r")
    assert list(store.rows.scan(run, only_accepted=False)) == [-n for n in range(600)]
    assert store.rows.count(run, only_accepted=True) == 300
    assert (store.rows.part(run, -5, 2), store.rows.part(run, 598, 700)) == ([0, -1], [-598, -599])
    assert store.rows.at(run, [7, 3, 900]) == [-3, -7]
    assert store.database.count(schema.ROWS, {}) == 1700


def test_an_answer_is_replaced_only_by_a_finished_one_of_the_latest_ranker(store):
    def answer():
        run = store.runs.get("r")
        return run.state, list(store.rows.scan(run, only_accepted=False)), run.outcome

    store.rows.publish(add_run(store, "r"), [(True, "first")], {"by": 1})
    with pytest.raises(ZeroDivisionError):
        store.rows.publish(ranking_again(store, "r"), ((True, 1 / (600 - n)) for n in range(601)), {})
    assert answer() == ("running", ["first"], {"by": 1})
    store.runs.cancel("r")
    assert answer() == ("done", ["first"], {"by": 1})

    stalled, latest = ranking_again(store, "r"), ranking_again(store, "r")
    store.rows.publish(latest, [(True, "second")], {"by": 2})
    with pytest.raises(LeaseLost):
        store.rows.publish(stalled, [(True, "stale")] * 2, {"by": 0})
    with pytest.raises(LeaseLost):
        store.runs.save_state(stalled, {}, 2)
    assert answer() == ("done", ["second"], {"by": 2})


def test_a_late_write_of_an_earlier_epoch_is_dropped(store):
    run = add_run(store, "r")
    store.findings.save(replace(run, round=2), {"r/a": to_blob(2)})
    store.findings.save(replace(run, round=1), {"r/a": to_blob(1), "r/b": to_blob(1)})
    assert list(store.findings.scan("r")) == [2, 1]


def test_of_two_first_writes_at_once_the_later_epoch_is_kept(store):
    table = schema.corpus_tables(store.corpora.make("sky").key)[0]

    def write(epoch, ids):
        rows = [{"id": id_, "epoch": epoch, "data": b"", "terms": bytes(4)} for id_ in ids]
        store.database.write(table, rows, replace=True)

    with ThreadPoolExecutor(4) as pool:
        for start in range(0, 2000, 200):
            list(pool.map(write, range(4), [range(start, start + 200)] * 4))
    assert store.database.tally(table, {}, "epoch") == {(3,): 2000}


def test_a_holder_that_was_taken_for_dead_writes_nothing_more(store):
    with Store(store.url) as other, store.leases.hold(["a", "b"]):
        (lease,) = store.fence.leases
        lease.safe_until = 0
        other.database.update(schema.LEASES, {}, {"until": 1.0})
        store.frontier.add([item("r", "nobody took the lease, so it is renewed")])
        lease.safe_until = 0
        other.database.update(schema.LEASES, {}, {"until": 1.0})
        with other.leases.hold(["b"]), pytest.raises(LeaseLost):
            store.frontier.add([item("r", "late")])
    assert store.frontier.count("r") == 1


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
    hold = store.leases.hold
    with hold(["a", "b"]) as first, hold(["d"], rest=500), hold(["b", "c"]) as second:
        assert (first, second) == ({"a", "b"}, {"c"})
    with store.leases.hold(["a", "c", "d"]) as third:
        assert third == {"a", "c"}
    assert store.leases.resting("b"[:0], beyond=400) == {"d"}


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
    store.database.update(schema.META, {"id": "format"}, {"value": FORMAT_VERSION + 1})
    with pytest.raises(StoreError, match="Upgrade suchlike"):
        Store(store.url)


def test_rows_are_found_by_all_their_terms_least_first(store):
    table = schema.corpus_tables(store.corpora.make("sky").key)[0]
    terms = {number: (number * 0x1F00_0001).to_bytes(4) for number in (2, 3, 5, 7)}
    held = {id_: [term for number, term in terms.items() if id_ % number == 0] for id_ in range(1, 400)}
    for shift in (1, 0):
        rows = [
            {"id": id_, "epoch": 0, "data": b"", "terms": b"".join(held.get(id_ + shift, []))} for id_ in held
        ]
        store.database.write(table, rows[::-1], replace=True)
    store.database.delete(table, {"id": 42})

    assert store.database.holding(table, [terms[2], terms[7]], 4) == [14, 28, 56, 70]
    assert store.database.holding(table, [terms[5]], 100, 20) == [5, 10, 15]
    assert store.database.holding(table, [bytes(4)], 100) == []
