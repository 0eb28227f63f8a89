"""What a finished expansion says of its rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from extractor.messages import _
from suchlike.errors import require
from suchlike.results import LoneSeed, Sense
from suchlike.store.marks import Mark
from suchlike.store.runs import Run
from suchlike.store.serialisation import digest, to_json


def digest_of(marks: Mapping[str, Mark]) -> str:
    return digest(to_json(sorted(marks.items())))


@dataclass(frozen=True)
class ExpandOutcome:
    """The fields of `Expansion` that the ranking gives, and a digest of the `marks` that it went by."""

    seed_matches: dict[str, int]
    completeness: float | None = None
    stray_seeds: list[str] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)
    evidence: bool = True
    lone_seeds: list[LoneSeed] = field(default_factory=list)
    came: list[str] = field(default_factory=list)
    went: list[str] = field(default_factory=list)
    kind_unseen: bool = False
    kind_heading: str = ""
    marks: str | None = None

    def is_outdated(self, marks: Mapping[str, Mark]) -> bool:
        return self.marks not in (None, digest_of(marks))

    @classmethod
    def of(cls, run: Run) -> Self:
        require(run.job == "expand", f"Run {run.id} is not an expansion.")
        require(
            run.answer,
            _("Run {run} has no answer yet. `suchlike runs resume {run}` finishes it.", run=run.id),
        )
        senses = [Sense(**sense) for sense in run.outcome.get("senses", ())]
        lone_seeds = [LoneSeed(**lone) for lone in run.outcome.get("lone_seeds", ())]
        return cls(**{**run.outcome, "senses": senses, "lone_seeds": lone_seeds})
