"""A page's records as sightings for the catalogue. An offer is known by the address of its own page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from crawler.urls import host, normalised
from extractor.phrases import lowered
from extractor.records.pack import Pack
from extractor.records.values.locales import Locale
from extractor.records.values.money import amounts_in
from ranker.records.sightings import Sighting
from suchlike.jobs.catalogue.offers import address_of
from suchlike.jobs.extract.reading import PageRecords
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.results import Record
from suchlike.store.serialisation import digest

# "From $5", "$5 - $9" and 5元起 are the price of whichever variant is cheapest.
_LOWEST = re.compile(
    r"\b(?:from|starting at|ab|dès|à partir de|desde|da|vanaf)\W+\w{0,3}\s?\d|\d\s?元?起|"
    r"\d\s?[-–~]\s?[$€£¥￥]\s?\d|\d\s?€\s?[-–]\s?\d",
    re.I,
)


def listing_of(pack: Pack, url: str) -> str:
    """The same for all pages of a list."""
    return digest(pack.name, address_parts(url).listing) if host(url) else address_of(pack.name, url)


def claims_of(pack: Pack, page: PageRecords) -> Iterator[set[str]]:
    """For each record, the addresses by which its sighting may meet another's. It needs no chosen values."""
    for draft in page.drafts:
        link = normalised(draft.url or "")
        if draft.text is None:
            yield {address_of(pack.name, url) for url in {page.source, page.asked, *[link] * ("://" in link)}}
        elif link:
            yield {_linked(pack, page.site, link)}


def _linked(pack: Pack, site: str, link: str) -> str:
    return address_of(pack.name, link if "://" in link else f"{site} {link}")


def addresses_of(pack: Pack, records: Sequence[Record]) -> Iterator[str]:
    """For the records of one page. A card without a link of its own goes by its list and its title.

    Namesakes are numbered in the order of the words after their title, which a new order of the list
    leaves alone.
    """
    links = Counter(normalised(record.url or "") for record in records)
    namesakes: Counter[str] = Counter()
    addresses = {}
    for at, record in sorted(enumerate(records), key=lambda pair: _after_title(pack, pair[1])):
        if record.text is None:
            addresses[at] = address_of(pack.name, record.source)
        elif (link := normalised(record.url or "")) and links[link] == 1:
            addresses[at] = _linked(pack, record.site, link)
        else:
            namesakes[name := str(record.fields[pack.title])] += 1
            addresses[at] = digest(pack.name, f"{normalised(record.source)} {name} {namesakes[name]}")
    return (addresses[at] for at in range(len(records)))


def _after_title(pack: Pack, record: Record) -> str:
    """Without its prices, which change."""
    text = (record.text or "").partition(str(record.fields[pack.title]))[2]
    for money in reversed(list(amounts_in(text, lowered(text), Locale()))):
        text = text[: money.start] + text[money.stop :]
    return text


def sightings_of(pack: Pack, records: list[Record], asked: str, seen: float) -> Iterator[Sighting]:
    """`asked` is the URL that led to the records' page."""
    paid = [name for name in pack.prices if name != pack.laid_out_as("struck")]
    for record, address in zip(records, addresses_of(pack, records), strict=True):
        is_own = record.text is None
        addresses = list(dict.fromkeys([address, address_of(pack.name, asked)])) if is_own else [address]
        canonical = (
            address_of(pack.name, record.url) if is_own and record.url and "://" in record.url else None
        )
        # What a list leaves unsaid must not overrule what the offer's own page said.
        unsaid = {name for name, one in record.evidence.items() if record.text and one.stage == "assumed"}
        fields = {name: value for name, value in record.fields.items() if value and name not in unsaid}
        price, currency = (
            next((str(fields[name]) for name in names if name in fields), None)
            for names in (paid, pack.of_kind("currency"))
        )
        yield Sighting(
            id=addresses[0],
            site=record.site,
            source=record.source,
            url=record.url,
            listed=record.text is not None,
            seen=seen,
            fields=fields,
            confidence={name: record.evidence[name].confidence for name in fields},
            price=price,
            currency=currency if price else None,
            page=address_of(pack.name, record.source),
            asked=address_of(pack.name, asked),
            addresses=addresses,
            canonical=canonical,
            listing=None if is_own else listing_of(pack, record.source),
            history=[(seen, price, currency)] if price else [],
            since=seen,
            is_lowest=bool(_LOWEST.search(record.text or "")),
        )
