"""Series of frames: their names, their shards, and runs that end early."""

import signal
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from harness import HEADLESS, read_png
from interface import PATIENCE_SECONDS, VIEW, files_in, run_on_full_disk, wait_until, write_sky

ENDLESS = "--channels radius --frames 1000000"


@contextmanager
def running(isco, flags, stdout):
    command = isco.command(VIEW, flags)
    with subprocess.Popen(
        command, cwd=isco.folder, env=HEADLESS, stdout=stdout, stderr=subprocess.PIPE
    ) as run:
        try:
            yield run
        finally:
            run.kill()


def test_frames_are_numbered_after_the_channel(isco):
    result = isco.run(VIEW, "--frames 10001 --range 9999:10000 --channels hit,radius -o x.csv")
    assert files_in(isco.folder) == [f"x_{name}_{n}.csv" for name in ("hit", "radius") for n in (10000, 9999)]
    assert result.stdout == result.stderr == b""  # progress is for terminals


def test_sweeps_run_together_and_include_both_ends(isco):
    isco.run(VIEW, "--frames 3 --sweep spin=0.8:-0.2 --sweep fov=30:50 --channels redshift -o x.npy")
    for frame, flags in enumerate(["--spin 0.8 --fov 30", "--spin 0.3 --fov 40", "--spin -0.2 --fov 50"]):
        still = isco.channels("redshift", VIEW, flags)["redshift"]
        np.testing.assert_array_equal(np.load(isco.folder / f"x_redshift_{frame:04}.npy"), still)


@pytest.mark.parametrize("clock, last", [("--time 1 --fps 4", 1.5), ("--sweep time=0:3", 3)])
def test_time_advances_at_the_frame_rate_unless_swept(isco, clock, last):
    view = (VIEW, "--turbulence 1 --speed 5 --env", write_sky(isco.folder / "sky.png"))
    isco.run(*view, clock, "--frames 3 -o x.npy")
    frames = [np.load(isco.folder / f"x_{frame:04}.npy") for frame in range(3)]
    assert np.array_equal(frames[2], isco.radiance(*view, "--time", last))
    assert not np.array_equal(frames[1], frames[2])


@pytest.mark.parametrize("view", ["lens", "scene"])
def test_shards_are_the_bytes_of_the_whole_film(isco, view):
    write_sky(isco.folder / "sky.png")
    film = (
        isco.write("a.scene", "sphere 0 5 3 2 gold\n"),
        VIEW,
        f"--view {view} --env sky.png --size 64x36 --fx motion-blur,auto-exposure,bloom,grain,dither",
        "--frames 5 --sweep azimuth=0:40 --sweep sky-gain=0.1:10 -o -",
    )
    shards = [isco.run(*film, "--range", frames).stdout for frames in ("0:1", "2:2", "3:4")]
    assert b"".join(shards) == isco.run(*film).stdout
    assert shards[1] != isco.run(*film, "--range 2:2 --shutter 0").stdout


@pytest.mark.parametrize("view", ["lens", "scene"])
def test_moving_the_camera_compiles_no_shader(isco, view):
    """Mesa's software Vulkan can specialise a shader on a uniform's value, and so compile it for each frame."""
    write_sky(isco.folder / "sky.png")
    cache = isco.folder / "cache"
    film = (
        isco.write("a.scene", "sphere 0 5 3 2 gold\n"),
        VIEW,
        f"--view {view} --env sky.png --probes off --fx none -o -",
        "--frames 4 --sweep azimuth=10:40 --sweep distance=20:23 --sweep spin=0.1:0.4",
    )

    def compiled_after(frames):
        isco.run(*film, "--range", frames, MESA_SHADER_CACHE_DIR=str(cache))
        return set(cache.glob("*/??/*"))

    first = compiled_after("0:1")
    if not first:
        pytest.skip("the driver is not Mesa's")
    assert len(compiled_after("0:3") - first) == 0


@pytest.mark.quick
def test_the_stream_is_the_files_in_order(isco):
    film = (VIEW, "--frames 12 --sweep inclination=10:80 --env", write_sky(isco.folder / "sky.png"))
    isco.run(*film, "-o x.png")
    pictures = [read_png(isco.folder / f"x_{frame:04}.png").astype(np.uint8) for frame in range(12)]
    assert isco.run(*film, "-o -").stdout == b"".join(b"P6\n32 18\n255\n" + p.tobytes() for p in pictures)


def test_a_closed_pipe_ends_the_film_quietly(isco):
    with running(isco, f"{ENDLESS} -o -", subprocess.PIPE) as run:
        assert run.stdout and run.stdout.read(2) == b"P6"
        run.stdout.close()
        assert run.wait(PATIENCE_SECONDS) == 0
        assert run.stderr and run.stderr.read() == b""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_every_finished_frame_and_nothing_else(isco, number):
    with running(isco, f"{ENDLESS} -o x.npy", subprocess.DEVNULL) as run:
        wait_until((isco.folder / "x_radius_0002.npy").exists, "three frames are written")
        run.send_signal(number)
        assert run.wait(PATIENCE_SECONDS) == -number
    names = files_in(isco.folder)
    assert names == [f"x_radius_{frame:04}.npy" for frame in range(len(names))]
    assert all(np.load(isco.folder / name).shape == (18, 32) for name in names)


def test_a_full_disk_ends_the_film_and_keeps_the_old_file(isco):
    old = isco.write("x_radius_0000.npy", "old")
    result = run_on_full_disk(isco, 1000, VIEW, ENDLESS, "-o x.npy")
    assert (result.returncode, result.stderr) == (1, f"isco: cannot write {old.name}: File too large\n")
    assert files_in(isco.folder) == [old.name] and old.read_text() == "old"


def test_a_full_stdout_is_an_error(isco):
    with open("/dev/full", "wb") as full, running(isco, f"{ENDLESS} -o -", full) as run:
        assert b"No space left" in run.communicate(timeout=PATIENCE_SECONDS)[1]
        assert run.returncode == 1
