"""Flags and their precedence, errors and exit statuses, the protection of files, --compare and --bench."""

import json
import re
import shlex

import numpy as np
import pytest
from harness import NO_OPENGL, NO_VULKAN, Isco, needs_both, read_png
from interface import VIEW, files_in, named_in_help, printed, settings_in, spheres_in, write_sky
from PIL import Image
from skies import TINY_SKY


def report(isco, flags):
    return dict(line.split(" ", 1) for line in isco.run(VIEW, flags).stdout.decode().splitlines())


@pytest.mark.no_gpu
def test_help_and_version(isco):
    text = isco.run("--help").stdout
    assert text.startswith(b"usage: isco [options] [scene-file]\n")
    assert isco.run("-h").stdout == text
    assert re.fullmatch(rb"isco \d+\.\d+\S*\n", isco.run("--version").stdout)


@pytest.mark.no_gpu
def test_the_short_help_fits_two_screens_and_its_scene_lines_are_valid(isco):
    text = isco.run("--help").stdout.decode()
    assert len(text.splitlines()) <= 60 and len(re.findall(r"(?m)^  isco ", text)) >= 3
    lines = re.search(r"A scene file.*\n((?:  .*\n)+)", text)[1]
    assert len(spheres_in(printed(isco, isco.write("a.scene", lines)))) == 1


@pytest.mark.no_gpu
def test_the_full_help_gives_every_setting_its_true_default(isco):
    text = isco.run("--help all").stdout.decode()
    defaults = dict(re.findall(r"^  --(\S+) .*\n .*; default (.*)$", text, re.MULTILINE))
    assert defaults == settings_in(printed(Isco(isco.folder)))


@pytest.mark.parametrize("line", ["--spin 0.3 a.scene", "a.scene --spin 0.3", "--spin 0 a.scene --spin=0.3"])
@pytest.mark.no_gpu
def test_the_last_flag_overrides_the_scene_file_in_any_order(isco, line):
    isco.write("a.scene", "spin 0.1\nfov 51\n")
    assert settings_in(printed(isco, *line.split())) == settings_in(printed(isco, "--spin 0.3 --fov 51"))


@pytest.mark.no_gpu
def test_a_scene_file_overrides_a_demo(isco):
    demo = printed(isco, "--demo materials")
    scene = printed(isco, isco.write("a.scene", "fov 51\n"), "--demo materials")
    assert settings_in(scene) == settings_in(demo) | {"fov": "51"}
    assert len(spheres_in(scene)) == 100


@pytest.mark.no_gpu
def test_a_setting_overrides_a_preset_in_any_order(isco):
    expected = settings_in(printed(isco, "--preset mono")) | {"saturation": "0.7"}
    assert settings_in(printed(isco, "--saturation 0.7 --preset mono")) == expected
    assert settings_in(printed(isco, "--preset mono --saturation 0.7")) == expected


@pytest.mark.no_gpu
def test_negative_values_and_names_after_two_dashes_are_not_flags(isco):
    isco.write("-odd.scene", "fov 51\n")
    settings = settings_in(isco.run("--print --spin -0.5 -- -odd.scene").stdout.decode())
    assert (settings["spin"], settings["fov"]) == ("-0.5", "51")


@pytest.mark.parametrize(
    "line, cause",
    [
        ("--spin 0.999", r"--spin.*-0\.998 to 0\.998"),
        ("--spin nan", "--spin.*not a number"),
        ("--spin 0,5", "--spin.*decimal point"),
        ("--spin", "--spin needs a value"),
        ("--spin --print", "--spin needs a value"),
        ("--spni 0.5", "--spni.*--spin"),
        ("--spn 0.5", "closest is '--spin'"),
        ("--fvo 5", "closest is '--fov'"),
        ("--output x.png", "closest is '-o'"),
        ("--total x.csv", "closest is '--totals'"),
        ("--inclination 180.1", "--inclination.*0 to 180"),
        ("--fov 0", r"--fov.*0\.001 to 170"),
        ("--distance 100001", "--distance.*100000"),
        ("--spin 0 --distance 1.019", r"--distance.*1\.02 to 100000"),
        ("--samples 1.5", "--samples.*whole number"),
        ("--size 0x10", "--size.*1x1 to 16384x16384"),
        ("--size 16385x1", "--size.*1x1 to 16384x16384"),
        ("--disk maybe", "--disk.*off, on"),
        ("--backend metal", "--backend.*gl, vk"),
        ("--fx bloom,glow", "--fx.*glow"),
        ("--limits 2:1", "--limits.*lower"),
        ("--demo nothing", "--demo.*materials"),
        ("--keys 'n ctrl+zed'", "--keys.*zed"),
        ("--print=yes", "--print takes no value"),
        ("-o x.jpg", r"-o.*\.jpg.*png"),
        ("-o x.hdr --channels radius", r"\.hdr holds only colour"),
        ("-o x.png --channels colour", "--channels.*colour"),
        ("-o - --channels all", "one channel"),
        ("-o - --print", "stdout"),
        ("--channels radius", "--channels needs -o"),
        ("--frames 2", "--frames needs -o"),
        ("-o x.png --frames 0", "--frames.*from 1"),
        ("-o x.png --sweep spin=0:0.5", "--sweep needs --frames"),
        ("-o x.png --frames 2 --sweep spin=0:2", r"--sweep.*spin.*0\.998"),
        ("-o x.png --frames 2 --sweep view=0:1", "--sweep.*not a number"),
        ("-o x.png --frames 2 --sweep fov=1:2 --sweep fov=2:3", "twice"),
        ("-o x.png --frames 3 --spin 0 --sweep distance=5:1", "frame 2.*horizon"),
        ("-o x.png --frames 3 --range 1:3", "--range.*0 to 2"),
        ("-o x.png --frames 3 --range 2:1", "--range.*lower"),
        ("-o x.png --frames auto", "no keyframes"),
        ("-o x.png --frames 2 --sweep yaw=0:1:log", "logarithmic"),
        ("--at-rest --bench 1 --channels redshift", "--at-rest times only colour"),
        ("--at-rest", "--at-rest needs --bench"),
        ("a.scene b.scene", "one scene file"),
        ("--spin '1\n\x1b[2J'", r"--spin.*'1\?\?\[2J'"),
    ],
)
@pytest.mark.no_gpu
def test_bad_usage_names_its_cause_and_exits_with_2(isco, line, cause):
    assert re.match(f"isco: .*{cause}", isco.error(*shlex.split(line), status=2))
    assert files_in(isco.folder) == []


@pytest.mark.parametrize(
    "flags, culprit",
    [
        ("--print missing.scene", "missing.scene"),
        ("--env missing.hdr -o x.png", "missing.hdr"),
        ("--lut missing.cube -o x.png", "missing.cube"),
        ("--materials missing.txt -o x.png", "missing.txt"),
        ("--compare missing.png", "missing.png"),
        ("-o missing/x.png", "missing/x.png"),
        ("--trace missing/x.json -o x.png", "missing/x.json"),
        ("--device missing -o x.png", "--list-devices"),
        ("--disk off --profile x.csv", "no disk"),
    ],
)
@pytest.mark.either_backend
def test_a_failure_names_its_cause_and_writes_nothing(isco, flags, culprit):
    assert culprit in isco.error(VIEW, flags, status=1)
    assert files_in(isco.folder) == []


@pytest.mark.parametrize("flag", ["--totals", "--rays", "--profile", "--trace"])
@pytest.mark.parametrize(
    "name, text",
    [
        ("my.scene", "spin 0.9\n"),
        ("empty.SCENE", ""),
        ("talk", "# Tuesday\nspinn 0.9\nfov 20\n"),
        ("scene.csv", "\ufeffsphere 1, 2, 3, 1, gold\r\n"),
        ("scene.json", "spin 0.9\n"),
        ("stars.csv", "ra,dec,mag\n1,2,3\n"),
        ("models.csv", "spin\n0.5\n"),
        ("materials.csv", "gold,1,0.8,0.3,1,0.2\n"),
        ("package.json", '{"name": "mine"}'),
        ("notes.txt", "Ask about the spin.\n"),
        ("look.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"),
    ],
)
@pytest.mark.no_gpu
def test_a_forgotten_dash_replaces_nothing(isco, flag, name, text):
    path = isco.write(name, text)
    assert name in isco.error("--size 2x2", flag, name, status=2)
    assert path.read_bytes() == text.encode() and files_in(isco.folder) == [name]


@pytest.mark.either_backend
def test_an_earlier_output_or_an_empty_file_is_replaced_whatever_its_name(isco):
    isco.write("a.txt", "")
    isco.write("c.dat", "frame,time,frequency,flux,x,y\n0,0,1,2,3,4\n")
    for _ in range(2):
        isco.run("--size 2x2 --quality 2 --rays a.txt --profile b --totals c.dat --trace d.log")
    assert all(path.stat().st_size > 80 for path in isco.folder.iterdir())


def test_a_missing_display_suggests_rendering_to_a_file(isco):
    assert "-o" in isco.error(status=1)


def test_a_named_backend_works_or_fails(isco):
    api, missing = ("Vulkan", NO_VULKAN) if "vk" in isco.flags else ("OpenGL", NO_OPENGL)
    assert f"cannot start {api}" in isco.error(VIEW, "-o x.png", status=1, **missing)


@needs_both
def test_vulkan_falls_back_to_opengl_with_a_notice(isco):
    scene = isco.write("a.scene", "backend vk\n")
    result = Isco(isco.folder).run(scene, VIEW, "--channels hit --bench 1", status=0, **NO_VULKAN)
    assert re.fullmatch(rb"isco: .*Vulkan.*using OpenGL\n", result.stderr)
    assert b"\nbackend gl\n" in result.stdout


@needs_both
def test_with_no_driver_the_error_names_both_backends(isco):
    scene = isco.write("a.scene", "backend vk\n")
    line = Isco(isco.folder).error(scene, "-o x.png", status=1, **NO_VULKAN, **NO_OPENGL)
    assert "Vulkan" in line and "OpenGL" in line


def test_a_listed_device_is_picked_by_number_or_name(isco):
    listed = isco.run("--list-devices").stdout.decode()
    name = re.findall(rf"^{isco.flags[1]} 0 (.+)$", listed, re.MULTILINE)[0]
    for wanted in ("0", name.split()[0].upper()):
        assert report(isco, f"--device {wanted} --channels hit --bench 1")["device"] == name


@pytest.mark.parametrize("flags, rays", [("--samples 4 --env sky.png", 4), ("--channels hit,redshift", 2)])
def test_bench_counts_the_rays_of_a_frame(isco, flags, rays):
    write_sky(isco.folder / "sky.png")
    figures = report(isco, f"{flags} --bench 3")
    rays_a_frame = float(figures["rays_per_s"]) * float(figures["frame_ms"]) / 1000
    assert rays_a_frame == pytest.approx(32 * 18 * rays, rel=0.02)
    assert (figures["backend"], figures["size"], figures["frames"]) == (isco.flags[1], "32x18", "3")
    assert files_in(isco.folder) == ["sky.png"]


def test_trace_holds_each_frame_and_its_passes(isco):
    isco.run(VIEW, "--channels hit --frames 3 --trace trace.json -o x.npy")
    events = json.loads((isco.folder / "trace.json").read_text())["traceEvents"]
    tracks = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    spans = [(tracks[event["tid"]], event["name"]) for event in events if event["ph"] == "X"]
    assert spans.count(("CPU", "frame")) == spans.count(("GPU", "channel")) == 3
    assert all(event["dur"] >= 0 for event in events if event["ph"] == "X")


@pytest.mark.either_backend
def test_compare_measures_the_difference_and_shows_where(isco):
    isco.flags += ["--env", str(write_sky(isco.folder / "sky.png"))]
    picture = isco.picture(VIEW).astype(np.uint8)
    assert float(report(isco, "--size 5x5 --compare picture.png --tolerance 0")["rms"]) == 0
    picture[3, 7] ^= 128
    Image.fromarray(picture).save(isco.folder / "picture.png")
    assert float(report(isco, "--compare picture.png --tolerance 5.4")["rms"]) == pytest.approx(
        128 / 24, 1e-4
    )
    assert files_in(isco.folder) == ["picture.png", "sky.png"]
    assert "picture_diff.png" in isco.error(VIEW, "--compare picture.png --tolerance 5.3", status=1)
    assert np.argwhere(read_png(isco.folder / "picture_diff.png").any(axis=2)).tolist() == [[3, 7]]


@pytest.mark.parametrize("x, y", [(32, 16), (184, 134)], ids=["inside", "at the corner"])
@pytest.mark.either_backend
def test_compare_fails_on_one_bad_tile_and_a_pass_removes_the_difference(isco, x, y):
    flags = VIEW, TINY_SKY, "--size 200x150"
    picture = isco.picture(*flags).astype(np.uint8)
    picture[y:, x:][8:16, 8:16] ^= 32  # a quarter of the tile, so its rms is 16
    Image.fromarray(picture).save(isco.folder / "picture.png")
    result = isco.run(*flags, "--compare picture.png --tolerance 1.9", status=1)
    figures = {name: float(value) for name, value in map(str.split, result.stdout.decode().splitlines())}
    assert figures["rms"] < 1.9 and (figures["tile_rms"], figures["tile_x"], figures["tile_y"]) == (16, x, y)
    assert files_in(isco.folder) == ["picture.png", "picture_diff.png"]
    isco.run(*flags, "--compare picture.png --tolerance 2")
    assert files_in(isco.folder) == ["picture.png"]


@pytest.mark.no_gpu
def test_compare_refuses_what_is_not_a_png(isco):
    assert "not a PNG" in isco.error("--compare", isco.write("a.png", "text"), status=1)


@pytest.mark.no_gpu
def test_every_demo_loads(isco):
    scenes = {name: printed(isco, "--demo", name) for name in named_in_help(isco, "demos")}
    assert "materials" in scenes
    assert len({printed(isco), *scenes.values()}) == len(scenes) + 1


@pytest.mark.parametrize("width, height", [(1, 1), (16384, 1), (1, 16384)])
def test_the_extreme_sizes_render(isco, width, height):
    picture = isco.picture(VIEW, f"--size {width}x{height} --env", write_sky(isco.folder / "sky.png"))
    assert picture.shape == (height, width, 3)
    assert width * height == 1 or picture.std() > 1


def test_a_picture_that_is_too_large_is_refused_with_the_largest_size(isco):
    if "llvmpipe" not in report(isco, "--channels hit --bench 1")["device"]:
        pytest.skip("a GPU may hold the largest picture")
    line = isco.error(VIEW, "--size 16384x16384 --overlay on -o x.png", status=1)
    assert re.search(r"cannot hold a 16384x16384 .* is (\d+)x\1$", line)
    assert files_in(isco.folder) == []


@pytest.mark.no_gpu
def test_camera_flags_win_over_a_scene_saved_in_the_editor(isco):
    saved = isco.write("edited.scene", "workspace editor\n")
    assert b"workspace editor" in isco.run(saved, "--print").stdout
    for flags in "--view lens", "--inclination 20":
        assert b"workspace simulation" in isco.run(saved, flags, "--print").stdout


@pytest.mark.either_backend
def test_a_sky_that_failed_once_fails_again_and_keeps_the_old_file(isco):
    old = isco.write("x.png", "old")
    isco.run("--size 8x8 --env missing.hdr --keys p -o x.png", status=1)
    assert old.read_text() == "old"


@pytest.mark.parametrize("flags", ["--channels color", "--channels redshift --colorbar on"])
@pytest.mark.either_backend
def test_an_output_beside_compare_is_the_picture_that_was_compared(isco, flags):
    channel = flags.split()[1]
    isco.run(VIEW, TINY_SKY, flags, "--size 64x36 -o old.png")
    isco.run(VIEW, TINY_SKY, flags, f"--size 8x4 --compare old_{channel}.png --tolerance 0 -o new.png")
    old, new = (read_png(isco.folder / f"{name}_{channel}.png") for name in ("old", "new"))
    np.testing.assert_array_equal(new, old)


@pytest.mark.either_backend
def test_a_sweep_is_checked_at_its_own_values(isco):
    isco.run("--size 2x2 --spin 0 --distance 0.7 --frames 2 --sweep spin=0.99:0.998 --channels hit -o s.csv")
    assert (isco.folder / "s_hit_0001.csv").exists()
