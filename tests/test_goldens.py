"""Screenshot regression tests against the golden images. `make golden` renews those."""

import os
import shutil

import pytest
from harness import BACKENDS, ROOT

FOLDER = ROOT / "tests/golden"
TOLERANCE = 0.15  # rms, of 255
SCREEN = "--overlay on --ui-scale 0.75 --samples 1"
GRID = "--demo materials --fx none"

# name: size, flags, keys
GOLDENS = {
    "simulation": ("480x270", SCREEN, "down down"),
    "editor": ("480x270", SCREEN, "2 n n tab"),
    "export": ("480x270", f"{SCREEN} --show redshift", "3 down"),
    "help": ("640x360", SCREEN, "?"),
    **{
        f"materials-{side}": ("256x144", GRID, key)
        for key, side in zip("456789", ("front", "back", "right", "left", "top", "bottom"))
    },
}


@pytest.mark.parametrize("name", GOLDENS)
@pytest.mark.quick
def test_the_picture_matches_its_golden_image(isco, name):
    size, flags, keys = GOLDENS[name]
    golden = FOLDER / f"{name}.png"
    if os.environ.get("ISCO_RENEW_GOLDENS") and BACKENDS[0] in isco.flags:
        FOLDER.mkdir(exist_ok=True)
        isco.run(flags, "--keys", keys, "--size", size, "-o", golden)
    assert golden.exists(), "make golden writes it"
    copy = shutil.copy(golden, isco.folder)  # a failure leaves its difference picture beside this
    isco.run(flags, "--keys", keys, "--size", size, f"--tolerance {TOLERANCE} --compare", copy)
