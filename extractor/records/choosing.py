"""Choosing among proposed groups of records, by features whose weights benchmarks/fit_rows.py fits."""

import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain
from math import log, log1p
from pathlib import Path
from statistics import fmean, median

import numpy as np

from extractor.page import Indices
from extractor.records.columns import headings_above
from extractor.records.proposals import Spans, classes_of
from extractor.records.stream import Stream
from extractor.records.zones import IN_MARGIN, Zones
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
Features = dict[str, float]


@cache
def _weights() -> Features:
    return dict(tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))["group"])


def merit(features: Features) -> float:
    return sum(_weights()[name] * value for name, value in features.items())


class Judge:
    """`valued` are the fragments in which a pack's fields were found."""

    def __init__(self, stream: Stream, zones: Zones, valued: list[int]) -> None:
        self._stream, self._zones = stream, zones
        places, size = np.array(stream.positions, np.int64), len(stream.ends)
        lengths = np.diff(stream.starts) - 1
        lengths[[n for n in range(len(stream)) if zones.is_unread(n)]] = 0
        linked = np.array([stream.link(n) is not None for n in range(len(stream))], np.bool_)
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
        tree = stream.tree
        inline, blocks = tree.named(INLINE), tree.owner[places]
        for _ in range(INLINE_DEPTH):
            blocks = np.where(inline[blocks], tree.parent[blocks], blocks)
        # The tag and depth of the block that each fragment is in, as one number.
        self._level = len(stream.page.tag_names)
        self._places = tree.depth[blocks] * self._level + stream.page.symbols[blocks]

    def judged(self, groups: Iterable[Spans]) -> dict[Spans, Features]:
        letters = self._sums["letters"].data
        mass = {
            spans: sum(min(FULL_LETTERS, letters[stop] - letters[start]) for start, stop in spans)
            for spans in groups
        }
        kept = sorted(filter(mass.__getitem__, mass), key=lambda spans: -mass[spans])[:MAX_GROUPS]
        found = {spans: self._own(spans) for spans in kept}
        sound = {spans: mass[spans] * own["regularity"] ** 2 * own["variety"] for spans, own in found.items()}
        kin = defaultdict[object, set[tuple[int, int]]](set)
        families = {span: self._family(*span) for span in set(chain.from_iterable(kept))}
        for span, family in families.items():
            kin[family].add(span)
        best, tables = max(sound.values(), default=0) + 1, {spans: np.array(spans) for spans in kept}
        for spans, own in found.items():
            own["text_mass"] = log(mass[spans] / mass[kept[0]])
            usual = median(stop - start for start, stop in spans)
            others = set().union(*(kin[key] for key in {families[span] for span in spans})) - set(spans)
            missed = sum(usual / LIKE_SIZE <= stop - start <= usual * LIKE_SIZE for start, stop in others)
            own["leaves_out_kin"] = (missed / (missed + len(spans))) ** 0.5
            own["regular_mass"] = sound[spans] / best
            own["holds_a_list"] = own["part_of_records"] = own["part_of_a_list"] = own["part_of_a_run"] = 0.0
        for outer, inner in ((one, other) for one in kept for other in kept if one is not other):
            if inner[0][0] < outer[0][0] or inner[-1][1] > outer[-1][1]:
                continue
            holders = tables[outer][:, 0].searchsorted(tables[inner][:, 0], "right") - 1
            if (tables[outer][holders, 1] < tables[inner][:, 1]).any():
                continue
            share = min(1.0, mass[inner] / mass[outer])
            if len(inner) >= 1.8 * len(outer):
                _raise(found[outer], "holds_a_list", share * found[inner]["regularity"] ** 2)
            elif len(inner) == len(outer):
                runs = found[outer]["several_siblings"] > found[inner]["several_siblings"]
                _raise(
                    found[inner],
                    "part_of_a_run" if runs else "part_of_records",
                    (1 - share) ** 0.5 * found[outer]["regularity"],
                )
            elif len(inner) < len(outer):
                whole = found[outer]
                _raise(
                    found[inner],
                    "part_of_a_list",
                    whole["regularity"] * whole["unbroken"] * whole["one_class"],
                )
        return found

    def _family(self, start: int, stop: int) -> object:
        """Equal for like elements in one parent, or in parents of one class."""
        stream, parent = self._stream, self._stream.parents[start]
        if stream.ends[start] != stop:
            return start, stop
        if stream.page.tags[parent] == "tbody":
            parent = stream.parents[parent]
        return classes_of(stream, parent) or parent, stream.page.tags[start], classes_of(stream, start)[:1]

    def _own(self, spans: Spans) -> Features:
        stream, (starts, stops) = self._stream, np.array(spans).T
        each: dict[str, Indices] = {name: sums[stops] - sums[starts] for name, sums in self._sums.items()}
        letters, total = each["letters"], max(1, int(each["letters"].sum()))
        some = spans[:: len(spans) // SAMPLE + 1]
        sample = [stream.between(*span) for span in some]
        shapes = [
            set((self._places[own.start : own.stop] - stream.tree.depth[start] * self._level).tolist())
            for own, (start, _) in zip(sample, some, strict=True)
        ]
        uses = Counter(chain.from_iterable(shapes))
        usual = {path for path, count in uses.items() if 2 * count > len(shapes)}
        likeness = [len(shape & usual) / max(1, len(shape | usual)) for shape in shapes]
        texts = [text for span in sample for text in stream.fragments[span.start : span.stop]]
        first = spans[len(spans) // 2][0]
        worth = self._zones.worth_in(stream.parents[first])
        names = f"{stream.page.tags[first]} {stream.names(first)} {stream.names(stream.parents[first])}"
        above = [stream.parents[first]]
        while above[-1] and len(above) < ANCESTORS:
            above.append(stream.parents[above[-1]])
        outer = " ".join(
            f"{tag} {stream.names(e)}" for e in above if (tag := stream.page.tags[e]) not in ("body", "html")
        )
        sizes = np.log(stops - starts + 1)
        kinds = Counter(classes_of(stream, start)[:1] for start, _ in spans)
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
            "uneven_size": float(np.abs(sizes - np.median(sizes)).mean()),
            "one_class": max(kinds.values()) / len(spans),
            "one_parent": float(len({stream.parents[start] for start, _ in spans}) == 1),
            "table_rows": float(stream.page.tags[first] == "tr" and fragments > 1),
            "under_headings": float(bool(headings_above(stream, spans[0][0]))),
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
            "in_margin": float(worth <= IN_MARGIN),
            "hidden": float(self._zones.is_hidden(sample[len(sample) // 2].start % len(stream))),
            "named_as_record": float(bool(_RECORD_NAME.search(names))),
            "named_as_menu": float(bool(_MENU_NAME.search(names))),
        }


def _raise(features: Features, name: str, value: float) -> None:
    features[name] = max(features[name], value)
