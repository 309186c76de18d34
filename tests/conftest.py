import pytest
from harness import BACKENDS, HEADLESS, NO_OPENGL, NO_VULKAN, Isco


def pytest_generate_tests(metafunc):
    if "isco" in metafunc.fixturenames and not metafunc.definition.get_closest_marker("no_gpu"):
        either = metafunc.definition.get_closest_marker("either_backend")
        metafunc.parametrize("isco", BACKENDS[-1:] if either else BACKENDS, indirect=True)


@pytest.fixture
def isco(request, tmp_path, monkeypatch):
    """A test runs once on each backend. One marked no_gpu runs once, and finds no driver."""
    if hasattr(request, "param"):
        return Isco(tmp_path, ["--backend", request.param])
    for name, value in (NO_OPENGL | NO_VULKAN).items():
        monkeypatch.setitem(HEADLESS, name, value)
    return Isco(tmp_path)
