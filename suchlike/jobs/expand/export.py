"""An expansion in the shapes that the formats need."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from typing import BinaryIO

from crawler.urls import normalised
from suchlike.formats.writing.formats import Format, tabular_and
from suchlike.formats.writing.sheet import Cell, Sheet
from suchlike.formats.writing.terminal import printable
from suchlike.jobs.entities import Entity
from suchlike.jobs.expand import rounds
from suchlike.jobs.expand.gazetteers import write_jieba, write_names, write_spacy
from suchlike.jobs.expand.marks import verdict_on
from suchlike.jobs.expand.outcome import ExpandOutcome, accepted_count, expansion_of, has_wrong_sources
from suchlike.jobs.expand.steps import graph_of
from suchlike.jobs.job import RunExport, StoredRow
from suchlike.results import Expansion, Instance
from suchlike.store.marks import Mark

SEPARATOR = " | "
MAX_ATTRIBUTE_COLUMNS = 100
_NO_SEEDS = "none. No page describes a list so. Word the kind as a heading would, or give a few seeds."
_COLUMNS = ("rank", "name", "score", "accepted", "aliases", "sources")


def _write_report(export: "ExpandExport", file: BinaryIO) -> None:
    from suchlike.jobs.expand.report import write_report

    write_report(export.store, export.run, export.lines(), export.language, file)


def _write_graphml(export: "ExpandExport", file: BinaryIO) -> None:
    import networkx

    graph = graph_of(export.store, export.run)
    drawn = networkx.Graph()
    for node, (kind, label) in enumerate(graph.nodes()):
        drawn.add_node(node, kind=kind, label=printable(label).translate({0xFFFE: None, 0xFFFF: None}))
    edges = graph.edges
    drawn.add_weighted_edges_from(
        zip(edges.left.tolist(), edges.right.tolist(), edges.weights.tolist(), strict=True)
    )
    networkx.write_graphml(drawn, file)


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

    def document(self) -> Expansion:
        return expansion_of(self.store, self.run, everything=self.everything, top=self.top)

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
        return [all(normalised(source) in seen for source in one.row["sources"]) for one in entities]

    def verdict_on(self, row: StoredRow, marks: Mapping[str, Mark]) -> bool | None:
        return verdict_on(self.names_of(row), marks)

    def summary(self) -> Iterator[str]:
        store, run, outcome = self.store, self.run, ExpandOutcome.of(self.run)
        matches = outcome.seed_matches
        if not run.spec["seeds"]:
            yield f"Seeds found for {run.spec['kind']}: {', '.join(matches) or _NO_SEEDS}"
            if not matches:
                return
        yield "Pages listing each seed: " + ", ".join(f"{seed} {count}" for seed, count in matches.items())
        accepted, found = accepted_count(store, run), store.rows.count(run, only_accepted=False)
        if not found and has_wrong_sources(store, run) and store.findings.count(run.id):
            yield f"Every list was marked wrong, or its site was. `suchlike runs marks {run.id}` shows how."
        elif not found:
            yield (
                "Nothing found: no page has a list that holds a seed. Check the spelling, try better-known "
                "seeds, or add a --query that finds pages which list such entities."
            )
        elif unmatched := [seed for seed, count in matches.items() if not count]:
            yield f"No list holds {', '.join(unmatched)}. Check the spelling, or try the name that sites use."
        if strays := outcome.stray_seeds:
            yield f"Left out as another kind of entity than the other seeds: {', '.join(strays)}"
        for number, sense in enumerate(outcome.senses, 1):
            headings = f" under {SEPARATOR.join(sense.headings)}" * bool(sense.headings)
            chosen = " (chosen)" * sense.chosen
            yield f"Sense {number}{chosen}: {', '.join(sense.members)}; on {sense.sites} sites{headings}"
        if outcome.senses:
            yield f"`suchlike mark {run.id} right --sense N` switches to another, without a new crawl."
        if found and run.spec["method"] == "default":
            yield f"Rounds: {rounds.done(run)}. Completeness: " + (
                "cannot be estimated, since too few sites overlap, or too many were out of reach."
                if (share := outcome.completeness) is None
                else f"about {share:.0%} of what such sites list, going by their overlap."
            )
        rest = f" of {found} found (--all shows the rest)" if found > accepted else ""
        yield f"Run {run.id}: {accepted} names accepted{rest}"
