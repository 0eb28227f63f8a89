"""Lists of the links whose targets differ only in their ids: /song/17 and /song/203, but not /artist/5."""

import re
from collections.abc import Iterator

import numpy as np

from extractor.lists.paths import parted
from extractor.lists.seeded_page import Entries, SeededPage

_HREF = re.compile(r'\0(?:[^\0]*? href="([^"]*))?')
_ID = re.compile(r"[a-zA-Z]*\d[a-zA-Z\d]*")
_LINK = frozenset("a")


def lists(seeded: SeededPage) -> Iterator[Entries]:
    tree, filled = seeded.tree, seeded.filled
    owners, is_link = tree.owner[filled], tree.named(_LINK)
    links = np.where(is_link[owners], owners, tree.parent[owners])
    # A link's name is its first text.
    links, first = np.unique(links * is_link[links], return_index=True)
    links, members = links[links > 0], filled[first][links > 0]
    anchored = links[np.isin(members, seeded.anchored)].tolist()
    if any(_ID.search(seeded.page.attribute(link, "href")) for link in anchored):
        targets = _HREF.findall("\0" + "\0".join(map(seeded.page.attributes.__getitem__, links.tolist())))
        patterns = _ID.sub("0", "\0".join(targets)).split("\0")
        numbers = {pattern: number for number, pattern in enumerate(set(patterns)) if "0" in pattern}
        labels = np.array([numbers.get(pattern, -1) for pattern in patterns])
        found = parted(seeded, members[labels >= 0], labels[labels >= 0])
        yield from sorted(found, key=lambda entries: entries.positions[0])
