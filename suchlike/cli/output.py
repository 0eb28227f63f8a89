"""Where answers go: results to stdout or a file, and notes to stderr."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from suchlike.errors import SuchlikeError, UsageError
from suchlike.formats.writing.files import format_of, write_file
from suchlike.formats.writing.formats import TABULAR, Export, Format, format_named
from suchlike.formats.writing.terminal import printable


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


@dataclass(frozen=True)
class Destination:
    form: Format = TABULAR[0]
    path: Path | None = None

    def send(self, export: Export) -> None:
        if not self.path:
            try:
                self.form.write(export, sys.stdout.buffer)
                sys.stdout.buffer.flush()
            except BrokenPipeError:
                raise
            except OSError as error:
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting flushes again
                raise SuchlikeError(f"Cannot write the output: {error.strerror}.") from error
            return
        write_file(export, self.form, self.path)
        say(f"Wrote {self.path}.")


def destination(
    form: str | None, path: Path | None, formats: tuple[Format, ...], *inputs: str | Path | None
) -> Destination:
    """Check the choice before the work, so that a typing slip does not cost a crawl."""
    path = None if str(path) == "-" else path
    if not (chosen := format_named(form, formats) if form else format_of(path or Path(), formats)):
        names = ", ".join(one.name for one in formats)
        raise UsageError(f"Cannot tell the format from {path}. Choose with --format from {names}.")
    if path and (path.is_dir() or not path.parent.is_dir()):
        raise UsageError(
            f"Cannot write {path}: " + ("it is a folder." if path.is_dir() else "no such folder.")
        )
    named = (os.path.realpath(os.path.expanduser(given)) for given in inputs if given)  # noqa: PTH111
    if path and (path.is_file() or not path.exists()) and os.path.realpath(path) in named:
        raise UsageError(f"{path} is also an input, and would be overwritten. Choose another name.")
    if chosen.name == "xlsx" and not path and sys.stdout.isatty():
        raise UsageError("XLSX is not for a terminal. Add -o FILE.xlsx.")
    return Destination(chosen, path)
