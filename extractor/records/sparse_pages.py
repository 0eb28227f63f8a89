"""Pages of a shop with too little on them for `reading`: a list of one or two, and goods without a price."""

import re

from extractor.records import list_page
from extractor.records.candidates import Draft
from extractor.records.data_regions import Block, DataRegion
from extractor.records.detail_page import DetailPage
from extractor.records.evidence import OfferEvidence
from extractor.records.scanning import ScannedPage
from extractor.records.zones import IN_MARGIN

# A card has at most so many fragments, and its price stands at most so many elements deep in it.
CARD_FRAGMENTS, CARD_DEPTH = 12, 6
MAX_CARDS = 2
# Unlike "unavailable", these are said only of goods.
_SOLD_OUT = re.compile(
    r"sold out|out of stock|ausverkauft|épuisé|rupture de stock|agotado|esaurito|uitverkocht|"
    r"售罄|售完|缺[货貨]|[无無][货貨]|在庫切れ|売り切れ|품절"
)
_CARD = re.compile(r"(?:^| )(?:card|product|(?:product|grid)[-_]+(?:card|item|tile|pod))(?: |$)")
_HEADINGS = ("h2", "h3", "h4", "h5")


def short_list(scanned: ScannedPage, *, paged: bool) -> list[Draft]:
    """The cards of a page all of whose prices are in them. A product's price box must not pass for one, so
    it takes a page number, two links to other pages, or elements that are named as cards.
    """
    stream, ruled = scanned.stream, (one for name in scanned.pack.prices for one in scanned.found[name])
    places = [*(one.at for one in ruled), *(one.at for one in scanned.prices.likely)]
    priced = {
        at for at in places if at is not None and scanned.zones.weight_in(stream.owners[at]) > IN_MARGIN
    }
    cards = sorted({_card(scanned, at) for at in priced})
    if scanned.things or 0 in cards or not 0 < len(cards) <= MAX_CARDS:
        return []
    if len({(stream.parents[card], stream.page.tags[card]) for card in cards}) > 1:
        return []
    inside = ((card, stream.page.tags[card : stream.ends[card]]) for card in cards)
    region = DataRegion(
        [Block(card, stream.ends[card], True, "img" in own, "a" in own) for card, own in inside]
    )
    drafts = list(list_page.records(scanned, region))
    source = scanned.head.address
    links = {(one.url or source).partition("?")[0] for one in drafts} - {source.partition("?")[0]}
    is_named = all(
        _CARD.search(stream.names(card)) and (cards[1:] or stream.page.tags[card] in ("li", "article"))
        for card in cards
    )
    is_a_list = len(drafts) == len(cards) and (paged or len(links) > 1 or is_named)
    return drafts if is_a_list and OfferEvidence(scanned).shows_many(region, drafts) else []


def _card(scanned: ScannedPage, price: int) -> int:
    """The smallest element around a price that also has a heading or a link, and not the page's own; or 0."""
    stream, tags = scanned.stream, scanned.stream.page.tags
    for element in stream.ancestors(price, CARD_DEPTH):
        inner, fragments = tags[element : stream.ends[element]], stream.fragments_in(element)
        if "h1" in inner or tags[element] in ("main", "body", "html") or len(fragments) > CARD_FRAGMENTS:
            return 0
        if any(stream.link(n) or tags[stream.owners[n]] in _HEADINGS for n in fragments if n < price):
            return element
    return 0


def sold_out(scanned: ScannedPage) -> list[Draft]:
    """The record of a page with a heading, that says once that it is sold out and shows no price."""
    if not _SOLD_OUT.search(scanned.stream.lower):
        return []
    stream, detail = scanned.stream, DetailPage(scanned)
    slots, titles = detail.slots(), stream.by_tag("h1")
    said = [
        one for one in slots.get("availability", ())[:1] if _SOLD_OUT.fullmatch(one.raw.lower().strip(" .!"))
    ]
    is_headed = detail.anchor is not None and any(stream.contains(h1, detail.anchor) for h1 in titles)
    if not (said and is_headed) or len(_SOLD_OUT.findall(stream.lower)) > MAX_CARDS:
        return []
    own = {name: [] if name in scanned.pack.prices else found for name, found in slots.items()}
    return [Draft(own, url=scanned.head.resolved(scanned.head.address) or None)]
