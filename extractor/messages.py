"""Text for users, which a page can still translate after it was put together, raised or stored."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self


class Message(str):
    """The English text. It remembers its gettext `msgid`, and the `values` for the names in braces."""

    msgid: str
    values: dict[str, str]

    def __new__(cls, msgid: str, values: Mapping[str, object]) -> Self:
        texts = {name: str(value) for name, value in values.items()}
        message = super().__new__(cls, msgid.format(**texts) if texts else msgid)
        message.msgid, message.values = msgid, texts
        return message

    def __str__(self) -> str:
        """So that `str(error)` is still a message."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.msgid, self.values)


def _(msgid: str, /, **values: object) -> Message:
    """A value is translated too if it is a message."""
    return Message(msgid, values)


def joined(parts: Iterable[str | None], pair: str = "{first} {second}") -> str:
    """Those that are not empty. `pair` is the msgid that sets two of them side by side."""
    own = list(filter(None, parts))
    if len(own) < 2:
        return own[0] if own else ""
    return _(pair, first=joined(own[: len(own) // 2], pair), second=joined(own[len(own) // 2 :], pair))


def listing(parts: Iterable[str | None]) -> str:
    return joined(parts, "{first}, {second}")


def translated(text: str, gettext: Callable[[str], str]) -> str:
    """Any other text than a message, such as a name, stays as it is."""
    if not isinstance(text, Message):
        return text
    values = {name: translated(value, gettext) for name, value in text.values.items()}
    wording = gettext(text.msgid)
    return wording.format(**values) if values else wording


def to_stored(text: str | None) -> Any:
    """As a JSON value."""
    if not isinstance(text, Message):
        return text
    return [text.msgid, {name: to_stored(value) for name, value in text.values.items()}]


def from_stored(stored: Any) -> Any:
    if not isinstance(stored, list):
        return stored
    return Message(stored[0], {name: from_stored(value) for name, value in stored[1].items()})
