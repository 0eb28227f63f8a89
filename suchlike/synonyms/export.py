"""Synonyms in the shapes that the formats need."""

import re
from collections.abc import Iterator
from dataclasses import fields
from typing import Any, BinaryIO

from ranker.thesaurus import cliques
from suchlike.exports.formats import Export, as_text
from suchlike.exports.sheet import Sheet
from suchlike.exports.terminal import printable
from suchlike.results import SynonymPair
from suchlike.store import Store
from suchlike.store.runs import Run
from suchlike.synonyms.answer import synonyms_of

# Solr splits a line at commas and at =>, and skips one that starts with #.
_SPECIAL = re.compile(r"[\\,]|=(?=>)|^#")


def export(store: Store, run: Run, *, everything: bool, top: int | None) -> Export:
    synonyms = synonyms_of(store, run, everything=everything, top=top)
    columns = [one.name for one in fields(SynonymPair)]

    def sheet(names: list[str]) -> Sheet:
        return Sheet(names, ([getattr(pair, name) for name in names] for pair in synonyms.pairs))

    return Export(
        document=lambda: synonyms,
        lines=lambda: synonyms.pairs,
        sheet=lambda: sheet(columns),
        table=lambda: sheet([name for name in columns if everything or name != "accepted"]),
        others={"solr": lambda file: write_solr(synonyms.pairs, file)},
    )


def write_solr(pairs: list[SynonymPair], file: BinaryIO) -> None:
    """Every two terms on a line are an accepted pair. Solr does not join lines that share a term."""
    terms = [(_escaped(pair.a), _escaped(pair.b)) for pair in pairs if pair.accepted]
    with as_text(file) as text:
        text.writelines(
            ", ".join(group) + "\n"
            for group in cliques([(a, b) for a, b in terms if a.casefold() != b.casefold()])
        )


def names_of(row: dict[str, Any]) -> list[str]:
    return [" = ".join(sorted((row["a"], row["b"])))]


def pages_of(row: dict[str, Any]) -> list[str]:
    return []


def summary(store: Store, run: Run) -> Iterator[str]:
    yield from run.outcome["notes"]
    yield "Read " + ", ".join(f"{count:,} {kind}" for kind, count in run.outcome["read"].items() if count)
    accepted, found = (store.rows.count(run, only_accepted=only) for only in (True, False))
    if not found:
        yield (
            "No candidates. They come from titles that set names side by side, as in 耐克（Nike） or "
            "sofa/couch, and from different queries that lead to the same items."
        )
    if marks := store.marks.count(run):
        yield f"{marks:,} marks from the web app override the scores. The counts below are from before them."
    rest = f" of {found:,} judged (--all shows the rest)" if found > accepted else ""
    yield f"Run {run.id}: {accepted:,} pairs accepted{rest}"


def _escaped(term: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(printable(term).split()))
