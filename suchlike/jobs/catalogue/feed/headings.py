"""What each column of a feed is for: its role, which is a pack's field or one of those here."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from extractor.records.pack import Pack

MAX_VALUE = 2000

Texts = dict[str, str]

# What feeds call things, the best first. A pack's own names go before these, and its labels after.
_USUAL = {
    "url": "url link producturl productlink itemurl pageurl deeplink href source 链接 网址 商品链接",
    "seen": "seen lastseen updated updatedat lastupdated scrapedat crawledat timestamp 更新时间 采集时间",
    "title": "name productname producttitle itemname product 标题 名称 商品标题",
    "current_price": "price variantprice 售价 现价 价格",
    "list_price": "compareatprice variantcompareatprice",
    "sale_price": "saleprice 促销价格",
    "regular_price": "regularprice 常规售价",
    "sale_dates": "salepriceeffectivedate",
    "sale_starts": "datesalepricestarts 促销开始日期",
    "sale_ends": "datesalepriceends 促销截止日期",
    "currency": "currencycode 币种 货币",
    "availability": "instock stockstatus 有货",
    "category": "producttype productcategory categories googleproductcategory 分类",
    "brand": "brands",
    "sku": "variantsku",
    "mpn": "googleshoppingmpn googleshoppingmanufacturerpartnumbermpn",
    "condition": "成色 品相 新旧程度 googleshoppingcondition",
    "option 1": "option1value attribute1values color colour",
    "option 2": "option2value attribute2values size",
    "option 3": "option3value attribute3values",
}
_BARCODES = "gtin variantbarcode variantbarcodes barcode barcodes gtinupceanorisbn"
# These mean something only in that program's export.
SHOPIFY = {
    "handle": "handle urlhandle",
    "status": "status",
    "published": "published publishedononlinestore",
    "tracker": "variantinventorytracker inventorytracker",
    "quantity": "variantinventoryqty inventoryquantity",
    "policy": "variantinventorypolicy continuesellingwhenoutofstock",
    "type": "type",
}
WOOCOMMERCE = {"id": "id", "type": "type 类型", "parent": "parent 父级", "published": "published 已发布"}
MERCHANT = {"id": "id"}
_OWN_ROLES = frozenset(
    ["url", "seen", "sale_price", "regular_price", "sale_dates", "sale_starts", "sale_ends"]
)


class Headings:
    """`program` has the roles of the program that wrote the feed. `unused` headings have no role."""

    def __init__(self, pack: Pack, program: Mapping[str, str] = {}) -> None:
        self._pack, self.program, self.unused = pack, program, set[str]()
        usual = {
            role: names
            for role, names in (_USUAL | {pack.identifier or "": _BARCODES}).items()
            if role in pack.fields or role in _OWN_ROLES or role.startswith("option")
        }
        names = [(role, role) for role in pack.fields]
        names += [(name, role) for own in (program, usual) for role in own for name in own[role].split()]
        names += [(name, role) for role, own in pack.fields.items() for name in (*own.labels, *own.metadata)]
        self._roles: dict[str, tuple[str, int]] = {}
        for rank, (name, role) in enumerate(names):
            self._roles.setdefault(_plain(name), (role, rank))

    def role(self, heading: str) -> tuple[str, int]:
        """With its rank, by which the best of several headings for it is told."""
        return self._roles.get(_plain(heading), ("", 0))

    def is_header(self, cells: list[str]) -> bool:
        has_address = any(self.role(cell)[0] == "url" for cell in cells)
        return len(cells) > 1 and (has_address or program_of(cells) in (SHOPIFY, WOOCOMMERCE))

    def texts(self, values: Mapping[str, object]) -> Texts:
        texts: Texts = {}
        for heading in sorted(values, key=self.role):
            if not (role := self.role(heading)[0]):
                self.unused.update([heading] * (bool(heading) and len(self.unused) < MAX_VALUE))
                continue
            parts = value if isinstance(value := values[heading], list) else [value]
            separator = self._pack.fields[role].type.separator if role in self._pack.fields else ""
            text = (separator or "; ").join(str(part) for part in parts if isinstance(part, str | bool))
            # Exports put an apostrophe before what a spreadsheet would take for a number or a formula.
            if text := re.sub(r"^'(?=[\d=+@-])(?!\d\ds\b)", "", " ".join(text.split())):
                texts.setdefault(role, text[:MAX_VALUE])
        return texts


def program_of(headings: Iterable[str]) -> Mapping[str, str]:
    """The roles of the program whose export has these headings."""
    names = set(map(_plain, headings))

    def has(roles: Mapping[str, str], *wanted: str) -> bool:
        return all(names.intersection(roles[role].split()) for role in wanted)

    if has(SHOPIFY, "handle") and "title" in names:
        return SHOPIFY
    if has(_USUAL, "regular_price", "title") and (has(WOOCOMMERCE, "type") or not has(_USUAL, "url")):
        return WOOCOMMERCE
    return MERCHANT if {"id", "link", "price"} <= names else {}


@lru_cache(1 << 12)
def _plain(heading: str) -> str:
    """Google's templates may give an attribute's own name in brackets, after a translation."""
    named = re.search(r"\[([a-z_]+)\]\s*$", heading := heading[:200].casefold())
    return re.sub(r"[\W_]+", "", named[1] if named else heading.removeprefix("g:"))
