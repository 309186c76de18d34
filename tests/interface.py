"""Helpers for the tests of the command line and the window: parsers for --help and --print, and small inputs."""

import re
import resource
import subprocess
import time

import numpy as np
from harness import HEADLESS, ROOT
from PIL import Image

# A tiny view that shows the sky, the hole and the disk, and has no symmetry.
VIEW = (
    "--hole on --disk on --view lens --spin 0.7 --inner 0 --outer 10 --temperature 5000 --brightness 1"
    " --distance 20 --inclination 70 --azimuth 0 --yaw 0 --pitch 0 --roll 0 --fov 40 --samples 1 --size 32x18"
)
CONFIG = (ROOT / "config.h").read_text()
BOUND_KEYS = re.findall(r'^KEY\("(.+?)",', CONFIG, re.MULTILINE)
PATIENCE_SECONDS = 60  # only a test that is going to fail waits this long


def lines_in(scene):
    return re.findall(r"^([a-z-]+) (.*)$", scene, re.MULTILINE)


def settings_in(scene):
    return {name: value for name, value in lines_in(scene) if name != "sphere"}


def spheres_in(scene):
    return [value for name, value in lines_in(scene) if name == "sphere"]


def printed(isco, *arguments):
    """The scene as --print writes it."""
    return isco.run(*arguments, "--print").stdout.decode()


def flags_in_help(isco):
    return set(re.findall(r"(?m)^  (-\S+)", isco.run("--help all").stdout.decode()))


def named_in_help(isco, heading):
    """The names on the "Channels:" or "Demos:" line of --help all."""
    return re.search(rf"(?mi)^{heading}: (.*)", isco.run("--help all").stdout.decode())[1].split()


def files_in(folder):
    return sorted(path.name for path in folder.iterdir())


def write_sky(path):
    """Writes a tiny sky, which loads faster than the built-in ones."""
    Image.fromarray(np.random.default_rng(1).integers(0, 160, (8, 16, 3), np.uint8)).save(path)
    return path


def run_on_full_disk(isco, room, *arguments):
    """Runs isco with every file limited to `room` bytes."""
    return subprocess.run(
        isco.command(*arguments),
        cwd=isco.folder,
        env=HEADLESS | {"MESA_SHADER_CACHE_DISABLE": "true"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)
