"""The rule stage: values that follow a label, or stand between a prefix and a suffix."""

import re
from collections.abc import Iterator
from itertools import takewhile

from extractor.markup import UnreadablePage
from extractor.names import has_han
from extractor.phrases import Hit, Phrases
from extractor.records.candidates import Candidate, Slots
from extractor.records.columns import cells_below, heads_a_column
from extractor.records.pack import PATTERN_SECONDS, Field, Pack
from extractor.records.parsing import read_value
from extractor.records.values.dates import is_in_a_sentence
from extractor.records.values.locales import Locale
from extractor.stream import Stream

# Confidence in "Label: value", in a label with an element to itself, and in one that merely stands before.
WITH_COLON, ON_ITS_OWN, IN_PASSING = 0.85, 0.72, 0.55
WEAK = 0.7
FIRST_RULE, EACH_LATER_RULE = 0.8, 0.9
MAX_MATCHES = 5000
MAX_VALUE_FRAGMENTS = 30
MAX_VALUE_LENGTH = 400
# Text without a label's colon is prose if it is longer than this.
MAX_UNMARKED = 80
# As many links, each on its own line, are a menu of categories and not a path.
MIN_MENU = 3

_LABEL_END = re.compile(r"(?:\(\w{1,3}\))?[ .]?(?:(?P<colon>[\]】]\s?:?|\s?[:#]+)\s?|(?P<own>[\t\n])|(?<= ))")
_OPENING = re.compile(r"(?:[\t\n]\W{0,3}|[|/;,，；·•(（\[【] ?| [-–] )\Z")
_NEXT_LABEL = re.compile(r"\s*[|；]|\s[^\s:]{2,12} ?:(?!/)|\s【(?![著编編译譯訳]】)[^】]{2,8}】")
_SENTENCE_END = re.compile(r"[.!] |[。！|]")
_NOT_LABELS = frozenset(["a", "button", "option"])


class Rules:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self.labels = Phrases(
            (label, (name, strength))
            for name, field in pack.fields.items()
            for labels, strength in ((field.labels, 1.0), (field.weak_labels, WEAK))
            for label in labels
        )
        self._patterns = {name: [rule.compiled() for rule in f.rules] for name, f in pack.fields.items()}
        self._never_after = {
            name: Phrases((word, None) for word in field.never_after)
            for name, field in pack.fields.items()
            if field.never_after
        }
        self._never_before = {
            name: Phrases((word, None) for word in field.never_before)
            for name, field in pack.fields.items()
            if field.never_before and field.choices
        }

    def apply(self, stream: Stream, locale: Locale) -> Slots:
        slots: Slots = {name: [] for name in self._pack.fields}
        for name, candidate in (*self._labelled(stream, locale), *self._matched(stream, locale)):
            if candidate:
                slots[name].append(candidate)
        return slots

    def is_label(self, stream: Stream, fragment: int) -> bool:
        start, stop = stream.starts[fragment], stream.starts[fragment + 1]
        text = stream.lower[start : stop - 1]
        if text.endswith(":") or text in self.labels.meanings:
            return True
        return stream.lower.startswith(":", stop) and stream.page.tags[stream.owners[fragment]] not in (
            "h1",
            "h2",
        )

    def chosen(self, stream: Stream, name: str, choices: Phrases[str], longest: int) -> Iterator[Candidate]:
        """Short texts that say one of a field's choices, such as "Sold out"."""
        for hit in choices.find(stream.lower):
            at = stream.at(hit.start)
            # A mark such as × or 0 says something only after a label.
            worded = any(map(str.isalpha, hit.key))
            short = len(text := stream.fragments[at]) <= longest
            if worded and short and stream.link(at) is None and not self._is_of_another(stream, name, hit):
                share = (hit.stop - hit.start) / len(text)
                yield Candidate(choices.meanings[hit.key][0], text, "rule", ON_ITS_OWN * share**0.3, at)

    def _is_of_another(self, stream: Stream, name: str, hit: Hit) -> bool:
        """Whether its sentence or its label makes a choice one of something else: "Image not available"."""
        at = stream.at(hit.start)
        start = stream.starts[at - 1 if at and stream.fragments[at - 1][-1] in ":：" else at]
        lead = _SENTENCE_END.split(stream.lower[start : hit.start])[-1]
        tail = stream.lower[hit.stop : stream.starts[at + 1]].lstrip()
        after, before = self._never_after.get(name), self._never_before.get(name)
        return bool(after and any(after.find(lead))) or bool(
            before and any(not one.start for one in before.find(tail))
        )

    def _labelled(self, stream: Stream, locale: Locale) -> Iterator[tuple[str, Candidate | None]]:
        for hit in self.labels.find(stream.lower):
            if not (end := _LABEL_END.match(stream.lower, hit.stop)) or end.end() >= len(stream.text):
                continue
            for name, strength in self.labels.meanings[hit.key]:
                field = self._pack.fields[name]
                if (confidence := _sureness(stream, hit, end, field)) and not self._barred(stream, name, hit):
                    label = stream.at(hit.start)
                    for offset in self._value_starts(stream, label, end.end()):
                        raw, at = self._value_from(stream, label, offset, field)
                        if _may_be_a_value(stream, field, raw, at, bool(end["colon"])):
                            yield name, read_value(field, raw, locale, "rule", confidence * strength, at)

    def _barred(self, stream: Stream, name: str, hit: Hit) -> bool:
        lead = stream.lower[max(stream.starts[stream.at(hit.start)], hit.start - 20) : hit.start]
        return name in self._never_after and any(self._never_after[name].find(lead))

    def _value_starts(self, stream: Stream, label: int, offset: int) -> list[int]:
        """Where a label's value starts: after it or, if it heads a column, in each row below."""
        offset += stream.text[offset] in "\t\n"
        first = stream.at(offset)
        if offset != stream.starts[first] or not (
            self.is_label(stream, first) or heads_a_column(stream, label)
        ):
            return [offset]
        below = takewhile(lambda n: not self.is_label(stream, n), cells_below(stream, label))
        return [stream.starts[n] for n in below]

    def _value_from(self, stream: Stream, label: int, offset: int, field: Field) -> tuple[str, int]:
        """The text of the value that starts at `offset`, and its first fragment."""
        first = stream.at(offset)
        stop = self._value_stop(stream, label, first, field)
        skipped = offset - stream.starts[first]
        if len(stream.fragments[first]) - skipped > MAX_VALUE_LENGTH:
            head = stream.text[offset : offset + MAX_VALUE_LENGTH]
        else:
            rest = stream.inner_text(range(first, stop), apart=field.type.is_list or field.type.is_amount)
            if field.kind == "list":
                rest = "\t".join(stream.fragments[first:stop])
            head = rest[skipped:]
        following = (
            _NEXT_LABEL.search(head.replace("：", ":")) if skipped and field.layout != "title" else None
        )
        return head[: following.start()] if following else head, first

    def _value_stop(self, stream: Stream, label: int, first: int, field: Field) -> int:
        within = takewhile(lambda e: stream.page.tags[e] != "tr", stream.ancestors(first, 4))
        own = [stream.fragments_in(element) for element in within if not stream.contains(element, label)]
        if field.kind in ("text", "code"):
            stop = min(own[0].stop, stream.line_of(first).stop) if own else first + 1
        elif own and field.type.is_list and len(own[-1]) <= MAX_VALUE_FRAGMENTS:
            stop = max(own[-1].stop, stream.line_of(first).stop)
            while stop < min(len(stream), first + MAX_VALUE_FRAGMENTS) and _is_defined(stream, first, stop):
                stop += 1
        else:
            stop = stream.line_of(first).stop
        stop = min(stop, first + MAX_VALUE_FRAGMENTS)
        others = (n for n in range(first + 1, stop) if self.is_label(stream, n) or _is_control(stream, n))
        return next(others, stop)

    def _matched(self, stream: Stream, locale: Locale) -> Iterator[tuple[str, Candidate | None]]:
        text = stream.text.replace("\t", " ") if any(self._patterns.values()) else ""
        for name, patterns in self._patterns.items():
            field = self._pack.fields[name]
            for priority, (rule, pattern) in enumerate(zip(field.rules, patterns, strict=True)):
                if rule.languages and locale.language not in rule.languages:
                    continue
                try:
                    found = zip(
                        range(MAX_MATCHES), pattern.finditer(text, timeout=PATTERN_SECONDS), strict=False
                    )
                    spans = [match.span("value") for _, match in found]
                except TimeoutError:
                    raise UnreadablePage(f"rule {priority + 1} of {name} is too slow") from None
                confidence = FIRST_RULE * EACH_LATER_RULE**priority
                for start, stop in spans:
                    yield (
                        name,
                        read_value(field, text[start:stop], locale, "rule", confidence, stream.at(start)),
                    )


def _sureness(stream: Stream, hit: Hit, end: re.Match[str], field: Field) -> float:
    """How surely these words are a label here, and not part of a sentence or a menu."""
    evident = field.type.is_self_evident
    label = stream.at(hit.start)
    if not _OPENING.search(stream.lower, max(0, hit.start - 4), hit.start):
        lead = stream.lower[max(stream.starts[label], hit.start - MAX_UNMARKED) : hit.start]
        if end["colon"] and ":" in lead and lead.endswith(" "):
            return WITH_COLON
        return IN_PASSING if evident and end["colon"] else 0.0
    if end["colon"]:
        return WITH_COLON
    if any(stream.page.tags[element] in _NOT_LABELS for element in stream.ancestors(label, 2)):
        return 0.0
    if end["own"]:
        return ON_ITS_OWN if hit.start - stream.starts[label] <= 3 else 0.0
    short = len(stream.fragments[label]) <= MAX_UNMARKED and "©" not in stream.fragments[label]
    return IN_PASSING if short and (evident or has_han(hit.key)) else 0.0


def _may_be_a_value(stream: Stream, field: Field, raw: str, at: int, after_colon: bool) -> bool:
    """A heading is followed by prose or by a menu as often as by a value."""
    if field.type.is_hierarchy:
        lines = stream.lines[at : at + raw.count("\t") + 1]
        return len(set(lines)) < MIN_MENU or not all(map(stream.link, range(at, at + len(lines))))
    if after_colon or field.kind not in ("text", "date"):
        return True
    return len(raw) <= MAX_UNMARKED and not (field.kind == "date" and is_in_a_sentence(raw))


def _is_defined(stream: Stream, *fragments: int) -> bool:
    """Whether these stand in the <dd>s of one list, where a term may have several."""
    tags = stream.page.tags
    lists = {
        next((stream.parents[e] for e in stream.ancestors(n, 3) if tags[e] == "dd"), None) for n in fragments
    }
    return len(lists) == 1 and None not in lists


def _is_control(stream: Stream, fragment: int) -> bool:
    elements = stream.ancestors(fragment, 2)
    return any(
        stream.page.tags[e] == "button" or re.search("btn|button|popover", stream.names(e)) for e in elements
    )
