"""--rays, which writes each pixel's light path as CSV."""

import io

import geodesic
import numpy as np
import pytest
from geodesic import DISK, HOLE, SKY, SPHERE
from pytest import approx

BALL = "sphere -5 3 1 2.5 chalk"


def trace_paths(isco, *flags):
    """The rows of each pixel's path, keyed by (row, column)."""
    text = isco.run(*flags, "--rays -").stdout.decode()
    assert text.startswith("col,row,t,r,theta,phi,x,y,z\n")
    rows = np.genfromtxt(io.StringIO(text), delimiter=",", names=True)
    pixels = sorted(set(zip(rows["row"].astype(int), rows["col"].astype(int))))
    return {(row, col): rows[(rows["row"] == row) & (rows["col"] == col)] for row, col in pixels}


def position(points):
    return np.array([points["x"], points["y"], points["z"]])


@pytest.mark.parametrize(
    "spin, distance, more",
    [
        (0.9, 15, "--fov 50"),
        (-0.998, 4, "--observer rain --projection equirect"),
        (0.3, 1e4, "--fov 0.07 --inclination 30"),
        (0.998, 6, "--observer orbit --fov 100"),
    ],
)
def test_each_path_ends_where_the_channels_say(isco, spin, distance, more):
    flags = (f"--size 15x10 --spin {spin} --distance {distance}", more, isco.write("a.scene", BALL))
    channels, paths = isco.channels("hit,radius,disk_phi,delay", *flags), trace_paths(isco, *flags)
    assert len(paths) == 150 and {SKY, HOLE, DISK} <= set(channels["hit"].flat)
    for pixel, path in paths.items():
        hit, radius, phi, delay = (channel[pixel] for channel in channels.values())
        end = path[-1]
        assert (path[0]["t"], path[0]["r"]) == approx((0, distance)) and (np.diff(path["t"]) <= 0).all()
        if hit == DISK:
            assert (end["r"], end["theta"], end["phi"]) == approx((radius, 90, phi), rel=1e-5, abs=1e-3)
            assert -end["t"] - distance == approx(delay, rel=1e-4, abs=1e-3)
        elif hit == SPHERE:
            assert np.linalg.norm(position(end) - [-5, 3, 1]) == approx(2.5, rel=1e-4)
        else:
            last_radius = 2 * max(distance, 10) if hit == SKY else 1.005 * geodesic.horizon_radius(spin) / 2
            assert end["r"] == approx(last_radius, rel=1e-4)


def test_every_point_is_on_the_geodesic(isco):
    view = geodesic.View(3, 2, spin=0.9, distance=12, inclination=70, fov=45, disk=False)
    photons = geodesic.arriving_photons(view, geodesic.pixel_directions(view))
    for index, path in enumerate(trace_paths(isco, *view.flags()).values()):
        state = photons[:, [index]]
        for point in path[path["r"] > 1.5][1:]:
            for _ in range(3):  # Newton's method, to the point's time
                rate = geodesic.hamilton(view.spin, state)
                step = (state[geodesic.TIME] - 2 * point["t"]) / rate[geodesic.TIME]
                state = geodesic.step_back(view.spin, state, rate, step)[0]
            assert position(point) == approx(
                (state[geodesic.R] * state[geodesic.N])[:, 0] / 2, abs=1e-4 * point["r"]
            )


def test_paths_are_straight_in_flat_space(isco):
    """Only the 12 pixels inside the fisheye's circle have a path."""
    paths = trace_paths(isco, "--hole off --size 6x4 --projection fisheye --fov 180")
    assert len(paths) == 12
    for path in paths.values():
        assert np.linalg.norm(position(path).T - position(path[0]), axis=1) == approx(-path["t"], abs=1e-4)
        assert path[-1]["r"] == approx(52)


@pytest.mark.either_backend
def test_a_series_has_a_file_for_each_frame(isco):
    isco.run("--size 2x1 --yaw 180 --frames 2 --sweep distance=0.8:20 --observer rain --rays paths.csv")
    inside, outside = (
        np.genfromtxt(isco.folder / f"paths_000{n}.csv", delimiter=",", names=True) for n in (0, 1)
    )
    assert inside["r"][0] == approx(0.8) and np.isfinite(position(inside)).all() and np.isnan(inside["t"][1])
    assert outside["r"][0] == approx(20) and np.isfinite(outside["t"]).all()


@pytest.mark.no_gpu
@pytest.mark.parametrize(
    "flags, cause",
    [
        ("--rays -", "65536"),
        ("--size 2x2 --rays a.npy", "only CSV"),
        ("--size 2x2 --rays - --print", "stdout"),
    ],
)
def test_a_bad_request_is_refused_with_the_reason(isco, flags, cause):
    assert cause in isco.error(flags, status=2)
