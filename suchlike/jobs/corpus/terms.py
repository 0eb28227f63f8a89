"""How a corpus keeps lists and pages: their ids, their terms and their bytes."""

import hashlib
import struct
import zlib
from collections.abc import Iterable
from functools import lru_cache

from extractor.lists.anchors import keys_in
from extractor.lists.findings import list_from_json
from extractor.lists.kinds import heading_terms
from extractor.lists.mined import MinedList
from suchlike.store.corpora import ID_BYTES
from suchlike.store.serialisation import from_blob, to_blob

# So many of the headings over a whole list are indexed, from the innermost.
MAX_HEADINGS = 2
# This order is part of the store's format.
_FIELDS = (
    "structure",
    "texts",
    "headings",
    "is_furniture",
    "links",
    "cells",
    "depths",
    "tags",
    "classes",
    "leads",
)


def id_of(*texts: str) -> int:
    return int.from_bytes(
        hashlib.blake2b("\0".join(texts).encode(errors="replace"), digest_size=ID_BYTES).digest()
    )


def id_of_list(mined: MinedList) -> int:
    """Its links, pictures and outer headings are not part of it. They differ among its copies, as where a
    menu does not link to the page that it is on.
    """
    cells = ("\1".join([label, *values]) for label, values in mined.cells.items() if label != "image")
    return id_of(mined.identity, *cells)


def packed(mined: MinedList) -> bytes:
    """Its fields' names would be an eighth of the store."""
    return to_blob([getattr(mined, name) for name in _FIELDS])


def unpacked(data: bytes) -> MinedList:
    return list_from_json(dict(zip(_FIELDS, from_blob(data), strict=True)))


def name_term(key: str) -> bytes:
    return _terms([key])


def heading_term(word: str) -> bytes:
    return _terms([f":{word}"])


def title_term(word: str) -> bytes:
    return id_of(f":{word}").to_bytes(ID_BYTES)


def terms_of(mined: MinedList) -> bytes:
    """Of its names and its headings' words. Two may share a term, so what is found is filtered again."""
    keys, outer = keys_in(mined), 0
    for start, stop, text in mined.headings:
        if (outer := outer + (stop - start == len(mined.texts))) <= MAX_HEADINGS:
            keys.update(_marked_terms(text))
    return _terms(keys)


@lru_cache(1 << 12)
def _marked_terms(heading: str) -> list[str]:
    return [f":{word}" for word in heading_terms(heading) if not word.isdigit()]


def _terms(keys: Iterable[str]) -> bytes:
    hashes = sorted(map(zlib.crc32, "\n".join(keys).encode().split(b"\n")))
    return struct.pack(f">{len(hashes)}I", *hashes)
