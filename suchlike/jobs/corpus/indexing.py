"""Mining one part of the sources into a corpus. It may be done again from where it last stored."""

import logging
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from extractor.decoding import decode
from extractor.lists.kinds import heading_terms
from extractor.lists.mined import MinedList
from extractor.lists.mining import mine
from extractor.markup import UnreadablePage, check_html
from suchlike.engine.collect.downloading import DownloadFailed
from suchlike.engine.mining import time_limit
from suchlike.jobs.corpus.pages import RawPage, Record
from suchlike.jobs.corpus.sources import NOT_FETCHED, Source, records_of
from suchlike.jobs.corpus.terms import id_of, id_of_list, packed, terms_of, title_term
from suchlike.store import Store
from suchlike.store.corpora import ID_BYTES, CorpusIndex, IndexedPage
from suchlike.store.corpus_parts import CorpusPart
from suchlike.store.frontier import CRASHED, MAX_ATTEMPTS
from suchlike.store.runs import Run
from suchlike.store.serialisation import MAX_BLOB_BYTES, to_json

# A batch is stored in one go. It ends with either limit.
BATCH_PAGES, BATCH_BYTES = 125, 2**24
ADDED, REPLACED, UNCHANGED = "added", "replaced", "unchanged"
# Each column that has attributes stores its table once more.
SUBJECTS = 2
# It changes with the miner, so that adding a source again mines its pages afresh.
MINER_VERSION = 1

logger = logging.getLogger(__name__)


def index_part(store: Store, run: Run, number: int) -> None:
    if not (found := store.corpus_parts.get(run.id, number)):
        return
    part, key, source = found[0], found[1], Source(*found[2])
    index = store.corpora.index(key)
    records = records_of(store, source, part.position, private=run.spec["allow_private"])
    try:
        while not part.is_whole and (part.most is None or part.read < part.most):
            if not _index_batch(store, run, index, part, records):
                return
        # The budget may have ended with the last record.
        if not part.is_whole and part.done == 1 and not next(records, None):
            part.is_whole = True
            store.corpus_parts.save(run.id, part)
    except DownloadFailed as error:
        # One archive of a crawl's thousands must not stop the rest.
        part.counts[f"{NOT_FETCHED} ({error.cause})"], part.is_whole, part.done = 1, True, 1.0
        store.corpus_parts.save(run.id, part)


def _index_batch(
    store: Store, run: Run, index: CorpusIndex, part: CorpusPart, records: Iterator[Record]
) -> bool:
    """After a process has died on a batch, its pages are mined one by one, which finds the culprit."""
    began, is_suspect = time.monotonic(), part.suspect > part.position
    room = min(1 if is_suspect else BATCH_PAGES, BATCH_PAGES if part.most is None else part.most - part.read)
    pages, counts, size, taken, done = list[RawPage](), Counter[str](), 0, 0, 1.0
    is_whole = True
    for record in records:
        taken += 1
        try:
            if page := record.read():
                pages.append(page)
                size += len(page.body)
        except UnreadablePage as error:
            counts[str(error)] += 1
        if len(pages) >= room or size >= BATCH_BYTES:
            done, is_whole = record.done, False
            break
    part.suspect, part.tries = max(part.suspect, part.position + taken), part.tries + is_suspect
    if not store.corpus_parts.save(run.id, part):
        return False
    store.tasks.note_progress(run.id, "gather", part.number)
    counts += Counter({CRASHED: len(pages)}) if part.tries > MAX_ATTEMPTS else _save(index, pages)
    part.position, part.read, part.done, part.is_whole = (
        part.position + taken,
        part.read + len(pages),
        done,
        is_whole,
    )
    part.counts, part.tries = counts + Counter(part.counts), 0
    part.seconds += time.monotonic() - began
    return store.corpus_parts.save(run.id, part)


def _save(index: CorpusIndex, pages: list[RawPage]) -> Counter[str]:
    """Mine and store the pages that are new or changed, and count all by their outcome."""
    latest = {id_of(page.source): page for page in sorted(pages, key=lambda page: page.seen)}
    old, counts = index.pages(latest), Counter({UNCHANGED: len(pages) - len(latest)})
    indexed, lists = [], dict[int, tuple[int, MinedList]]()
    # Of a list's copies, that of the page with the least id is kept, whatever their order of arrival.
    for id_, page in sorted(latest.items()):
        digest = f"{MINER_VERSION} {len(page.body)} {zlib.crc32(page.body):x}"
        if id_ in old and (old[id_].digest == digest or old[id_].epoch > _epoch(page)):
            counts[UNCHANGED] += 1
            # A capture has its date, and must outlast any from before that.
            if page.content_type and old[id_].epoch < _epoch(page):
                indexed.append(replace(old[id_], epoch=_epoch(page)))
            continue
        try:
            own, row = _mined(id_, page, digest)
        except UnreadablePage as error:
            counts[str(error)] += 1
            continue
        for list_id, mined in own.items():
            lists.setdefault(list_id, (-id_, mined))
        indexed.append(row)
        counts[REPLACED if id_ in old else ADDED] += 1
    stored = index.epochs(lists)
    rows = [
        {"id": id_, "epoch": epoch, "data": data, "terms": terms_of(mined)}
        for id_, (epoch, mined) in lists.items()
        if stored.get(id_, epoch) <= epoch and len(data := packed(mined)) <= MAX_BLOB_BYTES // 2
    ]
    index.save(rows, indexed, old)
    return counts


def _mined(id_: int, page: RawPage, digest: str) -> tuple[dict[int, MinedList], IndexedPage]:
    try:
        with time_limit():
            check_html(markup := decode(page.body, page.content_type))
            mined = mine(markup, subjects=SUBJECTS)
    except UnreadablePage:
        raise
    except Exception as error:
        logger.info("Could not mine %s", page.source, exc_info=True)
        raise UnreadablePage(f"mining error ({type(error).__name__})") from error
    lists = {id_of_list(one): one for one in mined.lists}
    terms = [
        *(list_id.to_bytes(ID_BYTES) for list_id in lists),
        *map(title_term, sorted(heading_terms(mined.title))),
    ]
    described = (page.source, page.site, mined.title, mined.base, to_json(mined.prints), digest)
    return lists, IndexedPage(id_, *described, len(lists), _epoch(page), b"".join(terms))


def _epoch(page: RawPage) -> int:
    return int(page.seen * 1000)
