"""Finding items in the catalogue, the cheapest first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import groupby, islice, product
from typing import Any, Self

from extractor.messages import _
from extractor.names import HAN
from extractor.records.values.codes import gtin_of, isbn_of
from extractor.records.values.currencies import currency_of
from extractor.records.values.dates import iso_date
from extractor.records.values.locales import Locale
from extractor.records.values.money import machine_money
from ranker.records.matching import SAME_CODE, SAME_DESCRIPTION, code_key
from ranker.records.qualifiers import CONDITIONS
from ranker.records.sightings import Sighting
from ranker.thesaurus import MAX_WORDINGS, SynonymRule, Thesaurus
from ranker.words import words_of
from suchlike.errors import require
from suchlike.jobs.catalogue.rows import NO_PRICE, in_field, rank_of
from suchlike.results import Item, Offer, PriceChange, iso_time
from suchlike.store import Store
from suchlike.store.catalogue import StoredOffer
from suchlike.store.database import BATCH, Between, Has, Row
from suchlike.store.serialisation import digest

MAX_QUERY_WORDS, MAX_CUTS = 200, 20
# A nationality before an author's name, and a role after it.
_AROUND_A_NAME = re.compile(
    rf"[\[【(（〔][{HAN}]{{1,4}}[\]】)）〕]|(?<=\S\S) ?(?:编著|編著|主编|主編|[著译譯编編])(?!\w)"
)
_WITHIN_HAN = re.compile(rf"(?<=[{HAN}]{{2}})(?=[{HAN}]{{2}})")
_CODE = re.compile(r"(?<!\S)\d[\d-]{8,16}[\dxX](?!\S)")
_ISBN_LABEL = re.compile(r"(?i)\b(?:isbn|ean|gtin|upc)(?:-?1[03]\b)?[:：\s]*(?=\d)")
_SPACED_ISBN = re.compile(r"\b(?:97[89](?:[ -]?\d){10}|\d(?:[ -]?\d){8}[ -]?[\dxX])\b")
_DAY_OR_MONTH = re.compile(r"\s*(\d\d?)[/-](\d\d?)[/-]\d+\s*")


@dataclass(frozen=True)
class Query:
    """All of it must hold. `fields` maps a field's name to words that it must have."""

    text: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    pack: str | None = None
    min_price: str | float | Decimal | None = None
    max_price: str | float | Decimal | None = None
    currency: str | None = None
    since: str | None = None
    until: str | None = None
    synonyms: list[SynonymRule] = field(default_factory=list)
    beginnings: tuple[str, ...] = ()

    def loosened(self, store: Store) -> Self:
        """The strictest reading that finds anything: as typed, without "by" or 著, with JRR as J R R, with
        its words as beginnings, or with two Chinese words apart.
        """
        if not self.text.strip() or self.synonyms:
            return self
        plain = re.sub(r"(?i)(?<=\S) by (?=\S)", " ", self.text)
        plain = bare if words_of(bare := _AROUND_A_NAME.sub(" ", plain)) else plain
        spelt = re.sub(
            r"\b(?:[A-Z]{2,3}|[b-df-hj-np-tv-xz]{2,3})\b(?= \w)", lambda found: " ".join(found[0]), plain
        )
        # The index also has each word behind its field's name.
        names = [name.lower() for own in store.catalogue.kinds().values() for name in own]
        words = _words(plain)
        starts = [w for w in words if len(w) > 2 and w.isalpha() and not any(n.startswith(w) for n in names)]
        begun = replace(self, text=" ".join(w for w in words if w not in starts), beginnings=tuple(starts))
        cuts = islice(_WITHIN_HAN.finditer(plain), MAX_CUTS)
        apart = (replace(self, text=f"{plain[: cut.start()]} {plain[cut.start() :]}") for cut in cuts)
        readings = (self, replace(self, text=plain), replace(self, text=spelt), begun, *apart)
        return next((one for one in readings if store.catalogue.items(one.conditions(), 1)), self)

    def wordings(self) -> list[Self]:
        """The query, and the same with synonyms for its words."""
        if not self.synonyms:
            return [self]
        texts = map(Thesaurus.for_search(self.synonyms).wordings, [self.text, *self.fields.values()])
        return [
            replace(self, text=text, fields=dict(zip(self.fields, others, strict=True)))
            for text, *others in islice(product(*texts), MAX_WORDINGS)
        ]

    def conditions(self) -> dict[str, Any]:
        where: dict[str, Any] = {"currency": _currency(self.currency)} if self.currency else {"main": 1}
        words = _words(self.text) + [
            in_field(name, word) for name, text in self.fields.items() for word in _words(text)
        ]
        require(len(words) <= MAX_QUERY_WORDS, _("A search may have {most} words.", most=MAX_QUERY_WORDS))
        if words or self.beginnings:
            where["words"] = Has(words, self.beginnings)
        if self.pack:
            where["pack"] = self.pack
        low, high = (
            None if price in (None, "") else _rank(str(price)) for price in (self.min_price, self.max_price)
        )
        if low or high:
            where["rank"] = Between(low, high + "~" if high else NO_PRICE)
        if self.since or self.until:
            # 2001 lies within "since 2001-01", and 2001-12 within "until 2001".
            first = self.since and _date(self.since).removesuffix("-01").removesuffix("-01")
            where["date"] = Between(
                first[:-1] + chr(ord(first[-1]) - 1) + "~" if first else "",
                (self.until and _date(self.until) + "~") or None,
            )
        return where


def fields_of(fields: Iterable[str]) -> dict[str, str]:
    """From texts such as author=Hesse."""
    wanted: dict[str, str] = {}
    for given in fields:
        name, _, text = given.partition("=")
        require(
            name.strip().isidentifier() and bool(text.strip()), f"Write a field as NAME=TEXT, not {given!r}."
        )
        wanted[name.strip()] = f"{wanted.get(name.strip(), '')} {text}"
    return wanted


def page_of(store: Store, query: Query, limit: int, skip: int = 0) -> list[Item]:
    if len(wordings := query.wordings()) == 1:
        return _with_offers(store, store.catalogue.items(query.loosened(store).conditions(), limit, skip))
    found = (row for one in wordings for row in store.catalogue.items(one.conditions(), skip + limit))
    rows = {row["rank"]: row for row in found}
    return _with_offers(store, [rows[rank] for rank in sorted(rows)[skip : skip + limit]])


def every(store: Store, query: Query) -> Iterator[Item]:
    where = query.loosened(store).conditions()
    while rows := store.catalogue.items(where, 4 * BATCH):
        yield from _with_offers(store, rows)
        where["rank"] = Between(rows[-1]["rank"], where.get("rank", Between()).below)


def item_by_id(store: Store, item: str) -> Item | None:
    """The id of an item that has joined another leads to that one."""
    for id_ in (item, *(offer.item for offer in store.catalogue.offers("match_key", [item])[:1])):
        if rows := store.catalogue.items({"id": Between(f"{id_}.", f"{id_}/~"), "item": id_, "main": 1}, 1):
            return _with_offers(store, rows)[0]
    return None


def _currency(text: str) -> str:
    code = currency_of(text, Locale(region="us" if "$" in text else "cn"))
    require(code is not None, _("{text} is not a currency. Give its code, such as USD.", text=repr(text)))
    return code or ""


def _words(text: str) -> list[str]:
    text = _SPACED_ISBN.sub(
        lambda code: isbn_of(code[0].replace(" ", "")) or code[0], _ISBN_LABEL.sub("", text)
    )
    words = words_of(
        _CODE.sub(lambda code: isbn_of(code[0]) or gtin_of(code[0]) or code[0], text), asking=True
    )
    require(bool(words) or not text.strip(), _("There is no word to search for in {text}.", text=repr(text)))
    return words


def _rank(price: str) -> str:
    money = None if re.match(r"\s*-|.*\d[eE][+-]?\d", price) else machine_money(price.strip(), Locale())
    require(money is not None, _("{price} is not a price.", price=repr(price)))
    return rank_of(money.amount if money else Decimal())


def _date(text: str) -> str:
    if (parts := _DAY_OR_MONTH.fullmatch(text)) and int(parts[1]) != int(parts[2]):
        require(
            max(map(int, parts.groups())) > 12,
            _("{text} could be two dates. Write the year first.", text=repr(text)),
        )
    date = iso_date(text, Locale())
    require(
        date is not None, _("{text} is not a date. Write it as 2000, 2000-09 or 2000-09-30.", text=repr(text))
    )
    return date or ""


def _with_offers(store: Store, rows: list[Row]) -> list[Item]:
    offers = defaultdict(list)
    for offer in store.catalogue.offers("item", {row["item"] for row in rows}):
        offers[offer.item].append(offer)
    return [_item(row["item"], row["data"], offers[row["item"]]) for row in rows]


def _item(item: str, data: dict[str, Any], stored: list[StoredOffer]) -> Item:
    """Prices in different currencies are not compared: those in the item's own come first."""
    offers = [
        offer_of(data["per_offer"], Sighting(**one.data), _reason(one) if stored[1:] else None)
        for one in stored
    ]
    offers.sort(
        key=lambda o: (
            not o.price,
            o.state,
            o.currency != data["currency"],
            o.currency or "",
            Decimal(o.price or 0),
            o.source,
        )
    )
    price = offers[0].price if offers else None
    return Item(item, data["pack"], data["fields"], data["sources"], offers, price, data["currency"])


def _reason(offer: StoredOffer) -> str:
    values = [value for value in offer.data["fields"].values() if isinstance(value, str) and len(value) < 100]
    keys = (code_key(value, condition) for condition in CONDITIONS for value in values)
    is_coded = any(digest(offer.pack, key) == offer.match_key for key in keys)
    return offer.reason or (SAME_CODE if is_coded else SAME_DESCRIPTION)


def offer_of(names: Iterable[str], sighting: Sighting, reason: str | None) -> Offer:
    """With these of its fields. Where there may be variants, its own `gtin` says which of them it is."""
    fields = {name: sighting.fields.get(name) for name in names}
    if "variants" in fields and "gtin" in sighting.fields:
        fields["gtin"] = sighting.fields["gtin"]
    changes = (next(spell) for _, spell in groupby(sighting.history, key=lambda point: point[1:]))
    is_offered = sighting.state == "offered"
    return Offer(
        site=sighting.site,
        source=sighting.source,
        url=sighting.url,
        price=sighting.price if is_offered else None,
        currency=sighting.currency if is_offered else None,
        seen=iso_time(sighting.seen),
        fields=fields,
        history=[PriceChange(iso_time(when), price, currency) for when, price, currency in changes],
        state=sighting.state,
        id=sighting.id,
        reason=reason,
    )
