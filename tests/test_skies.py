"""The sky: how an equirectangular file is oriented, scaled, filtered and blurred."""

import io
from dataclasses import replace

import numpy as np
import pytest
import skies
from geodesic import SKY, View, sin_cos
from PIL import Image
from skies import FLAT, straight_rays

AHEAD = View(48, 32, 0, 20, 90, fov=60)
BOTH_VIEWS = pytest.mark.parametrize("view", ["lens", "scene"])


def render_sky(isco, sky, camera=AHEAD, flags="--view scene"):
    return isco.radiance(*camera.flags(), FLAT, "--samples 1", skies.use(isco.folder, sky), flags)


def image_file(pixels, kind):
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, kind)
    return file.getvalue()


def test_a_level_camera_sees_the_middle_of_the_file_unmirrored(isco):
    sky = skies.uniform(0, 32)
    sky[:16, :32], sky[:16, 32:], sky[16:, :32], sky[16:, 32:] = (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0)
    corners = np.ix_([0, -1], [0, -1])
    np.testing.assert_allclose(render_sky(isco, sky)[corners], sky[corners], atol=1e-3)


@BOTH_VIEWS
@pytest.mark.parametrize("inclination, azimuth", [(60, 40), (90, 180), (0, 0), (180, 70)])
def test_each_ray_samples_the_sky_in_its_own_direction(isco, view, inclination, azimuth):
    """The cameras face the seam and both poles."""
    camera = replace(AHEAD, width=97, height=65, inclination=inclination, azimuth=azimuth)
    picture = render_sky(isco, skies.compass(128), camera, f"--view {view}")
    np.testing.assert_allclose(picture - 2, straight_rays(camera), atol=0.025)


def test_a_lensed_ray_samples_the_sky_in_its_escape_direction(isco):
    camera = View(96, 64, 0.9, 5000, 70, fov=4, disk=False)
    picture = render_sky(isco, skies.compass(), camera, "--view lens --hole on")
    data = isco.channels("hit,impact,sky_theta,sky_phi", *camera.flags())
    weakly_bent = (data["hit"] == SKY) & (data["impact"] > 20)
    np.testing.assert_allclose(
        picture[weakly_bent] - 2, skies.toward(data["sky_theta"], data["sky_phi"])[weakly_bent], atol=0.02
    )


@BOTH_VIEWS
@pytest.mark.parametrize("level", [2**-20, 1, 2**30])
def test_radiance_is_unscaled_over_a_wide_range(isco, view, level):
    sky = level * skies.uniform((0.25, 0.5, 0.875))
    np.testing.assert_allclose(render_sky(isco, sky, flags=f"--view {view}") / sky[0, 0], 1, 1e-3)


@pytest.mark.parametrize("shape", [(1, 1), (3, 7), (40, 9)])
def test_a_sky_may_have_any_aspect_ratio(isco, shape):
    np.testing.assert_allclose(
        render_sky(isco, np.full((*shape, 3), 0.75), replace(AHEAD, fov=170)), 0.75, 2e-3
    )


@pytest.mark.either_backend
def test_run_length_encoding_does_not_change_the_sky(isco):
    flat = render_sky(isco, skies.compass())
    (isco.folder / "packed.hdr").write_bytes(skies.hdr_bytes(skies.compass(), packed=True))
    np.testing.assert_array_equal(
        render_sky(isco, skies.uniform(0), flags="--view scene --env packed.hdr"), flat
    )


@pytest.mark.parametrize("kind", ["png", "jpeg"])
@pytest.mark.either_backend
def test_eight_bit_skies_are_srgb(isco, kind):
    (isco.folder / f"sky.{kind}").write_bytes(image_file(skies.uniform((255, 128, 64)), kind))
    picture = isco.radiance(*AHEAD.flags(), FLAT, f"--view scene --env sky.{kind}")
    np.testing.assert_allclose(picture / [1, 0.2159, 0.0513], 1, 0.04 if kind == "jpeg" else 2e-3)


@BOTH_VIEWS
def test_sky_gain_multiplies_the_radiance(isco, view):
    plain, raised = (
        render_sky(isco, skies.compass(), flags=f"--view {view} --sky-gain {gain}") for gain in (1, 2.5)
    )
    np.testing.assert_allclose(raised, 2.5 * plain, 1e-5)


@BOTH_VIEWS
def test_rotation_turns_the_sky_toward_positive_phi(isco, view):
    picture = render_sky(isco, skies.compass(), flags=f"--view {view} --sky-rotation 50")
    np.testing.assert_allclose(picture - 2, straight_rays(replace(AHEAD, azimuth=-50)), atol=0.025)


def rotation_then_tilt(rotation, tilt):
    """The matrix that turns the sky about z and then about y, each by the right-hand rule."""
    (sin_z, cos_z), (sin_y, cos_y) = sin_cos(rotation), sin_cos(tilt)
    about_z = np.array([[cos_z, -sin_z, 0], [sin_z, cos_z, 0], [0, 0, 1]])
    return np.array([[cos_y, 0, sin_y], [0, 1, 0], [-sin_y, 0, cos_y]]) @ about_z


@BOTH_VIEWS
@pytest.mark.parametrize("rotation, tilt", [(0, 30), (50, -70), (0, 90)])
def test_tilt_tips_the_sky_about_y_after_the_rotation(isco, view, rotation, tilt):
    flags = f"--view {view} --sky-rotation {rotation} --sky-tilt {tilt}"
    expected = straight_rays(AHEAD) @ rotation_then_tilt(rotation, tilt)
    np.testing.assert_allclose(render_sky(isco, skies.compass(128), flags=flags) - 2, expected, atol=0.025)


@BOTH_VIEWS
def test_tilt_moves_the_stars(isco, view):
    x, y, z = straight_rays(AHEAD)[7, 30] @ rotation_then_tilt(50, -70)
    isco.write("star.csv", f"ra,dec,mag\n{np.degrees(np.arctan2(y, x)) % 360},{np.degrees(np.arcsin(z))},0\n")
    picture = render_sky(
        isco, skies.uniform(0), flags=f"--view {view} --env star.csv --sky-rotation 50 --sky-tilt -70"
    )
    assert np.unravel_index(picture[..., 1].argmax(), picture.shape[:2]) == (7, 30)


@BOTH_VIEWS
def test_tilt_moves_the_lighting_and_shadows_of_spheres(isco, view):
    """Tilting the sky, the spheres and the camera together changes nothing. The small sphere shades the large one."""
    sun = skies.sunny(64, 32, 3, ambient=0.05)
    toward_sun = skies.directions(256)[64, 32]

    def render_tilted(tilt):
        x, y, z = rotation_then_tilt(0, tilt) @ (5 * toward_sun)
        scene = isco.write("a.scene", f"sphere 0 0 0 3 1 1 1 0 1\nsphere {x} {y} {z} 0.8 1 1 1 0 1\n")
        camera = View(64, 64, 0, 20, 70 + tilt, fov=30)
        options = f"--view {view} --samples 1 --probes off --sky-tilt {tilt}"
        return isco.radiance(scene, *camera.flags(), FLAT, skies.use(isco.folder, sun), options)

    upright, tilted = render_tilted(0), render_tilted(50)
    assert upright.max() > 0.5
    assert (abs(tilted - upright) > 0.02).mean() < 0.002


@BOTH_VIEWS
def test_a_hidden_sky_is_black(isco, view):
    assert not render_sky(isco, skies.compass(), flags=f"--view {view} --sky off").any()


def test_sky_blur_spreads_a_sun_and_conserves_its_light(isco):
    camera = View(128, 128, 0, 20, 90, fov=120)
    pictures = [
        render_sky(isco, skies.sunny(128, 256, 1, ambient=0), camera, f"--view scene --sky-blur {blur}")[
            ..., 1
        ]
        for blur in (0, 0.1, 0.2, 0.4)
    ]
    assert (np.diff([picture.max() for picture in pictures]) < 0).all()
    for picture in pictures:
        assert (picture * skies.pixel_solid_angles(camera)).sum() == pytest.approx(1, rel=0.15)


@BOTH_VIEWS
@pytest.mark.parametrize("fov", [3, 60])
def test_a_sun_too_bright_for_half_floats_keeps_its_energy(isco, view, fov):
    sky, camera = skies.sunny(127, 257, 1000), View(64, 64, 0, 20, 90, yaw=1, fov=fov)
    assert sky.max() > 100 * 65504
    picture = render_sky(isco, sky, camera, f"--view {view} --samples 16")[..., 1]
    assert (picture * skies.pixel_solid_angles(camera)).sum() == pytest.approx(1000, rel=0.05)
    assert picture[0, 0] == pytest.approx(0.125, rel=0.01)


def test_the_built_in_skies_are_distinct_and_deterministic(isco):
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
    "cut.png": image_file(NOISE, "png")[:3000],
    "cut.jpg": image_file(NOISE, "jpeg")[:1200],
    "cut.exr": b"v/1\1\2\0\0\0",
}


@pytest.mark.parametrize("name", [*BAD_FILES, "missing.hdr"])
@pytest.mark.either_backend
def test_a_bad_file_is_refused_by_name(isco, name):
    if name in BAD_FILES:
        (isco.folder / name).write_bytes(BAD_FILES[name])
    assert name in isco.error("--size 8x8 -o out.png --env", name, status=1)
    assert not (isco.folder / "out.png").exists()
