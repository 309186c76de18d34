"""Runs the C++ tests, tests/*_test.cpp, which `make test` builds."""

import subprocess

import pytest
from harness import BACKENDS, HEADLESS, NATIVE, ROOT


def list_commands():
    """A program that looks its argument up in BACKEND_NAMES runs once on each backend."""
    for source in sorted((ROOT / "tests").glob("*_test.cpp")):
        if "BACKEND_NAMES" in source.read_text():
            yield from (f"{source.stem} {backend}" for backend in BACKENDS)
        else:
            yield source.stem


@pytest.mark.parametrize("command", list_commands())
def test_program_passes(command):
    name, *arguments = command.split()
    result = subprocess.run(
        [NATIVE / name, *arguments], env=HEADLESS, capture_output=True, text=True, timeout=600
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "passed" in result.stdout
