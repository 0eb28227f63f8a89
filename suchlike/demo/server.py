"""Serves each example site, and the search engine, on a loopback port of its own."""

import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl, urlsplit

from suchlike.demo.search import Entry, index_page, search


@dataclass(frozen=True)
class Example:
    """Seeds and a query that the example sites can answer."""

    seeds: list[str]
    query: str


EXAMPLES = [Example(["Mars", "Venus"], "planets"), Example(["湖人", "勇士", "火箭"], "NBA 球队")]
# Three of the sites sell it.
BOOK = "呐喊"

SITES = Path(__file__).with_name("sites")
# Pages that the search engine still lists although they are gone: site -> path and title.
DEAD_LINKS = {
    "stargazer": ("/nine-planets.html", "The nine planets"),
    "courtside": ("/teams-2003.html", "2003 年 NBA 球队名单"),
}
# How long a server may take to notice that it should stop.
POLL_SECONDS = 0.02


class _Reply(NamedTuple):
    status: HTTPStatus
    content_type: str
    body: bytes


_Responder = Callable[[SplitResult], _Reply]
_NOT_FOUND = _Reply(HTTPStatus.NOT_FOUND, "text/plain", b"This example site has no such page.\n")


@contextmanager
def example_web() -> Iterator[str]:
    """Serve the example sites until the block ends, and yield the base URL of their search engine."""
    with ExitStack() as servers:
        index: list[Entry] = []
        for site in sorted(robots.parent for robots in SITES.glob("*/robots.txt")):
            files = {
                f"/{file.relative_to(site).as_posix()}": file.read_bytes()
                for file in [site / "robots.txt", *sorted(site.rglob("*.html"))]
            }
            base = servers.enter_context(_serving(partial(_site_reply, files)))
            index += (index_page(base + path, body) for path, body in files.items() if path.endswith(".html"))
            if site.name in DEAD_LINKS:
                path, title = DEAD_LINKS[site.name]
                index.append(Entry(base + path, title, title))
        yield servers.enter_context(_serving(partial(_search_reply, index)))


def _site_reply(files: Mapping[str, bytes], url: SplitResult) -> _Reply:
    path = "/index.html" if url.path == "/" else url.path
    if path not in files:
        return _NOT_FOUND
    return _Reply(HTTPStatus.OK, "text/html" if path.endswith(".html") else "text/plain", files[path])


def _search_reply(index: Sequence[Entry], url: SplitResult) -> _Reply:
    if url.path != "/search":
        return _NOT_FOUND
    parameters = dict(parse_qsl(url.query))
    page = parameters.get("pageno", "1")
    if not page.isdecimal() or int(page) < 1:
        return _Reply(HTTPStatus.BAD_REQUEST, "text/plain", b"pageno counts from 1.\n")
    return _Reply(HTTPStatus.OK, "application/json", search(index, parameters.get("q", ""), int(page)))


# Not http.server's HTTPServer, which looks up the machine's name on start: seconds on macOS.
class _Server(ThreadingTCPServer):
    daemon_threads = True
    # The default of 5 drops connections when a crawler opens several at once.
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Stay quiet when a client hangs up, as it does on Ctrl-C."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


@contextmanager
def _serving(respond: _Responder) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            reply = respond(urlsplit(self.path))
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.content_type)
            self.send_header("Content-Length", str(len(reply.body)))
            self.end_headers()
            self.wfile.write(reply.body)

        def log_message(self, format: str, *args: Any) -> None:
            """Keep requests out of the demo's output."""

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[POLL_SECONDS], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
