"""Prints the table of `make bench`: every speed and memory figure, on both backends.
Beside each is the device's own limit: the same figure if it had only to write the pixels, or only to start.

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
        self.reports, self.timed = {}, {}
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

    def seconds(self, flags):
        """Of the whole command: the median of three runs, after one that fills the shader cache."""
        if flags not in self.timed:
            seconds = []
            for _ in range(4):
                started = time.perf_counter()
                subprocess.run(
                    [
                        "bash",
                        "-o",
                        "pipefail",
                        "-c",
                        '"$@" | cat >/dev/null',
                        "isco",
                        *self.command,
                        *flags.split(),
                    ],
                    cwd=self.folder,
                    check=True,
                )
                seconds.append(time.perf_counter() - started)
            self.timed[flags] = statistics.median(seconds[1:])
        return self.timed[flags]

    def start_seconds(self):
        return self.seconds("--size 1x1 --hole off --channels hit -o start.npy")

    def film_rate(self, output, frames, with_start=False):
        """Start-up, which is mostly the driver's, is taken off by timing a film of one frame."""
        frames = 6 if self.software else frames
        one, many = (
            self.seconds(f"{VIEW} --size 1920x1080 --frames {count} --sweep azimuth=0:30 -o {output}")
            for count in (1, frames)
        )
        return frames / many if with_start else (frames - 1) / (many - one)

    def profiles_seconds(self):
        """A software driver makes a tenth of them, and all but its start is scaled up."""
        count, start = 20 if self.software else 200, self.start_seconds()
        seconds = self.seconds(f"--frames {count} --sweep spin=0:0.998 --profile line.csv")
        return start + (seconds - start) * 200 / count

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

    def fill_ms(self, size=None, channel="color"):
        return self.figure(
            f"--size {size or self.size} --hole off --samples 1 --channels {channel}", "fill_ms"
        )

    def pixels_written(self, channel="redshift"):
        """Millions a second."""
        return math.prod(map(int, self.size.split("x"))) / self.fill_ms(channel=channel) / 1e3

    def times_gyoto(self):
        return self.rays() / gyoto_rays_per_second() if shutil.which("gyoto") else None


def on_gpu(measure):
    return lambda b: None if b.software else measure(b)


def full_hd_ms(b):
    return b.fill_ms("1920x1080")


def full_hd_rate(b):
    return 1e3 / full_hd_ms(b)


def unity(_):
    return 1


# name, unit, figure, limit
ROWS = [
    ("geometry alone", "M rays/s", lambda b: b.rays() / 1e6, Bench.pixels_written),
    ("sky_phi alone", "M rays/s", lambda b: b.rays("sky_phi") / 1e6, Bench.pixels_written),
    ("delay alone", "M rays/s", lambda b: b.rays("delay") / 1e6, Bench.pixels_written),
    ("nine channels over the slowest", "times", Bench.all_channels_over_the_slowest, unity),
    (
        "GYOTO, on the CPU",
        "M rays/s",
        lambda b: gyoto_rays_per_second() / 1e6 if shutil.which("gyoto") else None,
        None,
    ),
    ("geometry over GYOTO", "times", Bench.times_gyoto, None),
    (
        "colour's geometry, by the lattice",
        "M pixels/s",
        lambda b: b.figure(f"{b.frame} --inspect rays", "rays_per_s") / 1e6,
        lambda b: b.pixels_written("color"),
    ),
    ("frame, camera moving", "ms", lambda b: b.figure(b.frame), Bench.fill_ms),
    ("frame, with no lattice", "ms", lambda b: b.figure(f"{b.frame} --interpolate off"), Bench.fill_ms),
    ("frame, at rest", "ms", lambda b: b.figure(f"{b.frame} --at-rest"), Bench.fill_ms),
    ("default scene, one sample", "ms", lambda b: b.figure(f"--size {b.size} --samples 1"), Bench.fill_ms),
    ("default scene, four samples", "ms", lambda b: b.figure(f"--size {b.size}"), Bench.fill_ms),
    ("demo planets", "ms", lambda b: b.figure(f"--size {b.size} --demo planets"), Bench.fill_ms),
    (
        "demo lensed-materials",
        "ms",
        lambda b: b.figure(f"--size {b.size} --demo lensed-materials"),
        Bench.fill_ms,
    ),
    (
        "demo materials, 1280x720",
        "ms",
        lambda b: b.figure("--demo materials --size 1280x720"),
        lambda b: b.fill_ms("1280x720"),
    ),
    (
        "a moving camera over a hovering one",
        "times",
        lambda b: max(
            b.figure(f"{b.frame} {way}") for way in ("--observer orbit", "--observer rain --fov 31")
        )
        / b.figure(b.frame),
        unity,
    ),
    (
        "Gold's fourth test, 1920x1080",
        "ms",
        lambda b: b.figure(f"{GOLD} --size 1920x1080"),
        lambda b: b.fill_ms("1920x1080", "redshift"),
    ),
    ("10000 of those, 128x128, as NPY", "s", Bench.library_seconds, Bench.start_seconds),
    ("200 line profiles, as CSV", "s", Bench.profiles_seconds, Bench.start_seconds),
    ("a million stars over the built-in", "times", Bench.million_stars_over_the_built_in, unity),
    ("100 spheres over none", "times", lambda b: b.with_spheres(100) / b.figure(b.frame), unity),
    ("1000 spheres over 100", "times", lambda b: b.with_spheres(1000) / b.with_spheres(100), unity),
    ("default effects", "ms", lambda b: b.effects(""), Bench.fill_ms),
    ("all effects", "ms", on_gpu(lambda b: b.effects("--fx all")), Bench.fill_ms),
    ("longest frame, swapping a 4k sky", "ms", on_gpu(Bench.longest_frame_in_a_swap), full_hd_ms),
    ("film, 1920x1080 through -o -", "frames/s", lambda b: b.film_rate("-", 300), full_hd_rate),
    ("film, counting start-up", "frames/s", lambda b: b.film_rate("-", 300, with_start=True), full_hd_rate),
    ("film, 1920x1080 as PNG files", "frames/s", lambda b: b.film_rate("film.png", 120), full_hd_rate),
    (
        "window, 1280x720, orbiting",
        "frames/s",
        lambda b: orbiting_frames_per_second([*b.command, *VIEW.split()], b.folder) if b.software else None,
        lambda b: 1e3 / b.fill_ms("1280x720"),
    ),
    ("start to the first picture", "s", lambda b: b.seconds("-o first.png"), Bench.start_seconds),
    (
        "start to a 3840x2160 PNG",
        "s",
        lambda b: b.seconds("--size 3840x2160 -o large.png"),
        Bench.start_seconds,
    ),
    (
        "start to lit materials",
        "s",
        lambda b: b.seconds("--demo materials -o first.png"),
        Bench.start_seconds,
    ),
    ("GPU memory, 1920x1080", "MB", lambda b: b.figure("--size 1920x1080", "gpu_mb"), None),
]


def cell(value):
    return "-" if value is None else f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        benches = [Bench(backend, Path(folder)) for backend in ("gl", "vk")]
        print(f"gl: {benches[0].device}\nvk: {benches[1].device}\nsize: {benches[0].size}, unless named\n")
        print(f"{'':36}{'gl':>9}{'limit':>9}{'vk':>9}{'limit':>9}")
        for name, unit, measure, limit in ROWS:
            if any(word in name for word in sys.argv[1:] or [""]):
                cells = (
                    cell(each(bench) if each else None) for bench in benches for each in (measure, limit)
                )
                print(f"{name:36}{''.join(f'{text:>9}' for text in cells)}  {unit}", flush=True)


if __name__ == "__main__":
    main()
