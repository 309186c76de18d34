"""Unpolarised radiative transfer through the flow and the spot, and the gas's false colour."""

import math
from dataclasses import replace

import geodesic
import numpy as np
import pytest
import transfer
from geodesic import View
from harness import read_png
from pytest import approx
from transfer import Gas

# The five test problems of Gold et al. 2020 (ApJ 897, 148).
GOLD = "--mass 4.063e6 --source-distance 7778 --distance 500 --inclination 60 --fov 1.72 --disk off --flow on"
GOLD_TESTS = """spin,flow-opacity,flow-index,flow-flatness,flow-rotation
0.9,0,-3,0,0
0,0,-2,0,1
0.9,0,0,3.33333,1
0.9,0.36,0,3.33333,1
0.9,3.6,0,33.3333,1
"""
NEAR = View(8, 6, spin=0.7, distance=9, inclination=70, fov=70, disk=False)
FAINT_DISK = replace(NEAR, disk=True, inner=2.5, outer=5, temperature=100)
RING = (
    "--flow on --spin 0.94 --flow-radius 1.6 --flow-flatness 10 --sky off "
    "--distance 1000 --inclination 163 --fov 0.75"
)


@pytest.mark.parametrize(
    "view, gas",
    [
        (NEAR, Gas(flow_flatness=2, flow_opacity=0.5, spot_emission=1e-4, flow_index=1, time=7)),
        (replace(NEAR, spin=-0.95, inclination=5), Gas(flow_flatness=12, flow_index=2.5, frequency=86e9)),
        (replace(NEAR, observer="orbit", boost=(0, 0.3, 0.2)), Gas(flow_opacity=2, frequency=345e9)),
        (replace(NEAR, observer="rain", distance=2.5, fov=120), Gas(flow_opacity=0.1, spot_emission=1e-4)),
        (replace(NEAR, distance=25, fov=25), Gas(flow_emission=0, spot_emission=1, spot_radius=2, time=-40)),
        (FAINT_DISK, Gas(flow_emission=1, flow_rotation=-1)),
        (replace(NEAR, spheres=((3, 1, 0.5, 1.5),)), Gas(flow_flatness=1)),
    ],
)
def test_intensity_matches_the_float64_reference(isco, view, gas):
    expected = transfer.intensity(view, gas)
    got = isco.channels("intensity", *view.flags(), *gas.flags(), isco.write("spheres.scene", view.scene()))
    assert got["intensity"] == approx(expected, rel=3e-3, abs=3e-5 * expected.max())


def test_a_gaussian_cloud_in_flat_space_has_the_analytic_column_density(isco):
    flags = (
        "--hole off --flow on --flow-rotation 0 --flow-radius 2 --flow-emission 1 --distance 50 --size 9x9"
    )
    got = isco.channels("intensity,impact", flags, "--flow-opacity 0.25")
    column = math.sqrt(2 * math.pi) * 2 * np.exp(-0.5 * (got["impact"] / 2) ** 2)
    assert got["intensity"] == approx(-np.expm1(-0.25 * column) / 0.25, rel=2e-3, abs=1e-6)
    wall = isco.write("wall.scene", "sphere -1000 0 0 1000 chalk")
    assert isco.channels("intensity", flags, "--inclination 90 --fov 0.5", wall)["intensity"] == approx(
        2.5, rel=0.02
    )


def test_total_fluxes_match_the_five_published_by_gold_et_al(isco):
    isco.run(GOLD, "--size 32x32 --channels flux -o gold.npy --table", isco.write("gold.csv", GOLD_TESTS))
    sums = [np.load(isco.folder / f"gold_flux_{frame:04}.npy").sum() for frame in range(5)]
    assert sums == approx([1.6465, 1.4360, 0.4418, 0.2710, 0.0255], rel=0.02)


def test_quality_sets_the_accuracy(isco):
    flags = (GOLD, "--spin 0.9 --size 12x12 --flow-flatness 3.3 --flow-opacity 0.36 --quality")
    rough, usual, best = (isco.channels("intensity", *flags, quality)["intensity"] for quality in (3, 6, 9))
    assert np.abs(usual / best - 1).max() < min(1e-3, np.abs(rough / best - 1).max())


def test_intensity_is_continuous_as_the_camera_crosses_the_horizon(isco):
    flags = "--spin 0 --observer rain --flow on --flow-flatness 2 --disk off"
    flags += " --projection equirect --size 16x8 --distance"
    outside, inside = (
        isco.channels("intensity", flags, distance)["intensity"] for distance in (1.0001, 0.9999)
    )
    assert inside == approx(outside, rel=0.01) and inside.min() > 0


def test_the_disk_is_a_hardened_black_body_behind_the_gas(isco):
    flags = "--size 16x9 --temperature 5e6 --hardening 1.7 --frequency 1e18"
    got = isco.channels("intensity,redshift,temperature", flags)
    on_disk = np.isfinite(got["redshift"])
    expected = transfer.planck(1e18, 1.7 * (got["redshift"] * got["temperature"])[on_disk]) / 1.7**4
    assert got["intensity"][on_disk] == approx(expected, rel=1e-4) and not got["intensity"][~on_disk].any()
    clear, dimmed = (
        isco.channels(
            "intensity", "--size 16x9 --disk on --flow on --flow-emission 0 --flow-opacity", opacity
        )["intensity"][on_disk]
        for opacity in (0, 0.1)
    )
    assert (0.01 < dimmed / clear).all() and (dimmed / clear < 0.99).all()


def test_thirty_decades_neither_overflow_nor_vanish(isco):
    flags = (GOLD, "--size 8x8 --flow-index 2 --samples 1")
    usual = isco.channels("intensity,flux", *flags, "--flow-emission 1")
    for more, intensity, flux in [
        ("--flow-emission 1e-30", 1e-30, 1e-30),
        ("--flow-emission 1e28", 1e28, 1e28),
        ("--flow-emission 1e-50 --source-distance 7778e-12", 0, 1e-26),
        ("--flow-emission 1e28 --frequency 230e21 --source-distance 7778e7", 1e4, 1e-10),
    ]:
        got = isco.channels("intensity,flux", *flags, more)
        assert got["intensity"] == approx(usual["intensity"] * intensity, rel=1e-4, abs=0)
        assert got["flux"] == approx(usual["flux"] * flux, rel=1e-4, abs=0)


def test_disk_phi_disk_mu_and_sky_redshift_match_the_reference(isco):
    view = View(16, 9, spin=0.8, distance=12, inclination=65, fov=60, observer="orbit")
    photons = geodesic.arriving_photons(view, geodesic.pixel_directions(view))
    hits, sources, _ = geodesic.follow(view, photons)
    got = {
        name: grid.ravel()
        for name, grid in isco.channels("disk_phi,disk_mu,sky_redshift", *view.flags()).items()
    }
    on_disk, sky = hits == geodesic.DISK, hits == geodesic.SKY
    r, _, _, energy, x, y, _, j_x, j_y, j_z = sources[:, on_disk]
    omega, u_t, _ = geodesic.circular_orbit(view.spin, r)
    assert got["disk_phi"][on_disk] == approx(np.degrees(np.arctan2(y, x)), abs=0.01)
    assert got["disk_mu"][on_disk] == approx(
        np.hypot(j_x, j_y) / r / (u_t * (energy - omega * j_z)), abs=1e-4
    )
    assert got["sky_redshift"][sky] == approx(1 / photons[geodesic.ENERGY, sky], rel=1e-5)
    assert np.isnan(got["disk_mu"][~on_disk]).all() and np.isnan(got["sky_redshift"][~sky]).all()


def test_false_colour_is_auto_exposed_and_dims_the_background(isco):
    flags = "--size 64x36 --samples 1 --fx none --env studio --disk off --distance 60"
    usual, faint = (isco.picture(flags, "--sky off --flow on --flow-emission", each) for each in (1, 1e-20))
    assert np.abs(usual - faint).max() <= 1
    assert 200 < usual[..., 0].max() and usual[..., 2].max() < 230 and usual[0, 0].max() < 10
    clear, behind = (isco.radiance(flags, "--gas-gain 0 --flow-opacity 1 --flow", on) for on in ("off", "on"))
    assert behind[18, 41].sum() < 0.2 * clear[18, 41].sum() and behind[0, 0] == approx(clear[0, 0], rel=0.01)


def test_a_bright_edge_leaves_no_outline_on_the_opaque_gas_that_hides_it(isco):
    flags = (
        "--size 96x54 --samples 8 --fx none --fov 20 --flow on --flow-opacity 100 --outer 4 --brightness 100"
    )
    hidden, absent = (isco.picture(flags, "--disk", on) for on in ("on", "off"))
    assert absent[27, 48, 0] > 100 and np.abs(hidden - absent).max() <= 1


@pytest.mark.parametrize("inclination", [0, 50, 90, 163])
def test_a_steep_spectrum_is_well_exposed_from_any_side(isco, inclination):
    picture = isco.picture(
        RING, "--size 64x36 --samples 1 --flow-index 8 --flow-radius 2 --inclination", inclination
    )
    assert picture[..., 0].max() > 200 and (picture[..., 2] > 240).mean() < 0.01


def test_supersampling_stops_the_photon_ring_from_flickering(isco):
    flags = RING + " --size 96x96 --fov 0.5 --flow-flatness 20 --frames 4 --sweep yaw=0:0.004 -o ring.npy"

    def flicker(samples):
        isco.run(flags, "--samples", samples)
        light = [np.load(isco.folder / f"ring_{frame:04}.npy")[..., 0].sum() for frame in range(4)]
        return np.ptp(light) / np.mean(light)

    assert flicker(4) < min(0.01, flicker(1))


def test_the_heat_map_is_linear_or_logarithmic(isco):
    flags = RING + " --size 48x48 --flow-emission 1e-32 --channels intensity"
    values = isco.channels("intensity", flags)["intensity"]
    for stretch, middle in (("linear", 0.5), ("log", 0.01)):
        isco.run(flags, "--stretch", stretch, "-o map.png")
        light = read_png(isco.folder / "map_intensity.png")[..., :3].sum(axis=2)
        assert light.flat[values.argmax()] > 740 and light.flat[values.argmin()] < 5
        assert 150 < light.flat[np.abs(np.log(values / values.max() / middle + 1e-300)).argmin()] < 330
