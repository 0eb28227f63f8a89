"""Who may ask, and from where."""

import hmac
from base64 import b64decode
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import HTTPException, Request

from extractor.messages import _
from suchlike.formats.reading.tables import MAX_BYTES
from suchlike.settings import is_loopback

MAX_BODY_BYTES = 2_000_000
# The page that asks for the token needs its style.
_OPEN = ("/health", "/style.css")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # With no-referrer, a browser would send the Origin of our own forms as "null".
    "Referrer-Policy": "same-origin",
}


def check(request: Request, token: str) -> None:
    """Without a token, the Host header stops a site whose name was made to point at this machine."""
    headers = request.headers
    if not token and not is_loopback(_host_name(headers.get("host", ""))):
        raise HTTPException(400, _("Open this at localhost, or set SUCHLIKE_WEB_TOKEN to serve other names."))
    if token and request.url.path not in _OPEN and not is_same(_offered_token(headers), token):
        asking = {"WWW-Authenticate": 'Basic realm="suchlike", charset="UTF-8"'}
        raise HTTPException(
            401, _("Give SUCHLIKE_WEB_TOKEN as a bearer token, or as any user's password."), asking
        )
    if request.method in ("GET", "HEAD"):
        return
    if _is_cross_site(headers):
        raise HTTPException(403, _("Another site may not post here."))
    if "transfer-encoding" in headers:
        raise HTTPException(411, "Give the body's Content-Length.")
    most = MAX_BODY_BYTES + MAX_BYTES * (request.url.path == "/catalogue/import")
    if int(headers.get("content-length", 0)) > most:
        raise HTTPException(413, _("A request may have {most} bytes.", most=f"{most:,}"))


def is_from_our_page(request: Request) -> bool:
    """Whether the browser says so. Then a form needs no key, and outlives a restart."""
    return "origin" in request.headers and not _is_cross_site(request.headers)


def is_same(offered: str, secret: str) -> bool:
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode(errors="replace"))


def _host_name(host: str) -> str:
    with suppress(ValueError):
        return (urlsplit(f"//{host}").hostname or "") if "@" not in host else ""
    return ""


def _offered_token(headers: Mapping[str, str]) -> str:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(value).decode().partition(":")[2]
    return value if scheme.lower() == "bearer" else ""


def _is_cross_site(headers: Mapping[str, str]) -> bool:
    """Browsers send at least one of these headers with a post. Other programs have no visitors to trick."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
