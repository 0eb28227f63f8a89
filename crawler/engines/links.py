"""Reading the links on a result page, any of which may be malformed."""

from urllib.parse import SplitResult, parse_qsl, urlsplit


def split(url: str) -> SplitResult:
    """The parts of a URL, all empty if it is malformed."""
    try:
        parts = urlsplit(url)
        _ = parts.port  # Reading the port validates it.
    except ValueError:
        return urlsplit("")
    return parts


def is_web(url: str) -> bool:
    parts = split(url)
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def is_on(url: str, domain: str) -> bool:
    """Whether the URL's host is the domain or one of its subdomains."""
    return f".{split(url).hostname}".endswith(f".{domain}")


def parameters(url: str) -> dict[str, str]:
    return dict(parse_qsl(split(url).query))


def is_bing_ad(url: str) -> bool:
    """Bing also sells the ads on Yahoo and DuckDuckGo."""
    return is_on(url, "bing.com") and split(url).path.startswith(("/aclk", "/aclick"))


def cursor_in(link: str | None, *names: str) -> dict[str, str] | None:
    """The paging parameters of a Next link. Its host is ignored, so a page cannot lead a search elsewhere."""
    return {name: value for name, value in parameters(link or "").items() if name in names} or None
