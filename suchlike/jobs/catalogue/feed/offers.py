"""The rows of one product, as its offer."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from crawler.urls import host, without_password
from extractor.messages import _
from extractor.records.candidates import Value
from extractor.records.pack import Pack
from extractor.records.values.kinds import ParsedValue, RawValue
from extractor.records.values.locales import Locale, locale_of
from ranker.records.sightings import Sighting
from suchlike.errors import UsageError, require
from suchlike.jobs.catalogue.feed.headings import Texts
from suchlike.jobs.catalogue.feed.notation import Notation
from suchlike.jobs.catalogue.feed.staging import Line
from suchlike.jobs.catalogue.offers import address_of

# A feed states its values, so it is trusted about as a page's metadata is.
CONFIDENCE = 0.9
MAX_VARIANTS, MAX_FAULTS = 2048, 1000
PRICES = ("sale_price", "regular_price")

Fields = dict[str, Value]

_YES_OR_NO = {"InStock": r"true|yes|y|是|[1-9]\d*", "OutOfStock": "false|no|n|否|0"}
_NO_PRICE = re.compile(r"[-–0.,\s]+|[^\w\s]?\s?0[0.,]*\s?\D{0,3}|n/?a", re.I)
# What a variant has from its product's first row.
_SHARED = ("url", "title", "brand", "category", "condition", "hidden")
_OF_A_VARIANT = ("sku", "gtin", "current_price", "availability")


class Faults:
    """The first so many are kept."""

    def __init__(self) -> None:
        self.skipped, self._kept = 0, list[tuple[int, str]]()

    def skip(self, line: int, why: object) -> None:
        self.skipped += 1
        self._add(line, _("Line {line} is skipped: {why}.", line=line, why=why))

    def leave_out(self, line: int, what: str) -> None:
        self._add(line, _("Line {line}: {what}, and is left out.", line=line, what=what))

    def told(self) -> list[str]:
        return [fault[1] for fault in sorted(self._kept)[:MAX_FAULTS]]

    def _add(self, line: int, text: str) -> None:
        self._kept.append((line, text))
        if len(self._kept) > 2 * MAX_FAULTS:
            self._kept = sorted(self._kept)[:MAX_FAULTS]


class Offers:
    """A row without an address or a title, or with a price or time that cannot be read, is skipped.

    Any other value that cannot be read is left out. `saved` is the time of a row that gives none.
    """

    def __init__(self, pack: Pack, notation: Notation, faults: Faults, saved: float, currency: str) -> None:
        self._pack, self._notation, self._faults = pack, notation, faults
        self._saved, self._currency = saved, currency

    def of(self, lines: list[Line], *, has_heads: bool) -> Iterator[Sighting]:
        """Rows of one time are variants. With `has_heads`, one of them says what they all are."""
        titled = (texts for _line, texts in lines if self._pack.title in texts and "variant" not in texts)
        head = next(titled, {}) if has_heads else {}
        shared = {role: head[role] for role in _SHARED if role in head}
        by_time = defaultdict(list)
        for line, own in [one for one in lines if "head" not in one[1]] or lines:
            try:
                require("hidden" not in (texts := own | shared), _("the shop does not publish it"))
                require(host(texts.get("url", "")), _("its url is missing, or not an http(s) address"))
                is_own = (
                    not head or own.keys() & {"variant", "handle"} or own.get("title") == head.get("title")
                )
                require(is_own, _("another product has its address; export the IDs too"))
                seen = self._notation.seen(texts["seen"]) if "seen" in texts else self._saved
                fields = self._fields(line, self._priced(texts, seen))
                by_time[seen].append((line, texts, fields))
            except UsageError as error:
                self._faults.skip(line, error)
        for seen, rows in by_time.items():
            yield self._sighting(without_password(rows[0][1]["url"]), seen, self._joined(rows))

    def _priced(self, texts: Texts, seen: float) -> Texts:
        """With the price that was asked at that time, and the one that a sale strikes out."""
        priced = {
            role: text for role, text in texts.items() if role not in PRICES or not _NO_PRICE.fullmatch(text)
        }
        sale = priced.get("sale_price") if "sale_price" in priced and self._is_on_sale(texts, seen) else None
        prices = filter(None, (sale, priced.get("current_price"), priced.get("regular_price")))
        return dict(zip(("current_price", "list_price"), prices, strict=False)) | {
            role: text for role, text in priced.items() if role != "current_price"
        }

    def _is_on_sale(self, texts: Texts, seen: float) -> bool:
        periods = [[texts.get("sale_starts", ""), texts.get("sale_ends", "")]]
        if dates := texts.get("sale_dates"):
            periods = [[end.strip() for end in period.split("/")] for period in dates.split(",")]
            require(
                {*map(len, periods)} == {2},
                _("{dates} is not a period such as 2026-05-04/2026-05-11", dates=repr(dates[:60])),
            )
        is_on = False
        for start, end in periods:
            starts = self._notation.times(start) if start else [seen]
            ends = self._notation.times(end, is_end=True) if end else [seen]
            verdicts = {one <= seen <= other for one, other in product(starts, ends)}
            require(len(verdicts) == 1, self._notation.doubt(start if len(starts) > 1 else end))
            is_on |= verdicts.pop()
        return is_on

    def _fields(self, line: int, texts: Texts) -> Fields:
        pack, fields, signed = self._pack, Fields(), None
        locale = locale_of("", texts["url"], texts.get(pack.title, ""), self._currency or None)
        for name in (name for name in pack.fields if name in texts):
            value, currency = self._parsed(name, texts[name], locale)
            signed = signed or currency
            if value:
                fields[name] = value
            elif not (name in pack.prices and _NO_PRICE.fullmatch(texts[name])):
                fault = _("{text} cannot be read as its {field}", text=repr(texts[name][:60]), field=_(name))
                require(name not in pack.prices[:1], fault)
                is_rounded = re.fullmatch(r"\d[.,]\d+[eE]\+?\d+", texts[name])
                self._faults.leave_out(
                    line,
                    _("a spreadsheet has rounded its {field} to {text}", field=_(name), text=texts[name])
                    if is_rounded
                    else fault,
                )
        require(pack.title in fields, _("it has no {field}", field=_(pack.title)))
        for name in pack.of_kind("currency") if signed or self._currency else ():
            fields.setdefault(name, signed or self._currency)
        paid, struck = (fields.get(pack.laid_out_as(layout) or "") for layout in ("price", "struck"))
        if (
            paid
            and struck
            and Decimal(str(struck)) <= Decimal(str(paid))
            and texts.keys() & {"handle", *PRICES}
        ):
            del fields[pack.laid_out_as("struck") or ""]
        return fields

    def _parsed(self, name: str, text: str, locale: Locale) -> ParsedValue:
        field = self._pack.fields[name]
        if field.kind == "price":
            return self._notation.price(text, locale)
        if field.kind == "date":
            text = self._notation.date(text)
        elif field.kind in ("gtin", "isbn"):
            text = re.split("[;,] ?(?=[a-z]+:|\\d{8})", text)[0].rpartition(":")[2]
            text = "0" * (text.isdecimal() and len(text) in (9, 11)) + text  # which a spreadsheet has dropped
        for choice in field.choices.keys() & _YES_OR_NO.keys():
            text = choice if re.fullmatch(_YES_OR_NO[choice], text, re.I) else text
        return field.type.parse(RawValue(text, locale, field.choices, True))

    def _joined(self, rows: list[tuple[int, Texts, Fields]]) -> Fields:
        """The product's own values are those of its first variant that can be bought."""
        distinct = list(
            {repr((_name_of(texts), fields)): (line, texts, fields) for line, texts, fields in rows}.values()
        )
        first, _texts, own = max(
            distinct, key=lambda row: ("current_price" in row[2], row[2].get("availability") != "OutOfStock")
        )
        if len(distinct) == 1:
            return own
        names = self._pack.of_kind("variants")
        kept = distinct[: MAX_VARIANTS * bool(names)]
        for line in (row[0] for row in distinct[len(kept) :] if row[0] != first):
            why = _(
                "it has the address of line {line}, and the pack has no room for it as a variant", line=first
            )
            self._faults.skip(line, why)
        told = [
            role for role in (self._pack.title, "condition") if len({row[1].get(role) for row in kept}) > 1
        ]
        variants = [
            {role: fields.get(role) for role in _OF_A_VARIANT} | {"name": _name_of(texts, told) or None}
            for _line, texts, fields in kept
        ]
        return own | dict.fromkeys(names, variants)

    def _sighting(self, url: str, seen: float, fields: Fields) -> Sighting:
        pack, address = self._pack, address_of(self._pack.name, url)
        paid = [name for name in pack.prices if name != pack.laid_out_as("struck")]
        price, currency = (
            next((str(fields[name]) for name in names if name in fields), None)
            for names in (paid, pack.of_kind("currency"))
        )
        return Sighting(
            id=address,
            site=host(url).removeprefix("www."),
            source=url,
            url=url,
            listed=False,
            seen=seen,
            fields=fields,
            confidence=dict.fromkeys(fields, CONFIDENCE),
            price=price,
            currency=currency if price else None,
            page=address,
            asked=address,
            addresses=[address],
            since=seen,
            history=[(seen, price, currency)] if price else [],
        )


def _name_of(texts: Texts, others: Sequence[str] = ()) -> str:
    """A variant's options, or else its values for these `others`."""
    options = [text for role, text in sorted(texts.items()) if role.startswith("option ")]
    return " / ".join(options or filter(None, map(texts.get, others)))
