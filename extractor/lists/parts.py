"""The parts of a mined list: what stands in one container or under one heading, and is marked up alike.

A page does not say which of these is the list that its reader sees, so the ranker is given them all.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from operator import eq, itemgetter, ne
from typing import NamedTuple

from extractor.lists.anchors import Anchors
from extractor.lists.entries import USUAL, fields, forms, names_in, without_clutter
from extractor.lists.mined import MIN_ENTRIES, MinedList
from extractor.names import keys_of

SEPARATOR = " | "
MAX_HEADINGS = 4
# A heading is over a part if it is over this share of it.
NEARLY_ALL = 0.9
# Records with more entries are lists themselves.
MAX_SLOTS = 12
MAX_LEVELS = 8
# A part takes in its records' other fields if this share of it differs both in slot and in link or path.
OTHER_FIELDS = 0.3
# How alike a part's entries are is judged from about this many.
SAMPLE = 40
# This bounds the work on a list with thousands of small parts.
MAX_SPANS = 100

_BAR = re.compile("[|｜]")
_ID = re.compile(r"[a-zA-Z]*\d[a-zA-Z\d]*")
_LAST_ID = re.compile(r"(?:[\w.?-]{0,20}=|[a-z]{0,8}[-_]?)?\d+[a-zA-Z\d]*(?:\.\w+)?(?:[?&]|$)")


class Part(NamedTuple):
    """Its `names` are those of these `entries` of the list, and it is `found_by` what they have in common.

    `divisions` are the headings within it. Where the anchors are marked up alike in some way, other
    entries may differ, and `unlike` has the two greatest shares that do. Its links are `numbered` if
    they differ only in an id.
    """

    entries: Sequence[int]
    names: list[str]
    heading: str
    divisions: list[str]
    found_by: list[str]
    unlike: tuple[float, float]
    is_numbered: bool


def parts_of(mined: MinedList, anchors: Anchors) -> Iterator[Part]:
    """Those that hold enough anchors."""
    hits = anchors.hits(mined)
    if not anchors.suffice(hits.values(), 0):
        return
    found: defaultdict[tuple[int, ...], list[str]] = defaultdict(list)
    labels, at = list(_labels(mined)), list(hits)
    for span in _spans(mined, hits, anchors):
        held = at[bisect_left(at, span.start) : bisect_left(at, span.stop)]
        found[tuple(span)].append(mined.structure)
        for name, label in labels:
            # A column is of one kind, however its cells are marked up.
            if (mined.structure == "table" and name != "repeat") or len(
                set(own := label[span.start : span.stop])
            ) == 1:
                continue
            by_label = defaultdict(list)
            for entry in held:
                by_label[label[entry]].append(hits[entry])
            for value, keys in by_label.items():
                if value is not None and anchors.suffice(keys, 0):
                    found[tuple(compress(span, map(eq, own, repeat(value))))].append(name)
    seeds = {entry for entry, key in hits.items() if key in anchors.seeds}
    is_seeded = len({anchors.seeds[hits[entry]] for entry in seeds}) >= anchors.least
    naming, seen = _Naming(mined, hits, anchors), set[tuple[int, ...]]()
    for entries, found_by in found.items():
        if len(entries) >= MIN_ENTRIES and (named := naming.of(entries)) and tuple(named[0]) not in seen:
            seen.add(tuple(named[0]))
            # A trusted name may be of its record's other field, so the seeds tell what a member looks like.
            guides = seeds.intersection(named[0]) or (seeds if is_seeded else hits.keys() & named[0])
            unlike, is_numbered = _unlike(named[0], sorted(guides), labels)
            if (
                min(unlike.get("repeat", 0), max(unlike.get("link", 0), unlike.get("path", 0)))
                >= OTHER_FIELDS
            ):
                continue
            first, second, *_ = [*sorted(unlike.values(), reverse=True), 0.0, 0.0]
            ways, shares = list(dict.fromkeys([mined.structure, *found_by])), (first, second)
            yield Part(
                *named,
                *headings_of(mined, named[0]),
                ways,
                shares if mined.structure != "table" else (0, 0),
                is_numbered,
            )


def _spans(mined: MinedList, hits: dict[int, str], anchors: Anchors) -> list[range]:
    """The whole list, and its containers and headed sections with enough anchors."""
    at, size = list(hits), len(mined.texts)
    spans = {(0, size): None} | {heading[:2]: None for heading in mined.headings}
    for cuts in _levels(mined):
        spans |= {(cuts.rfind("|", 0, entry + 1), cuts.find("|", entry + 1)): None for entry in at}
    wide = (
        range(start, stop)
        for start, stop in spans
        if stop - start >= MIN_ENTRIES
        and anchors.suffice(map(hits.__getitem__, at[bisect_left(at, start) : bisect_left(at, stop)]), 0)
    )
    return sorted(wide, key=len, reverse=True)[:MAX_SPANS]


def _levels(mined: MinedList) -> Iterator[str]:
    """For each height in the tree, a bar for every entry that starts a container, and one at the end."""
    depths = sorted(set(mined.depths[1:]))
    for level in range(1, min(len(depths), MAX_LEVELS + 1)):
        yield f"|{mined.depths[1:].translate({ord(d): '|-'[n >= level] for n, d in enumerate(depths)})}|"


def _labels(mined: MinedList) -> Iterator[tuple[str, Sequence[object]]]:
    """Ways to tell the entries apart. None is no label."""
    if mined.tags:
        yield "path", mined.tags
    if mined.classes:
        yield "class", list(zip(mined.classes, mined.tags or mined.classes, strict=True))
    if mined.links:
        yield "link", _patterns(mined.links)
    for cuts in _levels(mined):
        sizes = [len(record) + 1 for record in cuts[1:-1].split("|")]
        usual, count = Counter(sizes).most_common(1)[0]
        if len(sizes) >= MIN_ENTRIES and (mined.structure == "table") < usual <= MAX_SLOTS:
            # After the first slot, counting holds only among records of the usual size.
            last = usual if 2 * count > len(sizes) else 1
            yield "repeat", [slot if slot < last else None for size in sizes for slot in range(size)]


def _unlike(
    entries: Sequence[int], guides: list[int], labels: list[tuple[str, Sequence[object]]]
) -> tuple[dict[str, float], bool]:
    unlike, is_numbered = dict[str, float](), False
    sample, held = (part[:: 1 + len(part) // SAMPLE | 1] for part in (entries, guides))
    for name, label in labels:
        anchored = list(map(label.__getitem__, held))
        usual = max(dict.fromkeys(anchored), key=anchored.count)
        if usual is not None and anchored.count(usual) >= NEARLY_ALL * len(held):
            share = 1 - list(map(label.__getitem__, sample)).count(usual) / len(sample)
            unlike[name] = max(unlike.get(name, 0), share)
            is_numbered |= name == "link" and "0" in str(usual) and share < 1 - USUAL
    return unlike, is_numbered


def _patterns(links: list[str]) -> list[str | None]:
    """The folder of each link, without its ids, and whether its last step is an id."""
    steps = [link.rstrip("/").rpartition("/") for link in links]
    folders = {folder: _ID.sub("0", folder) for folder in {step[0] for step in steps}}
    return [
        folders[folder] + "/0" * bool(_LAST_ID.match(last)) if last else None for folder, _, last in steps
    ]


def headings_of(mined: MinedList, entries: Sequence[int]) -> tuple[str, list[str]]:
    """Those over these entries, innermost first, and the others that divide them."""
    over, divisions = dict[str, None](), []
    for start, stop, text in mined.headings:
        if start <= entries[-1] and stop > entries[0]:
            if (held := bisect_left(entries, stop) - bisect_left(entries, start)) >= NEARLY_ALL * len(
                entries
            ):
                over[_as_one(text)] = None
            elif held:
                divisions.append(text)
    return SEPARATOR.join(list(over)[:MAX_HEADINGS]), divisions


def _as_one(heading: str) -> str:
    """A bar of tabs, "Asia | Europe | Africa", is not several headings that are each over the list."""
    return _BAR.sub("/", heading) if len(_BAR.findall(heading)) > 1 else heading


class _Naming:
    """The names of a part are its whole entries, or else the same field of each."""

    def __init__(self, mined: MinedList, hits: dict[int, str], anchors: Anchors) -> None:
        self._texts, self._hits, self._anchors = mined.texts, hits, anchors
        self._names = names_in(mined.texts)
        self._headings = {
            start - 1
            for start, _, text in mined.headings
            if start and mined.texts[start - 1].startswith(text)
        }
        written, named = (keys_of([texts[at] for at in hits]) for texts in (mined.texts, self._names))
        # The entries of which an anchor is only a field, each with its places among the fields.
        self._places: dict[int, list[int]] = {}
        # What stands before and after a seed that only its link names, as in "Module mod_ssl".
        self._affixes: dict[int, tuple[str, str]] = {}
        for (at, key), text, name in zip(hits.items(), written, named, strict=True):
            if key == name:
                continue
            if key == text or key not in keys_of(forms(mined.texts[at])):
                # An anchor is a name as it stands, whatever clutter it looks like, and as its link spells it.
                self._names[at] = mined.texts[at] if key == text else anchors.keys[key]
                before, is_within, after = mined.texts[at].partition(self._names[at])
                if is_within and (before or after):
                    self._affixes[at] = before, after
            else:
                keys = keys_of(fields(mined.texts[at]))
                self._places[at] = [place for place in (0, 1, -1) if len(keys) > 1 and keys[place] == key]

    def of(self, entries: Sequence[int]) -> tuple[Sequence[int], list[str]] | None:
        """The entries that have a name, and their names, if enough of those are anchors."""
        heading = self._headings.intersection(entries) if self._headings else set()
        if entries[0] in heading and len(heading) < (1 - USUAL) * len(entries):
            # Among the names that they are over, headings are none.
            entries = [
                entry
                for entry in entries
                if entry not in heading or self._hits.get(entry) in self._anchors.seeds
            ]
        held = self._hits.keys() & entries
        whole = held - self._places.keys()
        seeds = [self._names[at] for at in whole if self._hits[at] in self._anchors.seeds]
        names = without_clutter(list(map(self._names.__getitem__, entries)), seeds)
        names = self._without_affixes(names, whole)
        keys = [self._hits[at] for at in whole]
        if len(whole) < len(held):
            votes = Counter(place for at in held - whole for place in self._places[at])
            place, count = max(
                sorted(votes.items(), key=lambda vote: vote[0] % 3), key=itemgetter(1), default=(0, 0)
            )
            if count > len(whole):
                parted = list(map(fields, map(self._texts.__getitem__, entries)))
                if count > 2 or sum(len(parts) > 1 for parts in parted) >= USUAL * len(parted):
                    names = [
                        own[place] if len(own) > 1 else name for own, name in zip(parted, names, strict=True)
                    ]
            places = {at: bisect_left(entries, at) for at in held}
            for at in held - whole:
                # Only a number stands beside it.
                if not any(map(str.isalpha, keys_of([names[places[at]]])[0].replace(self._hits[at], ""))):
                    names[places[at]] = next(
                        form for form in forms(self._texts[at]) if keys_of([form]) == [self._hits[at]]
                    )
            keys = keys_of([names[place] for place in places.values()])
        if not all(names):
            entries, names = list(compress(entries, names)), list(filter(None, names))
        size = len(set(names))
        return (entries, names) if size >= MIN_ENTRIES and self._anchors.suffice(keys, size) else None

    def _without_affixes(self, names: list[str], anchored: set[int]) -> list[str]:
        """If all the anchors have the same, and most other names too."""
        affixes = set(map(self._affixes.get, anchored))
        if len(anchored) < 2 or len(affixes) > 1 or not (shared := affixes.pop()):
            return names
        bare = [name.removeprefix(shared[0]).removesuffix(shared[1]) for name in names]
        return bare if sum(map(ne, names, bare)) + len(anchored) >= USUAL * len(names) else names
