"""The window, driven by real key and mouse events under Xvfb."""

import json
import signal
import subprocess
import time

import numpy as np
import pytest
from desktop import open_window
from harness import read_png
from interface import PATIENCE_SECONDS, settings_in, spheres_in, wait_until
from PIL import Image


@pytest.fixture
def window(isco, display):
    with open_window(isco, display) as window:
        yield window


def test_keys_reach_the_scene(window):
    window.send("key 5 t minus F7 v shift+v")
    window.expect("--keys", "5 t - f7")
    before = window.screen()
    window.send("key question")
    wait_until(lambda: (window.screen() != before).any(), "the help shows")
    window.send("key Escape h h")
    window.expect("--keys", "5 t - f7")
    assert window.quit("n") == []


def test_a_held_key_orbits_until_it_is_released(window):
    window.send("keydown w")
    try:
        wait_until(lambda: window.saved_settings()["inclination"] == "0", "the camera is on the axis")
    finally:
        window.send("keyup w")
    window.wait_until_asleep()
    window.expect("--inclination 0")
    assert window.quit() == []


def test_a_drag_orbits_and_the_wheel_zooms_and_then_the_picture_is_refined(window):
    window.send("mousedown 1 mousemove 180 80 mousemove 160 70 mouseup 1 click 4 click 4")
    settings = window.saved_settings()
    assert float(settings["azimuth"]) > 0
    assert float(settings["inclination"]) > 70
    assert float(settings["distance"]) < 20
    window.expect(*(f"--{name} {settings[name]}" for name in ("azimuth", "inclination", "distance")))
    assert window.quit() == []


def test_the_picture_follows_a_resize(window):
    for width, height in ((401, 233), (1, 1), (97, 300)):
        window.send(f"windowsize {window.handle()} {width} {height}")
        window.expect(f"--size {width}x{height}")
    assert window.quit() == []


def test_a_bad_sky_leaves_the_old_one(window):
    window.isco.write("torn.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8 +X 16\n")
    window.send("key b")
    wait_until(window.messages, "it complains")
    assert window.saved_settings()["env"].endswith("/sky.png")
    window.expect()
    (complaint,) = window.quit()
    assert "torn.hdr" in complaint


def test_quitting_offers_to_save_the_edits(window):
    window.send("key 2 n ctrl+q Escape n")
    assert window.quit("y") == []
    scene = (window.isco.folder / "a.scene").read_text()
    assert (len(spheres_in(scene)), settings_in(scene)["workspace"]) == (2, "editor")


def test_a_click_selects_the_lensed_sphere_under_it(window):
    hit = window.isco.channels("hit", "--keys", "2 n 1 8")["hit"]
    window.send("key 2 n n Escape 1 8")
    spheres = spheres_in(window.save())
    row, column = np.median(np.argwhere(hit == 3), axis=0)
    window.send(f"mousemove {column:.0f} {row:.0f} click 1 key Delete")
    assert spheres_in(window.save()) == spheres[1:]
    assert window.quit() == []


def test_an_export_finishes_before_the_window_closes(window):
    window.send("key e")
    (message,) = window.quit()
    folder = window.isco.folder / message.removeprefix("isco: exported ")
    window.isco.run("-o x.png")
    assert (folder / "isco_color.png").read_bytes() == (window.isco.folder / "x.png").read_bytes()


def test_the_mouse_toggles_and_adjusts_rows_one_edit_at_a_time(window):
    window.send(f"windowsize {window.handle()} 640 480 key h")
    wait_until(lambda: window.screen()[10, 10].tolist() != window.screen()[10, 5].tolist(), "the menu shows")
    window.wait_until_asleep()
    hole, spin = (f"mousemove 150 {35 + 18 * row + 9}" for row in (1, 2))
    window.send(f"{spin} click 4 click 4")
    assert window.saved_settings()["spin"] == "0.74"
    window.send(f"{spin} mousedown 1 mousemove 120 80 mousemove 90 200 mouseup 1")
    assert window.saved_settings()["spin"] == "0.54"
    window.send(f"key ctrl+z {hole} click 1")
    settings = window.saved_settings()
    assert (settings["spin"], settings["hole"], settings["distance"]) == ("0.74", "off", "20")
    assert window.quit() == []


def test_escape_stops_a_film_and_its_frames_stay(window):
    edit(window, "at 0 exposure 1\nat 9000 exposure 2\n")
    window.expect()
    window.send("key E")
    wait_until(lambda: list(window.isco.folder.glob("exports/*/isco_0001.png")), "two frames are written")
    window.send("key Escape")
    wait_until(window.messages, "it stops")
    (message,) = window.quit()
    frames = sorted(window.isco.folder.glob("exports/*/*.png"))
    assert (
        f"exported {len(frames)} of 270001 frames" in message
        and frames[-1].stem == f"isco_{len(frames) - 1:04}"
    )


def test_an_idle_window_draws_nothing(window):
    window.wait_until_asleep()
    start = time.monotonic()
    for x in (210, 220, 230):
        window.send(f"mousemove {x} 90")
        window.wait_until_asleep()
    idle = time.monotonic() - start
    window.send("key 5")
    window.expect("--keys 5")
    assert window.quit() == []
    events = json.loads((window.isco.folder / "trace.json").read_text())["traceEvents"]
    frames = [event["ts"] / 1e6 for event in events if event["name"] == "frame"]
    assert np.diff(frames).max() > idle


def edit(window, text):
    """Appends to the scene's file, as a text editor might."""
    with open(window.isco.folder / "a.scene", "a") as file:
        file.write(text)


def test_a_changed_file_reloads_as_one_undo_step_and_a_bad_line_is_reported(window):
    window.isco.write("b.scene", "env sky.png\n")
    edit(window, "sky-gain 2 # mine\nexposure 1\n")
    window.expect()
    edit(window, "exposure high\n")
    wait_until(window.messages, "it complains")
    window.send("key ctrl+z")
    window.isco.flags[2] = "b.scene"
    window.expect()
    window.send("key ctrl+y ctrl+s")
    wait_until(lambda: "would lose" in window.messages()[-1], "it asks")
    window.send("key Escape")
    assert "a.scene:4: exposure" in window.quit()[0]
    assert (window.isco.folder / "a.scene").read_text().endswith("exposure high\n")


def test_saving_at_once_after_a_change_to_the_file_keeps_it(window):
    edit(window, "sphere 0 5 3 2 gold # mine\n")
    assert "sphere 0 5 3 2 gold # mine\n" in window.save()


@pytest.mark.parametrize("answer, exposure, tonemap", [("l", "1", "aces"), ("o", "0", "agx")])
def test_it_asks_when_the_file_and_the_window_both_have_changes(window, answer, exposure, tonemap):
    window.send("key t")
    window.expect("--keys t")
    edit(window, "exposure 1\n")
    wait_until(window.messages, "it asks")
    window.send(f"key {answer}")
    window.expect(f"--exposure {exposure} --tonemap {tonemap}")
    settings = window.saved_settings()
    assert (settings["exposure"], settings["tonemap"]) == (exposure, tonemap)


@pytest.mark.either_backend
def test_overwriting_a_changed_file_while_quitting_quits(window):
    window.send("key t")
    window.expect("--keys t")
    edit(window, "exposure 1\n")
    wait_until(window.messages, "it asks")
    window.send("key Escape")
    window.quit("y", "o")
    assert settings_in((window.isco.folder / "a.scene").read_text())["tonemap"] == "agx"


@pytest.mark.either_backend
def test_saving_asks_before_it_replaces_an_edit_that_looks_half_written(isco, display):
    with open_window(isco, display, scene="env sky.png\nexposure 1.5\n") as window:
        isco.write("a.scene", "env sky.png\nexposure 1")
        window.send("key ctrl+s")
        wait_until(window.messages, "it answers")
        assert (isco.folder / "a.scene").read_text().endswith("exposure 1")
        time.sleep(1)  # the question must still be open after the window has noticed the change by itself
        window.send("key l")
        window.expect("--exposure 1")


def test_a_sky_a_lut_and_a_material_table_follow_their_files(window):
    edit(window, "workspace editor\n")  # its spheres' shaders compile sooner than the lens view's
    window.isco.flags += ["--workspace", "editor"]
    for level in 0.5, 0.25:
        Image.new("RGB", (16, 8), (0, int(200 * level), 0)).save(window.isco.folder / "sky.png")
        window.isco.write("a.cube", f"LUT_1D_SIZE 2\n{level} 0 0\n1 1 1\n")
        window.isco.write("table.txt", f"tin {level} 1 1 0 1\n")
        edit(window, "lut a.cube\nmaterials table.txt\nsphere 0 5 3 2 tin\n" * (level == 0.5))
        window.expect()
    assert window.quit() == []


@pytest.mark.either_backend
def test_a_keyframed_lut_plays(window):
    window.isco.write("a.cube", "LUT_1D_SIZE 2\n0.5 0 0\n1 1 1\n")
    edit(window, "turbulence 0\nat 0 lut none\nat 0.1 lut a.cube\n")
    window.expect()
    window.send("key space")
    wait_until(lambda: window.screen()[:180, :320, 0].min() > 120, "the LUT has raised the reds")
    window.send("key space")  # it takes fewer samples while it plays
    window.expect("--time 1")


@pytest.mark.either_backend
def test_a_slide_whose_sky_is_missing_keeps_its_line(window):
    slide = window.isco.write("b.scene", "env gone.png\n")
    window.send("key greater")
    wait_until(window.messages, "it says that the sky is missing")
    window.expect("--env stars")
    window.send("key ctrl+s")
    assert "gone.png" in window.quit()[0] and "env gone.png\n" in slide.read_text()


@pytest.mark.either_backend
def test_a_hangup_rescues_the_edits_and_the_keyframes_that_a_flag_overrides(isco, display):
    with open_window(isco, display, scene="env sky.png\nat 0 spin 0.1\nat 1 spin 0.2\n") as window:
        window.send("key t")
        window.expect("--keys t")
        window.process.send_signal(signal.SIGHUP)
        assert window.process.wait(PATIENCE_SECONDS) == -signal.SIGHUP
    (rescued,) = (path.read_text() for path in isco.folder.glob("isco-rescued-*.scene"))
    assert settings_in(rescued)["tonemap"] == "agx" and "at 0 spin 0.1\nat 1 spin 0.2\n" in rescued


@pytest.mark.either_backend
def test_a_half_written_file_loses_no_flag_and_a_new_value_overrides_one(isco, display):
    text = "env sky.png\nspin 0.25\nfov 25\nexposure 1\n"  # the window's flags give a spin of 0.7 and a fov of 40
    with open_window(isco, display, scene=text) as window:
        for partial in ("", text[: text.index("5")], text[: text.index("spin")]):
            isco.write("a.scene", partial)
            time.sleep(1)  # long enough for the window to read it
            isco.write("a.scene", text)
            time.sleep(1)
        isco.write("a.scene", text.replace("fov 25", "fov 50"))
        window.expect("--fov 50")
        assert window.quit() == []


@pytest.mark.either_backend
def test_the_first_save_asks_for_a_name_and_then_quitting_asks_nothing(isco, display):
    with open_window(isco, display, scene=None) as window:
        window.send("key t ctrl+s w a v e Return")
        assert window.quit() == ["isco: saved wave.scene"]
    settings = settings_in((isco.folder / "wave.scene").read_text())
    assert (settings["tonemap"], settings["inclination"]) == ("agx", "70")


def test_frames_are_drawn_while_shaders_compile_and_then_the_new_picture_comes(isco, display):
    with open_window(isco, display, debug=False, MESA_SHADER_CACHE_DISABLE="true") as window:
        window.send("key t ctrl+s")
        window.expect("--tonemap agx")
        assert window.quit() == []
    events = json.loads((isco.folder / "trace.json").read_text())["traceEvents"]
    names = [event["name"] for event in sorted(events, key=lambda event: event.get("ts", 0))]
    assert "frame while compiling" in names[names.index("render") :]


GLFW_3_4_ON_X11 = r"""
#include <stdio.h>
const char *glfwGetVersionString(void) { return "3.4.0 Wayland X11 GLX Null EGL OSMesa monotonic shared"; }
int glfwGetPlatform(void) { return 0x00060004; }
void glfwSwapInterval(int interval) { fprintf(stderr, "swap interval %d\n", interval); }
"""


@pytest.mark.either_backend
def test_vsync_stays_on_when_glfw_3_4_names_wayland_but_runs_on_x11(isco, display):
    if "gl" not in isco.flags:
        pytest.skip("only OpenGL sets vsync through GLFW")
    mock = isco.folder / "mock.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", mock, isco.write("mock.c", GLFW_3_4_ON_X11)], check=True)
    with open_window(isco, display, debug=False, LD_PRELOAD=str(mock)) as window:
        assert set(window.quit()) == {"swap interval 1"}


@pytest.mark.either_backend
def test_a_screenshot_taken_by_scripted_keys_waits_for_the_sky(isco, display):
    with open_window(isco, display, keys="p") as window:
        (screenshot,) = isco.folder.glob("exports/*.png")
        assert abs(read_png(screenshot) - window.screen()[:180, :320]).max() <= 1
