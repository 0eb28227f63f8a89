"""Whose certificates are trusted."""

import os
from functools import lru_cache
from typing import Any

import certifi
from OpenSSL import SSL
from twisted.internet.ssl import AcceptableCiphers, OpenSSLDefaultPaths, optionsForClientTLS
from twisted.web.iweb import IPolicyForHTTPS
from zope.interface import implementer  # type: ignore[import-untyped]

# Each host's options hold a copy of every authority, which is slow to load and large to keep.
CACHED_HOSTS = 32


class _Authorities(OpenSSLDefaultPaths):
    """What OpenSSL finds (on Windows and macOS, nothing), and certifi's unless the user names a file."""

    def _addCACertsToContext(self, context: SSL.Context) -> None:
        context.set_default_verify_paths()
        if not os.environ.get("SSL_CERT_FILE"):
            context.load_verify_locations(certifi.where())


@implementer(IPolicyForHTTPS)
class VerifyingPolicy:
    """Scrapy's TLS options with other authorities, for which it has no setting."""

    def creatorForNetloc(self, hostname: bytes, port: int) -> Any:
        return _options(hostname.decode("ascii"))


@lru_cache(maxsize=CACHED_HOSTS)
def _options(name: str) -> Any:
    ciphers = AcceptableCiphers.fromOpenSSLCipherString("DEFAULT")  # type: ignore[no-untyped-call]
    lenient = {"fixBrokenPeers": True, "acceptableCiphers": ciphers}
    authorities: Any = _Authorities()
    return optionsForClientTLS(name, trustRoot=authorities, extraCertificateOptions=lenient)
