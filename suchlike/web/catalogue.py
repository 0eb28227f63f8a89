"""The catalogue's pages: searching, comparing, correcting and importing."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Form, Query, Request, UploadFile
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from extractor.messages import Message, _
from extractor.records.pack import SHIPPED
from suchlike.errors import UsageError, require
from suchlike.formats.writing.formats import TABULAR
from suchlike.jobs.catalogue.comparing import compared, shops_of
from suchlike.jobs.catalogue.deciding import Decision, decide, doubtful_matches, offers_named
from suchlike.jobs.catalogue.export import CatalogueExport
from suchlike.jobs.catalogue.importing import import_file
from suchlike.jobs.catalogue.links import stored_pack
from suchlike.jobs.catalogue.plot import name_of, price_plots, sightings_in
from suchlike.store import Store
from suchlike.store.catalogue import StoredOffer
from suchlike.web.forms import Posted, check_key
from suchlike.web.models import Offset, SearchPage, page_of
from suchlike.web.rendering import render
from suchlike.web.service import Served

router = APIRouter(prefix="/catalogue", include_in_schema=False)
PAIRS, OFFERS = 25, 100

Text = Annotated[str, Form()]


@router.get("")
def catalogue(request: Request, service: Served, wanted: Annotated[SearchPage, Query()]) -> HTMLResponse:
    values = _found(service, wanted)
    cells = CatalogueExport(service.store).cells
    return render(request, "catalogue.html", 400 if values["error"] else 200, cells=cells, **values)


@router.get("/compare")
def compare(request: Request, service: Served, wanted: Annotated[SearchPage, Query()]) -> HTMLResponse:
    values = _found(service, wanted)
    rows = list(compared(values["items"].items, service.store)) if values["items"] else []
    table = {"rows": rows, "shops": shops_of(rows), "title": CatalogueExport(service.store).title}
    return render(request, "compare.html", 400 if values["error"] else 200, **table, **values)


def _found(service: Served, wanted: SearchPage) -> dict[str, Any]:
    stored = service.store.catalogue
    values = {
        "wanted": wanted,
        "formats": TABULAR,
        "packs": sorted(stored.kinds()),
        "is_empty": stored.is_empty(),
    }
    try:
        return values | {"items": service.items(wanted), "error": None}
    except UsageError as error:
        return values | {"items": None, "error": str(error)}


@router.get("/items/{item}")
def offers(request: Request, service: Served, item: str) -> HTMLResponse:
    found, cells = service.item(item), CatalogueExport(service.store).cells
    sightings = sightings_in(service.store, found)
    titles = {id_: one.fields.get(pack.title) for id_, (pack, one) in sightings.items()}
    values = {"titles": titles, "name_of": name_of, "plots": list(price_plots(sightings))}
    return render(request, "item.html", item=found, cells=cells, **values)


@router.post("/decisions")
def correct(
    request: Request, service: Served, decision: Annotated[Decision, Form()], form: Posted
) -> Response:
    names = [name.removeprefix("id.") for name in form if name.startswith("id.")]
    if decision == "remove" and names and "sure" not in form:
        named = [offer for name in names for offer in offers_named(service.store, name)]
        return render(request, "removing.html", names=names, offers=_described(service.store, named))
    items = decide(service.store, decision, names)
    place = "/review" if form.get("back") == "review" else f"/items/{items[0]}" if items else ""
    return RedirectResponse(f"/catalogue{'/removed' if decision == 'remove' else place}", 303)


@router.get("/removed")
def removed(request: Request, service: Served, offset: Offset = 0) -> HTMLResponse:
    ids = page_of(service.store.matches.removed(OFFERS + 1, offset), offset, OFFERS)
    found = _described(service.store, service.store.catalogue.offers("id", ids.items))
    return render(request, "removed.html", offers=found, page=ids, offset=offset, size=OFFERS)


def _described(store: Store, stored: list[StoredOffer]) -> list[dict[str, Any]]:
    titles = {name: stored_pack(store, name).title for name in {offer.pack for offer in stored}}
    return [offer.data | {"title": offer.data["fields"].get(titles[offer.pack])} for offer in stored]


@router.get("/import")
def import_form(request: Request) -> HTMLResponse:
    return render(request, "import.html", form=request.query_params, packs=SHIPPED, done=None, error=None)


@router.post("/import")
def upload(
    request: Request,
    service: Served,
    file: UploadFile,
    pack: Text,
    key: Text = "",
    shop: Text = "",
    currency: Text = "",
) -> HTMLResponse:
    check_key(request, service, key)
    form, done, error = {"pack": pack, "shop": shop, "currency": currency}, None, None
    name = "".join(sign for sign in file.filename or "" if sign.isalnum() or sign in "._- ")[-50:].lstrip(
        ". "
    )
    with TemporaryDirectory() as folder:
        with (path := Path(folder, name or "feed")).open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            require(pack in SHIPPED, _("Choose one"))
            done = import_file(service.store, path, pack, shop, currency)
        except UsageError as refusal:
            error = _without(str(refusal), f"{folder}/")
    return render(
        request,
        "import.html",
        400 if error else 200,
        refill=form,
        form=form,
        packs=SHIPPED,
        done=done,
        error=error,
    )


def _without(text: str, folder: str) -> str:
    if isinstance(text, Message):
        return Message(text.msgid, {name: _without(value, folder) for name, value in text.values.items()})
    return text.replace(folder, "")


@router.get("/review")
def review(request: Request, service: Served, offset: Offset = 0) -> HTMLResponse:
    pairs = page_of(doubtful_matches(service.store, PAIRS + 1, offset), offset, PAIRS)
    title = CatalogueExport(service.store).title
    return render(request, "review.html", pairs=pairs, offset=offset, size=PAIRS, title=title)
