"""Finding a program on PATH, or else installing it from conda-forge."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

PACKAGES = {
    "mongod": "mongodb",
    "redis-server": "redis-server",
    "docker-compose": "docker-compose",
    "kubectl": "kubernetes-client",
}


class DeployError(Exception):
    """Something that the user can put right."""


def find(program: str) -> str:
    """The program's path. Any number of processes may ask at once; one of them installs it."""
    if path := shutil.which(program):
        return path
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "suchlike" / "programs"
    cache.mkdir(parents=True, exist_ok=True)
    package = PACKAGES[program]
    prefix = cache / package
    binary, finished = prefix / "bin" / program, prefix / "installed"
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (finished.exists() and binary.exists()):
            _install(program, package, prefix)
            finished.touch()
    return str(binary)


def _install(program: str, package: str, prefix: Path) -> None:
    installer = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
    if not installer:
        raise DeployError(
            f"{program} is not on PATH. Install it, or install micromamba, mamba or conda, "
            f"which will then fetch {package} from conda-forge."
        )
    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted install left
    command = [installer, "create", "-y", "-q", "-p", str(prefix), "--override-channels", "-c", "conda-forge"]
    done = subprocess.run([*command, package], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise DeployError(f"Could not install {package}:\n{(done.stdout + done.stderr)[-2000:]}")


if __name__ == "__main__":
    try:
        print(*map(find, PACKAGES), sep="\n")
    except DeployError as error:
        sys.exit(f"Error: {error}")
