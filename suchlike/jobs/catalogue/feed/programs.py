"""What a row means in Shopify's, WooCommerce's and Google Merchant Center's files."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from suchlike.jobs.catalogue.feed.headings import SHOPIFY, WOOCOMMERCE, Texts

_NO = frozenset(["false", "falsch", "faux", "falso", "no", "0"])
_BETWEEN_CATEGORIES = re.compile(r"(?<!\\), ?")


def interpreted(program: Mapping[str, str], texts: Texts, shop: str) -> Texts | None:
    """With its `url`, and `hidden` if the shop does not show it. None for a row that only adds a picture.

    A variant's `parent` is the SKU of its product, and a product that only heads its variants is a `head`.
    """
    if texts.get("category", "").isdecimal():
        del texts["category"]
    if program is SHOPIFY:
        return _of_shopify(texts, shop)
    if program is WOOCOMMERCE:
        return _of_woocommerce(texts, shop)
    return {"sku": texts["id"]} | texts if "id" in texts else texts


def _of_shopify(texts: Texts, shop: str) -> Texts | None:
    """Only a product's first row says what it is. Every variant's has its handle."""
    if texts.keys() <= {"handle"}:
        return None
    if shop and "handle" in texts:
        texts.setdefault("url", f"{shop}/products/{quote(texts['handle'])}")
    if texts.get("status", "").lower() in ("draft", "archived") or texts.get("published", "").lower() in _NO:
        texts["hidden"] = "yes"
    if texts.get("option 1") == "Default Title":
        del texts["option 1"]
    if texts.get("category", "Uncategorized") == "Uncategorized":
        texts["category"] = texts.get("type", "")
    # A shop with several locations exports no quantities.
    if "tracker" not in texts or texts.get("policy", "").lower() in ("continue", "true"):
        texts["availability"] = "InStock" * ("policy" in texts)
    elif re.fullmatch(r"-?\d{1,12}", quantity := texts.get("quantity", "")):
        texts["availability"] = "InStock" if int(quantity) > 0 else "OutOfStock"
    return {role: text for role, text in texts.items() if text}


def _of_woocommerce(texts: Texts, shop: str) -> Texts:
    """The export has no addresses, but WordPress leads from /?p=ID to a product's page."""
    types, parent = texts.get("type", "").lower().replace(",", " ").split(), texts.pop("parent", "")
    number = texts.get("id", "")
    if "variation" in types:
        # Its name is its product's with its options, which may be all that the file has of that.
        texts |= {"parent": parent, "variant": "yes"}
        number = parent.removeprefix("id:") if parent.startswith("id:") else number
    if shop and (number or "title" in texts):
        slug = "-".join(re.findall(r"\w+", texts.get("title", "").lower().replace("'", "")))
        texts.setdefault("url", f"{shop}/?p={quote(number)}" if number else f"{shop}/product/{quote(slug)}/")
    if texts.get("published", "1").lower() not in ("1", "true"):
        texts["hidden"] = "yes"
    if "variable" in types:
        texts["head"] = "yes"
    paths = _BETWEEN_CATEGORIES.split(texts.get("category", ""))
    texts["category"] = max(paths, key=lambda path: path.count(">")).replace("\\,", ",")
    return {role: text for role, text in texts.items() if text and text != "Uncategorized"}
