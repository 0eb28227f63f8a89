"""Why a run is not getting on."""

from dataclasses import dataclass, field

from suchlike.store import Store
from suchlike.store.runs import Run


@dataclass(frozen=True)
class Wait:
    """`reason` is one of a few fixed words, and `phrase` a sentence in which `values` fill the braces."""

    reason: str
    phrase: str
    values: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.phrase.format(**self.values)


def why_waiting(store: Store, run: Run) -> Wait | None:
    if run.state == "running" and (task := store.tasks.first(run.id)) and not store.tasks.held(run.id):
        return Wait("worker", "No process has taken up its {stage} tasks yet.", {"stage": task.stage})
    return None
