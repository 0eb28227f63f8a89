"""What the record around a text says of it: labelled values, such as "Rating: 9.6", and its picture."""

import re
from collections import defaultdict
from functools import cached_property

import numpy as np

from extractor.page import Indices, Mask
from extractor.texts import COLON, Texts

MAX_RECORD_TEXTS, MAX_PICTURED_TEXTS = 40, 14
MAX_VALUE_LENGTH = 200
MAX_CLIMB = 8
# A headline has a colon too, but only a label recurs, in this share of a list's records.
MIN_USES, THROUGHOUT = 3, 0.5
MAX_LABELS = 30

_LABELLED = re.compile(r"([^\W\d][^:：]{0,24})[:：](?!//)")


class Records:
    """A value's record is the largest element around it that holds no other with its label."""

    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._values: dict[str, tuple[Indices, Indices, Indices, Indices]] = {}
        colons, uses = np.flatnonzero(texts.marks & COLON), defaultdict(list)
        colons = colons[texts.size(colons, colons + 1) <= MAX_VALUE_LENGTH]
        for position, text in zip(colons.tolist(), texts.between(colons, colons + 1), strict=True):
            if label := _LABELLED.match(text):
                uses[label[1].strip()].append((position, label.end() == len(text)))
        labelled = np.array(sorted(position for own in uses.values() for position, _ in own), np.int64)
        for name, own in [pair for pair in uses.items() if len(pair[1]) >= MIN_USES][:MAX_LABELS]:
            positions, is_alone = map(np.array, zip(*own, strict=True))
            self._add(name, positions, self._value_stops(positions, is_alone, labelled), MAX_RECORD_TEXTS)
        if len(pictures := np.flatnonzero(texts.tree.named(("img",)))) >= MIN_USES:
            self._add("image", pictures, pictures, MAX_PICTURED_TEXTS)

    def of(self, positions: Indices, lists: Indices, is_wanted: Mask) -> dict[int, dict[str, list[str]]]:
        """For each list, the values for its texts, which are at these positions, where those are wanted."""
        found: defaultdict[int, dict[str, list[str]]] = defaultdict(dict)
        sizes = np.bincount(lists)
        edges = np.append(0, np.cumsum(sizes))
        for label, (starts, stops, firsts, lasts) in self._values.items():
            record = starts.searchsorted(positions, "right") - 1
            is_value = (
                (firsts[record] <= positions)
                & (positions < lasts[record])
                & (
                    firsts[record]
                    != self._texts.words[
                        np.minimum(self._texts.words.searchsorted(starts[record]), len(self._texts.words) - 1)
                    ]
                )
            )
            has = (record >= 0) & (positions < stops[record]) & ~is_value & is_wanted
            for number in np.flatnonzero(
                np.bincount(lists, has) >= np.maximum(MIN_USES, THROUGHOUT * sizes)
            ).tolist():
                part = slice(edges[number], edges[number + 1])
                used = np.unique(record[part][has[part]])
                if len(used) >= MIN_USES:
                    values = dict(
                        zip(used.tolist(), self._read(label, firsts[used], lasts[used]), strict=True)
                    )
                    found[number][label] = [
                        values.get(n, "") for n in np.where(has[part], record[part], -1).tolist()
                    ]
        return found

    def _read(self, label: str, firsts: Indices, lasts: Indices) -> list[str]:
        if firsts[0] == lasts[0]:
            return [self._addresses.get(picture, "") for picture in firsts.tolist()]
        return [
            text[len(label) :].lstrip(" :：")[:MAX_VALUE_LENGTH]
            for text in self._texts.between(firsts, lasts)
        ]

    @cached_property
    def _addresses(self) -> dict[int, str]:
        """Of the pictures. One that a script loads has its address in another attribute."""
        page, (tags, values) = self._texts.page, self._texts.page.values("src")
        found = {
            tag: value.strip()
            for tag, value in zip(tags.tolist(), values, strict=True)
            if not value.startswith("data:")
        }
        for tag in page.by_attribute(" data-src=", " data-original="):
            found[tag] = page.attribute(tag, "data-src") or page.attribute(tag, "data-original")
        return found

    def _value_stops(self, positions: Indices, is_alone: np.ndarray, labelled: Indices) -> Indices:
        """A value goes to the next label or the end of its line, which is the next if the label is alone."""
        texts, words = self._texts, np.append(self._texts.words, len(self._texts.line) - 1)
        first = np.where(
            is_alone, words[words.searchsorted(positions, "right").clip(max=len(words) - 1)], positions
        )
        following = np.append(labelled, len(texts.line))[labelled.searchsorted(positions, "right")]
        stops: Indices = np.minimum(texts.line.searchsorted(texts.line[first], "right"), following)
        return stops

    def _add(self, label: str, firsts: Indices, lasts: Indices, most: int) -> None:
        tree, words = self._texts.tree, self._texts.words
        before, after = np.append(-1, firsts[:-1]), np.append(firsts[1:], len(tree.end))
        starts, stops, around = firsts, firsts, tree.owner[firsts]
        for _ in range(MAX_CLIMB):
            fits = (around > before) & (tree.end[around] <= after)
            fits &= words.searchsorted(tree.end[around]) - words.searchsorted(around) <= most
            starts, stops = np.where(fits, around, starts), np.where(fits, tree.end[around], stops)
            around = tree.parent[around]
        self._values[label] = starts, stops, firsts, lasts
