import subprocess
import sys

from tests.harness import ROOT


def test_a_run_under_every_kind_of_fault_gives_the_calm_answer_and_keeps_each_hosts_rate():
    sizes = ["--pages=400", "--faults=5", "--hosts=4", "--lease=4", "--patience=180"]
    command = [sys.executable, "-m", "benchmarks.cluster.chaos", *sizes]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
