from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import suchlike
from ranker.records.sightings import Sighting
from suchlike.jobs.catalogue.merging import Merging
from suchlike.jobs.catalogue.offers import offers_at
from suchlike.jobs.catalogue.search import Query, every
from suchlike.jobs.extract import gathering
from suchlike.store import Store
from suchlike.store.schema import CHECKPOINTS, PENDING, SHUFFLE
from tests.gathering import found, go_on, mined, work
from tests.shops import book, isbn

STORES = count()
ADDRESSES = st.sampled_from([f"https://{shop}.example/{n}" for shop in "ab" for n in range(3)])
FIELDS = st.fixed_dictionaries(
    {
        "title": st.sampled_from(["Emma", "Nana"]),
        "author": st.sampled_from([None, ["Austen"], ["Zola"]]),
        "isbn": st.sampled_from([None, None, isbn(1), isbn(2)]),
        "current_price": st.sampled_from(["7.00", "8.00"]),
    }
)
PAGES = st.lists(
    st.builds(
        found,
        ADDRESSES,
        FIELDS,
        st.sampled_from([1.0, 2.0, 9000.0]),
        url=st.none() | ADDRESSES,
        asked=st.none() | ADDRESSES,
        text=st.sampled_from([None, None, "a line"]),
    ),
    min_size=2,
    max_size=8,
    unique_by=(lambda page: page.asked, lambda page: (page.source, page.seen)),
)


class Killed(BaseException):
    pass


def in_parts(patch, size):
    patch.setattr(gathering, "RECORDS_PER_PART", size)


def finish(store, run_id):
    while not go_on(store, run_id):
        work(store, run_id)
    return list(store.rows.scan(store.runs.get(run_id), only_accepted=False))


def catalogue(store):
    assert not any(store.database.count(table, {}) for table in (CHECKPOINTS, SHUFFLE, PENDING))
    return list(every(store, Query()))


def shelf(size, seen=1.0, price="7.00"):
    return [
        found(
            f"https://{shop}.example/{n}",
            {
                "title": f"Book {n}",
                "author": [f"A{n}"],
                "isbn": shop == "a" and isbn(n),
                "current_price": price,
            },
            seen,
        )
        for shop in "ab"
        for n in range(size)
    ]


@settings(max_examples=25)
@given(PAGES, PAGES, st.integers(1, 3), st.randoms(use_true_random=True))
def test_the_parts_their_order_and_doing_them_twice_are_of_no_account(
    tmp_path_factory, earlier, later, size, random
):
    paths = [tmp_path_factory.getbasetemp() / f"gathered{next(STORES)}.db" for _ in range(2)]
    with Store(paths[0]) as whole, Store(paths[1]) as parted:
        for pages in (earlier, later):
            at_once = mined(whole, pages)
            assert go_on(whole, at_once), "a small run needs no tasks"
            run_id = mined(parted, random.sample(pages, len(pages)))
            with pytest.MonkeyPatch.context() as patch:
                in_parts(patch, size)
                while not go_on(parted, run_id):
                    tasks = parted.tasks.free(run_id, 100) * 2
                    for task in random.sample(tasks, len(tasks)):
                        gathering.gather(parted, parted.runs.get(run_id), task.part)
                    parted.tasks.clear(run_id)
            rows = [
                list(store.rows.scan(store.runs.get(own), only_accepted=False))
                for store, own in ((whole, at_once), (parted, run_id))
            ]
            assert rows[0] == rows[1]
            assert catalogue(whole) == catalogue(parted)


def test_a_kill_between_writes_changes_nothing_in_the_end(tmp_path, monkeypatch):
    in_parts(monkeypatch, 1)
    renamed = [found("https://b.example/0", {"title": "Other", "author": ["B"]}, 2.0)]
    results = set()
    for last in count():
        with Store(tmp_path / f"{last}.db") as store, monkeypatch.context() as patch:
            finish(store, mined(store, shelf(1)))
            run_id, writes = mined(store, renamed + shelf(1, 2.0, "8.00")[:1]), count()

            def check(writes=writes, last=last):
                if next(writes) == 3 * last:
                    raise Killed

            patch.setattr(store.fence, "check", check)
            with suppress(Killed):
                finish(store, run_id)
            patch.undo()
            store.tasks.clear(run_id)
            was_killed = store.runs.is_running(run_id)
            if was_killed:
                finish(store, run_id)
            results.add(repr((catalogue(store), store.rows.part(store.runs.get(run_id), 0, 9))))
        if not was_killed:
            break
    assert last > 10
    assert len(results) == 1


def test_the_next_run_completes_what_a_cancelled_one_began(either_store, monkeypatch):
    in_parts(monkeypatch, 2)
    run_id = mined(store := either_store, shelf(2))
    while store.runs.get(run_id).job_state.get("phase") != "offers":
        go_on(store, run_id)
        work(store, run_id)
    store.runs.delete(run_id)
    with pytest.raises(suchlike.SuchlikeError, match="No page could be read"):
        finish(store, mined(store, []))
    assert [len(item.offers) for item in catalogue(store)] == [2, 2]


def test_runs_that_gather_at_once_give_what_they_give_in_turn(either_store, tmp_path, monkeypatch):
    in_parts(monkeypatch, 20)
    days = [shelf(20, 1.0, "7.00"), shelf(25, 2.0, "8.00"), shelf(15, 3.0, "9.00")]
    runs = [mined(either_store, pages) for pages in days]
    with ThreadPoolExecutor() as threads:
        at_once = list(threads.map(lambda run_id: finish(either_store, run_id), runs))
    with Store(tmp_path / "in-turn.db") as store:
        assert at_once == [finish(store, mined(store, pages)) for pages in days]
        assert catalogue(either_store) == catalogue(store)


def test_an_offer_that_changed_since_it_was_read_is_merged_again(either_store, monkeypatch):
    store, save = either_store, Merging._save
    finish(store, mined(store, shelf(1)))

    def overtaken(*arguments):
        monkeypatch.setattr(Merging, "_save", save)
        finish(store, mined(store, shelf(1, 3.0, "9.00")))
        return save(*arguments)

    monkeypatch.setattr(Merging, "_save", overtaken)
    finish(store, mined(store, shelf(1, 2.0, "8.00")))
    (item,) = catalogue(store)
    assert item.price == "9.00"
    assert [change.price for change in item.offers[0].history] == ["7.00", "8.00", "9.00"]


def test_an_embedded_run_gathers_in_parts(tmp_path, monkeypatch):
    (folder := tmp_path / "shop").mkdir()
    for n in range(6):
        (folder / f"{n}.html").write_text(book(f"Book {n}", f"Author {'ABCDEF'[n]}", number=n + 1))
    whole = suchlike.extract(folder, pack="book", store=tmp_path / "whole.db")
    in_parts(monkeypatch, 2)
    assert suchlike.extract(folder, pack="book", store=tmp_path / "parts.db").records == whole.records
    with Store(tmp_path / "parts.db") as store:
        assert len(catalogue(store)) == 6


def test_a_run_that_is_never_resumed_leaves_each_offer_at_its_address(tmp_path, monkeypatch):
    (old,) = shelf(1)[:1]
    redirected = replace(old, source="https://a.example/new", seen=2.0)
    for last in count():
        with Store(tmp_path / f"{last}.db") as store:
            finish(store, mined(store, [old]))
            run_id, writes = mined(store, [redirected]), count()

            def check(writes=writes, last=last):
                if next(writes) >= last:
                    raise Killed

            monkeypatch.setattr(store.fence, "check", check)
            with suppress(Killed):
                finish(store, run_id)
            (offer,) = (Sighting(**one.data) for one in store.catalogue.of_site("book", "a.example"))
            assert offers_at(store.catalogue, [offer.address]), last
            if offer.source == redirected.source:
                break
