"""A product in the state of a page's scripts, put in the words of schema.org."""

import re
from decimal import Decimal
from urllib.parse import urlencode

from extractor.records.nodes import Node, first, nodes, text_of
from extractor.records.variants import MAX_VARIANTS, VariantHints

# All keys here are without underscores, since scripts write both in_stock and inStock.
_PRICES = ("saleprice", "currentprice", "sellingprice", "finalprice", "price", "prices", "pricing")
_EARLIER = ("listprice", "originalprice", "compareatprice", "regularprice", "oldprice", "wasprice")
_AMOUNTS = ("amount", "value", "current", *_PRICES)
_IN_MINOR_UNITS = re.compile(
    r"(?:price|amount|value)(?:in)?(?:cents|pence|minor(?:units?)?)|cent(?:amount|s)|minor(?:units|amount)"
)
_DIGITS = (
    "fractiondigits",
    "currencyminorunit",
    "minorunit",
    "decimalplaces",
    "decimals",
    "precision",
    "exponent",
    "scale",
)
_CURRENCIES = ("currencycode", "currency", "pricecurrency", "currencyiso")
_WITHOUT_CENTS = ("JPY", "KRW", "VND", "CLP", "ISK")
_IN_STOCK = ("instock", "isinstock", "available", "isavailable", "availableforsale", "availability", "stock")
_SOLD_OUT = ("soldout", "issoldout", "outofstock", "isoutofstock")
_COUNTS = ("stock", "stocklevel", "stockquantity", "quantityavailable", "inventoryquantity", "inventory")
_NUMBER = re.compile(r"\d{1,12}(?:\.\d{1,20})?")
_MAX_DEPTH = 2


def as_product(state: Node, hints: VariantHints) -> Node:
    own = _plain(state)
    members = next(filter(None, (nodes(own.get(key)) for key in ("variants", "variations", "skus"))), [])
    members = list(map(_plain, members[:MAX_VARIANTS]))
    in_cents = any(_is_shown_in_cents(first(one, "price"), hints) for one in (own, *members))
    variants = [_described(member, hints, in_cents) for member in members]
    described = _described(own, hints, in_cents)
    for variant in variants:
        shared = {key: one for key, one in described["offers"].items() if key != "availability"}
        variant["offers"] = shared | variant["offers"]
    # The amounts as they stand may be in cents.
    rest = {key: one for key, one in state.items() if key not in (*_PRICES, *_EARLIER, "availability")}
    if nodes(state.get("offers")):
        del described["offers"]
    return rest | described | {"hasvariant": variants}


def from_variations(variations: list[Node]) -> list[Node]:
    """The variants that a WooCommerce form holds. Each is addressed by its attributes."""
    members = []
    for one in variations[:MAX_VARIANTS]:
        price, regular = first(one, "display_price"), first(one, "display_regular_price")
        chosen = {key: text_of(value) for own in nodes(one.get("attributes")) for key, value in own.items()}
        offer = {
            "price": price,
            "listprice": regular * (regular != price),
            "availability": _stock(_plain(one)),
        }
        said = {
            "id": first(one, "variation_id"),
            "sku": first(one, "sku"),
            "name": ", ".join(chosen.values()),
            "url": "?" + urlencode(chosen, errors="replace"),
        }
        members.append(_filled(said) | {"offers": _filled(offer)})
    return members


def _plain(node: Node) -> Node:
    return {key.replace("_", ""): value for key, value in node.items()}


def _is_shown_in_cents(text: str, hints: VariantHints) -> bool:
    amount = Decimal(text) if text.isdecimal() and _NUMBER.fullmatch(text) else None
    return amount is not None and amount not in hints.amounts and amount / 100 in hints.amounts


def _described(node: Node, hints: VariantHints, in_cents: bool) -> Node:
    """If the page shows one price to be `in_cents`, all are."""
    if in_cents:
        whole = {key: text for key in (*_PRICES, *_EARLIER) if _NUMBER.fullmatch(text := first(node, key))}
        node = node | {key: f"{Decimal(text) / 100:.2f}" for key, text in whole.items() if text.isdecimal()}
    price, currency = _price(node, _PRICES, hints)
    offer = {
        "price": price,
        "listprice": _price(node, _EARLIER, hints)[0],
        "pricecurrency": currency,
        "availability": _stock(node),
    }
    said = {
        "name": first(node, "name", "title", "productname"),
        "id": first(node, "id"),
        "sku": first(node, "sku"),
        "gtin13": first(node, "gtin13", "gtin", "ean", "ean13", "upc", "barcode"),
        "mpn": first(node, "mpn", "manufacturerpartnumber", "partnumber", "modelnumber"),
        "brand": first(node, "brand", "brandname"),
        "size": first(node, "size"),
        "color": first(node, "color", "colour"),
    }
    return _filled(said) | {"offers": _filled(offer)}


def _filled(node: Node) -> Node:
    return {key: value for key, value in node.items() if value}


def _price(node: Node, keys: tuple[str, ...], hints: VariantHints, depth: int = 0) -> tuple[str, str]:
    """An amount is in minor units if the state says so, or if the page shows it so."""
    currency, digits = first(node, *_CURRENCIES), first(node, *_DIGITS) if depth else ""
    minor = [key for key in node if keys != _EARLIER and _IN_MINOR_UNITS.fullmatch(key)]
    for key in (*keys, *minor):
        if inner := nodes(node.get(key)):
            price, own = (
                _price(_plain(inner[0]), _AMOUNTS, hints, depth + 1) if depth < _MAX_DEPTH else ("", "")
            )
            if price:
                return price, own or currency
        elif _NUMBER.fullmatch(text := first(node, key)):
            amount, divisor = Decimal(text), first(node, "divisor")
            if not text.isdecimal():
                return text, currency
            if re.fullmatch("10{0,4}", divisor):
                amount /= int(divisor)
            elif re.fullmatch("[0-4]", digits) and (key in minor or amount not in hints.amounts):
                amount = amount.scaleb(-int(digits))
            elif (key in minor and currency not in _WITHOUT_CENTS) or _is_shown_in_cents(text, hints):
                amount /= 100
            return f"{amount:f}", currency
        elif any(map(str.isdigit, text)):
            return text, currency
    return "", currency


def _stock(node: Node) -> str:
    inner = (_plain(one) for key in ("availability", "stock", "inventory") for one in nodes(node.get(key)))
    for own in (node, *inner):
        flags = [own[key] for key in _IN_STOCK if isinstance(own.get(key), bool)]
        flags += [not own[key] for key in _SOLD_OUT if isinstance(own.get(key), bool)]
        flags = flags or [own[key] > 0 for key in (*_COUNTS, "instock") if isinstance(own.get(key), int)]
        if flags:
            return "InStock" if all(flags) else "OutOfStock"
        if said := first(
            own, "availability", "stockstatus", "stocklevelstatus", *["status"] * (own is not node)
        ):
            return said
    return ""
