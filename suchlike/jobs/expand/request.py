"""What an expansion is asked for."""

import html
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ValidationInfo, model_validator

from extractor.lists.anchors import Anchors
from extractor.messages import _
from extractor.names import fold, in_both_scripts, keys_of, tidy
from ranker.thesaurus import Thesaurus
from suchlike.engine.jobs import JobState
from suchlike.engine.requests import Option, caller_of, listed, located, lowered
from suchlike.engine.sources import MAX_AGE, QUERIES, Queries, Sources, Texts, query_from
from suchlike.errors import require
from suchlike.formats.reading.names import read_seeds, split_seeds
from suchlike.formats.reading.synonyms import read_synonyms
from suchlike.jobs.corpus.adding import Adding
from suchlike.jobs.corpus.listing import corpus_named
from suchlike.jobs.corpus.request import checked_name
from suchlike.store import Store
from suchlike.store.runs import Run

MAX_ROUNDS, MAX_KIND = 10, 100


def _names(names: object) -> list[str]:
    """A string may hold several names ("a,b"). In a collection, each item is one name."""
    given = [names] if isinstance(names, str) else [*listed(names), ""]
    split = split_seeds(given) if "".join(given).strip() else []
    return list({fold(name): name for name in map(html.unescape, split)}.values())


def _groups(given: object, info: ValidationInfo) -> object:
    return (
        given
        if isinstance(given, list) and all(isinstance(group, list) for group in given)
        else read_synonyms(located(given, info))
    )


def _corpora(names: object) -> list[str]:
    return [checked_name(name) for text in listed(names) for name in text.split(",") if name.strip()]


Names = Annotated[list[str], BeforeValidator(_names, Texts)]


class ExpandState(JobState):
    """`seeds` were found for the kind. Lists are also found by the `trusted` names, and by seeds that have
    stood `alone`.
    """

    seeds: list[str] = []
    trusted: list[str] = []
    alone: list[str] = []
    lone_passes: int = 0
    adding: Adding = Adding()


class ExpandRequest(Sources):
    """
    suchlike expand 湖人 勇士 火箭 --query 'NBA 球队'
    suchlike expand --kind 'car makers' -o makers.txt
    suchlike expand Gabon Uganda --corpus wiki
    suchlike expand Toyota Ford --pages saved/ -o makers.xlsx
    """

    seeds: Annotated[
        Names,
        Option(
            "Names of one kind, or a,b or 甲、乙.",
            "SEED",
            argument=True,
            label="Seeds",
            hint="Two to five well-known names of one kind, with commas between",
            example="Toyota, Ford, BMW",
            main=True,
        ),
    ] = []
    kind: Annotated[
        str,
        BeforeValidator(lambda text: tidy(text) if isinstance(text, str) else text),
        Option(
            "What the names are. It picks the seeds' sense, or finds seeds.",
            "TEXT",
            label="Kind",
            hint="What the names are. With this, seeds may be left out",
            example="car makers",
            main=True,
        ),
    ] = ""
    seeds_file: Annotated[None, Option("Read seeds from TXT, CSV or XLSX.", "FILE", path=True)] = None
    corpora: Annotated[
        list[str],
        BeforeValidator(_corpora, Texts),
        Option(
            "Look the seeds up in this corpus.",
            "NAME",
            ("--corpus",),
            label="Corpora",
            hint="With commas between",
        ),
    ] = []
    queries: Annotated[Queries, replace(QUERIES, main=True)] = {}
    exclude: Annotated[
        Names,
        Option(
            "Rule out this name and its like.",
            "NAME",
            ("--not",),
            label="Names to rule out",
            hint="With commas between",
        ),
    ] = []
    synonyms: Annotated[
        list[list[str]],
        BeforeValidator(_groups),
        Option("Other names: a Solr file, or a table of pairs.", "FILE", path=True, shape="text"),
    ] = []
    min_score: Annotated[
        float, Option("Accept names that score above this.", "SCORE", label="Accept above this score")
    ] = 0.5
    min_sites: Annotated[
        int, Option("Accept names that this many sites vouch for.", "N", label="Fewest sites for a name")
    ] = 1
    rounds: Annotated[int, Option("At most this many rounds of mining.", "N", label="Rounds")] = 3
    method: Annotated[
        Literal["default", "paper", "frequency"],
        BeforeValidator(lowered),
        Option("How to mine and rank.", label="Method"),
    ] = "default"
    add_to: Annotated[
        str,
        BeforeValidator(lambda name: name and checked_name(name)),
        Option("Add the pages that are read to this corpus.", "NAME", label="Add the pages to this corpus"),
    ] = ""
    max_age: Annotated[float, MAX_AGE] = 7 * 24.0

    @model_validator(mode="before")
    @classmethod
    def _with_the_files_seeds(cls, values: Mapping[str, Any], info: ValidationInfo) -> Mapping[str, Any]:
        for seed in listed(values.get("seeds", ())) if caller_of(info).front_end == "command line" else ():
            require(
                not (Path(seed).suffix and os.path.isfile(seed)),  # noqa: PTH113 (Path raises for a long name)
                f"The seed {seed} is a file. Put --pages before each page, or --seeds-file before seeds.",
            )
        if "corpus" in values and "corpora" not in values:
            values = {"corpora" if name == "corpus" else name: value for name, value in values.items()}
        if "seeds_file" not in values:
            return values
        seeds = [*_names(values.get("seeds", ())), *read_seeds(located(values["seeds_file"], info))]
        return {**values, "seeds": seeds, "seeds_file": None}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require(
            self.seeds or self.kind,
            _(
                "No seeds were given. Name a few things of one kind, such as Mars and Venus, or name the "
                "kind."
            ),
        )
        is_kind = len(self.kind) <= MAX_KIND and self.kind.isprintable() and any(map(str.isalnum, self.kind))
        require(
            is_kind or not self.kind, _("A kind is a few words, of up to {most} characters.", most=MAX_KIND)
        )
        require(0 <= self.min_score < 1, _("The least score must be 0 or more, and below 1."))
        require(self.min_sites >= 1, _("The fewest sites must be 1 or more."))
        is_plain = (self.kind, self.min_score, self.min_sites) == ("", 0.5, 1)
        require(
            self.method == "default" or is_plain,
            _("Only the default method can use a kind, a least score or a number of sites."),
        )
        require(
            1 <= self.rounds <= MAX_ROUNDS,
            _("The number of rounds must be from 1 to {most}.", most=MAX_ROUNDS),
        )
        require(
            self.method == "default" or not self.exclude, _("Only the default method can rule names out.")
        )
        require(self.method == "default" or not self.synonyms, "Only the default method can use synonyms.")
        require(self.method == "default" or not self.corpora, _("Only the default method can ask a corpus."))
        require(
            not (self.add_to and self.is_instant), _("A run that only asks corpora reads no pages to add.")
        )
        seeds = set(keys := keys_of(self.seeds))
        for seed, key in zip(self.seeds, keys, strict=True):
            require(
                key or self.method != "default", _("The seed {seed} has no letter or digit.", seed=repr(seed))
            )
        for name, key in zip(self.exclude, keys_of(self.exclude), strict=True):
            require(key not in seeds, _("{name} is both a seed and ruled out. Choose one.", name=name))
        return self

    @classmethod
    def of(cls, run: Run) -> Self:
        """With the seeds that were found for its kind, if it was given none."""
        found: dict[str, Any] = {"seeds": run.spec["seeds"] or ExpandState.of(run).seeds}
        return cls.model_construct(**run.spec | found)

    @property
    def is_instant(self) -> bool:
        """Whether it only asks corpora."""
        return bool(self.corpora) and not (self.names_pages or self.engines)

    def has_other_sources(self) -> bool:
        return bool(self.corpora)

    def checked_against(self, store: Store) -> Self:
        names = (corpus_named(store, name).name for name in self.corpora)
        return self.model_copy(update={"corpora": list(dict.fromkeys(names))})

    def is_for_workers(self, *, is_scheduled: bool) -> bool:
        """A question to a corpus is answered before a worker would hear of it."""
        return is_scheduled or self.names_pages

    def default_queries(self) -> list[str]:
        if not self.seeds:
            return [self.kind]
        return [self.query_for(self.seeds)]

    def query_for(self, names: list[str]) -> str:
        return query_from([self.kind, *names] if self.kind else names)

    def about(self) -> list[str]:
        return self.seeds or [self.kind]


def anchors_of(run: Run) -> Anchors:
    """The paper's methods keep a list for one seed."""
    request, state = ExpandRequest.of(run), ExpandState.of(run)
    thesaurus = Thesaurus(request.synonyms)
    spellings = {
        seed: [form for name in thesaurus.with_others([seed]) for form in in_both_scripts(name)]
        for seed in request.seeds
    }
    return Anchors(spellings, state.trusted, state.alone if request.method == "default" else request.seeds)
