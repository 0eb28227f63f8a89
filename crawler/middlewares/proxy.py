"""Send requests through the proxy that the environment names."""

from base64 import b64encode
from ipaddress import ip_address
from urllib.parse import unquote_to_bytes
from urllib.request import getproxies, proxy_bypass

from scrapy import Request
from scrapy.utils.httpobj import urlparse_cached

from crawler.middlewares.causes import Cause, Refused
from crawler.urls import host, origin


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
        if not setting or _is_exempt(request.url):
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


def _is_exempt(url: str) -> bool:
    """Whether `no_proxy` names the host, or it is this machine, which a proxy would take for its own."""
    name = host(url)
    try:
        loopback = ip_address(name).is_loopback
    except ValueError:
        loopback = name == "localhost"
    return loopback or bool(proxy_bypass(origin(url).partition("://")[2]))
