"""The extract job, put together."""

from suchlike.engine.jobs import Stages
from suchlike.jobs.extract.export import ExtractExport
from suchlike.jobs.extract.gathering import gather, gather_part
from suchlike.jobs.extract.reading import reader
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.job import Job

EXTRACT = Job("extract", ExtractRequest, Stages(reader, gather, gather_part), ExtractExport)
