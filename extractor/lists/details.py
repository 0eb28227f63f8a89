"""What else a list says of each name: the other slots of its record, and other names for it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from extractor.lists.entries import fields, split_aside
from extractor.lists.seeded_page import Entries, SeededPage
from extractor.names import has_han, tidy

MAX_RECORD_TEXTS = 40
MAX_LABEL_LENGTH = 24
MAX_VALUE_LENGTH = 200
MAX_CLIMB = 8
# A link's text may add this many characters, such as a rank or an initial, to its name.
MAX_ADDED = 4
# A headline has a colon too, but only a label is in this share of a list's records.
THROUGHOUT = 0.5

_LABELLED = re.compile(rf"([^\W\d][^:：]{{0,{MAX_LABEL_LENGTH}}})[:：](?!//)\s*(.*)")
_NO_TARGET = re.compile(r"#?$|javascript:", re.I)
# The address of a news article has its date.
_DATED = re.compile(r"[/_-]t?(?:19|20)\d\d[/_-]?(?:0[1-9]|1[0-2])(?:[/_-]?[0-3]\d)?[/_.-]")
_LINKS, _IMAGES = frozenset(["a", "option"]), frozenset(["img"])


class DetailRecord(NamedTuple):
    """The texts around a name that belong to it alone, in the page's `number`th list. 0 is no element."""

    position: int
    start: int
    stop: int
    link: int
    image: int
    number: int


class Details:
    """Collects a page's lists, and then reads each name's record once."""

    def __init__(self, seeded: SeededPage) -> None:
        self._seeded = seeded
        self._lists: list[tuple[int, list[str], Sequence[int]]] = []
        self._values: dict[int, Mapping[str, str]] = {}
        self._name_at: dict[int, str] = {}
        self._translations: dict[tuple[str, str], None] = {}

    def add(self, names: list[str], entries: Entries, anchors_held: int) -> None:
        if entries.positions:
            self._lists.append((anchors_held, names, entries.positions))
            self._values.update(zip(entries.positions, entries.values, strict=False))
        # "联想 (Lenovo)" and "奥迪 Audi", if the list gives most of its names in two scripts.
        if has_han(names[0] + names[-1]) and not "".join(entries.texts[:9]).isalpha():
            pairs = [pair for pair in map(_in_two_scripts, names, entries.texts) if pair]
            # A list of models, unlike one of brands, gives a brand again and again.
            if len(names) / 2 < len(dict(pairs)) >= 0.9 * len(pairs):
                self._translations.update(dict.fromkeys(pairs))

    def read(self) -> tuple[dict[str, dict[str, str]], list[tuple[str, str]], list[tuple[str, str]]]:
        """The attributes, the targets and the translations."""
        details: dict[str, dict[str, str]] = {}
        targets: dict[tuple[str, str], None] = {}
        first: dict[str, int] = {}
        records = sorted(self._records(), key=lambda record: -record.number)
        said = [{} if one.position in self._values else dict(self._labelled(one)) for one in records]
        sizes = Counter(record.number for record in records)
        uses = Counter(
            (one.number, label) for one, found in zip(records, said, strict=True) for label in found
        )
        rows = Counter((record.number, self._name_at[record.position]) for record in records)
        for record, labelled in zip(records, said, strict=True):
            name, least = self._name_at[record.position], max(2, THROUGHOUT * sizes[record.number])
            found = {label: value for label, value in labelled.items() if uses[record.number, label] >= least}
            found.update(self._values.get(record.position, {}))
            if target := self._target(record.link):
                targets[name, target] = None
                if self._is_own_link(record, name, target):
                    found["link"] = target
            if record.image and (address := self._image(record.image)):
                found["image"] = address
            # A team in several rows heads none of them.
            if rows[record.number, name] > 1:
                if first.setdefault(name, record.number) != record.number:
                    continue
                earlier = details.get(name, found)
                details[name] = {
                    label: value for label, value in found.items() if earlier.get(label) == value
                }
            elif found:
                first.setdefault(name, record.number)
                details[name] = found | details.get(name, {})
        return {name: own for name, own in details.items() if own}, list(targets), list(self._translations)

    def _is_own_link(self, record: DetailRecord, name: str, target: str) -> bool:
        """Not if it leads to a news article, or from a headline of which the name is a part."""
        page = self._seeded.page
        if page.tags[record.link] != "a" or _DATED.search(target):
            return False
        text = page.texts[record.position]
        return (
            name == text
            or len(split_aside(text)[0] or text.strip()) <= len(name) + MAX_ADDED
            or bool(_in_two_scripts(name, text))
        )

    def _records(self) -> Iterator[DetailRecord]:
        """A name's record is the largest element that holds neither of its neighbours in its best list."""
        if not self._lists:
            return
        tree, size = self._seeded.tree, len(self._seeded.page.tags)
        name_at, numbers = self._name_at, np.zeros(size, np.int64)
        before, after = np.full(size, -1), np.full(size, size)
        ranked = sorted(self._lists, key=lambda held: (held[0], -len(held[1])))
        for number, (_, names, positions) in enumerate(ranked):
            name_at.update(zip(positions, names, strict=True))
            at = np.array(positions)
            numbers[at] = number
            before[at], after[at] = np.append(-1, at[:-1]), np.append(at[1:], size)
        here = np.array(sorted(position for position, name in name_at.items() if name), np.int64)
        starts, stops, links, around = here, here + 1, np.zeros_like(here), tree.owner[here]
        is_link = tree.named(_LINKS)
        for _ in range(MAX_CLIMB):
            fits = (around > before[here]) & (tree.end[around] <= after[here])
            starts, stops = np.where(fits, around, starts), np.where(fits, tree.end[around], stops)
            links = np.where(fits & (links == 0) & is_link[around], around, links)
            around = tree.parent[around]
        pictures = np.append(np.flatnonzero(tree.named(_IMAGES)), size)
        images = pictures[pictures.searchsorted(starts)]
        columns = (here, starts, stops, links, images * (images < stops), numbers[here])
        yield from map(DetailRecord, *(column.tolist() for column in columns))

    def _labelled(self, record: DetailRecord) -> Iterator[tuple[str, str]]:
        page, tree = self._seeded.page, self._seeded.tree
        position, start, stop = record[:3]
        if 4 < stop - start <= 10 * MAX_RECORD_TEXTS and ":" in "".join(page.keys[start:stop]):
            texts = [at for at in range(start, stop) if page.keys[at]][:MAX_RECORD_TEXTS]
            labels = [
                (n, match)
                for n, at in enumerate(texts)
                if (match := _LABELLED.fullmatch(tidy(page.texts[at])))
            ]
            ends = [*(number for number, _ in labels), len(texts)][1:]
            for (number, label), following in zip(labels, ends, strict=True):
                rest = texts[number + 1 : following]
                line = [
                    at for at in rest if tree.line[at] == tree.line[texts[number] if label[2] else rest[0]]
                ]
                value = tidy(" ".join([label[2], *(page.texts[at] for at in line)]))
                if value and position not in (texts[number], *line):
                    yield label[1].strip(), value[:MAX_VALUE_LENGTH]

    def _target(self, link: int) -> str:
        page = self._seeded.page
        if not link:
            return ""
        if page.tags[link] == "option":
            return f"option {value}" if (value := page.attribute(link, "value")) else ""
        target = page.attribute(link, "href")
        return "" if _NO_TARGET.match(target) else target

    def _image(self, image: int) -> str:
        addresses = (
            self._seeded.page.attribute(image, name) for name in ("data-src", "data-original", "src")
        )
        return next((address for address in addresses if address and not address.startswith("data:")), "")


def _in_two_scripts(name: str, text: str) -> tuple[str, str] | None:
    parts = fields(text)
    if len(parts) > 1 and name in parts[:2] and has_han(parts[0]) != has_han(parts[1]):
        other = parts[parts[0] == name]
        return (name, other) if other[:2].isalpha() and not any(map(str.isdigit, other)) else None
    return None
