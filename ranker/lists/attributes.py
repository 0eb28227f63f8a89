"""What the pages that list an entity say of it, merged."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter
from urllib.parse import urljoin

from extractor.lists.entries import split_aside, translations
from extractor.lists.findings import PageFindings
from extractor.lists.mined import MinedList
from extractor.names import fold
from extractor.page import Indices
from ranker.lists.found_lists import FoundLists
from ranker.lists.graph import MAX_SOURCES
from ranker.lists.ranking import RankedEntity

MAX_ATTRIBUTES = 50
# A link's text may add this many characters, such as a rank or an initial, to its name.
MAX_ADDED = 4

_ADDRESSES = ("link", "image")
_OTHER_SCHEME = re.compile(r"(?!https?:)[^/?#]*:|#?$|option ", re.I)
# The address of a news article has its date.
_DATED = re.compile(r"[/_-]t?(?:19|20)\d\d[/_-]?(?:0[1-9]|1[0-2])(?:[/_-]?[0-3]\d)?[/_.-]")
_folded = lru_cache(1 << 10)(fold)

# For each label, its value and the pages that give it.
Attributes = dict[str, tuple[str, list[str]]]
# For a mined list by the hash of its identity, and an entity: the list's place among the entity's, and its
# entries for the entity, each with its name.
Wanted = Mapping[int, Mapping[int, tuple[int, list[tuple[int, str]]]]]


def wanted_for(found: FoundLists, entity: Indices, rows: Iterable[RankedEntity]) -> Wanted:
    places = defaultdict[int, dict[int, int]](dict)
    for row in rows:
        for place, number in enumerate(row.lists):
            places[number][row.entity] = place
    wanted = defaultdict[int, dict[int, tuple[int, list[tuple[int, str]]]]](dict)
    for number, own in places.items():
        one = found.lists[number]
        if (witness := found.witnesses[one.witness]).has_attributes:
            for entry, spelling, member in zip(
                one.entries, one.spellings, entity[found.key[one.spellings]].tolist(), strict=True
            ):
                if member in own:
                    wanted[witness.identity].setdefault(member, (own[member], []))[1].append(
                        (entry, found.spellings[spelling])
                    )
    return wanted


def gathered(pages: Iterable[PageFindings], wanted: Wanted) -> dict[int, Attributes]:
    """A label takes the value that most sites give, or among equals that of the best source."""
    said = defaultdict(list)
    for page in pages if wanted else ():
        lists = [(mined, own) for mined in page.lists if (own := wanted.get(hash(mined.identity)))]
        # Beside a table of the teams themselves, one of their players says nothing of them.
        leading = {entity for mined, own in lists if mined.leads and mined.cells for entity in own}
        base = _base_of(page)
        for mined, own in lists:
            for entity, (place, entries) in own.items():
                is_beside = mined.structure == "table" and not mined.leads and entity in leading
                for label, value in _said(mined, entries, is_beside):
                    if value := _absolute(value, base) if label in _ADDRESSES else value:
                        said[entity].append((place, label, value, page.site, page.source))
    return {entity: _settled(sorted(claims, key=itemgetter(0))) for entity, claims in said.items()}


def _said(mined: MinedList, entries: list[tuple[int, str]], is_beside: bool) -> Iterator[tuple[str, str]]:
    """A team in several rows heads none of them, so only what they share is its own."""
    first, name = entries[0]
    for label, values in () if is_beside else mined.cells.items():
        if values[first] not in ("", name) and all(
            values[entry] == values[first] for entry, _ in entries[1:]
        ):
            yield label, values[first]
    if mined.links and (link := mined.links[first]) and not _DATED.search(link):
        text = mined.texts[first]
        if len(split_aside(text)[0] or text) <= len(name) + MAX_ADDED or translations([name], [text]):
            yield "link", link


def _settled(claims: list[tuple[int, str, str, str, str]]) -> Attributes:
    by_label = defaultdict(list)
    for _, label, *rest in claims:
        by_label[_folded(label)].append((label, *rest))
    settled = {}
    for given in list(by_label.values())[:MAX_ATTRIBUTES]:
        chosen = given[0][1]
        if len(given) > 2:
            chosen = Counter(
                value for value, _ in dict.fromkeys((value, site) for _, value, site, _ in given)
            ).most_common(1)[0][0]
        sources = dict.fromkeys(source for _, value, _, source in given if value == chosen)
        settled[given[0][0]] = (chosen, list(sources)[:MAX_SOURCES])
    return settled


def _absolute(address: str, base: str) -> str:
    """A saved page's links stay as written unless it says its address, or is in its host's folder."""
    with suppress(ValueError):
        if not _OTHER_SCHEME.match(address):
            if address.startswith(("https://", "http://")) or "://" not in base:
                return address
            return (
                f"{base.partition(':')[0]}:{address}" if address.startswith("//") else urljoin(base, address)
            )
    return ""


def _base_of(page: PageFindings) -> str:
    folders = page.source.replace("\\", "/").split("/")
    hosts = [n for n, folder in enumerate(folders[:-1]) if page.site and folder.lower() == page.site]
    saved = "https://" + "/".join(folders[hosts[-1] :]) if hosts and not page.site.endswith(".zim") else ""
    with suppress(ValueError):
        return urljoin(page.source if "://" in page.source else saved, page.base)
    return ""
