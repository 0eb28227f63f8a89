"""One page and some seeds in, the lists that hold a seed out."""

from collections.abc import Collection

from extractor.lists.findings import NameList
from extractor.lists.parallel import parallel_slots
from extractor.names import clean, fold, tidy
from extractor.page import Page


def mine_as_published(page: Page, seeds: Collection[str]) -> list[NameList]:
    """The paper's structures and candidates. `seeds` are folded."""
    positions = [position for position, key in enumerate(page.keys) if key in seeds]
    if not positions:
        return []
    return [
        NameList([tidy(page.texts[position]) for position in slot if page.keys[position]])
        for slot in parallel_slots(page, positions, as_published=True)
    ]


def mine(page: Page, seeds: Collection[str]) -> list[NameList]:
    """As the paper, but with units from one tag up, and with cleaned names."""

    def name_at(position: int) -> str:
        return tidy(page.texts[position]) if page.keys[position] in seeds else clean(page.texts[position])

    positions = [
        position
        for position, key in enumerate(page.keys)
        if key and any(seed in key for seed in seeds) and fold(name_at(position)) in seeds
    ]
    if not positions:
        return []
    return [
        NameList(list(filter(None, map(name_at, slot))))
        for slot in parallel_slots(page, positions, as_published=False)
    ]
