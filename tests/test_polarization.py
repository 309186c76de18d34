"""Polarised light: the RIAF's synchrotron emission, the disk's scattering, and how the Stokes parameters are shown."""

import math
from dataclasses import replace

import numpy as np
import polarized
import pytest
from astropy.io import fits
from harness import read_png
from numpy.linalg import norm
from polarized import Riaf
from pytest import approx
from test_telescope import totals

STOKES = "flux,stokes_q,stokes_u,stokes_v"
# The thin disk of Prather et al. 2023 (ApJ 950, 35).
PRATHER_DISK = (
    "--mass 10 --source-distance 0.05 --spin 0.99 --inclination 75 --field 78.99 --accretion 1.399e17 "
    "--hardening 1.8 --outer 50 --frequency 2.417989e17 --scattering on"
)


def stokes_images(isco, *arguments):
    return np.array(list(isco.channels(STOKES, *arguments).values()))


def random_riaf(seed):
    random = np.random.default_rng(seed)

    def log_uniform(low, high):
        return math.exp(random.uniform(math.log(low), math.log(high)))

    return Riaf(
        spin=random.uniform(-0.99, 0.99),
        inclination=random.uniform(5, 175),
        roll=random.uniform(-180, 180),
        field=random.uniform(60, 200),
        frequency=log_uniform(2e10, 3e12),
        riaf_density=log_uniform(1e6, 5e7),
        riaf_temperature=log_uniform(1e11, 6e11),
        riaf_thickness=log_uniform(0.05, 1),
        riaf_infall=random.uniform(),
        riaf_pitch=random.uniform(-180, 180),
    )


@pytest.mark.parametrize(
    "flags, expected, tolerance",
    [(Riaf().flags(), (2.80, 0.44, 0.07), 0.01), (PRATHER_DISK, (6.877e6, -1.59e5, 1.1e4), 0.001)],
    ids=["RIAF", "thin disk"],
)
def test_image_sums_match_ipoles(isco, flags, expected, tolerance):
    i, q, u, _ = stokes_images(isco, flags, "--size 24x24").sum((1, 2))
    assert i == approx(expected[0], rel=0.02)
    assert [q, u] == approx(expected[1:], abs=tolerance * expected[0])


@pytest.mark.parametrize("seed", range(4))
def test_a_random_riaf_matches_the_float64_reference(isco, seed):
    model = random_riaf(seed)
    rays, solid_angle = polarized.launch_telescope(model, 7, 5)
    expected = polarized.riaf_stokes(model, rays).T * solid_angle / polarized.JANSKY
    error = stokes_images(isco, model.flags(), "--size 7x5 --samples 1").reshape(4, -1) - expected
    for parts, tolerance in (([0], 0.005), ([1, 2], 0.02), ([3], 0.05)):
        assert norm(error[parts]) < tolerance * norm(expected[parts]), parts


def test_a_moving_camera_inside_the_riaf_sees_the_reference_intensity(isco):
    model = Riaf(spin=0.6, inclination=70, riaf_thickness=0.4, riaf_infall=0.4, riaf_pitch=50)
    rows, columns = np.indices((4, 6)).reshape(2, -1)
    directions = np.array([(columns - 2.5) / 2, (1.5 - rows) / 2, np.ones(24)]).T
    rays = polarized.launch(model.spin, 12, model.inclination, directions, np.array([0, 1, 0]), boost_in=0.4)
    got = isco.channels("intensity", model.flags(), "--distance 6 --boost-in 0.4 --fov 90 --size 6x4")
    assert got["intensity"].ravel() == approx(polarized.riaf_stokes(model, rays)[:, 0], rel=0.01)


def test_scattering_matches_parallel_transport_and_chandrasekhars_fits(isco):
    model = Riaf(spin=0.9, inclination=115, roll=35, field=150)
    mu, cos, sin = polarized.disk_polarization(model.spin, 20, polarized.launch_telescope(model, 10, 8)[0])
    flags = (model.flags(), "--riaf off --outer 10 --size 10x8 --samples 1")
    on_disk = np.isfinite(mu)
    isotropic = isco.channels("flux", *flags)["flux"].ravel()
    i, q, u, v = stokes_images(isco, *flags, "--scattering on").reshape(4, -1)[:, on_disk]
    assert ((isotropic > 0) == on_disk).all() and not v.any()
    mu, cos, sin = mu[on_disk], cos[on_disk], sin[on_disk]
    fraction = 0.1171 * (1 - mu) * (1 + 12.4 * mu) / (1 + 18.4 * mu + 34.2 * mu**2)
    assert i / isotropic[on_disk] == approx((0.4144 + 4.7 * mu + 6.46 * mu**2) / (1 + 8.11 * mu), rel=2e-3)
    assert np.array([q, u]) / i == approx(fraction * np.array([cos, sin]), abs=2e-4)


def test_unpolarised_light_has_stokes_parameters_of_zero(isco):
    flags = "--flow on --disk on --size 8x8 --roll 30"
    i, *others = stokes_images(isco, flags)
    row = totals(isco, flags)
    assert i.all() and not np.any(others) and not np.any([row["q"], row["u"], row["v"]])


def test_totals_are_the_sums_of_the_stokes_images(isco):
    flags = replace(random_riaf(9), field=1100, riaf_thickness=0.3).flags() + " --quality 5"
    row, sums = totals(isco, flags), stokes_images(isco, flags, "--size 24x24").sum((1, 2))
    assert [row[name][0] for name in ("flux", "q", "u", "v")] == approx(sums, abs=3e-3 * sums[0])


def test_other_gas_and_the_disk_add_to_a_thin_riaf_and_hide_behind_a_thick_one(isco):
    others = "--flow on --flow-emission 1e-9 --spot on --spot-emission 1e-8 --disk on --temperature 1e6"
    view = "--size 8x6 --samples 1 --field 100 --outer 10 --inclination 60 --riaf-thickness 1"
    riaf, rest = (stokes_images(isco, view, "--riaf-density 1e4", flags) for flags in ("--riaf on", others))
    together = stokes_images(isco, view, "--riaf-density 1e4 --riaf on", others)
    assert together == approx(riaf + rest, abs=5e-3 * (riaf + rest).max())
    opaque = (view, "--riaf on --frequency 5e9")
    assert stokes_images(isco, *opaque, others)[0] == approx(stokes_images(isco, *opaque)[0], rel=5e-3)


@pytest.mark.parametrize("hole", ["on", "off"])
def test_every_legal_riaf_is_finite_and_at_most_fully_polarised(isco, hole):
    ends = {
        "frequency": (1e9, 1e12, 1e15),
        "spin": (-0.998, 0, 0.998),
        "inclination": (0, 90, 180, 37),
        "mass": (1e-20, 4e6, 1e15),
        "riaf-density": (0, 1e-10, 3e7, 1e30),
        "riaf-temperature": (1, 3e11, 1e16),
        "riaf-thickness": (0.001, 0.3, 1000),
        "riaf-infall": (0, 0.5, 1),
        "riaf-pitch": (0, 90, -130),
    }
    random = np.random.default_rng(0)
    rows = [",".join(str(random.choice(values)) for values in ends.values()) for _ in range(120)]
    table = isco.write("ends.csv", "\n".join([",".join(ends), *rows]))
    isco.run(
        "--riaf on --size 5x5 --samples 1 --hole", hole, "--channels", STOKES, "-o end.npy --table", table
    )
    for frame, row in enumerate(rows):
        i, *others = (
            np.load(isco.folder / f"end_{name}_{frame:04}.npy").astype(float) for name in STOKES.split(",")
        )
        assert np.isfinite(i).all() and (norm(others, axis=0) <= 1.001 * i).all(), row


def test_quality_sets_the_riafs_accuracy(isco):
    flags = (random_riaf(7).flags(), "--size 8x6 --samples 1 --quality")
    rough, usual, best = (stokes_images(isco, *flags, quality) for quality in (3, 6, 10))
    assert norm(usual - best) < min(0.005 * norm(best), norm(rough - best))


@pytest.mark.either_backend
def test_one_fits_file_holds_all_four_stokes_parameters(isco):
    flags = "--demo m87 --size 12x20 --samples 1 --beam 10"
    isco.run(flags, "--band 16 --channels flux -o m87.fits")
    with fits.open(isco.folder / "m87_flux.fits") as file:
        file.verify("exception")
        assert [image.header["STOKES"] for image in file] == list("IQUV")
        expected = stokes_images(isco, flags)
        assert np.array([image.data[::-1] for image in file]) == approx(expected, abs=1e-5 * expected.max())


@pytest.mark.parametrize("roll", [0, 30, 100])
def test_ticks_lie_along_the_electric_vector(isco, roll):
    """Far from the hole, a scattering disk is polarised along its projected major axis."""
    flags = (
        f"--scattering on --inner 300 --inclination 60 --field 12000 --size 240x240 --roll {roll} --samples 1"
    )
    isco.run(flags, "--channels flux -o on.png")
    isco.run(flags, "--ticks off --channels flux -o off.png")
    ticks = (
        np.abs(read_png(isco.folder / "on_flux.png") - read_png(isco.folder / "off_flux.png")).sum(axis=2)
        > 30
    )
    cells = ticks.reshape(24, 10, 24, 10).sum((0, 2))
    north, east = 4.5 - np.indices((10, 10))
    angle = np.degrees(np.angle((cells * (north + 1j * east) ** 2).sum())) / 2
    assert ticks.any() and (angle - roll) % 180 == approx(90, abs=8)


@pytest.mark.either_backend
@pytest.mark.parametrize("demo, janskys", [("m87", 0.6), ("sgra", 2.4)])
def test_the_demos_have_their_published_fluxes_and_peak_near_a_millimetre(isco, demo, janskys):
    table = isco.write("bands.csv", "frequency\n23e9\n230e9\n2.3e12\n1.4e14\n")
    radio, millimetre, terahertz, infrared = totals(isco, "--demo", demo, "--quality 4 --table", table)[
        "flux"
    ]
    assert millimetre == approx(janskys, rel=0.03) and millimetre > max(radio, terahertz) and infrared < 0.003


@pytest.mark.either_backend
def test_m87_at_the_event_horizon_telescopes_resolution_is_a_ring_bright_to_the_south(isco):
    flux = isco.channels("flux", "--demo m87 --beam 20 --field 120 --size 60x60 --samples 1")["flux"]
    radius = 2 * np.hypot(*(np.indices(flux.shape) - 29.5))
    profile = [np.average(flux, weights=np.exp(-0.5 * (radius - ring) ** 2)) for ring in range(40)]
    assert 2 * np.argmax(profile) == approx(42, abs=3)  # EHT Collaboration 2019, ApJL 875, L1
    assert profile[0] < 0.3 * flux.max() and flux[30:].sum() > 1.5 * flux[:30].sum()
