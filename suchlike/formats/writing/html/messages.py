"""Errors, advice and reasons as the pages say them: without flags, and in the reader's language.

They are known by their English, since that is how runs store them and how other processes raise them.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

GAP = re.compile(r"\{(causes)?\}")
# Longer text is a library's, and matching it would be slow.
MAX_LENGTH = 2000


@dataclass(frozen=True)
class _Sentence:
    """`clue` is its longest fixed part. Each of `gaps` says whether it holds causes."""

    clue: str
    pattern: re.Pattern[str]
    gaps: list[bool]
    wording: str


@cache
def wordings() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("messages.toml").read_text("utf-8"))


def reworded(text: str, language: str) -> str:
    """What is not in `messages.toml` stays as it is."""
    for sentence in _sentences(language) if len(text) <= MAX_LENGTH else ():
        start = 0
        while sentence.clue in text and (found := sentence.pattern.search(text, start)):
            parts = zip(found.groups(), sentence.gaps, strict=True)
            new = sentence.wording.format(
                *(causes_in(part, language) if gap else part for part, gap in parts)
            )
            rest = text[found.end() :]
            text = text[: found.start()] + new + (rest.lstrip() if new.endswith("。") else rest)
            start = found.start() + len(new)
    return text


def causes_in(text: str, language: str) -> str:
    if language == "en":
        return text
    causes = wordings()["causes"]
    return re.sub(
        "|".join(map(re.escape, sorted(causes, key=len, reverse=True))), lambda m: causes[m[0]], text
    )


def evidence_in(reason: str, language: str) -> str:
    """A synonym pair's reason, which is made of clauses with at most one number each."""
    if language == "en":
        return reason
    for pattern, wording in _clauses():
        reason = pattern.sub(wording, reason)
    return reason


@cache
def _clauses() -> list[tuple[re.Pattern[str], str]]:
    """The longest first, since some hold the commas that part the others."""
    clauses = wordings()["evidence"]
    return [
        (
            re.compile(r"(\d+%?)".join(map(re.escape, said.split("{}"))).replace(r"\(s\)", "s?")),
            clauses[said].format(r"\1"),
        )
        for said in sorted(clauses, key=len, reverse=True)
    ]


@cache
def _sentences(language: str) -> list[_Sentence]:
    """The longest first, since a short one may be a part of it."""
    sentences = []
    for said, wording in wordings()["sentences"].items():
        if wording := ({"zh": wording} if isinstance(wording, str) else wording).get(language):
            pieces = GAP.split(said.removesuffix("."))
            # A request's faults are joined by semicolons.
            pattern = "(.+?)".join(map(re.escape, pieces[::2])) + r"[.;](?!\S)" * said.endswith(".")
            gaps = list(map(bool, pieces[1::2]))
            anchored = "^" * said.startswith("{") + pattern
            sentences.append(_Sentence(max(pieces[::2], key=len), re.compile(anchored), gaps, wording))
    return sorted(sentences, key=lambda one: -len(one.pattern.pattern))
