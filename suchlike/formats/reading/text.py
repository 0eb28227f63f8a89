"""The bytes of a user's file, and their text."""

import gzip
import io
import re
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from extractor.messages import _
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
# The encoding is told from this many bytes, which are also read at a time.
BLOCK_BYTES = 2**22

# chardet weighs only the start of its input, so a long head of plain ASCII is passed over in whole blocks.
_ASCII_HEAD = re.compile(rb"(?:[\t\n\r -~]{64})*+")
# Files that were joined have a byte-order mark at each start, and text from a terminal has colour codes.
_NOT_CONTENT = re.compile(r"\ufeff|\x1b\[[\d;]*m")


@contextmanager
def opened(path: Path, limit: int) -> Iterator[IO[bytes]]:
    """A file that can be read again. A pipe, or what a gzip file holds, is put in a temporary one."""
    with ExitStack() as stack:
        try:
            file: IO[bytes] = stack.enter_context(plain := path.open("rb"))
            if (is_packed := plain.peek(2).startswith(b"\x1f\x8b")) or not path.is_file():
                source, file = (
                    gzip.GzipFile(fileobj=plain) if is_packed else plain,
                    stack.enter_context(tempfile.TemporaryFile()),
                )
                while file.tell() <= limit and file.write(source.read(BLOCK_BYTES)):
                    pass
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise UsageError(
                _("{path} is a damaged or unfinished gzip file. Get it again.", path=path)
            ) from None
        except OSError as error:
            raise UsageError(
                _(
                    "Cannot read {path}: {why}. Give the path of a readable file.",
                    path=path,
                    why=error.strerror,
                )
            ) from None
        if file.seek(0, io.SEEK_END) > limit:
            raise too_large(path, limit)
        file.seek(0)
        yield file


def read_bytes(path: Path, limit: int) -> bytes:
    with opened(path, limit) as file:
        return file.read()


def too_large(path: Path, limit: int) -> UsageError:
    return UsageError(
        _(
            "{path} holds more than {most} MB, the limit. Use a smaller file.",
            path=path,
            most=f"{limit / 1000000.0:g}",
        )
    )


def text_of(path: Path, body: bytes) -> str:
    return "".join(lines_of(path, io.BytesIO(body)))


def lines_of(path: Path, file: IO[bytes], most: int = -1) -> Iterator[str]:
    """Each ends in a line feed, whatever ends it in the file. One over `most` characters is cut up."""
    start, sample = _sample(file)
    encoding, is_whole = _encoding(path, sample, start), not file.read(1)
    file.seek(0)
    text, number = io.TextIOWrapper(file, encoding, "replace"), 1
    try:
        for line in iter(partial(text.readline, most), ""):
            if "\0" in line:
                raise _not_text(path)
            if not is_whole and "\ufffd" in line and "\ufffd".encode() not in sample:
                raise _unknown_encoding(path, number)
            yield (
                line.rstrip("\x1a")
                if line.isascii() and "\x1b" not in line
                else _NOT_CONTENT.sub("", line).rstrip("\x1a")
            )
            number += line.endswith("\n")
    finally:
        if not file.closed:
            text.detach()


def _sample(file: IO[bytes]) -> tuple[int, bytes]:
    """The first block that is not plain ASCII, to the end of a line, and the number of lines before it."""
    file.seek(0)
    lines, block = 0, b""
    while following := file.read(BLOCK_BYTES):
        lines += block.count(b"\n")
        block = following + file.readline(BLOCK_BYTES)
        if b"\0" in block or not block.isascii():
            # In UTF-16 a line feed has a second byte.
            return lines, block + file.read(len(block) % 2 * (b"\0" in block))
    return lines, block


def _encoding(path: Path, body: bytes, lines_before: int) -> str:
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
    (encoding, confidence), runner_up = [*read, ("utf-8", 0.0), ("utf-8", 0.0)][:2]
    text = body.decode(encoding, "replace")
    if "\0" in text:
        raise _not_text(path)
    is_sure = confidence >= max(MIN_CONFIDENCE, runner_up[1] * MIN_LEAD, guesses[0]["confidence"] / MIN_LEAD)
    if body and (not is_sure or (guesses[0]["encoding"] is None and "\ufffd" in text)):
        raise _unknown_encoding(
            path, lines_before + body.decode("utf-8", "replace").partition("\ufffd")[0].count("\n") + 1
        )
    return encoding


def _not_text(path: Path) -> UsageError:
    return UsageError(
        _("{path} is not a text file or a workbook. Save it as UTF-8 CSV or as XLSX.", path=path)
    )


def _unknown_encoding(path: Path, line: int) -> UsageError:
    return UsageError(
        _(
            "{path}, line {line}: this is not UTF-8, and its encoding cannot be told for sure. "
            'Save it as UTF-8 (in Excel, "CSV UTF-8") or as XLSX.',
            path=path,
            line=line,
        )
    )
