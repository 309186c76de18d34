"""Tests what differs on Windows, by running isco.exe under Wine. Use `make test-windows`."""

import os
import re
import signal
import subprocess

import geodesic
import numpy as np
import pytest
from desktop import open_window
from harness import HEADLESS, read_png
from interface import PATIENCE_SECONDS, VIEW, files_in, printed, settings_in, wait_until, write_sky

QUICK = f"{VIEW} --channels radius"
STATUS_CONTROL_C_EXIT = 0xC000013A


def test_the_exe_needs_only_system_dlls():
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", os.environ["ISCO_EXE"]], text=True)
    needed = set(re.findall(r"dll name: (\w+)", headers.lower()))
    assert "kernel32" in needed and needed <= {"kernel32", "user32", "gdi32", "shell32", "msvcrt"}


def test_rays_agree_with_the_reference(isco):
    view = geodesic.View(12, 8, spin=0.9, distance=15, inclination=70)
    expected, got = geodesic.trace(view), isco.channels("hit,radius,redshift", *view.flags())
    for name, values in got.items():
        assert values == pytest.approx(expected[name], rel=2e-4, nan_ok=True)


def test_standard_output_is_binary_and_a_closed_pipe_is_no_error(isco):
    isco.run(QUICK, "-o a.ppm")
    assert isco.run(QUICK, "--frames 2 -o -").stdout == 2 * (isco.folder / "a_radius.ppm").read_bytes()
    command = isco.command(QUICK, "--frames 100000 -o -")
    with subprocess.Popen(command, env=HEADLESS, stdout=subprocess.PIPE) as process:
        assert process.stdout.read(2) == b"P6"
        process.stdout.close()
        assert process.wait(PATIENCE_SECONDS) == 0


@pytest.mark.either_backend
def test_unicode_paths_and_backslashes_work_and_files_are_replaced_atomically(isco):
    folder = isco.folder / "Größe 黒"
    (folder / "new").mkdir(parents=True)
    write_sky(folder / "new/røst.png")
    (folder / "дыра.scene").write_bytes(b'env ".\\new\\r' + 'øst.png"\r\n'.encode())
    (folder / "ψ.png").write_text("old")
    isco.run("Größe 黒\\дыра.scene", VIEW, "--keys", "t b B ctrl+s", "-o", "Größe 黒\\ψ.png")
    assert read_png(folder / "ψ.png").std() > 5 and files_in(folder) == ["new", "ψ.png", "дыра.scene"]
    assert settings_in(printed(isco, "Größe 黒/дыра.scene"))["tonemap"] == "agx"
    assert "无.scene: No such file" in isco.error("无.scene", "--print", status=1)
    assert "would replace" in isco.error("--env", "Größe 黒/ψ.png", "-o", "größe 黒\\Ψ.PNG", status=2)
    assert "missing" in isco.error("-o missing\\x.png", status=1)


@pytest.mark.either_backend
def test_ctrl_c_keeps_the_finished_frames(isco):
    """OpenGL only: with Mesa's Vulkan loaded, Wine 8 itself crashes on about one signal in eight."""
    with subprocess.Popen(
        isco.command(QUICK, "--frames 100000 -o f.npy"), cwd=isco.folder, env=HEADLESS
    ) as process:
        wait_until((isco.folder / "f_radius_0003.npy").exists, "there are some frames")
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == STATUS_CONTROL_C_EXIT & 0xFF
    names = files_in(isco.folder)
    assert names == [f"f_radius_{frame:04}.npy" for frame in range(len(names))]
    assert np.load(isco.folder / names[-1]).shape == (18, 32)


def test_the_window_takes_real_keys(isco):
    with open_window(isco, os.environ["WINE_DISPLAY"], debug=False) as window:
        window.send("key 5 t w")
        wait_until(lambda: float(settings_in(window.save())["inclination"]) < 90, "the camera has moved")
        window.send("key 5")
        window.expect("--keys", "5")
        assert window.quit() == []
