"""What spheres show of each other and of the hole: reflections, shadows, and spheres that shine."""

import numpy as np
import pytest
import skies
from geodesic import DISK, HOLE, SPHERE, View
from planck import tint
from skies import FLAT, LUMINANCE, TINY_SKY

VIEWS = pytest.mark.parametrize("view", ["lens", "scene"])
FLOOR = "sphere 0 0 -1001 1000 0.8 0.8 0.8 0 1\n"
FROM_ABOVE = View(96, 96, 0, 200, 0, fov=3)  # 9 pixels to one r_s, with +x downward


def shot(isco, scene, camera, *flags):
    return isco.radiance(
        isco.write("a.scene", scene), *camera.flags(), FLAT, "--probes on --samples 1", *flags
    )


def test_a_flat_mirror_shows_the_hole_as_the_camera_s_image_would_see_it(isco):
    """The camera has its back to the hole, and a mirror just before it."""
    flags = "--hole on --turbulence 0 --sky-gain 0.05", skies.use(isco.folder, skies.uniform(1))
    facing, turned = (View(96, 64, 0.6, 40, 70, yaw=yaw, fov=22) for yaw in (0, 180))
    x, y, z = 140.01 * skies.toward(70, 0)
    mirrored = shot(isco, f"sphere {x} {y} {z} 100 1 1 1 1 0", turned, *flags)[:, ::-1] @ LUMINANCE
    direct, hit = shot(isco, "", facing, *flags) @ LUMINANCE, isco.channels("hit", *facing.flags())["hit"]
    assert np.median(np.abs(mirrored / direct.clip(1e-9) - 1)[hit == DISK]) < 0.05
    assert np.median(mirrored[hit == HOLE]) < 1e-3
    assert np.corrcoef(mirrored.ravel(), direct.ravel())[0, 1] > 0.98


@VIEWS
def test_a_red_ball_is_a_small_red_spot_in_a_mirror(isco, view):
    camera, sky = View(96, 96, 0, 20, 90, fov=6), skies.use(isco.folder, skies.uniform(1))
    light = shot(
        isco, "sphere 0 0 0 1 1 1 1 1 0\nsphere 1 2.5 0 1 0.9 0 0 0 1", camera, sky, f"--view {view}"
    )
    red = light[..., 1] < 0.5
    assert 50 < red.sum() < 500 and not red[:, :60].any()
    assert (np.abs(light - 1).max(axis=2) > 0.03).sum() < 1.3 * red.sum()


def test_a_reflection_fades_with_no_step_as_roughness_rises(isco):
    camera, sky = View(48, 48, 0, 20, 90, fov=6), skies.use(isco.folder, skies.uniform(1))
    pictures = [
        shot(isco, f"sphere 0 0 0 1 1 1 1 1 {roughness}\nsphere 1 2.5 0 1 0.9 0 0 0 1", camera, sky)[..., 1]
        for roughness in np.arange(0, 0.41, 0.04)
    ]
    assert np.abs(np.diff(pictures, axis=0)).max() < 0.3 * np.abs(pictures[0] - pictures[-1]).max()


@VIEWS
def test_the_sun_casts_a_shadow_where_geometry_puts_it(isco, view):
    sky = skies.use(isco.folder, skies.sunny(85, 256, 6))  # 30 degrees up, toward -x
    bare, shaded = (
        shot(isco, FLOOR + ball, FROM_ABOVE, sky, f"--view {view}") @ LUMINANCE
        for ball in ("", "sphere 0 0 0 1 chalk")
    )
    x, y = (np.indices((96, 96)) - 47.5) / 9.165 * 1.005
    from_axis = np.hypot((x - np.sqrt(3)) / 2, y)
    floor, ratio = np.hypot(x, y) > 1.15, shaded / bare
    assert ratio[floor & (from_axis < 0.8)].max() < 0.2
    np.testing.assert_allclose(ratio[floor & (from_axis > 1.25)], 1, atol=0.1)


@VIEWS
def test_contact_darkens_the_floor_under_an_even_sky(isco, view):
    """A ball that rests on a plane hides (1 + d²)^-1.5 of the sky from a point d radii away."""
    sky = skies.use(isco.folder, skies.uniform(1))
    bare, shaded = (
        shot(isco, FLOOR + ball, FROM_ABOVE, sky, f"--view {view}")[..., 1]
        for ball in ("", "sphere 0 0 0 1 0 0 0 1 1")
    )
    away = np.hypot(*(np.indices((96, 96)) - 47.5)) / 9.165 * 1.005
    near = (away > 1.15) & (away < 1.7)
    np.testing.assert_allclose((shaded / bare)[near], 1 - (1 + away[near] ** 2) ** -1.5, atol=0.03)


@VIEWS
@pytest.mark.parametrize("kelvin", [3500, 15000])
def test_a_star_shines_as_a_black_body_and_lights_its_neighbour(isco, view, kelvin):
    scene = f"star 0 -2 0 1 {kelvin}\nsphere 0 2 0 1 1 1 1 0 1"
    light = shot(isco, scene, View(128, 64, 0, 200, 90, fov=1.15), TINY_SKY, f"--sky-gain 0 --view {view}")
    star, lit, unlit = light[32, 32], light[32, 82], light[32, 108]
    np.testing.assert_allclose(star / star.sum(), tint(kelvin) / tint(kelvin).sum(), atol=0.02)
    assert star @ LUMINANCE > 1 and unlit.max() < 0.01 * lit.max()
    np.testing.assert_allclose(lit / star, 0.085, 0.2)  # (R / d)² times the cosine there


@pytest.mark.parametrize("company", ["", "sphere 0 2 0 1 1 1 1 1 0"])
def test_a_star_shines_with_no_rough_sphere_beside_it(isco, company):
    view = View(128, 64, 0, 200, 90, fov=1.15)
    light = shot(isco, f"star 0 -2 0 1 6000\n{company}", view, TINY_SKY, "--sky-gain 0")
    assert light[32, 32] @ LUMINANCE > 1


def test_in_the_data_a_star_is_a_sphere(isco):
    star, sphere = (
        isco.channels("hit,redshift", isco.write("a.scene", line), "--size 64x36")
        for line in ("star 5 3 2 1 9000", "sphere 5 3 2 1 gold")
    )
    assert (star["hit"] == SPHERE).any()
    np.testing.assert_equal(star, sphere)
