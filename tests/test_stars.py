"""Stars are points, the built-in ones are the real ones, and a catalogue reads however it was saved."""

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
    rows = "".join(",".join(map(str, star)) + "\n" for star in stars)
    isco.write("stars.csv", "ra,dec,mag,kelvin\n" + rows)
    return "--env stars.csv"


def flux(isco, view, *flags):
    """Of each pixel."""
    return isco.radiance(*view.flags(), FLAT, *flags) @ LUMINANCE * skies.pixel_solid_angles(view)


def widths(light):
    """The standard deviations along a spot's short and long axes, in pixels."""
    places = np.indices(light.shape).reshape(2, -1)
    return np.sqrt(np.linalg.eigvalsh(np.cov(places, aweights=light.ravel(), bias=True)))


@pytest.mark.parametrize("interpolate", ["on", "off"])
@pytest.mark.parametrize("offset", [0.2, 0.6, 1.3])
def test_both_images_of_a_star_are_points_as_bright_as_a_point_lens_makes_them(isco, offset, interpolate):
    sky = catalogue(isco, (180 + 0.6 * offset * EINSTEIN_DEGREES, 0.8 * offset * EINSTEIN_DEGREES, 3))
    unlensed = flux(isco, AHEAD, sky).sum()
    lensed = flux(isco, replace(AHEAD, width=384, height=384), sky, f"--hole on --interpolate {interpolate}")
    mean = (offset**2 + 2) / (2 * offset * math.sqrt(offset**2 + 4))
    for image, magnification in (lensed[:192], mean + 0.5), (lensed[192:], mean - 0.5):
        assert image.sum() / unlensed == pytest.approx(magnification, rel=0.03)
        assert 0.4 < widths(image)[0] and widths(image)[1] < 0.7


@pytest.mark.parametrize("flags", ["--samples 1", "--samples 20", "--observer orbit --samples 1"])
def test_stars_found_by_the_cell_are_those_found_by_the_pixel(isco, flags):
    """With no lattice, every pixel searches for itself."""
    chance = np.random.default_rng(1)
    places = zip(chance.uniform(0, 360, 9000), np.degrees(np.arcsin(chance.uniform(-1, 1, 9000))))
    sky, view = catalogue(isco, *((*place, 3) for place in places)), View(
        403, 301, 0.9, 60, 70, fov=50, disk=False
    )
    by_cell, by_pixel = (
        flux(isco, view, sky, "--hole on", flags, "--interpolate", each) for each in ("on", "off")
    )
    assert (by_pixel > 0).sum() > 2000
    assert by_cell.sum() == pytest.approx(by_pixel.sum(), rel=0.01)
    assert np.abs(by_cell - by_pixel).sum() < 0.03 * by_pixel.sum()


def test_a_star_on_the_caustic_is_bright_but_not_without_limit(isco):
    sky = catalogue(isco, (180, 0, 3))
    assert 5 < flux(isco, AHEAD, sky, "--hole on").max() / flux(isco, AHEAD, sky).sum() < 60


@pytest.mark.parametrize("flags", ["--view scene", "--samples 1", "--hole on --samples 4"])
def test_a_star_is_steady_in_a_slow_pan(isco, flags):
    sky = catalogue(isco, (180.1, 0.2, 3))
    isco.run(*AHEAD.flags(), FLAT, sky, flags, "--frames 24 --sweep yaw=0:0.12 --sweep pitch=0:0.03 -o f.npy")
    sums = np.array([np.load(path)[:48].sum() for path in sorted(isco.folder.glob("f_*.npy"))])
    assert len(sums) == 24 and sums.min() > 0.97 * sums.max()


@pytest.mark.parametrize("place", [(180, 0), (45, 35.26439), (0, 90), (90, -45)], ids=str)
def test_a_stars_light_is_the_same_at_any_place_size_and_field(isco, place):
    """Some lie on a corner or an edge of the cube that they are sorted on."""
    sky, view = catalogue(isco, (*place, 1)), replace(
        AHEAD, inclination=90 + place[1], azimuth=place[0] + 180
    )
    sums = [
        flux(isco, replace(view, width=side, height=side, fov=fov), sky).sum()
        for side, fov in ((32, 40), (301, 40), (64, 0.1))
    ]
    np.testing.assert_allclose(sums, 1.5e-4 / 10**0.4, 0.02)


@pytest.mark.parametrize("blur", [0.001, 0.02])
def test_a_slight_blur_keeps_a_stars_light(isco, blur):
    view, sky = replace(AHEAD, fov=30), catalogue(isco, (180, 0, 1))
    assert flux(isco, view, sky, f"--sky-blur {blur}").sum() == pytest.approx(
        flux(isco, view, sky).sum(), rel=0.1
    )


def test_magnitude_is_brightness_and_kelvin_is_colour(isco):
    light = isco.radiance(*AHEAD.flags(), FLAT, catalogue(isco, (180, 0.3, 1, 3000), (180, -0.3, 6, 20000)))
    red, blue = light[:48].sum(axis=(0, 1)), light[48:].sum(axis=(0, 1))
    assert (red @ LUMINANCE) / (blue @ LUMINANCE) == pytest.approx(100, rel=0.01)
    assert red[0] > 3 * red[2] and blue[2] > 1.5 * blue[0]


def test_a_crowd_of_stars_keeps_its_light(isco):
    places = np.random.default_rng(1).normal(0, 0.1, (5000, 2)).clip(-0.5, 0.5)
    crowd = flux(isco, AHEAD, catalogue(isco, *((180 + ra, dec, 10) for ra, dec in places))).sum()
    assert crowd == pytest.approx(5000 * flux(isco, AHEAD, catalogue(isco, (180, 0, 10))).sum(), rel=0.03)


@pytest.mark.quick
def test_orion_is_where_it_should_be(isco):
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
