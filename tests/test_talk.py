"""Giving a talk: stepping through a folder of scenes, the presenter's screen, notices and the film key."""

import re

import numpy as np
import pytest
from interface import files_in, named_in_help, printed, settings_in, write_sky

MORE_SPIN = "alt+down alt+down alt+right"
BLACK = "--size 400x225 --sky off --fx none --samples 1 --overlay presenter"


@pytest.fixture
def talk(isco):
    for name, spin in (("1 start", 0.1), ("2 middle", 0.2), ("10 end", 0.9)):
        isco.write(f"{name}.scene", f"spin {spin}\nui-scale 3\ncaption {name}: it's g = ν/ν₀\n")
    isco.write("notes.txt", "not a scene")
    isco.flags += ["1 start.scene"]
    return isco


def after(isco, keys, *flags):
    return settings_in(printed(isco, *flags, "--keys", f" {keys}"))


@pytest.mark.no_gpu
def test_keys_step_through_the_folder_in_order_and_stop_at_its_ends(talk):
    steps = {">": "0.2", "> >": "0.9", "> > >": "0.9", "> > <": "0.2", "<": "0.1", "> } >": "0.2"}
    assert {keys: after(talk, keys)["spin"] for keys in steps} == steps
    assert after(talk, ">")["caption"] == "2 middle: it's g = ν/ν₀"


@pytest.mark.no_gpu
def test_the_presenters_arrows_step_the_slides_and_alt_arrows_edit_the_rows(talk):
    talk.flags += ["--overlay", "presenter"]
    steps = {
        "right down right": "0.9",
        "right right left": "0.2",
        "down up": "0.1",
        "pagedown pagedown pageup": "0.2",
    }
    for keys, spin in steps.items():
        settings = after(talk, keys)
        assert (settings["spin"], settings["hole"]) == (spin, "on")
    assert after(talk, "alt+down alt+down alt+right")["spin"] == "0.12"


@pytest.mark.no_gpu
def test_flags_and_display_settings_persist_from_scene_to_scene(talk):
    talk.write("2 middle.scene", "ui-scale 1\noverlay off\nworkspace editor\nfov 50")
    settings = after(talk, "h >", "--overlay on --samples 7")
    names = ("ui-scale", "overlay", "workspace", "samples", "fov")
    assert [settings[name] for name in names] == ["3", "presenter", "editor", "7", "50"]


@pytest.mark.no_gpu
def test_a_bad_scene_is_reported_and_skipped(talk):
    talk.write("2 middle.scene", "spin 7")
    result = talk.run("--print --keys >")
    assert b"2 middle.scene:1: spin" in result.stderr and b"spin 0.9\n" in result.stdout


@pytest.mark.no_gpu
def test_keys_step_through_the_demos(isco):
    demos = named_in_help(isco, "demos")
    assert printed(isco, "--keys }") == printed(isco, "--keys >") == printed(isco, "--demo", demos[0])
    assert printed(isco, "--keys {") == printed(isco, "--demo", demos[-1])


@pytest.mark.no_gpu
@pytest.mark.parametrize("away, back", [("> >", "< <"), ("}", ">")])
def test_unsaved_edits_come_back_with_their_undo(talk, away, back):
    assert after(talk, f"t {away}")["tonemap"] == "aces"
    assert after(talk, f"t {away} {back}")["tonemap"] == "agx"
    assert after(talk, f"t {away} {back} ctrl+z")["tonemap"] == "aces"


@pytest.mark.no_gpu
def test_quitting_asks_about_each_scene_that_was_left_with_edits(talk):
    def saved():
        return ["tonemap agx" in path.read_text() for path in sorted(talk.folder.glob("*.scene"))]

    assert after(talk, "t > t > ctrl+q escape t")["tonemap"] == "neutral" and saved() == [False] * 3
    after(talk, "t > t > ctrl+q n y")
    assert saved() == [True, False, False]


@pytest.mark.no_gpu
def test_h_cycles_the_overlay(isco):
    assert [after(isco, "h " * count, "--overlay on")["overlay"] for count in (1, 2, 3)] == [
        "presenter",
        "off",
        "on",
    ]


def test_the_presenter_has_no_menu_but_shows_a_changed_value_for_a_moment(isco):
    isco.flags += f"{BLACK} --hole off".split()
    isco.flags += ["--env", str(write_sky(isco.folder / "sky.png"))]

    def ink(keys, *flags):
        return isco.picture("--keys", f" {keys}", *flags)[..., :3].max(axis=2) > 100

    assert not ink("").any()
    assert ink(MORE_SPIN)[:60].any() and not ink(MORE_SPIN + " escape" * 45).any()
    assert ink("", "--caption Hello")[-40:].any() and ink("x")[:60, 200:].any() and ink("v")[-80:].any()


@pytest.mark.no_gpu
@pytest.mark.parametrize(
    "flags, notice",
    [
        ("--dof-aperture 4", "--dof-aperture does nothing without --fx +dof"),
        ("--saturation 2 --preset subtle", "--saturation does nothing without --fx +grade"),
        ("--spot-size 1", "--spot-size does nothing without --spot on"),
        ("--dof-aperture 4 --preset cinematic", None),
        ("--dof-aperture 4 --fx +dof", None),
        ("--outer 5 --disk off", None),
    ],
)
def test_a_flag_that_does_nothing_gets_a_notice(isco, flags, notice):
    assert isco.run(flags, "--print").stderr.decode() == (f"isco: {notice}\n" if notice else "")


@pytest.mark.no_gpu
def test_an_effect_with_a_sign_adds_to_the_preset(isco):
    assert settings_in(printed(isco, "--fx +dof --preset subtle"))["fx"] == "bloom,dof,dither"


def test_a_sphere_put_behind_the_hole_makes_a_symmetric_ring(isco):
    flags = "--spin 0 --disk off --azimuth 40 --inclination 63 --size 41x41 --fov 50 --keys"
    ring = isco.channels("hit", flags, "2 n ctrl+b")["hit"] == 3
    assert ring[20].sum() > 1 and not ring[20, 20] and (ring == ring.T).all() and (ring == ring[::-1]).all()
    position = np.array(after(isco, "2 n ctrl+b", flags.removesuffix(" --keys"))["star"].split()[:3], float)
    assert np.linalg.norm(position) == pytest.approx(np.hypot(6, 2))


def test_four_keys_make_a_bright_einstein_ring_in_the_default_scene(isco):
    brightness = isco.picture("--size 96x96 --samples 1 --keys", "2 n ctrl+b 1")[..., :3].min(axis=2)
    angles, radii = np.meshgrid(np.radians(np.arange(0, 360, 5)), np.arange(48), indexing="ij")
    spokes = brightness[(48 + radii * np.sin(angles)).astype(int), (48 + radii * np.cos(angles)).astype(int)]
    assert (spokes.max(axis=1) > 150).all() and spokes[:, :12].max() < 80


@pytest.mark.no_gpu
def test_the_ring_key_is_one_undo_step_and_keeps_a_disk_that_was_asked_for(isco):
    assert after(isco, "2 n ctrl+b ctrl+z") == after(isco, "2 n")
    assert after(isco, "2 n ctrl+b", "--disk on")["disk"] == "on"


@pytest.mark.either_backend
def test_the_picture_moves_aside_whole_for_the_inset(isco):
    isco.flags += [*BLACK.split(), "--env", str(write_sky(isco.folder / "sky.png"))]
    screen = isco.picture("--inset side")[..., :3]
    inset_columns = np.flatnonzero((screen == (12, 14, 18)).all(axis=2).sum(axis=0) > 20)
    left = inset_columns.max() + 1 + inset_columns.min() // 2  # half a margin beyond the inset
    height = 225 * (400 - left) // 400
    top = (225 - height) // 2
    alone = isco.picture(f"--overlay off --size {400 - left}x{height}")[..., :3]
    assert alone.max() > 100 and np.array_equal(screen[top : top + height, left:], alone)


@pytest.mark.parametrize("more", ["", "--subframes 2"])
def test_the_film_key_writes_frames_that_its_scene_reproduces(isco, more):
    write_sky(isco.folder / "sky.png")
    scene = isco.write(
        "a.scene", "env sky.png\nfx motion-blur\nfps 2\nat 0 azimuth 0 spin 0\nat 1 azimuth 9 spin 0.9"
    )
    said = isco.run(
        scene, "--size 32x18 --samples 1 --print", *filter(None, [more]), "--keys", "3 ] E"
    ).stderr.decode()
    folder = isco.folder / re.search(r"exported 3 of 3 frames to (.*)", said)[1]
    isco.run(folder / "isco.scene", "--frames auto -o isco.png")
    frames = [f"isco_000{frame}.png" for frame in range(3)]
    assert files_in(folder) == ["isco.scene", *frames]
    assert all((folder / name).read_bytes() == (isco.folder / name).read_bytes() for name in frames)


@pytest.mark.no_gpu
@pytest.mark.parametrize(
    "line, caption",
    [
        ("Question #1: why? # ask twice", "Question #1: why?"),
        ('"Dark stars", said Michell', '"Dark stars", said Michell'),
        ("'Tis black", "'Tis black"),
        ('"a # b" # c', "a # b"),
    ],
)
def test_saving_keeps_a_caption_as_typed_and_drops_the_presenter_overlay(isco, line, caption):
    scene = isco.write("a.scene", f"caption {line}\n")
    assert printed(isco, scene) == printed(isco, f"--caption={caption}")
    isco.run(scene, "--overlay presenter --print --keys", "t ctrl+s")
    assert f"caption {line}\n" in scene.read_text() and "overlay" not in scene.read_text()


@pytest.mark.no_gpu
def test_a_scene_keeps_the_name_of_a_lut_that_is_missing(talk):
    talk.write("2 middle.scene", "lut gone.cube\n")
    assert after(talk, ">")["lut"].endswith("gone.cube")
