"""Why a record's field has its value, or none. The page is read again."""

from dataclasses import dataclass
from itertools import islice

from extractor.markup import UnreadablePage
from extractor.messages import _
from extractor.names import fold
from extractor.records.candidates import MIN_CONFIDENCE, Candidate
from extractor.records.pack import ANY, Pack
from extractor.records.reading import read, weighed
from extractor.records.scanning import CompiledPack, ScannedPage
from suchlike.engine.document import Document
from suchlike.engine.mining import load
from suchlike.errors import SuchlikeError, UsageError, require
from suchlike.frames import Tabular
from suchlike.jobs.extract.outcome import records_in
from suchlike.jobs.extract.reading import compiled_pack
from suchlike.jobs.extract.records import MAX_RAW
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.wrapped import is_wrapped
from suchlike.results import FieldValue, Record, iso_time
from suchlike.store import Store
from suchlike.store.frontier import FrontierEntry, entry_id
from suchlike.store.runs import Run

MAX_SHOWN = 8
# Characters of the page's text on each side of a value or a label.
CONTEXT = 60
REASONS = {
    "no record": "The page gave no record: it shows too few of the pack's fields, or too unsurely.",
    "no label": "None of the labels was found, and nothing else gave a value.",
    "wrong kind": "A label was found, but what follows it was not read as a value of this kind.",
    "unsure": "The best candidate is too unsure.",
    "constant": "The best candidate is the same on most of the site's pages, so it counts as furniture.",
    "changed": "The page has changed since the run read it. The candidates are those it has now.",
}


@dataclass(frozen=True)
class Weight:
    """What a feature gave to the log-odds."""

    meaning: str
    gave: float


@dataclass(frozen=True)
class Contender:
    """A value that the field might have. `context` is the page's text around it."""

    value: FieldValue
    raw: str
    stage: str
    confidence: float
    chosen: bool
    context: str | None
    features: list[Weight]


@dataclass(frozen=True)
class FieldExplanation(Tabular):
    """For a null `value`, `labels` are those that were sought and `found` the text around each that is
    there.
    """

    field: str
    kind: str
    source: str
    title: str | None
    value: FieldValue
    reasons: list[str]
    candidates: list[Contender]
    labels: list[str]
    found: list[str]

    def _rows(self) -> list[Contender]:
        return self.candidates


def explain_field(store: Store, run: Run, name: str, which: str | None = None) -> FieldExplanation:
    """`which` is a record's number, title or page. A run of one record needs none."""
    require(bool(run.answer), _("Run {run} has no answer yet.", run=run.id))
    request = ExtractRequest.of(run)
    require(
        request.pack != ANY and not is_wrapped(run),
        "`why` weighs the candidates for a pack's field, and a run with the pack any or an example has none. "
        "In its JSON, each record's `evidence` has the text that each value was read from.",
    )
    compiled = compiled_pack(request.pack)
    pack = compiled.pack
    require(
        name in pack.fields,
        _(
            "There is no field {name}. The pack has {fields}.",
            name=repr(name[:60]),
            fields=", ".join(pack.fields),
        ),
    )
    record, entry = _named(store, run, pack, (which or "").strip())
    try:
        document = load(entry, next(store.pages.each([entry.page])))
        scanned = ScannedPage(compiled, document.parsed, document.source)
        found = _candidates(compiled, document, record, name, request)
    except (UnreadablePage, OSError) as error:
        raise SuchlikeError(
            _("{source} cannot be read again: {error}.", source=entry.source, error=_(str(error)))
        ) from None
    field, value = pack.fields[name], record.fields.get(name) if record else None
    evidence = record.evidence.get(name) if record else None
    contenders = [_contender(scanned, one) for one in found[:MAX_SHOWN]]
    own = next((n for n, one in enumerate(contenders) if one.value == value), None)
    if own is None and evidence and field.map:
        own = next((n for n, one in enumerate(contenders) if one.raw == evidence.raw), None)
    labelled = [] if value else _labelled(scanned, name, record)
    causes = [] if record else ["no record"]
    if record and record.seen and record.seen != iso_time(document.seen):
        causes.append("changed")
    elif record and found and not value:
        causes.append("constant" if found[0].confidence >= MIN_CONFIDENCE else "unsure")
    if labelled and all(one.stage != "rule" for one in found):
        causes.append("wrong kind")
    elif not (value or found):
        causes.append("no label")
    if evidence:
        like = None if own is None else contenders.pop(own)
        context, features = (like.context, like.features) if like else (None, [])
        contenders.insert(
            0, Contender(value, evidence.raw, evidence.stage, evidence.confidence, True, context, features)
        )
    return FieldExplanation(
        name,
        field.kind,
        document.source,
        _title(pack, record) if record else None,
        value,
        [REASONS[cause] for cause in causes],
        contenders,
        [] if value else [*field.labels, *field.weak_labels],
        labelled,
    )


def _candidates(
    compiled: CompiledPack, document: Document, record: Record | None, name: str, request: ExtractRequest
) -> list[Candidate]:
    """The field's candidates, best first."""
    if record and record.text is not None:
        drafts = read(compiled, document.parsed, document.source, request.records)
        return next(
            (d.slots.get(name, []) for d in drafts if (d.text, d.url) == (record.text, record.url)), []
        )
    return weighed(compiled, document.parsed, document.source)[name]


def _title(pack: Pack, record: Record) -> str:
    return str(record.fields.get(pack.title) or "")


def _named(store: Store, run: Run, pack: Pack, which: str) -> tuple[Record | None, FrontierEntry]:
    """The record and its page, or a page that gave none."""
    exact: list[tuple[int, Record]] = []
    partly: list[tuple[int, Record]] = []
    key = fold(which)
    for number, record in enumerate(records_in(store, run), 1):
        title = fold(_title(pack, record))
        if which == f"#{number}":
            return record, _page(store, run, record.source)
        if which.startswith("#") and which[1:].isdecimal():
            continue
        if not which or key == title or _is_at(which, record.source) or which == record.url:
            exact += [(number, record)] * (len(exact) < MAX_SHOWN)
        elif key and key in title:
            partly += [(number, record)] * (len(partly) < MAX_SHOWN)
    if len(fitting := exact or partly) > 1:
        names = "; ".join(f"#{number} {_title(pack, record)[:60]}" for number, record in fitting)
        raise UsageError(f"Name one record, by its title, page or number. These fit: {names}.")
    if fitting:
        return fitting[0][1], _page(store, run, fitting[0][1].source)
    entry = _page(store, run, which)
    # The page may have been asked for by an address that redirects.
    if entry.final and entry.final != which and any(r.source == entry.final for r in records_in(store, run)):
        return _named(store, run, pack, entry.final)
    return None, entry


def _is_at(which: str, source: str) -> bool:
    return source == which or source.endswith("/" + which.removeprefix("./"))


def _page(store: Store, run: Run, source: str) -> FrontierEntry:
    entries = store.frontier.get([entry_id(run.id, source)]) or (
        one
        for one in store.frontier.scan(run.id)
        if not source or _is_at(source, one.source) or one.final == source
    )
    if not (entry := next(iter(entries), None)):
        raise UsageError(
            _("Run {run} has no record or page {source}.", run=run.id, source=repr(source[:200]))
        )
    require(entry.state != "failed", f"{entry.source} was not read: {entry.cause}.")
    return entry


def _contender(scanned: ScannedPage, one: Candidate) -> Contender:
    starts = scanned.stream.starts
    context = None if one.at is None else _around(scanned, starts[one.at], starts[one.at + 1])
    features = [Weight(meaning, round(gave, 2)) for meaning, gave in one.features]
    raw = " ".join(one.raw[:MAX_RAW].split())
    return Contender(one.value, raw, one.stage, round(one.confidence, 2), False, context, features)


def _labelled(scanned: ScannedPage, name: str, record: Record | None) -> list[str]:
    """The text around each of the field's labels. In a list, only those of this record count."""
    stream, labels = scanned.stream, scanned.compiled.rules.labels
    own = record.text if record else None
    hits = (
        hit
        for hit in labels.find(stream.lower)
        if any(field == name for field, _ in labels.meanings[hit.key])
        and (hit.start == stream.starts[stream.at(hit.start)] or ":" in stream.lower[hit.stop : hit.stop + 2])
        and (own is None or stream.fragments[stream.at(hit.start)] in own)
    )
    return [_around(scanned, hit.start, hit.stop) for hit in islice(hits, MAX_SHOWN)]


def _around(scanned: ScannedPage, start: int, stop: int) -> str:
    text = scanned.stream.text[max(0, start - CONTEXT) : min(stop, start + MAX_RAW) + CONTEXT]
    return " ".join(text.strip().replace("\n", " | ").split())
