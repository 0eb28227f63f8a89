import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from suchlike.engine.collect import admission
from suchlike.engine.planner import prepare
from suchlike.store.frontier import entry_id
from suchlike.store.links import Link
from tests.harness import new_run

PAGES = st.lists(st.dictionaries(st.integers(0, 30), st.integers(0, 3), max_size=15), max_size=5)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(PAGES, st.integers(1, 12))
def test_the_best_links_are_admitted_whatever_order_they_came_in(store, pages, budget):
    def url(number):
        return f"http://site.invalid/{number}"

    prepare(store, run := new_run(store, "expand", seeds=["a"], urls=[url(0)], follow=1, budget=budget))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(admission, "SURPLUS", 2)
        for page in pages:
            collector = admission.LinkCollector(store, run)
            collector.add([Link(url(number), "link", 1, priority) for number, priority in page.items()])
            collector.prune()
            assert len(store.links.best(run.id, 99)) <= budget + 1
        admission.admit(store, run)
    found = sorted(
        (priority, entry_id(run.id, url(n))) for page in pages for n, priority in page.items() if n
    )
    best = list(dict.fromkeys(id_ for _, id_ in found))[: budget - 1]
    assert {item.id for item in store.frontier.scan(run.id, state="queued", depth=1)} == set(best)
    assert not store.links.best(run.id, 1)
