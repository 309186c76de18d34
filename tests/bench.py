"""Prints the table of `make bench`: every speed and memory figure, on both backends.

usage: bench.py [WORD...]    only the rows with one of these words in their names
"""

import math
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench_others import gyoto_rays_per_second, orbiting_frames_per_second

BINARY = str(Path(os.environ.get("ISCO", Path(__file__).resolve().parent.parent / "isco")).resolve())
VIEW = "--spin 0.9 --distance 20 --inclination 75 --fov 40 --outer 10 --temperature 6000"
GOLD = (
    "--mass 4.063e6 --source-distance 7778 --distance 500 --inclination 60 --fov 1.72 --disk off --spin 0.9 "
    "--flow on --flow-flatness 3.33333 --flow-opacity 0.36 --channels flux"
)
EFFECT_PASSES = ("fog", "dof", "motion_blur", "bloom", "auto_exposure", "composite", "fxaa")


def sphere_cloud(count):
    """Spheres strewn round the disk. Their total cross-section is the same for any count."""
    chance, lines = random.Random(1), []
    for _ in range(count):
        radius, turn, height = chance.uniform(4, 12), chance.uniform(0, 2 * math.pi), chance.uniform(-5, 5)
        size, roughness = 3.5 / math.sqrt(count), chance.random()
        lines.append(
            f"sphere {radius * math.cos(turn)} {radius * math.sin(turn)} {height} {size} .8 .8 .8 0 {roughness}"
        )
    return "\n".join(lines)


class Bench:
    def __init__(self, backend, folder):
        self.command = [BINARY, "--backend", backend]
        self.folder = folder
        self.reports = {}
        self.frames = 1
        self.device = self.report("--size 8x8 --channels hit")["device"]
        self.software = "llvmpipe" in self.device
        self.size, self.frames = ("1280x720", 9) if self.software else ("3840x2160", 200)
        self.view = f"{VIEW} --size {self.size}"
        self.frame = f"{self.view} --samples 1"

    def report(self, flags):
        if flags not in self.reports:
            text = subprocess.check_output(
                [*self.command, *flags.split(), "--bench", str(self.frames)], text=True
            )
            self.reports[flags] = dict(line.split(" ", 1) for line in text.splitlines())
        return self.reports[flags]

    def figure(self, flags, name="frame_ms"):
        return float(self.report(flags).get(name, 0))

    def rays(self, channel="redshift"):
        return self.figure(f"{self.view} --channels {channel}", "rays_per_s")

    def all_channels_over_the_slowest(self):
        names = "hit impact redshift temperature radius order sky_theta sky_phi delay".split()
        *alone, together = (
            self.figure(f"{self.view} --channels {each}") for each in (*names, ",".join(names))
        )
        return together / max(alone)

    def with_spheres(self, count):
        scene = self.folder / f"{count}.scene"
        scene.write_text(sphere_cloud(count))
        return self.figure(f"{self.frame} {scene}")

    def million_stars_over_the_built_in(self):
        chance, catalogue = random.Random(1), self.folder / "million.csv"
        stars = (
            f"{chance.uniform(0, 360):.5f},{math.degrees(math.asin(chance.uniform(-1, 1))):.5f},"
            f"{11 + math.log10(1 - chance.random()) / 0.45:.2f}\n"
            for _ in range(1000000)
        )
        catalogue.write_text("ra,dec,mag\n" + "".join(stars))
        return self.figure(f"--size {self.size} --env {catalogue}") / self.figure(f"--size {self.size}")

    def effects(self, flags):
        return sum(self.figure(f"{self.frame} {flags}", f"pass_{name}_ms") for name in EFFECT_PASSES)

    def seconds_to_picture(self, flags):
        """The median of three runs, after one that fills the shader cache."""
        seconds = []
        for _ in range(4):
            started = time.perf_counter()
            subprocess.run([*self.command, *flags.split(), "-o", self.folder / "first.png"], check=True)
            seconds.append(time.perf_counter() - started)
        return statistics.median(seconds[1:])

    def film_rate(self, with_start):
        """Start-up, which is mostly the driver's, is taken off by timing a film of one frame."""
        frames = 10 if self.software else 300
        one, many = (statistics.median(self.film_seconds(count) for _ in range(3)) for count in (1, frames))
        return frames / many if with_start else (frames - 1) / (many - one)

    def film_seconds(self, frames):
        flags = f"{VIEW} --size 1920x1080 --frames {frames} --sweep azimuth=0:30 -o -".split()
        started = time.perf_counter()
        subprocess.run(
            ["bash", "-o", "pipefail", "-c", '"$@" | cat >/dev/null', "film", *self.command, *flags],
            check=True,
        )
        return time.perf_counter() - started

    def library_seconds(self):
        """A software driver makes a twentieth of them, and its time is scaled up."""
        rows, table = 500 if self.software else 10000, self.folder / "library.csv"
        table.write_text("inclination\n" + "".join(f"{50 + 20 * row / rows}\n" for row in range(rows)))
        flags = [*GOLD.split(), "--size", "128x128", "--table", table, "-o", self.folder / "library.npy"]
        started = time.perf_counter()
        subprocess.run([*self.command, *flags], check=True)
        return (time.perf_counter() - started) * 10000 / rows

    def longest_frame_in_a_swap(self):
        sky = self.folder / "4k.hdr"
        texels = random.Random(1).randbytes(4096 * 2048)
        pixels = bytearray(b"\x80" * 4 * len(texels))
        pixels[1::4] = texels
        sky.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2048 +X 4096\n" + pixels)
        return self.figure(f"--demo planets --size 1920x1080 --swap {sky}", "swap_longest_frame_ms")

    def pixels_written(self):
        return (
            math.prod(map(int, self.size.split("x")))
            / self.figure(f"{self.view} --channels redshift", "fill_ms")
            * 1e3
        )

    def times_gyoto(self):
        return self.rays() / gyoto_rays_per_second() if shutil.which("gyoto") else None


ROWS = [
    ("geometry alone", "M rays/s", lambda b: b.rays() / 1e6),
    ("sky_phi alone", "M rays/s", lambda b: b.rays("sky_phi") / 1e6),
    ("delay alone", "M rays/s", lambda b: b.rays("delay") / 1e6),
    ("nine channels over the slowest", "times", Bench.all_channels_over_the_slowest),
    ("only writing its pixels", "M pixels/s", lambda b: b.pixels_written() / 1e6),
    (
        "GYOTO, on the CPU",
        "M rays/s",
        lambda b: gyoto_rays_per_second() / 1e6 if shutil.which("gyoto") else None,
    ),
    ("geometry over GYOTO", "times", Bench.times_gyoto),
    (
        "colour's geometry, by the lattice",
        "M pixels/s",
        lambda b: b.figure(f"{b.frame} --inspect rays", "rays_per_s") / 1e6,
    ),
    ("frame, camera moving", "ms", lambda b: b.figure(b.frame)),
    ("frame, with no lattice", "ms", lambda b: b.figure(f"{b.frame} --interpolate off")),
    ("frame, at rest", "ms", lambda b: b.figure(f"{b.frame} --at-rest")),
    ("frame, only writing radiance", "ms", lambda b: b.figure(b.frame, "fill_ms")),
    ("default scene, four samples", "ms", lambda b: b.figure(f"--size {b.size}")),
    ("demo planets, four samples", "ms", lambda b: b.figure(f"--size {b.size} --demo planets")),
    (
        "a moving camera over a hovering one",
        "times",
        lambda b: max(
            b.figure(f"{b.frame} {way}") for way in ("--observer orbit", "--observer rain --fov 31")
        )
        / b.figure(b.frame),
    ),
    ("Gold's fourth test, 1920x1080", "ms", lambda b: b.figure(f"{GOLD} --size 1920x1080")),
    ("10000 of those, 128x128, as NPY", "s", Bench.library_seconds),
    ("a million stars over the built-in", "times", Bench.million_stars_over_the_built_in),
    ("100 spheres over none", "times", lambda b: b.with_spheres(100) / b.figure(b.frame)),
    ("1000 spheres over 100", "times", lambda b: b.with_spheres(1000) / b.with_spheres(100)),
    ("default effects", "ms", lambda b: None if b.software else b.effects("")),
    ("all effects", "ms", lambda b: None if b.software else b.effects("--fx all")),
    ("longest frame, swapping a 4k sky", "ms", lambda b: None if b.software else b.longest_frame_in_a_swap()),
    ("film, 1920x1080 through -o -", "frames/s", lambda b: b.film_rate(with_start=False)),
    ("film, counting start-up", "frames/s", lambda b: b.film_rate(with_start=True)),
    (
        "window, 1280x720, orbiting",
        "frames/s",
        lambda b: orbiting_frames_per_second([*b.command, *VIEW.split()], b.folder) if b.software else None,
    ),
    ("demo materials, 1280x720", "ms", lambda b: b.figure("--demo materials --size 1280x720")),
    ("start to the first picture", "s", lambda b: b.seconds_to_picture("")),
    ("start to lit materials", "s", lambda b: b.seconds_to_picture("--demo materials")),
    ("GPU memory, 1920x1080", "MB", lambda b: b.figure("--size 1920x1080", "gpu_mb")),
]


def cell(value):
    return "-" if value is None else f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        benches = [Bench(backend, Path(folder)) for backend in ("gl", "vk")]
        print(f"gl: {benches[0].device}\nvk: {benches[1].device}\nsize: {benches[0].size}, unless named\n")
        print(f"{'':36}{'gl':>9}{'vk':>9}")
        for name, unit, measure in ROWS:
            if any(word in name for word in sys.argv[1:] or [""]):
                print(
                    f"{name:36}{cell(measure(benches[0])):>9}{cell(measure(benches[1])):>9}  {unit}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
