"""A file's prefix is its layer, and includes follow the flow of data."""

import re

import pytest
from harness import ROOT

pytestmark = pytest.mark.quick

# What each layer may include, besides itself.
SOURCE = {
    "base": "",
    "os": "base",
    "scene": "base os",
    "image": "base os",
    "gpu": "base os",
    "render": "base os scene image gpu",
    "ui": "base os scene render",
    "cmd": "base os scene image gpu render ui",
}
SHADERS = {
    "base": "",
    "scene": "base",
    "ray": "base scene sky",
    "sky": "base scene",
    "disk": "base scene ray",
    "sphere": "base scene ray sky disk",
    "lens": "base scene ray sky disk sphere",
    "raster": "base scene ray sky disk sphere",
    "gas": "base scene ray disk",
    "data": "base scene ray disk gas",
    "post": "base scene",
    "ui": "base",
}


def layer_of(name):
    return re.match("[a-z]+", name)[0]


def includes(folder):
    paths = [path for path in (ROOT / folder).iterdir() if path.name != "README.md"]
    return {path.name: set(re.findall(r'#include "(.*)"', path.read_text())) - {"config.h"} for path in paths}


def test_a_layer_sees_only_the_one_header_of_each_layer_below_it():
    for name, included in includes("src").items():
        allowed = {f"{layer}.h" for layer in SOURCE[layer_of(name)].split()}
        foreign = {header for header in included if layer_of(header) not in (layer_of(name), "shaders")}
        assert foreign <= allowed, name


def test_only_the_window_and_the_keys_need_the_interface():
    needing = {
        name
        for name, included in includes("src").items()
        if included & {"ui.h", "cmd_session.h", "cmd_window.h"}
    }
    actions = {f"cmd_{action}.cpp" for action in ("main", "batch", "files", "compare", "bench", "writer")}
    assert actions <= set(includes("src")) and not needing & (actions | {"cmd.h"})


def test_only_the_backends_see_a_graphics_api():
    for path in (ROOT / "src").glob("*.[ch]*"):
        assert path.name.startswith(("gpu_gl", "gpu_vk", "os_posix_gl")) or not re.search(
            "<(glad|volk)", path.read_text()
        ), path


def test_only_the_os_files_know_the_system():
    for path in (ROOT / "src").glob("*.[ch]*"):
        assert path.name.startswith("os") or not re.search(
            r"<(unistd|fcntl|dlfcn|windows|sys/|csignal)|_WIN32|__linux__|__APPLE__", path.read_text()
        ), path


def test_a_family_of_shaders_sees_only_those_below_it():
    for name, included in includes("shaders").items():
        assert set(map(layer_of, included)) <= {layer_of(name), *SHADERS[layer_of(name)].split()}, name
