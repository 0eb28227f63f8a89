"""Why a request gave no page, as a short stable phrase, and whether that may pass."""

from enum import StrEnum
from urllib.parse import urljoin, urlsplit

from OpenSSL import SSL
from scrapy import exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.http import Response
from service_identity import CertificateError, VerificationError
from twisted.internet.error import ConnectError, ConnectionClosed
from twisted.web.client import RequestTransmissionFailed

from crawler.urls import DEFAULT_PORTS, origin


class Cause(StrEnum):
    """Every cause but "HTTP nnn"."""

    BAD_RESPONSE = "bad response"
    BAD_URL = "bad URL"
    CONNECTION = "connection"
    CRAWL_DELAY = "Crawl-delay"
    DNS = "DNS"
    HOST_FAILING = "host keeps failing"
    NOT_HTML = "not HTML"
    NOT_HTTP = "not http(s)"
    PRIVATE_ADDRESS = "private address"
    PROXY_DOWN = "proxy unreachable"
    PROXY_REFUSED = "proxy refused"
    PROXY_UNUSABLE = "proxy setting unusable"
    REDIRECTS = "too many redirects"
    RETRY_AFTER = "Retry-After"
    ROBOTS = "robots.txt"
    ROBOTS_UNREACHABLE = "robots.txt unreachable"
    TIMEOUT = "timeout"
    TLS = "TLS"
    TOO_LARGE = "too large"


PASSING_CAUSES = frozenset({Cause.CONNECTION, Cause.DNS, Cause.PROXY_DOWN, Cause.TIMEOUT})


class Refused(exceptions.IgnoreRequest):
    """The crawler ended the request, and knows the cause."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause.value)
        self.cause = cause


_BY_TYPE: list[tuple[type[BaseException], Cause]] = [
    (exceptions.DownloadTimeoutError, Cause.TIMEOUT),
    (exceptions.CannotResolveHostError, Cause.DNS),
    (exceptions.DownloadCancelledError, Cause.TOO_LARGE),
    (exceptions.DownloadConnectionRefusedError, Cause.CONNECTION),
    (exceptions.DownloadFailedError, Cause.CONNECTION),
    (exceptions.ResponseDataLossError, Cause.CONNECTION),
    (ConnectError, Cause.CONNECTION),
    (ConnectionClosed, Cause.CONNECTION),
    (RequestTransmissionFailed, Cause.CONNECTION),
    (TunnelError, Cause.CONNECTION),
]
# Scrapy's own middlewares raise a bare IgnoreRequest, so only the words tell these apart.
_BY_WORDS = {"max redirections": Cause.REDIRECTS, "DOWNLOAD_MAXSIZE": Cause.TOO_LARGE}


def cause_of(error: BaseException | None) -> Cause:
    """Name the exception that a download ended with."""
    if isinstance(error, Refused):
        return error.cause
    if isinstance(error, exceptions.IgnoreRequest):
        return next((cause for words, cause in _BY_WORDS.items() if words in str(error)), Cause.BAD_RESPONSE)
    if _involves_tls(error):
        return Cause.TLS
    return next((cause for kind, cause in _BY_TYPE if isinstance(error, kind)), Cause.BAD_RESPONSE)


def is_passing(status: int) -> bool:
    """Whether the same request may fare better later. 501 and 505 say that it is not understood."""
    return status in (408, 429) or (500 <= status < 600 and status not in (501, 505))


def shows_health(response: Response) -> bool:
    """Whether the site is working. A front end redirects within a site even while all behind it is down."""
    if 300 <= response.status < 400 and (location := response.headers.get("Location")):
        try:
            return origin(urljoin(response.url, location.decode("latin-1"))) != origin(response.url)
        except ValueError:
            return False
    return not is_passing(response.status)


def fault_of(url: str) -> Cause:
    """Name what is wrong with a URL that cannot be requested."""
    try:
        scheme = urlsplit(url.strip()).scheme
    except ValueError:
        return Cause.BAD_URL
    return Cause.NOT_HTTP if scheme and scheme not in DEFAULT_PORTS else Cause.BAD_URL


def _involves_tls(error: BaseException | None) -> bool:
    if error is None:
        return False
    if isinstance(error, SSL.Error | CertificateError | VerificationError):
        return True
    wrapped = [reason.value for reason in getattr(error, "reasons", ())]
    return any(map(_involves_tls, [error.__cause__, *wrapped]))
