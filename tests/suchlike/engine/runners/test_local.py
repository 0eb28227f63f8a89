import os

from suchlike.engine import runners
from suchlike.engine.jobs import Answer, Stages
from suchlike.jobs.registry import stages_of
from tests.harness import ROOT, new_run, note_process


def test_parts_are_gathered_in_the_pool_before_the_job_is_asked_again(
    store, planet_pages, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    parts = [tmp_path / f"part{n}" for n in range(9)]

    def gather(store, run):
        if not parts[0].exists():
            return store.tasks.add(run.id, "gather", list(map(str, parts)))
        return Answer([(True, int(part.read_text())) for part in parts])

    run = new_run(store, "expand", seeds=["Mars"], pages=planet_pages)
    ended = runners.finish(store, run.id, Stages(stages_of("expand").reader, gather, note_process))
    processes = list(store.rows.scan(ended, only_accepted=True))
    assert len(processes) == 9 and os.getpid() not in processes
