"""Interpolating colour's rays on a lattice changes nothing that can be seen."""

import numpy as np
import pytest
from geodesic import DISK, SKY, SPHERE, View
from skies import TINY_SKY, toward

LONGEST_ARC = 30  # on an Einstein ring a point is drawn out without limit, and has no place along the arc
SPECKS = tuple((x, y, z, 0.06) for x, y, z in np.random.default_rng(1).uniform(-9, 9, (60, 3)))
VIEWS = {
    "classic": View(480, 270, 0.9, 24, 82, fov=30),
    "still": View(480, 270, 0, 15, 60, fov=50),
    "face-on": View(333, 333, 0.998, 20, 0),
    "bare": View(480, 270, 0.998, 12, 90, fov=60, disk=False),
    "close": View(480, 270, 0.998, 1.2, 80, yaw=-60, fov=140),
    "wide": View(480, 270, -0.9, 8, 70, fov=170),
    "far": View(480, 270, 0.9, 100000, 75, fov=0.01),
    "photon-ring": View(480, 270, 0.9, 30, 70, yaw=6, fov=2),
    "thin-ring": View(480, 270, 0.5, 30, 55, inner=7, outer=7.03),
    "thin-disk": View(480, 270, 0.9, 40, 89.7, pitch=0.1),
    "small-hole": View(480, 270, 0.9, 1500, 70, yaw=3.3, pitch=1.7),
    "small-spheres": View(480, 270, 0.9, 25, 75, spheres=SPECKS),
    "thin-einstein-ring": View(480, 270, 0, 20, 90, disk=False, spheres=((-8, 0, 0.01, 0.04),)),
}


def rays(isco, view, *flags):
    scene = isco.write("view.scene", view.scene())
    return isco.radiance(
        scene,
        *view.flags(),
        TINY_SKY,
        "--hole on --view lens --samples 1 --probes off --inspect rays",
        *flags,
    )


def rate_down(ends):
    """The change from row to row, on the side where it is less: the other may be across an edge."""
    steps = np.diff(ends, axis=0)
    before, after = np.concatenate([steps[:1], steps]), np.concatenate([steps, steps[-1:]])
    return np.where(
        (before**2).sum(axis=2, keepdims=True) < (after**2).sum(axis=2, keepdims=True), before, after
    )


def errors_in_pixels(got, exact, hit):
    """How far the picture would have to move to make up each error."""
    keep = np.dstack([np.ones_like(hit), np.ones_like(hit), hit != DISK])
    got, exact = got * keep, exact * keep
    rates = np.stack([rate_down(exact), rate_down(exact.swapaxes(0, 1)).swapaxes(0, 1)], axis=-1)
    axes, stretches, _ = np.linalg.svd(rates)
    longest, shortest = stretches[..., 0], np.maximum(stretches[..., 1], stretches[..., 0] / LONGEST_ARC)
    moves = np.einsum("...ij,...i->...j", axes, got - exact) / (
        np.dstack([longest, shortest, longest]) + 1e-9
    )
    return np.linalg.norm(moves, axis=2)


@pytest.mark.parametrize("name", VIEWS)
def test_every_ray_ends_within_a_tenth_of_a_pixel(isco, name):
    view = VIEWS[name]
    got, exact = rays(isco, view, "--interpolate on"), rays(isco, view, "--interpolate off")
    hit = isco.channels("hit", "view.scene", *view.flags())["hit"]
    assert (hit == (SPHERE if view.spheres else DISK if view.disk else SKY)).any()
    errors = errors_in_pixels(got, exact, hit)
    assert errors.max() < 0.1, f"{(errors >= 0.1).sum()} pixels, first at {np.argwhere(errors >= 0.1)[0]}"


@pytest.mark.quick
def test_colours_rays_are_the_data_channels_rays(isco):
    view = View(96, 54, 0.9, 24, 80)
    ends = rays(isco, view, "--interpolate off")
    data = isco.channels("hit,radius,delay,sky_theta,sky_phi", *view.flags())
    disk, sky = data["hit"] == DISK, data["hit"] == SKY
    np.testing.assert_allclose(np.hypot(ends[..., 0], ends[..., 1])[disk], data["radius"][disk], 1e-4)
    np.testing.assert_allclose(ends[..., 2][disk], data["delay"][disk], atol=0.01)
    np.testing.assert_allclose(ends[sky], toward(data["sky_theta"], data["sky_phi"])[sky], atol=1e-4)


def test_most_cells_are_interpolated_unless_it_is_off(isco):
    def traced_share(switch):
        cells = rays(isco, View(960, 540, 0.9, 24, 82, fov=30), "--inspect cells --interpolate", switch)
        return float((cells.argmax(axis=2) == 0).mean())

    assert 0.01 < traced_share("on") < 0.3
    assert traced_share("off") == 1


def test_a_picture_of_several_bands_has_no_seam(isco):
    """The first band ends at row 15880. Every 31st pixel looks where one of a smaller picture's does."""
    tall, small = View(17 * 31, 525 * 31, 0.9, 24, 70), View(17, 525, 0.9, 24, 70)
    assert tall.width * tall.height > 8.5e6
    got = rays(isco, tall, "--interpolate on")
    np.testing.assert_allclose(
        got[15::31, 15::31], rays(isco, small, "--interpolate off"), atol=5e-3, rtol=1e-3
    )
    assert np.abs(np.diff(got[15700:], 2, axis=0)).max() < 1e-5


def test_a_photon_ring_thinner_than_a_pixel_is_whole_and_as_bright_as_the_truth(isco):
    """The truth is 16 x 16 exact rays a pixel, under a tent. Pixels that see another image are not counted."""
    view, flags = View(96, 96, 0, 1000, 10, fov=0.34), (TINY_SKY, "--sky off --turbulence 0")
    fine = isco.channels(
        "color,order", *view.flags(), *flags, "--size 1536x1536 --samples 1 --interpolate off"
    )
    order = fine["order"].reshape(96, 16, 96, 16)
    on_ring = (order >= 2).any(axis=(1, 3)) & ~(order < 2).any(axis=(1, 3))
    tent = np.maximum(1 - np.abs(np.arange(96)[:, None] + 0.5 - (np.arange(1536) + 0.5) / 16), 0) / 16
    truth = (tent @ np.where(fine["order"] >= 2, fine["color"][..., 1], 0) @ tent.T)[on_ring]
    refined, dotted = (
        isco.radiance(*view.flags(), *flags, f"--samples {n}")[..., 1][on_ring] for n in (4, 3)
    )
    assert on_ring.sum() > 200
    assert refined.sum() == pytest.approx(truth.sum(), rel=0.05)
    assert (refined - truth).std() < 0.4 * (dotted - truth).std()
