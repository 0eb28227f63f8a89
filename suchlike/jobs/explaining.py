"""`why`, for whichever job a run is of."""

from suchlike.errors import require
from suchlike.jobs.expand.explanation import Explanation, explain
from suchlike.jobs.extract.explanation import FieldExplanation, explain_field
from suchlike.store import Store
from suchlike.store.runs import Run


def why_of(store: Store, run: Run, name: str, record: str | None) -> Explanation | FieldExplanation:
    if run.job == "extract":
        return explain_field(store, run, name, record)
    require(record is None, f"Only a run of `extract` has records, and this is one of `{run.job}`.")
    return explain(store, run, name)
