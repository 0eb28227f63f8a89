"""What the jobs return. The fields are also the keys of the JSON output."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from suchlike.frames import Tabular, columns_of

CHANGE_COLUMNS = ("change", "name", "field", "old", "new", "variant", "url")


def iso_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


# A text, several, or a product's variants.
FieldValue = str | list[str] | list[dict[str, str | None]] | None


@dataclass(frozen=True)
class Instance:
    """One member of the concept. `sources` are pages that list it, and `attribute_sources` those that
    give each attribute its value.
    """

    name: str
    score: float
    accepted: bool
    aliases: list[str] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    attribute_sources: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class SearchReport:
    """How one query went on one engine: results, empty, blocked, unrecognised or unreachable."""

    engine: str
    query: str
    outcome: str
    results: int
    note: str


@dataclass(frozen=True)
class FailedPage:
    """A page that could not be read. If `retry` is true, resuming the run asks for it again."""

    source: str
    cause: str
    retry: bool


@dataclass(frozen=True)
class Collected:
    """What a run read. `fetched`, `reused` and `files` count readable pages by where they came from.

    `used` counts those that gave findings, and `failed` the others by cause. `failures` names up to 1,000
    of those, first the ones that are worth another try.
    """

    fetched: int
    reused: int
    files: int
    used: int
    failed: dict[str, int]
    searches: list[SearchReport]
    failures: list[FailedPage] = field(default_factory=list)


@dataclass(frozen=True)
class Sense:
    """One group among the lists that hold the seeds, by its `headings` and `members` that set it apart.

    By its `relation` to the likeliest, it is another sense of the seeds, or a narrower or wider kind.
    """

    headings: list[str]
    members: list[str]
    sites: int
    chosen: bool
    relation: Literal["sense", "narrower", "wider"] = "sense"


@dataclass(frozen=True)
class LoneSeed:
    """A seed that no list sets beside another, with the `heading` and `neighbours` of a list that has it."""

    seed: str
    heading: str
    neighbours: list[str]


@dataclass(frozen=True)
class Expansion(Tabular):
    """The answer of `expand`: instances best first, seeds included.

    `seed_matches` gives the number of pages on which each seed stood in a list, and `stray_seeds` are those
    that seem to be of another kind. `completeness` is the estimated share of the concept that was accepted.
    `senses` is empty unless the seeds' lists fall into groups; one is chosen if it is the answer.
    Without `evidence` for the kind, only seeds are, and `lone_seeds` says among what they stood. After a
    re-rank, `came` and `went` name the rows that it accepted anew, and those that it no longer does.
    `kind_unseen` says that a kind was given, but plainly heads no list with the seeds, and `kind_heading` is
    the heading or title over them that names it best.
    """

    run: str
    instances: list[Instance]
    collected: Collected
    seed_matches: dict[str, int]
    rounds: int = 1
    completeness: float | None = None
    stray_seeds: list[str] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)
    evidence: bool = True
    lone_seeds: list[LoneSeed] = field(default_factory=list)
    came: list[str] = field(default_factory=list)
    went: list[str] = field(default_factory=list)
    kind_unseen: bool = False
    kind_heading: str = ""

    def _rows(self) -> list[Instance]:
        return self.instances

    def _columns(self) -> list[str]:
        return columns_of(Instance)


@dataclass(frozen=True)
class Addition(Tabular):
    """What `corpus add` did with its pages, and how many `pages` and distinct `lists` the corpus then had.

    `failed` counts the other records by cause. It `is_cut` if the budget ended before the sources did.
    `unread` names the first 1,000 archives that could not be fetched to their end.
    """

    run: str
    corpus: str
    added: int
    replaced: int
    unchanged: int
    failed: dict[str, int]
    is_cut: bool
    pages: int
    lists: int
    unread: list[str]


@dataclass(frozen=True)
class AdditionProgress:
    """A run that has read so many `pages` into a corpus, and the share `done` of its sources."""

    run: str
    state: str
    pages: int
    done: float
    pages_per_second: float
    seconds_left: int | None


@dataclass(frozen=True)
class CorpusInfo:
    """`adding` has the runs that are adding to it, or were when they stopped."""

    name: str
    pages: int
    lists: int
    created: str
    adding: list[AdditionProgress]


@dataclass(frozen=True)
class Correction:
    """A mark, with the `kind` and `names` that set it. One on a list has its `source` and first `members`."""

    kind: str
    names: list[str]
    right: bool
    source: str | None = None
    members: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Evidence:
    """The text that a value was read from, and the stage that found it: rule, layout, metadata, page title
    or assumed.
    """

    raw: str
    stage: str
    confidence: float


@dataclass(frozen=True)
class Record:
    """One thing on the page `source`. `url` is its own page, if known, and `text` all that a list says of it.

    `fields` has every field of the pack, and `evidence` those with a value. `seen` is when the page said so.
    """

    source: str
    site: str
    url: str | None
    text: str | None
    fields: dict[str, FieldValue]
    evidence: dict[str, Evidence]
    seen: str | None = None


@dataclass(frozen=True)
class ShopCoverage:
    """How much of a shop, or of what its search finds, a run has. `why` gives the reason for `complete`.

    `reasons` has its parts for translating: each a `phrase`, and the `detail` that fills it.
    """

    site: str
    products: int
    only_listed: int
    in_sitemaps: int
    complete: bool
    why: str
    reasons: list[dict[str, str]]


@dataclass(frozen=True)
class PageList:
    """One of the lists on the page `source`. The pack `any` reads the `chosen` one."""

    source: str
    number: int
    heading: str
    rows: int
    chosen: bool


@dataclass(frozen=True)
class Extraction(Tabular):
    """The answer of `extract`: records by source, and in each page's order. HTML in memory makes no `run`.

    `warnings` say what an example did not carry over, or that a site's template seems to have changed.
    With the pack `any`, `lists` are those of the first few pages that have a choice.
    """

    run: str | None
    records: list[Record]
    collected: Collected
    warnings: list[str] = field(default_factory=list)
    shops: list[ShopCoverage] = field(default_factory=list)
    lists: list[PageList] = field(default_factory=list)

    def _rows(self) -> list[Record]:
        return self.records

    def _columns(self) -> list[str]:
        return columns_of(Record)


@dataclass(frozen=True)
class PriceChange:
    seen: str
    price: str
    currency: str | None


@dataclass(frozen=True)
class Offer:
    """What one page asks for an item. `fields` are those that differ between shops, and times are ISO.

    `state` is offered, sold out or gone. Only the first has a `price`; the others keep their `history`.
    `reason` says why it is in one item with other offers.
    """

    site: str
    source: str
    url: str | None
    price: str | None
    currency: str | None
    seen: str
    fields: dict[str, FieldValue]
    history: list[PriceChange]
    state: str = "offered"
    id: str = ""
    reason: str | None = None


@dataclass(frozen=True)
class Item(Tabular):
    """One thing in the catalogue. `sources` gives the page behind each value. The cheapest offer is first.

    `price` is the lowest at which it can be bought, in `currency`.
    """

    id: str
    pack: str
    fields: dict[str, FieldValue]
    sources: dict[str, str]
    offers: list[Offer]
    price: str | None = None
    currency: str | None = None

    def _rows(self) -> list[Offer]:
        return self.offers

    def _columns(self) -> list[str]:
        return columns_of(Offer)


@dataclass(frozen=True)
class DoubtfulMatch:
    """Two items that may be one, with the `chance` that they are."""

    a: Item
    b: Item
    chance: float
    reason: str


@dataclass(frozen=True)
class Imported(Tabular):
    """How many `offers` a file gave, and how many rows were `skipped`.

    `faults` name the first 1,000 by their lines. So many offers have a price `without_currency`.
    """

    offers: int
    skipped: int
    faults: list[str]
    unused_columns: list[str]
    without_currency: int = 0


@dataclass(frozen=True)
class SynonymPair:
    """Two terms, with how surely one can replace the other in a search, and why.

    A `direction` of "a to b" says that a search for `a` should find `b`, and not the reverse. It still finds
    `a` too, unless the pair `replaces` it.
    """

    a: str
    b: str
    score: float
    accepted: bool
    reason: str
    relation: Literal["equivalent", "correction", "narrower"] = "equivalent"
    direction: Literal["both", "a to b", "b to a"] = "both"
    replaces: bool = False


@dataclass(frozen=True)
class Synonyms(Tabular):
    """The answer of `find_synonyms`: pairs best first. `read` counts what the files held, by kind."""

    run: str
    pairs: list[SynonymPair]
    read: dict[str, int]

    def _rows(self) -> list[SynonymPair]:
        return self.pairs

    def _columns(self) -> list[str]:
        return columns_of(SynonymPair)


@dataclass(frozen=True)
class RunLine:
    """A run in a line, for lists. `rows` counts the accepted ones, once it has an answer."""

    run: str
    started: str
    job: str
    state: str
    rows: int | None
    concept: str | None
    about: str
    error: str | None


@dataclass(frozen=True)
class ChangedValue:
    """`variant` is the code of the variant that changed, or else its place, as `#2`."""

    name: str
    url: str | None
    field: str
    old: str | None
    new: str | None
    variant: str | None = None


@dataclass(frozen=True)
class Change(Tabular):
    """The accepted rows that `new` has and `old` has not, the reverse, and the values that differ.

    A row has `left` only on proof, or if it was marked wrong. Otherwise it is `unseen`, and its last known
    values are kept. It has `joined` only if an earlier run would have shown it. Otherwise it is `found`.
    """

    old: str
    new: str
    joined: list[str]
    left: list[str]
    unseen: list[str]
    changed: list[ChangedValue]
    sudden_drop: bool
    found: list[str] = field(default_factory=list)

    def _rows(self) -> list[dict[str, str | None]]:
        return self.lines()

    def _columns(self) -> list[str]:
        return list(CHANGE_COLUMNS)

    def lines(self) -> list[dict[str, str | None]]:
        """One for each name that came or went, and each value that changed."""
        ways = ("joined", "found", "left", "unseen")
        moved = ({"change": how, "name": name} for how in ways for name in vars(self)[how])
        changed = ({"change": "changed"} | vars(one) for one in self.changed)
        return [dict.fromkeys(CHANGE_COLUMNS) | row for row in (*moved, *changed)]
