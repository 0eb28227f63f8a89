"""From a page to its records.

Tag analysis (`stream`) and the rules (`rules`, `amounts`) scan the whole page. Then either its one record
(`detail_page`) or each of many (`data_regions`, `list_page`) takes what is its own, and adds the non-rule
stage (`titles`, `prices`, `guesses`, `breadcrumbs`) and the page's metadata (`declared`).
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

from extractor.parsed import ParsedPage
from extractor.records import column_fields, list_page, selection, titles
from extractor.records.amounts import Amount
from extractor.records.candidates import MIN_CONFIDENCE, Candidate, Draft, Records, Slots
from extractor.records.data_regions import DataRegion
from extractor.records.detail_page import DetailPage
from extractor.records.evidence import OfferEvidence
from extractor.records.pack import OpenPack, Pack
from extractor.records.page_lists import PageLists
from extractor.records.scanning import CompiledPack, ScannedPage
from extractor.records.zones import IN_MARGIN

# A page has a record if it declares one, or if a field that the pack needs is this sure, alone and together
# with the title.
NEEDED, TOGETHER = 0.3, 1.0
# It must be surer beside a list, which has a title too.
BESIDE_A_LIST = 0.6
# A line of a list needs less, since a whole card is often one link.
LISTED = 0.25
MIN_LISTED = 3


def read(compiled: CompiledPack, page: ParsedPage, source: str, records: Records = "auto") -> list[Draft]:
    return records_on(ScannedPage(compiled, page, source, a_list=records == "many"), records)


def records_on(scanned: ScannedPage, records: Records) -> list[Draft]:
    compiled = scanned.compiled
    if isinstance(compiled.pack, OpenPack):
        return PageLists(scanned).drafts()
    region = None if records == "one" else scanned.regions.main(scanned.zones)
    if records == "many":
        return list(list_page.records(scanned, region)) if region else []
    listed = region if region and _is_a_list(scanned, region) else None
    if (
        records == "auto"
        and not listed
        and len(lines := column_fields.delimited_lines(scanned)) >= MIN_LISTED
    ):
        region = scanned.regions.main(scanned.zones, thorough=True)
        listed = region if region and _is_a_list(scanned, region, lines) else None
    detail = DetailPage(scanned)
    slots, evidence = detail.slots(), OfferEvidence(scanned)
    is_offered = cache(lambda: records == "one" or evidence.shows_one(detail, slots))
    if listed and not (_is_a_record(scanned, detail, slots, listed) and is_offered()):
        listed = scanned.regions.main(scanned.zones, thorough=True) or listed
        drafts = list(list_page.records(scanned, listed))
        sure = [one for one in drafts if _confidences(compiled.pack, one.slots, set())[0] >= LISTED]
        if len(sure) >= MIN_LISTED and evidence.shows_many(listed, sure):
            # Among records, one that has only a title and a link is a record too.
            return [one for one in drafts if one.url or one in sure] if 2 * len(sure) > len(drafts) else sure
        # Nor is the first amount in a table of amounts the page's price.
        if (
            len(sure) >= MIN_LISTED
            and _confidences(compiled.pack, slots, _inside(scanned, listed))[0] < NEEDED
        ):
            return []
    if _is_a_record(scanned, detail, slots, None) and is_offered():
        return [Draft(slots, url=scanned.head.resolved(scanned.head.address) or None)]
    return []


def weighed(compiled: CompiledPack, page: ParsedPage, source: str) -> Slots:
    """All that was proposed for a page's one record, rejected or not, best first and with its `features`."""
    found = DetailPage(ScannedPage(compiled, page, source)).proposals()
    return {name: list(map(compiled.scorer.explained, own)) for name, own in found.items()}


def _is_a_record(scanned: ScannedPage, detail: DetailPage, slots: Slots, listed: DataRegion | None) -> bool:
    if not slots[scanned.pack.title]:
        return False
    best, second, *_ = _confidences(scanned.pack, slots, _inside(scanned, listed))
    if detail.things:
        return bool(best) or not listed
    if detail.button is None and titles.heads_no_record(detail.title) and second < BESIDE_A_LIST:
        return False
    if scanned.metadata.is_article and detail.button is None:
        return second >= NEEDED
    title = slots[scanned.pack.title][0].confidence
    if listed:
        # A portal's box for one product is no more the page's record than a line of the list is.
        is_central = detail.is_named_by_page or detail.button is not None
        return is_central and best >= BESIDE_A_LIST and best + title >= TOGETHER
    return best >= NEEDED and (best + second / 2 + title >= TOGETHER or detail.button is not None)


def _inside(scanned: ScannedPage, listed: DataRegion | None) -> set[int]:
    blocks = listed.blocks if listed else ()
    return {n for block in blocks for n in scanned.stream.fragments_between(block.start, block.stop)}


def _is_a_list(scanned: ScannedPage, region: DataRegion, *more: list[Candidate]) -> bool:
    """The rows of a table of details are alike too, but each has another field."""
    regions, starts = scanned.regions, [block.start for block in region.blocks]
    places = scanned.stream.positions

    def blocks_with(found: Sequence[Candidate | Amount]) -> int:
        numbers = ((bisect_right(starts, places[one.at or 0]) - 1, places[one.at or 0]) for one in found)
        return len({n for n, place in numbers if n >= 0 and place < region.blocks[n].stop})

    prices = [one for name in scanned.compiled.amounts.fields for one in scanned.found[name]]
    fields: list[Sequence[Candidate | Amount]] = [
        *scanned.found.values(),
        [*prices, *scanned.prices.likely],
        *more,
    ]
    return (
        2 * max(map(blocks_with, fields)) > len(starts)
        and len(regions.regular(region)) >= MIN_LISTED
        and regions.standing(region, scanned.zones) > IN_MARGIN
        and not selection.are_options(scanned.stream, region.blocks)
    )


def _confidences(pack: Pack, slots: Slots, others: set[int]) -> list[float]:
    """How sure the fields are that make a record, the surest first. The address is no sign."""
    needed = pack.needs_one_of or [name for name in pack.fields if name != pack.title] or [pack.title]
    confidences = [
        one.confidence
        for name in needed
        for one in slots[name][:1]
        if one.confidence >= MIN_CONFIDENCE
        and one.at not in others
        and (one.at is not None or one.stage == "metadata")
    ]
    return [*sorted(confidences, reverse=True), 0.0, 0.0]
