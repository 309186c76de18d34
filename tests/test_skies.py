"""Sky files: how they are read, placed and shown."""

import io
from dataclasses import replace

import numpy as np
import pytest
import skies
from geodesic import SKY, View
from PIL import Image
from skies import FLAT, straight_rays

AHEAD = View(48, 32, 0, 20, 90, fov=60)
VIEWS = pytest.mark.parametrize("view", ["lens", "scene"])


def seen(isco, sky, camera=AHEAD, flags="--view scene"):
    return isco.radiance(*camera.flags(), FLAT, "--samples 1", skies.use(isco.folder, sky), flags)


def encoded(pixels, kind):
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, kind)
    return file.getvalue()


def test_a_level_camera_sees_the_middle_of_the_file_unmirrored(isco):
    sky = skies.uniform(0, 32)
    sky[:16, :32], sky[:16, 32:], sky[16:, :32], sky[16:, 32:] = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0)
    corners = np.ix_([0, -1], [0, -1])
    np.testing.assert_allclose(seen(isco, sky)[corners], sky[corners], atol=1e-3)


@VIEWS
@pytest.mark.parametrize("inclination, azimuth", [(60, 40), (90, 180), (0, 0), (180, 70)])
def test_each_ray_sees_its_direction(isco, view, inclination, azimuth):
    """The cameras face the seam and both poles."""
    camera = replace(AHEAD, width=97, height=65, inclination=inclination, azimuth=azimuth)
    got = seen(isco, skies.compass(128), camera, f"--view {view}")
    np.testing.assert_allclose(got - 2, straight_rays(camera), atol=0.025)


def test_a_lensed_ray_sees_the_direction_it_escapes_in(isco):
    camera = View(96, 64, 0.9, 5000, 70, fov=4, disk=False)
    got = seen(isco, skies.compass(), camera, "--view lens --hole on")
    data = isco.channels("hit,impact,sky_theta,sky_phi", *camera.flags())
    gentle = (data["hit"] == SKY) & (data["impact"] > 20)
    np.testing.assert_allclose(
        got[gentle] - 2, skies.toward(data["sky_theta"], data["sky_phi"])[gentle], atol=0.02
    )


@VIEWS
@pytest.mark.parametrize("level", [2**-20, 1, 2**30])
def test_values_are_used_as_they_are(isco, view, level):
    sky = level * skies.uniform((0.25, 0.5, 0.875))
    np.testing.assert_allclose(seen(isco, sky, flags=f"--view {view}") / sky[0, 0], 1, 1e-3)


@pytest.mark.parametrize("shape", [(1, 1), (3, 7), (40, 9)])
def test_any_shape_will_do(isco, shape):
    np.testing.assert_allclose(seen(isco, np.full((*shape, 3), 0.75), replace(AHEAD, fov=170)), 0.75, 2e-3)


def test_packed_rows_read_as_flat_ones_do(isco):
    flat = seen(isco, skies.compass())
    (isco.folder / "packed.hdr").write_bytes(skies.hdr_bytes(skies.compass(), packed=True))
    np.testing.assert_array_equal(seen(isco, skies.uniform(0), flags="--view scene --env packed.hdr"), flat)


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_eight_bit_skies_are_srgb(isco, kind):
    (isco.folder / f"sky.{kind}").write_bytes(encoded(skies.uniform((255, 128, 64)), kind))
    got = isco.radiance(*AHEAD.flags(), FLAT, f"--view scene --env sky.{kind}")
    np.testing.assert_allclose(got / [1, 0.2159, 0.0513], 1, 0.04 if kind == "jpeg" else 2e-3)


@VIEWS
def test_gain_multiplies(isco, view):
    plain, raised = (
        seen(isco, skies.compass(), flags=f"--view {view} --sky-gain {gain}") for gain in (1, 2.5)
    )
    np.testing.assert_allclose(raised, 2.5 * plain, 1e-5)


@VIEWS
def test_rotation_turns_the_sky_toward_positive_phi(isco, view):
    got = seen(isco, skies.compass(), flags=f"--view {view} --sky-rotation 50")
    np.testing.assert_allclose(got - 2, straight_rays(replace(AHEAD, azimuth=-50)), atol=0.025)


@VIEWS
def test_a_hidden_sky_is_black(isco, view):
    assert not seen(isco, skies.compass(), flags=f"--view {view} --sky off").any()


def test_blur_spreads_a_sun_and_keeps_its_light(isco):
    camera = View(128, 128, 0, 20, 90, fov=120)
    pictures = [
        seen(isco, skies.sunny(128, 256, 1, ambient=0), camera, f"--view scene --sky-blur {blur}")[..., 1]
        for blur in (0, 0.1, 0.2, 0.4)
    ]
    assert (np.diff([picture.max() for picture in pictures]) < 0).all()
    for picture in pictures:
        assert (picture * skies.pixel_solid_angles(camera)).sum() == pytest.approx(1, rel=0.15)


@VIEWS
@pytest.mark.parametrize("fov", [3, 60])
def test_a_sun_beyond_half_floats_keeps_its_energy(isco, view, fov):
    sky, camera = skies.sunny(127, 257, 1000), View(64, 64, 0, 20, 90, yaw=1, fov=fov)
    assert sky.max() > 100 * 65504
    got = seen(isco, sky, camera, f"--view {view} --samples 16")[..., 1]
    assert (got * skies.pixel_solid_angles(camera)).sum() == pytest.approx(1000, rel=0.05)
    assert got[0, 0] == pytest.approx(0.125, rel=0.01)


def test_the_built_in_skies_differ_and_repeat(isco):
    stars, again, studio = (
        isco.radiance(*AHEAD.flags(), FLAT, "--view scene --env", name)
        for name in ("stars", "stars", "studio")
    )
    np.testing.assert_array_equal(again, stars)
    assert 0 < stars.mean() < studio.mean() and stars.std() > 0


HEADER = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
NOISE = np.random.default_rng(0).uniform(0, 255, (32, 64, 3))
BAD_FILES = {
    "cut-packed.hdr": skies.hdr_bytes(NOISE, packed=True)[:4000],
    "cut-flat.hdr": skies.hdr_bytes(NOISE)[:-1],
    "cut-header.hdr": HEADER[:20],
    "absurd.hdr": HEADER + b"-Y 2000000 +X 4000000\n" + bytes(64),
    "no-rows.hdr": HEADER + b"-Y 0 +X 8\n",
    "empty.hdr": b"",
    "text.hdr": b"<html>Not found</html>",
    "cut.png": encoded(NOISE, "png")[:3000],
    "cut.jpg": encoded(NOISE, "jpeg")[:1200],
    "cut.exr": b"v/1\1\2\0\0\0",
}


@pytest.mark.parametrize("name", [*BAD_FILES, "missing.hdr"])
def test_a_bad_file_is_refused_by_name(isco, name):
    if name in BAD_FILES:
        (isco.folder / name).write_bytes(BAD_FILES[name])
    assert name in isco.error("--size 8x8 -o out.png --env", name, status=1)
    assert not (isco.folder / "out.png").exists()
