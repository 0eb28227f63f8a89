"""A page's records, or else what it says in their place."""

import re
from dataclasses import replace
from typing import NamedTuple

from extractor.markup import BlockedPage
from extractor.parsed import ParsedPage
from extractor.records import buttons
from extractor.records.candidates import Candidate, Draft, Records
from extractor.records.notices import Notice, notice_as_title, notice_of, withdrawal_in
from extractor.records.pack import Pack
from extractor.records.reading import records_on
from extractor.records.rules import WITH_COLON
from extractor.records.scanning import CompiledPack, ScannedPage
from extractor.records.sparse_pages import short_list, sold_out
from extractor.records.stock import OUT_OF_STOCK


class Goods(NamedTuple):
    """A page may say that its product is gone, and still show it or recommend others."""

    drafts: list[Draft]
    notice: Notice = ""


def goods_on(
    compiled: CompiledPack, page: ParsedPage, source: str, records: Records, *, paged: bool
) -> Goods:
    """Raises `BlockedPage`. A page is `paged` if its address has a page number."""
    scanned = ScannedPage(compiled, page, source, a_list=records == "many")
    drafts, pack = records_on(scanned, records), compiled.pack
    if not drafts or drafts[0].text is not None:
        notice = notice_of(page, [one.text or "" for one in drafts])
    elif notice := _notice_as_title(drafts[0], pack):
        drafts = []
    if notice == "blocked":
        raise BlockedPage
    is_plain = notice or drafts[1:] or (drafts and _has_code(drafts[0], pack))
    # Saved pages are too often something else.
    if records == "auto" and re.match("https?:", source) and not is_plain:
        drafts = ([] if drafts else sold_out(scanned)) or short_list(scanned, paged=paged) or drafts
    if drafts and drafts[0].text is None and (withdrawn := _withdrawn(drafts[0], scanned)):
        return Goods([withdrawn], "gone")
    return Goods(drafts, notice)


def _notice_as_title(draft: Draft, pack: Pack) -> Notice:
    """What has a price in its metadata, or beside a code, is for sale, even under the title "Error 404"."""
    prices = [one for name in pack.prices for one in draft.slots.get(name, ())]
    if any(one.stage == "metadata" for one in prices) or (prices and _has_code(draft, pack)):
        return ""
    return notice_as_title(str(draft.slots[pack.title][0].value))


def _has_code(draft: Draft, pack: Pack) -> bool:
    return any(own and pack.fields[name].type.identifies for name, own in draft.slots.items())


def _withdrawn(draft: Draft, scanned: ScannedPage) -> Draft | None:
    """Metadata is often left as it was, so only a live button or words of stock speak against the notice."""
    stock = draft.slots.get("availability")
    if stock is None or not (words := withdrawal_in(scanned.parsed)):
        return None
    if stock and stock[0].value == OUT_OF_STOCK:
        return draft
    button = buttons.control(scanned.stream, scanned.zones)
    if (button and button.live) or (stock and stock[0].stage != "metadata"):
        return None
    said = Candidate(OUT_OF_STOCK, words, "rule", WITH_COLON)
    return replace(draft, slots=draft.slots | {"availability": [said]})
