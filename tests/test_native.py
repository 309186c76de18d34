"""Runs the tests that are C++ programs. `make test` builds them."""

import os
import subprocess
from pathlib import Path

import pytest
from harness import BACKENDS, HEADLESS, ROOT

FOLDER = Path(os.environ.get("ISCO_NATIVE", ROOT / "build/tests")).resolve()


@pytest.mark.parametrize(
    "command", ["loader_test", "roundtrip_test", "layout_test", *(f"sort_test {b}" for b in BACKENDS)]
)
def test_program_passes(command):
    name, *arguments = command.split()
    result = subprocess.run(
        [FOLDER / name, *arguments], env=HEADLESS, capture_output=True, text=True, timeout=600
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "passed" in result.stdout
