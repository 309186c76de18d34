"""Runs isco's window on a private Xvfb server, and drives it with xdotool."""

import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import HEADLESS, Isco
from interface import PATIENCE_SECONDS, VIEW, printed, settings_in, wait_until, write_sky
from PIL import ImageGrab

LOOK = f"{VIEW} --size 320x180 --samples 4 --fx none --overlay off"
ASLEEP_SECONDS = 0.3


@contextmanager
def x_server():
    command = "Xvfb -displayfd 1 -screen 0 640x480x24 -nolisten tcp -noreset".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@dataclass
class Window:
    isco: Isco
    display: str
    process: "subprocess.Popen[bytes]"

    def send(self, actions, check=True):
        command = ["xdotool", *actions.split()]
        environment = HEADLESS | {"DISPLAY": self.display}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=check).stdout

    def messages(self):
        return (self.isco.folder / "stderr").read_text().splitlines()

    def handle(self):
        assert self.process.poll() is None, self.messages()
        return self.send("search --onlyvisible --name ^isco$", check=False).strip()

    def screen(self):
        assert self.process.poll() is None, self.messages()
        return np.asarray(ImageGrab.grab(xdisplay=self.display))

    def expect(self, *flags):
        """Waits for the window to show what these flags would write to a file."""
        picture = self.isco.picture(*flags)
        height, width, _ = picture.shape
        wait_until(lambda: abs(self.screen()[:height, :width] - picture).max() <= 1, f"it shows {flags}")

    def save(self):
        count = len(self.messages())
        self.send("key ctrl+s")
        wait_until(lambda: self.messages()[count:], "the scene is saved")
        return (self.isco.folder / "a.scene").read_text()

    def saved_settings(self):
        """Saves, and returns every setting that the file then gives."""
        self.save()
        return settings_in(printed(Isco(self.isco.folder), "a.scene"))

    def wait_until_asleep(self):
        def used():
            return Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]

        def sleeps():
            before = used()
            time.sleep(ASLEEP_SECONDS)
            return used() == before

        wait_until(sleeps, "it uses no processor time")

    def quit(self, *answer):
        """Quits, and returns the messages other than saves. With --debug they include the driver's errors."""
        self.send(" ".join(["key ctrl+q", *answer]))
        assert self.process.wait(PATIENCE_SECONDS) == 0, self.messages()
        return [line for line in self.messages() if line != "isco: saved a.scene"]


@contextmanager
def open_window(isco, display, debug=True, keys="", scene="env sky.png\n", **environment):
    """Opens `scene` as a.scene, or no file if it is None, and waits for the first picture."""
    write_sky(isco.folder / "sky.png")
    isco.flags += ["--env=sky.png" if scene is None else isco.write("a.scene", scene).name, *LOOK.split()]
    with open(isco.folder / "stderr", "wb") as stderr:
        process = subprocess.Popen(
            isco.command("--debug " * debug + "--trace trace.json", f"--keys={keys}"),
            cwd=isco.folder,
            env=HEADLESS | {"DISPLAY": display} | environment,
            stderr=stderr,
        )
    try:
        window = Window(isco, display, process)
        wait_until(window.handle, "the window opens")
        window.send(f"windowmove {window.handle()} 0 0 windowfocus --sync {window.handle()} mousemove 200 90")
        window.expect()
        yield window
    finally:
        process.kill()
        process.wait()
