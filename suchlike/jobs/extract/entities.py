"""An extraction's records as entities to compare: a product once, however many lists repeat it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from crawler.urls import host, normalised
from extractor.names import fold
from extractor.records.pack import ANY, Pack, pack_of
from extractor.records.values.kinds import KINDS
from suchlike.jobs.entities import Entity
from suchlike.jobs.extract.outcome import record_of
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.sightings import addresses_of
from suchlike.jobs.extract.wrapped import is_wrapped
from suchlike.jobs.job import StoredRow
from suchlike.store import Store
from suchlike.store.runs import Run


def is_catalogued(run: Run) -> bool:
    return not is_wrapped(run) and run.spec["pack"] != ANY


def entities_in(store: Store, run: Run) -> Iterator[Entity]:
    """An entity's own page speaks for it, and failing that the first list, by address, that has it."""
    is_open, fields = run.spec["pack"] == ANY, {} if is_wrapped(run) else pack_of(run.spec["pack"]).fields
    kinds = {name: field.kind for name, field in fields.items()}
    entities: list[Entity] = []
    pack = pack_of(run.spec["pack"]) if is_catalogued(run) else None
    for _, page in groupby(store.rows.scan(run, only_accepted=True), key=lambda row: row["source"]):
        rows = list(page)
        own = [_entity(row, kinds, is_open) for row in rows]
        entities += _as_offers(pack, own, rows) if pack else own
    asked: dict[str, list[str]] = defaultdict(list)
    for entry in store.frontier.scan(run.id):
        if entry.final and entry.final != entry.source:
            asked[normalised(entry.final)].append(normalised(entry.source))
    sharing: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for one in entities:
        sharing[one.row["source"], *one.addresses].add(one.name)

    own = [one for one in entities if not one.listed]
    own_names = {one.name for one in own}
    taken = {
        address
        for one in own
        for address in (*one.addresses, *asked.get(one.addresses[0], ()), normalised(one.url or ""))
    }
    namesakes: Counter[tuple[str, str]] = Counter()
    kept = {}
    for number, one in sorted(enumerate(entities), key=lambda pair: pair[1].row["source"]):
        source = one.row["source"]
        if not one.listed:
            # A shop may send a withdrawn product's visitors to another. The catalogue tells which it is.
            redirected = () if one.offer else asked.get(one.addresses[0], ())
            kept[number] = replace(one, addresses=[*one.addresses, *redirected])
            continue
        has_link = bool(one.addresses) and len(sharing[source, *one.addresses]) == 1
        namesakes[source, one.name] += 1
        key = one.addresses[0] if has_link else f"{one.name} {one.traits} {namesakes[source, one.name]}"
        if key not in taken and (has_link or one.name not in own_names):
            taken.add(key)
            kept[number] = one if has_link else replace(one, addresses=())
    return (kept[number] for number in sorted(kept))


def _as_offers(pack: Pack, entities: list[Entity], rows: list[StoredRow]) -> Iterator[Entity]:
    """Beside a price, a list price that is not shown has gone."""
    addresses, struck = addresses_of(pack, [record_of(dict(row)) for row in rows]), pack.laid_out_as("struck")
    worded = [name for name, own in pack.fields.items() if own.kind in ("text", "path", "list")]
    for one, address in zip(entities, addresses, strict=True):
        is_undiscounted = struck and struck not in one.values and pack.prices[0] in one.values
        language = address_parts(source).language if host(source := one.row["source"]) else ""
        absent = [struck] if struck and is_undiscounted else []
        yield replace(one, offer=address, language=language, worded=worded, absent=absent)


def _entity(row: StoredRow, kinds: Mapping[str, str], is_open: bool) -> Entity:
    listed, site = row["text"] is not None, row["site"]
    assumed = {name for name, one in row["evidence"].items() if listed and one["stage"] == "assumed"}
    read = {name: value for name, value in row["fields"].items() if value and name not in assumed}
    variants = next((read.pop(name) for name in list(read) if kinds.get(name) == "variants"), ())
    types = {name: KINDS[kinds.get(name, "text")] for name in read}
    values = {
        name: value if isinstance(value, str) else str(types[name].render(value))
        for name, value in read.items()
    }
    title = next((str(value) for value in read.values()), "")
    address = normalised((row["url"] if listed else row["source"]) or "")
    if listed and address and "://" not in address:
        address = f"{site} {address}"
    if is_open:
        # Without a title it goes by its first words. Rows may share a link, so that alone identifies none.
        worded = (text for text in values.values() if any(map(str.isalpha, text)))
        title = values.get("title") or next(worded, title)
        address = address and f"{address} {fold(title)}"
    codes = {name: text for name, text in values.items() if types[name].identifies}
    people = {name: fold(text) for name, text in values.items() if kinds.get(name) == "people"}
    return Entity(
        f"{title} ({site})",
        {"source": row["source"], "site": site},
        row["url"] or row["source"],
        addresses=[address] if address or not listed else [],
        codes=[f"{site} {name} {code}" for name, code in codes.items()],
        traits=people if variants else people | codes,
        values=values,
        variants=variants,
        shifting=[name for name in values if is_open and name.rpartition(" ")[2].isdigit()],
        listed=listed,
    )
