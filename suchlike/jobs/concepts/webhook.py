"""Posting a diff: as a message to a chat service, and as JSON to any other address."""

import io
import json
import re
from contextlib import suppress
from datetime import datetime

from crawler.urls import origin
from extractor.messages import _
from suchlike.engine.crawl_process import items_of
from suchlike.errors import SuchlikeError
from suchlike.formats.writing.formats import write_json_lines
from suchlike.formats.writing.terminal import printable
from suchlike.jobs.concepts.chat_message import message_of
from suchlike.jobs.concepts.chats import chat_at
from suchlike.results import Change
from suchlike.store import Store
from suchlike.store.runs import Run

# Room for a service's code and its reason in a line.
MAX_REASON = 120
_WHY = {
    "private address": _("it is a private address, which needs allow_private"),
    "TLS": _("its certificate is not trusted, or TLS failed"),
}
# A reason may quote the address's secret, and no word is this long.
_TOKEN = re.compile(r"[\w-]{20,}", re.ASCII)


def post_change(
    store: Store, url: str, run: Run, started: datetime, change: Change, *, allow_private: bool
) -> None:
    if chat := chat_at(url):
        text = message_of(run.concept or "", started, change, chat.escaped)
        url, body = chat.endpoint(url), json.dumps(chat.body(text)).encode()
    else:
        document = {"concept": run.concept, "time": started.isoformat(timespec="seconds")} | vars(change)
        write_json_lines([document], lines := io.BytesIO())
        body = lines.getvalue()
    headers = {"Content-Type": "application/json", "Idempotency-Key": str(run.answer)}
    status, answer = post(
        store, url, body, headers, allow_private=allow_private, reads_answer=bool(chat and chat.verdict)
    )
    if not 200 <= status < 300:
        raise SuchlikeError(_("The webhook at {url} answered HTTP {status}.", url=origin(url), status=status))
    if chat and chat.verdict and (reason := _refusal(answer, *chat.verdict)):
        raise SuchlikeError(
            _("The webhook at {url} refused the message: {reason}.", url=origin(url), reason=reason)
        )


def post(
    store: Store,
    url: str,
    body: bytes,
    headers: dict[str, str],
    *,
    allow_private: bool,
    reads_answer: bool = True,
) -> tuple[int, str]:
    """The status, and the start of the answer."""
    arguments = {"url": url, "body": body, "headers": headers, "reads_answer": reads_answer}
    (item,) = items_of("webhook", arguments, private=allow_private, fence=store.fence)
    if cause := item.get("cause"):
        raise SuchlikeError(
            _("The webhook at {url} was not reached: {why}.", url=origin(url), why=_WHY.get(cause, _(cause)))
        )
    return item["status"], item["answer"]


def _refusal(answer: str, code_key: str, reason_key: str) -> str | None:
    """Only the code 0 confirms a message."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        said = json.loads(answer)
        if said[code_key] == 0:
            return None
        reason = printable(f"{said[code_key]} {said.get(reason_key, '')}")
        return _TOKEN.sub("…", reason)[:MAX_REASON].strip(" .")
    return "its answer has no code"
