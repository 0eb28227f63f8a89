"""The records of a page of many: each field is read inside its record's block, and then by its column."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator

from extractor.records import column_fields, declared, guesses, titles
from extractor.records.alignment import aligned
from extractor.records.amounts import Amount
from extractor.records.candidates import Candidate, Draft, Slots, ranked
from extractor.records.data_regions import Block, DataRegion
from extractor.records.prices import not_below
from extractor.records.scanning import ScannedPage

# Of two values in one block that are as likely, the first is taken.
PER_FRAGMENT = 0.995
# Values without labels are looked for in this many fragments of a block.
HEAD = 16
# A text that this share of the records have is a button or a badge.
SHARED, MIN_TO_SHARE = 0.3, 3

_PAID = frozenset(
    ["sponsored", "gesponsert", "sponsorisé", "patrocinado", "sponsorizzato", "广告", "廣告", "スポンサー"]
)


def records(scanned: ScannedPage, region: DataRegion) -> Iterator[Draft]:
    stream = scanned.stream
    spans = [stream.fragments_between(block.start, block.stop) for block in region.blocks]
    uses = Counter(text for span in spans for text in set(stream.fragments[span.start : span.stop]))
    common = {text for text, count in uses.items() if count >= max(MIN_TO_SHARE, SHARED * len(spans))}
    starts = [span.start for span in spans]
    found: list[Slots] = [{name: [] for name in scanned.pack.fields} for _ in spans]
    amounts: list[list[Amount]] = [[] for _ in spans]
    for amount in scanned.prices.likely:
        if amount.at in spans[number := bisect_right(starts, amount.at) - 1]:
            amounts[number].append(amount)
    for candidates in (*map(scanned.prices.in_a_record, filter(None, amounts)), scanned.found):
        for name, own in candidates.items():
            for one in own:
                if (at := one.at or 0) in spans[number := bisect_right(starts, at) - 1]:
                    found[number][name].append(one.scaled(PER_FRAGMENT ** (at - starts[number])))
    shown = [
        scanned.zones.seen_in(block.start, span) for block, span in zip(region.blocks, spans, strict=True)
    ]
    for block, seen, slots in zip(region.blocks, shown, found, strict=True):
        for name in scanned.compiled.choices:
            slots[name] = [one for one in slots[name] if one.at in seen]
        _add_declared(scanned, block, slots)
    _add_layout(scanned, region, shown, found, common)
    for block, seen, slots in zip(region.blocks, shown, found, strict=True):
        if not _PAID.isdisjoint(stream.fragments[n].lower() for n in seen):
            continue
        slots = {
            name: candidates and ranked(candidates, scanned.pack.fields[name].type.key)
            for name, candidates in slots.items()
        }
        _keep_higher(scanned, slots)
        if title := slots[scanned.pack.title]:
            yield Draft(slots, stream.inner_text(seen), _link(scanned, block, title[0]))


def _add_layout(
    scanned: ScannedPage, region: DataRegion, shown: list[list[int]], found: list[Slots], common: set[str]
) -> None:
    """A cell in the column of prices is no title or name, even if it only says "free"."""
    pack, columns = scanned.pack, aligned(scanned.stream, scanned.zones, region.spans)
    column_fields.read_delimited_lines(scanned, columns, found)
    priced = (column_fields.column_of(name, columns, found) for name in pack.prices)
    taken = {n for column in priced for cell in column.values() for n in cell.fragments}
    for block, seen, slots in zip(region.blocks, shown, found, strict=True):
        head = [n for n in seen[:HEAD] if n not in taken]
        _add_guesses(scanned, block, head or seen[:HEAD], slots, common)
    for name, field in pack.fields.items():
        if not field.choices and field.layout != "struck":
            column_fields.fill(scanned, name, column_fields.column_of(name, columns, found), found)


def _add_declared(scanned: ScannedPage, block: Block, slots: Slots) -> None:
    placed = scanned.placed_things
    first = bisect_left(placed, block.start, key=lambda thing: thing.element or 0)
    if things := [thing for thing in placed[first : first + 1] if (thing.element or 0) < block.stop]:
        for name, field in scanned.pack.fields.items():
            slots[name] += declared.values(field, things, None, scanned.locale)


def _add_guesses(scanned: ScannedPage, block: Block, head: list[int], slots: Slots, common: set[str]) -> None:
    stream, pack = scanned.stream, scanned.pack
    free = [n for n in head if not scanned.is_taken(n)]
    attributes = "".join(stream.page.attributes[block.start : block.stop]).lower()
    for name, field in pack.fields.items():
        if not slots[name] and any(hint.lower() in attributes for hint in field.hints):
            found = guesses.hinted(stream, field, free, scanned.locale)
            slots[name] += (one for one in found if one.raw not in common or one.confidence == guesses.HINTED)
    hinted = {one.at for name, own in slots.items() if name != pack.title for one in own}
    own = [n for n in free if n not in hinted and stream.fragments[n] not in common]
    if pack.laid_out_as("title"):
        slots[pack.title] += titles.listed(stream, range(block.start, block.stop), own or free)
    who = pack.laid_out_as("name")
    if (
        who
        and not slots[who]
        and (best := ranked(slots[pack.title], pack.fields[pack.title].type.key))
        and (at := best[0].at) is not None
    ):
        after = [n for n in own if n > at]
        slots[who] += guesses.name_like(stream, pack.fields[who], after, at, "", scanned.locale)


def _keep_higher(scanned: ScannedPage, slots: Slots) -> None:
    current, earlier = scanned.pack.laid_out_as("price"), scanned.pack.laid_out_as("struck")
    if current and earlier and slots[current]:
        slots[earlier] = not_below(slots[earlier], slots[current][0])


def _link(scanned: ScannedPage, block: Block, title: Candidate) -> str | None:
    page = scanned.stream.page
    own = scanned.stream.link(title.at) if title.at is not None else None
    links = [own] if own else [n for n in range(block.start, block.stop) if page.tags[n] == "a"]
    targets = (target for link in links if (target := page.attribute(link, "href")) and target[0] != "#")
    return next(filter(None, map(scanned.head.resolved, targets)), None)
