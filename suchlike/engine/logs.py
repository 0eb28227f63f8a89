"""One form of log line for every long-running process: time, level, run, logger and message."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

_run: ContextVar[str | None] = ContextVar("run", default=None)
# Celery's own lines about a task come with its keyword arguments, as text.
_TASK_RUN = re.compile(r"'run': '(\w+)'}$")


@contextmanager
def about_run(run_id: str) -> Iterator[None]:
    """What this thread logs meanwhile carries the run's id. A record's `extra={"run": ...}` overrides it."""
    token = _run.set(run_id)
    try:
        yield
    finally:
        _run.reset(token)


class LineFormatter(logging.Formatter):
    """Only a record starts at the margin: its message is one line, and its traceback is indented."""

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created).astimezone().isoformat(timespec="milliseconds")
        lines = [f"{moment} {record.levelname} run={_run_of(record)} {record.name}: {record.getMessage()}"]
        if record.exc_info:
            lines += self.formatException(record.exc_info).split("\n")
        return "\n  | ".join(map(_escaped, lines))


def start_logging(level: int = logging.INFO) -> None:
    """Send every logger's records to stderr."""
    handler = logging.StreamHandler()
    handler.setFormatter(LineFormatter())
    logging.basicConfig(level=level, handlers=[handler], force=True)


def _run_of(record: logging.LogRecord) -> str:
    data = getattr(record, "data", None)
    of_task = _TASK_RUN.search(str(data.get("kwargs"))) if isinstance(data, dict) else None
    return str(getattr(record, "run", None) or _run.get() or (of_task[1] if of_task else "-"))


def _escaped(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
