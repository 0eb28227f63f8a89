"""What else a list says of each name: the other slots of its record, and other names for it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from extractor.lists.entries import USUAL, fields
from extractor.lists.grid import Grid
from extractor.lists.seeded_page import Entries, SeededPage
from extractor.names import fold, has_han, tidy

MAX_RECORD_TEXTS = 40
MAX_LABEL_LENGTH = 24
MAX_VALUE_LENGTH = 200
MAX_CLIMB = 8

_LABELLED = re.compile(rf"([^\W\d][^:：]{{0,{MAX_LABEL_LENGTH}}})[:：](?!//)\s*(.*)")
_NO_TARGET = re.compile(r"#?$|javascript:", re.I)
_LINKS, _IMAGES = frozenset(["a", "option"]), frozenset(["img"])


class Details:
    """Collects a page's lists, and then reads each name's record once."""

    def __init__(self, seeded: SeededPage) -> None:
        self._seeded = seeded
        self._lists: list[tuple[int, list[str], Sequence[int]]] = []
        self._translations: dict[tuple[str, str], None] = {}
        self._headings: dict[int, dict[int, str]] = {}

    def add(self, names: list[str], entries: Entries, anchors_held: int) -> None:
        if entries.positions:
            self._lists.append((anchors_held, names, entries.positions))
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
        records = list(self._records())
        said = [
            dict(self._labelled(at, start, stop)) if stop - start > 4 else {}
            for _, at, start, stop, *_ in records
        ]
        # A headline has a colon too, but only a label comes again. A team in several rows heads none of them.
        uses = Counter(label for found in said for label in found)
        rows = Counter((name, *found) for (name, *_), found in zip(records, said, strict=True))
        for (name, *_, link, image), found in zip(records, said, strict=True):
            own = rows[(name, *found)] == 1
            found = {label: value for label, value in found.items() if own and uses[label] > 1}
            if target := self._target(link):
                targets[name, target] = None
                if self._seeded.page.tags[link] == "a":
                    found["link"] = target
            if image and (address := self._image(image)):
                found["image"] = address
            if found:
                details[name] = found | details.get(name, {})
        return details, list(targets), list(self._translations)

    def _records(self) -> Iterator[tuple[str, int, int, int, int, int]]:
        """A name's record is the largest element that holds neither of its neighbours in its best list."""
        if not self._lists:
            return
        tree, size = self._seeded.tree, len(self._seeded.page.tags)
        name_at: dict[int, str] = {}
        before, after = np.full(size, -1), np.full(size, size)
        for _, names, positions in sorted(self._lists, key=lambda held: (held[0], -len(held[1]))):
            name_at.update(zip(positions, names, strict=True))
            at = np.array(positions)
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
        columns = (here, starts, stops, links, images * (images < stops))
        yield from zip(map(name_at.__getitem__, here.tolist()), *(c.tolist() for c in columns), strict=True)

    def _labelled(self, position: int, start: int, stop: int) -> Iterator[tuple[str, str]]:
        page, tree = self._seeded.page, self._seeded.tree
        if page.tags[start] == "tr" and (found := self._seeded.tables.cell_at(position)):
            grid, own = found
            row = grid.rows[grid.place[own][0]]
            for column, heading in self._headings_of(grid).items():
                if (cell := row.get(column, own)) != own and (value := self._text_of(cell)):
                    yield heading, value
        elif stop - start <= 10 * MAX_RECORD_TEXTS and ":" in "".join(page.keys[start:stop]):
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

    def _headings_of(self, grid: Grid) -> dict[int, str]:
        """From the last top row with a heading for each column, and where these repeat, the row above."""
        if id(grid) not in self._headings:
            page, tree = self._seeded.page, self._seeded.tree
            found: dict[int, str] = {}
            for row in grid.rows[:3]:
                texts = {column: self._text_of(cell) for column, cell in sorted(row.items())}
                marked = all(
                    page.tags[cell] == "th" or page.tags[tree.parent[tree.parent[cell]]] == "thead"
                    for cell in row.values()
                )
                if marked and len(set(texts.values())) > 1:
                    above = found if len(set(texts.values())) < len(texts) else {}
                    found = {
                        column: text if above.get(column, text) == text else f"{above[column]} {text}"
                        for column, text in texts.items()
                    }
                elif found or len(set(row.values())) > 1:
                    found = found or (texts if self._heads_numbers(texts, grid) else {})
                    break
            self._headings[id(grid)] = {
                column: name
                for column, text in found.items()
                if 0 < len(name := text.partition("[")[0].strip()) <= 2 * MAX_LABEL_LENGTH
            }
        return self._headings[id(grid)]

    def _heads_numbers(self, texts: dict[int, str], grid: Grid) -> bool:
        """A row of plain cells is a heading if it has words where the rows below have numbers."""
        if any(text[:1].isdigit() or fold(text) in self._seeded.anchors.keys for text in texts.values()):
            return False
        columns = ([self._text_of(cell)[:1].isdigit() for cell in grid.column(n)[1:9]] for n in texts)
        return any(column and sum(column) >= USUAL * len(column) for column in columns)

    def _text_of(self, element: int) -> str:
        stop = min(int(self._seeded.tree.end[element]), element + MAX_RECORD_TEXTS)
        return tidy("".join(self._seeded.page.texts[element:stop]))[:MAX_VALUE_LENGTH]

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
