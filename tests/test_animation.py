"""Keyframes and the simulation's clock: interpolation, presets, the integral of speed, and older formats."""

import io
import re

import numpy as np
import pytest
from harness import read_png
from interface import printed, settings_in
from skies import TINY_SKY
from test_tables import frame_settings, totals

pytestmark = pytest.mark.either_backend

SMALL = TINY_SKY, "--size 64x36 --samples 1"
FILM = """fps 2
at 0 distance 100 yaw 0 exposure=1  # far
AT 1, distance 10, yaw 10
at 2 yaw 10 disk off fx +fog
at 3 yaw 40
"""
SECONDS_PER_RS = 2953.250077 / 299792458  # for one solar mass
FALL = "spin 0\nobserver rain\ncoast on\ndistance 30\nfps 1\n"


def clocks(isco, *flags):
    """Each frame's simulation time, in r_s/c."""
    return totals(isco, *flags, "--mass 1")["seconds"] / SECONDS_PER_RS


def camera_radii(isco, *flags):
    """Each frame's camera distance: the first point of a light path."""
    isco.run(*flags, "--size 1x1 --rays r.csv")
    paths = sorted(isco.folder.glob("r_*.csv"))
    return [np.loadtxt(io.StringIO(path.read_text()), delimiter=",", skiprows=1)[0, 3] for path in paths]


def rain_radius(proper_time):
    """Radial free fall from rest at infinity in the Schwarzschild metric, from 30 r_s."""
    return (30**1.5 - 1.5 * np.asarray(proper_time)) ** (2 / 3)


def test_settings_follow_their_keyframes(isco):
    scene = isco.write("a.scene", FILM)
    distance, yaw, exposure, disk = frame_settings(isco, "distance yaw exposure disk", scene, "--frames auto")
    np.testing.assert_allclose(distance, [100, 1000**0.5, 10, 10, 10, 10, 10])
    np.testing.assert_allclose(yaw, [0, 6.875, 10, 10, 10, 19.375, 40])
    assert exposure == [1] * 7 and disk == ["auto"] * 4 + ["off"] * 3


def test_a_flag_or_a_sweep_overrides_keyframes(isco):
    flags = isco.write("a.scene", FILM), "--frames 3 --yaw 5 --sweep distance=4:400:log"
    assert frame_settings(isco, "distance yaw", *flags) == [[4, 40, 400], [5, 5, 5]]


def test_relative_lists_accumulate_until_a_preset_resets_them(isco):
    text = "fps 1\nat 1 fx +fog\nat 2 fx -bloom\nat 3 preset subtle\nat 4 fx +dof\nat 5 fx grain\n"
    (effects,) = frame_settings(isco, "fx", isco.write("a.scene", text), "--frames auto")
    assert effects == "bloom,dither bloom,fog,dither fog,dither bloom,dither bloom,dof,dither grain".split()


@pytest.mark.parametrize(
    "clock, flags, times",
    [("time 2", [], range(4)), ("time 99", [], range(4)), ("time 2", ["--time 1"], range(1, 4))],
)
def test_frames_auto_covers_the_whole_film_unless_a_flag_sets_its_start(isco, clock, flags, times):
    scene = isco.write("a.scene", f"{clock}\nfps 1\nat 0 yaw 0\nat 3 yaw 9\n")
    assert frame_settings(isco, "time", scene, "--frames auto", *flags) == [list(times)]


def test_frames_auto_counts_keyframes_that_keys_have_added(isco):
    assert frame_settings(isco, "time", "--fps 1 --frames auto --keys", "K K K") == [[0, 1, 2, 3, 4]]


@pytest.mark.parametrize(
    "keys, integral",
    [
        ("at 0 speed 10\nat 4 speed 0", lambda t: np.where(t < 4, 10 * t - 1.25 * t**2, 20)),
        ("at 0 speed 1\nat 5 speed 32", lambda t: (2**t - 1) / np.log(2)),  # a scale is logarithmic
        ("at 2 speed 3", lambda t: 3 * t),
        ("at -5 speed 0\nat 5 speed 10", lambda t: 5 * t + t**2 / 2),
    ],
)
def test_the_clock_is_the_integral_of_keyframed_speed(isco, keys, integral):
    scene = isco.write("a.scene", f"fps 1\n{keys}\n")
    np.testing.assert_allclose(clocks(isco, scene, "--frames 6"), integral(np.arange(6.0)), rtol=1e-9)


@pytest.mark.parametrize(
    "flags, expected",
    [
        ("--frames 3 --sweep time=0:4 --sweep speed=10:0", [0, 15, 20]),
        ("--frames 3 --range 2:2 --sweep time=0:4 --sweep speed=10:0", [20]),
        ("--frames 3 --sweep time=0:2 --sweep speed=1:4:log", np.array([0, 1, 3]) / np.log(2)),
        ("--table speeds.csv --sweep time=0:2", [0, 3, 4]),
        ("--table models.csv", [6, 2, 6]),  # rows with their own times are independent
    ],
)
def test_the_clock_is_the_integral_of_swept_or_tabulated_speed(isco, flags, expected):
    isco.write("speeds.csv", "speed\n4\n2\n0\n")
    isco.write("models.csv", "time,speed\n2,3\n2,1\n2,3\n")
    np.testing.assert_allclose(clocks(isco, flags), expected, rtol=1e-9)


def test_a_camera_that_is_slowed_down_goes_on_falling(isco):
    scene = isco.write("a.scene", FALL + "at 0 speed 10\nat 10 speed 0\n")
    t = np.arange(11)
    np.testing.assert_allclose(
        camera_radii(isco, scene, "--frames auto"), rain_radius(10 * t - t**2 / 2), 1e-5
    )


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_scene_with_keyframed_speed_plays_as_it_did_even_when_saved_again(isco, version):
    scene = isco.write("a.scene", f"# isco scene, format {version}\n{FALL}at 0 speed 10\nat 10 speed 0\n")
    t = np.arange(11)
    expected = rain_radius(t * (10 - t))  # time times speed, so the camera climbs back out
    np.testing.assert_allclose(camera_radii(isco, scene, "--frames auto"), expected, 1e-5)
    reprinted = isco.write("b.scene", printed(isco, scene, "--keys ctrl+s"))
    for saved in scene, reprinted:
        assert saved.read_text().startswith("# isco scene, format 3\n")
        np.testing.assert_allclose(camera_radii(isco, saved, "--frames auto"), expected, 1e-5)


def test_the_disks_texture_follows_the_integrated_clock(isco):
    scene = isco.write("a.scene", "at 0 speed 40\nat 2 speed 0\n")
    stopped, steady, start = (
        isco.radiance(*SMALL, *flags) for flags in ([scene, "--time 7"], ["--speed 8 --time 5"], ["--time 0"])
    )
    assert np.abs(stopped - steady).max() < 1e-3 * np.abs(stopped - start).max()


def test_an_exported_still_and_its_scene_keep_the_integrated_clock(isco):
    scene = isco.write("a.scene", FALL + "time 10\nat 0 speed 10\nat 10 speed 0\n")
    isco.run(scene, "--size 8x8 --export-channels impact --export-format npy --keys e --print")
    (folder,) = isco.folder.glob("exports/*")
    expected = isco.channels("impact", scene, "--size 8x8")["impact"]
    np.testing.assert_allclose(np.load(folder / "isco_impact.npy"), expected, 1e-6)
    np.testing.assert_allclose(isco.channels("impact", folder / "isco.scene")["impact"], expected, 1e-6)


def test_the_disk_loops(isco):
    start, late, again, middle = (
        isco.radiance(*SMALL, f"--size 160x90 --loop 30 --time {time}") for time in (0, 29.999, 90, 15)
    )
    np.testing.assert_array_equal(again, start)
    assert np.abs(late - start).mean() < 0.01 * np.abs(middle - start).mean()


def test_a_long_coast_gives_the_same_bytes_in_shards(isco):
    film = "--observer orbit --coast on --distance 4 --speed 1000 --fps 1 --time -3 --frames 12"
    flags = film, "--size 4x4 --channels sky_phi"
    isco.run(*flags, "-o all.npy")
    for frame in 1, 11:
        isco.run(*flags, f"--range {frame}:{frame} -o one.npy")
        whole, shard = (isco.folder / f"{name}_sky_phi_{frame:04}.npy" for name in ("all", "one"))
        assert whole.read_bytes() == shard.read_bytes()


@pytest.mark.parametrize("own", ["exposure 2", "exposure 0", "tonemap neutral", "fx +fog", "fx bloom,dither"])
def test_a_keyframed_preset_yields_to_the_files_other_lines_as_a_plain_one_does(isco, own):
    look = "preset exposure tonemap fx contrast"
    expected = frame_settings(isco, look, isco.write("a.scene", f"{own}\npreset cinematic\n"), "--frames 1")
    keyed = isco.write("b.scene", f"{own}\nat 0 preset cinematic\n")
    reprinted = isco.write("c.scene", printed(isco, keyed, "--keys ctrl+s"))
    for scene in keyed, reprinted:
        assert frame_settings(isco, look, scene, "--frames 1") == expected


def test_a_keyframed_preset_still_acts_on_a_printed_scene(isco):
    scene = isco.write("a.scene", printed(isco, "--exposure 2") + "at 0 preset mono\n")
    assert frame_settings(isco, "saturation exposure", scene, "--frames 1") == [[0], [2]]


def test_a_keyframed_preset_in_format_2_resets_the_whole_look(isco):
    scene = isco.write("a.scene", "# isco scene, format 2\nfps 1\nexposure 2\nat 1 preset mono\n")
    for each in scene, isco.write("b.scene", printed(isco, scene)):
        assert frame_settings(isco, "exposure", each, "--frames auto") == [[2, 0]]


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


@pytest.mark.no_gpu
def test_many_keyframes_in_any_order_are_read_and_saved(isco):
    lines = [f"at {time} yaw {time % 7}\n" for time in range(30000)]
    scene = isco.write("a.scene", "".join(reversed(lines)))
    assert printed(isco, scene, "--keys ctrl+s").endswith("".join(lines))
    assert "".join(reversed(lines)) in scene.read_text()


@pytest.mark.parametrize("value", ["""'say "hi there"'""", r'"a \" b \\"', '"it\'s #1 = me,"'])
@pytest.mark.no_gpu
def test_a_keyframed_caption_survives_printing(isco, value):
    scene = printed(isco, isco.write("a.scene", f"at 0 caption {value} fov 20\n"))
    assert "fov 20" in scene and printed(isco, isco.write("b.scene", scene)) == scene


@pytest.mark.parametrize("start, key", [(175, "d"), (-175, "a"), (535, "d")])
@pytest.mark.no_gpu
def test_a_keyframed_orbit_continues_past_half_a_turn(isco, start, key):
    def turn_from(azimuth):
        scene = printed(isco, f"--azimuth {azimuth} --keys", f"K {key} {key} {key} K")
        before, after = map(float, re.findall(r"(?m)^at .* azimuth (\S+)", scene))
        return after - before

    assert abs(turn_from(0)) > 5 and turn_from(start) == pytest.approx(turn_from(0))


@pytest.mark.parametrize("line", ["at 1 fov", "at x fov 3", "at 1 fob 3", "at 1 spin 2", "at 1 size 4x4"])
@pytest.mark.no_gpu
def test_a_bad_keyframe_is_refused_with_its_line(isco, line):
    assert "a.scene:2: at" in isco.error(isco.write("a.scene", f"\n{line}\n"), "--print", status=1)


@pytest.mark.no_gpu
def test_printing_drops_only_the_keyframes_that_a_flag_overrides(isco):
    scene = printed(isco, isco.write("a.scene", "at 1 yaw 5 fov 20\n"), "--yaw 3")
    assert (settings_in(scene)["yaw"], settings_in(scene)["at"]) == ("3", "1 fov 20")


def test_a_subnormal_time_is_accepted(isco):
    assert frame_settings(isco, "time", "--frames 1 --time 1e-310") == [[pytest.approx(0)]]
