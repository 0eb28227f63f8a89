"""From a page to its records.

Tag analysis (`stream`) and the rules (`rules`, `prices`) scanned the whole page. Then either the one record
(`single`) or each of many (`listing`, `many`) takes what is its own, and adds the non-rule stage (`titles`,
`guesses`, `breadcrumbs`) and the page's metadata (`declared`).
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache

from extractor.parsed import ParsedPage
from extractor.records import column_fields, discovery, many, selection, titles
from extractor.records.amounts import Amount
from extractor.records.candidates import MIN_CONFIDENCE, Candidate, Draft, Records, Slots
from extractor.records.evidence import OfferEvidence
from extractor.records.listing import BlockGroup
from extractor.records.pack import OpenPack, Pack
from extractor.records.scanning import CompiledPack, ScannedPage
from extractor.records.single import Single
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
        group = scanned.listing.main(scanned.zones, thorough=True)
        return list(discovery.rows(scanned, group)) if group else []
    group = None if records == "one" else scanned.listing.main(scanned.zones)
    if records == "many":
        return list(many.records(scanned, group)) if group else []
    listed = group if group and _is_a_list(scanned, group) else None
    if records == "auto" and not listed and len(lines := column_fields.parted_lines(scanned)) >= MIN_LISTED:
        group = scanned.listing.main(scanned.zones, thorough=True)
        listed = group if group and _is_a_list(scanned, group, lines) else None
    single = Single(scanned)
    slots, evidence = single.slots(), OfferEvidence(scanned)
    is_offered = cache(lambda: records == "one" or evidence.shows_one(single, slots))
    if listed and not (_is_a_record(scanned, single, slots, listed) and is_offered()):
        listed = scanned.listing.main(scanned.zones, thorough=True) or listed
        drafts = list(many.records(scanned, listed))
        sure = [one for one in drafts if _signs(compiled.pack, one.slots, set())[0] >= LISTED]
        if len(sure) >= MIN_LISTED and evidence.shows_many(listed, sure):
            # Among records, one that has only a title and a link is a record too.
            return [one for one in drafts if one.url or one in sure] if 2 * len(sure) > len(drafts) else sure
        # Nor is the first amount in a table of amounts the page's price.
        if len(sure) >= MIN_LISTED and _signs(compiled.pack, slots, _inside(scanned, listed))[0] < NEEDED:
            return []
    if _is_a_record(scanned, single, slots, None) and is_offered():
        return [Draft(slots, url=scanned.head.resolved(scanned.head.address) or None)]
    return []


def weighed(compiled: CompiledPack, page: ParsedPage, source: str) -> Slots:
    """All that was proposed for a page's one record, rejected or not, best first and with its `features`."""
    found = Single(ScannedPage(compiled, page, source)).proposals()
    return {name: list(map(compiled.scorer.explained, own)) for name, own in found.items()}


def _is_a_record(scanned: ScannedPage, single: Single, slots: Slots, listed: BlockGroup | None) -> bool:
    if not slots[scanned.pack.title]:
        return False
    best, second, *_ = _signs(scanned.pack, slots, _inside(scanned, listed))
    if single.things:
        return bool(best) or not listed
    if single.button is None and titles.heads_no_record(single.title) and second < BESIDE_A_LIST:
        return False
    if scanned.metadata.is_article and single.button is None:
        return second >= NEEDED
    title = slots[scanned.pack.title][0].confidence
    if listed:
        return best >= BESIDE_A_LIST and best + title >= TOGETHER
    return best >= NEEDED and (best + second / 2 + title >= TOGETHER or single.button is not None)


def _inside(scanned: ScannedPage, listed: BlockGroup | None) -> set[int]:
    blocks = listed.blocks if listed else ()
    return {n for block in blocks for n in scanned.stream.between(block.start, block.stop)}


def _is_a_list(scanned: ScannedPage, group: BlockGroup, *more: list[Candidate]) -> bool:
    """The rows of a table of details are alike too, but each has another field."""
    listing, starts = scanned.listing, [block.start for block in group.blocks]
    places = scanned.stream.positions

    def blocks_with(found: Sequence[Candidate | Amount]) -> int:
        numbers = ((bisect_right(starts, places[one.at or 0]) - 1, places[one.at or 0]) for one in found)
        return len({n for n, place in numbers if n >= 0 and place < group.blocks[n].stop})

    prices = [one for name in scanned.compiled.amounts.fields for one in scanned.found[name]]
    fields: list[Sequence[Candidate | Amount]] = [
        *scanned.found.values(),
        [*prices, *scanned.prices.likely],
        *more,
    ]
    return (
        2 * max(map(blocks_with, fields)) > len(starts)
        and len(listing.regular(group)) >= MIN_LISTED
        and listing.standing(group, scanned.zones) > IN_MARGIN
        and not selection.are_options(scanned.stream, group.blocks)
    )


def _signs(pack: Pack, slots: Slots, others: set[int]) -> list[float]:
    """How sure the fields are that make a record, the surest first. The address is no sign."""
    needed = pack.needs_one_of or [name for name in pack.fields if name != pack.title] or [pack.title]
    signs = [
        one.confidence
        for name in needed
        for one in slots[name][:1]
        if one.confidence >= MIN_CONFIDENCE
        and one.at not in others
        and (one.at is not None or one.stage == "metadata")
    ]
    return [*sorted(signs, reverse=True), 0.0, 0.0]
