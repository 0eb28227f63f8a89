"""What is learnt from an example. As TOML it is a pack."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

MAX_FIELDS, MAX_WITNESSES, MAX_LANDMARKS = 100, 24, 80

Text = Annotated[str, Field(max_length=2000)]
Share = Annotated[float, Field(ge=0, le=1)]


class _Learnt(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Witness(_Learnt):
    """One place at which the value stood. docs/packs.md explains the keys."""

    value: Text
    path: Text
    names: list[Text] = []
    position: Text = ""
    siblings: int = 0
    label: Text = ""
    column: Text = ""
    before: Text = ""
    after: Text = ""
    prefix: Text = ""
    suffix: Text = ""
    multiline: bool = False
    own_name: Text = ""
    own_shape: bool = False
    rival: Share = 0.0
    weight: Share = 1.0


class LearntField(_Learnt):
    """`found` is the share of pages that had it in the run that saved the pack."""

    found: Share | None = None
    witnesses: Annotated[list[Witness], Field(min_length=1, max_length=MAX_WITNESSES)]


class Wrapper(_Learnt):
    """`record` is the path of a list's entries, and `alike` the share of pages that had the `landmarks`."""

    name: Text = "example"
    learnt_from: list[Text]
    record: Text = ""
    record_names: Text = ""
    alike: Share | None = None
    landmarks: Annotated[list[Text], Field(max_length=MAX_LANDMARKS)] = []
    fields: Annotated[dict[Text, LearntField], Field(min_length=1, max_length=MAX_FIELDS)]

    def values(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)

    def toml(self) -> str:
        head = self.values()
        fields = head.pop("fields")
        lines = ["# Learnt by `suchlike extract --example`. Use it with --pack.", *_pairs(head)]
        for name, field in fields.items():
            witnesses = field.pop("witnesses")
            lines += ["", f"[fields.{_written(name)}]", *_pairs(field)]
            for witness in witnesses:
                lines += ["", f"[[fields.{_written(name)}.witnesses]]", *_pairs(witness)]
        return "\n".join(lines) + "\n"


def is_learnt(pack: object) -> bool:
    return isinstance(pack, dict) and "learnt_from" in pack


def _pairs(values: dict[str, Any]) -> Iterator[str]:
    return (f"{key} = {_written(value)}" for key, value in values.items())


def _written(value: object) -> str:
    """JSON's texts, numbers and lists are TOML's too, but for one control code."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
