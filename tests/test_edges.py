"""Edges and small bright things are smooth in a still and steady in a film."""

import numpy as np
import pytest
import skies
from darkroom import decode
from geodesic import SPHERE, View
from skies import FLAT, LUMINANCE, TINY_SKY

BLACK_BALL = "sphere 0 0 0 1 0 0 0 1 1"
BALL = View(96, 96, 0, 20, 90, fov=9)
BALL_PIXELS = 48 / np.tan(np.radians(4.5)) / np.sqrt(399)


def test_a_moon_against_a_blinding_disk_is_smooth_and_floats_keep_their_energy(isco):
    x, y, z = 20 * skies.toward(10, 0) + (0, 5, 0)
    view = View(96, 96, 0, 1000, 10, yaw=np.degrees(5 / 980), fov=0.08)
    scene = isco.write("a.scene", f"sphere {x} {y} {z} 0.5 chalk")
    flags = scene, *view.flags(), TINY_SKY, "--sky-gain 0 --probes off --turbulence 0 --fx none"
    covered = (
        (isco.channels("hit", *flags, "--size 768x768")["hit"] == SPHERE)
        .reshape(96, 8, 96, 8)
        .mean(axis=(1, 3))
    )
    finished, floats = (
        render(*flags, "--samples 64 --brightness 100")[..., 1] for render in (isco.picture, isco.radiance)
    )
    half, behind = abs(covered - 0.5) < 0.2, isco.radiance(*flags[1:], "--brightness 100")[..., 1]
    assert half.sum() > 40 and finished[covered == 0].min() > 250
    assert 100 < finished[half].min() and finished[half].max() < 245
    np.testing.assert_allclose((floats / behind)[half], 1 - covered[half], atol=0.1)


@pytest.mark.parametrize("view", ["lens", "scene"])
def test_a_sun_behind_a_mirror_puts_no_dots_round_its_rim(isco, view):
    sky = skies.use(isco.folder, skies.sunny(120, 270, 20))
    scene = isco.write("a.scene", "sphere 0 0 0 1 0.9 0.3 0.1 1 0")
    picture = isco.picture(scene, *BALL.flags(), FLAT, sky, f"--fov 30 --sky off --fx none --view {view}")
    away_from_the_sun = picture[48:, :48]
    assert 20 < away_from_the_sun.max() < 200


def test_a_lensed_sun_is_steady_as_the_camera_moves(isco):
    sky = skies.use(isco.folder, skies.sunny(128, 350, 20, ambient=0))
    view = View(320, 180, 0.4, 26, 80, disk=False)
    isco.run(*view.flags(), sky, "--frames 12 --sweep distance=26:25.2 -o f.npy")
    sums = np.array([(np.load(path) @ LUMINANCE).sum() for path in sorted(isco.folder.glob("f_*.npy"))])
    assert len(sums) == 12 and sums.min() > 0 and np.abs(np.diff(np.log(sums))).max() < 0.08


def test_a_defocused_rim_has_no_steps(isco):
    scene = isco.write("a.scene", BLACK_BALL)
    picture = isco.picture(
        scene,
        *BALL.flags(),
        FLAT,
        skies.use(isco.folder, skies.uniform(0.5)),
        "--size 384x384 --tonemap none --fx dof --dof-aperture 4 --dof-focus 10",
    )
    light, away = decode(picture)[..., 1], np.hypot(*(np.indices((384, 384)) - 191.5)) - 4 * BALL_PIXELS
    rings = [light[abs(away - middle) < 0.25] for middle in np.arange(-10, 10, 0.5)]
    assert max(ring.std() for ring in rings) < 0.012
    assert np.abs(np.diff([ring.mean() for ring in rings])).max() < 0.04


@pytest.mark.parametrize("scene", ["--demo planets", "--turbulence 0 --inclination 89.5"])
def test_adaptive_supersampling_is_as_good_as_tracing_every_sample(isco, scene):
    """Brute force, with the same four samples, sets the standard. Both are compared with 32 traced samples."""
    flags = scene, "--size 192x108 --fx none"
    adaptive = isco.picture(*flags, "--samples 4")
    brute_force, truth = (isco.picture(*flags, f"--interpolate off --samples {n}") for n in (4, 32))
    assert (adaptive - truth).std() < 1.05 * (brute_force - truth).std()


def test_the_disk_s_texture_does_not_depend_on_where_the_tiles_fall(isco):
    """This fisheye sees where the opaque disk meets its translucent rim. Two more pixels on each side, at the
    same scale, move the picture across the tiles."""
    flags = TINY_SKY, "--projection fisheye --distance 8 --spin 0.9 --sky off --samples 1 --interpolate off"
    small, large = (
        isco.radiance(*flags, f"--size {side}x{side} --fov {side}")[..., 0] for side in (180, 184)
    )
    near_disk = np.s_[110:170, 50:130]
    assert small[near_disk].min() > 0
    np.testing.assert_allclose(large[2:, 2:][near_disk], small[near_disk], rtol=0.02)


def test_spheres_smaller_than_a_pixel_keep_their_light(isco):
    """Most fall between the pixels' middle rays."""
    places = np.random.default_rng(1).uniform(-4, 4, (400, 2))
    scene = isco.write("a.scene", "\n".join(f"star 0 {y} {z} 0.03 6500" for y, z in places))
    flags = scene, *View(96, 96, 0, 20, 90, fov=26).flags(), FLAT, TINY_SKY, "--sky off --probes off"
    four, many = (isco.radiance(*flags, f"--samples {n}")[..., 1].sum() for n in (4, 64))
    assert four == pytest.approx(many, rel=0.1)


@pytest.mark.parametrize("samples", [4, 11])
def test_samples_taken_in_steps_give_the_same_picture(isco, samples):
    """The export key takes them so."""
    flags = f"--size 96x54 --samples {samples} --export-channels color --export-format npy"
    isco.run(flags, "--keys e --print")
    (exported,) = isco.folder.glob("exports/*/*color.npy")
    np.testing.assert_array_equal(np.load(exported), isco.radiance(flags))


@pytest.mark.parametrize("samples", [1, 4])
def test_the_sky_beside_a_sphere_is_as_it_is_without_it(isco, samples):
    """Its footprint comes from its neighbours' rays, of which some met the sphere."""
    places = np.mgrid[-2:3, -2:3].reshape(2, -1).T * [3, 0.8] + [0, -13]
    scene = isco.write("a.scene", "\n".join(f"sphere -10 {y} {z} 0.3 0 0 0 0 1" for y, z in places))
    flags = f"--size 320x180 --samples {samples} --env studio --disk off --probes off"
    flags += " --distance 40 --inclination 90 --pitch -16 --fov 12"
    with_spheres, without = isco.channels("color,hit", scene, flags), isco.radiance(flags)
    on_sphere = with_spheres["hit"] == SPHERE
    assert on_sphere.mean() > 0.03
    if samples > 1:
        on_sphere = sum(np.roll(on_sphere, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) > 0
    np.testing.assert_allclose(with_spheres["color"][~on_sphere], without[~on_sphere], rtol=0.01)
