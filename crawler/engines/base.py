"""The interface that every search engine implements."""

from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import ClassVar
from urllib.parse import unquote_to_bytes

from crawler.engines.exchange import Call, Cursor, Reply, ResultPage
from crawler.engines.links import is_on, is_web, split
from crawler.items import Search

TRY_ANOTHER = "try later, or use another engine"
CAPTCHA = ResultPage("blocked", note=f"asked for a captcha; {TRY_ANOTHER}")


class Engine(ABC):
    """Builds the request for a page of results and reads the response. It downloads nothing."""

    name: ClassVar[str]
    default_url: ClassVar[str] = ""
    # The public service's domain, and the seconds that it is given between requests.
    domain: ClassVar[str] = ""
    public_delay: ClassVar[float] = 0.0
    # Shown to the user where robots.txt or the terms forbid automated search.
    notice: ClassVar[str | None] = None
    # Its pages are made for people, so after one block it is asked nothing more.
    scraped: ClassVar[bool] = False
    # Whether its terms allow results to be kept and reused.
    storable: ClassVar[bool] = True
    needs_cookies: ClassVar[bool] = False
    follows_redirects: ClassVar[bool] = True

    def __init__(self, environ: Mapping[str, str]) -> None:
        self.url_variable = f"SUCHLIKE_{self.name.upper()}_URL"
        override = environ.get(self.url_variable, "").strip()
        url = override or self.default_url
        if not url:
            raise ValueError(f"{self.name} needs {self.url_variable}, such as http://localhost:8080")
        parts = split(url)
        if not is_web(url) or parts.query or parts.fragment or len(url.split()) > 1:
            # The value is left out because it may hold a password.
            raise ValueError(f"{self.url_variable} must be an http:// or https:// URL with no query or space")
        if "@" in parts.path:
            raise ValueError(f"write a / in the password of {self.url_variable} as %2F")
        login, _, host = parts.netloc.rpartition("@")
        self.configured = bool(override)
        # The login moves to a header, since URLs are logged.
        self.base_url = f"{parts.scheme}://{host}{parts.path.rstrip('/')}"
        self._headers = {"Authorization": _basic_auth(login)} if login else {}

    @property
    def delay(self) -> float:
        """Seconds between requests. A regional host of the public service is paced like the main one."""
        return self.public_delay if self.domain and is_on(self.base_url, self.domain) else 0.0

    @abstractmethod
    def call(self, search: Search, cursor: Cursor) -> Call:
        """The request for a page, or ValueError with a message for the user."""

    def read(self, reply: Reply, search: Search, cursor: Cursor) -> ResultPage:
        """What the response to `call(search, cursor)` holds, whatever its status and body."""
        try:
            return self._refusal(reply) or self._http_error(reply) or self._parse(reply, search, cursor)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return self.unrecognised()

    def unrecognised(self) -> ResultPage:
        advice = f"check {self.url_variable}" if self.configured else "use another engine"
        return ResultPage("unrecognised", note=f"the answer is not a result page of a known layout; {advice}")

    def unreachable(self, cause: str) -> ResultPage:
        advice = f"check {self.url_variable} and its server" if self.configured else TRY_ANOTHER
        return ResultPage("unreachable", note=f"{cause}; {advice}")

    def _headers_in(self, language: str) -> dict[str, str]:
        """For an engine whose pages, made for browsers, take the language from the browser."""
        return {**self._headers, "Accept-Language": language}

    def _refusal(self, reply: Reply) -> ResultPage | None:
        """The engine's own ways of saying no, which may come with any status."""
        return None

    def _http_error(self, reply: Reply) -> ResultPage | None:
        if reply.status == 401 and self.configured:
            return ResultPage("blocked", note=f"HTTP 401; check the user and password in {self.url_variable}")
        if reply.status in (401, 403, 429):
            return ResultPage("blocked", note=f"refused with HTTP {reply.status}; {TRY_ANOTHER}")
        return self.unreachable(f"HTTP {reply.status}") if reply.status >= 300 else None

    @abstractmethod
    def _parse(self, reply: Reply, search: Search, cursor: Cursor) -> ResultPage:
        """Read a successful response. JSON of the wrong shape may simply raise."""

    def _page(self, links: Iterable[object], following: Cursor | None, *, says_empty: bool) -> ResultPage:
        """A page with no hits is empty only if it says so. Otherwise its layout may have changed."""
        urls = [link.strip() for link in links if isinstance(link, str) and is_web(link.strip())]
        if urls:
            return ResultPage("results", urls, following)
        return ResultPage("empty") if says_empty else self.unrecognised()


def _basic_auth(login: str) -> str:
    user, _, password = login.partition(":")
    return "Basic " + b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
