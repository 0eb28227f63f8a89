"""Taking a user's own list, or a shop's feed, into the catalogue."""

import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin

from crawler.urls import host, without_password
from extractor.messages import _, joined
from extractor.records.example.wrapper import is_learnt
from extractor.records.pack import ANY, Pack, pack_of
from suchlike.errors import require
from suchlike.formats.reading.feeds import feed_rows
from suchlike.jobs.catalogue.feed.headings import SHOPIFY, WOOCOMMERCE, Headings, program_of
from suchlike.jobs.catalogue.feed.notation import Notation
from suchlike.jobs.catalogue.feed.offers import PRICES, Faults, Offers
from suchlike.jobs.catalogue.feed.programs import interpreted
from suchlike.jobs.catalogue.feed.staging import Line, by_product
from suchlike.jobs.catalogue.merging import BATCH, merge
from suchlike.jobs.catalogue.packs import checked_pack
from suchlike.results import Imported
from suchlike.store import Store
from suchlike.store.database import batched


def import_file(
    store: Store, path: Path, given: str | os.PathLike[str], shop: str = "", currency: str = ""
) -> Imported:
    """Nothing is stored before the whole file has been read. `shop` and `currency` fill in for its own."""
    values, shop, currency = checked_pack(given), shop.strip(), currency.strip().upper()
    require(values != ANY and not is_learnt(values), "To import, give book, product or a pack file.")
    shop = without_password(shop if "://" in shop or not shop else f"https://{shop}").rstrip("/")
    require(
        not shop or (host(shop) and not re.search(r"[?#\s]", shop)),
        _("{url} is not an http:// or https:// URL.", url=repr(shop)),
    )
    require(re.fullmatch("(?:[A-Z]{3})?", currency), _("A currency is three letters, such as USD or CNY."))
    feed, count, bare = _Feed(pack_of(values), path, shop), 0, 0
    with by_product(feed.lines()) as products:
        saved = min(path.stat().st_mtime, time.time()) if path.is_file() else time.time()
        offers = Offers(feed.pack, feed.notation, feed.faults, saved, currency)
        for some in batched(products, BATCH):
            sightings = [one for lines in some for one in offers.of(lines, has_heads=feed.has_heads)]
            if sightings:
                merge(store, feed.pack, sightings)
            count += len({one.id for one in sightings})
            bare += len({one.id for one in sightings if one.price and not one.currency})
    faults = feed.faults.told()
    require(count, joined([_("{path} has no offer that can be read.", path=path), *faults[:3]]))
    return Imported(count, feed.faults.skipped, faults, sorted(feed.headings.unused), bare)


class _Feed:
    """The first pass over a feed, which learns its program and its notation."""

    def __init__(self, pack: Pack, path: Path, shop: str) -> None:
        self.pack, self._path, self._shop = pack, path, shop
        self.headings, self.notation, self.faults = Headings(pack), Notation(), Faults()

    @property
    def has_heads(self) -> bool:
        return self.headings.program in (SHOPIFY, WOOCOMMERCE)

    def lines(self) -> Iterator[Line]:
        dates, is_first = ["seen", "sale_starts", "sale_ends", *self.pack.of_kind("date")], True
        for row in feed_rows(self._path, self.headings.is_header):
            if row.fault:
                self.faults.skip(row.line, row.fault)
                continue
            if is_first:
                self._begin(list(row.values))
                is_first = False
            if (
                texts := interpreted(self.headings.program, self.headings.texts(row.values), self._shop)
            ) is None:
                continue
            if self._shop and texts.get("url", "").startswith("/"):
                texts["url"] = urljoin(self._shop, texts["url"])
            for role in texts.keys() & dates:
                self.notation.note_date(texts[role])
            for role in texts.keys() & [*PRICES, *self.pack.prices]:
                self.notation.note_price(texts[role])
            yield row.line, texts

    def _begin(self, headings: list[str]) -> None:
        self.headings = Headings(self.pack, program_of(headings))
        has_addresses = any(self.headings.role(heading)[0] == "url" for heading in headings)
        require(
            self._shop or has_addresses or not self.has_heads,
            _(
                "This export has no addresses. Give the shop's with --shop, as in --shop https://shop.example."
            ),
        )
