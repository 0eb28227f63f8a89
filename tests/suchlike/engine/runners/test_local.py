import os

from suchlike.engine import runners
from suchlike.engine.jobs import Stages
from suchlike.jobs.registry import stages_of
from tests.harness import ROOT, ask_for_parts, new_run, note_process


def test_parts_are_gathered_in_the_pool_before_the_job_is_asked_again(
    store, planet_pages, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("PARTS", str(tmp_path))
    run = new_run(store, "expand", seeds=["Mars"], pages=planet_pages)
    ended = runners.finish(store, run.id, Stages(stages_of("expand").reader, ask_for_parts, note_process))
    processes = list(store.rows.scan(ended, only_accepted=True))
    assert len(processes) == 9 and os.getpid() not in processes
