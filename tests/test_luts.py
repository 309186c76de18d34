"""Colour tables in the .cube dialects that tools write."""

import numpy as np
import pytest
from darkroom import chart, developed, encode, undeveloped

# Any interpolation gives a linear map exactly. This one tells the axes apart, and leaves 0 to 1.
MIXING = np.array([[0.1, 0.8, 0.2], [0.2, -0.1, 1.0], [0.9, 0.2, 0.1]])


def rows(colours, form="{:.6f}"):
    return "".join(" ".join(map(form.format, colour)) + "\n" for colour in colours)


def lattice(side, low=0, high=1):
    """A cube's inputs, with red changing fastest."""
    return low + (high - low) * np.indices((side,) * 3).reshape(3, -1).T[:, ::-1] / (side - 1)


def through(isco, text, name="look.cube"):
    """The colours that go in and those that come out, from 0 to 1."""
    (isco.folder / name).write_bytes(text.encode())
    return encode(undeveloped(isco, chart())) / 255, developed(isco, chart(), "--lut", name) / 255


def assert_same(got, want):
    np.testing.assert_allclose(got, np.clip(want, 0, 1), atol=0.6 / 255)


@pytest.mark.parametrize("side", [2, 17])
def test_an_identity_changes_nothing(isco, side):
    before, after = through(isco, f"LUT_3D_SIZE {side}\n" + rows(lattice(side)))
    assert_same(after, before)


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
    "makers-keywords": "BMD_TITLE Warm\nLUT_ORIGIN 3 of 4\n" + PLAIN,
    "video-in": "LUT_IN_VIDEO_RANGE\nLUT_3D_SIZE 4\n" + rows((1023 * lattice(4) - 64) / 876 @ MIXING),
    "video-out": "LUT_3D_SIZE 4\nLUT_OUT_VIDEO_RANGE\n" + rows((lattice(4) @ MIXING * 876 + 64) / 1023),
    "input-range": "LUT_3D_SIZE 4\nLUT_3D_INPUT_RANGE -1 2\n" + rows(lattice(4, -1, 2) @ MIXING),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_cube_maps_the_encoded_colour(isco, dialect):
    before, after = through(isco, DIALECTS[dialect])
    assert_same(after, before @ MIXING)


def test_the_extension_may_be_in_capitals(isco):
    before, after = through(isco, PLAIN, "LOOK.CUBE")
    assert_same(after, before @ MIXING)


CURVE = np.array([[0, 1, 0.2], [0.1, 0.7, 0.2], [0.6, 0.5, 0.6], [1, 0.1, 0.8]])


def curved(colours, low, high):
    knots = np.linspace(low, high, len(CURVE))
    return np.dstack([np.interp(colours[..., primary], knots, CURVE[:, primary]) for primary in range(3)])


@pytest.mark.parametrize(
    "header, low, high",
    [
        ("", 0, 1),
        ("LUT_1D_INPUT_RANGE 0.2 0.8\n", 0.2, 0.8),
        ("DOMAIN_MIN -1 -1 -1\nDOMAIN_MAX 2 2 2\n", -1, 2),
    ],
)
def test_a_curve_maps_each_primary(isco, header, low, high):
    before, after = through(isco, f"LUT_1D_SIZE 4\n{header}" + rows(CURVE))
    assert_same(after, curved(before, low, high))


def test_a_shaper_comes_before_its_cube(isco):
    header = "LUT_1D_SIZE 4\nLUT_1D_INPUT_RANGE -1 3\nLUT_3D_SIZE 3\nLUT_3D_INPUT_RANGE 0 4\n"
    before, after = through(isco, header + rows(4 * CURVE) + rows(lattice(3) @ MIXING))
    assert_same(after, curved(before, -1, 3) @ MIXING)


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
def test_a_malformed_table_is_refused_with_its_line(isco, fault):
    text, line = MALFORMED[fault]
    isco.write("bad.cube", text)
    assert f"bad.cube:{line}:" in isco.error("--size 8x8 --lut bad.cube -o out.png", status=1)
