"""A file's prefix is its layer, and a layer includes only the layers below it. src/README.md has the tables."""

import re

import pytest
from harness import ROOT

pytestmark = pytest.mark.quick

# The layers that each layer may include, besides itself.
SOURCE_LAYERS = {
    "base": "",
    "os": "base",
    "scene": "base os",
    "image": "base os",
    "gpu": "base os",
    "render": "base os scene image gpu",
    "ui": "base os scene render",
    "cmd": "base os scene image gpu render ui",
}
SHADER_LAYERS = {
    "base": "",
    "scene": "base",
    "sky": "base scene",
    "ray": "base scene sky",
    "disk": "base scene ray",
    "sphere": "base scene ray sky disk",
    "lens": "base scene ray sky disk sphere",
    "raster": "base scene ray sky disk sphere",
    "gas": "base scene ray disk",
    "data": "base scene ray disk gas",
    "post": "base scene",
    "ui": "base",
}
SOURCES = sorted((ROOT / "src").glob("*.[ch]*"))
SHADERS = sorted(path for path in (ROOT / "shaders").iterdir() if path.suffix != ".md")


def layer(name):
    return re.match("[a-z]+", name)[0]


def local_includes(path):
    """Leaves out config.h and the headers made from it, which any file may include."""
    return {name for name in re.findall(r'#include "(.*)"', path.read_text()) if layer(name) != "config"}


def test_a_source_includes_only_the_public_headers_of_lower_layers():
    for path in SOURCES:
        own = layer(path.name)
        foreign = {name for name in local_includes(path) if layer(name) not in (own, "shaders")}
        assert foreign <= {f"{lower}.h" for lower in SOURCE_LAYERS[own].split()}, path.name


def test_the_header_of_the_batch_commands_does_not_need_the_user_interface():
    assert {layer(name) for name in local_includes(ROOT / "src/cmd.h")}.isdisjoint({"ui", "cmd"})


def test_only_the_backends_include_a_graphics_api():
    """The os layer makes the OpenGL context that has no window, so it may include EGL."""
    for path in SOURCES:
        if re.search("<(glad/gl|volk|vulkan)", path.read_text()):
            assert path.name.startswith(("gpu_gl", "gpu_vk")), path.name
        if "<glad/egl" in path.read_text():
            assert layer(path.name) == "os", path.name


def test_only_the_os_layer_depends_on_the_operating_system():
    for path in SOURCES:
        if re.search(
            r"<(unistd|fcntl|dlfcn|windows|sys/|csignal)|_WIN32|__linux__|__APPLE__", path.read_text()
        ):
            assert layer(path.name) == "os", path.name


def test_only_the_config_sources_read_the_values_in_config_h():
    """Any other file that included config.h would be recompiled after every edit to it."""
    for path in SOURCES:
        if '#include "config.h"' in path.read_text():
            assert path.name.endswith("_config.cpp"), path.name


def test_a_shader_includes_only_lower_layers():
    for path in SHADERS:
        own = layer(path.name)
        assert set(map(layer, local_includes(path))) <= {own, *SHADER_LAYERS[own].split()}, path.name
