"""The seed filter, done by a corpus's index. Its cost is bounded, however many lists hold a name.

Ids are hashes, so the least of them are a fair sample, and the same one for every name.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice, product

from extractor.lists.anchors import MIN_TRUSTED, Anchors
from extractor.lists.findings import MAX_WITNESSES, PageFindings
from extractor.lists.kinds import kind_terms
from extractor.lists.mined import MinedList
from suchlike.jobs.corpus.terms import heading_term, name_term, title_term, unpacked
from suchlike.store.corpora import CorpusIndex, IndexedPage

# So many of a name's lists are looked at: for a seed, and for a trusted name or one of very many seeds.
MAX_POSTINGS, MAX_TRUSTED_POSTINGS = 10_000, 1000
# So many lists are read: with several seeds, with trusted names, under the kind's name, and with a lone seed.
MAX_SEEDED, MAX_TRUSTED, MAX_NAMED, MAX_LONE = 150, 200, 50, 20
# With only a kind, so many are read that its words head.
MAX_DESCRIBED = 500
MAX_PAIRED_SEEDS, MAX_SEEDS = 6, 300
MAX_TITLED_PAGES, MAX_TITLED_LISTS = 20, 1000
# A list's pages are counted up to the first of these, and so many of them are named.
MAX_COUNTED, MAX_NAMED_PAGES = 1000, 20


def by_anchors(index: CorpusIndex, anchors: Anchors, kind: str = "") -> Iterator[PageFindings]:
    terms = defaultdict(list)
    for key, seed in anchors.seeds.items():
        terms[seed].append(name_term(key))
    seeds = dict(islice(terms.items(), MAX_SEEDS))
    limit = MAX_POSTINGS if len(seeds) <= MAX_PAIRED_SEEDS else MAX_TRUSTED_POSTINGS
    postings = {term: index.lists_with([term], limit) for own in seeds.values() for term in own}
    lists_of = {seed: set(chain.from_iterable(map(postings.__getitem__, own))) for seed, own in seeds.items()}
    _look_past_the_limit(index, dict(islice(seeds.items(), MAX_PAIRED_SEEDS)), postings, lists_of, limit)
    held = Counter(chain.from_iterable(lists_of.values()))
    seeded = _most(held, anchors.least)
    ids = seeded[:MAX_SEEDED]
    if kind and len(seeded) > MAX_SEEDED:
        rarest = seeds[min(lists_of, key=lambda seed: len(lists_of[seed]))][0]
        ids += _named(index, kind, [rarest], MAX_NAMED)
    ids += chain.from_iterable(sorted(lists_of.get(seed, ()))[:MAX_LONE] for seed in anchors.alone)
    if trusted := anchors.keys.keys() - anchors.seeds.keys():
        held.update(
            chain.from_iterable(index.lists_with([name_term(key)], MAX_TRUSTED_POSTINGS) for key in trusted)
        )
        taken = set(ids)
        ids += [id_ for id_ in _most(held, MIN_TRUSTED) if id_ not in taken][:MAX_TRUSTED]
    return _findings(index, ids)


def by_kind(index: CorpusIndex, kind: str) -> Iterator[PageFindings]:
    """The lists whose headings, or whose pages' titles, have the kind's words."""
    titled = _first(
        (index.pages_with(list(map(title_term, words)), MAX_TITLED_PAGES) for words in _wordings(kind)),
        MAX_TITLED_PAGES,
    )
    on_titled = (id_ for page in index.pages(titled).values() for id_ in page.list_ids)
    return _findings(index, [*_named(index, kind, [], MAX_DESCRIBED), *islice(on_titled, MAX_TITLED_LISTS)])


def _look_past_the_limit(
    index: CorpusIndex,
    seeds: dict[str, list[bytes]],
    postings: dict[bytes, list[int]],
    lists_of: dict[str, set[int]],
    limit: int,
) -> None:
    """Find which of a rarer seed's lists also hold a seed that has too many to read."""
    for pair in combinations(seeds, 2):
        for one, other in product(*map(seeds.__getitem__, pair)):
            rarer, commoner = sorted(
                (one, other),
                key=lambda term: (len(postings[term]) == limit, -postings[term][-1] if postings[term] else 0),
            )
            if len(postings[commoner]) == limit and postings[rarer]:
                both = index.lists_with([rarer, commoner], limit, postings[rarer][-1] + 1)
                for seed in pair:
                    lists_of[seed].update(both)


def _most(held: Counter[int], least: int) -> list[int]:
    return sorted((id_ for id_, count in held.items() if count >= least), key=lambda id_: (-held[id_], id_))


def _wordings(kind: str) -> list[Sequence[str]]:
    """All the kind's words, and then all but one."""
    words = tuple(dict.fromkeys(chain(*kind_terms(kind))))
    return [words, *(combinations(words, len(words) - 1) if len(words) > 1 else ())] if words else []


def _named(index: CorpusIndex, kind: str, terms: list[bytes], limit: int) -> list[int]:
    found = (index.lists_with([*terms, *map(heading_term, words)], limit) for words in _wordings(kind))
    return _first(found, limit)


def _first(found: Iterable[list[int]], limit: int) -> list[int]:
    return list(dict.fromkeys(chain.from_iterable(found)))[:limit]


def _findings(index: CorpusIndex, ids: list[int]) -> Iterator[PageFindings]:
    """A list is given with the first of its pages on each of a few sites. Its other pages are its copies."""
    lists = index.lists(sorted(set(ids)))
    pages_of = {id_: index.pages_of(id_, MAX_COUNTED) for id_ in lists}
    pages = index.pages({page for own in pages_of.values() for page in own[:MAX_NAMED_PAGES]})
    prints = {id_: json.loads(page.prints) for id_, page in pages.items()}
    found: dict[int, PageFindings] = {}
    for id_, (data, origin) in sorted(lists.items()):
        by_site: dict[str, list[IndexedPage]] = {}
        for page in filter(None, map(pages.get, pages_of[id_][:MAX_NAMED_PAGES])):
            site = page.site if page.site in by_site or len(by_site) < MAX_WITNESSES else next(iter(by_site))
            by_site.setdefault(site, []).append(page)
        mined, unnamed = unpacked(data), max(0, len(pages_of[id_]) - MAX_NAMED_PAGES)
        for first, *others in by_site.values():
            if first.id not in found:
                found[first.id] = PageFindings(
                    first.source, first.site, [], first.title, first.base, prints[first.id]
                )
            found[first.id].lists.append(mined if first.id == origin else _shared(mined))
            named = [(page.source, page.site, prints[page.id]) for page in others]
            found[first.id].copies.append((1 + len(others) + unnamed, named))
            unnamed = 0
    return iter(found.values())


def _shared(mined: MinedList) -> MinedList:
    """Without its links, pictures and outer headings, which are those of another page's copy."""
    inner = [one for one in mined.headings[1:] if one.stop - one.start < len(mined.texts)]
    cells = {label: own for label, own in mined.cells.items() if label != "image"}
    return replace(mined, headings=mined.headings[:1] + inner, links=[], cells=cells)
