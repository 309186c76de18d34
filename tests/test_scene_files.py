"""Scene files and material tables, as people type them."""

import os
import re
from pathlib import PureWindowsPath

import numpy as np
import pytest
from harness import Isco
from interface import VIEW, lines_in, printed, settings_in, spheres_in, write_sky

PLAIN = "spin -0.5\nsky-gain 2\nsize 64x36\nfx bloom,grain\ndisk off\nsphere 1 2 3 0.5 red-paint\n"
TYPED = {
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "byte order mark": "\ufeff" + PLAIN,
    "no last newline": PLAIN.rstrip(),
    "tabs": PLAIN.replace(" ", "\t"),
    "blanks": PLAIN.replace(" ", "   ").replace("\n", " \n\n \t\n  "),
    "no-break spaces": PLAIN.replace(" ", "\u00a0"),
    "capitals": PLAIN.upper(),
    "equals": re.sub(r"(?m)^(\S+) ", r"\1 = ", PLAIN),
    "tight equals": re.sub(r"(?m)^(\S+) ", r"\1=", PLAIN),
    "colons": re.sub(r"(?m)^(\S+) ", r"\1: ", PLAIN),
    "comments": "# spin 0.1\n" + PLAIN.replace("\n", ' # it\'s "so"\n'),
    "underscores": PLAIN.replace("sky-gain", "sky_gain").replace("red-paint", "Red Paint"),
    "typeset": PLAIN.replace("-0.5", "\u22120.5").replace("64x36", "64 \u00d7 36").replace(",", ", "),
    "other numbers": PLAIN.replace("-0.5", "-5E-1").replace("gain 2", "gain +2.").replace(" 0.5", " .5"),
    "commas": PLAIN.replace("1 2 3 0.5 ", "1, 2, 3, 0.5, "),
    "tight commas": PLAIN.replace("1 2 3 0.5 ", "1,2,3,0.5,"),
    "a point with commas": PLAIN.replace("1 2 3", "1,2,3"),
    **{word: PLAIN.replace("off", word) for word in ("false", "No", "0")},
    "said twice": "spin 0.1\n" + PLAIN,
}


@pytest.mark.parametrize("style", TYPED)
@pytest.mark.no_gpu
def test_every_way_of_typing_means_the_same(isco, style):
    (isco.folder / "a.scene").write_bytes(TYPED[style].encode())
    scene = printed(isco, "a.scene")
    assert settings_in(scene) == settings_in(printed(isco)) | settings_in(PLAIN)
    assert spheres_in(scene) == spheres_in(PLAIN)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("spin 0,5", "spin.*decimal point"),
        ("spin 2", r"spin.*-0\.998 to 0\.998"),
        ("spin 0.5 0.6", "spin.*not a number"),
        ("spin", "spin.*needs a value"),
        ("inclinaton 5", "inclinaton.*closest is 'inclination'"),
        ("distance 0.9", "distance.*horizon"),
        ("= 5", "name"),
        ('env "a.hdr', "closing quote"),
        ("sphere 1 2 3 1", "X Y Z RADIUS"),
        ("sphere 1 2 3 1 1 1 1 0", "X Y Z RADIUS"),
        ("sphere 1 2 3 1 1 1 1 0 0 3.1", "ior.*from 1 to 3"),
        ("sphere 1 2 3 1 1 1 1 0 0 1.5 2", "X Y Z RADIUS"),
        ("demo plnge", "demo.*plunge"),
        ("sphere 1 2 3 0 gold", "radius.*out of range"),
        ("sphere 1 2,5 3 1 gold", "y.*decimal point"),
        ("sphere 1 2 3 1 255 0 0 0 1", "from 0 to 1"),
        ("sphere 1 2 3 1 glod", "glod.*closest is 'gold'"),
    ],
)
@pytest.mark.no_gpu
def test_an_error_has_its_file_line_and_cause(isco, line, cause):
    isco.write("a.scene", f"# a comment\r\nspin 0\n\n{line}\nfov 20\n")
    assert re.match(rf"isco: a\.scene:4: .*{cause}", isco.error("a.scene", "--print", status=1))


@pytest.mark.no_gpu
def test_utf16_is_refused_by_name(isco):
    (isco.folder / "a.scene").write_text(PLAIN, "utf-16")
    assert re.search("a.scene.*UTF-16", isco.error("a.scene", "--print", status=1))


@pytest.mark.parametrize(
    "typed, name", [("my sky.png", "my sky.png"), ('"#1.png" # best', "#1.png"), ("'Été.png'", "Été.png")]
)
@pytest.mark.no_gpu
def test_a_path_starts_at_the_scene_files_folder(isco, typed, name):
    (isco.folder / "my scenes").mkdir()
    scene = printed(isco, isco.write("my scenes/a.scene", f"env {typed}\n"))
    path = settings_in(scene)["env"].strip('"')
    if "WINE_DISPLAY" in os.environ:
        path = PureWindowsPath(path).as_posix().removeprefix("Z:")
    assert path == str(isco.folder / "my scenes" / name)


@pytest.mark.no_gpu
def test_a_files_spheres_replace_a_demos(isco):
    assert spheres_in(printed(isco, "--demo materials", isco.write("a.scene", PLAIN))) == spheres_in(PLAIN)


@pytest.mark.no_gpu
def test_the_number_of_spheres_is_limited(isco):
    line = "sphere 1 2 3 1 gold\n"
    assert len(spheres_in(printed(isco, isco.write("a.scene", 4096 * line)))) == 4096
    assert re.search(":4097: .*4096", isco.error(isco.write("a.scene", 4097 * line), "--print", status=1))


@pytest.mark.either_backend
def test_a_printed_scene_gives_the_same_picture_from_another_folder(isco):
    write_sky(isco.folder / "sky #1.png")
    scene = isco.write("a.scene", "sphere 0 5 3 2 gold\nsphere 0 -5 3 2 0.1 0.2 0.9 0 0.3\n")
    flags = (scene, VIEW, "--preset mono --saturation 0.3 --time 1.23456789 --env", "sky #1.png")
    text = printed(isco, *flags)
    elsewhere = Isco(isco.folder / "elsewhere")
    elsewhere.folder.mkdir()
    assert printed(elsewhere, elsewhere.write("b.scene", text)) == text
    assert np.array_equal(elsewhere.picture("b.scene"), isco.picture(*flags))


@pytest.mark.either_backend
def test_a_material_table_replaces_the_built_in_one(isco):
    isco.write("table.txt", "\ufeff# mine\r\nSea Glass\t0.1 0.6 0.5  0 0.25 # smooth\r\n")
    view = (VIEW, "--materials table.txt --env", write_sky(isco.folder / "sky.png"))
    by_name = isco.radiance(*view, isco.write("a.scene", "sphere 0 5 3 2 sea-glass\n"))
    by_value = isco.radiance(*view, isco.write("a.scene", "sphere 0 5 3 2 0.1 0.6 0.5 0 0.25\n"))
    assert np.array_equal(by_name, by_value)
    assert "gold" in isco.error(*view, isco.write("a.scene", "sphere 0 5 3 2 gold\n"), "--print", status=1)


@pytest.mark.parametrize(
    "line, cause",
    [
        ("tin 1 1 1 1", "NAME R G B"),
        ("tin 1 1 1 1 0,5", "decimal point"),
        ("Gold 1 1 1 1 0", "already"),
        ("ice 1 1 1 0 0 0.5", "ior"),
        ("ice 1 1 1 0 0 1 1", "NAME R G B"),
    ],
)
@pytest.mark.no_gpu
def test_an_error_in_a_material_table_has_its_line(isco, line, cause):
    isco.write("table.txt", f"gold 1 0.8 0.3 1 0.2\n{line}\n")
    assert re.search(f"table.txt:2: .*{cause}", isco.error("--materials table.txt --print", status=1))


@pytest.mark.no_gpu
@pytest.mark.parametrize(
    "name",
    ["Steel 304", '"sea glass"', "'sea glass'", "24k gold", "316 steel", '"No. #1"', '"7075"', "Bob's tin"],
)
@pytest.mark.parametrize("gap", [" ", ", ", "\t", ";"])
def test_a_material_may_have_any_name(isco, name, gap):
    isco.write("table.txt", gap.join([name, "0.5", "0.5", "0.5", "1", "0.3"]) + " # a note\n")
    scene = printed(isco, isco.write("a.scene", f"materials table.txt\nsphere 1 2 3 1 {name} # a note\n"))
    assert re.sub(r"\W", "", spheres_in(scene)[0]) == "1231" + re.sub(r"\W", "", name.lower())
    assert printed(isco, isco.write("b.scene", scene)) == scene


@pytest.mark.no_gpu
def test_a_switch_takes_the_usual_words_for_on(isco):
    settings = settings_in(printed(isco, "--mesh true --plot YES --fly 1 --overlay yes"))
    assert {settings[name] for name in ("mesh", "plot", "fly", "overlay")} == {"on"}


@pytest.mark.parametrize(
    "text, flags, glow",
    [
        ("# isco scene, format 1\nspin 0.9\n", [], "0"),
        ("\ufeff# isco scene, format 1\r\nspin 0.9\r\n", [], "0"),
        ("# isco scene, format 1\nglow 0.5\n", [], "0.5"),
        ("# isco scene, format 1\n", ["--glow auto"], "auto"),
        ("# isco scene, format 2\nspin 0.9\n", [], "auto"),
        ("spin 0.9\n", [], "auto"),
    ],
)
@pytest.mark.no_gpu
def test_a_scene_saved_in_format_1_opens_without_glow(isco, text, flags, glow):
    scene = printed(isco, isco.write("old.scene", text), *flags)
    assert settings_in(scene)["glow"] == glow
    assert printed(isco, isco.write("new.scene", scene)) == scene


@pytest.mark.no_gpu
def test_a_newer_format_is_refused(isco):
    assert "format 4" in isco.error(isco.write("a.scene", "# isco scene, format 4\n"), "--print", status=1)


@pytest.mark.parametrize("version", [1, 4])
@pytest.mark.no_gpu
def test_the_format_line_counts_only_as_a_line_of_its_own(isco, version):
    caption = f'"# isco scene, format {version}"'
    scene = isco.write("a.scene", f"caption {caption}\nspin 0.9 # isco scene, format {version}\n")
    for _ in range(2):
        settings = settings_in(printed(isco, scene, "--keys ctrl+s"))
        assert (settings["caption"], settings["glow"]) == (caption, "auto")


@pytest.mark.no_gpu
def test_the_index_of_refraction_is_optional(isco):
    isco.write("table.txt", "tin 1 1 1 1 0\nBK 7 1 1 1 0 0 1.52\n")
    spheres = ["1 2 3 1 1 1 1 0 0 1.5", "1 2 3 1 1 1 1 0 0", "1 2 3 1 tin", "1 2 3 1 bk-7"]
    scene = isco.write("a.scene", "".join(f"sphere {sphere}\n" for sphere in spheres))
    assert spheres_in(printed(isco, scene, "--materials table.txt")) == spheres


@pytest.mark.parametrize("demo", ["planets", "plunge"])
@pytest.mark.no_gpu
def test_a_demo_line_acts_as_the_flag_does_and_the_flag_overrides_it(isco, demo):
    scene = isco.write("a.scene", f"spin 0.1\nDemo = {demo}\n")
    plain = isco.write("b.scene", "spin 0.1\n")
    assert printed(isco, scene) == printed(isco, plain, "--demo", demo)
    assert printed(isco, scene, "--demo orbit") == printed(isco, plain, "--demo orbit")


@pytest.mark.parametrize(
    "text, flags, names",
    [
        ("fov 30\n", "--spin 0.9 --yaw 0", "fov spin"),
        ("", "--preset cinematic --exposure 0", "preset exposure"),
        ("preset mono\n", "--preset subtle", "preset"),
        ("demo plunge\n", "--spin 0.4", "demo spin"),
        ("demo planets\n", "--roll 3", "demo roll"),
    ],
)
@pytest.mark.no_gpu
def test_saving_adds_only_the_settings_that_differ(isco, text, flags, names):
    scene = isco.write("a.scene", text)
    before = printed(isco, scene, flags, "--keys ctrl+s")
    assert [name for name, _ in lines_in(scene.read_text())] == names.split()
    assert printed(isco, scene) == before


@pytest.mark.parametrize("text, flags", [("demo einstein-ring\n", []), ("", ["--demo plunge"])])
@pytest.mark.no_gpu
def test_a_scene_saved_from_a_demo_opens_the_same_without_the_flag(isco, text, flags):
    scene = isco.write("a.scene", text)
    edited = printed(isco, scene, *flags, "--keys", ". delete ctrl+s")
    assert "\nstar " not in edited and printed(isco, scene) == edited


@pytest.mark.parametrize(
    "flags, effects",
    [
        ("--fx +dof,-bloom", "dof,fog"),
        ("--fx -fog --fx +grain", "bloom,grain"),
        ("--fx dof --fx +grain", "dof,grain"),
        ("--fx +fog,-dof", "bloom,fog"),
    ],
)
@pytest.mark.no_gpu
def test_signs_add_to_a_list_and_take_from_it(isco, flags, effects):
    scene = printed(isco, isco.write("a.scene", "fx bloom\nfx +fog\n"), flags)
    assert settings_in(scene)["fx"] == effects


@pytest.mark.no_gpu
def test_a_star_is_printed_as_it_was_read(isco):
    assert "\nstar 1 2 3 0.5 9000\n" in printed(isco, isco.write("a.scene", "Star = 1, 2, 3, .5, 9e3\n"))
    assert "a.scene:1" in isco.error(isco.write("a.scene", "star 1 2 3 1 gold\n"), "--print", status=1)
