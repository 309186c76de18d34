"""The export job: series of frames, shards, motion blur, tiled rendering, and runs that end early."""

import json
import os
import pty
import re
import resource
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import skies
from harness import HEADLESS, read_png
from interface import PATIENCE_SECONDS, VIEW, files_in, run_on_full_disk, wait_until, write_sky
from skies import TINY_SKY

SMALL = TINY_SKY, "--size 64x36 --samples 1"
ENDLESS_FILM = "--channels radius --frames 1000000"
ENDLESS_PICTURE = "--size 800x600 --samples 4096 --interpolate off --quality 10"


@contextmanager
def running(isco, *flags, **options):
    """Starts isco, and waits for its second thread, which handles signals."""
    command = isco.command(VIEW, TINY_SKY, *flags)
    with subprocess.Popen(command, cwd=isco.folder, env=HEADLESS, **options) as run:
        try:
            threads = Path(f"/proc/{run.pid}/task")
            wait_until(lambda: run.poll() is not None or len(list(threads.iterdir())) > 1, "it has started")
            yield run
        finally:
            run.kill()


def frames_in_totals(path):
    return [int(line.split(",")[0]) for line in path.read_text().splitlines()[1:]]


@pytest.mark.either_backend
def test_frames_are_numbered_after_the_channel(isco):
    result = isco.run(VIEW, "--frames 10001 --range 9999:10000 --channels hit,radius -o x.csv")
    assert files_in(isco.folder) == [f"x_{name}_{n}.csv" for name in ("hit", "radius") for n in (10000, 9999)]
    assert result.stdout == result.stderr == b""  # progress is for terminals


@pytest.mark.either_backend
def test_sweeps_run_together_and_include_both_ends(isco):
    isco.run(VIEW, "--frames 3 --sweep spin=0.8:-0.2 --sweep fov=30:50 --channels redshift -o x.npy")
    for frame, flags in enumerate(["--spin 0.8 --fov 30", "--spin 0.3 --fov 40", "--spin -0.2 --fov 50"]):
        still = isco.channels("redshift", VIEW, flags)["redshift"]
        np.testing.assert_array_equal(np.load(isco.folder / f"x_redshift_{frame:04}.npy"), still)


@pytest.mark.parametrize("clock, last", [("--time 1 --fps 4", 1.5), ("--sweep time=0:3", 3)])
@pytest.mark.either_backend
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


def test_moving_the_camera_compiles_no_shader(isco):
    """Lavapipe can specialise a shader on a uniform's value, and so compile it for each frame."""
    if "vk" not in isco.flags:
        pytest.skip("only software Vulkan does that")
    write_sky(isco.folder / "sky.png")
    cache = isco.folder / "cache"
    film = (
        VIEW,
        "--env sky.png --probes off --fx none -o -",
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


def test_sixteen_bits_are_the_same_picture_in_finer_steps(isco):
    header, deep = b"P6\n64 36\n65535\n", isco.run(*SMALL, "--fx bloom --depth 16 -o -").stdout
    levels = np.frombuffer(deep[len(header) :], ">u2").reshape(36, 64, 3)
    assert deep.startswith(header) and len(np.unique(levels)) > 1000
    np.testing.assert_allclose(levels / 257, isco.picture(*SMALL, "--fx bloom"), atol=0.51)


@pytest.mark.parametrize("motion", ["--sweep azimuth=-10:10", "--observer orbit --coast on --speed 1000"])
def test_the_quick_blur_follows_the_lens_as_subframes_do(isco, motion):
    sky = skies.use(
        isco.folder, np.random.default_rng(1).uniform(0.01, 1, (128, 256, 1)).repeat(3, axis=2) ** 4
    )

    def frame(flags):
        isco.run(
            sky,
            "--size 160x90 --fov 60 --disk off --samples 1 --frames 3 --range 1:1",
            motion,
            flags,
            "-o f.png",
        )
        return read_png(isco.folder / "f_0001.png")

    sharp, quick, true = map(frame, ("--fx none", "--fx motion-blur", "--fx motion-blur --subframes 24"))
    assert np.abs(quick - true).mean() < 0.35 * np.abs(sharp - true).mean()


@pytest.mark.either_backend
def test_subframes_blur_the_turning_disk(isco):
    flags = *SMALL, "--size 160x90 --inclination 10 --speed 1000 --fx motion-blur --sky off"
    sharp, blurred = (isco.picture(*flags, f"--subframes {count}") for count in (1, 8))
    assert np.abs(np.diff(blurred, 2, axis=0)).mean() < 0.8 * np.abs(np.diff(sharp, 2, axis=0)).mean()


@pytest.mark.either_backend
def test_compare_and_the_export_key_blur_as_a_file_does(isco):
    flags = *SMALL, "--fx motion-blur --subframes 3 --speed 1000"
    blurred = isco.picture(*flags)
    assert abs(blurred - isco.picture(*flags, "--fx none")).max() > 5
    isco.run(*flags, "-o a.png")
    isco.run(*flags, "--compare a.png --tolerance 0 --export-channels color --keys e")
    (exported,) = isco.folder.glob("exports/*/isco_color.png")
    np.testing.assert_array_equal(read_png(exported), blurred)


@pytest.mark.parametrize(
    "flags",
    [
        "--demo planets --fx all --fx -dof",
        "--demo planets --view scene --grid on --fx dof",
        "--channels radius --colorbar on --projection fisheye",
    ],
)
def test_a_tiled_picture_matches_the_whole_one(isco, flags):
    pictures = []
    for band in 0, 32:
        isco.run(*SMALL, "--size 160x90", flags, f"--band {band} -o b{band}.png")
        pictures += [read_png(path) for path in isco.folder.glob(f"b{band}*.png")]
    assert pictures[0].std() > 5 and np.abs(pictures[0] - pictures[1]).mean() < 0.1


@pytest.mark.either_backend
def test_a_tiled_heat_map_with_a_beam_matches_the_whole_one(isco):
    flags = "--flow on --field 200 --beam 40 --size 64x50 --samples 1 --channels flux"
    for band in 0, 16:
        isco.run(flags, f"--band {band} -o b{band}.png")
    whole, tiled = (read_png(isco.folder / f"b{band}_flux.png") for band in (0, 16))
    assert whole.std() > 5 and np.abs(whole - tiled).max() <= 1


@pytest.mark.parametrize("flags", ["--channels radius -o -", "--quality 2 --totals -"])
@pytest.mark.either_backend
def test_a_closed_pipe_ends_a_run_quietly_if_it_has_no_other_output(isco, flags):
    with running(isco, flags, "--frames 1000000", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.read(2) in (b"P6", b"fr")
        run.stdout.close()
        assert run.wait(PATIENCE_SECONDS) == 0
        assert run.stderr.read() == b""


@pytest.mark.parametrize("flags", ["--totals - -o x.npy", "-o - --totals t.csv"])
@pytest.mark.either_backend
def test_files_are_still_written_after_the_pipe_has_closed(isco, flags):
    reader, writer = os.pipe()
    os.close(reader)
    with running(isco, flags, "--quality 2 --channels radius --frames 9", stdout=writer) as run:
        assert run.wait(PATIENCE_SECONDS) == 0
    os.close(writer)
    if "t.csv" in flags:
        assert frames_in_totals(isco.folder / "t.csv") == list(range(9))
    else:
        assert len(files_in(isco.folder)) == 9


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_keeps_exactly_the_finished_frames_and_their_totals(isco, number):
    with running(isco, ENDLESS_FILM, "--quality 2 -o x.npy --totals t.csv") as run:
        wait_until((isco.folder / "x_radius_0002.npy").exists, "three frames are written")
        run.send_signal(number)
        assert run.wait(PATIENCE_SECONDS) == -number
    totals, *frames = files_in(isco.folder)
    assert frames == [f"x_radius_{frame:04}.npy" for frame in frames_in_totals(isco.folder / totals)]
    assert frames[-1] == f"x_radius_{len(frames) - 1:04}.npy"
    assert all(np.load(isco.folder / name).shape == (18, 32) for name in frames)


@pytest.mark.either_backend
def test_a_failure_keeps_exactly_the_finished_frames_and_their_totals(isco):
    (isco.folder / "x_radius_0002.npy").mkdir()
    assert "0002" in isco.error(VIEW, ENDLESS_FILM, "--quality 2 -o x.npy --totals t.csv", status=1)
    assert frames_in_totals(isco.folder / "t.csv") == [0, 1]
    assert files_in(isco.folder) == ["t.csv", *(f"x_radius_000{frame}.npy" for frame in range(3))]


@pytest.mark.either_backend
def test_a_full_disk_ends_the_film_and_keeps_the_old_file(isco):
    old = isco.write("x_radius_0000.npy", "old")
    result = run_on_full_disk(isco, 1000, VIEW, ENDLESS_FILM, "-o x.npy")
    assert (result.returncode, result.stderr) == (1, f"isco: cannot write {old.name}: File too large\n")
    assert files_in(isco.folder) == [old.name] and old.read_text() == "old"


@pytest.mark.either_backend
def test_a_full_stdout_is_an_error(isco):
    with open("/dev/full", "wb") as full:
        with running(isco, ENDLESS_FILM, "-o -", stdout=full, stderr=subprocess.PIPE) as run:
            assert b"No space left" in run.communicate(timeout=PATIENCE_SECONDS)[1]
            assert run.returncode == 1


@pytest.mark.parametrize(
    "action, number",
    [
        ("-o x.png", signal.SIGINT),
        ("-o x.png", signal.SIGHUP),
        ("--bench 1000000", signal.SIGTERM),
        ("--profile pipe", signal.SIGINT),
        ("--print pipe", signal.SIGHUP),
    ],
)
def test_a_signal_ends_any_action_and_the_trace_is_written(isco, action, number):
    os.mkfifo(isco.folder / "pipe")
    with running(isco, ENDLESS_PICTURE, action, "--trace t.json") as run:
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.3)
        run.send_signal(number)
        assert run.wait(PATIENCE_SECONDS) == -number
    assert files_in(isco.folder) == ["pipe", "t.json"]
    assert json.loads((isco.folder / "t.json").read_text())["traceEvents"]


@pytest.mark.either_backend
def test_a_trace_to_a_pipe_that_nobody_reads_does_not_delay_the_exit(isco):
    os.mkfifo(isco.folder / "pipe")
    with running(isco, ENDLESS_PICTURE, "-o x.png --trace pipe") as run:
        run.terminate()
        assert run.wait(PATIENCE_SECONDS) == -signal.SIGTERM


@pytest.mark.either_backend
def test_nohup_is_obeyed(isco):
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)}
    with running(isco, "-o x.png", **ignoring) as run:
        run.send_signal(signal.SIGHUP)
        assert run.wait(PATIENCE_SECONDS) == 0


@pytest.mark.either_backend
def test_an_interrupted_export_leaves_no_folder(isco):
    with running(isco, ENDLESS_PICTURE, "--print --keys e") as run:
        wait_until(lambda: list(isco.folder.glob("exports/*/isco.scene")), "the export has begun")
        run.send_signal(signal.SIGINT)
        assert run.wait(PATIENCE_SECONDS) == -signal.SIGINT
    assert files_in(isco.folder / "exports") == []


@pytest.mark.either_backend
def test_showing_progress_on_a_terminal_does_not_change_the_picture(isco):
    screen, terminal = pty.openpty()
    with running(isco, "--samples 40 -o shown.png", stderr=terminal) as run:
        assert run.wait(PATIENCE_SECONDS) == 0
    percents = list(map(int, re.findall(rb"\r(\d+)%, \d+:\d\d left", os.read(screen, 4096))))
    assert len(percents) > 2 and percents == sorted(percents) and percents[-1] == 100
    isco.run(VIEW, TINY_SKY, "--samples 40 -o quiet.png")
    assert (isco.folder / "shown.png").read_bytes() == (isco.folder / "quiet.png").read_bytes()


@pytest.mark.no_gpu
def test_a_thread_that_cannot_start_gives_a_one_line_error(isco):
    def limit():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, 1 << 30))  # which is each new thread's size
        resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29))

    result = subprocess.run(isco.command("-o x.png"), preexec_fn=limit, capture_output=True, text=True)
    assert result.returncode == 1 and re.fullmatch("isco: cannot start a thread.*\n", result.stderr)
