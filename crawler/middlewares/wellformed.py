"""Let only plain http(s) URLs through, so that all later steps agree on which host is meant."""

from urllib.parse import unquote

from scrapy import Request
from scrapy.utils.httpobj import urlparse_cached
from w3lib.http import basic_auth_header

from crawler.causes import Refused, fault_of
from crawler.urls import host


class WellFormedMiddleware:
    """Refuses unusable URLs, and moves `user:password@` into a header, out of logs and final URLs."""

    def process_request(self, request: Request) -> Request | None:
        if not host(request.url):
            raise Refused(fault_of(request.url))
        parts = urlparse_cached(request)
        if parts.username is None:
            return None
        url = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        bare = request.replace(url=url, dont_filter=True)
        bare.headers["Authorization"] = basic_auth_header(
            unquote(parts.username), unquote(parts.password or ""), encoding="utf-8"
        )
        return bare
