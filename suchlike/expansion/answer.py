"""Reading a finished expansion back from the store."""

from collections.abc import Iterable
from itertools import islice

from suchlike.errors import UsageError
from suchlike.marking import as_marked
from suchlike.pipeline.reports import collected
from suchlike.results import Expansion, Instance
from suchlike.store import Store
from suchlike.store.runs import Run


def require_answer(run: Run) -> None:
    if run.job != "expand":
        raise UsageError(f"Run {run.id} is not an expansion.")
    if not run.answer:
        raise UsageError(f"Run {run.id} has no answer yet. `suchlike runs resume {run.id}` finishes it.")


def instances_of(store: Store, run: Run, *, everything: bool) -> Iterable[Instance]:
    """Marks hold at once, before any re-rank."""
    marks = store.marks.of(run)
    rows = (Instance(**row) for row in store.rows.scan(run, only_accepted=not (everything or marks)))
    if not marks:
        return rows
    return (row for row in as_marked(rows, marks, run.spec["seeds"]) if everything or row.accepted)


def expansion_of(store: Store, run: Run, *, everything: bool = False, top: int | None = None) -> Expansion:
    """The accepted rows, or with `everything` all of them; at most `top`."""
    require_answer(run)
    instances = list(islice(instances_of(store, run, everything=everything), top))
    return Expansion(run.id, instances, collected(store, run.id), rounds=run.round, **run.outcome)


def accepted_count(store: Store, run: Run) -> int:
    if not store.marks.count(run):
        return store.rows.count(run, only_accepted=True)
    return sum(1 for _ in instances_of(store, run, everything=False))
