"""The application: its routes, its guards, and how errors are told."""

import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

from extractor.messages import _, translated
from suchlike import __version__
from suchlike.engine.logs import start_logging
from suchlike.engine.runners import has_cluster
from suchlike.errors import BrokerError, BusyError, StoreError, SuchlikeError, UsageError, faults
from suchlike.formats.writing.html.rendering import environment
from suchlike.formats.writing.html.translations import gettext_of
from suchlike.store import Store
from suchlike.web import api, catalogue, concepts, forms, guards, pages
from suchlike.web.metrics import Metrics
from suchlike.web.rendering import render
from suchlike.web.service import Service

_STATUSES: dict[type, int] = {UsageError: 400, BusyError: 429, StoreError: 503, BrokerError: 503}


def make_app(store: Store, token: str = "", allow_private: bool = False) -> FastAPI:
    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(title="suchlike", version=__version__, docs_url=None, redoc_url=None)
    app.state.service = Service(store, token, allow_private)
    for router in (api.router, pages.router, concepts.router, catalogue.router, forms.router):
        app.include_router(router)
    for kind in (HTTPException, RequestValidationError, SuchlikeError):
        app.add_exception_handler(kind, _told)

    @app.middleware("http")
    async def guarded(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        try:
            guards.check(request, token)
        except HTTPException as refusal:
            response = _told(request, refusal)
        else:
            response = await answer(request)
        if place := response.headers.get("location"):
            # Behind a proxy, our own scheme and host are not the visitor's.
            response.headers["location"] = urlsplit(place)._replace(scheme="", netloc="").geturl()
        response.headers.update(guards.HEADERS)
        return response

    @app.head("/health", include_in_schema=False)
    @app.get("/health")
    def health() -> dict[str, bool]:
        """It needs no token."""
        return {"ok": True}

    collector = Metrics(store)

    @app.get("/metrics", response_class=Response)
    def metrics() -> Response:
        """In Prometheus's text format."""
        return Response(generate_latest(collector), media_type=CONTENT_TYPE_LATEST)

    @app.get("/style.css", include_in_schema=False)
    def style() -> Response:
        text = environment().get_template("style.css").render()
        return Response(text, media_type="text/css", headers={"Cache-Control": "max-age=600"})

    return app


def serve(app: FastAPI, listener: socket.socket) -> None:
    start_logging(logging.WARNING)
    config = uvicorn.Config(
        app, log_config=None, log_level="warning", server_header=False, timeout_graceful_shutdown=3
    )
    service: Service = app.state.service
    with nullcontext() if has_cluster(service.store) else service.drivers.keeping_time():
        uvicorn.Server(config).run([listener])


def _told(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, headers = error.status_code, error.headers
        message = _("There is no such page.") if error.detail == "Not Found" else error.detail
    elif isinstance(error, RequestValidationError):
        status, message = 422, faults(fault | {"loc": fault["loc"][1:]} for fault in error.errors())
    else:
        status, message = _STATUSES.get(type(error), 409), str(error)
    # A download is a link to the API, so a browser gets a page there too.
    if request.url.path.startswith("/api/") and "text/html" not in request.headers.get("accept", ""):
        response: Response = JSONResponse({"detail": translated(message, gettext_of("en"))}, status)
    else:
        response = render(request, "error.html", status, message=message)
    response.headers.update(headers or {})
    return response
