"""Colour look-up tables (LUTs), in the dialects of .cube that grading tools write."""

import darkroom
import numpy as np
import pytest
from harness import read_png

# Every kind of interpolation reproduces a linear map exactly. This one tells the axes apart, and exceeds 0..1.
MIXING = np.array([[0.1, 0.8, 0.2], [0.2, -0.1, 1.0], [0.9, 0.2, 0.1]])


def rows(colours, form="{:.6f}"):
    return "".join(" ".join(map(form.format, colour)) + "\n" for colour in colours)


def lattice(side, low=0, high=1):
    """The input colours of a 3D table, with red changing fastest."""
    return low + (high - low) * np.indices((side,) * 3).reshape(3, -1).T[:, ::-1] / (side - 1)


def apply_luts(isco, luts):
    """Shows a colour chart through each LUT, in one run. Returns the colours going in and coming out, in 0..1."""
    for name, text in luts.items():
        (isco.folder / name).write_bytes(text.encode())
    isco.write("luts.csv", "lut\n" + "".join(f"{name}\n" for name in luts))
    flags = darkroom.flags(isco, darkroom.chart())
    isco.run(*flags, "--table luts.csv -o frame.png")
    frames = [read_png(path) / 255 for path in sorted(isco.folder.glob("frame*.png"))]
    return darkroom.encode(isco.radiance(*flags)) / 255, dict(zip(luts, frames, strict=True))


def assert_same(got, expected, name=""):
    np.testing.assert_allclose(got, np.clip(expected, 0, 1), atol=0.6 / 255, err_msg=name)


def test_an_identity_lut_changes_nothing(isco):
    luts = {f"{side}.cube": f"LUT_3D_SIZE {side}\n" + rows(lattice(side)) for side in (2, 17)}
    before, results = apply_luts(isco, luts)
    for name, after in results.items():
        assert_same(after, before, name)


LOW, HIGH = np.array([-0.1, -0.15, -0.2]), np.array([1.5, 2, 3])
PLAIN = "LUT_3D_SIZE 4\n" + rows(lattice(4) @ MIXING)
DIALECTS = {
    "plain": PLAIN,
    "title": 'TITLE "Warm # 2"\n' + PLAIN,
    "unquoted-title": "TITLE Warm look 2\n" + PLAIN,
    "comments": "# by hand\n\n" + PLAIN.replace("\n", "\n# next\n\n"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "bom": "\ufeff" + PLAIN,
    "tabs": PLAIN.replace(" ", "\t").replace("\n", " \n\t"),
    "no-last-newline": PLAIN.rstrip(),
    "exponents": "LUT_3D_SIZE 4\n" + rows(lattice(4) @ MIXING, "{:+.6E}"),
    "domain": f"LUT_3D_SIZE 4\nDOMAIN_MIN {rows(LOW[None])}DOMAIN_MAX {rows(HIGH[None])}"
    + rows(lattice(4, LOW, HIGH) @ MIXING),
    "vendor-keywords": "BMD_TITLE Warm\nLUT_ORIGIN 3 of 4\n" + PLAIN,
    "video-in": "LUT_IN_VIDEO_RANGE\nLUT_3D_SIZE 4\n" + rows((1023 * lattice(4) - 64) / 876 @ MIXING),
    "video-out": "LUT_3D_SIZE 4\nLUT_OUT_VIDEO_RANGE\n" + rows((lattice(4) @ MIXING * 876 + 64) / 1023),
    "input-range": "LUT_3D_SIZE 4\nLUT_3D_INPUT_RANGE -1 2\n" + rows(lattice(4, -1, 2) @ MIXING),
}


def test_a_3d_lut_maps_the_srgb_colour_in_every_dialect(isco):
    luts = {f"{dialect}.cube": text for dialect, text in DIALECTS.items()}
    before, results = apply_luts(isco, luts | {"CAPITALS.CUBE": PLAIN})
    for name, after in results.items():
        assert_same(after, before @ MIXING, name)


CURVE = np.array([[0, 1, 0.2], [0.1, 0.7, 0.2], [0.6, 0.5, 0.6], [1, 0.1, 0.8]])


def apply_curve(colours, low, high):
    knots = np.linspace(low, high, len(CURVE))
    return np.dstack([np.interp(colours[..., primary], knots, CURVE[:, primary]) for primary in range(3)])


def test_a_1d_lut_maps_each_primary_over_its_domain(isco):
    domains = {
        "default.cube": ("", 0, 1),
        "range.cube": ("LUT_1D_INPUT_RANGE 0.2 0.8\n", 0.2, 0.8),
        "domain.cube": ("DOMAIN_MIN -1 -1 -1\nDOMAIN_MAX 2 2 2\n", -1, 2),
    }
    luts = {name: f"LUT_1D_SIZE 4\n{header}" + rows(CURVE) for name, (header, _, _) in domains.items()}
    before, results = apply_luts(isco, luts)
    for name, (_, low, high) in domains.items():
        assert_same(results[name], apply_curve(before, low, high), name)


def test_a_1d_shaper_is_applied_before_the_3d_table(isco):
    header = "LUT_1D_SIZE 4\nLUT_1D_INPUT_RANGE -1 3\nLUT_3D_SIZE 3\nLUT_3D_INPUT_RANGE 0 4\n"
    before, results = apply_luts(isco, {"shaped.cube": header + rows(4 * CURVE) + rows(lattice(3) @ MIXING)})
    assert_same(results["shaped.cube"], apply_curve(before, -1, 3) @ MIXING)


MALFORMED = {
    "short": ("LUT_3D_SIZE 2\n" + rows(lattice(2)[:7]), 8),
    "long": ("LUT_3D_SIZE 2\n" + rows(lattice(2)) + "1 1 1\n", 10),
    "two-numbers": ("LUT_1D_SIZE 2\n0 0 0\n1 1\n", 3),
    "decimal-comma": ("LUT_1D_SIZE 2\n0,0 0,0 0,0\n1 1 1\n", 2),
    "not-a-number": ("LUT_1D_SIZE 2\n0 nan 0\n1 1 1\n", 2),
    "no-size": ("# nothing\n0 0 0\n", 2),
    "size-of-one": ("LUT_3D_SIZE 1\n0 0 0\n", 1),
    "absurd-size": ("LUT_3D_SIZE 100000\n", 1),
    "empty-domain": ("LUT_1D_SIZE 2\nDOMAIN_MAX 0 0 0\n0 0 0\n1 1 1\n", 2),
    "misspelt": ("LUT_1D_SIZE 2\nDOMAN_MAX 2 2 2\n0 0 0\n1 1 1\n", 2),
    "word-in-the-table": ("LUT_1D_SIZE 2\n0 0 0\nO 1 1\n1 1 1\n", 3),
    "empty": ("", 1),
}


@pytest.mark.parametrize("fault", MALFORMED)
@pytest.mark.either_backend
def test_a_malformed_lut_is_refused_with_its_line(isco, fault):
    text, line = MALFORMED[fault]
    isco.write("bad.cube", text)
    assert f"bad.cube:{line}:" in isco.error("--size 8x8 --lut bad.cube -o out.png", status=1)
