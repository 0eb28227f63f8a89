"""Search and crawl real pages on a loopback web whose hosts throttle, fail once or forbid robots.

python benchmarks/faulty_web.py EVALUATION_FOLDER
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

from suchlike import expand
from suchlike.jobs.expand.evaluation import evaluate

# That server's rule: a host forbids everything when its address ends in this digit.
FORBIDDING = "4"


def main(folder: Path) -> bool:
    data = Path(subprocess.check_output([sys.executable, folder / "tools/data.py"], text=True).strip())
    concept = json.loads((folder / "data/concepts/zh-nba-teams.json").read_text("utf-8"))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = [sys.executable, folder / "tools/smallweb.py", data / "web/zh", "--faults", f"--port={port}"]
    with subprocess.Popen(server, stdout=subprocess.PIPE) as web, tempfile.TemporaryDirectory() as scratch:
        try:
            web.stdout.readline()
            os.environ["SUCHLIKE_SEARXNG_URL"] = f"http://127.0.0.1:{port}"
            os.environ.pop("SUCHLIKE_BROKER", None)
            found = expand(
                concept["seeds"][0],
                queries=concept["query"],
                engines="searxng",
                allow_private=True,
                store=f"sqlite:///{scratch}/store.db",
            )
            requested = map(urlsplit, json.load(urlopen(f"http://127.0.0.1:{port}/stats")))
        finally:
            web.kill()
    forbidden = [url for url in requested if url.hostname.endswith(FORBIDDING) and url.path != "/robots.txt"]
    missed = evaluate(found.instances, concept["entities"]).missed
    print(f"{found.collected.fetched} fetched, failed: {found.collected.failed}")
    print(f"teams missed: {missed}; forbidden pages fetched: {len(forbidden)}")
    return not missed and not forbidden and set(found.collected.failed) <= {"robots.txt"}


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
