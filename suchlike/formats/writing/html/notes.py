"""What a search engine said, in a page's language. The crawler knows no messages, so it gives plain text."""

import re
from collections.abc import Callable

from extractor.messages import _

_NOTES = frozenset(
    [
        _("asked for a captcha"),
        _("asked for consent to cookies"),
        _("refused with a blank page"),
        _("try later, or use another engine"),
        _("use another engine"),
        _("found nothing"),
        _("try other words"),
        _("too many requests"),
        _("set {variable} to your address, try later, or use another engine"),
        _("the query is too long"),
        _("shorten it"),
        _("over the plan's limit"),
        _("try later, or check the plan's quota"),
        _("the key was refused"),
        _("check {variable}"),
        _("check {variable} and its server"),
        _("check the user and password in {variable}"),
        _("the answer is not a result page of a known layout"),
        _("refused with HTTP {number}"),
        _("add json to search.formats in its settings.yml"),
        _("turn off server.limiter in its settings.yml"),
        _("{number} of its engines did not answer"),
        _("sent results unrelated to the query"),
    ]
)
_VALUE = re.compile(r"(?P<variable>SUCHLIKE_\w+)|(?P<number>\d+)")


def worded(note: str, gettext: Callable[[str], str]) -> str:
    """Its parts stand between semicolons. Any other is the cause of a failed request."""
    parts = []
    for part in note.split("; "):
        msgid = _VALUE.sub(lambda found: f"{{{found.lastgroup}}}", part)
        values = {str(found.lastgroup): found[0] for found in _VALUE.finditer(part)}
        parts.append(gettext(msgid).format(**values) if msgid in _NOTES else gettext(part))
    return "; ".join(parts)
