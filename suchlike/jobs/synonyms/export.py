"""Synonyms in the shapes that the formats need."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from itertools import takewhile

from suchlike.formats.writing.formats import Format, tabular_and
from suchlike.formats.writing.sheet import Sheet
from suchlike.jobs.entities import Entity
from suchlike.jobs.job import RunExport, StoredRow
from suchlike.jobs.synonyms.marks import key_of
from suchlike.jobs.synonyms.outcome import INFLECTION, SynonymsOutcome, pairs_of, synonyms_of
from suchlike.jobs.synonyms.request import Filters
from suchlike.jobs.synonyms.solr import write_solr
from suchlike.results import SynonymPair, Synonyms
from suchlike.store.marks import Mark


class SynonymsExport(RunExport):
    formats = tabular_and(
        Format("solr", ("txt",), "text/plain", lambda one, file: write_solr(one.lines(), file))
    )

    def document(self) -> Synonyms:
        return synonyms_of(self.store, self.run, everything=self.everything, top=self.top)

    def lines(self) -> list[SynonymPair]:
        return self.document().pairs

    def sheet(self) -> Sheet:
        return self._sheet([one.name for one in fields(SynonymPair)])

    def table(self) -> Sheet:
        return self._sheet(
            ["a", "b", "score", *["accepted"] * self.everything, "relation", "direction", "reason"]
        )

    def _sheet(self, names: list[str]) -> Sheet:
        return Sheet(names, ([getattr(pair, name) for name in names] for pair in self.lines()))

    def entities(self) -> Iterator[Entity]:
        for row in map(vars, pairs_of(self.store, self.run)):
            yield Entity(self.names_of(row)[0], row, aliases=self.names_of(row))

    def names_of(self, row: StoredRow) -> list[str]:
        return [" = ".join(sorted((row["a"], row["b"])))]

    def verdict_on(self, row: StoredRow, marks: Mapping[str, Mark]) -> bool | None:
        mark = marks.get(key_of([row["a"], row["b"]]))
        return mark.right if mark else None

    def summary(self) -> Iterator[str]:
        store, run, outcome = self.store, self.run, SynonymsOutcome(**self.run.outcome)
        yield from outcome.notes
        yield "Read " + ", ".join(f"{count:,} {kind}" for kind, count in outcome.read.items() if count)
        accepted, found = sum(1 for _ in pairs_of(store, run)), store.rows.count(run, only_accepted=False)
        if not found:
            yield (
                "No candidates. They come from titles that set names side by side, as in 耐克（Nike） or "
                "sofa/couch, and from different queries that lead to the same items."
            )
        if marks := store.marks.count(run):
            yield f"{marks:,} marks override the scores."
        cut = Filters.of(run).min_score
        above = takewhile(lambda pair: pair.score > cut, pairs_of(store, run, everything=True))
        if left := sum(pair.reason == INFLECTION for pair in above) * (not Filters.of(run).inflections):
            yield f"{left:,} pairs are left to the search engine's stemmer (--inflections adds them)."
        rest = f" of {found:,} judged (--all shows the rest)" if found > accepted else ""
        yield f"Run {run.id}: {accepted:,} {'pair' if accepted == 1 else 'pairs'} accepted{rest}"
