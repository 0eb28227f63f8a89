"""Which pages count as one site: those of one domain, and copies of each other."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from extractor.page import Indices
from ranker.lists.groups import Groups


def owner(site: str, source: str) -> str:
    """The registered domain. Servers without one go by address and port, and a lone file by its path."""
    if "." in site and not site.rpartition(".")[2].isdigit():
        return str(_suffixes().privatesuffix(site) or site)
    return source.split("/")[2] if site and "://" in source else site or source


def independent_sites(marks: Sequence[Sequence[str | int]]) -> Indices:
    """A number for each page. Pages that share a mark, their owner or a fingerprint, get the same."""
    groups, first = Groups(len(marks)), dict[str | int, int]()
    for page, own in enumerate(marks):
        for mark in own:
            groups.join(page, first.setdefault(mark, page))
    return np.unique(groups.labels(), return_inverse=True)[1]


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_encoded_idn=False)
