"""Runs isco as a user would, and reads back what it wrote."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("ISCO", ROOT / "isco")).resolve()
NATIVE = Path(os.environ.get("ISCO_NATIVE", ROOT / "build/tests")).resolve()
BACKENDS = os.environ.get("ISCO_BACKENDS", "gl vk").split()

# The drivers' shader caches stay where they are when a test changes HOME. Compiling is most of a test's time.
os.environ.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
HEADLESS = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
NO_VULKAN = {"VK_ICD_FILENAMES": "missing.json", "VK_DRIVER_FILES": "missing.json"}
NO_OPENGL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "missing.json"}
needs_both = pytest.mark.skipif(len(BACKENDS) < 2, reason="it needs both backends")


def words(arguments):
    """Splits each string that starts with a dash at its spaces, except --name=value. Anything else is one word."""
    split = [
        each.split() if isinstance(each, str) and re.match(r"-(?![\w-]*=)", each) else [str(each)]
        for each in arguments
    ]
    return [word for each in split for word in each]


def read_png(path):
    with Image.open(path) as image:
        return np.asarray(image).astype(float)


@dataclass
class Isco:
    """Runs the binary in a test's temporary folder, with `flags` before the other arguments."""

    folder: Path
    flags: list[str] = field(default_factory=list)

    def command(self, *arguments):
        return [str(BINARY), *self.flags, *words(arguments)]

    def run(self, *arguments, status=0, input=None, **environment):
        result = subprocess.run(
            self.command(*arguments),
            cwd=self.folder,
            env=HEADLESS | environment,
            input=input,
            capture_output=True,
            timeout=600,
        )
        assert result.returncode == status, result.stderr.decode(errors="replace")
        return result

    def error(self, *arguments, status, **environment):
        """Expects a failure with a one-line message, and returns that line."""
        lines = self.run(*arguments, status=status, **environment).stderr.decode().splitlines()
        assert len(lines) == 1, lines
        return lines[0]

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text)
        return path

    def picture(self, *arguments):
        """The post-processed sRGB image, with values from 0 to 255."""
        self.run(*arguments, "-o picture.png")
        return read_png(self.folder / "picture.png")

    def radiance(self, *arguments):
        """The linear image, before exposure and effects."""
        return self.channels("color", *arguments)["color"]

    def channels(self, names, *arguments):
        """An array for each of the comma-separated channel names."""
        self.run(*arguments, "--channels", names, "-o data.npy")
        return {name: np.load(self.folder / f"data_{name}.npy").astype(float) for name in names.split(",")}
