"""A finished expansion as its marks leave it now, whether or not it has been ranked again."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from ranker.lists.ranking import Ranking
from suchlike.engine.reports import collected
from suchlike.jobs.expand import rounds
from suchlike.jobs.expand.answering import answer_of, ranking_of
from suchlike.jobs.expand.marks import as_marked
from suchlike.jobs.expand.outcome import ExpandOutcome
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.results import Expansion, Instance
from suchlike.store import Store
from suchlike.store.runs import Run


class Current:
    """If the marks have changed since the stored answer, it is ranked afresh, and nothing is stored."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._run, self._marks = store, run, store.marks.of(run)
        self.outcome, self._rows = ExpandOutcome.of(run), None
        if self.outcome.is_outdated(self._marks):
            self.outcome, rows = answer_of(
                store, run, self.ranking if run.spec["method"] == "default" else None
            )
            self._rows = list(rows)

    @cached_property
    def ranking(self) -> Ranking | None:
        return ranking_of(self._store, self._run)

    def instances(self, *, everything: bool) -> Iterable[Instance]:
        rows: Iterable[Instance] | None = self._rows
        if rows is None:
            stored = self._store.rows.scan(self._run, only_accepted=not (everything or self._marks))
            rows = as_marked(
                (Instance(**row) for row in stored), self._marks, ExpandRequest.of(self._run).seeds
            )
        return (row for row in rows if everything or row.accepted)

    def expansion(self, *, everything: bool = False, top: int | None = None) -> Expansion:
        """The accepted rows, or with `everything` all of them; at most `top`."""
        instances = list(islice(self.instances(everything=everything), top))
        said = {name: value for name, value in vars(self.outcome).items() if name != "marks"}
        return Expansion(
            self._run.id,
            instances,
            collected(self._store, self._run.id),
            rounds=rounds.done(self._run),
            **said,
        )

    def count(self, *, everything: bool) -> int:
        if self._rows is None and not self._marks:
            return self._store.rows.count(self._run, only_accepted=not everything)
        return sum(1 for _ in self.instances(everything=everything))

    @property
    def has_wrong_sources(self) -> bool:
        """Whether a list or a site is marked wrong."""
        return any(mark.kind in ("list", "site") and not mark.right for mark in self._marks.values())
