"""The disk's appearance: its black-body colour, glow and turbulence; and the redshift of the sky."""

import math
from dataclasses import replace

import numpy as np
import pytest
import skies
from geodesic import DISK, View, circular_orbit
from planck import RGB_TO_XYZ, planck_xyz, tint
from skies import LUMINANCE

DISK_ONLY = skies.TINY_SKY, "--hole on --view lens --sky off --samples 1 --brightness 1 --speed 5"
FACE_ON = View(192, 192, 0, 1000, 0, fov=1.4, outer=12)


def chromaticity(colours):
    return colours / colours.sum(axis=-1, keepdims=True)


@pytest.mark.parametrize("peak", [5000, 30000])
def test_the_disk_is_a_black_body_at_its_redshifted_temperature(isco, peak):
    view = View(64, 36, 0.9, 20, 70, temperature=peak)
    data = isco.channels(
        "color,redshift,temperature", *view.flags(), *DISK_ONLY, "--turbulence 0 --interpolate off"
    )
    kelvin = np.nan_to_num(data["redshift"] * data["temperature"])
    measured, expected = data["color"][kelvin > 2200] @ RGB_TO_XYZ.T, planck_xyz(kelvin[kelvin > 2200])
    assert len(measured) > 200
    np.testing.assert_allclose(chromaticity(measured), chromaticity(expected), atol=0.005)
    gains = measured[:, 1] / expected[:, 1]
    np.testing.assert_allclose(gains, np.median(gains), 0.02)


def test_brightness_multiplies_the_radiance(isco):
    flags = *View(32, 18, 0.9, 20, 70).flags(), *DISK_ONLY
    dim = isco.radiance(*flags)
    assert dim.max() > 0
    np.testing.assert_allclose(isco.radiance(*flags, "--brightness 8"), 8 * dim, 1e-5, 1e-20)


@pytest.mark.parametrize("peak", [100, 1e9])
def test_extreme_temperatures_give_finite_light(isco, peak):
    colour = isco.radiance(
        *View(32, 18, 0.998, 8, 85, temperature=peak).flags(), *DISK_ONLY, "--turbulence 1"
    )
    assert np.isfinite(colour).all() and colour.min() >= 0 and colour.max() > 0


@pytest.mark.parametrize("spin", [0.4, 0.998])
def test_a_colder_disk_is_dimmer_and_redder_but_stays_visible(isco, spin):
    temperatures = [100, 300, 500, 800, 1200, 2000, 3000, 6500, 1e5, 1e9]
    at_3000 = temperatures.index(3000)
    flags = *View(48, 27, spin, 20, 75, temperature=100).flags(), *DISK_ONLY, "--turbulence 0.7"
    isco.write("temperatures.csv", "temperature\n" + "".join(f"{kelvin}\n" for kelvin in temperatures))
    isco.run(*flags, "--speed 0 --table temperatures.csv -o disk.npy")
    disks = np.array([np.load(path) for path in sorted(isco.folder.glob("disk_*.npy"))])
    assert len(disks) == len(temperatures)

    peaks, areas = disks.max(axis=(1, 2, 3)), (disks.max(axis=3) > 0.01).sum(axis=(1, 2))
    assert 0.1 < peaks.min() and peaks.max() < 100 and areas.min() > areas[at_3000] / 2
    assert (np.diff(peaks[: at_3000 + 1]) > -0.05 * peaks[0]).all() and peaks[0] < peaks[at_3000] / 3
    red, _, blue = chromaticity(disks.sum(axis=(1, 2))).T
    assert (np.diff(red) < 1e-3).all() and red[0] > 0.97 and blue[-1] > 1.5 * red[-1]
    assert (isco.picture(*flags).max(axis=2) >= 24).sum() > 10


@pytest.mark.parametrize("distance", [1.1, 2, 10000])
def test_the_sky_is_blueshifted_near_the_hole(isco, distance):
    """A white sky is taken to be a black body at 6500 K."""
    view = View(3, 3, 0, distance, 90, yaw=180, fov=10, disk=False)
    colour = isco.radiance(
        *view.flags(), skies.FLAT, "--hole on --samples 1", skies.use(isco.folder, skies.uniform(1))
    )
    np.testing.assert_allclose(colour[1, 1], tint(6500 / math.sqrt(1 - 1 / distance)), 0.03)


def turbulence_pattern(isco, time, view=FACE_ON):
    """The logarithm of the disk's luminance, divided by that of a disk without turbulence."""
    turbulent, smooth = (
        isco.radiance(*view.flags(), *DISK_ONLY, f"--time {time} --turbulence {amount}") @ LUMINANCE
        for amount in (1, 0)
    )
    return np.log((turbulent + 1e-12) / (smooth + 1e-12))


def unwrap_rings(picture, radii):
    """Samples a circle of each radius in pixels, anticlockwise, into a row, and subtracts the row's mean."""
    turn = np.radians(np.arange(360))
    rows, columns = (len(picture) / 2 + np.outer(radii, part) for part in (-np.sin(turn), np.cos(turn)))
    values = picture[rows.astype(int), columns.astype(int)]
    values -= values.mean(axis=1, keepdims=True)
    return values


@pytest.mark.parametrize("start", [0, 9e8])
def test_turbulence_moves_smoothly(isco, start):
    """Over several lifetimes of its eddies, no frame jumps, and none stands still."""
    view = replace(FACE_ON, width=32, height=32)
    isco.run(
        *view.flags(), *DISK_ONLY, f"--turbulence 1 --time {start} --speed 20 --fps 30 --frames 400 -o f.npy"
    )
    film = np.array([np.load(path) @ LUMINANCE for path in sorted(isco.folder.glob("f_*.npy"))])
    changes = np.abs(np.diff(np.log(film + 1e-3), axis=0)).mean(axis=(1, 2))
    assert len(film) == 400
    assert 0.4 * np.median(changes) < changes.min() and changes.max() < 2.5 * np.median(changes)


@pytest.mark.parametrize("time", [36000, 9e8])
def test_turbulence_does_not_wind_up(isco, time):
    early, late = (unwrap_rings(turbulence_pattern(isco, moment), np.arange(36, 72)) for moment in (0, time))
    assert early.std() > 0.05
    assert late.std() == pytest.approx(early.std(), rel=0.4)
    assert np.diff(late, axis=0).std() == pytest.approx(np.diff(early, axis=0).std(), rel=0.4)


@pytest.mark.parametrize("time", [0, 36000])
def test_turbulence_turns_at_the_keplerian_rate(isco, time):
    view, elapsed = replace(FACE_ON, width=384, height=384), 8  # in r_s/c
    before, after = turbulence_pattern(isco, time, view), turbulence_pattern(isco, time + elapsed / 5, view)
    data = isco.channels("hit,radius", *view.flags())
    for pixels in 72, 130:
        assert data["hit"][192, 192 + pixels] == DISK
        earlier, later = (
            np.fft.rfft(unwrap_rings(moment, pixels + np.arange(-3, 4))) for moment in (before, after)
        )
        turned = np.fft.irfft((later * earlier.conj()).sum(axis=0), 3600).argmax() / 10
        omega = 2 * circular_orbit(0, 2 * data["radius"][192, 192 + pixels])[0]
        assert turned == pytest.approx(math.degrees(omega * elapsed), rel=0.1)


@pytest.mark.parametrize("spin", [-0.998, 0, 0.4, 0.55, 0.9, 0.998])
def test_the_default_disk_is_well_exposed_and_colourful_at_any_spin(isco, spin):
    flags = f"--size 240x135 --spin {spin}", skies.use(isco.folder, skies.uniform(0))
    picture, disk = isco.picture(*flags), isco.channels("radius", *flags)["radius"] < 8.5
    seen, left = picture[disk], disk & (np.arange(240) < 120)
    assert (seen.max(axis=1) >= 24).mean() > 0.7 and (seen.min(axis=1) >= 245).mean() < 0.1
    assert picture[left].mean() > 1.4 * picture[disk & ~left].mean()
    assert (np.ptp(seen, axis=1) / (seen.max(axis=1) + 1)).mean() > 0.35


def test_automatic_glow_affects_only_tone_mapped_pictures_at_high_spin(isco):
    def picture_and_radiance(spin, glow):
        flags = *View(48, 27, spin, 20, 75).flags(), *DISK_ONLY, f"--glow {glow}"
        return isco.picture(*flags), isco.radiance(*flags)

    np.testing.assert_array_equal(picture_and_radiance(0.4, "auto"), picture_and_radiance(0.4, 0))
    picture, radiance = picture_and_radiance(0.95, "auto")
    physical_picture, physical_radiance = picture_and_radiance(0.95, 0)
    np.testing.assert_array_equal(radiance, physical_radiance)
    assert picture.mean() > 1.3 * physical_picture.mean()


def test_glow_compresses_brightness_and_keeps_hue(isco):
    flags = *View(64, 36, 0.9, 20, 70).flags(), *DISK_ONLY, "--turbulence 0"
    true, half, whole = (isco.radiance(*flags, f"--glow {glow}") for glow in (0, 0.5, 1))
    lit = true @ LUMINANCE > 1e-6
    stops = [np.log2(each[lit] @ LUMINANCE).std() for each in (true, half, whole)]
    assert stops[0] > 1.2 * stops[1] > 1.5 * stops[2]
    np.testing.assert_allclose(chromaticity(true[lit]), chromaticity(whole[lit]), atol=0.002)


def test_without_beaming_the_disk_is_a_black_body_at_its_own_temperature(isco):
    view = View(64, 36, 0.9, 20, 70)
    data = isco.channels("color,temperature", *view.flags(), *DISK_ONLY, "--turbulence 0 --beaming 0")
    hot = np.nan_to_num(data["temperature"]) > 2200
    gains = data["color"][hot] @ RGB_TO_XYZ.T / planck_xyz(data["temperature"][hot])
    assert hot.sum() > 200
    np.testing.assert_allclose(gains[:, 1], np.median(gains), 0.02)


def test_turbulence_glow_and_beaming_leave_the_data_channels_unchanged(isco):
    names, flags = "hit,redshift,temperature,radius,order,sky_phi,delay", View(48, 27, 0.9, 20, 70).flags()
    plain = isco.channels(names, *flags, "--turbulence 0 --glow 0")
    np.testing.assert_equal(isco.channels(names, *flags, "--turbulence 1 --glow 1 --beaming 0"), plain)


def test_only_a_turbulent_disks_rim_is_translucent(isco):
    flags = *FACE_ON.flags(), *DISK_ONLY, skies.use(isco.folder, skies.uniform(1))
    radius = isco.channels("radius", *flags)["radius"] / FACE_ON.outer
    smooth, turbulent = (
        (isco.radiance(*flags, amount, "--sky on") - isco.radiance(*flags, amount))[..., 1]
        for amount in ("--turbulence 0", "--turbulence 0.7")
    )
    assert not smooth[radius <= 1].any() and not turbulent[radius < 0.7].any()
    assert turbulent[radius > 0.99].min() > 0.95
    rim = turbulent[abs(radius - 0.9) < 0.005]
    assert rim.min() < 0.5 and rim.max() > 0.9
