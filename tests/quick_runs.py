"""Extractions without child processes: this one fetches, ignoring robots.txt, and does the tasks."""

import random
import time
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit

from crawler.items import Fetched, Missed
from suchlike.engine.collect.arrivals import Arrival, record
from suchlike.engine.planner import advance, prepare
from suchlike.engine.requests import Caller
from suchlike.engine.tasks import perform
from suchlike.jobs.extract.job import EXTRACT
from suchlike.jobs.registry import stages_of
from suchlike.store.leases import new_holder


def started(store, urls, concept=None, **options):
    options = {"urls": urls, "pack": "product", "allow_private": True} | options
    return EXTRACT.start(store, EXTRACT.request.checked(options, Caller("python")), concept)


def extracted(store, urls, concept=None, **options):
    prepare(store, run := started(store, urls, concept, **options))
    work_through(store, run, random.Random(0))
    return store.runs.get(run.id)


def work_through(store, run, draw):
    while store.runs.is_running(run.id):
        advance(store, run.id)
        queued = sorted(store.frontier.scan(run.id, state="queued"), key=lambda page: page.source)
        draw.shuffle(queued)
        record(store, [_arrival(page) for page in queued], private=True)
        store.slots.clear(run.id)
        for task in store.tasks.free(run.id, 100):
            perform(store, task.id, new_holder(), stages_of)


def _arrival(page):
    url = location = page.source
    while location:
        parts = urlsplit(url := urljoin(url, location).partition("#")[0])
        connection = HTTPConnection(parts.netloc)
        connection.request("GET", parts._replace(scheme="", netloc="").geturl())
        response = connection.getresponse()
        body, location = response.read(), response.getheader("Location")
        connection.close()
    fetched = Fetched(page.source, url, {"content-type": "text/html; charset=utf-8"}, body)
    outcome = fetched if response.status == 200 else Missed(page.source, f"HTTP {response.status}")
    return Arrival(page.id, time.time(), outcome)
