"""Every job. Each is imported only when it is needed, so that the command starts quickly."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from suchlike.engine.jobs import Stages
    from suchlike.jobs.job import Job


class Registered(NamedTuple):
    purpose: str
    load: Callable[[], "Job"]


def _expand() -> "Job":
    from suchlike.jobs.expand.job import EXPAND

    return EXPAND


def _extract() -> "Job":
    from suchlike.jobs.extract.job import EXTRACT

    return EXTRACT


def _synonyms() -> "Job":
    from suchlike.jobs.synonyms.job import SYNONYMS

    return SYNONYMS


def _corpus() -> "Job":
    from suchlike.jobs.corpus.job import CORPUS

    return CORPUS


JOBS = {
    "expand": Registered("Find the rest of the seeds' kind.", _expand),
    "extract": Registered("Read the records off shops' pages, and add them to the catalogue.", _extract),
    "synonyms": Registered("Find the terms that can replace each other in a shop's search.", _synonyms),
    "corpus": Registered("Make a corpus, or add to it.", _corpus),
}


def job_named(name: str) -> "Job":
    return JOBS[name].load()


def page_jobs() -> dict[str, "Job"]:
    """Those that can run without the caller's files: over HTTP, as concepts and on a cluster."""
    return {name: job for name in JOBS if (job := job_named(name)).reads_pages}


def stages_of(name: str) -> "Stages":
    stages = job_named(name).stages
    assert not callable(stages), "only a job with stages has tasks"
    return stages
