"""A diff in a few lines, for people to read in a chat."""

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice

from suchlike.formats.writing.terminal import printable
from suchlike.results import Change

# Discord takes 2,000 characters and WeCom 2,048 bytes. The others take more.
MAX_BYTES = 2000
# About a phone's screen.
MAX_LINES = 15
# Enough of a title or a value to know it by.
MAX_CHARACTERS = 80
# The lists of names in a diff, with those that people act on first.
_MOVES = ("joined", "left", "found", "unseen")


def message_of(concept: str, started: datetime, change: Change, escaped: Callable[[str], str]) -> str:
    """It starts with "suchlike", which a bot that asks for a keyword can be given."""

    def shown(text: str) -> str:
        text = " ".join(printable(text).split())
        text = text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 1] + "…"
        # After a zero-width space, no name is a mention.
        return escaped(text).replace("@", "@\u200b")

    counts = {how: len(vars(change)[how]) for how in ("changed", *_MOVES)}
    summary = ", ".join(f"{count:,} {how}" for how, count in counts.items() if count) or "Nothing changed"
    head = [
        f"suchlike: {shown(concept)}, {started:%Y-%m-%d %H:%M %Z}",
        f"{summary}." + " That is a sudden drop: see which pages failed." * change.sudden_drop,
    ]
    lines = list(islice(_lines(change, shown), MAX_LINES))
    while True:
        more = sum(counts.values()) - len(lines)
        rest = [f"And {more:,} more. To see all: suchlike runs diff {change.new}"] * bool(more)
        if len((text := "\n".join([*head, *lines, *rest])).encode(errors="replace")) <= MAX_BYTES:
            return text
        lines.pop()


def _lines(change: Change, shown: Callable[[str], str]) -> Iterator[str]:
    """Each starts with a word of ours, since the start of a line may be markup."""
    for one in change.changed:
        variant = f" ({shown(one.variant)})" if one.variant else ""
        old, new = ("none" if value is None else shown(value) for value in (one.old, one.new))
        yield f"Changed: {shown(one.name)}{variant}, {shown(one.field.replace('_', ' '))}: {old} → {new}"
    for how in _MOVES:
        yield from (f"{how.capitalize()}: {shown(name)}" for name in vars(change)[how])
