"""The synonyms job, put together. It reads tables, so it has no stages."""

from suchlike.engine.jobs import Answer
from suchlike.jobs.job import Job
from suchlike.jobs.synonyms.export import SynonymsExport
from suchlike.jobs.synonyms.marks import set_mark
from suchlike.jobs.synonyms.request import SynonymsRequest


def _answer(request: SynonymsRequest) -> Answer:
    # SciPy is slow to import, which showing an old answer should not cost.
    from suchlike.jobs.synonyms.answer import answer_to

    return answer_to(request)


SYNONYMS = Job("synonyms", SynonymsRequest, _answer, SynonymsExport, set_mark)
