"""A page in the visitor's language."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse

from suchlike.formats.writing.html.rendering import LANGUAGES, environment
from suchlike.jobs.expand.report import TEMPLATES

_A_YEAR = 365 * 24 * 3600


def language_of(request: Request) -> str:
    """`?lang=` chooses the language and is remembered. Until then, the browser's first one holds."""
    chosen = request.query_params.get("lang")
    wishes = (chosen, request.cookies.get("suchlike_lang"), request.headers.get("accept-language", "")[:2])
    return next((wish for wish in wishes if wish in LANGUAGES), "en")


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """After a post, the other language's link leads to the form, with what the value `refill` has in it."""
    language = language_of(request)

    def query(**changes: object) -> str:
        """This page's query, with these parameters changed."""
        kept = [pair for pair in request.query_params.multi_items() if pair[0] not in {*changes, "lang"}]
        return "?" + urlencode(
            [*kept, *((name, value) for name, value in changes.items() if value is not None)]
        )

    page = environment(language, Path(__file__).with_name("templates"), TEMPLATES).get_template(template)
    service = request.app.state.service

    def in_language(code: str) -> str:
        if isinstance(refill := values.get("refill"), Mapping):
            return "?" + urlencode({name: text for name, text in refill.items() if text} | {"lang": code})
        return "/" * (request.method != "GET") + query(lang=code)

    shared = {
        "path": request.url.path,
        "query": query,
        "in_language": in_language,
        "is_concept": service.store.concepts.find,
    }
    text = page.render(form_key=service.form_key, languages=LANGUAGES, **shared, **values)
    response = HTMLResponse(text, status)
    if request.query_params.get("lang") == language:
        is_secure = request.headers.get("x-forwarded-proto", "").startswith("https")
        response.set_cookie("suchlike_lang", language, _A_YEAR, secure=is_secure, httponly=True)
    return response
