"""What the pages that list an entity say of it, merged."""

import re
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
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

# The place of a list among an entity's, a label, its value, and the site, source and base of its page.
_Claim = tuple[int, str, str, tuple[str, str, str]]


class Attributes:
    """Of these rows. A label takes the value that most sites give, or among equals its best source's."""

    def __init__(
        self, found: FoundLists, entity: Indices, rows: Iterable[RankedEntity], pages: Iterable[PageFindings]
    ) -> None:
        self._found, self._entity, self._claims = found, entity, defaultdict[int, list[_Claim]](list)
        # For a mined list by the hash of its identity: a part, an entity, and the part's place, in turn.
        self._wanted = defaultdict[int, "array[int]"](lambda: array("i"))
        for row in rows:
            for place, number in enumerate(row.lists):
                if (witness := found.witnesses[found.lists[number].witness]).has_attributes:
                    self._wanted[witness.identity].extend((number, row.entity, place))
        for page in pages if self._wanted else ():
            self._add(page)

    def of(self, entity: int) -> dict[str, tuple[str, list[str]]]:
        """For each label, its value and the pages that give it."""
        return _settled(sorted(self._claims.get(entity, ()), key=itemgetter(0)))

    def _add(self, page: PageFindings) -> None:
        lists = [(mined, own) for mined in page.lists if (own := self._entries_in(mined))]
        # Beside a table of the teams themselves, one of their players says nothing of them.
        leading = {entity for mined, own in lists if mined.leads and mined.cells for entity in own}
        origin = page.site, page.source, _base_of(page)
        for mined, own in lists:
            cells = _other_cells(mined, [entries[0] for _, entries in own.values()])
            for entity, (place, entries) in own.items():
                is_beside = mined.structure == "table" and not mined.leads and entity in leading
                for label, value in _said(mined, entries, {} if is_beside else cells):
                    self._claims[entity].append((place, label, sys.intern(value), origin))

    def _entries_in(self, mined: MinedList) -> dict[int, tuple[int, list[tuple[int, str]]]]:
        """For each wanted entity, the list's place among its lists, and its entries, each with its name."""
        found, wanted = self._found, self._wanted.get(hash(mined.identity), array("i"))
        places, entries = (
            defaultdict[int, dict[int, int]](dict),
            dict[int, tuple[int, list[tuple[int, str]]]](),
        )
        for number, entity, place in zip(wanted[::3], wanted[1::3], wanted[2::3], strict=True):
            places[number][entity] = place
        for number, own in places.items():
            one = found.lists[number]
            members = self._entity[found.key[one.spellings]].tolist()
            for entry, spelling, member in zip(one.entries, one.spellings, members, strict=True):
                if member in own:
                    entries.setdefault(member, (own[member], []))[1].append(
                        (entry, found.spellings[spelling])
                    )
        return entries


def _other_cells(mined: MinedList, entries: list[tuple[int, str]]) -> dict[str, list[str]]:
    """Without a column that only repeats the names. Kenosha's county may still be Kenosha."""
    return {
        label: values
        for label, values in mined.cells.items()
        if any(values[entry] not in ("", name) for entry, name in entries)
    }


def _said(
    mined: MinedList, entries: list[tuple[int, str]], cells: dict[str, list[str]]
) -> Iterator[tuple[str, str]]:
    """A team in several rows heads none of them, so only what they share is its own."""
    first, name = entries[0]
    for label, values in cells.items():
        if values[first] and all(values[entry] == values[first] for entry, _ in entries[1:]):
            yield label, values[first]
    if mined.links and (link := mined.links[first]) and not _DATED.search(link):
        text = mined.texts[first]
        if len(split_aside(text)[0] or text) <= len(name) + MAX_ADDED or translations([name], [text]):
            yield "link", link


def _settled(claims: list[_Claim]) -> dict[str, tuple[str, list[str]]]:
    by_label = defaultdict(list)
    for _, label, said, (site, source, base) in claims:
        if value := _absolute(said, base) if label in _ADDRESSES else said:
            by_label[_folded(label)].append((label, value, site, source))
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
