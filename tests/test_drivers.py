"""What other people's machines do: drivers that fail or lack things, other keyboards, scales and locales."""

import ctypes
import os
import re
import subprocess

import numpy as np
import pytest
from astropy import units
from astropy.io import fits
from desktop import open_window, x_server
from harness import HEADLESS, NATIVE, Isco, needs_both, read_png
from interface import PATIENCE_SECONDS, named_in_help, printed, settings_in, spheres_in, wait_until


@pytest.fixture
def anyone(tmp_path):
    """One who names no backend."""
    return Isco(tmp_path, ["--ui-scale", "1"])


def fault(name):
    return {"LD_LIBRARY_PATH": str(NATIVE / "faulty"), "ISCO_FAULT": name}


def backend_used(isco, *flags, **environment):
    result = isco.run("--size 8x8 --channels hit --bench 1", *flags, **environment)
    said = re.sub("ATTENTION.*\n", "", result.stderr.decode())  # Mesa's, on being told a name
    return re.search(r"backend (\w+)", result.stdout.decode())[1], said


@needs_both
def test_a_real_gpus_opengl_beats_the_processors_vulkan(anyone):
    if "llvmpipe" not in anyone.run("--list-devices").stdout.decode().splitlines()[0]:
        pytest.skip("Vulkan has a GPU here")
    haswell = {"force_gl_renderer": "Mesa Intel(R) HD Graphics 4600"}
    assert backend_used(anyone) == backend_used(anyone, "--backend vk", **haswell) == ("vk", "")
    assert backend_used(anyone, **haswell) == (
        "gl",
        "isco: Vulkan has no GPU here, only the processor; using OpenGL\n",
    )


@needs_both
def test_a_device_that_lacks_a_feature_is_passed_over(anyone):
    backend, said = backend_used(anyone, **fault("unfiltered"))
    assert backend == "gl" and "no suitable device" in said


@needs_both
def test_a_slow_gpu_gets_costly_rays_in_smaller_submissions(anyone):
    anyone.write("a.scene", "".join(f"sphere {n} 50 50 0.1 chalk\n" for n in range(4096)))
    flags = "--backend vk --size 512x256 --quality 10 --channels hit -o"
    said = anyone.run("a.scene", flags, "cut.npy", **fault("integrated")).stderr.decode()
    groups = [int(count) for count in re.findall(r"groups (\d+)", said)]
    assert len(groups) > 1 and sum(groups) == 512 * 256 / 128
    anyone.run("a.scene", flags, "whole.npy")
    assert (anyone.folder / "cut_hit.npy").read_bytes() == (anyone.folder / "whole_hit.npy").read_bytes()


@needs_both
def test_a_swapchain_that_fails_gives_way_to_opengl(anyone, display):
    with open_window(anyone, display, **fault("swapchain")) as window:
        (said,) = window.quit()
    assert "cannot show pictures in this window" in said and said.endswith("using OpenGL")


@needs_both
def test_a_lost_device_does_not_lose_the_edits(anyone, display):
    with open_window(anyone, display, **fault("lost")) as window:
        window.send("key 2 n 1")
        window.expect("--keys", "2 n 1")
        anyone.write("now", "")
        window.send("key 5")
        assert window.process.wait(PATIENCE_SECONDS) == 1
    (rescued,) = anyone.folder.glob("isco-rescued-*.scene")
    assert "stopped responding" in window.messages()[0] and rescued.name in window.messages()[1]
    assert len(spheres_in(printed(Isco(anyone.folder), rescued))) == 1


@needs_both
@pytest.mark.parametrize("name", ["hidden", "dropped"])
def test_work_goes_on_while_no_frame_is_shown_and_then_the_last_is_drawn_again(anyone, display, name):
    with open_window(anyone, display, **fault(name)) as window:
        anyone.write("now", "")
        window.send("key 5 p")
        wait_until(window.messages, "the screenshot is saved")
        (anyone.folder / "now").unlink()
        window.expect("--keys 5")


@pytest.mark.either_backend
def test_a_held_key_exports_once_but_repeats_a_small_step(isco, display):
    with open_window(isco, display) as window:
        window.send("keydown p sleep 1.5 keyup p keydown minus sleep 1.5 keyup minus")
        window.wait_until_asleep()
        assert float(settings_in(window.save())["exposure"]) < -1
    assert len(list(isco.folder.glob("exports/*"))) == 1


@pytest.mark.either_backend
@pytest.mark.parametrize("layout", ["fr", "ru"])
def test_keys_work_by_their_places_on_other_keyboards(isco, layout):
    w, t, s, left_ctrl = 25, 28, 39, 37  # X's codes for those places
    with x_server() as display:
        subprocess.run(["setxkbmap", "-display", display, layout], check=True)
        with open_window(isco, display, LC_ALL="C.UTF-8") as window:
            window.send(f"key {w} {t} sleep 0.5 keydown {left_ctrl} key {s} keyup {left_ctrl}")
            wait_until(window.messages, "it saves")
    settings = settings_in((isco.folder / "a.scene").read_text())
    assert float(settings["inclination"]) < 70 and settings["tonemap"] == "agx"


@pytest.mark.either_backend
def test_the_command_key_serves_as_ctrl(isco, display):
    with open_window(isco, display) as window:
        window.send("key super+s")
        wait_until(window.messages, "it saves")
        assert window.quit() == []


def set_dots_an_inch(display, dots):
    x11, text = ctypes.CDLL("libX11.so.6"), f"Xft.dpi: {dots}\n".encode()
    x11.XOpenDisplay.restype = x11.XDefaultRootWindow.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    resource_manager, string = ctypes.c_ulong(23), ctypes.c_ulong(31)
    root = ctypes.c_ulong(x11.XDefaultRootWindow(connection))
    x11.XChangeProperty(connection, root, resource_manager, string, 8, 0, text, len(text))
    x11.XCloseDisplay(connection)


@pytest.mark.either_backend
def test_at_a_doubled_scale_the_window_still_fits_the_screen(isco):
    with x_server() as display:
        set_dots_an_inch(display, 192)
        environment = HEADLESS | {"DISPLAY": display}
        with subprocess.Popen(
            isco.command("--size 400x200 --hole off --sky off"), env=environment
        ) as process:
            command = "xdotool search --sync --onlyvisible --name ^isco$ sleep 1 getwindowgeometry".split()
            geometry = subprocess.run(
                command, env=environment, capture_output=True, text=True, timeout=60
            ).stdout
            process.kill()
    assert "640x320" in geometry


@pytest.mark.either_backend
def test_a_turkish_locale_does_not_change_the_letter_i(isco, display):
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "UTF-8", isco.folder / "tr_TR.UTF-8"], check=True)
    isco.flags += "--export-format fits --export-channels hit".split()
    with open_window(isco, display, LOCPATH=str(isco.folder), LC_ALL="tr_TR.UTF-8") as window:
        window.send("key i e")
        wait_until(window.messages, "it exports")
    (path,) = isco.folder.glob("exports/*/*.fits")
    assert b"SPIN    =" in path.read_bytes() and fits.getheader(path)["PITCH"] > 0


@pytest.mark.either_backend
def test_every_fits_unit_is_the_standards(isco):
    isco.run("--size 4x4 --samples 1 --channels all -o a.fits")
    for name in set(named_in_help(isco, "channels")) - {"flux"}:
        units.Unit(fits.getheader(isco.folder / f"a_{name}.fits")["BUNIT"], format="fits")


@pytest.mark.parametrize("scale", [1, 2])
def test_the_window_opens_under_wayland(isco, scale):
    """ISCO_WAYLAND_GLFW names the folder of a GLFW that can, where the system's cannot."""
    if "ISCO_WAYLAND_GLFW" not in os.environ:
        pytest.skip("it needs weston, and a GLFW for Wayland")
    environment = HEADLESS | {"XDG_RUNTIME_DIR": str(isco.folder), "WAYLAND_DISPLAY": "w"}
    weston = "weston -B headless-backend.so --use-pixman -S w --debug --no-config"
    weston += f" --width 640 --height 480 --scale {scale}"
    with subprocess.Popen(weston.split(), env=environment, stderr=subprocess.DEVNULL) as server:
        wait_until((isco.folder / "w").exists, "weston starts")
        flags = "--samples 1 --fx none --fullscreen on --overlay off --debug"
        environment |= {"LD_LIBRARY_PATH": os.environ["ISCO_WAYLAND_GLFW"]}
        process = subprocess.Popen(isco.command(flags), env=environment)
        try:
            expected = isco.picture(f"--size {640 * scale}x{480 * scale} --samples 1 --fx none")

            def shows():
                subprocess.run("weston-screenshooter", cwd=isco.folder, env=environment, check=True)
                (shot,) = isco.folder.glob("wayland-screenshot*")
                picture = read_png(shot)[..., :3]
                shot.unlink()
                return np.abs(picture - expected).max() <= 1

            wait_until(shows, "the picture fills the screen")
        finally:
            process.kill()
            server.terminate()
