"""The benchmark's figures that need another program: GYOTO, and an X server."""

import functools
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

GYOTO_SIDE = 128
ORBIT_SECONDS = 6


def gyoto_scenery(side):
    """The benchmark's view, with lengths in M and GYOTO's own conventions for angles. The integrator is its default."""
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
    """On every core, less the time that it takes to start."""
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for side in (1, GYOTO_SIDE):
            Path(folder, "view.xml").write_text(gyoto_scenery(side))
            started = time.perf_counter()
            subprocess.run(["gyoto", "view.xml", "!view.fits"], cwd=folder, check=True, capture_output=True)
            seconds.append(time.perf_counter() - started)
    return GYOTO_SIDE**2 / (seconds[1] - seconds[0])


def orbiting_frames_per_second(command, folder):
    """Holds a key down in a window under Xvfb, and counts the frames in the second half of that time."""
    if not (shutil.which("xvfb-run") and shutil.which("xdotool")):
        return None
    trace = folder / "orbit.json"
    script = f'"$@" & sleep 5; xdotool mousemove 900 400 keydown d sleep {ORBIT_SECONDS} key ctrl+q keyup d; wait $!'
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"]
    subprocess.run(
        [*screen, "sh", "-c", script, "orbit", *command, "--size", "1280x720", "--trace", trace], check=True
    )
    starts = [
        event["ts"] / 1e6
        for event in json.loads(trace.read_text())["traceEvents"]
        if event["name"] == "frame"
    ]
    held = [start for start in starts if start > starts[-1] - ORBIT_SECONDS / 2]
    return float((len(held) - 1) / (held[-1] - held[0]))
