"""Choosing among proposed groups of records, by features whose weights benchmarks/fit_rows.py fits."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import nlargest
from itertools import chain
from math import log, log1p
from operator import itemgetter
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from extractor.linear import Features, log_odds, models_in
from extractor.page import Indices
from extractor.records.columns import heading_row
from extractor.records.proposals import Spans
from extractor.records.zones import IN_MARGIN, Zones
from extractor.stream import Stream
from extractor.tree import INLINE

WEIGHTS_FILE = Path(__file__).with_name("row_weights.toml")
# Only this many groups are judged, those with the most text, and each by this many of its records.
MAX_GROUPS, SAMPLE = 50, 24
# More letters than this in one record count for no more.
FULL_LETTERS = 400
# An entry of a menu has at most the first number of letters, and surely not the second.
MENU_LETTERS = (25, 60)
# Like elements are as long as each other, within this factor.
LIKE_SIZE = 2
# Links and emphasis are seldom nested deeper than this.
INLINE_DEPTH = 5
_RECORD_NAME = re.compile(r"result|product|item|card|post|article|entry|listing|hit|tile|story|offer")
_MENU_NAME = re.compile(r"nav|menu|filter|facet|refine|foot|categor|tab\b|pagina|dropdown|widget|flyout")
_MAIN_NAME = re.compile(r"result|search|listing|catalog|\bmain\b")
_ASIDE_NAME = re.compile(
    r"nav|menu|flyout|dropdown|footer|header|sidebar|aside|featured|popular|trending|promo"
)
# The elements around a group whose names count.
ANCESTORS = 6


class _Group(NamedTuple):
    spans: Spans
    mass: int
    features: Features


def score(features: Features) -> float:
    return log_odds(features, models_in(WEIGHTS_FILE)["group"])


class RegionScorer:
    """`valued` are the fragments in which a pack's fields were found."""

    def __init__(self, stream: Stream, zones: Zones, valued: list[int]) -> None:
        self._stream, self._zones = stream, zones
        places, size = stream.position_array, len(stream.ends)
        lengths = np.diff(stream.starts) - 1
        lengths[zones.unread()[places]] = 0
        linked = np.array(stream.links, np.bool_)
        counts = {
            "fragments": np.bincount(places, lengths > 0, size),
            "letters": np.bincount(places, lengths, size),
            "link letters": np.bincount(places, lengths * linked, size),
            "values": np.bincount(places[valued], minlength=size),
            "images": stream.tree.named(frozenset(["img", "picture"])),
            "links": stream.tree.named(frozenset(["a"])),
            "headings": stream.tree.named(frozenset(["h1", "h2", "h3", "h4", "h5"])),
            "items": stream.tree.named(frozenset(["li", "tr"])),
        }
        self._sums = {name: np.append(0, np.cumsum(each)).astype(np.int64) for name, each in counts.items()}
        self._table = np.array(list(self._sums.values()))
        tree = stream.tree
        inline, blocks = tree.named(INLINE), tree.owner[places]
        for _ in range(INLINE_DEPTH):
            blocks = np.where(inline[blocks], tree.parent[blocks], blocks)
        # The tag and depth of the block that each fragment is in, as one number.
        self._level = len(stream.page.tag_names)
        self._places: list[int] = (tree.depth[blocks] * self._level + stream.page.symbols[blocks]).tolist()
        self._depths = tree.depth.data

    def features(self, groups: Iterable[Spans]) -> dict[Spans, Features]:
        letters = self._sums["letters"].data
        masses = {
            spans: sum(n if (n := letters[b] - letters[a]) < FULL_LETTERS else FULL_LETTERS for a, b in spans)
            for spans in groups
        }
        largest = nlargest(MAX_GROUPS, masses.items(), key=itemgetter(1))
        kept = [_Group(spans, mass, self._own(spans)) for spans, mass in largest if mass]
        sound = [mass * own["regularity"] ** 2 * own["variety"] for _, mass, own in kept]
        similar = defaultdict[object, set[tuple[int, int]]](set)
        keys = {
            span: self._similarity_key(*span) for span in set(chain.from_iterable(one.spans for one in kept))
        }
        for span, key in keys.items():
            similar[key].add(span)
        best = max(sound, default=0) + 1
        for (spans, mass, own), regular_mass in zip(kept, sound, strict=True):
            own["text_mass"] = log(mass / kept[0].mass)
            usual = median(stop - start for start, stop in spans)
            others = set().union(*(similar[key] for key in {keys[span] for span in spans})) - set(spans)
            missed = sum(usual / LIKE_SIZE <= stop - start <= usual * LIKE_SIZE for start, stop in others)
            own["leaves_out_similar"] = (missed / (missed + len(spans))) ** 0.5
            own["regular_mass"] = regular_mass / best
            own["holds_a_list"] = own["part_of_records"] = own["part_of_a_list"] = own["part_of_a_run"] = 0.0
        _relate(kept)
        return {one.spans: one.features for one in kept}

    def _similarity_key(self, start: int, stop: int) -> object:
        """Equal for like elements in one parent, or in parents of one class."""
        stream, parent = self._stream, self._stream.parents[start]
        if stream.ends[start] != stop:
            return start, stop
        if stream.page.tags[parent] == "tbody":
            parent = stream.parents[parent]
        return stream.classes(parent) or parent, stream.page.tags[start], stream.classes(start)[:1]

    def _shape(self, fragments: range, start: int) -> set[int]:
        """The kinds of block that a record's texts are in, by their depth in it."""
        top = self._depths[start] * self._level
        return {place - top for place in set(self._places[fragments.start : fragments.stop])}

    def _own(self, spans: Spans) -> Features:
        stream, (starts, stops) = (
            self._stream,
            np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2).T,
        )
        each: dict[str, Indices] = dict(
            zip(self._sums, self._table[:, stops] - self._table[:, starts], strict=True)
        )
        letters, total = each["letters"], max(1, int(each["letters"].sum()))
        some = spans[:: len(spans) // SAMPLE + 1]
        sample = [stream.fragments_between(*span) for span in some]
        shapes = [self._shape(own, start) for own, (start, _) in zip(sample, some, strict=True)]
        uses = Counter(chain.from_iterable(shapes))
        usual = {path for path, count in uses.items() if 2 * count > len(shapes)}
        likeness = [len(shape & usual) / max(1, len(shape | usual)) for shape in shapes]
        texts = list(chain.from_iterable(stream.fragments[span.start : span.stop] for span in sample))
        first = spans[len(spans) // 2][0]
        weight = self._zones.weight_in(stream.parents[first])
        names = f"{stream.page.tags[first]} {stream.names(first)} {stream.names(stream.parents[first])}"
        above = [stream.parents[first]]
        while above[-1] and len(above) < ANCESTORS:
            above.append(stream.parents[above[-1]])
        outer = " ".join(
            f"{tag} {stream.names(e)}" for e in above if (tag := stream.page.tags[e]) not in ("body", "html")
        )
        sizes = np.log(stops - starts + 1)
        kinds = Counter(stream.classes(start)[:1] for start, _ in spans)
        bare = (each["images"] == 0) & (each["headings"] == 0) & (each["values"] == 0)
        entries = bare * np.interp(letters, MENU_LETTERS, (1, 0)) * (2 * each["link letters"] > letters)
        reach = int(self._sums["letters"][stops[-1]] - self._sums["letters"][starts[0]])
        fragments = median(each["fragments"].tolist())
        return {
            "count": log(min(len(spans), 30)),
            "only_two": float(len(spans) == 2),
            "page_share": (total / max(1, int(self._sums["letters"][-1]))) ** 0.5,
            "letters": log1p(min(FULL_LETTERS, median(letters.tolist()))),
            "fragments": log1p(min(12, fragments)),
            "one_fragment": float(fragments <= 1),
            "regularity": fmean(likeness),
            "least_regular": min(likeness),
            "uneven_size": float(np.abs(sizes - median(sizes.tolist())).mean()),
            "one_class": max(kinds.values()) / len(spans),
            "one_parent": float(len({stream.parents[start] for start, _ in spans}) == 1),
            "table_rows": float(stream.page.tags[first] == "tr" and fragments > 1),
            "under_headings": float(bool(heading_row(stream, spans[0][0]))),
            "in_main_part": float(bool(_MAIN_NAME.search(outer))),
            "in_side_part": float(bool(_ASIDE_NAME.search(outer))),
            "one_dominates": int(letters.max()) / total,
            "variety": sum(map(len, set(texts))) / max(1, sum(map(len, texts))),
            "parts": log1p(min(6, len(usual))),
            "menu_entries": float(entries.mean()) * (stream.page.tags[first] != "tr"),
            "link_text": int(each["link letters"].sum()) / total,
            "inner_items": log1p(median(each["items"].tolist()) / max(1, len(usual))),
            "linked": np.count_nonzero(each["links"]) / len(spans),
            "pictured": np.count_nonzero(each["images"]) / len(spans),
            "one_heading": np.count_nonzero(each["headings"] == 1) / len(spans),
            "pack_fields": np.count_nonzero(each["values"]) / len(spans),
            "unbroken": total / max(1, reach),
            "several_siblings": float(stream.ends[first] < spans[len(spans) // 2][1]),
            "in_margin": float(weight <= IN_MARGIN),
            "hidden": float(self._zones.is_hidden(sample[len(sample) // 2].start % len(stream))),
            "named_as_record": float(bool(_RECORD_NAME.search(names))),
            "named_as_menu": float(bool(_MENU_NAME.search(names))),
        }


def _relate(groups: list[_Group]) -> None:
    """Give each group the features that come of holding another, or of lying in one."""
    for outer, outer_mass, whole in groups:
        starts, stops = zip(*outer, strict=True)
        for inner, inner_mass, part in groups:
            if inner is outer or inner[0][0] < starts[0] or inner[-1][1] > stops[-1]:
                continue
            share = min(1.0, inner_mass / outer_mass)
            if len(inner) >= 1.8 * len(outer):
                own, name, value = whole, "holds_a_list", share * part["regularity"] ** 2
            elif len(inner) == len(outer):
                runs = whole["several_siblings"] > part["several_siblings"]
                own, name = part, "part_of_a_run" if runs else "part_of_records"
                value = (1 - share) ** 0.5 * whole["regularity"]
            elif len(inner) < len(outer):
                own, name = part, "part_of_a_list"
                value = whole["regularity"] * whole["unbroken"] * whole["one_class"]
            else:
                continue
            if value > own[name] and all(stop <= stops[bisect_right(starts, at) - 1] for at, stop in inner):
                own[name] = value
