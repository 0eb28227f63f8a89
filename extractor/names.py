"""When two spellings are one name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
HAN = "\u3400-\u9fff"
_HAN = re.compile(f"[{HAN}]")
NOT_TELLING = re.compile(r"[^\w+#\0\u0900-\u0e7f\u3099\u309a]|_")
_PUNCTUATION = bytes(code for code in range(128) if NOT_TELLING.match(chr(code)) and code != ord("\n"))
_LOWER = bytes(range(256)).lower()


def fold(text: str) -> str:
    """The form in which names are compared: blind to case, width and spacing."""
    plain = text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return "".join(plain.casefold().split())


def keys_of(names: Sequence[str]) -> list[str]:
    """Blind to case, width, spacing, punctuation, accents and the two Chinese scripts. C++ is not C#."""
    if not names:
        return []
    joined = (
        "\n".join(names).replace("–", "").encode(errors="replace").translate(_LOWER, _PUNCTUATION).decode()
    )
    if len(keys := joined.split("\n")) > len(names):
        return keys_of([name.replace("\n", " ") for name in names])
    if not joined.isascii():
        others = [number for number, key in enumerate(keys) if not key.isascii()]
        text = simplified("\n".join(map(names.__getitem__, others))).replace("\0", "")
        text = NOT_TELLING.sub("", unicodedata.normalize("NFKD", text).replace(" ", "").replace("\n", "\0"))
        for number, key in zip(
            others, unicodedata.normalize("NFC", text).casefold().split("\0"), strict=False
        ):
            keys[number] = key
    return keys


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
