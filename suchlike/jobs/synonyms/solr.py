"""The synonym file of Solr, Elasticsearch and OpenSearch, as Lucene's SolrSynonymParser reads it."""

import re
from collections.abc import Iterable
from typing import BinaryIO

from ranker.thesaurus import cliques
from suchlike.formats.writing.formats import as_text
from suchlike.formats.writing.terminal import printable
from suchlike.results import SynonymPair

# Lucene splits a line at commas and at =>, and skips one that starts with #.
_SPECIAL = re.compile(r"[\\,]|=(?=>)|^#")


def write_solr(pairs: Iterable[SynonymPair], file: BinaryIO) -> None:
    """A term leads only to those that it has an accepted pair with.

    Lucene adds up the lines that a term is on, and does not look up what a rule gave it.
    """
    equals, rules = [], []
    for pair in pairs:
        a, b = _escaped(pair.a), _escaped(pair.b)
        if not pair.accepted or a.casefold() == b.casefold():
            continue
        if pair.relation == "equivalent":
            equals.append((a, b))
        else:
            typed, found = (a, b) if pair.direction == "a to b" else (b, a)
            kept = "" if pair.replaces else f"{typed}, "
            rules.append(f"{typed} => {kept}{found}")
    with as_text(file) as text:
        text.writelines(line + "\n" for line in [*map(", ".join, cliques(equals)), *rules])


def _escaped(term: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(printable(term).split()))
