"""Send requests through the proxy that the environment names."""

import re
from base64 import b64encode
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import unquote_to_bytes
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.utils.httpobj import urlparse_cached

from crawler.causes import Cause, Refused
from crawler.urls import host, origin

# The last group of an IPv6 address without brackets is no port.
_WITH_PORT = re.compile(r"(\[.*\]|[^:]*):(\d+)")


class ProxyMiddleware:
    """Unlike Scrapy's own, it knows `all_proxy`, and refuses a request whose proxy it cannot use."""

    def __init__(self) -> None:
        self._proxies = getproxies()

    def process_request(self, request: Request) -> None:
        # A redirect inherits the choice that was made for the previous host.
        request.meta.pop("proxy", None)
        request.headers.pop("Proxy-Authorization", None)
        scheme = urlparse_cached(request).scheme
        setting = self._proxies.get(scheme) or self._proxies.get("all")
        if not setting or _is_exempt(request.url, self._proxies.get("no")):
            return
        proxy, login = _parse(setting)
        # Scrapy cannot tunnel TLS through TLS.
        if not proxy or (scheme == "https" and proxy.startswith("https:")):
            raise Refused(Cause.PROXY_UNUSABLE)
        request.meta["proxy"] = proxy
        if login:
            user, _, password = login.partition(":")
            credentials = b64encode(unquote_to_bytes(f"{user}:{password}"))
            request.headers["Proxy-Authorization"] = b"Basic " + credentials


def _parse(setting: str) -> tuple[str, str]:
    """The origin ("" if unusable) and the login of `[scheme://][user:password@]host[:port]`."""
    scheme, _, rest = setting.strip().rpartition("://")
    login, _, address = rest.rpartition("@")
    return origin(f"{scheme or 'http'}://{address}"), login


def _is_exempt(url: str, no_proxy: str | None) -> bool:
    """Whether `no_proxy` names the host, or it is this machine, which a proxy would take for its own."""
    name, address = host(url), _address(host(url))
    if address.is_loopback if address else name == "localhost":
        return True
    if no_proxy is None:
        # macOS and Windows keep such a list in their own settings.
        return bool(proxy_bypass(origin(url).partition("://")[2]))
    port = origin(url).rpartition(":")[2]
    return any(_covers(entry, name, port) for entry in no_proxy.replace(",", " ").split())


def _covers(entry: str, name: str, port: str) -> bool:
    """Curl's forms of entry, and the `*.domain` and `:port` that Go adds."""
    if entry == "*":
        return True
    if with_port := _WITH_PORT.fullmatch(entry):
        return with_port[2] == port and _covers(with_port[1], name, port)
    if address := _address(name):
        with suppress(ValueError):
            return address in ip_network(re.sub(r"[\[\]]", "", entry), strict=False)
        return False
    domain = "" if "/" in entry else host("http://" + entry.removeprefix("*.").lstrip("."))
    return bool(domain) and (name.endswith(f".{domain}") or (name == domain and not entry.startswith("*.")))


def _address(name: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        return ip_address(name)
    return None
