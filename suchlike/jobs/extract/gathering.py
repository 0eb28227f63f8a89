"""How an extraction's findings become its records, and reach the catalogue.

One process divides the pages into parts. Two phases then take the parts in parallel: the first writes their
records, and the second merges their sightings into offers. Between them, one process works out which offers
have moved or gone. After them, it links the offers into items. Any of this may be done twice.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from extractor.records.pack import ANY
from ranker.records.sightings import Sighting
from suchlike.engine.jobs import Answer, JobState, Parts
from suchlike.engine.reports import has_unread_pages
from suchlike.jobs.catalogue.merging import Merging, Snapshot, no_cycle_collection
from suchlike.jobs.catalogue.offers import Changes, Move
from suchlike.jobs.extract.choices import choices
from suchlike.jobs.extract.dividing import Division, Part, divide
from suchlike.jobs.extract.reading import compiled_pack
from suchlike.jobs.extract.records import learnt, records_of, stored_pages
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.shop.coverage import has_gaps, with_reason
from suchlike.jobs.extract.sightings import sightings_of
from suchlike.jobs.extract.watching.departures import departures
from suchlike.jobs.extract.watching.moves import moves_of
from suchlike.jobs.extract.watching.watch import Watch, crawl_of
from suchlike.results import PageList, ShopCoverage
from suchlike.store import Store
from suchlike.store.checkpoints import Checkpoint
from suchlike.store.database import batched
from suchlike.store.outputs import WrittenRows, answer_key
from suchlike.store.pending import shard_of
from suchlike.store.runs import Run
from suchlike.store.serialisation import digest
from suchlike.store.shuffle import Shuffle

T = TypeVar("T")

# A part takes about a second and some tens of megabytes.
RECORDS_PER_PART = 2500


@dataclass(frozen=True)
class ExtractOutcome:
    """An answer is `partial` if pages that may have records were not read. `unconfirmed` counts the offers
    that seem to be gone, but are too many to be believed at once.
    """

    shops: list[ShopCoverage]
    partial: bool
    unconfirmed: int
    lists: list[PageList]


class GatheringState(JobState):
    """`answer` is the key of the rows being written, and `pages` tells if the run's pages have changed since.

    `unconfirmed` counts each site's offers that are only suspected to be gone.
    """

    answer: str = ""
    pages: str = ""
    parts: int = 0
    phase: Literal["records", "offers"] = "records"
    unconfirmed: dict[str, int] = {}  # noqa: RUF012 (pydantic copies it)


class Gathering:
    def __init__(self, store: Store, run: Run, state: GatheringState) -> None:
        self._store, self._run, self._state = store, run, state
        self._request = ExtractRequest.of(run)
        self._pack = compiled_pack(self._request.pack).pack
        self._is_catalogued = self._request.pack != ANY
        self._merging = Merging(store, self._pack, run.id, state.parts)
        self._shuffle = Shuffle(store.database, f"{state.answer}/sightings")
        self._division = self._checkpoint("division", Division)

    def _checkpoint(self, name: str, shape: type[T]) -> Checkpoint[T]:
        return Checkpoint(self._store.database, f"{self._state.answer}/{name}", shape)

    def _part(self, number: int) -> Checkpoint[Part]:
        return self._checkpoint(f"part/{number}", Part)

    def _sighted(self, number: int) -> Checkpoint[list[tuple[str, str]]]:
        """The site and address of each of the part's sightings, once its records are written."""
        return self._checkpoint(f"sighted/{number}", list[tuple[str, str]])

    def _merged(self, number: int) -> Checkpoint[bool]:
        return self._checkpoint(f"merged/{number}", bool)

    def start(self, division: Division, parts: list[Part]) -> None:
        if self._is_catalogued:
            self._merging.begin()
        for number, part in enumerate(parts):
            self._part(number).keep(part)
        self._division.keep(division)

    def is_under_way(self) -> bool:
        return self._division.exists() and self._state.pages == _fingerprint(self._store, self._run)

    @no_cycle_collection()
    def next_step(self) -> Parts | Answer:
        state, numbers, division = self._state, range(self._state.parts), self._division.get()
        assert division
        if state.phase == "records":
            if undone := [number for number in numbers if not self._sighted(number).exists()]:
                return Parts(state, undone)
            if self._is_catalogued:
                unconfirmed = self._watch(division)
                return Parts(
                    state.model_copy(update={"phase": "offers", "unconfirmed": unconfirmed}), numbers
                )
        elif undone := [number for number in numbers if not self._merged(number).exists()]:
            return Parts(state, undone)
        else:
            self._merging.finish()
        return self._answer(division)

    @no_cycle_collection()
    def gather(self, number: int) -> None:
        if self._state.phase == "offers":
            self._merging.take_sightings(
                list(self._sightings(number)), self._checkpoint(f"read/{number}", Snapshot)
            )
            self._merged(number).keep(True)
        elif part := self._part(number).get():
            self._write_records(part, number)

    def _write_records(self, part: Part, number: int) -> None:
        """Every version of a page goes into the catalogue's history, and only the newest into the answer."""
        pack, request = self._pack, self._request
        templates = learnt(self._store, pack, part.sample)
        rows: list[tuple[int, tuple[bool, object]]] = []
        shards = defaultdict[int, list[Sighting]](list)
        for id_, page in stored_pages(self._store, part.first_rows):
            records, kept = records_of(pack, templates, page), part.kept.get(id_, [])
            records = [records[at] for at, _ in kept] if request.site else records
            if (first_row := part.first_rows[id_]) is not None:
                rows += enumerate(((True, record) for record in records), first_row)
            for at, one in enumerate(
                sightings_of(pack, records, page.asked, page.seen) if self._is_catalogued else ()
            ):
                sighting = replace(
                    one,
                    since=min(one.since, self._run.created),
                    listing=kept[at][1] if request.site else one.listing,
                    starts=[crawl_of(request, one.site)] if request.follow else [],
                )
                shards[shard_of(part.leaders.get(one.id, one.id), self._state.parts)].append(sighting)
        self._store.rows.write(self._state.answer, rows)
        self._shuffle.write(number, shards)
        self._sighted(number).keep([(one.site, one.address) for own in shards.values() for one in own])

    def _sightings(self, shard: int) -> Iterator[Sighting]:
        return (Sighting(**one) for one in self._shuffle.read(shard))

    def _watch(self, division: Division) -> dict[str, int]:
        """Offers that were not found where they were have moved, or gone, or are as they were."""
        numbers, watch = range(self._state.parts), Watch(self._store, self._run)
        found = {one for number in numbers for one in self._sighted(number).get() or ()}
        sighted, first_moves = {address for _, address in found}, self._checkpoint("moves", list[Move])
        if not (moves := first_moves.get() or []):
            sightings = (one for number in numbers for one in self._sightings(number))
            if moves := moves_of(watch, sighted, sightings, division.copies):
                first_moves.keep(moves)
        for some in batched(moves):
            self._merging.change(Changes.take_moves, some)
        watch = Watch(self._store, self._run) if moves else watch
        doubtful = [
            one for one in watch.offers() if one.address not in sighted or one.address in watch.asked_for
        ]
        visits, unconfirmed = departures(watch, doubtful, sighted, Counter(site for site, _ in found))
        self._merging.take_visits(visits)
        return dict(unconfirmed)

    def _answer(self, division: Division) -> Answer:
        store, unconfirmed = self._store, self._state.unconfirmed
        shops = [
            with_reason(shop, ("unconfirmed", str(unconfirmed[shop.site])))
            if shop.site in unconfirmed
            else shop
            for shop in division.shops
        ]
        partial = (
            any(map(has_gaps, shops)) if shops else bool(unconfirmed) or has_unread_pages(store, self._run)
        )
        lists = [] if self._is_catalogued else choices(store, self._run)
        # The division goes first, so that a run that is stopped here gathers afresh.
        self._division.drop()
        store.runs.drop_scratch(f"{self._run.id}.", self._state.answer)
        rows = WrittenRows(store.database, self._state.answer)
        return Answer(rows, ExtractOutcome(shops, partial, sum(unconfirmed.values()), lists))


def begin(store: Store, run: Run) -> Gathering:
    with no_cycle_collection():
        division, parts = divide(Watch(store, run), RECORDS_PER_PART)
    state = GatheringState(answer=answer_key(run), pages=_fingerprint(store, run), parts=len(parts))
    (gathering := Gathering(store, run, state)).start(division, parts)
    return gathering


def under_way(store: Store, run: Run) -> Gathering | None:
    gathering = Gathering(store, run, GatheringState.of(run))
    return gathering if gathering.is_under_way() else None


def gather(store: Store, run: Run, number: int) -> None:
    Gathering(store, run, GatheringState.of(run)).gather(number)


def _fingerprint(store: Store, run: Run) -> str:
    tallies = (sorted(map(str, store.frontier.tally(run.id, name).items())) for name in ("state", "cause"))
    return digest(str([run.round, *tallies]))
