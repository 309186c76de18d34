"""The disk's relativistic line profile at the telescope: energy flux against redshift g, with unit area."""

import functools
import io
import math
from dataclasses import replace

import numpy as np
import pytest
from geodesic import DISK, ENERGY, J_Z, R, R_S, View, arriving_photons, circular_orbit, follow


def profile(isco, view, emissivity=3, width=0.01):
    flags = f"--hole on --emissivity {emissivity} --bin-width {width} --profile -"
    text = isco.run(*view.flags(), flags).stdout.decode()
    assert text.startswith("g,flux\n")
    g, flux = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1).T
    np.testing.assert_allclose(np.diff(g), width, 1e-5)
    assert flux.sum() * width == pytest.approx(1, abs=1e-5)
    return g, flux


@functools.cache
def reference_rays(view, emissivity, count=8000):
    """The redshifts and fluxes of rays on a spiral that is evenly spaced in angle from the hole."""
    view = replace(view, distance=1e5)
    widest = math.asin((view.outer + 2) / view.distance)
    index = np.arange(count) + 0.5
    away, around = widest * index / count, math.pi * (3 - math.sqrt(5)) * index
    aims = np.array([np.sin(away) * np.cos(around), np.sin(away) * np.sin(around), np.cos(away)])
    hits, sources, _ = follow(view, arriving_photons(view, aims))
    emitted = sources[:, hits == DISK]
    omega, u_t, _ = circular_orbit(view.spin, emitted[R])
    g = 1 / (u_t * (emitted[ENERGY] - omega * emitted[J_Z]))
    return g, g**4 * (emitted[R] / R_S) ** -emissivity * np.sin(away[hits == DISK])


@pytest.mark.parametrize(
    "view, emissivity",
    [
        (View(1, 1, 0, 1000, 30), 3),
        (View(1, 1, 0.998, 500, 75, outer=8), 2),
        (View(1, 1, -0.8, 9, 55, outer=12), 1),
    ],
    ids=["still", "spinning", "retrograde"],
)
def test_the_profile_matches_the_reference(isco, view, emissivity):
    g, flux = profile(isco, view, emissivity)
    shifts, fluxes = reference_rays(view, emissivity)
    share_below = (shifts < g[:, None] + 0.005) @ fluxes / fluxes.sum()
    assert np.abs(np.cumsum(flux) * 0.01 - share_below).max() < 0.01
    assert g @ flux * 0.01 == pytest.approx(np.average(shifts, weights=fluxes), abs=2e-3)


def test_the_profile_has_the_extent_published_with_gradus(isco):
    """github.com/astro-group-bristol/Gradus.jl, test/line-profiles/test-cunningham.jl, with its tolerance."""
    g, flux = profile(isco, View(1, 1, 0.6, 500, 60, outer=125))
    assert g[flux > 0].min() == pytest.approx(0.355, abs=0.05)
    assert g[flux > 0].max() == pytest.approx(1.2, abs=0.05)


def test_a_narrow_ring_has_horns_at_its_extremes(isco):
    """As Karas and Sochora describe it (arXiv:1010.5785). Beaming makes the blue one the taller."""
    g, flux = profile(isco, View(1, 1, 0, 1000, 40, inner=10, outer=10.2))
    line = flux[flux > 0.05 * flux.max()]
    middle = len(line) // 2
    assert line[:middle].argmax() <= 1 and line.argmax() >= len(line) - 2
    assert line.max() > line[:middle].max() > 1.3 * line[middle]


@pytest.mark.quick
def test_a_wide_ring_has_the_profile_of_a_classical_orbit(isco):
    g, flux = profile(isco, View(1, 1, 0, 100000, 50, inner=200, outer=210), width=0.001)
    speed = math.sqrt(0.5 / 205) * math.sin(math.radians(50))
    shifts = math.sqrt(1 - 1.5 / 205) / (1 + speed * np.cos(np.linspace(0, math.pi, 2000)))
    share_below = (shifts < g[:, None] + 0.0005) @ shifts**4 / (shifts**4).sum()
    assert np.abs(np.cumsum(flux) * 0.001 - share_below).max() < 0.02


def test_the_profile_depends_on_nothing_of_the_camera_but_its_direction(isco):
    camera = "--distance 4 --observer rain --boost-up 0.5 --coast on --time 0.1 --yaw 170 --pitch 20 --roll 30 --fov 2"
    assert isco.run(camera, "--profile -").stdout == isco.run("--profile -").stdout


def test_the_blue_edge_is_where_relline_has_it(isco):
    """relline (Dauser et al. 2010) ends in the bin at g = 1.345 here. The tolerance is one bin."""
    text = isco.run("--spin 0.0527 --inclination 74.02 --profile -").stdout.decode()
    g, flux = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1).T
    assert g[flux > 0].max() == pytest.approx(1.345, abs=0.0101)


def test_the_profile_needs_a_disk(isco):
    assert "disk" in isco.error("--disk off --profile line.csv", status=1)
    assert not (isco.folder / "line.csv").exists()


FAR, NEAR = View(1, 1, 0.998, 100000, 60, outer=200), View(1, 1, 0.4, 26, 82)


@pytest.mark.parametrize("view, width", [(FAR, 0.001), (FAR, 0.01), (NEAR, 0.001)])
def test_the_profile_is_smooth(isco, view, width):
    """Fourth differences leave the noise, times the root of 70. The horns and the ends are truly sharp."""
    _, flux = profile(isco, view, width=width)
    scatter = (np.abs(np.diff(flux, 4)) / np.sqrt(70))[flux[2:-2] > 0.02 * flux.max()] / flux[2:-2][
        flux[2:-2] > 0.02 * flux.max()
    ]
    assert np.percentile(scatter, 90) < 0.005 and np.median(scatter) < 0.001


def test_the_profile_is_the_same_to_the_bit_in_every_run_and_in_a_sweep(isco):
    isco.run("--frames 3 --sweep spin=0:0.9 --profile line.csv")
    for frame, spin in enumerate((0, 0.45, 0.9)):
        alone = isco.run(f"--spin {spin} --profile -").stdout
        assert (isco.folder / f"line_{frame:04}.csv").read_bytes() == alone


@pytest.mark.parametrize("emissivity, radius", [(10, 500), (-10, 50000)])
def test_the_steepest_emissivity_over_the_widest_disk_neither_overflows_nor_vanishes(
    isco, emissivity, radius
):
    """Nearly all the light is from one edge, so the line is as wide as that orbit is fast."""
    g, flux = profile(isco, View(1, 1, 0, 100000, 60, inner=500, outer=50000), emissivity, 0.001)
    spread = math.sqrt(np.average((g - np.average(g, weights=flux)) ** 2, weights=flux))
    assert spread == pytest.approx(math.sqrt(0.25 / radius) * math.sin(math.radians(60)), rel=0.15)
