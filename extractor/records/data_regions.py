"""Finding the records on a page of many: regions are proposed, and `region_scoring` scores them.

The quick proposals come from the repeat miner, over the children of elements that hold a pack's values.
A thorough search adds those of `proposals`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low
from typing import NamedTuple

import numpy as np

from extractor.linear import Features
from extractor.page import Indices
from extractor.records.proposals import MAX_SIBLINGS, Spans, proposed
from extractor.records.region_scoring import RegionScorer, score
from extractor.records.zones import IN_MARGIN, WHEN_HIDDEN, Zones
from extractor.repeats import tandem_repeats
from extractor.stream import Stream

MIN_LETTERS, MAX_LETTERS = 2, 2500
# Records of one list have about as many tags as each other, within this factor.
SIZE_SPREAD = 3.0
# A class marks the records of a list if this share of them has it.
COMMON_CLASS = 0.6
# Blocks from one template start with this many of the same tags, and their sizes are within this factor.
LIKE_START, LIKE_SIZE = 4, 1.5
LARGE_SHARE = 0.2
_COPY = re.compile(r'aria-hidden="true"|class="[^"]*(?:clone|duplicate)')


class Block(NamedTuple):
    """The tags from `start` up to `stop`. `valued` says that a price or labelled value is among them."""

    start: int
    stop: int
    valued: bool
    pictured: bool
    linked: bool


@dataclass(frozen=True)
class DataRegion:
    blocks: list[Block]

    @property
    def spans(self) -> Spans:
        return tuple((block.start, block.stop) for block in self.blocks)

    def weight(self) -> tuple[int, int]:
        valued = [block for block in self.blocks if block.valued]
        signs = sum(1 + block.linked + block.pictured for block in valued)
        return signs, sum(block.stop - block.start for block in valued)


class DataRegions:
    """`valued` are the fragments in which the pack's rules or a price were found. Lists with none of those
    are many and seldom matter, so only a `thorough` search finds them.
    """

    def __init__(self, stream: Stream, valued: list[int], *, thorough: bool) -> None:
        self._stream, self._valued, self._thorough = stream, valued, thorough
        places, size = stream.position_array, len(stream.ends)
        lengths = np.diff(stream.starts) - 1
        lengths[valued] = np.maximum(0, lengths[valued] - 15)
        weights = {
            "fragments": np.bincount(places, minlength=size),
            "letters": np.bincount(places, lengths, size).astype(np.int64),
            "values": np.bincount(places[valued], minlength=size),
            "images": stream.tree.named(frozenset(["img", "picture"])),
            "links": stream.tree.named(frozenset(["a"])),
        }
        self._sums = {name: np.concatenate(([0], np.cumsum(each))) for name, each in weights.items()}
        self.all = [region for region in self._pooled() if len(region.blocks) > 1]

    def main(self, zones: Zones, *, thorough: bool = False) -> DataRegion | None:
        """The list that the page is about, with each of its records once. The quick answer, which only has
        to tell whether there may be a list, is the region with most values outside the margins.
        """
        if not (thorough or self._thorough):
            long = (region for region in self.all if len(region.blocks) > 2)
            standing = (region for region in long if self.standing(region, zones) > IN_MARGIN)
            return max(standing, key=DataRegion.weight, default=None)
        if not (proposals := self.proposals(zones)):
            return None
        return self.region(max(proposals, key=lambda spans: score(proposals[spans])), zones)

    def region(self, spans: Spans, zones: Zones) -> DataRegion:
        return DataRegion(self._blocks(*np.array(self._once(spans, zones)).T))

    def proposals(self, zones: Zones) -> dict[Spans, Features]:
        ends = self._stream.tree.end
        showing = np.flatnonzero(self._count("fragments", np.arange(len(ends)), ends) > 0)
        regions = [*(region.spans for region in self.all), *proposed(self._stream, showing[1:].tolist())]
        return RegionScorer(self._stream, zones, self._valued).features(regions) if regions else {}

    def _once(self, spans: Spans, zones: Zones) -> Spans:
        """Without a carousel's clones and the copies for another size of screen. Rows without links may
        well be equal, so those are copies only if they are hidden.
        """
        stream, page = self._stream, self._stream.page

        def is_aside(span: tuple[int, int]) -> bool:
            marked = any(_COPY.search(page.attributes[e]) for e in (span[0], stream.parents[span[0]]))
            return marked or any(map(zones.is_hidden, stream.fragments_between(*span)[:1]))

        kept, texts, targets = [], set(), set()
        for aside, span in sorted((is_aside(span), span) for span in spans):
            links = frozenset(page.attribute(n, "href") for n in range(*span) if page.tags[n] == "a")
            links = frozenset(link for link in links if link and not link.startswith(("#", "javascript:")))
            text = stream.inner_text(stream.fragments_between(*span))
            copied = (links, text) in texts and (aside or links)
            if not (copied or (aside and links and links in targets)):
                kept.append(span)
                texts.add((links, text))
                targets.update([] if aside else [links])
        return tuple(sorted(kept))

    def standing(self, region: DataRegion, zones: Zones) -> float:
        """What the region's place is worth. One that fills much of the page is in no margin."""
        large = sum(block.stop - block.start for block in region.blocks) > LARGE_SHARE * len(
            self._stream.ends
        )
        weight = zones.weight_in(self._stream.parents[region.blocks[0].start])
        return 1.0 if large and weight > IN_MARGIN * WHEN_HIDDEN else weight

    def regular(self, region: DataRegion) -> list[Block]:
        """The blocks that seem to be from one template: they start alike, and are about as long."""
        symbols = self._stream.page.symbols
        starts = defaultdict(list)
        for block in region.blocks:
            starts[symbols[block.start : block.start + LIKE_START].tobytes()].append(block)
        shapes = Counter(symbols[block.start : block.stop].tobytes() for block in region.blocks)
        regular = []
        for alike in starts.values():
            usual = median_low(block.stop - block.start for block in alike)
            near = [
                block for block in alike if 1 / LIKE_SIZE <= (block.stop - block.start) / usual <= LIKE_SIZE
            ]
            regular += (
                near
                if len(near) > 2
                else [b for b in alike if shapes[symbols[b.start : b.stop].tobytes()] > 1]
            )
        return regular if 2 * len(regular) > len(region.blocks) else []

    def other_records(self) -> Iterator[range]:
        """Where a page about one thing shows others: lists of links with pictures or values."""
        for region in self.all:
            if 2 * sum(map(self._leads_away, region.blocks)) > len(region.blocks):
                yield from (
                    self._stream.fragments_between(block.start, block.stop) for block in self.regular(region)
                )

    def _leads_away(self, block: Block) -> bool:
        """A row of details has links too, but a label comes before them."""
        if not (block.linked and (block.pictured or block.valued)):
            return False
        return (
            block.pictured
            or self._stream.link(self._stream.fragments_between(block.start, block.stop)[0]) is not None
        )

    def _count(self, name: str, starts: Indices, stops: Indices) -> Indices:
        counts: Indices = self._sums[name][stops] - self._sums[name][starts]
        return counts

    def _pooled(self) -> list[DataRegion]:
        """The blocks of all repeats, with the rows of one grid brought together."""
        pools: defaultdict[tuple[int, int, str], dict[int, Block]] = defaultdict(dict)
        paths = self._stream.tree.path
        for unit, blocks in self._repeats():
            classes = [self._stream.classes(block.start) for block in blocks]
            name, count = next(iter(Counter(c for own in classes for c in own).most_common(1)), ("", 0))
            if count < COMMON_CLASS * len(blocks):
                name = ""
            kept = (block for block, own in zip(blocks, classes, strict=True) if not name or name in own)
            pools[int(paths[blocks[0].start]), unit, name].update((block.start, block) for block in kept)
        for (path, unit, name), pool in pools.items():
            if (
                name and unit == 1 and any(block.valued for block in pool.values())
            ):  # the last row of a grid may hold just one
                like = [e for e in np.flatnonzero(paths == np.uint64(path)).tolist() if e not in pool]
                starts = np.array([e for e in like if name in self._stream.classes(e)], np.int64)
                pool.update((b.start, b) for b in self._likely(starts, self._stream.tree.end[starts]) if b)
        return list(map(self._alike, pools.values()))

    def _repeats(self) -> Iterator[tuple[int, list[Block]]]:
        tree = self._stream.tree
        elements = np.flatnonzero(tree.end > np.arange(len(tree.end)))[1:]
        ends, parents = tree.end[elements], tree.parent[elements]
        shows = self._count("fragments", elements, ends) + self._count("images", elements, ends) > 0
        several = self._count("values", parents, tree.end[parents]) > 1
        elements = elements[shows & several][np.argsort(parents[shows & several], kind="stable")]
        ends = tree.end[elements]
        by_tag = (
            tree.parent[elements] * len(self._stream.page.tag_names) + self._stream.page.symbols[elements]
        )
        by_content = 2 * by_tag + (self._count("values", elements, ends) > 0)
        repeats = tandem_repeats(by_tag, 1, MAX_SIBLINGS, 2)
        repeats += [one for one in tandem_repeats(by_content, 1, MAX_SIBLINGS, 3) if one.unit > 1]
        firsts = [range(one.start, one.whole_stop, one.unit) for one in repeats]
        starts = np.array([n for own in firsts for n in own], np.int64)
        lasts = np.array([n + own.step - 1 for own in firsts for n in own], np.int64)
        blocks = iter(self._likely(elements[starts], ends[lasts]))
        for own in firsts:
            if len(found := [block for _ in own if (block := next(blocks))]) > 1:
                yield own.step, found

    def _blocks(self, starts: Indices, stops: Indices) -> list[Block]:
        has = (self._count(name, starts, stops) > 0 for name in ("values", "images", "links"))
        return [Block(*row) for row in zip(*(each.tolist() for each in (starts, stops, *has)), strict=True)]

    def _likely(self, starts: Indices, stops: Indices) -> list[Block | None]:
        """A block for each span that could be a record."""
        fragments, letters = (self._count(name, starts, stops).tolist() for name in ("fragments", "letters"))
        return [
            block
            if MIN_LETTERS <= size <= MAX_LETTERS
            and (block.valued or block.linked)
            and (count > 1 or block.pictured)
            else None
            for block, count, size in zip(self._blocks(starts, stops), fragments, letters, strict=True)
        ]

    def _alike(self, blocks: dict[int, Block]) -> DataRegion:
        """Without the banners and page numbers that stand among the records."""
        usual = median_low([block.stop - block.start for block in blocks.values()] or [1])
        kept, reached = [], 0
        for start, block in sorted(blocks.items()):
            if start >= reached and usual / SIZE_SPREAD <= block.stop - start <= usual * SIZE_SPREAD:
                kept.append(block)
                reached = block.stop
        return DataRegion(kept)
