"""The fixtures that all tests share, and the choice of which backends each test runs on."""

import signal

import pytest
from desktop import x_server
from harness import BACKENDS, HEADLESS, NO_OPENGL, NO_VULKAN, Isco

# Most tests in these files check code that is the same on both backends.
BACKEND_INDEPENDENT = """animation catalogues command_line compare drivers edges films formats install
    interrupts keys mirrors saving scene_files sky_files tables talk time window""".split()


def pytest_configure():
    """A shell's `&` and nohup ignore these signals, and isco would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_addoption(parser):
    parser.addoption(
        "--sample-vulkan",
        action="store_true",
        help="on Vulkan, run only the first case of each numerical test and of each other file",
    )


def pytest_generate_tests(metafunc):
    if "isco" in metafunc.fixturenames and not metafunc.definition.get_closest_marker("no_gpu"):
        one_backend = metafunc.definition.get_closest_marker("either_backend")
        metafunc.parametrize("isco", BACKENDS[:1] if one_backend else BACKENDS, indirect=True)


def pytest_collection_modifyitems(config, items):
    """Applies --sample-vulkan. Lavapipe is slow to compile, and OpenGL runs the same shaders in every case."""
    if not config.getoption("--sample-vulkan") or "gl" not in BACKENDS:
        return
    kept, sampled = [], set()
    for item in items:
        if hasattr(item, "callspec") and item.callspec.params.get("isco") == "vk":
            whole_file = item.path.stem.removeprefix("test_") in BACKEND_INDEPENDENT
            group = item.path if whole_file else item.function
            if group in sampled:
                continue
            sampled.add(group)
        kept.append(item)
    items[:] = kept


@pytest.fixture
def isco(request, tmp_path, monkeypatch):
    """A test runs once on each backend. A test marked no_gpu runs once, with the drivers hidden."""
    if hasattr(request, "param"):
        return Isco(tmp_path, ["--backend", request.param])
    for name, value in (NO_OPENGL | NO_VULKAN).items():
        monkeypatch.setitem(HEADLESS, name, value)
    return Isco(tmp_path)


@pytest.fixture(scope="module")
def display():
    with x_server() as name:
        yield name
