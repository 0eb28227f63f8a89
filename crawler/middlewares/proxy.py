"""When `http_proxy` and `https_proxy` apply."""

from ipaddress import ip_address
from typing import Self
from urllib.request import getproxies

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawler.urls import host


class ProxyMiddleware(HttpProxyMiddleware):
    """Uses the environment's proxy only under ALLOW_PRIVATE, and never for this machine.

    A proxy resolves names itself, so the address that was checked need not be the one it connects to.
    """

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ALLOW_PRIVATE") or not getproxies():
            raise NotConfigured
        return super().from_crawler(crawler)

    def process_request(self, request: Request, spider: Spider | None = None) -> Request | Response | None:
        # A redirect inherits the choice that was made for the previous host.
        request.meta.pop("proxy", None)
        if _is_loopback(host(request.url)):
            request.meta["proxy"] = None
        return super().process_request(request)


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"
