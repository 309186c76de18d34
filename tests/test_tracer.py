"""The data channels, against the float64 reference and against closed forms."""

import functools
import math
import random
import re
from dataclasses import replace

import numpy as np
import pytest
from geodesic import DISK, HOLE, SKY, SPHERE, View, horizon_radius, sky_separation, trace_with_slack
from geodesic import disk_flux, isco_radius, peak_flux
from interface import named_in_help
from skies import camera_position, straight_rays

DATA = "hit,impact,redshift,temperature,radius,order,sky_theta,sky_phi,delay"
TOLERANCES = dict(impact=1e-4, sky=1e-4, radius=1e-4, redshift=1e-4, temperature=1e-4, delay=1e-4)
CRITICAL_IMPACT = 1.5 * math.sqrt(3)

reference = functools.cache(trace_with_slack)


def random_view(seed):
    between = random.Random(seed).uniform
    distance, outer = math.exp(between(math.log(2), math.log(2000))), between(6, 25)
    fov = math.degrees(2 * math.atan(between(4, 14) / distance))
    return View(
        width=20,
        height=13,
        spin=0.998 * math.sin(between(-1.57, 1.57)),
        distance=distance,
        inclination=between(0, 180),
        azimuth=between(-360, 360),
        yaw=fov * between(-0.2, 0.2),
        pitch=fov * between(-0.2, 0.2),
        fov=fov,
        inner=between(0, 4),
        outer=outer,
    )


def random_observer(seed):
    between, observer = random.Random(seed).uniform, ("rain", "orbit", "zamo")[seed % 3]
    distance = between(2.6, 9) if observer == "orbit" else math.exp(between(0.1, 3))
    boost = tuple(between(-0.5, 0.5) * (seed % 4 > 0) for _ in range(3))
    spheres = ((3, -4, 2, 1.5),) * (seed % 6 == 3)
    return replace(
        random_view(seed),
        distance=distance,
        fov=between(90, 150),
        yaw=between(-60, 60),
        observer=observer,
        boost=boost,
        spheres=spheres,
    )


def at_the_limit(spin):
    return 1.02 * horizon_radius(spin) / 2 + 1e-9


AWKWARD = {
    "north-pole": View(21, 13, 0.95, 15, 0, azimuth=30, fov=60),
    "south-pole": View(21, 13, -0.7, 15, 180, fov=60),
    "beside-the-axis": View(21, 13, 0.95, 15, 0.001, fov=60),
    "edge-on": View(21, 13, 0.9, 25, 90, fov=25),
    "edge-on-within-the-disk": View(21, 13, 0.6, 6, 90, fov=100),
    "skimming-the-disk": View(21, 13, 0.9, 6, 89.99, fov=100),
    "ergosphere": View(21, 13, 0.998, 0.8, 80, yaw=-70, fov=150),
    "ergosphere-downstream": View(21, 13, 0.998, 0.8, 80, yaw=100, fov=150),
    "horizon-still": View(21, 13, 0, at_the_limit(0), 70, yaw=180, fov=60),
    "horizon-spinning": View(21, 13, 0.998, at_the_limit(0.998), 75, yaw=-110, fov=160),
    "horizon-retrograde": View(21, 13, -0.9, at_the_limit(-0.9), 40, yaw=170, fov=100),
    "looking-away": View(21, 13, 0.9, 5, 75, yaw=180, fov=120),
    "looking-up": View(21, 13, 0.9, 5, 75, pitch=90, fov=170),
    "far": View(21, 13, 0.9, 100000, 70, fov=0.01),
    "far-and-narrow": View(21, 13, 0.5, 100000, 30, yaw=0.0015, fov=0.001),
    "far-and-wide": View(21, 13, 0.9, 100000, 70, fov=120, outer=100000),
}


INSIDE = {
    "deep": View(24, 15, 0, 0.12, 100, yaw=20, fov=120, outer=15, observer="rain"),
    "deepest": View(24, 15, 0, 0.05, 60, yaw=70, fov=100, observer="rain"),
    "slow-spin": View(24, 15, 0.3, 0.06, 70, yaw=-50, fov=140, observer="rain"),
    "fast-spin": View(24, 15, 0.9, 0.4, 80, yaw=40, fov=140, observer="rain", boost=(0.2, 0, 0.3)),
}


def scattered(count, reach, radius):
    centres = np.random.default_rng(count).uniform(-reach, reach, (2 * count, 3))
    return tuple((x, y, z, radius) for x, y, z in centres if math.hypot(x, y, z) > 2 + radius)[:count]


WITH_SPHERES = {
    "ring": View(32, 21, 0, 20, 90, disk=False, spheres=((-8, 0, 0, 1.5),)),
    "through-the-disk": View(
        32, 21, 0.9, 20, 75, spheres=((4, 3, 0.3, 1.5), (-5, -2, -2, 1.5), (0, 2, 1, 0.6))
    ),
    "many": View(24, 15, 0.7, 30, 65, spheres=scattered(200, 12, 0.5)),
    "far": View(24, 15, 0.9, 20, 90, fov=60, disk=False, spheres=((-3000, 300, 200, 400),)),
    "far-camera": View(24, 15, 0.9, 100000, 80, fov=0.01, spheres=((3, 5, 2, 1.5), (50000, -2, 8816, 1))),
    "dragged": View(24, 15, 0.998, 6, 82, fov=40, disk=False, spheres=((0.3, 0.48, 0.1, 0.04),)),
    "tiny": View(24, 15, 0, 20, 90, fov=0.05, disk=False, spheres=((12, 0, 0, 0.002),)),
}


def traced(isco, view, *flags):
    return isco.channels(DATA, isco.write("view.scene", view.scene()), *view.flags(), *flags)


def worst_errors(got, view):
    """Beyond each pixel's slack. Temperature is compared as flux, and delay relative to the way travelled."""
    want, slack = reference(view)
    firm = ~np.isnan(slack)
    assert firm.mean() > 0.9
    for name in "hit", "order":
        np.testing.assert_array_equal(got[name][firm], want[name][firm], name)
    for name in want:
        np.testing.assert_array_equal(np.isnan(got[name][firm]), np.isnan(want[name][firm]), name)
    gaps = {name: np.abs(got[name] - want[name]) for name in want}
    errors = {
        "impact": gaps["impact"] / np.maximum(want["impact"], 1),
        "sky": sky_separation(got, want) - slack,
        "radius": gaps["radius"] / want["radius"] - slack,
        "redshift": gaps["redshift"] / want["redshift"] - slack,
        "temperature": np.abs(got["temperature"] ** 4 - want["temperature"] ** 4) / view.temperature**4
        - 10 * slack,
        "delay": gaps["delay"] / (np.abs(want["delay"]) + want["radius"]) - slack,
    }
    return {name: float(np.nanmax(error[firm], initial=0)) for name, error in errors.items()}


def check(isco, view):
    got = traced(isco, view, "--hole on")
    errors = worst_errors(got, view)
    assert not {name: error for name, error in errors.items() if error > TOLERANCES[name]}, view
    return got


@pytest.mark.parametrize("seed", range(12))
def test_random_views_match_the_reference(isco, seed):
    check(isco, random_view(seed))


@pytest.mark.parametrize("seed", range(9))
def test_random_observers_match_the_reference(isco, seed):
    check(isco, random_observer(seed))


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.quick
def test_awkward_cameras_match_the_reference(isco, name):
    check(isco, AWKWARD[name])


@pytest.mark.parametrize("name", INSIDE)
def test_cameras_inside_the_horizon_match_the_reference(isco, name):
    check(isco, INSIDE[name])


def test_rays_that_are_told_to_miss_the_disk_do(isco):
    """With the sky's direction wanted, every ray is followed to its end."""
    views = [*map(random_view, range(12)), *map(random_observer, (1, 2, 4)), *AWKWARD.values()]
    for view in views:
        flags = replace(view, width=160, height=100, fov=min(2 * view.fov, 170)).flags()
        told, followed = (isco.channels(names, *flags)["hit"] for names in ("hit", "hit,sky_phi"))
        np.testing.assert_array_equal(told, followed, view)


@pytest.mark.parametrize("name", WITH_SPHERES)
def test_spheres_match_the_reference(isco, name):
    assert (check(isco, WITH_SPHERES[name])["hit"] == SPHERE).sum() >= 5


@pytest.mark.parametrize("hole", ["on", "off"])
def test_a_camera_inside_a_sphere_sees_only_it(isco, hole):
    view = View(16, 9, 0.9, 20, 90, fov=150, spheres=((20.5, 0.3, 0, 2),))
    assert (traced(isco, view, f"--hole {hole}")["hit"] == SPHERE).all()


def test_the_most_spheres_are_all_there(isco):
    view = View(48, 27, 0, 60, 70, spheres=scattered(4096, 20, 0.2))
    spheres, rays = np.array(view.spheres), straight_rays(view)
    offsets = spheres[:, :3] - camera_position(view)
    misses = np.sqrt((offsets**2).sum(axis=1) - (rays @ offsets.T) ** 2).min(axis=2) - 0.2
    firm = np.abs(misses) > 1e-4
    assert len(spheres) == 4096 and 0.1 < (misses < 0).mean() < 0.9
    np.testing.assert_array_equal(
        (traced(isco, view, "--hole off")["hit"] == SPHERE)[firm], (misses < 0)[firm]
    )
    assert (traced(isco, view, "--hole on")["hit"] == SPHERE).mean() > 0.1


@pytest.mark.no_gpu
def test_one_sphere_more_is_refused(isco):
    scene = isco.write("crowd.scene", View(1, 1, 0, 60, 70, spheres=scattered(4097, 20, 0.2)).scene())
    message = isco.error(scene, "-o crowd.png", status=1)
    assert "crowd.scene:4097" in message and "4096" in message


def test_the_still_shadow_has_the_critical_impact_parameter(isco):
    distance = 50
    edge = math.degrees(math.asin(CRITICAL_IMPACT * math.sqrt(1 - 1 / distance) / distance))
    got = traced(isco, View(101, 1, 0, distance, 55, yaw=edge + 5e-4, fov=0.001, disk=False))
    assert got["impact"][got["hit"] == HOLE].max() < CRITICAL_IMPACT < got["impact"][got["hit"] == SKY].min()
    assert np.ptp(got["impact"]) < 0.1


def bardeen_outline(a):
    """The upper half of the shadow seen edge-on from infinity, in r_s, from the spherical photon orbits."""
    nearest, farthest = (2 + 2 * math.cos(2 / 3 * math.acos(side * a)) for side in (-1, 1))
    r = np.linspace(nearest, farthest, 20001)
    momentum = (r * r * (3 - r) - a * a * (r + 1)) / (a * (r - 1))
    carter = r**3 * (4 * a * a - r * (r - 3) ** 2) / (a * (r - 1)) ** 2
    return -momentum / 2, np.sqrt(np.maximum(carter, 0)) / 2


def test_the_spinning_shadow_has_bardeens_outline(isco):
    view = View(201, 201, 0.998, 100000, 90, fov=math.degrees(7.5 / 100000), disk=False)
    rays = straight_rays(view) * view.distance
    across, up = bardeen_outline(view.spin)
    edge = np.interp(
        np.arctan2(np.abs(rays[..., 2]), -rays[..., 1]), np.arctan2(up, -across), np.hypot(across, up)
    )
    beyond = np.hypot(rays[..., 1], rays[..., 2]) / edge - 1
    firm = np.abs(beyond) > 1e-4
    np.testing.assert_array_equal((traced(isco, view)["hit"] == HOLE)[firm], (beyond < 0)[firm])


@pytest.mark.parametrize("impact", [100, 1000])
def test_a_distant_ray_bends_as_einstein_said(isco, impact):
    yaw = math.degrees(math.asin(impact / 100000))
    got = isco.channels("sky_phi", *View(1, 1, 0, 100000, 90, yaw=yaw, disk=False).flags())
    bending = math.radians(got["sky_phi"].item() % 360 - (180 - yaw))
    assert bending == pytest.approx(
        2 / impact + 15 * math.pi / 16 / impact**2 + 16 / 3 / impact**3, abs=1e-5
    )


def test_a_face_on_disk_has_the_redshift_of_its_clocks(isco):
    got = traced(isco, View(31, 31, 0, 40, 0, fov=35))
    disk = got["hit"] == DISK
    assert disk.sum() > 300
    np.testing.assert_allclose(
        got["redshift"][disk], np.sqrt((1 - 1.5 / got["radius"][disk]) / (1 - 1 / 40)), 1e-5
    )


@pytest.mark.parametrize("yaw, pitch, hit", [(0, 3, HOLE), (12, -1, DISK), (5, 25, SKY)])
def test_one_pixel_is_the_centre_of_a_larger_picture(isco, yaw, pitch, hit):
    view = View(1, 1, 0.9, 20, 75, yaw=yaw, pitch=pitch)
    alone, larger = traced(isco, view), traced(isco, replace(view, width=33, height=19))
    assert alone["hit"].item() == hit
    for name in alone:
        np.testing.assert_array_equal(alone[name].item(), larger[name][9, 16], name)


@pytest.mark.parametrize("name", AWKWARD)
def test_colour_is_finite_from_awkward_cameras(isco, name):
    view = replace(AWKWARD[name], width=65, height=41)
    colour = isco.radiance(*view.flags(), "--env stars --samples 1 --turbulence 1")
    assert np.isfinite(colour).all() and colour.min() >= 0 and colour.max() > 0


@pytest.mark.quick
def test_nothing_but_geometry_touches_the_data(isco):
    view = View(32, 19, 0.9, 20, 75)
    plain = traced(isco, view, "--turbulence 0 --time 0 --samples 1 --interpolate off --fx none")
    dressed = traced(
        isco, view, "--turbulence 1 --time 77 --samples 9 --interpolate on --fx all --exposure 3"
    )
    for name in plain:
        np.testing.assert_array_equal(dressed[name], plain[name], name)


def test_every_channel_is_the_same_alone_as_with_the_others(isco):
    """A channel that needs more of the tracer than its row says would fail this."""
    flags, names = View(32, 19, 0.9, 20, 75).flags(), named_in_help(isco, "channels")[1:]
    for name, values in isco.channels(",".join(names), *flags).items():
        np.testing.assert_allclose(isco.channels(name, *flags)[name], values, 1e-5, 1e-4, err_msg=name)


def test_no_channel_is_left_over_from_the_frame_before(isco):
    flags, names = View(32, 19, 0.9, 20, 75).flags(), ",".join(named_in_help(isco, "channels")[1:])
    isco.run(*flags, f"--frames 2 --sweep time=0:3 --sweep brightness=1:2 --channels {names} -o x.npy")
    for name, values in isco.channels(names, *flags, "--time 3 --brightness 2").items():
        np.testing.assert_array_equal(np.load(isco.folder / f"x_{name}_0001.npy"), values, name)


@pytest.mark.parametrize("spin", [-0.998, 0, 0.998])
def test_the_temperature_rises_truly_from_the_isco(isco, spin):
    edge = isco_radius(spin)
    view = View(600, 600, spin, 1000, 0, fov=0.12 * (edge / 2 + 1), temperature=1e7)
    got = isco.channels("radius,temperature", *view.flags())
    near = (got["radius"] > 1.0001 * edge / 2) & (got["radius"] < 1.003 * edge / 2)
    assert near.sum() > 100
    want = 1e7 * (disk_flux(spin, 2 * got["radius"][near]) / peak_flux(spin)) ** 0.25
    np.testing.assert_allclose(got["temperature"][near], want, 2e-3)


def test_a_disk_without_its_hottest_ring_says_how_hot_it_is(isco):
    flags = "--spin 0 --inner 8 --temperature 6000 --size 256x256 --channels temperature -o x.npy"
    said = float(re.search(r"peaks at (\S+) K", isco.run(flags).stderr.decode())[1])
    assert np.nanmax(np.load(isco.folder / "x_temperature.npy")) == pytest.approx(said, rel=2e-3)
    assert isco.run(flags, "--inner 4").stderr == b""
