"""A declared product's offers and variants. One of them gives the product its own price, codes and stock."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import cached_property

from extractor.names import fold
from extractor.records.addresses import named_by, parts_of
from extractor.records.nodes import Node, first, nodes
from extractor.records.values.codes import gtin_of
from extractor.records.values.locales import Locale
from extractor.records.values.money import amounts_in, machine_money
from extractor.stream import Stream

MAX_VARIANTS = 250
# No key of a page's own has capitals.
ADDRESSED = "Addressed"
_OF_A_GROUP = ("name", "brand", "manufacturer", "category", "author", "publisher")
_GTINS = ("gtin13", "gtin", "gtin12", "gtin14", "gtin8")
_FORMER = re.compile("list|strikethrough|msrp|srp|regular", re.I)
_NOT_FOR_ALL = ("validformembertier", "eligiblecustomertype", "referencequantity", "billingduration")
# The last steps of schema.org's availabilities, folded.
_STOCK = dict.fromkeys(["outofstock", "soldout", "discontinued", "reserved"], "OutOfStock") | dict.fromkeys(
    [
        *("instock", "limitedavailability", "onlineonly", "instoreonly"),
        *("preorder", "presale", "backorder", "madetoorder"),
    ],
    "InStock",
)


class VariantHints:
    """What the page and its addresses tell of which variant is meant."""

    def __init__(self, stream: Stream, source: str, canonical: str) -> None:
        self._stream = stream
        # The pages of all variants may give the path of the first as their canonical one.
        self.addresses = parts_of(source), {part for part in parts_of(canonical) if part[0] != "/"}

    @cached_property
    def amounts(self) -> set[Decimal]:
        return {money.amount for money in amounts_in(self._stream.text, self._stream.lower, Locale())}

    @cached_property
    def selected(self) -> set[str]:
        """The texts and values of the chosen options."""
        stream, page = self._stream, self._stream.page
        said = []
        for element in stream.page.by_attribute(" selected", " checked", 'checked="true"', 'pressed="true"'):
            if (
                page.tags[element] in ("option", "input", "button")
                or page.attribute(element, "role") == "radio"
            ):
                said += [
                    page.attribute(element, "value"),
                    stream.inner_text(stream.fragments_in(element)[:1]),
                ]
        return set(map(fold, said)) - {""}


def with_one_offer(product: Node, hints: VariantHints) -> Node:
    """The product as the variant that the address names, or else one whose price is shown, that is
    selected, or that is in stock.

    Its `variants` are those that differ in more than their seller. `ADDRESSED` is set in the first case.
    """
    members = nodes(product.get("hasvariant"))[:MAX_VARIANTS]
    options = [_flat(member, next(iter(_offers(member)), {})) for member in members]
    offers = _offers(product)
    options = options or [_flat(next(iter(nodes(one.get("itemoffered"))), {}), one) for one in offers]
    if not options:
        return {key: value for key, value in product.items() if key != "variants"}
    named = next(filter(None, (named_by(address, options) for address in hints.addresses)), None)
    own = named or (
        options[0] if len(options) == 1 else max(options, key=lambda one: _claim(one, product, hints))
    )
    sku, gtin = first(own, "sku"), first(own, *_GTINS)
    chosen = {"sku": sku, "gtin13": gtin, "mpn": first(own, "mpn"), "listprice": first(own, "listprice")}
    chosen = {key: text for key, text in chosen.items() if text}
    kinds = {_identity(one): _variant(one) for one in (*options, own)}
    if len(kinds) == 1:
        product = chosen | product
    else:
        product = {key: one for key, one in product.items() if not (gtin and key in _GTINS)} | chosen
    if members:
        product = {key: one for key, one in own.items() if key == "brand"} | product
    # A range of prices, or a group's own offer, serves where the variant says nothing.
    general = next(iter(nodes(product.get("offers"))), {}) if members or len(options) == 1 else {}
    offer = own if first(own, "price") else general | own
    currency = first(own, "pricecurrency") or first(
        next(iter(nodes(product.get("offers"))), {}), "pricecurrency"
    )
    variants = list(kinds.values()) if len(kinds) > 1 else []
    product |= {"offers": offer | {"pricecurrency": currency}, "variants": variants}
    return product | {ADDRESSED: bool(named and variants)}


def grouped(declared: list[Node]) -> list[Node | None]:
    """Each node with the products that say `isVariantOf` taken into their group, or None if it was taken.

    A lone one is the page's own product, and has what its group declares.
    """
    families = defaultdict[str, list[int]](list)
    for n, node in enumerate(declared):
        for group in nodes(node.get("isvariantof"))[:1]:
            families[first(group, "@id", "productgroupid", "name") or str(n)].append(n)
    kept: list[Node | None] = list(declared)
    ids = {first(node, "@id"): n for n, node in enumerate(declared)} if families else {}
    for name, places in families.items():
        members = [declared[n] for n in places]
        group = nodes(members[0]["isvariantof"])[0]
        shared = {key: one for key, one in group.items() if key in _OF_A_GROUP}
        # A group that lists its variants is a product by itself.
        lists_them = name in ids and "hasvariant" in group
        for n in (*places, *([ids[name]] if name in ids and not lists_them else [])):
            kept[n] = None
        if len(members) == 1:
            kept[places[0]] = shared | members[0]
        elif not lists_them:
            called = {key: members[0][key] for key in ("@type", "name") if key in members[0]}
            kept[places[0]] = called | shared | {"hasvariant": members}
    return kept


def _offers(product: Node) -> list[Node]:
    outer = nodes(product.get("offers"))[:MAX_VARIANTS]
    return [one for offer in outer for one in nodes(offer.get("offers"))[:MAX_VARIANTS] or [offer]][
        :MAX_VARIANTS
    ]


def _flat(item: Node, offer: Node) -> Node:
    """An item and its offer in one, with the price that everybody pays and the one before it."""
    paid, former = [], []
    specifications = nodes(offer.get("pricespecification"))
    for one in specifications:
        kind = first(one, "pricetype")
        if _FORMER.search(kind):
            former.append(one)
        elif (not kind or "sale" in kind.lower()) and not any(key in one for key in _NOT_FOR_ALL):
            paid.append(one)
    if not paid and not first(offer, "price"):
        # With nothing lower, the regular price, or that of a unit, is the price.
        paid = [one for one in former if "regular" in first(one, "pricetype").lower()]
        paid = paid or [one for one in specifications if "referencequantity" in one and one not in former]
        former = [one for one in former if one not in paid]
    said = {
        "price": first(offer, "price") or first(next(iter(paid), {}), "price"),
        "pricecurrency": first(offer, "pricecurrency")
        or first(next(iter(specifications), {}), "pricecurrency"),
        "listprice": first(next(iter(former), {}), "price"),
        "itemurl": first(item, "url", "@id"),
    }
    return item | offer | {key: text for key, text in said.items() if text} | {"pricespecification": paid}


def _identity(option: Node) -> tuple[str, ...]:
    codes = first(option, "sku"), first(option, *_GTINS)
    if "seller" in option and not _addressed_as(option):
        return codes
    return (*codes, *_names(option), first(option, "@id"))


def _names(option: Node) -> list[str]:
    return [first(option, key) for key in ("name", "size", "color", "id", "url")]


def _variant(option: Node) -> dict[str, str | None]:
    money = machine_money(first(option, "price"), Locale())
    return {
        "sku": first(option, "sku") or None,
        "gtin": gtin_of(first(option, *_GTINS)),
        "current_price": money.value if money and money.amount else None,
        "availability": _STOCK.get(
            fold(re.split("[/:]", first(option, "availability"))[-1].replace("_", ""))
        ),
    }


def _claim(option: Node, product: Node, hints: VariantHints) -> tuple[int, ...]:
    variant = _variant(option)
    sku, price = variant["sku"] or "", variant["current_price"]
    ids = {sku, first(option, "id"), *_addressed_as(option)} - {""}
    names = [*ids, *_names(option), *re.split(r"\s[-–/]\s|, ", first(option, "name")), sku.rpartition("-")[2]]
    return (
        bool(price) and Decimal(price or 0) in hints.amounts,
        # A lone number is as likely to be the quantity.
        sum(len(one) > 2 or not one.isdigit() for one in hints.selected & set(map(fold, names))),
        bool(sku) and sku == first(product, "sku"),
        "used" not in first(option, "itemcondition").lower(),
        bool(price),
        variant["availability"] == "InStock",
    )


def _addressed_as(option: Node) -> list[str]:
    """The values in the query and the fragment of its address."""
    return [value for name, value in parts_of(first(option, "url")) if name != "/"]
