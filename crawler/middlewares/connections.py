"""Scrapy's HTTP handler, with a bound on idle connections, our authorities and a proxy's failures named.

Neither Scrapy nor Twisted has a public hook for the first two. This is the only module that goes past their
interfaces, and why both have an upper bound in pyproject.toml.
"""

import os
import re
from functools import lru_cache
from typing import Any

import certifi
from OpenSSL import SSL
from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler, TunnelError
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError
from scrapy.http import Response
from twisted.internet.error import ConnectError
from twisted.internet.ssl import AcceptableCiphers, OpenSSLDefaultPaths, optionsForClientTLS
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer  # type: ignore[import-untyped]

from crawler.causes import Cause, Refused

# Scrapy gives the status of a failed tunnel only in words. A 5xx is about the site, not the proxy.
_TUNNEL_FAILED_BEYOND_PROXY = re.compile(r"'status': 5\d\d")
# Each host's options hold a copy of every authority, which is slow to load and large to keep.
CACHED_HOSTS = 32


class _Authorities(OpenSSLDefaultPaths):
    """What OpenSSL finds (on Windows and macOS, nothing), and certifi's unless the user names a file."""

    def _addCACertsToContext(self, context: SSL.Context) -> None:
        context.set_default_verify_paths()
        if not os.environ.get("SSL_CERT_FILE"):
            context.load_verify_locations(certifi.where())


@implementer(IPolicyForHTTPS)
class _VerifyingPolicy:
    """Scrapy's TLS options with other authorities, for which it has no setting."""

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        return _options(hostname.decode("ascii"))


@lru_cache(maxsize=CACHED_HOSTS)
def _options(name: str) -> Any:
    ciphers = AcceptableCiphers.fromOpenSSLCipherString("DEFAULT")  # type: ignore[no-untyped-call]
    lenient = {"fixBrokenPeers": True, "acceptableCiphers": ciphers}
    authorities: Any = _Authorities()
    return optionsForClientTLS(name, trustRoot=authorities, extraCertificateOptions=lenient)


class BoundedPoolHandler(HTTP11DownloadHandler):
    """Closes the idle connections whenever there are more than MAX_IDLE_CONNECTIONS."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Twisted would repeat a dropped request at once, behind the throttle's back.
        self._pool.retryAutomatically = False
        self._contextFactory = _VerifyingPolicy()  # type: ignore[assignment]
        self._max_idle = crawler.settings.getint("MAX_IDLE_CONNECTIONS")

    async def download_request(self, request: Request) -> Response:
        # An origin keeps its entry when its connections have gone.
        idle = self._pool._connections  # noqa: SLF001
        if max(len(idle), sum(map(len, idle.values()))) > self._max_idle:
            self._pool.closeCachedConnections()  # type: ignore[no-untyped-call]
        if request.meta.get("proxy"):
            return await self._download_through_proxy(request)
        return await super().download_request(request)

    async def _download_through_proxy(self, request: Request) -> Response:
        try:
            response = await super().download_request(request)
        except (CannotResolveHostError, ConnectError, DownloadConnectionRefusedError) as error:
            raise Refused(Cause.PROXY_DOWN) from error
        except TunnelError as error:
            if _TUNNEL_FAILED_BEYOND_PROXY.search(str(error)):
                raise
            raise Refused(Cause.PROXY_REFUSED) from error
        if response.status == 407:
            raise Refused(Cause.PROXY_REFUSED)
        return response
