"""When two spellings are one name."""

import re
import unicodedata
from functools import cache
from typing import Any

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
HAN = "\u3400-\u9fff"
_HAN = re.compile(f"[{HAN}]")


def fold(text: str) -> str:
    """The form in which names are compared: blind to case, width and spacing."""
    plain = text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return "".join(plain.casefold().split())


def tidy(text: str) -> str:
    """Text as a browser shows it: single spaces, and nothing invisible."""
    spaced = " ".join(text.split())
    return spaced if spaced.isascii() or not _INVISIBLE.search(spaced) else tidy(_INVISIBLE.sub("", spaced))


def has_han(text: str) -> bool:
    return bool(_HAN.search(text))


def simplified(text: str) -> str:
    return str(_converter("t2s").convert(text)) if has_han(text) else text


def in_both_scripts(name: str) -> list[str]:
    """The name, and if it is Chinese its simplified and traditional spellings."""
    others = [simplified(name), _converter("s2tw").convert(name)] if has_han(name) else []
    return list(dict.fromkeys([name, *others]))


@cache
def _converter(table: str) -> Any:
    from opencc import OpenCC

    return OpenCC(table)
