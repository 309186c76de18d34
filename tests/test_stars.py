"""Stars are point sources whose flux follows the lens, and the built-in ones are in their real places."""

import math
from dataclasses import replace

import numpy as np
import pytest
import skies
from geodesic import View
from skies import FLAT, LUMINANCE

AHEAD = View(96, 96, 0, 100000, 90, fov=1.2, disk=False)  # it faces ra 180, dec 0
EINSTEIN_DEGREES = math.degrees(math.sqrt(2 / AHEAD.distance))


def catalogue(isco, *stars):
    """Writes stars of (ra, dec, mag[, kelvin]), and returns the flag that selects them."""
    rows = "".join(",".join(map(str, star)) + "\n" for star in stars)
    isco.write("stars.csv", "ra,dec,mag,kelvin\n" + rows)
    return "--env stars.csv"


def flux(isco, view, *flags):
    """The luminance times the solid angle of each pixel."""
    return isco.radiance(*view.flags(), FLAT, *flags) @ LUMINANCE * skies.pixel_solid_angles(view)


def widths(light):
    """The standard deviations along a spot's short and long axes, in pixels."""
    places = np.indices(light.shape).reshape(2, -1)
    return np.sqrt(np.linalg.eigvalsh(np.cov(places, aweights=light.ravel(), bias=True)))


@pytest.mark.parametrize("interpolate", ["on", "off"])
@pytest.mark.parametrize("offset", [0.2, 0.6, 1.3])
def test_both_images_have_the_magnification_of_a_point_lens(isco, offset, interpolate):
    sky = catalogue(isco, (180 + 0.6 * offset * EINSTEIN_DEGREES, 0.8 * offset * EINSTEIN_DEGREES, 3))
    unlensed = flux(isco, AHEAD, sky).sum()
    lensed = flux(isco, replace(AHEAD, width=384, height=384), sky, f"--hole on --interpolate {interpolate}")
    mean = (offset**2 + 2) / (2 * offset * math.sqrt(offset**2 + 4))
    for image, magnification in (lensed[:192], mean + 0.5), (lensed[192:], mean - 0.5):
        assert image.sum() / unlensed == pytest.approx(magnification, rel=0.03)
        assert 0.4 < widths(image)[0] and widths(image)[1] < 0.7


@pytest.mark.parametrize("flags", ["--samples 1", "--samples 20", "--observer orbit --samples 1"])
def test_interpolated_tiles_show_the_same_stars_as_traced_pixels(isco, flags):
    random = np.random.default_rng(1)
    places = zip(random.uniform(0, 360, 9000), np.degrees(np.arcsin(random.uniform(-1, 1, 9000))))
    sky = catalogue(isco, *((*place, 3) for place in places))
    view = View(403, 301, 0.9, 60, 70, fov=50, disk=False)
    interpolated, traced = (
        flux(isco, view, sky, "--hole on", flags, "--interpolate", each) for each in ("on", "off")
    )
    assert (traced > 0).sum() > 2000
    assert interpolated.sum() == pytest.approx(traced.sum(), rel=0.01)
    assert np.abs(interpolated - traced).sum() < 0.03 * traced.sum()


def test_a_star_on_the_caustic_has_a_high_but_finite_magnification(isco):
    sky = catalogue(isco, (180, 0, 3))
    assert 5 < flux(isco, AHEAD, sky, "--hole on").max() / flux(isco, AHEAD, sky).sum() < 60


@pytest.mark.parametrize("flags", ["--view scene", "--samples 1", "--hole on --samples 4"])
def test_a_star_does_not_flicker_in_a_slow_pan(isco, flags):
    sky = catalogue(isco, (180.1, 0.2, 3))
    isco.run(*AHEAD.flags(), FLAT, sky, flags, "--frames 24 --sweep yaw=0:0.12 --sweep pitch=0:0.03 -o f.npy")
    sums = np.array([np.load(path)[:48].sum() for path in sorted(isco.folder.glob("f_*.npy"))])
    assert len(sums) == 24 and sums.min() > 0.97 * sums.max()


@pytest.mark.parametrize("place", [(180, 0), (45, 35.26439), (0, 90), (90, -45)], ids=str)
def test_a_stars_flux_is_independent_of_position_resolution_and_fov(isco, place):
    """Some of these positions are on a corner or an edge of the quadtree's cube."""
    sky = catalogue(isco, (*place, 1))
    view = replace(AHEAD, inclination=90 + place[1], azimuth=place[0] + 180)
    sums = [
        flux(isco, replace(view, width=side, height=side, fov=fov), sky).sum()
        for side, fov in ((32, 40), (301, 40), (64, 0.1))
    ]
    np.testing.assert_allclose(sums, 1.5e-4 / 10**0.4, 0.02)


@pytest.mark.parametrize("blur", [0.001, 0.02])
def test_a_slight_sky_blur_conserves_a_stars_flux(isco, blur):
    view, sky = replace(AHEAD, fov=30), catalogue(isco, (180, 0, 1))
    assert flux(isco, view, sky, f"--sky-blur {blur}").sum() == pytest.approx(
        flux(isco, view, sky).sum(), rel=0.1
    )


def test_magnitude_sets_the_flux_and_kelvin_the_colour(isco):
    light = isco.radiance(*AHEAD.flags(), FLAT, catalogue(isco, (180, 0.3, 1, 3000), (180, -0.3, 6, 20000)))
    red, blue = light[:48].sum(axis=(0, 1)), light[48:].sum(axis=(0, 1))
    assert (red @ LUMINANCE) / (blue @ LUMINANCE) == pytest.approx(100, rel=0.01)
    assert red[0] > 3 * red[2] and blue[2] > 1.5 * blue[0]


def test_a_dense_cluster_has_the_sum_of_its_stars_flux(isco):
    places = np.random.default_rng(1).normal(0, 0.1, (5000, 2)).clip(-0.5, 0.5)
    cluster = flux(isco, AHEAD, catalogue(isco, *((180 + ra, dec, 10) for ra, dec in places))).sum()
    assert cluster == pytest.approx(5000 * flux(isco, AHEAD, catalogue(isco, (180, 0, 10))).sum(), rel=0.03)


@pytest.mark.quick
def test_the_built_in_sky_has_orions_stars_and_their_colours(isco):
    view = View(200, 200, 0, 20, 90, azimuth=264, fov=24)
    light = isco.radiance(*view.flags(), FLAT, "--env stars")
    rays = skies.straight_rays(view)
    stars = {"betelgeuse": (88.79, 7.41), "rigel": (78.63, -8.2), "alnilam": (84.05, -1.2)}
    seen = {
        name: light[rays @ skies.toward(90 - dec, ra) > math.cos(math.radians(0.25))].sum(axis=0)
        for name, (ra, dec) in stars.items()
    }
    assert all(colour.mean() > 300 * np.median(light) for colour in seen.values())
    assert seen["betelgeuse"][0] > 1.5 * seen["betelgeuse"][2] and seen["rigel"][2] > seen["rigel"][0]


@pytest.mark.either_backend
def test_the_milky_way_lies_along_the_galactic_plane(isco):
    def glow(ra, dec):
        return np.median(flux(isco, View(48, 48, 0, 20, 90 + dec, azimuth=ra + 180, fov=10), "--env stars"))

    poles = max(glow(192.86, 27.13), glow(12.86, -27.13))
    assert min(glow(266.4, -28.9), glow(306, 40), glow(187, -63)) > 3 * poles
