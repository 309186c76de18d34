"""OpenGL and Vulkan draw the same pictures, and their validation reports nothing."""

import numpy as np
import pytest
from harness import BACKENDS, ROOT, Isco, read_png

EVERY_EFFECT = "--demo planets --fx all --frames 2 --range 1:1 --sweep azimuth=0:3"
VIEWS = {
    "default": "--size 160x90",
    **{path.stem: f"--demo {path.stem}" for path in sorted((ROOT / "assets/demos").glob("*.scene"))},
    "every-effect": EVERY_EFFECT,
    "every-effect-in-the-scene-view": f"{EVERY_EFFECT} --view scene",
    "scene-view": "--demo planets --view scene --grid on",
    "wireframe": "--demo planets --view scene --mesh on --wireframe on --subdivision 1",
    "overlay": "--size 480x270 --samples 1 --overlay on --plot on",
    "editor": "--size 480x270 --demo planets --workspace editor --overlay on",
    "channel": "--channels redshift --colorbar on",
}


def render_with_validation(folder, backend, view):
    result = Isco(folder).run(f"--backend {backend} --size 160x90 --debug", view, f"-o {backend}.png")
    assert (result.stdout + result.stderr).decode() == ""
    (path,) = folder.glob(f"{backend}*.png")
    picture = read_png(path)
    assert picture.std() > 5
    return picture


@pytest.mark.parametrize("name", VIEWS)
def test_the_backends_pass_validation_and_agree(tmp_path, name):
    pictures = [render_with_validation(tmp_path, backend, VIEWS[name]) for backend in BACKENDS]
    if len(pictures) < 2:
        pytest.skip("validation passed, but this build has no second backend to compare with")
    opengl, vulkan = pictures
    assert np.abs(opengl - vulkan).mean() < 0.1


def test_concurrent_dispatches_give_the_same_result_as_serial_ones(isco):
    """--debug puts a barrier between all dispatches."""
    flags = "--demo planets --size 160x90"
    np.testing.assert_array_equal(isco.radiance(flags), isco.radiance(flags, "--debug"))
