import random

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from suchlike.store import checkpoints
from suchlike.store.checkpoints import Checkpoint
from suchlike.store.schema import CHECKPOINTS, SHUFFLE
from suchlike.store.shuffle import Shuffle


def test_the_first_value_stays_however_large(either_store, monkeypatch):
    monkeypatch.setattr(checkpoints, "MAX_BLOB_BYTES", 100)
    large = [(n, random.Random(n).random()) for n in range(200)]
    checkpoint = Checkpoint(either_store.database, "run/large", list[tuple[int, float]])
    assert (checkpoint.exists(), checkpoint.get()) == (False, None)
    assert [checkpoint.first(value) for value in (large, large[::-1], [])] == [large] * 3


def test_a_gathering_drops_its_own_and_earlier_ones_and_a_run_all(either_store):
    database, run = either_store.database, either_store.runs.add("extract", {})
    names = [f"{run.id}.000001/a", f"{run.id}.000002/a", f"{run.id}.000003/a", f"{run.id}/known/a", "other/a"]
    for name in names:
        Checkpoint(database, name, int).keep(1)
        Shuffle(database, name).write(0, {0: [1]})
    either_store.runs.drop_scratch(f"{run.id}.", f"{run.id}.000002")
    assert {row["id"] for row in database.find(CHECKPOINTS, {})} == set(names[2:])
    either_store.runs.delete(run.id)
    assert [database.count(table, {}) for table in (CHECKPOINTS, SHUFFLE)] == [1, 1]


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.dictionaries(st.integers(0, 11), st.lists(st.integers())), max_size=12), st.randoms())
def test_a_shuffle_is_the_same_whoever_writes_first_or_twice(store, written, chance):
    store.database.delete(SHUFFLE, {})
    shuffle = Shuffle(store.database, "run/values")
    for writer in chance.sample(2 * list(range(len(written))), 2 * len(written)):
        shuffle.write(writer, written[writer])
    for partition in range(12):
        assert list(shuffle.read(partition)) == [value for own in written for value in own.get(partition, ())]
