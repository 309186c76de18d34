"""OpenGL and Vulkan draw the same pictures, and neither's checks have anything to say."""


import numpy as np
import pytest
from harness import BACKENDS, ROOT, Isco, read_png

EVERY_EFFECT = "--demo planets --fx all --frames 2 --range 1:1 --sweep azimuth=0:3"
SHOTS = {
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


@pytest.mark.parametrize("name", SHOTS)
def test_the_backends_agree_and_are_clean(tmp_path, name):
    pictures = []
    for backend in BACKENDS:
        result = Isco(tmp_path).run(
            f"--backend {backend} --size 160x90 --debug", SHOTS[name], f"-o {backend}.png"
        )
        assert (result.stdout + result.stderr).decode() == ""
        (path,) = tmp_path.glob(f"{backend}*.png")
        pictures.append(read_png(path))
        assert pictures[-1].std() > 5
    assert np.abs(pictures[0] - pictures[-1]).mean() < 0.1


def test_passes_that_overlap_give_what_they_do_in_turn(isco):
    """--debug runs them in turn."""
    if b"llvmpipe" in isco.run("--size 1x1 --channels hit --bench 1").stdout:
        pytest.skip("a software driver always runs them in turn")
    flags = "--demo planets --size 320x180"
    np.testing.assert_array_equal(isco.radiance(flags), isco.radiance(flags, "--debug"))
