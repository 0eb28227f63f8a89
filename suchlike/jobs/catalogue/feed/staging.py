"""A feed's rows on disk, from which each product's come together, wherever they stood."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter

from crawler.urls import host, normalised
from suchlike.errors import SuchlikeError
from suchlike.jobs.catalogue.feed.headings import Texts

Line = tuple[int, Texts]

_OF_PARENTS = """
UPDATE rows SET product = (SELECT product FROM rows AS own WHERE own.sku = rows.parent ORDER BY line)
WHERE parent IN (SELECT sku FROM rows)
"""


@contextmanager
def by_product(lines: Iterable[Line]) -> Iterator[Iterator[list[Line]]]:
    """All are read before any is given."""
    rows = (
        (
            line,
            _product(line, texts),
            None if "variant" in texts else texts.get("sku"),
            texts.get("parent"),
            json.dumps(texts),
        )
        for line, texts in lines
    )
    try:
        # With no name, it is a temporary file.
        with closing(sqlite3.connect("")) as database:
            database.execute("CREATE TABLE rows (line, product, sku, parent, texts)")
            database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?, ?)", rows)
            database.execute("CREATE INDEX skus ON rows (sku) WHERE sku IS NOT NULL")
            database.execute(_OF_PARENTS)
            ordered = database.execute("SELECT product, line, texts FROM rows ORDER BY product, rowid")
            yield (
                [(line, json.loads(texts)) for _, line, texts in own]
                for _, own in groupby(ordered, itemgetter(0))
            )
    except sqlite3.OperationalError as error:
        raise SuchlikeError(f"Cannot sort the feed in the temporary folder: {error}.") from None


def _product(line: int, texts: Texts) -> str:
    return normalised(url) if host(url := texts.get("url", "")) else f"{line:012}"
