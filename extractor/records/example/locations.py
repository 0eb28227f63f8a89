"""The places of a page at which a value may stand, and what surrounds each."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from extractor.names import fold, tidy
from extractor.parsed import ParsedPage
from extractor.records.columns import heading_over

# A longer text is a part of the page rather than a value.
MAX_TEXT, MAX_FRAGMENTS = 2000, 40
MAX_LABEL, MAX_CONTEXT, MAX_STEP = 40, 60, 200
# So many of the elements around a text make its path, and so many its names and position.
PATH_STEPS, NEAR = 12, 4
_LABELLING = re.compile(r"^(?:th|dt|label|b|strong|h[3-6])\b|label|key\b|term\b")
_NAMING = (("class", "."), ("id", "#"), ("itemprop", "@"), ("data-testid", "@"))


@dataclass(frozen=True)
class Location:
    """An element's text, a line, a fragment, or metadata, which has no `span` of fragments.

    `names` are those of the nearest elements, innermost first. `before` and `after` are the texts beside it,
    and `label` is the first again if it is marked as a label.
    """

    text: str
    path: str
    span: range = range(0)
    element: int = 0
    names: tuple[str, ...] = ()
    position: str = ""
    siblings: int = 0
    label: str = ""
    column: str = ""
    before: str = ""
    after: str = ""
    multiline: bool = False

    def overlaps(self, other: "Location") -> bool:
        return self is other or (self.span.start < other.span.stop and other.span.start < self.span.stop)


class LocationIndex:
    """A page's elements, each known by the position of its opening tag."""

    def __init__(self, parsed: ParsedPage) -> None:
        self._parsed, self.stream = parsed, parsed.stream
        self.tags, self.parents = self.stream.page.tags, self.stream.parents
        self.paths: dict[int, str] = {}
        self.names: dict[int, str] = {}
        self.children = defaultdict[int, list[int]](list)
        self._numbers: dict[int, int] = {}
        self._counts = Counter[tuple[int, str]]()
        for element, tag in enumerate(self.tags):
            if self.stream.ends[element] > element:
                parent = self.parents[element]
                steps = [*self.paths.get(parent, "").split("/"), tag[:MAX_LABEL]]
                self.paths[element] = "/".join(filter(None, steps[-PATH_STEPS:]))
                self.names[element] = self._names_of(element)
                self.children[parent].append(element)
                self._counts[parent, tag] += 1
                self._numbers[element] = self._counts[parent, tag]

    def landmarks(self) -> list[str]:
        """What its template calls things, or the paths of a page that names little."""
        names = list(dict.fromkeys(name for own in self.names.values() for name in own.split()))
        return names if len(names) > NEAR else [*names, *dict.fromkeys(self.paths.values())]

    @cached_property
    def whole(self) -> list[Location]:
        return [*self.locations(0), *self._metadata()]

    def locations(self, root: int) -> list[Location]:
        """Those inside an element, as if there were nothing outside it."""
        stream, bounds = self.stream, self.stream.fragments_in(root)
        places = [(e, stream.fragments_in(e), "") for e in range(root, stream.ends[root]) if e in self.paths]
        for n in bounds:
            owner = stream.owners[n]
            if len(stream.fragments_in(owner)) > 1:
                places.append((owner, range(n, n + 1), "/text()"))
            if len(line := stream.line_of(n)) > 1 and line.start == n and line.stop <= bounds.stop:
                while owner > root and not stream.contains(owner, line[-1]):
                    owner = self.parents[owner]
                if stream.fragments_in(owner) != line:
                    places.append((owner, line, "/text()"))
        return [
            self._location(root, bounds, text, element, span, tail)
            for element, span, tail in places
            if 0 < len(span) <= MAX_FRAGMENTS and len(text := stream.inner_text(span)) <= MAX_TEXT
        ]

    def link(self, root: int) -> str:
        links = (e for e in range(root, self.stream.ends[root]) if self.tags[e] == "a")
        hrefs = (self.stream.page.attribute(e, "href") for e in links)
        return next((href for href in hrefs if href and not href.startswith(("#", "javascript:"))), "")

    def _location(
        self, root: int, bounds: range, text: str, element: int, span: range, tail: str
    ) -> Location:
        stream, chain = self.stream, [element]
        while chain[-1] > root and len(chain) < NEAR:
            chain.append(self.parents[chain[-1]])
        inner = [e for e in chain if e != root]
        numbers = [self._numbers.get(e, 0) for e in reversed(inner)]
        counts = [self._counts[self.parents[e], self.tags[e]] for e in inner]
        if tail:
            numbers.append(span.start - stream.fragments_in(element).start + 1)
            counts.insert(0, len(stream.fragments_in(element)))
        last = self._worded(range(span.start - 1, bounds.start - 1, -1))
        following = self._worded(range(span.stop, bounds.stop))
        before, after = ("" if n is None else stream.fragments[n][:MAX_CONTEXT] for n in (last, following))
        column = self._column(chain)
        is_label = last is not None and not column and self._labels(last, span.start, bool(root))
        return Location(
            text,
            self.paths.get(element, "") + tail,
            span,
            element,
            tuple(self.names.get(e, "") for e in chain),
            ".".join(map(str, numbers)),
            next((count for count in counts if count > 1), 1),
            before if is_label else "",
            column,
            before,
            after,
            stream.lines[span.start] != stream.lines[span[-1]],
        )

    def _worded(self, fragments: range) -> int | None:
        return next((n for n in fragments[:NEAR] if any(map(str.isalnum, self.stream.fragments[n]))), None)

    def _labels(self, fragment: int, value: int, in_list: bool) -> bool:
        """Whether a text is marked as the label of what follows. A list's bold text is mostly a title."""
        stream = self.stream
        text, owner = stream.fragments[fragment], stream.owners[fragment]
        if len(text) > MAX_LABEL:
            return False
        if text.endswith((":", "：")) or stream.fragments[fragment + 1] in (":", "："):
            return True
        if in_list or any(map(str.isdigit, text)) or stream.link(fragment):
            return False
        while owner and len(stream.fragments_in(self.parents[owner])) == 1:
            owner = self.parents[owner]
        row, tag = self.parents[owner], self.tags[owner]
        if stream.contains(owner, value) or not stream.contains(row, value):
            return False
        if tag in ("td", "th", "dt"):
            return tag != "td" or self._numbers[owner] % 2 == 1
        is_first = stream.fragments_in(row).start == fragment
        is_pair = (
            is_first
            and len(stream.fragments_in(row)) == 2
            and self._counts[self.parents[row], self.tags[row]] > 2
        )
        return is_pair or (is_first and bool(_LABELLING.search(f"{tag} {self.names.get(owner)}")))

    def _column(self, chain: list[int]) -> str:
        """The heading above a table's cell."""
        if not (cell := next((e for e in chain if self.tags[e] == "td"), None)):
            return ""
        headings = self._headings.get(self.parents[self.parents[self.parents[cell]]])
        return heading_over(self.stream, headings, cell)[:MAX_CONTEXT] if headings else ""

    @cached_property
    def _headings(self) -> dict[int, int]:
        """Each table's first row of headings."""
        tables = {}
        for row in reversed(self.stream.by_tag("tr")):
            cells = self.children.get(row, [])
            if len(cells) > 1 and all(self.tags[cell] == "th" for cell in cells):
                tables[self.parents[self.parents[row]]] = row
        return tables

    def _names_of(self, element: int) -> str:
        """Without digits, which count rows or name the thing shown."""
        page = self.stream.page
        if not page.attributes[element]:
            return ""
        names = (mark + name for key, mark in _NAMING for name in page.attribute(element, key).split())
        return re.sub(r"\d+", "", " ".join(names))[:MAX_STEP]

    def _metadata(self) -> Iterator[Location]:
        pairs = [
            (f"meta {own.get('property') or own.get('name') or own.get('itemprop')}", own["content"] or "")
            for own in (node.attributes for node in self.stream.page.dom.css("meta[content]"))
        ]
        for script in self._parsed.linked_data:
            with suppress(ValueError, RecursionError):
                pairs += _leaves(json.loads(script, strict=False, parse_float=str), "json-ld ")
        seen = Counter[str]()
        for path, text in pairs:
            seen[path] += 1
            if fold(text) and len(text) <= MAX_TEXT:
                plain = tidy(text).encode("utf-8", "replace").decode()
                yield Location(plain, path[:MAX_STEP], position=str(seen[path]))


def _leaves(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}{value.get('@type', '')}.{key} ")
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, path)
    elif value is not None:
        yield path.strip(), str(value)
