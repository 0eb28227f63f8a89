"""Keeping a record to one variant: the one that its address names, or that its page has selected."""

import re

from extractor.records import declared
from extractor.records.amounts import Amount
from extractor.records.candidates import Candidate
from extractor.records.data_regions import Block
from extractor.records.metadata import Thing
from extractor.records.pack import Field
from extractor.records.scanning import ScannedPage
from extractor.records.scorer import Proposal
from extractor.records.stock import OUT_OF_STOCK
from extractor.stream import Stream

# The tile of one variant has at most this many fragments, and is at most this far above its price.
MAX_TILE, TILE_DEPTH = 8, 5

_SELECTED = re.compile(
    r' checked="|aria-(?:checked|pressed|selected)="true'
    r'|class="(?:[^"]*[ _-])?(?<!not-)(?:selected|checked)[ "]'
)


class Variant:
    """A declared variant that is known to be the record, whichever one the page shows."""

    def __init__(self, scanned: ScannedPage, thing: Thing) -> None:
        self._scanned, self._thing = scanned, thing

    def set_others_aside(self, found: dict[str, list[Proposal]], list_prices: list[Proposal]) -> None:
        """A server never sees an address's fragment, and many leave `?variant=` to a script.

        So what the page shows is set aside where another variant accounts for it.
        """
        pack, thing = self._scanned.pack, self._thing
        variants = thing.properties.get("variants", []) if thing.is_addressed else []
        of_any = {value for variant in variants for value in variant.values()}
        shows_another = len({one["current_price"] for one in variants}) > 1 and self._shows_another(found)
        for name, field in pack.fields.items():
            if not (field.type.identifies or (field.per_offer and field.kind in ("price", "choice"))):
                continue
            own = self._declared(field)
            if own and all(one.value != own.value or one.stage != "metadata" for one, _ in found[name]):
                found[name].append(Proposal(own, {"declared": 1}))
            for one, features in (*found[name], *(list_prices if field.layout == "struck" else ())):
                if not own or one.value != own.value:
                    explained = own and (one.stage == "metadata" or one.value in of_any)
                    features["other_variant"] = bool(shows_another or explained)
                elif shows_another or OUT_OF_STOCK in of_any:
                    features["unseen"] = features["against_notice"] = 0

    def _shows_another(self, found: dict[str, list[Proposal]]) -> bool:
        pack = self._scanned.pack
        if not (name := pack.laid_out_as("price")) or not (own := self._declared(pack.fields[name])):
            return False
        return any(one.value != own.value for one, features in found[name] if features.get("first"))

    def _declared(self, field: Field) -> Candidate | None:
        return next(declared.values(field, [self._thing], None, self._scanned.locale), None)


def are_options(stream: Stream, blocks: list[Block]) -> bool:
    """Whether these are tiles to choose from, and not records: radio buttons, or one of them selected."""
    attributes = stream.page.attributes
    return not any(block.linked for block in blocks) and any(
        _is_selected(stream, start) or any('="radio"' in one for one in attributes[start:stop])
        for start, stop, *_ in blocks
    )


def unselected(stream: Stream, prices: list[Amount]) -> list[range]:
    """The tiles beside a selected one, where each variant has a tile with its own price."""
    tiles = []
    for amount in prices:
        for element in stream.ancestors(amount.at, TILE_DEPTH):
            if len(stream.fragments_in(element)) > MAX_TILE:
                break
            if _is_selected(stream, element):
                like = _like_siblings(stream, element)
                tiles += [stream.fragments_in(other) for other in like if not _is_selected(stream, other)]
    return [tile for tile in tiles if len(tile) <= MAX_TILE]


def _is_selected(stream: Stream, element: int) -> bool:
    """By its own attributes, or by the one radio button that is in it or that it labels."""
    page = stream.page
    start = element - 2 if page.tags[element] == "label" else element
    radios = [n for n in range(start, stream.ends[element]) if 'type="radio"' in page.attributes[n]]
    return any(_SELECTED.search(page.attributes[n]) for n in (element, *radios * (len(radios) == 1)))


def _like_siblings(stream: Stream, element: int) -> list[int]:
    parent, tags = stream.parents[element], stream.page.tags
    inner = range(parent + 1, stream.ends[parent])
    return [n for n in inner if tags[n] == tags[element] and stream.parents[n] == parent and n != element]
