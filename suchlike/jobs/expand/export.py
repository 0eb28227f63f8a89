"""An expansion in the shapes that the formats need."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from functools import cached_property
from typing import BinaryIO

from crawler.urls import normalised
from suchlike.formats.writing.formats import Format, tabular_and
from suchlike.formats.writing.sheet import Cell, Sheet
from suchlike.jobs.corpus.terms import id_of
from suchlike.jobs.entities import Entity
from suchlike.jobs.expand.answering import graph_of
from suchlike.jobs.expand.current import Current
from suchlike.jobs.expand.gazetteers import write_jieba, write_names, write_spacy
from suchlike.jobs.expand.marks import verdict_on
from suchlike.jobs.expand.summary import summary_of
from suchlike.jobs.job import RunExport, StoredRow
from suchlike.results import Expansion, Instance
from suchlike.store.marks import Mark

SEPARATOR = " | "
MAX_ATTRIBUTE_COLUMNS = 100
_COLUMNS = ("rank", "name", "score", "accepted", "aliases", "sources")


def _write_report(export: "ExpandExport", file: BinaryIO) -> None:
    from suchlike.jobs.expand.report import write_report

    write_report(export.store, export.run, export.current, export.lines(), export.language, file)


def _write_graphml(export: "ExpandExport", file: BinaryIO) -> None:
    from suchlike.jobs.expand import graphml

    if export.run.spec["method"] == "default":
        graphml.write_judged(export.current.ranking, file)
    else:
        graphml.write_published(graph_of(export.store, export.run), file)


def _write_spacy(export: "ExpandExport", file: BinaryIO) -> None:
    write_spacy(export.lines(), export.run.spec.get("kind") or export.run.concept or "", file)


class ExpandExport(RunExport):
    formats = tabular_and(
        Format("html", ("html", "htm"), "text/html", _write_report),
        Format("graphml", ("graphml",), "application/xml", _write_graphml),
        Format("names", ("txt",), "text/plain", lambda one, file: write_names(one.lines(), file)),
        Format("spacy", ("jsonl",), "application/x-ndjson", _write_spacy),
        Format("jieba", ("dict",), "text/plain", lambda one, file: write_jieba(one.lines(), file)),
    )

    @cached_property
    def current(self) -> Current:
        return Current(self.store, self.run)

    def document(self) -> Expansion:
        return self.current.expansion(everything=self.everything, top=self.top)

    def lines(self) -> list[Instance]:
        return self.document().instances

    def sheet(self) -> Sheet:
        instances = self.lines()
        labels = Counter(label for row in instances for label in row.attributes)
        shown = [label for label, _ in labels.most_common(MAX_ATTRIBUTE_COLUMNS)]
        headings = [f"{label} (attribute)" if label.lower() in _COLUMNS else label for label in shown]
        return Sheet(
            [*_COLUMNS[:-1], *headings, "sources"],
            (
                [
                    *(rank, row.name, row.score, row.accepted, SEPARATOR.join(row.aliases)),
                    *map(row.attributes.get, shown),
                    SEPARATOR.join(row.sources),
                ]
                for rank, row in enumerate(instances, 1)
            ),
        )

    def table(self) -> Sheet:
        rows: Iterator[list[Cell]] = (
            [rank, row.name, row.score, *[row.accepted] * self.everything, SEPARATOR.join(row.aliases)]
            for rank, row in enumerate(self.lines(), 1)
        )
        return Sheet(["rank", "name", "score", *["accepted"] * self.everything, "aliases"], rows)

    def names_of(self, row: StoredRow) -> list[str]:
        return [row["name"], *row["aliases"]]

    def entities(self) -> Iterator[Entity]:
        for row in self.store.rows.scan(self.run, only_accepted=True):
            values = dict(row["attributes"])
            link, votes = values.pop("link", None), row.get("attribute_sources", {})
            yield Entity(row["name"], row, link, aliases=self.names_of(row), values=values, rests_on=votes)

    def lacks(self, entities: list[Entity], seen: Set[str]) -> list[bool]:
        """A corpus has the present lists of all its pages."""
        if not self.current.outcome.evidence:
            return [False] * len(entities)
        sources = {id_of(source): source for one in entities for source in one.row["sources"]}
        indexes = self.store.corpora.indexes(self.run.spec.get("corpora", ()))
        asked = {sources[id_] for index in indexes for id_ in index.pages(sources)}
        return [
            all(source in asked or normalised(source) in seen for source in one.row["sources"])
            for one in entities
        ]

    def is_partial(self) -> bool:
        return not self.current.outcome.evidence

    def verdict_on(self, row: StoredRow, marks: Mapping[str, Mark]) -> bool | None:
        return verdict_on(self.names_of(row), marks)

    def summary(self) -> Iterator[str]:
        return summary_of(self.store, self.run, self.current)
