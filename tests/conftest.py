from pathlib import Path

import pytest
from harness import BACKENDS, Isco


@pytest.fixture
def isco(tmp_path: Path) -> Isco:
    """For a test that no backend bears on."""
    return Isco(tmp_path, ["--backend", BACKENDS[0]])


@pytest.fixture(params=BACKENDS)
def each(request: pytest.FixtureRequest, tmp_path: Path) -> Isco:
    """Runs the test once on each backend."""
    return Isco(tmp_path, ["--backend", request.param])
