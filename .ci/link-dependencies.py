"""Link what the project needs to run, and nothing more, from this environment into the folder given."""

import sys
import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
wanted, seen = list(map(Requirement, project["dependencies"])), set()
wanted = [one for one in wanted if not one.marker or one.marker.evaluate()]
while wanted:
    if (requirement := wanted.pop()) in seen:
        continue
    seen.add(requirement)
    installed = distribution(requirement.name)
    for top in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
        if not (link := Path(sys.argv[1], top)).is_symlink():
            link.symlink_to(installed.locate_file(top))
    wanted += [
        one
        for one in map(Requirement, installed.requires or ())
        if not one.marker or any(one.marker.evaluate({"extra": extra}) for extra in {"", *requirement.extras})
    ]
