"""Which of a shop's addresses are translations of the pages that are read."""

from collections import Counter
from collections.abc import Collection
from urllib.parse import urljoin, urlsplit

from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.shop.products import ShopPage


def language_of(start: ShopPage) -> str:
    """The prefix of the start page's address or, if most of its links have one, the likeliest of theirs."""
    if own := address_parts(start.url).language:
        return own
    linked = Counter(address_parts(url).language for url in start.navigation.pages if address_parts(url).path)
    linked = linked or Counter(address_parts(url).language for url in start.navigation.pages)
    said = start.navigation.language or "en"
    return max(sorted(linked), key=lambda one: (linked[one], not one, one.startswith(said)), default="")


def translations(
    start: ShopPage, pages: list[ShopPage], links: Collection[str]
) -> tuple[set[str], list[str]]:
    """The prefixes of other languages, and the pages to ask for where that is not yet clear.

    /it/ may be Italian or the computer department. It is a language if the shop's own has a prefix too, or
    if it repeats the shop's addresses, but never if the shop's cards lead there. Failing that, its first
    page is asked for, and says so itself.
    """
    ours = language_of(start)
    places = [address_parts(url) for url in links]
    own = {one.neutral for one in places if one.language == ours and one.path}
    led_to = {
        address_parts(one.url).language for one in pages if address_parts(one.entry.source).language == ours
    }
    own_pages = (page for page in pages if address_parts(page.url).language == ours)
    led_to |= {address_parts(card.url).language for page in own_pages for card in page.cards if card.url}
    others = {one.language for one in places} - {ours, "", *led_to}
    sure = (
        others if ours else {one.language for one in places if one.language in others and one.neutral in own}
    )
    roots = {address_parts(page.entry.source).language: page for page in pages if _is_root(page.entry.source)}
    said = start.navigation.language
    departments = {one for one, page in roots.items() if said and page.navigation.language == said} - sure
    # The shop's first language often has no prefix.
    unprefixed = (page.navigation.language for page in pages if not address_parts(page.url).language)
    first = {""} if ours and said and any(one not in ("", said) for one in unprefixed) else set()
    examples = {address_parts(url).language: url for url in sorted(links, reverse=True)}
    return (others - departments) | first, [
        _root(examples[one]) for one in sorted(others - sure - roots.keys())
    ]


def _is_root(url: str) -> bool:
    return not address_parts(url).path


def _root(url: str) -> str:
    return url if _is_root(url) else urljoin(url, f"/{urlsplit(url).path.split('/')[1]}/")
