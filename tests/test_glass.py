"""Transparent spheres, against Snell's law, Fresnel's equations and the Beer-Lambert law."""

from dataclasses import replace

import numpy as np
import pytest
import skies
from geodesic import DISK, SPHERE, View
from skies import FLAT, LUMINANCE, camera_position, straight_rays

BOTH_VIEWS = pytest.mark.parametrize("view", ["lens", "scene"])
CLOSE_UP = View(64, 64, 0, 20, 65, azimuth=30, fov=6)  # a unit ball nearly fills it
TINT = np.array([0.8, 0.4, 0.1])


def render(isco, scene, camera, sky, *flags):
    """The linear image of a scene in flat space."""
    files = isco.write("a.scene", scene), skies.use(isco.folder, sky)
    return isco.radiance(*files, *camera.flags(), FLAT, "--probes on --samples 1", *flags)


def fresnel_reflectance(incidence, refraction):
    """Fresnel's sine and tangent laws, averaged over the two polarisations."""
    difference, total = incidence - refraction, incidence + refraction
    return ((np.sin(difference) / np.sin(total)) ** 2 + (np.tan(difference) / np.tan(total)) ** 2) / 2


def impact_parameters(camera):
    """The vector from the origin to the nearest point of each pixel's ray."""
    rays, eye = straight_rays(camera), camera_position(camera)
    return eye - (rays @ eye)[..., None] * rays


def ball_in_compass_sky(camera, ior, colour):
    """Descartes' construction for a unit ball: light that crosses p chords turns by 2 (i - p r) + (p - 1) pi."""
    rays, offsets = straight_rays(camera), impact_parameters(camera)
    incidence = np.arcsin(np.linalg.norm(offsets, axis=2, keepdims=True).clip(max=0.999))
    refraction = np.arcsin(np.sin(incidence) / ior)
    reflectance, one_chord = fresnel_reflectance(incidence, refraction), colour ** np.cos(refraction)
    radiance = 0
    for p in range(30):
        weight = (1 - reflectance) ** 2 * reflectance ** (p - 1) * one_chord**p if p else reflectance
        turn = 2 * (incidence - p * refraction) + (p - 1) * np.pi
        radiance += weight * (2 + np.cos(turn) * rays - np.sin(turn) * skies.unit(offsets))
    return radiance


@BOTH_VIEWS
@pytest.mark.parametrize("ior, colour", [(1.05, 1), (1.5, 1), (1.5, TINT), (2.42, 1)])
def test_a_ball_obeys_snell_fresnel_and_beer_lambert(isco, view, ior, colour):
    scene = "sphere 0 0 0 1 {} {} {} 0 0 {}".format(*colour * np.ones(3), ior)
    got = render(isco, scene, CLOSE_UP, skies.compass(), f"--view {view}")
    inside = np.linalg.norm(impact_parameters(CLOSE_UP), axis=2) < 0.93
    np.testing.assert_allclose(got[inside], ball_in_compass_sky(CLOSE_UP, ior, colour)[inside], 0.015)


@BOTH_VIEWS
@pytest.mark.parametrize("probes", ["off", "on"])
def test_white_furnace_holds_for_every_index_and_roughness(isco, view, probes):
    """The front layer is seen against two more, so paths also reach their depth limit."""
    scene = "".join(
        f"sphere {-2.5 * layer} {2.5 * column - 6} {2.5 * row - 5} 1 1 1 1 0 {roughness} {ior}\n"
        for layer in range(4)
        for row, ior in enumerate((1.001, 1.33, 1.5, 2.42, 3))
        for column, roughness in enumerate((0, 0.1, 0.25, 0.5, 0.75, 1))
    )
    camera = View(72, 60, 0, 60, 90, fov=12)
    got = render(isco, scene, camera, skies.uniform(0.5), f"--view {view} --probes {probes}")
    np.testing.assert_allclose(got, 0.5, 0.02)


@BOTH_VIEWS
def test_a_camera_inside_glass_sees_out(isco, view):
    """From the centre every ray is radial. Near the surface, some are totally reflected."""
    camera = View(32, 32, 0, 20, 90, fov=100)
    got = render(isco, "sphere 20 0 0 2 0.8 0.4 0.1 0 0 1.5", camera, skies.compass(), f"--view {view}")
    rays, returned = straight_rays(camera), 0.04 * TINT
    want = 0.96 * np.sqrt(TINT) * (2 + rays + returned * (2 - rays)) / (1 - returned**2)
    np.testing.assert_allclose(got, want, 0.015)
    got = render(isco, "sphere 20 1.9 0 2 1 1 1 0 0 1.5", camera, skies.uniform(0.5), f"--view {view}")
    np.testing.assert_allclose(got, 0.5, 0.02)


@BOTH_VIEWS
def test_a_star_inside_glass_is_magnified_and_tinted(isco, view):
    """A core at the centre looks `ior` times as large, and its light crosses a quarter of a diameter."""
    star, flags = "star 0 0 0 0.5 6500\n", (CLOSE_UP, skies.uniform(0), f"--view {view}")
    bare = render(isco, star, *flags)
    cased = render(isco, star + "sphere 0 0 0 1 0.8 0.4 0.1 0 0 1.5", *flags)
    np.testing.assert_allclose(cased[32, 32] / bare[32, 32], 0.96 * TINT**0.25, 0.01)
    areas = [(image[..., 0] > image[32, 32, 0] / 2).sum() for image in (bare, cased)]
    assert areas[1] / areas[0] == pytest.approx(1.5**2, rel=0.04)


def test_glass_refracts_when_seen_in_a_mirror_or_through_glass(isco):
    """A large mirror is nearly flat, and a sphere of index 1.0001 does nothing."""
    ball, camera = "sphere 0 0 0 1 0.8 0.4 0.1 0 0 1.5\n", replace(CLOSE_UP, inclination=90, azimuth=0)
    inside = np.linalg.norm(impact_parameters(camera), axis=2) < 0.85
    want = ball_in_compass_sky(camera, 1.5, TINT)
    through = render(isco, ball + "sphere 10 0 0 2 1 1 1 0 0 1.0001", camera, skies.compass())
    np.testing.assert_allclose(through[inside], want[inside], 0.015)
    mirrored = render(
        isco, ball + "sphere 1020.01 0 0 1000 mirror", replace(camera, yaw=180), skies.compass()
    )
    # In a mirror, the ball's own reflections are blurred and turned round in x. Green is nearly all refracted light.
    np.testing.assert_allclose(mirrored[:, ::-1][inside][:, 1], want[inside][:, 1], 0.02)


def test_roughness_blurs_what_is_seen_through_glass(isco):
    sky = skies.uniform(0, 64)
    sky[:32] = 1
    camera = replace(CLOSE_UP, inclination=90)
    contrasts = []
    for roughness in (0, 0.3, 0.6, 1):
        column = render(isco, f"sphere 0 0 0 1 1 1 1 0 {roughness} 1.5", camera, sky)[:, 32, 1]
        contrasts.append(column[36] - column[27])  # the bright half is below, since the image is inverted
    assert contrasts[0] > 0.85 and (np.diff(contrasts) < -0.01).all() and 0 < contrasts[-1] < 0.3


def test_glass_casts_a_tinted_shadow(isco):
    floor, camera = "sphere 0 0 -1001 1000 0.8 0.8 0.8 0 1\n", View(48, 48, 0, 200, 0, fov=3)
    sky = skies.sunny(85, 256, 6)  # 30 degrees up, toward -x
    bare, opaque, glass = (
        render(isco, floor + ball, camera, sky)[32, 24]
        for ball in ("", "sphere 0 0 0 1 0 0 0 0 1", "sphere 0 0 0 1 1 0.1 0.1 0 0 1.5")
    )
    red, green, _ = (glass - opaque) / bare
    assert (opaque < 0.2 * bare).all() and 0.3 < red < 1 and green < 0.2 * red


def test_a_crystal_ball_shows_the_disk_rotated_by_half_a_turn(isco):
    """The approaching side of the disk is the brighter, and the near side is the lower."""
    camera = View(64, 64, 0.6, 40, 75, fov=30)
    flags = skies.uniform(0), "--hole on --turbulence 0"
    x, y, z = 37 * skies.toward(75, 0)
    direct = render(isco, "", camera, *flags) @ LUMINANCE
    refracted = render(isco, f"sphere {x} {y} {z} 1 glass", camera, *flags) @ LUMINANCE
    offsets = np.indices((64, 64)) - 31.5
    centroids = [skies.unit((offsets * image).sum(axis=(1, 2))) for image in (direct, refracted)]
    assert centroids[0] @ centroids[1] < -0.95
    assert refracted.max() == pytest.approx(0.92 * direct.max(), rel=0.15)  # a lens conserves radiance


def test_glass_of_index_one_leaves_geodesics_as_they_were(isco):
    camera = View(64, 48, 0.9, 30, 75, fov=30)
    flags = skies.compass(), "--hole on --turbulence 0"
    direct = render(isco, "", camera, *flags)
    through = render(isco, "sphere 6 1.5 4 2.5 1 1 1 0 0 1.00001", camera, *flags)
    covered = isco.channels("hit", "a.scene", *camera.flags())["hit"] == SPHERE
    assert (covered & (isco.channels("hit", *camera.flags())["hit"] == DISK)).sum() > 30
    # The few pixels that differ are on the photon ring, which magnifies any error.
    assert np.isclose(through, direct, rtol=0.03, atol=0.005).all(axis=2)[covered].mean() > 0.95


def test_data_channels_treat_glass_as_any_sphere(isco):
    glass, gold = (
        isco.channels("hit,redshift", isco.write("a.scene", f"sphere 5 3 2 1 {name}"), "--size 64x36")
        for name in ("glass", "gold")
    )
    assert (glass["hit"] == SPHERE).any()
    np.testing.assert_equal(glass, gold)
