"""When two spellings are one name, and what is clutter around a name."""

import re
import unicodedata

# No list of names holds longer entries; sentences and headlines do.
MAX_NAME_LENGTH = 60

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_RANK = re.compile(r"^(?:no\.?\s*)?\d{1,3}\s*[.、:)）．](?!\d)\s*", re.I)  # "1. Lakers", "12、湖人"
_BRACKETED_TAIL = re.compile(r"(?<=\S)\s*[(（\[【][^()（）\[\]【】]*[)）\]】]$")  # "Ford (312)", "Go[1]"
_EDGES = ' |·•,，、;；:：/»›>《》“”"'


def fold(text: str) -> str:
    """The form in which names are compared: blind to case, width and spacing."""
    return "".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).casefold().split())


def tidy(text: str) -> str:
    """Text as a browser shows it: single spaces, and nothing invisible."""
    return " ".join(_INVISIBLE.sub("", text).split())


def clean(text: str) -> str:
    """The name in a list entry, without its rank, count or separator; "" if there is none."""
    name = _BRACKETED_TAIL.sub("", _RANK.sub("", tidy(text)).strip(_EDGES)).strip(_EDGES)
    return name if len(name) <= MAX_NAME_LENGTH and any(map(str.isalnum, name)) else ""
