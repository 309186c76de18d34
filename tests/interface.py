"""What isco says of itself and of its scene, for the tests of its interface."""

import re
import resource
import subprocess
import time

import numpy as np
from harness import HEADLESS, ROOT
from PIL import Image

# Sky, hole and disk are all in sight, and no two sides of the picture are alike.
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
    return isco.run(*arguments, "--print").stdout.decode()


def named_in_help(isco, heading):
    return settings_in(isco.run("--help").stdout.decode().lower().replace(":", ""))[heading].split()


def files_in(folder):
    return sorted(path.name for path in folder.iterdir())


def write_sky(path):
    """A sky that is ready sooner than the built-in ones."""
    Image.fromarray(np.random.default_rng(1).integers(0, 160, (8, 16, 3), np.uint8)).save(path)
    return path


def run_on_full_disk(isco, room, *arguments):
    """No file can grow beyond `room` bytes."""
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
