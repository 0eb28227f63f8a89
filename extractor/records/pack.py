"""Field packs: what a record has, and how each field shows itself. docs/packs.md is their manual."""

import math
import re
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import regex
from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, model_validator
from pydantic import Field as Constraint

from extractor.records.values.kinds import KINDS, FieldKind

SHIPPED = ("book", "product")
ANY = "any"
MAX_FIELDS, MAX_RULES, MAX_WORDS, MAX_PATTERN = 100, 50, 5000, 2000
# Compiling writes counted repeats out, so nested ones could fill the memory.
MAX_REPEATS = 100_000
# The time that a pattern may take on one page.
PATTERN_SECONDS = 1.0

if TYPE_CHECKING:
    Kind = str
else:
    Kind = Literal[tuple(KINDS)]
Layout = Literal["title", "name", "maker", "price", "struck", "breadcrumb", "address"]
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Words = Annotated[list[Word], Constraint(max_length=MAX_WORDS)]
Name = Annotated[str, StringConstraints(pattern=r"^\w{1,60}$")]


@cache
def compiled(pattern: str) -> regex.Pattern[str]:
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"this is not a regular expression: {error}") from None


def _checked(pattern: str) -> str:
    counts = re.findall(r"\{\s*(\d+)", pattern)
    if len(pattern) > MAX_PATTERN or math.prod(int(n) or 1 for n in counts) > MAX_REPEATS:
        raise ValueError(f"a pattern may have {MAX_PATTERN:,} characters and {MAX_REPEATS:,} repeats")
    compiled(pattern)
    return pattern


Pattern = Annotated[str, AfterValidator(_checked)]


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Rule(_Model):
    prefix: Pattern = ""
    value: Pattern = r"[^\n]+"
    suffix: Pattern = ""
    languages: Words = []

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.value == Rule.model_fields["value"].default and not (self.prefix or self.suffix):
            raise ValueError("a rule needs a prefix, a value or a suffix")
        self.compiled()
        return self

    def compiled(self) -> regex.Pattern[str]:
        prefix = rf"(?:{self.prefix})[\s:：]*" if self.prefix else ""
        suffix = rf" ?(?:{self.suffix})" if self.suffix else ""
        return compiled(f"{prefix}(?P<value>{self.value}){suffix}")


class Field(_Model):
    kind: Kind = "text"
    labels: Words = []
    weak_labels: Words = []
    rules: Annotated[list[Rule], Constraint(max_length=MAX_RULES)] = []
    drop: Pattern = ""
    never_after: Words = []
    never_before: Words = []
    metadata: Words = []
    hints: Words = []
    layout: Layout | None = None
    choices: dict[Word, Words] = {}
    assume: Word | None = None
    map: dict[Word, Word] = {}
    per_offer: bool = False

    @property
    def type(self) -> FieldKind:
        """What `kind` names."""
        return KINDS[self.kind]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.layout and self.layout not in self.type.layouts:
            kinds = [name for name, kind in KINDS.items() if self.layout in kind.layouts]
            raise ValueError(f'layout "{self.layout}" needs the kind {" or ".join(kinds)}')
        if bool(self.choices) != self.type.has_choices:
            raise ValueError('choices and kind = "choice" go together')
        if self.assume and self.assume not in self.choices:
            raise ValueError("assume must be one of the choices")
        ways = (
            self.labels,
            self.weak_labels,
            self.rules,
            self.metadata,
            self.hints,
            self.layout,
            self.choices,
        )
        if not any(ways) and not self.type.comes_with_price and self.kind != "variants":
            raise ValueError("nothing says how to find it: give labels, rules, metadata, hints or a layout")
        return self


class Pack(_Model):
    name: Word
    types: Words = []
    needs_one_of: Words = []
    identifier: Word | None = None
    match: Words = []
    fields: Annotated[dict[Name, Field], Constraint(min_length=1, max_length=MAX_FIELDS)]

    @model_validator(mode="before")
    @classmethod
    def _inherit(cls, values: Mapping[str, Any]) -> Mapping[str, Any]:
        return _with_parent(values)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        named = {
            "needs_one_of": self.needs_one_of,
            "match": self.match,
            "identifier": [self.identifier or ""],
        }
        for key, names in named.items():
            if unknown := [name for name in names if name and name not in self.fields]:
                raise ValueError(f"{key} names {unknown[0]}, which is not a field")
        for layout in ("title", "price", "struck"):
            if len(names := [name for name, field in self.fields.items() if field.layout == layout]) > 1:
                raise ValueError(f'only one field can have layout "{layout}", not {" and ".join(names)}')
        return self

    def laid_out_as(self, layout: Layout) -> str | None:
        return self._by_layout.get(layout)

    @cached_property
    def prices(self) -> list[str]:
        """The price fields, with first the one that a buyer pays."""
        return sorted(self.of_kind("price"), key=lambda name: name != self.laid_out_as("price"))

    def of_kind(self, kind: Kind) -> list[str]:
        return self._by_kind[kind]

    @cached_property
    def _by_layout(self) -> dict[Layout | None, str]:
        return {field.layout: name for name, field in reversed(self.fields.items())}

    @cached_property
    def _by_kind(self) -> dict[Kind, list[str]]:
        return {kind: [name for name, own in self.fields.items() if own.kind == kind] for kind in KINDS}

    @cached_property
    def title(self) -> str:
        """The field that a record is called by."""
        return self.laid_out_as("title") or next(iter(self.fields))


class OpenPack(Pack):
    """The pack `any`. Its records have whatever columns their page has, besides these."""


def pack_of(given: str | Mapping[str, Any]) -> Pack:
    """A shipped pack by its name, or one from the values of a pack file."""
    if given == ANY:
        return OpenPack(
            name=ANY, fields={"link": Field(metadata=["url"]), "image": Field(metadata=["image"])}
        )
    return Pack.model_validate(_shipped(given) if isinstance(given, str) else given)


@cache
def _shipped(name: str) -> dict[str, Any]:
    return tomllib.loads((files("extractor.records") / "packs" / f"{name}.toml").read_text("utf-8"))


def _with_parent(values: Mapping[str, Any]) -> Mapping[str, Any]:
    own = dict(values)
    if (parent := own.pop("extends", None)) is None:
        return own
    if parent not in (*SHIPPED, "offer"):
        raise ValueError(f"extends must be book, product or offer, not {parent!r}")
    inherited = _with_parent(_shipped(parent))
    replaced = {key: own[key] for key in ("needs_one_of", "match") if key in own}
    return {**_merged(inherited, own), **replaced}


def _merged(inherited: Any, own: Any) -> Any:
    """Lists grow, with the pack's own entries first. A table that repeats every key sets their order."""
    if isinstance(inherited, list) and isinstance(own, list):
        return own + inherited
    if not (isinstance(inherited, Mapping) and isinstance(own, Mapping)):
        return own
    keys = own if inherited.keys() <= own.keys() else {**inherited, **own}
    return {key: _merged(inherited.get(key), own[key]) if key in own else inherited[key] for key in keys}
