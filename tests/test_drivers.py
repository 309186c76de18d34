"""Other people's machines: faulty or limited drivers, small or slow GPUs, keyboards, display scales and locales.

faulty_vulkan.cpp imitates the drivers.
"""

import ctypes
import os
import re
import subprocess

import numpy as np
import pytest
from astropy import units
from astropy.io import fits
from desktop import open_window, x_server
from harness import HEADLESS, NATIVE, ROOT, Isco, needs_both, read_png
from interface import PATIENCE_SECONDS, named_in_help, printed, settings_in, spheres_in, wait_until

TINY_SKY = f"--env={ROOT / 'tests/tiny-sky.png'}"
ONLY_SKY = "--backend vk --hole off --samples 1 --fx none"
WORKGROUP_PIXELS = 8 * 16


@pytest.fixture
def no_backend(tmp_path):
    """Runs isco as a user who names no backend does."""
    return Isco(tmp_path, ["--ui-scale", "1"])


def fault(name):
    """The environment that puts the mock loader in place of Vulkan's."""
    return {"LD_LIBRARY_PATH": str(NATIVE / "faulty"), "ISCO_FAULT": name, "ISCO_LOG": "vulkan.log"}


def logged(isco, event, thread=r"\w+"):
    """The numbers that the mock has logged with an event."""
    log = (isco.folder / "vulkan.log").read_text()
    return [int(number) for number in re.findall(rf"^{event} (\d+) {thread}$", log, re.MULTILINE)]


def backend_and_messages(isco, *flags, **environment):
    result = isco.run("--size 8x8 --channels hit --bench 1", *flags, **environment)
    messages = re.sub("ATTENTION.*\n", "", result.stderr.decode())  # Mesa's notice about force_gl_renderer
    return re.search(r"backend (\w+)", result.stdout.decode())[1], messages


@needs_both
def test_opengl_on_a_gpu_is_preferred_to_software_vulkan(no_backend):
    if "llvmpipe" not in no_backend.run("--list-devices").stdout.decode().splitlines()[0]:
        pytest.skip("Vulkan has a GPU here")
    haswell = {"force_gl_renderer": "Mesa Intel(R) HD Graphics 4600"}
    assert backend_and_messages(no_backend) == ("vk", "")
    assert backend_and_messages(no_backend, "--backend vk", **haswell) == ("vk", "")
    notice = "isco: Vulkan has only a software driver here; using OpenGL\n"
    assert backend_and_messages(no_backend, **haswell) == ("gl", notice)


@needs_both
def test_a_device_that_lacks_a_feature_is_skipped(no_backend):
    backend, messages = backend_and_messages(no_backend, **fault("unfiltered"))
    assert backend == "gl" and "no suitable device" in messages


@needs_both
def test_an_integrated_gpu_with_a_small_heap_uses_shared_memory(no_backend):
    no_backend.run(ONLY_SKY, TINY_SKY, "--size 1280x720 -o small.png", **fault("integrated"))
    assert logged(no_backend, "heap-full")
    no_backend.run(ONLY_SKY, TINY_SKY, "--size 1280x720 -o large.png", **fault("discrete"))
    assert (no_backend.folder / "small.png").read_bytes() == (no_backend.folder / "large.png").read_bytes()


@needs_both
def test_the_largest_picture_that_is_accepted_fits_in_a_small_heap(no_backend):
    flags = ["--backend vk --hole off --bench 1 --size"]
    refusal = no_backend.error(*flags, "4000x2000", status=1, **fault("small"))
    width, height = map(int, re.search(r"largest of that shape is (\d+)x(\d+)", refusal).groups())
    assert width * height * 16 > 96e6 / 10  # its radiance alone takes a fair part of the heap
    no_backend.run(*flags, f"{width}x{height}", **fault("small"))
    assert not logged(no_backend, "heap-full")


@needs_both
def test_a_picture_larger_than_the_heap_is_rendered_in_bands_that_fit(no_backend):
    no_backend.run(ONLY_SKY, TINY_SKY, "--size 3000x2000 -o a.ppm", **fault("small"))
    assert read_png(no_backend.folder / "a.ppm").shape == (2000, 3000, 3)
    assert not logged(no_backend, "heap-full")


@needs_both
@pytest.mark.parametrize("gpu", ["integrated", "discrete"])
def test_costly_rays_are_split_into_several_submissions(no_backend, gpu):
    no_backend.write("a.scene", "".join(f"sphere {n} 50 50 0.1 chalk\n" for n in range(4096)))
    flags = "--backend vk --size 512x512 --quality 10 --interpolate off --channels hit -o"
    no_backend.run("a.scene", flags, "split.npy", **fault(gpu))
    groups = logged(no_backend, "dispatch")
    assert len(groups) > 1 and sum(groups) == 512 * 512 / WORKGROUP_PIXELS
    no_backend.run("a.scene", flags, "whole.npy")
    split, whole = (np.load(no_backend.folder / f"{name}_hit.npy") for name in ("split", "whole"))
    np.testing.assert_array_equal(split, whole)


@needs_both
def test_submissions_shrink_once_one_is_measured_to_be_slow(no_backend):
    flags = "--backend vk --size 512x256 --channels hit --frames 8 --sweep azimuth=0:30 -o a.npy"
    no_backend.run(flags, **fault("slow"))
    groups, frame = logged(no_backend, "dispatch"), 512 * 256 / WORKGROUP_PIXELS
    assert groups[0] == frame and max(groups[-2:]) < frame and sum(groups) == 8 * frame


@needs_both
def test_a_large_mesh_draw_is_split_and_gives_the_same_picture(no_backend):
    spheres = (f"sphere 0 {n % 8 - 3.5} {n // 8 - 3.5} 0.4 chalk\n" for n in range(64))
    no_backend.write("a.scene", "".join(spheres))
    flags = "--backend vk --size 64x48 --view scene --mesh on --subdivision 4 --inspect normal --hole off"
    no_backend.run("a.scene", flags, TINY_SKY, "-o whole.png", **fault("discrete"))
    whole = logged(no_backend, "draw")
    (no_backend.folder / "vulkan.log").unlink()
    no_backend.run("a.scene", flags, TINY_SKY, "-o split.png", **fault("small"))
    split = logged(no_backend, "draw")
    assert len(split) > len(whole) and sum(split) == sum(whole)
    assert (no_backend.folder / "split.png").read_bytes() == (no_backend.folder / "whole.png").read_bytes()


@needs_both
def test_concurrent_dispatches_do_not_depend_on_each_other(no_backend):
    """A software driver runs them one after another, and so would hide a missing barrier."""
    flags = "--backend vk --demo planets --size 160x90 -o"
    no_backend.run(flags, "reversed.npy", **fault("reversed"))
    assert logged(no_backend, "concurrent")
    no_backend.run(flags, "forward.npy")
    np.testing.assert_array_equal(
        *(np.load(no_backend.folder / f"{name}.npy") for name in ("reversed", "forward"))
    )


@needs_both
def test_the_window_falls_back_on_opengl_if_the_swapchain_fails(no_backend, display):
    with open_window(no_backend, display, **fault("swapchain")) as window:
        (message,) = window.quit()
    assert "cannot show pictures in this window" in message and message.endswith("using OpenGL")


@needs_both
@pytest.mark.parametrize("platform", ["x11", "wayland"])
def test_with_glfw_3_4_the_running_platform_decides_on_vsync(no_backend, display, platform):
    """Its version string names both platforms. Under Wayland, the compositor paces the frames."""
    fifo = 2  # VK_PRESENT_MODE_FIFO_KHR
    glfw_3_4 = fault(platform) | {"LD_PRELOAD": str(NATIVE / "faulty/libvulkan.so.1")}
    with open_window(no_backend, display, debug=False, **glfw_3_4):
        assert (logged(no_backend, "swapchain")[-1] == fifo) == (platform == "x11")


@needs_both
def test_a_lost_device_does_not_lose_the_edits(no_backend, display):
    with open_window(no_backend, display, **fault("lost")) as window:
        window.send("key 2 n 1")
        window.expect("--keys", "2 n 1")
        no_backend.write("now", "")
        window.send("key 5")
        assert window.process.wait(PATIENCE_SECONDS) == 1
    (rescued,) = no_backend.folder.glob("isco-rescued-*.scene")
    assert "stopped responding" in window.messages()[0] and rescued.name in window.messages()[1]
    assert len(spheres_in(printed(Isco(no_backend.folder), rescued))) == 1


@needs_both
@pytest.mark.parametrize("name", ["hidden", "dropped"])
def test_work_continues_while_frames_are_dropped_and_the_window_then_catches_up(no_backend, display, name):
    with open_window(no_backend, display, **fault(name)) as window:
        no_backend.write("now", "")
        window.send("key 5 p")
        wait_until(window.messages, "the screenshot is saved")
        (no_backend.folder / "now").unlink()
        window.expect("--keys 5")


@pytest.mark.either_backend
def test_a_held_key_exports_once_but_repeats_a_small_step(isco, display):
    with open_window(isco, display) as window:
        window.send("keydown p sleep 1.5 keyup p keydown minus sleep 1.5 keyup minus")
        window.wait_until_asleep()
        assert float(window.saved_settings()["exposure"]) < -1
    assert len(list(isco.folder.glob("exports/*"))) == 1


@pytest.mark.either_backend
@pytest.mark.parametrize("layout", ["fr", "ru"])
def test_keys_are_bound_by_position_on_other_keyboard_layouts(isco, layout):
    w, t, s, left_ctrl = 25, 28, 39, 37  # X key codes
    with x_server() as display:
        subprocess.run(["setxkbmap", "-display", display, layout], check=True)
        with open_window(isco, display, LC_ALL="C.UTF-8") as window:
            window.send(f"key {w} {t} sleep 0.5 keydown {left_ctrl} key {s} keyup {left_ctrl}")
            wait_until(window.messages, "it saves")
    settings = settings_in(printed(Isco(isco.folder), "a.scene"))
    assert float(settings["inclination"]) < 70 and settings["tonemap"] == "agx"


@pytest.mark.either_backend
def test_the_command_key_acts_as_ctrl(isco, display):
    with open_window(isco, display) as window:
        window.send("key super+s")
        wait_until(window.messages, "it saves")
        assert window.quit() == []


def set_dpi(display, dpi):
    x11, text = ctypes.CDLL("libX11.so.6"), f"Xft.dpi: {dpi}\n".encode()
    x11.XOpenDisplay.restype = x11.XDefaultRootWindow.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    resource_manager, string = ctypes.c_ulong(23), ctypes.c_ulong(31)
    root = ctypes.c_ulong(x11.XDefaultRootWindow(connection))
    x11.XChangeProperty(connection, root, resource_manager, string, 8, 0, text, len(text))
    x11.XCloseDisplay(connection)


@pytest.mark.either_backend
def test_at_a_doubled_scale_the_window_still_fits_the_screen(isco):
    with x_server() as display:
        set_dpi(display, 192)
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
def test_every_fits_unit_follows_the_standard(isco):
    isco.run("--size 4x4 --samples 1 --channels all -o a.fits")
    for name in set(named_in_help(isco, "channels")) - {"flux", "stokes_q", "stokes_u", "stokes_v"}:
        units.Unit(fits.getheader(isco.folder / f"a_{name}.fits")["BUNIT"], format="fits")


@pytest.mark.parametrize("scale", [1, 2])
def test_the_window_opens_under_wayland(isco, scale):
    """ISCO_WAYLAND_GLFW names the folder of a GLFW library that is built for Wayland."""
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

            def shows_expected_picture():
                subprocess.run("weston-screenshooter", cwd=isco.folder, env=environment, check=True)
                (shot,) = isco.folder.glob("wayland-screenshot*")
                picture = read_png(shot)[..., :3]
                shot.unlink()
                return np.abs(picture - expected).max() <= 1

            wait_until(shows_expected_picture, "the picture fills the screen")
        finally:
            process.kill()
            server.terminate()
