"""The tarball, installation, rebuilding after an edit to config.h, and the man page."""

import os
import re
import shutil
import subprocess
import tarfile

import pytest
from harness import BINARY, HEADLESS, ROOT, read_png
from interface import BOUND_KEYS, CONFIG, flags_in_help, named_in_help, settings_in

MANUAL = ROOT / "assets/isco.1"


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def make(folder, *arguments):
    """Runs make without the flags of any make that is running the tests."""
    result = subprocess.run(
        ["make", *arguments], cwd=folder, env={"PATH": HEADLESS["PATH"]}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


@pytest.fixture
def unpacked(tmp_path):
    """Runs `make dist` in a copy of the source, and unpacks the tarball."""
    source = tmp_path / "source"
    products = shutil.ignore_patterns(".git", "build", "isco", "exports", "*.tar.gz")
    shutil.copytree(ROOT, source, ignore=products)
    make(source, "dist")
    (tarball,) = source.glob("isco-*.tar.gz")
    with tarfile.open(tarball) as archive:
        archive.extractall(tmp_path)
    shutil.rmtree(source)
    return tmp_path / tarball.name.removesuffix(".tar.gz")


@pytest.mark.no_gpu
def test_the_tarball_holds_everything_needed_to_build_and_test(isco, unpacked):
    assert unpacked.name == "-".join(isco.run("--version").stdout.decode().split())
    for folder in ("src", "shaders", "assets", "tests"):
        expected = {name for name in files_under(ROOT / folder) if "__pycache__" not in name}
        assert files_under(unpacked / folder) == expected
    make(unpacked, "--dry-run", "all", "lint")


@pytest.mark.either_backend
def test_the_installed_program_needs_no_source(isco, unpacked):
    stage, empty = isco.folder / "my stage", isco.folder / "empty"
    places = (f"DESTDIR={stage}", "PREFIX=/opt/x")
    shutil.copy(BINARY, unpacked / "isco")  # in place of a second build
    make(unpacked, "--assume-old=isco", "install", *places)
    assert files_under(stage) == {"opt/x/bin/isco", "opt/x/share/man/man1/isco.1"}

    empty.mkdir()
    flags = [*isco.flags, *"--demo planets --overlay on --samples 1 --size 96x54 -o x.png".split()]
    subprocess.run([stage / "opt/x/bin/isco", *flags], cwd=empty, env=HEADLESS, check=True)
    assert read_png(empty / "x.png").std() > 5

    make(unpacked, "uninstall", *places)
    assert files_under(stage) == set()


@pytest.mark.either_backend
@pytest.mark.skipif(
    "ISCO_NATIVE" not in os.environ, reason="it reuses the objects and options of `make test`"
)
def test_an_edit_to_config_h_takes_effect_and_recompiles_only_the_files_that_read_its_values(isco):
    copy = isco.folder / "copy"
    other_builds = shutil.ignore_patterns(
        ".git", "exports", "tests", "sanitized", "threads", "fuzz", "windows"
    )
    shutil.copytree(ROOT, copy, ignore=other_builds)
    shutil.copytree(ROOT / "tests", copy / "tests")
    edits = {
        r"(?m)^(NUMBER *\(spin, *)[^,]*": r"\g<1>0.125",
        r'KEY\("t",': 'KEY("T",',
        r"(PANEL_COLOR *= )\w+": r"\g<1>0x00ff00ff",
    }
    config = CONFIG
    for pattern, replacement in edits.items():
        config, count = re.subn(pattern, replacement, config)
        assert count == 1, pattern
    (copy / "config.h").write_text(config)
    subprocess.run(["make", "BIN=edited"], cwd=copy, check=True, capture_output=True)

    edited_at = (copy / "config.h").stat().st_mtime
    products = [path for pattern in ("*.o", "*.gl", "*.spv") for path in copy.rglob(pattern)]
    rebuilt = [path.name for path in products if path.stat().st_mtime >= edited_at]
    assert rebuilt and all("config" in name for name in rebuilt), rebuilt

    flags = [*isco.flags, *"--keys T --print --overlay on --samples 1 --size 480x270 -o x.png".split()]
    scene = subprocess.check_output([copy / "edited", *flags], cwd=copy, env=HEADLESS, text=True)
    assert settings_in(scene).items() >= {"spin": "0.125", "tonemap": "agx"}.items()
    assert (read_png(copy / "x.png")[..., :3] == (0, 255, 0)).all(axis=-1).mean() > 0.01


def entries(section):
    """The bold words in the tags of a man page section's lists."""
    text = re.split(r"(?m)^\.SH ", MANUAL.read_text().partition(f"\n.SH {section}\n")[2])[0]
    tags = re.findall(r"(?m)^\.T[PQ].*\n(.*)", text.replace("\\-", "-").replace("\\&", ""))
    return {word for tag in tags for word in (tag.split()[1:] if tag.startswith(".B ") else tag.split()[1:2])}


@pytest.mark.no_gpu
def test_the_manual_has_every_flag_and_setting_and_no_others(isco):
    documented = entries("ACTIONS") | {f"--{name}" for name in entries("SETTINGS")}
    assert documented == flags_in_help(isco) | {"-h"}


@pytest.mark.no_gpu
def test_the_manual_has_every_channel_demo_and_key_and_no_others(isco):
    assert entries("CHANNELS") == set(named_in_help(isco, "channels"))
    assert entries("DEMOS") == set(named_in_help(isco, "demos"))
    assert entries("KEYS") == set(BOUND_KEYS)
