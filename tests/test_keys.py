"""Plays every key that config.h binds through --keys, and checks its effect."""

import os
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import HEADLESS, ROOT, Isco, read_png
from interface import (
    BOUND_KEYS,
    VIEW,
    files_in,
    named_in_help,
    printed,
    run_on_full_disk,
    settings_in,
    spheres_in,
    write_sky,
)
from PIL import Image


SANITIZED = Path(os.environ.get("ISCO_SANITIZED", ROOT / "build/sanitized/isco")).resolve()
GOLD, JADE = "0 5 3 1 gold", "0 -5 3 2 jade"
START = (
    "".join(f"{line.strip()}\n" for line in VIEW.split("--"))
    + "env sky.png\nfx none\ntonemap aces\nexposure 0\ngrid on\nsnap on\nfly off\nmass 10\n"
    + f"sphere {GOLD}\nsphere {JADE}\n"
)
EFFECTS = "fxaa bloom dof motion-blur auto-exposure fog vignette grain aberration white-balance grade dither"
ON_SPIN = "down down"
MORE, LESS = 1, -1

# key: (the keys to press first, every setting that it changes)
CHANGES = {
    "1": ("2", {"workspace": "simulation"}),
    "2": ("", {"workspace": "editor"}),
    "3": ("", {"workspace": "export"}),
    "h": ("", {"overlay": "off"}),
    "alt+enter": ("", {"fullscreen": "on"}),
    "left": (ON_SPIN, {"spin": LESS}),
    "right": (ON_SPIN, {"spin": MORE}),
    "alt+left": (ON_SPIN, {"spin": LESS}),
    "alt+right": (ON_SPIN, {"spin": MORE}),
    "enter": (f"{ON_SPIN} enter - . 2 5", {"spin": "-0.25"}),
    "w": ("", {"inclination": LESS}),
    "s": ("", {"inclination": MORE}),
    "a": ("", {"azimuth": LESS}),
    "d": ("", {"azimuth": MORE}),
    "r": ("", {"distance": LESS}),
    "f": ("", {"distance": MORE}),
    "i": ("", {"pitch": MORE}),
    "k": ("", {"pitch": LESS}),
    "j": ("", {"yaw": LESS}),
    "l": ("", {"yaw": MORE}),
    "c": ("", {"fly": "on"}),
    "0": ("w d r i", {"inclination": "70", "azimuth": "0", "distance": "20", "pitch": "0"}),
    "4": ("d j", {"inclination": "90", "azimuth": "0", "yaw": "0"}),
    "5": ("", {"inclination": "90", "azimuth": "180"}),
    "6": ("", {"inclination": "90", "azimuth": "90"}),
    "7": ("", {"inclination": "90", "azimuth": "-90"}),
    "8": ("", {"inclination": "0"}),
    "9": ("", {"inclination": "180"}),
    "space": ("", {"time": MORE}),
    "v": ("", {"show": "hit"}),
    "V": ("v v", {"show": "hit"}),
    "u": ("", {"plot": "on"}),
    "U": ("", {"chart": "profile"}),
    "P": ("", {"inset": "side"}),
    "ctrl+p": ("", {"paths": "on"}),
    "t": ("", {"tonemap": "agx"}),
    "-": ("", {"exposure": LESS}),
    "+": ("", {"exposure": MORE}),
    "=": ("", {"exposure": MORE}),
    "g": ("", {"grid": "off"}),
    "G": ("", {"snap": "off"}),
    **{f"f{number}": ("", {"fx": name}) for number, name in enumerate(EFFECTS.split(), 1)},
}

# key: (a sequence that includes it, the spheres afterwards)
EDITS = {
    "delete": ("2 . delete", [JADE]),
    ".": ("2 . . delete", [GOLD]),
    ",": ("2 . , delete", [GOLD]),
    "escape": ("2 . escape delete", [GOLD, JADE]),
    "ctrl+d": ("2 G . ctrl+d", [GOLD, JADE, "2.5 5 3 1 gold"]),
    "pageup": ("2 . pageup pageup pageup", ["1 5 3 1 gold", JADE]),
    "pagedown": ("2 G . pagedown", ["-0.1 5 3 1 gold", JADE]),
    "y": ("2 G . y pageup y pagedown", ["0 5.1 2.9 1 gold", JADE]),
    "ctrl+b": ("6 2 . . ctrl+b", [GOLD, "0 -5.830951895 0 2 jade"]),
    "ctrl+z": ("2 . delete delete ctrl+z", [JADE]),
    "ctrl+y": ("2 . delete delete ctrl+z ctrl+z ctrl+y", [JADE]),
}

tested = {*CHANGES, *EDITS, *"<>{}E"}  # test_talk.py tests the keys in the string


def presses(*keys):
    """Records that a test covers these keys."""
    tested.update(keys)
    return lambda test: test


@pytest.fixture
def user(isco):
    """isco with the scene START open as a.scene."""
    write_sky(isco.folder / "sky.png")
    return Isco(isco.folder, [*isco.flags, str(isco.write("a.scene", START))])


def after(user, keys):
    return printed(user, "--keys", f" {keys}")


def changes(user, before, keys):
    old, new = settings_in(after(user, before)), settings_in(after(user, f"{before} {keys}"))
    return dict(new.items() - old.items())


def typing(text):
    return " ".join("space" if character == " " else character for character in text)


def saved_spheres(user):
    return spheres_in((user.folder / "a.scene").read_text())


@presses("K", "ctrl+k", "[", "]")
@pytest.mark.no_gpu
def test_keys_add_keyframes_step_between_them_and_delete_them(user):
    def state(keys):
        scene = after(user, f"K 8 K {keys}")
        return re.findall(r"(?m)^at (\S+) .* inclination (\S+)", scene), settings_in(scene)["time"]

    both = [("0", "70"), ("2", "0")]
    assert state("") == (both, "2") and state("[") == (both, "0") and state("[ ]") == (both, "2")
    assert (
        state("[ ctrl+k")[0] == both[1:]
        and state("ctrl+k ctrl+z")[0] == both
        and state("ctrl+z")[0] == both[:1]
    )
    assert state("[ K")[0] == both  # the camera went back with the clock


def test_every_binding_is_tested():
    assert sorted(tested) == sorted(BOUND_KEYS)


@pytest.mark.parametrize("key", CHANGES)
@pytest.mark.no_gpu
def test_a_key_changes_its_settings_and_no_others(user, key):
    before, expected = CHANGES[key]
    old, changed = settings_in(after(user, before)), changes(user, before, key)
    assert changed.keys() == expected.keys()
    for name, want in expected.items():
        got = changed[name] if isinstance(want, str) else np.sign(float(changed[name]) - float(old[name]))
        assert got == want


@pytest.mark.parametrize("key", EDITS)
@pytest.mark.no_gpu
def test_a_key_edits_the_spheres(user, key):
    keys, spheres = EDITS[key]
    assert key in keys.split()
    assert spheres_in(after(user, keys)) == spheres


@presses("up", "down", "alt+up", "alt+down", "tab", "shift+tab")
@pytest.mark.no_gpu
def test_the_cursor_moves_through_rows_and_panels(user):
    walks = {"down": "hole", "down down down up": "spin", "tab": "disk", "tab tab shift+tab": "disk"}
    walks["alt+down alt+down alt+down alt+up"] = "spin"
    for keys, row in walks.items():
        assert list(changes(user, keys, "right")) == [row]


@pytest.mark.no_gpu
def test_each_workspace_keeps_its_row_and_the_editor_its_camera(user):
    assert list(changes(user, f"{ON_SPIN} 2 tab 3 down 1", "right")) == ["spin"]
    assert list(changes(user, "2", "d")) == ["editor-azimuth"]


@presses("shift+left", "shift+right", "ctrl+left", "ctrl+right")
@pytest.mark.no_gpu
def test_modifiers_scale_the_step(user):
    def step(key):
        return float(changes(user, f"{ON_SPIN} enter 0 enter", key)["spin"])

    steps = [step(key) / step("right") for key in ("shift+left", "shift+right", "ctrl+left", "ctrl+right")]
    assert steps == pytest.approx([-10, 10, -0.1, 0.1])


@presses("backspace")
@pytest.mark.no_gpu
def test_a_row_resets_to_its_default(user):
    default = settings_in(printed(Isco(user.folder)))["spin"]
    assert changes(user, f"{ON_SPIN} enter - . 1 enter", "backspace") == {"spin": default}


@pytest.mark.no_gpu
def test_typed_text_can_be_corrected_or_cancelled_and_triggers_no_binding(user):
    assert changes(user, ON_SPIN, "enter . 2 é backspace 5 enter") == {"spin": "0.25"}
    assert changes(user, ON_SPIN, "enter 2 w h escape") == {}
    result = user.run("--print --keys", f"{ON_SPIN} enter 2 enter")
    assert b"-0.998 to 0.998" in result.stderr and result.stdout.decode() == after(user, "")


@pytest.mark.no_gpu
def test_a_sphere_takes_typed_properties(user):
    keys = "2 . tab enter 7 enter down down down enter . 5 enter down enter c h a l k enter"
    assert spheres_in(after(user, keys)) == ["7 5 3 0.5 chalk", JADE]


@pytest.mark.no_gpu
def test_the_ior_row_makes_a_sphere_transparent(user):
    table = user.write("table.txt", "gold 1 0.5 0 1 0.25\njade 0 1 0 0 0.5\n")
    user.flags += ["--materials", str(table)]
    on_ior = "2 . tab" + " down" * 10
    assert spheres_in(after(user, f"{on_ior} enter 1 . 5 enter"))[0] == "0 5 3 1 1 0.5 0 1 0.25 1.5"
    assert spheres_in(after(user, f"{on_ior} left")) == [GOLD, JADE]  # it is at its least already


@presses("N")
@pytest.mark.no_gpu
def test_a_key_adds_a_star_and_a_row_turns_a_sphere_into_one_and_back(user):
    assert settings_in(after(user, "2 N"))["star"] == "0 6 2 1 9000"
    on_star = "2 . tab" + " down" * 11
    assert settings_in(after(user, f"{on_star} enter"))["star"] == "0 5 3 1 9000"
    assert after(user, f"{on_star} enter enter") == after(user, "2")


@pytest.mark.no_gpu
def test_tab_completes_paths_and_names(user):
    (user.folder / "night skies").mkdir()
    for name in ("café 1.png", "cafè 2.png", "moon.png"):
        write_sky(user.folder / "night skies" / name)
    on_env = "shift+tab shift+tab shift+tab enter"
    assert changes(user, "", f"{on_env} n i tab m tab enter")["env"].endswith("night skies/moon.png")
    assert changes(user, "", f"{on_env} n i tab c tab é tab enter")["env"].endswith("night skies/café 1.png")
    assert changes(user, "", f"{on_env} s t u tab enter") == {"env": "studio"}
    assert spheres_in(after(user, "2 . tab down down down down enter s a n d s tab enter"))[0].endswith(
        "sandstone"
    )


@presses("ctrl+o")
@pytest.mark.no_gpu
def test_a_key_opens_a_scene_and_a_wrong_name_can_be_corrected(user):
    other = printed(Isco(user.folder), user.write("other one.scene", "spin 0.25\n"))
    user.write("other.txt", "not a scene")
    assert after(user, "ctrl+o o tab enter") == other
    assert after(user, "ctrl+o o x enter backspace tab enter") == other
    assert after(user, "ctrl+o o tab escape") == after(user, "")
    assert after(user, "t ctrl+o o tab enter ctrl+o a tab enter") == after(user, "t")


@presses("ctrl+shift+s")
@pytest.mark.no_gpu
def test_save_as_names_the_file_and_warns_before_replacing_one(user):
    copy = user.folder / "my talk.scene"
    after(user, f"t ctrl+shift+s {typing('my talk')} enter 2 n ctrl+s")
    assert (user.folder / "a.scene").read_text() == START
    assert settings_in(copy.read_text())["tonemap"] == "agx" and len(spheres_in(copy.read_text())) == 3
    after(user, "ctrl+shift+s m tab enter escape")
    assert len(spheres_in(copy.read_text())) == 3
    after(user, "ctrl+shift+s m tab enter enter")
    assert len(spheres_in(copy.read_text())) == 2


@pytest.mark.no_gpu
def test_after_a_first_save_the_scene_is_its_file(isco):
    isco.write("b.scene", "spin 0.25\n")
    keys = "t ctrl+shift+s a enter"
    assert settings_in(after(isco, f"{keys} >"))["spin"] == "0.25"
    (isco.folder / "a.scene").unlink()
    after(isco, f"{keys} t > ctrl+q y")
    assert settings_in((isco.folder / "a.scene").read_text())["tonemap"] == "neutral"


@pytest.mark.no_gpu
def test_keyframes_that_are_added_and_saved_give_the_whole_film(user):
    after(user, "K d K d K ctrl+s")
    assert "from 0 to 120" in user.error("--frames auto --range 0:999 -o f.png", status=2)


@presses("n")
@pytest.mark.no_gpu
def test_new_spheres_are_added_only_in_the_editor_and_at_distinct_positions(user):
    assert spheres_in(after(user, "n")) == [GOLD, JADE]
    assert len({tuple(sphere.split()[:3]) for sphere in spheres_in(after(user, "2 n n n"))}) == 5


@presses("m", "M")
@pytest.mark.no_gpu
def test_materials_step_through_the_table(user):
    table = user.write("table.txt", "".join(f"{name} 1 1 1 0 1\n" for name in ("tin", "gold", "ash", "jade")))
    user.flags += ["--materials", str(table)]
    assert [spheres_in(after(user, f"2 . {key}"))[0].split()[-1] for key in "mM"] == ["ash", "tin"]


@presses("b", "B")
@pytest.mark.no_gpu
def test_skies_step_through_their_folder(user):
    first, last = write_sky(user.folder / "a.png"), write_sky(user.folder / "z.jpg")
    assert [changes(user, "", key) for key in ("b", "B")] == [{"env": str(last)}, {"env": str(first)}]


@presses("o")
@pytest.mark.no_gpu
def test_the_preset_key_applies_the_whole_preset(user):
    assert after(user, "o") == printed(user, "--preset subtle") != after(user, "")


@pytest.mark.no_gpu
def test_undo_reverts_edits_but_not_the_camera(user):
    assert after(user, f"{ON_SPIN} right f2 w 2 n m 1" + " ctrl+z" * 5) == after(user, "w")
    assert after(user, "f2 ctrl+z t ctrl+y") == after(user, "t")


@presses("?", "x")
def test_help_and_the_probe_show_until_they_are_closed(user):
    user.flags += ["--size", "480x270", "--overlay", "on", "--show", "radius"]
    plain = user.picture()
    for key in "?x":
        assert (user.picture("--keys", key) != plain).mean() > 0.02
        assert np.array_equal(user.picture("--keys", f"{key} escape"), plain)
    assert changes(user, "x", "i j") == {}


@presses("p")
def test_a_screenshot_matches_the_picture_and_never_overwrites(user):
    picture = user.picture("--keys", "p p")
    shots = list(user.folder.glob("exports/*.png"))
    assert len(shots) == 2 and all(np.array_equal(read_png(shot), picture) for shot in shots)


@presses("e")
def test_an_export_never_overwrites_and_its_scene_reproduces_it(user):
    user.flags += ["--export-channels", "all", "--export-format", "npy"]
    after(user, "c w 2 n e e")
    first, second = sorted((user.folder / "exports").iterdir())
    names = [f"isco_{name}.{kind}" for name in named_in_help(user, "channels") for kind in ("png", "npy")]
    assert files_in(first) == files_in(second) == sorted([*names, "isco.scene"])
    assert len(spheres_in((first / "isco.scene").read_text())) == 3
    for kind in ("png", "npy"):
        Isco(user.folder).run(first / "isco.scene", f"--channels all -o isco.{kind}")
    for name in names:
        assert (user.folder / name).read_bytes() == (first / name).read_bytes(), name


def test_an_export_that_cannot_be_written_fails_the_run(user):
    user.write("exports", "in the way")
    assert "exports" in user.error("--keys e --print", status=1)


@presses("ctrl+s")
@pytest.mark.no_gpu
def test_a_saved_scene_reopens_as_it_was(user):
    assert after(user, "w 2 n d ctrl+s") == after(user, "")
    assert len(saved_spheres(user)) == 3


@pytest.mark.no_gpu
def test_a_scripted_first_save_picks_a_new_name_and_prints_it(isco):
    said = [isco.run("--print --keys", "2 n ctrl+s n ctrl+s").stderr.decode().split()[-1] for _ in range(2)]
    assert files_in(isco.folder) == sorted(said) and len(set(said)) == 2


@pytest.mark.no_gpu
def test_a_failed_save_keeps_the_edits_and_the_old_file(user):
    result = run_on_full_disk(user, 100, "--print --keys", "2 n ctrl+s ctrl+q y n")
    assert result.returncode == 1 and "cannot write" in result.stderr
    assert len(spheres_in(result.stdout)) == 4
    assert (user.folder / "a.scene").read_text() == START
    assert files_in(user.folder) == ["a.scene", "sky.png"]


@presses("ctrl+q")
@pytest.mark.no_gpu
def test_quitting_asks_only_about_unsaved_edits(user):
    def quits(keys):
        return settings_in(after(user, f"{keys} escape t"))["tonemap"] == "aces"

    assert quits("w ctrl+q") and quits("2 n ctrl+z ctrl+q") and quits("2 n ctrl+q n")
    assert not quits("2 n ctrl+q")
    assert saved_spheres(user) == [GOLD, JADE]
    assert quits("2 n ctrl+q y")
    assert len(saved_spheres(user)) == 3


@pytest.mark.parametrize("key, start", [("r", ""), ("w", "c")], ids=["orbiting", "flying"])
@pytest.mark.parametrize("spin", [0, 0.998])
@pytest.mark.no_gpu
def test_the_camera_cannot_enter_the_horizon(user, key, start, spin):
    user.flags += ["--spin", str(spin)]
    distance = float(settings_in(after(user, start + f" {key}" * 200))["distance"])
    assert distance == pytest.approx(1.02 * (1 + np.sqrt(1 - spin**2)) / 2)


@pytest.mark.either_backend
def test_random_keys_trigger_no_sanitizer(isco):
    """Each run ends in a picture of the overlay, which --compare keeps small whatever the keys have set."""
    write_sky(isco.folder / "sky.png")
    Image.new("RGB", (160, 90)).save(isco.folder / "black.png")
    generator = random.Random(isco.flags[1])
    keys = [key for key in BOUND_KEYS if key not in ("e", "E", "p", "h", "?")] + ["é"] + 3 * ["escape"]
    keys = [key + " tab escape" if key in ("ctrl+o", "ctrl+shift+s") else key for key in keys]
    keys += 4 * "up down down down tab left right enter n".split()
    for start in ("p e", "2", "3"):
        isco.write("a.scene", START)
        played = " ".join([start, *generator.choices(keys, k=600)]).replace("ctrl+q", "ctrl+q escape")
        command = isco.command("a.scene", "--overlay on --compare black.png --tolerance 255 --keys", played)
        result = subprocess.run(
            [SANITIZED, *command[1:]],
            cwd=isco.folder,
            env=HEADLESS | {"ASAN_OPTIONS": "detect_leaks=0:exitcode=99"},  # the drivers leak
            capture_output=True,
            text=True,
            errors="replace",
            timeout=600,
        )
        typed_a_bad_sky = result.returncode == 1 and result.stderr.endswith("No such file or directory\n")
        assert typed_a_bad_sky or (result.returncode == 0 and result.stdout.startswith("rms ")), result.stderr


@pytest.mark.no_gpu
def test_stepping_through_luts_skips_a_bad_one_and_a_preset_keeps_the_choice(isco):
    for name, text in (
        ("a", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"),
        ("b", "junk"),
        ("c", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"),
    ):
        isco.write(f"{name}.cube", text)
    keys = "tab tab tab tab down down down right right o"
    assert b"/c.cube\n" in isco.run("--lut a.cube --keys", keys, "--print").stdout
