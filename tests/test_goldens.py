"""Pictures that change only on purpose. `make golden` renews them."""

import os
import shutil

import pytest
from harness import BACKENDS, ROOT, Isco

FOLDER = ROOT / "tests/golden"
SCREEN = "--overlay on --ui-scale 0.75 --samples 1"
GRID = "--demo materials --fx none"

# name: size, flags, keys
GOLDENS = {
    "simulation": ("480x270", SCREEN, "down down"),
    "editor": ("480x270", SCREEN, "2 n n tab"),
    "export": ("480x270", f"{SCREEN} --show redshift", "3 down"),
    "help": ("640x360", SCREEN, "?"),
    **{
        f"materials-{side}": ("128x128", GRID, key)
        for key, side in zip("456789", ("front", "back", "right", "left", "top", "bottom"))
    },
}


@pytest.mark.parametrize("name", GOLDENS)
def test_the_picture_is_its_golden(each: Isco, name: str) -> None:
    size, flags, keys = GOLDENS[name]
    golden = FOLDER / f"{name}.png"
    if os.environ.get("ISCO_RENEW_GOLDENS") and BACKENDS[0] in each.flags:
        FOLDER.mkdir(exist_ok=True)
        each.run(flags, "--keys", keys, "--size", size, "-o", golden)
    assert golden.exists(), "make golden writes it"
    copy = shutil.copy(golden, each.folder)  # a failure leaves its difference picture beside this
    each.run(flags, "--keys", keys, "--size", size, "--tolerance 1 --compare", copy)
