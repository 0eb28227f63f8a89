"""What an offer is known by: the address of its own page, without the parts that change at every visit."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from suchlike.results import Record

_TRACKING = re.compile(r"utm_\w+|ref\w*|spm|scm|\w+clid|qid|sr|\w*sess\w*|sid|click\w*|track\w*|from", re.I)
_NAMING = re.compile(r"\w*(?:id|sku|no|code)|varia\w+|var|v|p|item|product|model|isbn|ean|colou?r|size", re.I)


def places_of(page: list[Record], title: str) -> Iterator[str]:
    """Where the path alone seems to name the page, only the parameters that may name a variant are kept."""
    links = [record.url or "" for record in page]
    paths, whole = Counter(link.partition("?")[0] for link in links), Counter(links)
    namesakes: Counter[str] = Counter()
    for record, link in zip(page, links, strict=True):
        if record.text is None:
            path_is_enough = link == record.source.partition("?")[0]
            yield _cleaned(record.source, _NAMING.fullmatch if path_is_enough else bool)
        elif link and whole[link] == 1:
            path_is_enough = paths[link.partition("?")[0]] == 1 < len(page)
            place = _cleaned(link, _NAMING.fullmatch if path_is_enough else bool)
            yield place if "://" in place else f"{record.site} {place}"
        else:
            namesakes[name := str(record.fields[title])] += 1
            yield f"{record.source} {name} {namesakes[name]}"


def _cleaned(url: str, is_wanted: Callable[[str], object]) -> str:
    path, _, query = url.partition("?")
    named = ((part.partition("=")[0], part) for part in query.split("&"))
    kept = sorted(part for name, part in named if is_wanted(name) and not _TRACKING.fullmatch(name))
    return f"{path}?{'&'.join(kept)}" if kept else path
