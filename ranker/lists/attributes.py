"""What the pages that list an entity say of it, merged."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from urllib.parse import urljoin

from extractor.lists.findings import PageFindings
from extractor.names import fold

MAX_ATTRIBUTES = 50
_ADDRESSES = ("link", "image")
_OTHER_SCHEME = re.compile(r"(?!https?:)[^/?#]*:", re.I)

# For each label, its value and the pages that give it.
Attributes = dict[str, tuple[str, list[str]]]


def gathered(
    pages: Iterable[PageFindings], wanted: Mapping[int, Mapping[str, tuple[int, int]]]
) -> dict[int, Attributes]:
    """`wanted[page][name]` is the name's entity and the page's place among its sources.

    A label takes the value that most sites give, or among equals that of the best source.
    """
    said = defaultdict(list)
    for number, page in enumerate(pages):
        for name, (entity, place) in wanted.get(number, {}).items():
            for label, value in page.details.get(name, {}).items():
                if value := _absolute(value, page) if label in _ADDRESSES else value:
                    said[entity].append((place, label, value, page.site, page.source))
    return {entity: _settled(sorted(claims, key=lambda claim: claim[0])) for entity, claims in said.items()}


def _settled(claims: list[tuple[int, str, str, str, str]]) -> Attributes:
    by_label = defaultdict(list)
    for _, label, *rest in claims:
        by_label[fold(label)].append((label, *rest))
    settled = {}
    for given in list(by_label.values())[:MAX_ATTRIBUTES]:
        votes = Counter(value for value, _ in dict.fromkeys((value, site) for _, value, site, _ in given))
        chosen = votes.most_common(1)[0][0]
        sources = dict.fromkeys(source for _, value, _, source in given if value == chosen)
        settled[given[0][0]] = (chosen, list(sources))
    return settled


def _absolute(address: str, page: PageFindings) -> str:
    """A saved page's links stay as written unless it says its address, or is in its host's folder."""
    with suppress(ValueError):
        if not _OTHER_SCHEME.match(address):
            base = urljoin(_address_of(page), page.base)
            return urljoin(base, address) if "://" in base else address
    return ""


def _address_of(page: PageFindings) -> str:
    if "://" in page.source:
        return page.source
    folders = page.source.replace("\\", "/").split("/")
    hosts = [n for n, folder in enumerate(folders[:-1]) if page.site and folder.lower() == page.site]
    return "https://" + "/".join(folders[hosts[-1] :]) if hosts else ""
