"""ctrl+s keeps a scene file's formatting, and no output file can replace an input."""

import shlex

import pytest
from interface import VIEW, files_in, run_on_full_disk, settings_in, spheres_in, write_sky

TYPED = """# For Tuesday
Spin = 0.50   # as measured
env ~/skies/a.hdr
lut "../luts/c#d.cube"  # warm
disk yes

# The planets
sphere 1, 2, 3, 1, Red Paint   # near
# and its moon
sphere 4 5 6 .5 gold # far
sphere 7 8 9 1 jade # lost
"""


def saved(isco, text, keys, *flags, **environment):
    """Opens the text as a scene, plays the keys, saves, and returns the file's new text."""
    path = isco.folder / "talk/a.scene"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())
    scene = isco.run(path, *flags, "--print --keys", f"{keys} ctrl+s", **environment).stdout.decode()
    if not flags:
        assert isco.run(path, "--print", **environment).stdout.decode() == scene
    return path.read_bytes().decode()


@pytest.mark.no_gpu
@pytest.mark.parametrize("start, newline", [("", "\n"), ("\ufeff", "\r\n")])
def test_unchanged_lines_are_kept_as_typed(isco, start, newline):
    typed = TYPED.replace("\n", newline)
    text = saved(isco, start + typed, "")
    assert text.startswith(f"{start}# isco scene") and typed in text
    assert text.count("\n") == text.count(newline) and text.count("warm") == 1
    assert saved(isco, text, "") == text


@pytest.mark.no_gpu
def test_a_changed_line_keeps_its_place_its_spelling_and_its_comment(isco):
    text = saved(isco, TYPED, "down down right 2 G . . pageup . delete n")
    lines = text.splitlines()
    assert lines[1:4] == ["# For Tuesday", "Spin = 0.52   # as measured", "env ~/skies/a.hdr"]
    assert lines[8:11] == [TYPED.splitlines()[7], "# and its moon", "sphere 4.1 5 6 0.5 gold # far"]
    assert lines[11].startswith("sphere ") and "#" not in lines[11] and "lost" not in text


@pytest.mark.no_gpu
def test_flags_are_saved_except_those_for_this_machine(isco):
    flags = "--backend gl --ui-scale 2 --vsync off --fullscreen on --spin 0.9"
    settings = settings_in(saved(isco, "ui-scale 1.5\n", "ctrl+s", flags))
    assert settings == {"ui-scale": "1.5", "spin": "0.9"}


@pytest.mark.no_gpu
@pytest.mark.parametrize(
    "given, written",
    [
        ("talk/a.hdr", "./a.hdr"),
        ("skies/a.hdr", "../skies/a.hdr"),
        ("~/a.hdr", "~/a.hdr"),
        ("/a/b.hdr", "/a/b.hdr"),
    ],
)
def test_paths_are_saved_relative_to_the_scene_or_to_home(isco, given, written):
    assert settings_in(saved(isco, "", "", "--env", given, HOME="/home/someone"))["env"] == written


@pytest.mark.no_gpu
@pytest.mark.parametrize(
    "line",
    [
        "--env sky.png -o sky.png",
        "--env link.png -o ./sky.png",
        "--env sky.png -o link.png",
        "--env sky_color.png --channels all -o sky.png",
        "--env f_0007.png --frames 9 -o f.png",
        "--env sky.png --frames 9 -o g.png",
        "--lut a.cube --trace a.cube -o x.png",
        "--materials table.csv --profile table.csv",
        "scene.csv -o scene.csv",
        "--compare sky.png -o sky.png",
        "--compare x.png --env x_diff.png",
        "film.scene -o sky.png",
        "--table skies.csv --range 0:0 -o g.png --trace sky.png",
        "--bench 1 --swap sky.png -o sky.png",
        "-o same.csv --profile same.csv",
        "-o same.csv --profile same.csv --frames 3",
        "-o same.csv --channels hit --profile same_hit.csv",
        "-o same.csv --frames 5 --trace same_0003.csv",
    ],
)
def test_an_output_that_would_replace_an_input_or_another_output_is_refused(isco, line):
    write_sky(isco.folder / "sky.png")
    isco.write("table.csv", "tin 1 1 1 1 0\n")
    isco.write("scene.csv", "spin 0\n")
    isco.write("film.scene", "at 1 env sky.png\n")
    isco.write("skies.csv", "env\nsky.png\n")
    for name in "link.png", "g_0004.png":
        (isco.folder / name).symlink_to("sky.png")
    before = files_in(isco.folder)
    assert " would " in isco.error(*shlex.split(line), status=2)
    assert files_in(isco.folder) == before


def test_an_input_numbered_beyond_the_last_frame_is_no_clash(isco):
    isco.run(VIEW, "--frames 2 -o f.png --env", write_sky(isco.folder / "f_0002.png"))
    assert len(files_in(isco.folder)) == 3


def test_a_dangling_link_is_followed(isco):
    (isco.folder / "out").mkdir()
    (isco.folder / "x.csv").symlink_to("out/next.csv")
    (isco.folder / "out/next.csv").symlink_to("real.csv")
    isco.run(VIEW, "--profile x.csv")
    assert (isco.folder / "x.csv").is_symlink() and (isco.folder / "out/real.csv").read_text().startswith(
        "g,"
    )


@pytest.mark.parametrize("key, room", [("e", 100), ("e", 3000), ("p", 100)])
def test_a_failed_export_or_screenshot_leaves_nothing(isco, key, room):
    sky = write_sky(isco.folder / "sky.png")
    assert run_on_full_disk(isco, room, VIEW, "--env", sky, "--print --keys", key).returncode == 1
    assert files_in(isco.folder / "exports") == []


@pytest.mark.no_gpu
def test_a_material_table_may_come_from_a_pipe(isco):
    scene = isco.write("a.scene", "sphere 1 2 3 1 tin\n")
    result = isco.run(scene, "--materials /dev/stdin --print --keys n", input=b"tin 1 1 1 1 0\n")
    assert spheres_in(result.stdout.decode()) == ["1 2 3 1 tin"]


@pytest.mark.parametrize(
    "line, saved", [("caption", "caption hello"), ("caption # todo", "caption hello # todo")]
)
@pytest.mark.no_gpu
def test_a_value_added_to_a_bare_name_gets_spaces_round_it(isco, line, saved):
    scene = isco.write("a.scene", line + "\n")
    isco.run(scene, "--caption hello --keys ctrl+s --print")
    assert saved in scene.read_text().splitlines()
