"""A signal ends any action, and leaves only whole files. Each action here would otherwise never end."""

import json
import os
import pty
import re
import resource
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import HEADLESS
from interface import PATIENCE_SECONDS, VIEW, files_in, wait_until
from skies import TINY_SKY

ENDLESS = "--size 3000x2000 --samples 4096 --interpolate off --quality 10"


@contextmanager
def running(isco, *flags, **options):
    """From when it has a second thread, and so is listening."""
    with subprocess.Popen(
        isco.command(VIEW, TINY_SKY, *flags), cwd=isco.folder, env=HEADLESS, **options
    ) as run:
        try:
            wait_until(lambda: len(list(Path(f"/proc/{run.pid}/task").iterdir())) > 1, "it has started")
            yield run
        finally:
            run.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("action", ["-o x.png", "--bench 1000000", "--profile pipe", "--print pipe"])
def test_any_action_ends_and_still_writes_its_trace(isco, action, number):
    os.mkfifo(isco.folder / "pipe")
    with running(isco, ENDLESS, action, "--trace t.json") as run:
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.3)
        run.send_signal(number)
        assert run.wait(PATIENCE_SECONDS) == -number
    assert files_in(isco.folder) == ["pipe", "t.json"]
    assert json.loads((isco.folder / "t.json").read_text())["traceEvents"]


def test_a_trace_to_a_pipe_that_nobody_reads_does_not_hold_it_up(isco):
    os.mkfifo(isco.folder / "pipe")
    with running(isco, ENDLESS, "-o x.png --trace pipe") as run:
        run.terminate()
        assert run.wait(PATIENCE_SECONDS) == -signal.SIGTERM


def test_nohup_is_obeyed(isco):
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)}
    with running(isco, "-o x.png", **ignoring) as run:
        run.send_signal(signal.SIGHUP)
        assert run.wait(PATIENCE_SECONDS) == 0


def test_an_interrupted_export_leaves_no_folder(isco):
    with running(isco, ENDLESS, "--print --keys e") as run:
        wait_until(lambda: list(isco.folder.glob("exports/*/isco.scene")), "the export has begun")
        run.send_signal(signal.SIGINT)
        assert run.wait(PATIENCE_SECONDS) == -signal.SIGINT
    assert files_in(isco.folder / "exports") == []


def test_one_picture_shows_its_progress_on_a_terminal_and_is_the_same_picture(isco):
    screen, terminal = pty.openpty()
    with running(isco, "--samples 40 -o shown.png", stderr=terminal) as run:
        assert run.wait(PATIENCE_SECONDS) == 0
    percents = list(map(int, re.findall(rb"\r(\d+)%, \d+:\d\d left", os.read(screen, 4096))))
    assert len(percents) > 2 and percents == sorted(percents) and percents[-1] == 100
    isco.run(VIEW, TINY_SKY, "--samples 40 -o quiet.png")
    assert (isco.folder / "shown.png").read_bytes() == (isco.folder / "quiet.png").read_bytes()


@pytest.mark.no_gpu
def test_a_thread_that_cannot_start_is_one_line(isco):
    def limit():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, 1 << 30))  # which is each new thread's size
        resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29))

    result = subprocess.run(isco.command("-o x.png"), preexec_fn=limit, capture_output=True, text=True)
    assert result.returncode == 1 and re.fullmatch("isco: cannot start a thread.*\n", result.stderr)
