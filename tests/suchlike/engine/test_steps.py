import pytest

from suchlike.engine.jobs import Answer, JobState, Parts, Round, Stages
from suchlike.engine.planner import advance, prepare
from suchlike.engine.steps import take_step
from suchlike.engine.tasks import perform
from suchlike.jobs.registry import stages_of
from suchlike.store.links import Link
from tests.harness import new_run


class Counted(JobState):
    steps: int = 0


@pytest.fixture
def run(store, planet_pages):
    """Its three pages are mined."""
    prepare(store, run := new_run(store, "expand", seeds=["Mars"], pages=planet_pages, budget=2))
    advance(store, run.id)
    perform(store, store.tasks.first(run.id).id, "me", stages_of)
    return store.runs.get(run.id)


def test_a_round_queues_the_best_links_under_their_role_and_its_number(store, run):
    links = [Link(f"http://shop.invalid/{n}", "recheck", priority=n) for n in range(3)]
    again = store.frontier.ids(run.id, "mined", 1)
    take_step(store, run, Stages(None, lambda *_: Round(Counted(steps=1), links=links, mine_again=again)))
    run = store.runs.get(run.id)
    assert (Counted.of(run).steps, run.round) == (1, 2)
    advance(store, run.id)
    task = store.tasks.first(run.id)
    assert task.part == again
    perform(store, task.id, "me", stages_of)
    advance(store, run.id)
    added = {one.source[-1]: (one.state, one.round) for one in store.frontier.scan(run.id, role="recheck")}
    assert added == {"0": ("queued", 2), "1": ("queued", 2), "2": ("failed", 2)}


def test_a_single_part_is_gathered_at_once_and_several_become_tasks(store, run):
    gathered = []

    def step(_, run):
        steps = Counted.of(run).steps
        return [Parts(Counted(steps=1), [7]), Parts(Counted(steps=2), [8, 9]), Answer([(True, "end")])][steps]

    stages = Stages(None, step, lambda _, run, part: gathered.append((Counted.of(run).steps, part)))
    take_step(store, run, stages)
    assert gathered == [(1, 7)]
    while store.runs.is_running(run.id):
        advance(store, run.id)
        perform(store, store.tasks.first(run.id).id, "me", lambda _: stages)
    assert gathered == [(1, 7), (2, 8), (2, 9)]
    assert list(store.rows.scan(store.runs.get(run.id), only_accepted=True)) == ["end"]


def test_a_step_that_is_taken_again_waits_for_the_parts_that_it_gave_out(store, run):
    store.tasks.add(run.id, "step", [run.round])
    (again,) = store.tasks.of_run(run.id)
    store.tasks.add(run.id, "gather", [0])
    assert perform(store, again.id, "me", lambda _: Stages(None, lambda *_: Answer([])))
    assert store.runs.is_running(run.id) and [task.stage for task in store.tasks.of_run(run.id)] == ["gather"]
