"""What a run is asked to do. A job declares each option once, as a field of its request, and the command
line, Python, HTTP, the form and concept files are all made from that.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo

from suchlike.errors import UsageError, faults, require
from suchlike.store import Store
from suchlike.store.runs import Run

Shape = Literal["flag", "choice", "integer", "number", "text", "several"]
FrontEnd = Literal["command line", "python", "http", "concept"]


@dataclass(frozen=True)
class Option:
    """How the front ends offer a field.

    `flags` default to the field's name, and an `argument` has none. Only a local caller may set a `local`
    option or a `path`; the form offers every other, under its `label`, and folds away all but the `main`.
    An option with `suggestions` may name a file instead, but the form offers only those. A `table` is a file
    for a local caller, and its text for others. A concept file with an option that `tells_job` is of its job.
    """

    help: str
    metavar: str | None = None
    flags: tuple[str, ...] = ()
    argument: bool = False
    local: bool = False
    path: bool = False
    shape: Shape | None = None
    label: str = ""
    hint: str = ""
    example: str = ""
    suggestions: tuple[str, ...] = ()
    main: bool = False
    table: bool = False
    tells_job: bool = False


@dataclass(frozen=True)
class Declared:
    """An option with what its field says of it."""

    name: str
    option: Option
    shape: Shape
    choices: tuple[str, ...]
    default: Any
    required: bool

    @property
    def is_local(self) -> bool:
        return self.option.local or self.option.path


@dataclass(frozen=True)
class Caller:
    """Who asks, and the folder from which their paths count."""

    front_end: FrontEnd
    folder: Path = Path()


class Request(BaseModel):
    """Validators take what people give, and leave plain JSON values. Files that workers need are read."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def checked(cls, values: Mapping[str, Any], caller: Caller) -> Self:
        """None stands for an option that was left out. TOML has types, so there they must be right."""
        given = {name: value for name, value in values.items() if value is not None}
        for one in cls.options() if caller.front_end == "http" else ():
            require(not (one.is_local and one.name in given), f"{one.name} cannot be set over HTTP.")
        try:
            return cls.model_validate(given, strict=caller.front_end == "concept", context=caller)
        except ValidationError as error:
            raise UsageError(faults(error.errors())) from None

    @classmethod
    def of(cls, run: Run) -> Self:
        """The request as it was stored. It is not checked again: this machine may lack its files."""
        return cls.model_construct(**run.spec)

    @classmethod
    def options(cls) -> list[Declared]:
        """The job's own come before those that it inherits."""
        declared = []
        for name, field in cls.model_fields.items():
            (option,) = (note for note in field.metadata if isinstance(note, Option))
            shape, choices = _shape_of(field.annotation)
            default = None if field.is_required() else field.default
            declared.append(
                Declared(name, option, option.shape or shape, choices, default, field.is_required())
            )
        own = {name: place for place, name in enumerate(cls.__annotations__)}
        return sorted(declared, key=lambda one: own.get(one.name, len(own)))

    def resolved(self) -> Self:
        """With the defaults that depend on other options or on this machine's settings, as a run starts."""
        return self

    def checked_against(self, store: Store) -> Self:
        """With the store's own names for what it names. What the store lacks is refused."""
        return self

    def is_for_workers(self, *, is_scheduled: bool) -> bool:
        """Whether a cluster, if there is one, is to do the run. If not, the caller's machine does."""
        return True

    def about(self) -> list[str]:
        """What lists call the run by."""
        raise NotImplementedError


def _shape_of(annotation: Any) -> tuple[Shape, tuple[str, ...]]:
    if get_origin(annotation) in (Union, UnionType):
        annotation = next(kind for kind in get_args(annotation) if kind is not NoneType)
    if get_origin(annotation) is Literal:
        return "choice", get_args(annotation)
    shapes: dict[Any, Shape] = {
        bool: "flag",
        int: "integer",
        float: "number",
        list: "several",
        dict: "several",
    }
    return shapes.get(get_origin(annotation) or annotation, "text"), ()


def listed(values: object) -> list[str]:
    """One text or path, or several, without repeats."""
    several: list[Any] = (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )
    for value in several:
        require(isinstance(value, str | os.PathLike), f"Expected text, not {value!r}.")
    return list(dict.fromkeys(map(os.fspath, several)))


def located(given: object, info: ValidationInfo) -> Path:
    """A path as the caller means it."""
    require(isinstance(given, str | os.PathLike), f"{info.field_name} must be a file's path.")
    return caller_of(info).folder / os.path.expanduser(listed(given)[0])  # noqa: PTH111 (Path raises for ~nobody)


def caller_of(info: ValidationInfo) -> Caller:
    return info.context if isinstance(info.context, Caller) else Caller("python")


def lowered(word: object) -> object:
    return word.strip().lower() if isinstance(word, str) else word
