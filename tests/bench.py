"""`make bench`: prints every speed and memory figure, on both backends.

Beside each figure is the device's limit: the same figure if it had only to write the pixels, or only to start.
With no GPU, the costliest jobs are cut down and their times scaled up; those rows are marked with a star.

usage: bench.py [--warm] [WORD...]

Words select the rows that have one of them in their name, or as the name of their section. With --warm, the frames of
those rows are first rendered side by side, to fill the driver's shader cache quickly on a machine with many cores.
ISCO names the binary, and ISCO_BACKENDS the backends.
"""

import functools
import json
import math
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BINARY = str(Path(os.environ.get("ISCO", Path(__file__).resolve().parent.parent / "isco")).resolve())
BACKENDS = os.environ.get("ISCO_BACKENDS", "gl vk").split()

VIEW = "--spin 0.9 --distance 20 --inclination 75 --fov 40 --outer 10 --temperature 6000"
ONE_SAMPLE = f"{VIEW} --samples 1"
LATTICE = f"{ONE_SAMPLE} --inspect rays"
# The fourth test of Gold et al. 2020.
GOLD = (
    "--mass 4.063e6 --source-distance 7778 --distance 500 --inclination 60 --fov 1.72 --disk off --spin 0.9 "
    "--flow on --flow-flatness 3.33333 --flow-opacity 0.36 --samples 1 --channels flux"
)
# ipole's RIAF example.
RIAF = (
    "--riaf on --mass 4.3e6 --source-distance 8300 --spin 0.9375 --inclination 85 --field 200 "
    "--channels flux,stokes_q,stokes_u,stokes_v"
)
IPOLE_RAYS_PER_SECOND = 75  # on that example, with its default accuracy and one core; not measured here
BRUNETON_PIXELS_PER_SECOND = 82e9  # his look-up table for a hole with no spin, on an H100; not measured here

EFFECT_PASSES = ("fog", "dof", "motion_blur", "bloom", "auto_exposure", "composite", "fxaa")
GYOTO_SIDE = 64
ORBIT_SECONDS = 6


def sphere_cloud(count):
    """A scene of spheres scattered round the disk. Their total cross-section is the same for any count."""
    rng, lines = random.Random(1), []
    for _ in range(count):
        radius, angle, height = rng.uniform(4, 12), rng.uniform(0, 2 * math.pi), rng.uniform(-5, 5)
        size, roughness = 3.5 / math.sqrt(count), rng.random()
        lines.append(
            f"sphere {radius * math.cos(angle)} {radius * math.sin(angle)} {height} {size} .8 .8 .8 0 {roughness}"
        )
    return "\n".join(lines)


def gyoto_scenery(side):
    """VIEW for GYOTO's default integrator, with lengths in M and its own conventions for angles."""
    screen = {"Resolution": side, "AngleKind": "Rectilinear", "ObserverKind": "ZAMO"}
    angles = {"Inclination": 180 - 75, "PALN": 180, "Argument": -90, "FieldOfView": 40}
    disk = {"InnerRadius": 2.320883, "OuterRadius": 20, "RMax": 50, "OpticallyThick": ""}

    def tags(values, attributes=""):
        return "".join(f"<{name}{attributes}>{value}</{name}>" for name, value in values.items())

    place = tags({"Distance": 40}, ' unit="geometrical"') + tags(angles, ' unit="degree"')
    return (
        '<?xml version="1.0" encoding="UTF-8"?><Scenery><Metric kind="KerrBL"><Spin>0.9</Spin></Metric>'
        f'<Screen>{place}{tags(screen)}</Screen><Astrobj kind="ThinDisk">{tags(disk)}</Astrobj>'
        f"<Quantities>Redshift</Quantities><NThreads>{os.cpu_count()}</NThreads></Scenery>"
    )


@functools.cache
def gyoto_rays_per_second():
    """On every core, without its start-up time. None if GYOTO is not installed."""
    if not shutil.which("gyoto"):
        return None
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for side in (1, GYOTO_SIDE):
            Path(folder, "view.xml").write_text(gyoto_scenery(side))
            started = time.perf_counter()
            subprocess.run(["gyoto", "view.xml", "!view.fits"], cwd=folder, check=True, capture_output=True)
            seconds.append(time.perf_counter() - started)
    return GYOTO_SIDE**2 / (seconds[1] - seconds[0])


def pixel_count(size):
    return math.prod(map(int, size.split("x")))


class Bench:
    """Measures one backend. No command is run twice for the same figure."""

    def __init__(self, backend, folder):
        self.command = [BINARY, "--backend", backend]
        self.folder = folder
        self.frames = 1
        self.device = self.report("--size 8x8 --channels hit")["device"]
        self.software = "llvmpipe" in self.device
        self.frames = 3 if self.software else 200
        self.size = "1280x720" if self.software else "3840x2160"
        self.ratio_size = "640x360" if self.software else self.size  # for rows that compare two frames

    # Frames, timed by --bench.

    @functools.cache
    def report(self, flags):
        text = subprocess.check_output(
            [*self.command, *flags.split(), "--bench", str(self.frames)], text=True
        )
        return dict(line.split(" ", 1) for line in text.splitlines())

    def figure(self, name, flags, size=None):
        return float(self.report(f"{flags} --size {size or self.size}").get(name, 0))

    def frame_ms(self, flags, size=None):
        return self.figure("frame_ms", flags, size)

    def costly_frame_ms(self, flags, size=None):
        size = size or self.size
        measured = "320x180" if self.software else size
        return self.frame_ms(flags, measured) * pixel_count(size) / pixel_count(measured)

    def frame_ratio(self, flags, baseline):
        return self.frame_ms(flags, self.ratio_size) / self.frame_ms(baseline, self.ratio_size)

    def megarays(self, flags):
        return self.figure("rays_per_s", flags) / 1e6

    def times_gyoto(self):
        gyoto = gyoto_rays_per_second()
        return gyoto and self.megarays(f"{VIEW} --channels redshift") * 1e6 / gyoto

    def times_ipole(self):
        milliseconds = self.costly_frame_ms(f"{RIAF} --samples 1", "1920x1080")
        return pixel_count("1920x1080") * 1e3 / milliseconds / IPOLE_RAYS_PER_SECOND

    def nine_channels_ratio(self):
        names = "hit impact redshift temperature radius order sky_theta sky_phi delay".split()
        together = f"{VIEW} --channels {','.join(names)}"
        return min(self.frame_ratio(together, f"{VIEW} --channels {name}") for name in names)

    def moving_camera_ratio(self):
        cameras = ("--observer orbit", "--observer rain --fov 31")
        return max(self.frame_ratio(f"{ONE_SAMPLE} {camera}", ONE_SAMPLE) for camera in cameras)

    def spheres_ratio(self, count, baseline_count):
        for each in (count, baseline_count):
            (self.folder / f"{each}.scene").write_text(sphere_cloud(each))
        return self.frame_ratio(
            *(f"{ONE_SAMPLE} {self.folder}/{each}.scene" for each in (count, baseline_count))
        )

    def million_stars_ratio(self):
        rng, catalogue = random.Random(1), self.folder / "million.csv"
        if not catalogue.exists():
            stars = (
                f"{rng.uniform(0, 360):.5f},{math.degrees(math.asin(rng.uniform(-1, 1))):.5f},"
                f"{11 + math.log10(1 - rng.random()) / 0.45:.2f}\n"
                for _ in range(1000000)
            )
            catalogue.write_text("ra,dec,mag\n" + "".join(stars))
        return self.frame_ratio(f"--env {catalogue}", "")

    def effects_ms(self, flags):
        return sum(self.figure(f"pass_{name}_ms", f"{ONE_SAMPLE} {flags}".strip()) for name in EFFECT_PASSES)

    def all_effects_ms(self):
        return None if self.software else self.effects_ms("--fx all")

    def longest_frame_in_sky_swap(self):
        if self.software:
            return None
        sky = self.folder / "4k.hdr"
        pixels = bytearray(b"\x80" * 4 * 4096 * 2048)
        pixels[1::4] = random.Random(1).randbytes(4096 * 2048)
        sky.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2048 +X 4096\n" + pixels)
        return self.figure("swap_longest_frame_ms", f"--demo planets --swap {sky}", "1920x1080")

    # Whole commands, timed by the wall clock.

    def time_command(self, flags, **environment):
        """Its standard output goes down a pipe, as it would to a video encoder."""
        pipeline = [
            "bash",
            "-o",
            "pipefail",
            "-c",
            '"$@" | cat >/dev/null',
            "isco",
            *self.command,
            *flags.split(),
        ]
        started = time.perf_counter()
        subprocess.run(pipeline, cwd=self.folder, env=os.environ | environment, check=True)
        return time.perf_counter() - started

    @functools.cache
    def seconds(self, flags):
        """With the shaders in the driver's cache. On a GPU, the median of three runs."""
        self.time_command(flags)
        return statistics.median(self.time_command(flags) for _ in range(1 if self.software else 3))

    def cold_seconds(self, flags):
        """With an empty shader cache: Mesa's, NVIDIA's, or any that follows XDG."""
        with tempfile.TemporaryDirectory() as cache:
            names = ("MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH", "XDG_CACHE_HOME")
            return self.time_command(flags, **dict.fromkeys(names, cache))

    def batch_seconds(self, flags, count, software_count):
        """Of a --table of that many inclinations. On a software driver, all but the start-up is scaled up."""
        rows = software_count if self.software else count
        for name, length in (("one.csv", 1), ("many.csv", rows)):
            inclinations = (f"{50 + 35 * row / rows}\n" for row in range(length))
            (self.folder / name).write_text("inclination\n" + "".join(inclinations))
        (self.folder / "batch").mkdir(exist_ok=True)
        one = self.seconds(f"{flags} --table one.csv")
        many = self.time_command(f"{flags} --table many.csv")
        shutil.rmtree(self.folder / "batch")
        return one + (many - one) * (count - 1) / (rows - 1)

    def film_rate(self, output, frames, with_start=False):
        """Unless `with_start`, the time of a film of one frame is taken off."""
        frames = 3 if self.software else frames
        film = f"{VIEW} --size 1920x1080 --sweep azimuth=0:30 -o {output}"
        many = self.seconds(f"{film} --frames {frames}")
        return frames / many if with_start else (frames - 1) / (many - self.seconds(f"{film} --frames 1"))

    def window_rate(self):
        """Holds a key down in a window under Xvfb, and counts the frames in the second half of that time."""
        if not (self.software and shutil.which("xvfb-run") and shutil.which("xdotool")):
            return None
        trace = self.folder / "orbit.json"
        keys = f"mousemove 900 400 keydown d sleep {ORBIT_SECONDS} key ctrl+q keyup d"
        session = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24", "sh", "-c"]
        session += [f'"$@" & sleep 5; xdotool {keys}; wait $!', "orbit"]
        subprocess.run(
            [*session, *self.command, *VIEW.split(), "--size", "1280x720", "--trace", trace], check=True
        )
        events = json.loads(trace.read_text())["traceEvents"]
        starts = [event["ts"] / 1e6 for event in events if event["name"] == "frame"]
        held = [start for start in starts if start > starts[-1] - ORBIT_SECONDS / 2]
        return (len(held) - 1) / (held[-1] - held[0])

    # The device's limits.

    def fill_ms(self, size=None, channel="color"):
        return self.figure("fill_ms", f"--hole off --samples 1 --channels {channel}", size)

    def fill_megapixels(self, channel="redshift"):
        return pixel_count(self.size) / self.fill_ms(channel=channel) / 1e3

    def fill_rate(self, size):
        return 1e3 / self.fill_ms(size)

    def start_seconds(self):
        return self.seconds("--size 1x1 --hole off --channels hit -o start.npy")

    def gyoto_megarays(self):
        gyoto = gyoto_rays_per_second()
        return gyoto and gyoto / 1e6

    def fraction_of_bruneton(self):
        return None if self.software else self.megarays(LATTICE) * 1e6 / BRUNETON_PIXELS_PER_SECOND


class WarmUp(Bench):
    """Renders one frame where Bench would time many, and runs no whole command."""

    def report(self, flags):
        self.frames = 1
        return super().report(flags)

    def time_command(self, flags, **environment):
        return math.nan


LIBRARY = "--size 128x128 -o batch/a.npy"
FILL, START, PIXELS = ("fill_ms",), ("start_seconds",), ("fill_megapixels",)
FILL_HD, FILM = ("fill_ms", "1920x1080"), ("fill_rate", "1920x1080")

# The name, the unit, the figure and the limit. The last two are each a method of Bench and its arguments.
# fmt: off
SECTIONS = {}
SECTIONS["start-up"] = [
    ("cold start, default scene", "s", ("cold_seconds", "--size 1280x720 -o a.png"), START),
    ("cold start, demo planets", "s", ("cold_seconds", "--demo planets --size 1280x720 -o a.png"), START),
    ("warm start, default scene", "s", ("seconds", "-o a.png"), START),
    ("warm start, 3840x2160 PNG", "s", ("seconds", "--size 3840x2160 -o a.png"), START),
    ("warm start, demo materials", "s", ("seconds", "--demo materials -o a.png"), START),
]
SECTIONS["frames"] = [
    ("default scene, one sample", "ms", ("frame_ms", "--samples 1"), FILL),
    ("default scene, four samples", "ms", ("frame_ms", ""), FILL),
    ("demo planets", "ms", ("frame_ms", "--demo planets"), FILL),
    ("demo lensed-materials", "ms", ("frame_ms", "--demo lensed-materials"), FILL),
    ("demo m87, colour *", "ms", ("costly_frame_ms", "--demo m87 --channels color"), FILL),
    ("demo materials, 1280x720", "ms", ("frame_ms", "--demo materials", "1280x720"), ("fill_ms", "1280x720")),
]
SECTIONS["effects"] = [
    ("frame, camera moving", "ms", ("frame_ms", ONE_SAMPLE), FILL),
    ("frame, with no lattice", "ms", ("frame_ms", f"{ONE_SAMPLE} --interpolate off"), FILL),
    ("frame, at rest", "ms", ("frame_ms", f"{ONE_SAMPLE} --at-rest"), FILL),
    ("default effects", "ms", ("effects_ms", ""), FILL),
    ("all effects", "ms", ("all_effects_ms",), FILL),
    ("longest frame, swapping a 4k sky", "ms", ("longest_frame_in_sky_swap",), FILL_HD),
]
SECTIONS["rays"] = [
    ("geometry by the lattice", "M pixels/s", ("megarays", LATTICE), ("fill_megapixels", "color")),
    ("lattice over Bruneton's table", "times", ("fraction_of_bruneton",), None),
    ("exact rays to the disk", "M rays/s", ("megarays", f"{VIEW} --channels redshift"), PIXELS),
    ("exact rays to the sky", "M rays/s", ("megarays", f"{VIEW} --channels sky_phi"), PIXELS),
    ("exact rays with delay", "M rays/s", ("megarays", f"{VIEW} --channels delay"), PIXELS),
]
SECTIONS["ratios"] = [
    ("GYOTO, on the CPU", "M rays/s", ("gyoto_megarays",), None),
    ("exact rays over GYOTO's", "times", ("times_gyoto",), None),
    ("nine channels over the slowest", "times", ("nine_channels_ratio",), None),
    ("moving camera over a hovering one", "times", ("moving_camera_ratio",), None),
    ("a million stars over the built-in", "times", ("million_stars_ratio",), None),
    ("100 spheres over none", "times", ("spheres_ratio", 100, 0), None),
    ("1000 spheres over 100", "times", ("spheres_ratio", 1000, 100), None),
]
SECTIONS["gas"] = [
    ("Gold's fourth test, 1920x1080 *", "ms", ("costly_frame_ms", GOLD, "1920x1080"), FILL_HD),
    ("10000 of Gold's, 128x128 NPY *", "s", ("batch_seconds", f"{GOLD} {LIBRARY}", 10000, 100), START),
]
SECTIONS["polarised"] = [
    ("RIAF, 4 Stokes, 1920x1080 *", "ms", ("costly_frame_ms", f"{RIAF} --samples 1", "1920x1080"), FILL_HD),
    ("RIAF rays over ipole's on a core *", "times", ("times_ipole",), None),
    ("10000 RIAFs, 128x128, 1 sample *", "s", ("batch_seconds", f"{RIAF} --samples 1 {LIBRARY}", 10000, 8), START),
    ("10000 RIAFs, 128x128, default *", "s", ("batch_seconds", f"{RIAF} {LIBRARY}", 10000, 4), START),
]
SECTIONS["output"] = [
    ("200 line profiles, CSV *", "s", ("batch_seconds", "--profile batch/a.csv", 200, 8), START),
    ("film, 1920x1080 through -o -", "frames/s", ("film_rate", "-", 300), FILM),
    ("film, counting start-up", "frames/s", ("film_rate", "-", 300, True), FILM),
    ("film, 1920x1080 as PNG files", "frames/s", ("film_rate", "film.png", 120), FILM),
    ("window, 1280x720, orbiting", "frames/s", ("window_rate",), ("fill_rate", "1280x720")),
    ("GPU memory, 1920x1080", "MB", ("figure", "gpu_mb", "", "1920x1080"), None),
]
# fmt: on


def measure(bench, call):
    """Returns one cell of the table."""
    try:
        value = call and getattr(bench, call[0])(*call[1:])
    except subprocess.CalledProcessError:
        return "failed"
    if value is None:
        return "-"
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def warm_up(backend, figure):
    with tempfile.TemporaryDirectory() as folder:
        measure(WarmUp(backend, Path(folder)), figure)


def select_rows(words):
    return [
        row
        for section, rows in SECTIONS.items()
        for row in rows
        if not words or section in words or any(word in row[0] for word in words if word not in SECTIONS)
    ]


def main():
    rows = select_rows([word for word in sys.argv[1:] if word != "--warm"])
    if not rows:
        sys.exit(f"no row matches; the sections are {', '.join(SECTIONS)}")
    if "--warm" in sys.argv:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(warm_up, *zip(*((backend, row[2]) for row in rows for backend in BACKENDS))))
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        benches = [Bench(backend, Path(folder)) for backend in BACKENDS]
        for backend, bench in zip(BACKENDS, benches):
            print(f"{backend}: {bench.device}, at {bench.size} unless a row says otherwise")
        print(f"\n{'':36}" + "".join(f"{backend:>9}{'limit':>9}" for backend in BACKENDS))
        for name, unit, figure, limit in rows:
            cells = [measure(bench, call) for bench in benches for call in (figure, limit)]
            print(f"{name:36}{''.join(f'{cell:>9}' for cell in cells)}  {unit}", flush=True)
            failed |= "failed" in cells
    sys.exit(failed)


if __name__ == "__main__":
    main()
