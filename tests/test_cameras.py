"""Moving, falling and panoramic cameras. test_tracer.py checks their rays against a reference integrator."""

import math

import numpy as np
import pytest
import skies
from geodesic import HOLE, View, sky_separation
from planck import tint
from skies import FLAT, LUMINANCE, TINY_SKY

GEOMETRY = "hit,redshift,sky_theta,sky_phi"
PANORAMA = "--projection equirect --size 48x24 --inclination 70 --outer 8 --speed 1"


def assert_same_view(one, other, tolerance):
    same_hit = one["hit"] == other["hit"]
    assert same_hit.mean() > 0.99
    for errors in sky_separation(one, other), np.abs(one["redshift"] / other["redshift"] - 1):
        assert np.nanpercentile(errors[same_hit], 90) < tolerance


@pytest.mark.parametrize("observer, degrees", [("zamo", 45.0), ("rain", 24.2)])
def test_the_shadows_angular_radius_from_3_r_s(isco, observer, degrees):
    flags = f"--spin 0 --distance 3 --disk off --projection equirect --size 3600x1 --observer {observer}"
    assert (isco.channels("hit", flags)["hit"] == HOLE).sum() / 20 == pytest.approx(degrees, abs=0.06)


@pytest.mark.parametrize("spin", [0, 0.9, -0.998])
def test_the_view_is_continuous_through_the_horizon(isco, spin):
    horizon = (1 + math.sqrt(1 - spin**2)) / 2
    flags = PANORAMA, TINY_SKY, f"--spin {spin} --observer rain --turbulence 1 --samples 1 --size 96x48"
    outside, on, inside = (
        isco.channels(f"{GEOMETRY},delay,color", *flags, f"--distance {horizon * scale}")
        for scale in (1.00005, 1, 0.99995)
    )
    for near in outside, inside:
        assert_same_view(near, on, 0.003)
        assert np.abs(near["color"] - on["color"]).mean() < 0.02 * on["color"].mean()
    assert np.isfinite(outside["delay"]).any()
    assert np.isnan(on["delay"]).all() and np.isnan(inside["delay"]).all()


@pytest.mark.either_backend
def test_a_coasting_rain_observer_sees_what_the_rain_sees_inside_the_horizon(isco):
    """The proper time of the fall is the integral of dtau/dr = Sigma / sqrt(2 r (r² + a²)), with r in M."""
    radii = np.linspace(0.6, 10, 100001) * 2
    dtau_dr = (radii**2 + (0.8 * math.cos(math.radians(70))) ** 2) / np.sqrt(
        2 * radii * (radii**2 + 0.64)
    )
    flags = PANORAMA, "--spin 0.8 --observer rain"
    proper_time = (dtau_dr[1:] + dtau_dr[:-1]) @ np.diff(radii) / 4  # in r_s/c
    coasted = isco.channels(GEOMETRY, *flags, f"--distance 10 --coast on --time {proper_time}")
    assert_same_view(coasted, isco.channels(GEOMETRY, *flags, "--distance 0.6"), 1e-4)


@pytest.mark.either_backend
def test_a_coasting_camera_stops_just_outside_the_inner_horizon(isco):
    flags = PANORAMA, "--spin 0.8 --observer rain"
    coasted = isco.channels(GEOMETRY, *flags, "--distance 10 --coast on --time 1e9")
    assert_same_view(coasted, isco.channels(GEOMETRY, *flags, "--distance 0.204"), 2e-3)


@pytest.mark.either_backend
def test_a_circular_orbit_takes_keplers_proper_time(isco):
    quarter_orbit = math.pi / 2 * 12**1.5 * math.sqrt(1 - 3 / 12) / 2
    flags = PANORAMA, "--spin 0 --observer orbit --distance 6 --outer 5 --inclination 90"
    turned = isco.channels(GEOMETRY, *flags, "--azimuth 90")
    assert_same_view(isco.channels(GEOMETRY, *flags, f"--coast on --time {quarter_orbit}"), turned, 1e-4)


@pytest.mark.parametrize("observer", ["zamo", "orbit", "rain"])
@pytest.mark.either_backend
def test_starting_to_coast_does_not_change_the_view(isco, observer):
    flags = (
        PANORAMA,
        f"--spin 0.9 --observer {observer} --distance 4 --boost-up 0.5 --boost-in -0.3 --roll 20",
    )
    assert_same_view(
        isco.channels(GEOMETRY, *flags, "--coast on --time 1e-6"), isco.channels(GEOMETRY, *flags), 1e-4
    )


def test_a_boost_blueshifts_the_sky_and_shrinks_a_stars_solid_angle(isco):
    """At 0.6 c the Doppler factor is 2, so a star's flux gains a quarter of what the sky's radiance does."""
    flags = *View(33, 33, 0, 20, 90, fov=2).flags(), FLAT
    isco.write("one.csv", "ra,dec,mag\n180,0,1\n")
    sky = isco.radiance(*flags, skies.use(isco.folder, skies.uniform(1)), "--boost-in 0.6")[16, 16]
    np.testing.assert_allclose(sky, tint(13000), 0.03)
    still, moving = (
        isco.radiance(*flags, f"--env one.csv --boost-in {speed}").sum(axis=(0, 1)) for speed in (0, 0.6)
    )
    np.testing.assert_allclose(moving / still, sky / 4, 0.02)


def test_an_exported_panorama_loads_as_the_same_sky(isco):
    sky = skies.compass(32)
    flags = FLAT, "--projection equirect --inclination 90 --size 64x32 --samples 1"
    isco.run(*flags, skies.use(isco.folder, sky), "-o again.hdr")
    np.testing.assert_allclose(isco.radiance(*flags, "--env again.hdr"), sky, 0.04)


@pytest.mark.parametrize("effects", ["bloom", "dof", "vignette,aberration,fxaa"])
def test_effects_leave_no_seam_on_a_panorama(isco, effects):
    sky = skies.use(isco.folder, skies.sunny(128, 4, 0.5, ambient=0.05))
    flags = (
        FLAT,
        sky,
        f"--projection equirect --inclination 90 --size 200x100 --fx {effects} --dof-aperture 4",
    )
    split, whole = (isco.picture(*flags, f"--yaw {yaw}") for yaw in (0, 180))
    assert np.abs(split - np.roll(whole, 100, axis=1)).mean() < 1
    assert np.abs(split[:, 0] - split[:, -1]).max() < np.abs(whole[:, 99] - whole[:, 100]).max() + 12


def test_a_fisheye_is_black_outside_its_circle(isco):
    flags = TINY_SKY, "--projection fisheye --fov 360 --size 48x32 --distance 5"
    outside = np.hypot(*(np.indices((32, 48)) + 0.5 - [[[16]], [[24]]])) > 16
    data = isco.channels("color,hit,impact", *flags)
    np.testing.assert_array_equal(np.isnan(data["hit"]), outside)
    assert np.isnan(data["impact"][outside]).all() and not data["color"][outside].any()
    assert not isco.picture(*flags)[outside].any() and (data["color"] @ LUMINANCE)[~outside].mean() > 0


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--distance 0.6", "--distance rain"),
        ("--observer rain --spin 0.998 --distance 0.3", "--distance inner horizon"),
        ("--observer orbit --spin 0 --distance 1.4", "--observer speed of light"),
        ("--boost-up 0.8 --boost-in 0.8", "--boost-in 0.999"),
        ("--fov 171", "--fov 170"),
    ],
)
@pytest.mark.no_gpu
def test_an_impossible_camera_is_refused_with_the_reason(isco, flags, words):
    error = isco.error(flags, "--print", status=2)
    assert all(word in error for word in words.split()), error
