"""Synonyms in the shapes that the formats need."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import BinaryIO

from ranker.thesaurus import cliques
from suchlike.formats.writing.formats import Format, as_text, tabular_and
from suchlike.formats.writing.sheet import Sheet
from suchlike.formats.writing.terminal import printable
from suchlike.jobs.entries import Comparable
from suchlike.jobs.job import RunExport, StoredRow
from suchlike.jobs.synonyms.marks import key_of
from suchlike.jobs.synonyms.outcome import SynonymsOutcome, synonyms_of
from suchlike.results import SynonymPair, Synonyms
from suchlike.store.marks import Mark

# Solr splits a line at commas and at =>, and skips one that starts with #.
_SPECIAL = re.compile(r"[\\,]|=(?=>)|^#")


def write_solr(pairs: list[SynonymPair], file: BinaryIO) -> None:
    """Every two terms on a line are an accepted pair. Solr does not join lines that share a term."""
    terms = [(_escaped(pair.a), _escaped(pair.b)) for pair in pairs if pair.accepted]
    with as_text(file) as text:
        text.writelines(
            ", ".join(group) + "\n"
            for group in cliques([(a, b) for a, b in terms if a.casefold() != b.casefold()])
        )


def _escaped(term: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(printable(term).split()))


class SynonymsExport(RunExport):
    formats = tabular_and(
        Format("solr", ("txt",), "text/plain", lambda one, file: write_solr(one.lines(), file))
    )

    def document(self) -> Synonyms:
        return synonyms_of(self.store, self.run, everything=self.everything, top=self.top)

    def lines(self) -> list[SynonymPair]:
        return self.document().pairs

    def sheet(self, without: str = "") -> Sheet:
        names = [one.name for one in fields(SynonymPair) if one.name != without]
        return Sheet(names, ([getattr(pair, name) for name in names] for pair in self.lines()))

    def table(self) -> Sheet:
        return self.sheet(without="" if self.everything else "accepted")

    def comparables(self) -> Iterator[Comparable]:
        for row in self.store.rows.scan(self.run, only_accepted=True):
            yield Comparable(self.names_of(row)[0], row, aliases=self.names_of(row))

    def names_of(self, row: StoredRow) -> list[str]:
        return [" = ".join(sorted((row["a"], row["b"])))]

    def verdict_on(self, row: StoredRow, marks: Mapping[str, Mark]) -> bool | None:
        mark = marks.get(key_of([row["a"], row["b"]]))
        return mark.right if mark else None

    def summary(self) -> Iterator[str]:
        store, run, outcome = self.store, self.run, SynonymsOutcome(**self.run.outcome)
        yield from outcome.notes
        yield "Read " + ", ".join(f"{count:,} {kind}" for kind, count in outcome.read.items() if count)
        accepted, found = (store.rows.count(run, only_accepted=only) for only in (True, False))
        if not found:
            yield (
                "No candidates. They come from titles that set names side by side, as in 耐克（Nike） or "
                "sofa/couch, and from different queries that lead to the same items."
            )
        if marks := store.marks.count(run):
            yield f"{marks:,} marks from the web app override the scores. The counts below leave them out."
        rest = f" of {found:,} judged (--all shows the rest)" if found > accepted else ""
        yield f"Run {run.id}: {accepted:,} pairs accepted{rest}"
