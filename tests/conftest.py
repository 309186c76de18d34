import os

import pytest
from desktop import x_server
from harness import BACKENDS, HEADLESS, NO_OPENGL, NO_VULKAN, Isco

NUMERICAL = "cameras effects gas goldens lattice lighting luts profile rays skies stars tracer".split()


def pytest_generate_tests(metafunc):
    if "isco" in metafunc.fixturenames and not metafunc.definition.get_closest_marker("no_gpu"):
        either = metafunc.definition.get_closest_marker("either_backend")
        metafunc.parametrize("isco", BACKENDS[:1] if either else BACKENDS, indirect=True)


def pytest_collection_modifyitems(items):
    """Software Vulkan is slow to compile. With ISCO_THIN it runs the first case of each test that holds a shader's
    numbers, and of each other file."""
    started = set()

    def is_repeat(item):
        if not hasattr(item, "callspec") or item.callspec.params.get("isco") != "vk":
            return False
        kind = item.function if item.path.stem.removeprefix("test_") in NUMERICAL else item.path
        repeated = kind in started
        started.add(kind)
        return repeated

    if os.environ.get("ISCO_THIN") and "gl" in BACKENDS:
        items[:] = [item for item in items if not is_repeat(item)]


@pytest.fixture
def isco(request, tmp_path, monkeypatch):
    """A test runs once on each backend. One marked no_gpu runs once, and finds no driver."""
    if hasattr(request, "param"):
        return Isco(tmp_path, ["--backend", request.param])
    for name, value in (NO_OPENGL | NO_VULKAN).items():
        monkeypatch.setitem(HEADLESS, name, value)
    return Isco(tmp_path)


@pytest.fixture(scope="module")
def display():
    with x_server() as name:
        yield name
