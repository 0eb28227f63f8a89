import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
REQUIRED = {wanted.name: wanted.specifier for wanted in map(Requirement, DECLARED)}


def pins(system, machine):
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    here = {"sys_platform": system, "platform_machine": machine}
    parsed = [Requirement(line) for line in lines if not line.startswith("#")]
    applying = [pin for pin in parsed if not pin.marker or pin.marker.evaluate(here)]
    versions = {pin.name: next(iter(pin.specifier)).version for pin in applying}
    assert len(versions) == len(applying), "a package is pinned twice"
    return versions


@pytest.mark.parametrize("platform", [("linux", "x86_64"), ("darwin", "arm64"), ("darwin", "x86_64")])
def test_every_dependency_has_a_pin_that_it_allows(platform):
    pinned = pins(*platform)
    assert [name for name, allowed in REQUIRED.items() if pinned.get(name, "0") not in allowed] == []
    assert pinned.keys() >= {*REQUIRED, "cryptography", "pyopenssl"}


def test_intel_macs_get_a_cryptography_that_has_wheels_for_them():
    assert int(pins("darwin", "x86_64")["cryptography"].partition(".")[0]) < 49


def test_typer_is_new_enough_for_literal_options():
    assert "0.18.0" not in REQUIRED["typer"]


def test_certifi_is_required():
    assert "certifi" in REQUIRED
