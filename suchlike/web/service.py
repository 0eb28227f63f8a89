"""What the pages and the API can do, written once."""

import secrets
import threading
import time
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from extractor.messages import _, from_stored
from extractor.names import keys_of
from suchlike.engine import recovery, reports
from suchlike.engine.requests import Caller
from suchlike.engine.vitals import vitals_of
from suchlike.errors import SuchlikeError, UsageError, require
from suchlike.jobs.catalogue import search
from suchlike.jobs.concepts import history, schedule
from suchlike.jobs.concepts.history import ConceptLine
from suchlike.jobs.corpus import listing
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.jobs.registry import job_named, page_jobs
from suchlike.results import Change, CorpusInfo, Item, RunLine
from suchlike.store import Store
from suchlike.store.database import Between
from suchlike.store.marks import MarkKind
from suchlike.store.runs import GOING, Run
from suchlike.store.serialisation import digest
from suchlike.web.drivers import Drivers
from suchlike.web.models import (
    ConceptState,
    Paginated,
    RunState,
    SearchPage,
    page_of,
)

# The same form within this time, while its run is going, is a double click.
REPEAT_SECONDS = 10.0


class Service:
    """`form_key` is in each of our forms, where another site cannot read it."""

    def __init__(self, store: Store, token: str, allow_private: bool) -> None:
        self.store = store
        self.form_key = digest("forms", token) if token else secrets.token_hex(16)
        self.allow_private = allow_private
        self.drivers = Drivers(store)
        # The second click of two must see what the first did.
        self._acting = threading.Lock()

    def run(self, name: str) -> Run:
        try:
            return self.store.runs.get(name)
        except UsageError:
            raise HTTPException(
                404, _("There is no run {name}. It may have been deleted.", name=repr(name[:40]))
            ) from None

    def answered(self, name: str, *jobs: str) -> Run:
        run = self.run(name)
        require(not jobs or run.job in jobs, _("That is not for a run of `{job}`.", job=run.job))
        if not run.answer:
            raise HTTPException(409, _("Run {run} has no answer yet.", run=run.id))
        return run

    def runs(self, offset: int, limit: int, **where: object) -> Paginated[RunLine]:
        found = self.store.runs.newest(limit=limit + 1, skip=offset, **where)
        return page_of(list(map(self.line, found)), offset, limit)

    def line(self, run: Run) -> RunLine:
        is_ours = self.drivers.has(run.id)
        if run.state == "running" and not is_ours:
            run = self.store.runs.find(run.id) or run  # our child may have just finished it
        line = reports.describe(self.store, run)
        # While our child starts, only we know that the run is in hand.
        if line.state == "stopped" and is_ours:
            return replace(line, state="running")
        return line

    def state(self, run: Run) -> RunState:
        now, notes = reports.progress(self.store, run.id), list(reports.notices(run))
        notes += run.warnings
        notes += filter(None, [self.store.deliveries.trouble(run.id)])
        collected = reports.collected(self.store, run.id)
        resumable = run.state not in GOING and (not run.answer or reports.can_improve(self.store, run))
        line, vitals = self.line(run), vitals_of(self.store, run, now.pages)
        if vitals.waiting and vitals.waiting.reason == "stopped" and line.state == "running":
            vitals = replace(vitals, waiting=None)
        return RunState(
            **vars(line),
            stage=now.stage,
            pages=dict(now.pages),
            collected=collected,
            notes=notes,
            resumable=resumable,
            vitals=vitals,
        )

    def start(self, name: object, options: dict[str, Any], *, once: bool = False, like: str = "") -> Run:
        """A run that is `like` another, with edits, keeps its marks."""
        jobs = page_jobs()
        require(isinstance(name, str) and name in jobs, f"job must be {' or '.join(jobs)}.")
        job = jobs[str(name)]
        request = job.request.checked(options, Caller("http")).model_copy(
            update={"allow_private": self.allow_private}
        )
        with self._acting:
            if once and (twin := self._just_started(job.name, request.resolved().model_dump())):
                return twin
            with (
                nullcontext()
                if isinstance(request, ExpandRequest) and request.is_instant
                else self.drivers.room()
            ):
                run = job.start(self.store, request)
                if like and (earlier := self.store.runs.find(like)) and earlier.job == run.job:
                    self._copy_marks(earlier, run)
                return self._started(run)

    def _copy_marks(self, earlier: Run, run: Run) -> None:
        """A name that was wrong and has since been made a seed is wrong no longer."""
        old, new = (set(keys_of(one.spec.get("seeds", []))) for one in (earlier, run))
        for key, mark in self.store.marks.of(earlier).items():
            if mark.right or key not in new - old:
                self.store.marks.put(run, key, mark)

    def with_seeds(self, name: str, seeds: list[str]) -> Run:
        """Ask a corpus the same question with other seeds."""
        run = self.answered(name, "expand")
        require(is_instant(run), _("Only a question to a corpus can be changed in place."))
        options = {one.name: run.spec.get(one.name) for one in ExpandRequest.options() if not one.is_local}
        return self.start("expand", options | {"seeds": seeds}, like=run.id)

    def corpora(self) -> list[CorpusInfo]:
        found = [listing.describe(self.store, corpus) for corpus in self.store.corpora.all()]
        # While our child starts, only we know that the run is in hand.
        return [
            replace(
                one,
                adding=[
                    replace(now, state="running")
                    if now.state == "stopped" and self.drivers.has(now.run)
                    else now
                    for now in one.adding
                ],
            )
            for one in found
        ]

    def remove_corpus(self, name: str, *, for_good: bool = True) -> None:
        if not self.store.corpora.find(name):
            raise HTTPException(
                404, _("There is no corpus {name}. `suchlike corpus add` makes one.", name=repr(name[:80]))
            )
        listing.remove(self.store, name, for_good=for_good)

    def mark(
        self, run: Run, kind: MarkKind, names: list[str], right: bool | None, aliases: list[str]
    ) -> None:
        job_named(run.job).mark(self.store, run, kind, names, right, aliases)

    def rerank(self, name: str) -> Run:
        with self._acting:
            run = self.answered(name, "expand")
            if run.state != "done":
                return run
            with nullcontext() if is_instant(run) else self.drivers.room():
                recovery.rank_again(self.store, run)
                return self._started(run)

    def resume(self, name: str) -> Run:
        with self._acting:
            run = self.run(name)
            if run.state in GOING and self.drivers.has(run.id):
                return run
            if run.state == "done" and not reports.can_improve(self.store, run):
                return run
            self.drivers.end(run.id)
            with self.drivers.room():
                job_named(run.job).reopen(self.store, run)
                return self._started(run)

    def cancel(self, name: str) -> Run:
        self.store.runs.cancel(self.run(name).id)
        return self.run(name)

    def rows(self, run: Run, offset: int, limit: int, everything: bool) -> Paginated[Any]:
        """The accepted rows come first."""
        found = self.store.rows.part(run, offset, offset + limit + 1)
        found = [row | {"reason": from_stored(row["reason"])} if "reason" in row else row for row in found]
        return page_of([row for row in found if everything or row.get("accepted", True)], offset, limit)

    def concepts(self, offset: int, limit: int) -> Paginated[ConceptLine]:
        found = self.store.concepts.all()[offset : offset + limit + 1]
        lines = [history.describe(self.store, concept) for concept in found]
        return page_of(lines, offset, limit)

    def concept(self, name: str) -> ConceptState:
        if not (concept := self.store.concepts.find(name)):
            raise HTTPException(404, _("There is no concept {name}.", name=repr(name[:80])))
        new = history.latest(self.store, concept)
        old = new and history.previous(self.store, new)
        change = history.change(self.store, old, new) if old and new else None
        return ConceptState(**vars(history.describe(self.store, concept)), change=change)

    def run_concept(self, name: str) -> Run:
        """Its new run, or the one that is under way."""
        with self._acting, self.drivers.room(), schedule.turn(self.store, name) as run:
            if run and not self.drivers.has(run.id):
                self.drivers.start(run.id)
            return run or self.run(self.store.concepts.get(name).last_run or "")

    def change(self, new: Run, old: str | None) -> Change:
        if not (earlier := self.answered(old) if old else history.previous(self.store, new)):
            raise HTTPException(404, _("Run {id} has no earlier answer of the same concept.", id=new.id))
        return history.change(self.store, earlier, new)

    def items(self, wanted: SearchPage) -> Paginated[Item]:
        found = search.page_of(self.store, wanted.query(), wanted.limit + 1, wanted.offset)
        return page_of(found, wanted.offset, wanted.limit)

    def item(self, id_: str) -> Item:
        if not (item := search.item_by_id(self.store, id_)):
            raise HTTPException(
                404, _("There is no such item. It may have been merged: search for it again.")
            )
        return item

    def _just_started(self, job: str, spec: dict[str, Any]) -> Run | None:
        recent = self.store.runs.newest(job=job, created=Between(above=time.time() - REPEAT_SECONDS))
        return next((run for run in recent if run.state in GOING and run.spec == spec), None)

    def _started(self, run: Run) -> Run:
        if is_instant(run):
            # A run that fails says why in the store.
            with suppress(SuchlikeError):
                job_named(run.job).finish(self.store, run)
        else:
            self.drivers.start(run.id)
        return self.run(run.id)


def is_instant(run: Run) -> bool:
    """Whether it only asks corpora, which takes no longer than making a page."""
    return run.job == "expand" and not (run.concept or run.cluster) and ExpandRequest.of(run).is_instant


def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
