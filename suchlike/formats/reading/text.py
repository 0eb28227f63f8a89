"""The bytes of a user's file, and their text."""

import re
from pathlib import Path

from suchlike.errors import UsageError

# Unicode, and one Windows code page for each script.
_READ = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs"]
_READ += ["cp1252", "cp932", "cp949", "cp1251", "cp1253", "cp1255", "cp1256", "cp874"]
# A list of names cannot tell these from Windows-1252. They are weighed only so that they can be refused.
_REFUSED = ["cp1250", "cp1254", "cp1257", "mac-roman", "cp850"]
# chardet gives a right guess at a list of names about 0.03, and far less to bytes that nothing fits.
MIN_CONFIDENCE = 0.01
# Guesses closer than this factor are a toss-up.
MIN_LEAD = 1.5

# chardet weighs only the start of its input, so a long head of plain ASCII is passed over in whole blocks.
_ASCII_HEAD = re.compile(rb"(?:[\t\n\r -~]{64})*+")
# Files that were joined have a byte-order mark at each start, and text from a terminal has colour codes.
_NOT_CONTENT = re.compile(r"\ufeff|\x1b\[[\d;]*m")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            body = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Give the path of a readable file.") from None
    if len(body) > limit:
        raise too_large(path, limit)
    return body


def too_large(path: Path, limit: int) -> UsageError:
    return UsageError(f"{path} holds more than {limit / 1e6:g} MB, the limit. Use a smaller file.")


def text_of(path: Path, body: bytes) -> str:
    import chardet

    guesses = chardet.detect_all(
        _ASCII_HEAD.sub(b"", body, count=1) or body,
        ignore_threshold=True,
        max_bytes=len(body) + 1,
        include_encodings=_READ + _REFUSED,
        compat_names=False,
        no_match_encoding=None,
    )
    # Bytes with control codes get no encoding, and so does a list that was pasted with a terminal's colours.
    read = [(g["encoding"] or "utf-8", g["confidence"]) for g in guesses if g["encoding"] not in _REFUSED]
    (encoding, confidence), (_, second), *_ = *read, ("utf-8", 0.0), ("utf-8", 0.0)
    text = body.decode(encoding, "replace")
    if "\0" in text:
        raise UsageError(f"{path} is not a text file or a workbook. Save it as UTF-8 CSV or as XLSX.")
    is_sure = confidence >= max(MIN_CONFIDENCE, second * MIN_LEAD, guesses[0]["confidence"] / MIN_LEAD)
    if body and (not is_sure or (guesses[0]["encoding"] is None and "\ufffd" in text)):
        raise _unknown_encoding(path, body)
    return _NOT_CONTENT.sub("", text).rstrip("\x1a")


def _unknown_encoding(path: Path, body: bytes) -> UsageError:
    line = body.decode("utf-8", "replace").partition("\ufffd")[0].count("\n") + 1
    return UsageError(
        f"{path}, line {line}: this is not UTF-8, and its encoding cannot be told for sure. "
        'Save it as UTF-8 (in Excel, "CSV UTF-8") or as XLSX.'
    )
