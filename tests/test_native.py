"""Runs the tests that are C++ programs. `make test` builds them."""

import subprocess

import pytest
from harness import BACKENDS, HEADLESS, NATIVE


@pytest.mark.parametrize(
    "command", ["loader_test", "roundtrip_test", "layout_test", *(f"sort_test {b}" for b in BACKENDS)]
)
def test_program_passes(command):
    name, *arguments = command.split()
    result = subprocess.run(
        [NATIVE / name, *arguments], env=HEADLESS, capture_output=True, text=True, timeout=600
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "passed" in result.stdout
