"""The parts of a URL that politeness and trust go by. Importing this does not import Scrapy."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

DEFAULT_PORTS = {"http": 80, "https": 443}

# A pattern, not a parser, because malformed URLs are the ones that end up in messages.
_PASSWORD = re.compile(r"^([^/?#]*//[^:/?#]*):[^/?#]*@")
# These only ever say where a visitor came from. `ref`, `sid` and their like name products on some shops.
_TRACKING = re.compile(
    r"utm_\w+|(?:g|d|fb|y|tt|tw)clid|msclkid|[gw]braid|gclsrc|gad_source|srsltid|mc_[ce]id|_gl|igshid",
    re.IGNORECASE,
)


def host(url: str) -> str:
    """The host name in lower-case ASCII, or "" unless the URL is a usable http(s) one.

    >>> host("https://Bücher.example:8443/a")
    'xn--bcher-kva.example'
    """
    return _split(url)[1]


def origin(url: str) -> str:
    """`scheme://host:port`, or "" unless the URL is a usable http(s) one.

    >>> origin("https://ann:secret@Example.org/a")
    'https://example.org:443'
    """
    scheme, name, port = _split(url)
    if not name:
        return ""
    return f"{scheme}://[{name}]:{port}" if ":" in name else f"{scheme}://{name}:{port}"


def without_password(url: str) -> str:
    """The URL, of any scheme, as it may be shown or stored.

    >>> without_password("https://ann:secret@example.org/a")
    'https://ann@example.org/a'
    """
    return _PASSWORD.sub(r"\1@", url).replace("//@", "//", 1) if _PASSWORD.match(url) else url


def without_tracking(url: str) -> str:
    """The URL with its parameters in order, less those that track visitors on every site.

    >>> without_tracking("https://shop.example/p?utm_source=mail&ref=17&colour=red")
    'https://shop.example/p?colour=red&ref=17'
    """
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    parts = (part for part in query.split("&") if part and not _TRACKING.fullmatch(part.partition("=")[0]))
    kept = "&".join(sorted(parts, key=lambda part: part.partition("=")[0]))
    return path + "?" * bool(kept) + kept + mark + fragment


# Each of a request's middlewares asks. This is room for all that a crawler has in hand.
@lru_cache(2048)
def _split(url: str) -> tuple[str, str, int]:
    try:
        parts = urlsplit(url.strip())
        name = (parts.hostname or "").encode("idna").decode().removesuffix(".")
        default_port = DEFAULT_PORTS[parts.scheme]
        port = default_port if parts.port is None else parts.port
    except (KeyError, ValueError):
        return "", "", 0
    if not port or " " in name or not name.isprintable():
        return "", "", 0
    return parts.scheme, name, port
