"""The errors that callers see. Their messages are written for the user."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from extractor.messages import _, joined


class SuchlikeError(Exception):
    """The job could not run: search blocked, no page readable, store down. The command exits 1."""


class UsageError(SuchlikeError, ValueError):
    """An argument, setting or input file is wrong. The command exits 2."""


class StoreError(SuchlikeError):
    """The store cannot be reached, read or written."""


class RefusedWrite(StoreError):
    """The store will never take this, as with a document that is too large. Trying again cannot help."""


class LeaseLost(SuchlikeError):
    """This process was taken for dead, or its work was cancelled. It must write nothing more."""


class BrokerError(SuchlikeError):
    """The broker cannot be reached."""


class BusyError(SuchlikeError):
    """There is no room for more work just now."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise UsageError(message)


def faults(errors: Iterable[Mapping[str, Any]]) -> str:
    """What pydantic found wrong, in a line. Our own messages stand alone, and its follow their key."""

    def worded(fault: Mapping[str, Any]) -> str:
        if isinstance(own := fault.get("ctx", {}).get("error"), UsageError):
            return str(own) if str(own).endswith(".") else _("{text}.", text=own)
        key = ".".join(map(str, fault["loc"]))[:100]
        plain = {"extra_forbidden": "there is no such key", "missing": "this must be given"}
        message = plain.get(fault["type"]) or str(fault["msg"])
        return key + ": " * bool(key) + message.removeprefix("Value error, ").rstrip(".") + "."

    return joined(map(worded, islice(errors, 5)))
