"""What the distant telescope receives: pixels of flux, their FITS files, the beam and the totals."""

import csv
import math

import numpy as np
import pytest
import transfer
from astropy.io import fits
from astropy.wcs import WCS
from geodesic import (
    DISK,
    ENERGY,
    J_Z,
    R,
    View,
    arriving_photons,
    circular_orbit,
    disk_flux,
    follow,
    peak_flux,
)
from pytest import approx

KEV = 2.417989e17  # in Hz
X_RAY_BINARY = "--mass 10 --spin 0.9 --inclination 60 --accretion 1e18 --hardening 1.7 --source-distance 1e4"
FLOW = "--flow on --spin 0.9 --flow-radius 1.6 --flow-flatness 5 --inclination 150"
MICROARCSECONDS_PER_RS = transfer.microarcseconds_in_rs(4.297e6, 8277)  # of the default source
JANSKYS_PER_SQUARE_RS = math.radians(MICROARCSECONDS_PER_RS / 3.6e9) ** 2 / 1e-23


def totals(isco, *arguments):
    lines = isco.run(*arguments, "--totals -").stdout.decode().splitlines()
    assert lines[0].startswith("frame,time,frequency,flux,x,y,seconds,east,north,q,u,v")
    rows = list(csv.DictReader(lines))
    return {name: np.array([float(row[name]) for row in rows]) for name in lines[0].split(",")[:12]}


def novikov_thorne_kelvin(relative_flux):
    """For X_RAY_BINARY, from the dimensionless flux of geodesic.disk_flux."""
    gravitational_radius, light, stefan = 10 * 1.476625e5, 2.99792458e10, 5.670374e-5
    return (1e18 * light**2 / (4 * math.pi * gravitational_radius**2) * relative_flux / stefan) ** 0.25


def reference_spectrum(frequencies, count=6000):
    """Janskys from X_RAY_BINARY, by rays on a spiral whose radius grows exponentially from 0.7 r_s."""
    view, span = View(1, 1, 0.9, 1e7, 60, outer=1000), math.log(1003 / 0.7)
    index = np.arange(count) + 0.5
    radius, angle = 0.7 * np.exp(span * (index / count) ** 2), math.pi * (3 - math.sqrt(5)) * index
    areas = 2 * math.pi * radius**2 * span * 2 * index / count**2
    aims = np.array([radius * np.cos(angle), radius * np.sin(angle), np.sqrt(1e14 - radius**2)]) / 1e7
    hits, sources, _ = follow(view, arriving_photons(view, aims))
    emitted = sources[:, hits == DISK]
    omega, u_t, _ = circular_orbit(0.9, emitted[R])
    kelvin = novikov_thorne_kelvin(disk_flux(0.9, emitted[R])) / (
        u_t * (emitted[ENERGY] - omega * emitted[J_Z])
    )
    with np.errstate(over="ignore"):
        intensity = transfer.planck(frequencies[:, None], 1.7 * kelvin) / 1.7**4
    return (
        intensity
        @ areas[hits == DISK]
        * math.radians(transfer.microarcseconds_in_rs(10, 1e4) / 3.6e9) ** 2
        / 1e-23
    )


def test_a_disks_spectrum_is_right_with_no_other_flags(isco):
    """The reference sums Planck's law over the rays of geodesic.py, for a Novikov-Thorne disk out to 1000 r_s."""
    table = isco.write("kev.csv", "frequency\n" + "".join(f"{kev * KEV}\n" for kev in (0.1, 0.3, 1, 3, 10)))
    spectrum = totals(isco, X_RAY_BINARY, "--table", table)
    assert spectrum["flux"] == approx(reference_spectrum(spectrum["frequency"]), rel=5e-3)


def test_accretion_gives_the_novikov_thorne_temperature(isco):
    kelvins = isco.channels("temperature", X_RAY_BINARY, "--size 128x72 --fov 15")["temperature"]
    assert np.nanmax(kelvins) == approx(novikov_thorne_kelvin(peak_flux(0.9)), rel=3e-4)


def test_the_camera_has_no_effect_on_the_telescope(isco):
    source = (FLOW, "--spot on --time 1 --field 120 --size 12x8")
    camera = "--distance 4 --observer rain --boost-up 0.5 --coast on --yaw 100 --pitch 9 --projection fisheye"
    assert (isco.channels("flux", *source, camera)["flux"] == isco.channels("flux", *source)["flux"]).all()
    assert totals(isco, *source, camera, "--field 1")["flux"] == totals(isco, *source)["flux"]


@pytest.mark.parametrize(
    "camera, height",
    [("--distance 30 --fov 40", 60 * math.tan(math.radians(20))), ("--projection equirect", 20)],
)
def test_field_auto_is_what_the_camera_spans_at_the_hole(isco, camera, height):
    flags = (FLOW, "--size 12x8 --samples 1")
    named = isco.channels("flux", *flags, "--field", height * MICROARCSECONDS_PER_RS)["flux"]
    assert isco.channels("flux", *flags, camera)["flux"] == approx(named, rel=1e-3)


def test_one_sample_is_the_ray_through_the_pixels_centre(isco):
    got = isco.channels(
        "flux,intensity", FLOW, "--distance 1e5 --fov 0.008 --roll 20 --size 12x8 --samples 1"
    )
    pixel = 1e5 * math.radians(0.008) / 8
    assert got["flux"] == approx(got["intensity"] * pixel**2 * JANSKYS_PER_SQUARE_RS, rel=2e-3)


def test_a_pixel_is_the_mean_over_its_area(isco):
    flags = (FLOW, "--field 100")
    fine = (
        isco.channels("flux", *flags, "--size 384x384 --samples 1")["flux"]
        .reshape(12, 32, 12, 32)
        .sum((1, 3))
    )
    assert isco.channels("flux", *flags, "--size 12x12")["flux"] == approx(
        fine, rel=0.01, abs=1e-3 * fine.max()
    )


@pytest.mark.parametrize(
    "source, field_in_rs",
    [
        (f"{X_RAY_BINARY} --frequency {10 * KEV}", 1e5),
        (f"{X_RAY_BINARY} --frequency {KEV} --inclination 89.5", 2100),
        (f"{X_RAY_BINARY} --frequency 2e14 --inner 990 --roll 25", 2100),
        ("--spot on --spot-size 0.45 --spin 0.9 --inclination 150 --time 1.5", 26),
        ("--spot on --spot-size 0.01 --inclination 80 --time 1", 20),
        ("--flow on --flow-flatness 200 --inclination 89 --roll 30", 80),
    ],
    ids=["within a pixel", "edge-on", "narrow ring", "spot", "tiny spot", "thin sheet"],
)
def test_the_pixels_sum_to_the_total_however_small_the_source(isco, source, field_in_rs):
    unit = transfer.microarcseconds_in_rs(10, 1e4) if "--mass" in source else MICROARCSECONDS_PER_RS
    isco.run(
        source, "--field", field_in_rs * unit, "--size 24x24 --channels flux -o image.npy --totals sum.csv"
    )
    total = np.genfromtxt(isco.folder / "sum.csv", delimiter=",", names=True)["flux"]
    assert (
        np.load(isco.folder / "image_flux.npy").sum(dtype=float) == approx(total, rel=0.01, abs=0)
        and total > 0
    )


@pytest.mark.parametrize("size, radius", [(0.01, 1000), (0.5, 30000)])
def test_a_small_spot_on_a_wide_orbit_has_its_flat_space_flux(isco, size, radius):
    """Seen face-on, its light is shifted by less than 1e-3."""
    got = totals(
        isco, f"--spot on --spot-emission 1 --spot-size {size} --spot-radius {radius} --inclination 0"
    )
    assert got["flux"] == approx((2 * math.pi) ** 1.5 * size**3 * JANSKYS_PER_SQUARE_RS, rel=0.01)
    assert np.hypot(got["x"], got["y"]) == approx(radius, rel=0.01)


def test_the_centroid_follows_the_pictures(isco):
    flags = (
        "--spot on --spot-size 0.3 --inclination 50 --roll 70 --frames 3 --fps 0.2 --field 160 --size 64x64"
    )
    isco.run(flags, "--channels flux -o spot.npy --totals curve.csv")
    rows = np.genfromtxt(isco.folder / "curve.csv", delimiter=",", names=True)
    assert list(rows["time"]) == [0, 5, 10] and np.ptp(rows["flux"]) > rows["flux"].min()
    offsets = (31.5 - np.arange(64)) * 160 / 64
    for row in rows:
        flux = np.load(isco.folder / f"spot_flux_{row['frame']:04.0f}.npy")
        assert row["flux"] == approx(flux.sum(), rel=0.01)
        assert [row["east"], row["north"]] == approx(
            [flux.sum(0) @ offsets, flux.sum(1) @ offsets] / flux.sum(), abs=0.3
        )


def test_gas_turns_the_disk_off_unless_it_is_asked_for(isco):
    hits = [
        isco.channels("hit", "--size 16x9 --samples 1", flags)["hit"]
        for flags in ("--spot off", "--spot on", "--spot on --disk on")
    ]
    assert [(hit == 2).any() for hit in hits] == [True, False, True]


@pytest.mark.parametrize("beam", [20, 4, 0.1, 300])
def test_the_beam_is_a_gaussian_of_that_full_width(isco, beam):
    flags = (FLOW, "--size 48x40 --field 130 --distance 1000 --fov 1")
    sharp, blurred = (isco.channels("flux,intensity", *flags, "--beam", width) for width in (0, beam))
    sigma = beam / 2.35482 / (130 / 40)

    def blur_matrix(side):
        weights = np.exp(-0.5 * (np.subtract.outer(range(side), range(side)) / sigma) ** 2)
        return weights / np.exp(-0.5 * (np.arange(-2000, 2001) / sigma) ** 2).sum()

    expected = blur_matrix(40) @ sharp["flux"] @ blur_matrix(48)
    assert blurred["flux"] == approx(expected, abs=3e-4 * expected.max())
    assert (blurred["intensity"] == sharp["intensity"]).all()
    assert isco.channels("flux", *flags, "--band 16 --beam", beam)["flux"] == approx(
        expected, abs=3e-4 * expected.max()
    )


@pytest.mark.either_backend
def test_a_fits_file_of_flux_is_on_the_sky(isco):
    flags = "--size 32x32 --field 96 --beam 18 --time 1 --channels flux -o sky.fits"
    isco.run(FLOW, flags, "--source-name=M87's & co")
    with fits.open(isco.folder / "sky_flux.fits") as file:
        (image,) = file
        header = image.header
    assert [header[name] for name in ("BUNIT", "CTYPE1", "CTYPE2")] == ["Jy/pixel", "RA---SIN", "DEC--SIN"]
    angles = [header[name] * 3.6e9 for name in ("CDELT1", "CDELT2", "BMAJ", "BMIN")]
    assert angles == approx([-3, 3, 18, 18])
    assert (header["FREQ"], header["RESTFRQ"], header["OBJECT"]) == (230e9, 230e9, "M87%27s %26 co")
    assert header["MJD-OBS"] == header["MJD"] and header["MJD"] - 57850 == approx(
        5 * 4.297e6 * 9.851e-6 / 86400, rel=1e-3
    )
    assert WCS(header, fix=False).wcs_pix2world([[15.5, 15.5]], 0)[0] == approx(
        [header["OBSRA"], header["OBSDEC"]]
    )


def test_a_total_beyond_single_precision_is_infinite(isco):
    assert totals(isco, FLOW, "--frequency 1 --flow-index 10")["flux"] == [np.inf]


@pytest.mark.no_gpu
@pytest.mark.parametrize(
    "flags, status, cause",
    [
        ("--totals t.png", 2, "CSV"),
        ("--totals - --print", 2, "stdout"),
        ("--totals same.csv -o same.csv", 2, "both write"),
        ("--totals missing/t.csv", 1, "missing"),
        ("--totals - --disk off", 1, "nothing shines"),
        ("--frequency 0 --print", 2, "--frequency"),
        ("--field 0 --print", 2, "--field"),
    ],
)
def test_bad_requests_name_their_cause(isco, flags, status, cause):
    assert cause in isco.error(flags, status=status)
