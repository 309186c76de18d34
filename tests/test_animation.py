"""Keyframes, tables, loops, true motion blur, deep output and pictures in bands."""

import re

import numpy as np
import pytest
import skies
from astropy.io import fits
from harness import read_png
from interface import printed, settings_in
from skies import TINY_SKY

SMALL = TINY_SKY, "--size 64x36 --samples 1"
FILM = """fps 2
at 0 distance 100 yaw 0 exposure=1  # far
AT 1, distance 10, yaw 10
at 2 yaw 10 disk off fx +fog
at 3 yaw 40
"""


def series(isco, names, *flags):
    """Each setting's value in every frame."""
    isco.run(*flags, "--size 2x2 --channels hit -o f.fits")
    headers = [fits.getheader(path) for path in sorted(isco.folder.glob("f_hit_*.fits"))]
    return [[header[name] for header in headers] for name in names.split()]


@pytest.mark.either_backend
def test_settings_follow_their_keyframes(isco):
    distance, yaw, exposure, disk = series(
        isco, "distance yaw exposure disk", isco.write("a.scene", FILM), "--frames auto"
    )
    np.testing.assert_allclose(distance, [100, 1000**0.5, 10, 10, 10, 10, 10])
    np.testing.assert_allclose(yaw, [0, 6.875, 10, 10, 10, 19.375, 40])
    assert exposure == [1] * 7 and disk == ["on"] * 4 + ["off"] * 3


@pytest.mark.either_backend
def test_a_flag_or_a_sweep_wins_over_keyframes(isco):
    flags = isco.write("a.scene", FILM), "--frames 3 --yaw 5 --sweep distance=4:400:log"
    assert series(isco, "distance yaw", *flags) == [[4, 40, 400], [5, 5, 5]]


def test_a_still_a_frame_a_shard_and_the_window_agree(isco):
    flags = isco.write("a.scene", FILM), *SMALL, "--fx motion-blur,bloom --coast on"
    isco.run(*flags, "--frames 3 -o all.png")
    isco.run(*flags, "--frames 3 --range 2:2 -o one.png")
    assert (isco.folder / "all_0002.png").read_bytes() == (isco.folder / "one_0002.png").read_bytes()
    flags = *flags, "--fx bloom"
    isco.run(*flags, "--frames 3 -o all.png")
    isco.run(*flags, "--keys", "] p", "--print")
    (screenshot,) = isco.folder.glob("exports/*.png")
    for picture in isco.picture(*flags, "--time 1"), read_png(screenshot):
        np.testing.assert_array_equal(picture, read_png(isco.folder / "all_0002.png"))


@pytest.mark.no_gpu
def test_keyframes_are_printed_and_saved_whole(isco):
    text = FILM + 'at 4 env "my sky.hdr" glow auto\n'
    scene = printed(isco, isco.write("a.scene", text))
    assert len(re.findall("(?m)^at ", scene)) == 5 and printed(isco, isco.write("b.scene", scene)) == scene
    isco.run("a.scene", "--yaw 3 --keys", "] ctrl+k ctrl+s", "--print")
    assert text.replace("AT 1, distance 10, yaw 10\n", "") in (isco.folder / "a.scene").read_text()


@pytest.mark.parametrize("value", ["""'say "hi there"'""", r'"a \" b \\"', '"it\'s #1 = me,"'])
@pytest.mark.no_gpu
def test_a_keyframed_caption_is_printed_as_it_can_be_read(isco, value):
    scene = printed(isco, isco.write("a.scene", f"at 0 caption {value} fov 20\n"))
    assert "fov 20" in scene and printed(isco, isco.write("b.scene", scene)) == scene


@pytest.mark.parametrize("start, key", [(175, "d"), (-175, "a"), (535, "d")])
@pytest.mark.no_gpu
def test_a_keyframed_orbit_goes_on_past_half_a_turn(isco, start, key):
    def turn_from(azimuth):
        scene = printed(isco, f"--azimuth {azimuth} --keys", f"K {key} {key} {key} K")
        before, after = map(float, re.findall(r"(?m)^at .* azimuth (\S+)", scene))
        return after - before

    assert abs(turn_from(0)) > 5 and turn_from(start) == pytest.approx(turn_from(0))


@pytest.mark.either_backend
def test_a_flag_wins_over_a_tables_preset(isco):
    isco.write("t.csv", f"preset\n{settings_in(printed(isco))['preset']}\n")
    assert series(isco, "exposure", "--table t.csv --exposure 2") == [[2]]


@pytest.mark.either_backend
def test_compare_and_the_export_key_blur_as_a_file_does(isco):
    flags = *SMALL, "--fx motion-blur --subframes 3 --speed 1000"
    blurred = isco.picture(*flags)
    assert abs(blurred - isco.picture(*flags, "--fx none")).max() > 5
    isco.run(*flags, "-o a.png")
    isco.run(*flags, "--compare a.png --tolerance 0 --export-channels color --keys e")
    (exported,) = isco.folder.glob("exports/*/isco_color.png")
    np.testing.assert_array_equal(read_png(exported), blurred)


@pytest.mark.parametrize("line", ["at 1 fov", "at x fov 3", "at 1 fob 3", "at 1 spin 2", "at 1 size 4x4"])
@pytest.mark.no_gpu
def test_a_bad_keyframe_is_refused_with_its_line(isco, line):
    assert "a.scene:2: at" in isco.error(isco.write("a.scene", f"\n{line}\n"), "--print", status=1)


@pytest.mark.parametrize(
    "text",
    [
        "spin,sky_gain,show\n0.5,2,temperature\n-0.25,,color\n",
        '\ufeff# my spin runs\r\n"Spin";Sky-Gain;show;\r\n0,5;2;temperature;\r\n-0,25;;color;\r\n;;;\r\n',
    ],
)
@pytest.mark.either_backend
def test_a_table_gives_a_frame_for_each_row(isco, text):
    isco.write("t.csv", text)
    assert series(isco, "spin sky-gain", "--table t.csv --sky-gain 3") == [[0.5, -0.25], [2, 3]]


@pytest.mark.parametrize(
    "flags, status, words",
    [
        ("--table t.csv", 1, "t.csv:3: spin"),
        ("--table t.csv --frames 2", 2, "--frames"),
        ("--frames auto", 2, "no keyframes"),
        ("--frames 2 --sweep yaw=0:1:log", 2, "logarithm"),
    ],
)
@pytest.mark.no_gpu
def test_a_bad_series_is_refused(isco, flags, status, words):
    isco.write("t.csv", "spin\n0.5\n3\n")
    assert words in isco.error(flags, "-o x.png", status=status)


@pytest.mark.either_backend
def test_the_disk_loops(isco):
    start, late, again = (
        isco.radiance(*SMALL, f"--size 160x90 --loop 30 --time {time}") for time in (0, 29.999, 90)
    )
    np.testing.assert_array_equal(again, start)
    change = np.abs(isco.radiance(*SMALL, "--size 160x90 --loop 30 --time 15") - start).mean()
    assert np.abs(late - start).mean() < 0.01 * change


def test_sixteen_bits_are_the_same_picture_in_finer_steps(isco):
    header, deep = b"P6\n64 36\n65535\n", isco.run(*SMALL, "--fx bloom --depth 16 -o -").stdout
    levels = np.frombuffer(deep[len(header) :], ">u2").reshape(36, 64, 3)
    assert deep.startswith(header) and len(np.unique(levels)) > 1000
    np.testing.assert_allclose(levels / 257, isco.picture(*SMALL, "--fx bloom"), atol=0.51)


@pytest.mark.parametrize("motion", ["--sweep azimuth=-10:10", "--observer orbit --coast on --speed 1000"])
def test_the_quick_blur_follows_the_lens_as_true_moments_do(isco, motion):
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


def test_subframes_blur_the_turning_disk(isco):
    flags = *SMALL, "--size 160x90 --inclination 10 --speed 1000 --fx motion-blur --sky off"
    sharp, blurred = (isco.picture(*flags, f"--subframes {count}") for count in (1, 8))
    assert np.abs(np.diff(blurred, 2, axis=0)).mean() < 0.8 * np.abs(np.diff(sharp, 2, axis=0)).mean()


@pytest.mark.parametrize(
    "flags",
    [
        "--demo planets --fx all --fx -dof",
        "--demo planets --view scene --grid on --fx dof",
        "--channels radius --colorbar on --projection fisheye",
    ],
)
def test_a_picture_in_bands_is_the_whole_picture(isco, flags):
    pictures = []
    for band in 0, 32:
        isco.run(*SMALL, "--size 160x90", flags, f"--band {band} -o b{band}.png")
        pictures += [read_png(path) for path in isco.folder.glob(f"b{band}*.png")]
    assert pictures[0].std() > 5 and np.abs(pictures[0] - pictures[1]).mean() < 0.1


@pytest.mark.either_backend
def test_the_least_number_is_a_time_like_any_other(isco):
    assert series(isco, "time", "--frames 1 --time 1e-310") == [[pytest.approx(0)]]
