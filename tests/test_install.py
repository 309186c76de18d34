"""The tarball, installation, and the man page."""

import re
import shutil
import subprocess
import tarfile

import pytest
from harness import BINARY, HEADLESS, ROOT, read_png
from interface import BOUND_KEYS, named_in_help

MANUAL = ROOT / "assets/isco.1"


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def make(folder, *arguments):
    """Free of the flags of any make that is running the tests."""
    result = subprocess.run(
        ["make", *arguments], cwd=folder, env={"PATH": HEADLESS["PATH"]}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


@pytest.fixture
def unpacked(tmp_path):
    """What `make dist` packs, from a copy of the source."""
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
def test_the_tarball_holds_all_that_builds_and_tests(isco, unpacked):
    assert unpacked.name == "-".join(isco.run("--version").stdout.decode().split())
    for folder in ("src", "shaders", "assets", "tests"):
        expected = {name for name in files_under(ROOT / folder) if "__pycache__" not in name}
        assert files_under(unpacked / folder) == expected
    make(unpacked, "--dry-run", "test")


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


def entries(section):
    """The bold words in the tags of a section's lists."""
    text = re.split(r"(?m)^\.SH ", MANUAL.read_text().partition(f"\n.SH {section}\n")[2])[0]
    tags = re.findall(r"(?m)^\.T[PQ].*\n(.*)", text.replace("\\-", "-").replace("\\&", ""))
    return {word for tag in tags for word in (tag.split()[1:] if tag.startswith(".B ") else tag.split()[1:2])}


@pytest.mark.no_gpu
def test_the_manual_has_every_flag_and_setting_and_no_others(isco):
    flags = set(re.findall(r"(?m)^  (-\S+)", isco.run("--help").stdout.decode()))
    assert entries("ACTIONS") | {f"--{name}" for name in entries("SETTINGS")} == flags | {"-h"}


@pytest.mark.no_gpu
def test_the_manual_has_every_channel_demo_and_key_and_no_others(isco):
    assert entries("CHANNELS") == set(named_in_help(isco, "channels"))
    assert entries("DEMOS") == set(named_in_help(isco, "demos"))
    assert entries("KEYS") == set(BOUND_KEYS)
