"""The expand job, put together."""

from suchlike.engine.jobs import Stages
from suchlike.jobs.corpus.indexing import index_part
from suchlike.jobs.expand.export import ExpandExport
from suchlike.jobs.expand.marking import set_mark
from suchlike.jobs.expand.reading import reader
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.jobs.expand.steps import step
from suchlike.jobs.job import Job

EXPAND = Job("expand", ExpandRequest, Stages(reader, step, index_part), ExpandExport, set_mark)
