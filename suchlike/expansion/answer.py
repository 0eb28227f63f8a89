"""Reading a finished expansion back from the store."""

from itertools import islice

from suchlike.errors import UsageError
from suchlike.pipeline.reports import collected
from suchlike.results import Expansion, Instance
from suchlike.store import Store
from suchlike.store.runs import Run


def require_answer(run: Run) -> None:
    if run.job != "expand":
        raise UsageError(f"Run {run.id} is not an expansion.")
    if run.state != "done":
        raise UsageError(f"Run {run.id} has no answer yet. `suchlike runs resume {run.id}` finishes it.")


def expansion_of(store: Store, run: Run, *, everything: bool = False, top: int | None = None) -> Expansion:
    """The accepted rows, or with `everything` all of them; at most `top`."""
    require_answer(run)
    rows = islice(store.rows.scan(run.id, only_accepted=not everything), top)
    instances = [Instance(**row) for row in rows]
    return Expansion(run.id, instances, collected(store, run.id), rounds=run.round, **run.outcome)
