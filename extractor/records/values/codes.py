"""Identifiers: checked where they have a check digit."""

import re
import unicodedata
from functools import lru_cache

from stdnum import ean, isbn

_DASHED = r"(?:\d[\s‐-―-]?)"
_ISBN = re.compile(rf"(?<!\d)(?:97[\s‐-―-]?[89][\s‐-―-]?{_DASHED}{{9}}\d|{_DASHED}{{9}}[\dxX])(?!\d)")
_GTIN = re.compile(rf"(?<!\d)(?:\d{{12,14}}|{_DASHED}{{11,12}}\d|\d{{8}})(?!\d)")
_CODE = re.compile(r"[#№\s]*([^\W_][\w./+-]{1,48}(?: [A-Z\d][A-Z\d./-]*(?![\w:]))*)")


@lru_cache(256)
def isbn_of(text: str) -> str | None:
    """The first ISBN in the text, as 13 digits."""
    numbers = (re.sub(r"[^\dxX]", "", found) for found in _ISBN.findall(_plain(text)))
    return next((str(isbn.to_isbn13(number)) for number in numbers if isbn.is_valid(number)), None)


@lru_cache(256)
def gtin_of(text: str) -> str | None:
    """The first GTIN. However it was padded, it gets 8 digits if they hold it, and else 13 or 14."""
    numbers = (re.sub(r"\D", "", found) for found in _GTIN.findall(_plain(text)))
    number = next((number for number in numbers if ean.is_valid(number) and int(number)), None)
    digits = (number or "").lstrip("0")
    return number and digits.zfill(8 if len(digits) <= 8 else 13)


def code_of(text: str) -> str | None:
    """A shop's own code. It has a digit or is in capitals, which sets it apart from words."""
    code = found[1].rstrip(".-/") if (found := _CODE.match(text)) else ""
    return code if code != "N/A" and (code.isupper() or any(map(str.isdigit, code))) else None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:200])
