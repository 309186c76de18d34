"""What release 2.0 offered still works, and a scene saved by any release opens whole.

Users rely on what the files in release-2.0/ record. When a test here fails, fix the program and not those files.
"""

import re

import pytest
from harness import ROOT
from interface import CONFIG, flags_in_help, lines_in, named_in_help, printed, settings_in

RELEASE = ROOT / "tests/release-2.0"
pytestmark = pytest.mark.no_gpu


def released(name):
    return (RELEASE / name).read_text().splitlines()


def example_values(syntax):
    """The ends of a range, or every name of a choice."""
    examples = {"WxH": "16384x1", "LOW:HIGH": "0:1", "FILE": "assets/materials.txt"}
    return [examples.get(word, word) for word in re.split(r" to |[|,]", syntax)]


def test_every_flag_still_accepts_every_value_that_it_did(isco):
    known = flags_in_help(isco)
    for line in released("flags.txt"):
        flag, _, syntax = line.partition(" ")
        assert flag in known
        if syntax:
            isco.run(*(f"{flag}={value}" for value in example_values(syntax)), "--version")


def test_every_name_in_config_h_is_still_a_setting_or_a_constant_that_the_code_reads(isco):
    """test_install.py checks that an edit to config.h reaches the binary."""
    settings = {flag[2:].replace("-", "_") for flag in flags_in_help(isco)}
    rows = set(re.findall(r"(?m)^[A-Z_]+ *\((\w+),", CONFIG))
    constants = set(re.findall(r"(?m)^const[^=]*?(\w+)(?:\[\])? *=", CONFIG))
    code = re.sub("//.*", "", "".join(path.read_text() for path in (ROOT / "src").glob("*.[ch]*")))
    read = set(re.findall(r"\w+", code)) | set(re.findall(r"(?m)^CHOICE.*?(\w+_NAMES)", CONFIG))
    assert set(released("config-names.txt")) - (rows & settings) - (constants & read) == set()


def test_every_key_is_still_bound_to_the_same_action():
    bound = re.findall(r'(?m)^KEY\("(.+?)", +(\w+), +"(.*?)"', CONFIG)
    assert set(released("keys.txt")) - {" ".join(row).strip() for row in bound} == set()


@pytest.mark.parametrize("kind", ["channels", "demos"])
def test_every_channel_and_demo_is_still_offered(isco, kind):
    assert set(released(f"{kind}.txt")) <= set(named_in_help(isco, kind))


def objects_in(scene):
    return [line for line in lines_in(scene) if line[0] in ("sphere", "star")]


def keyframes_in(scene):
    """Each (time, setting, value), in whatever order a line gives them."""
    keyframes = set()
    for time, rest in re.findall(r"(?m)^at (\S+) (.*)$", scene):
        keyframes |= {(time, *pair) for pair in re.findall(r'(\S+) (".*?"|\S+)', rest)}
    return keyframes


@pytest.mark.parametrize("path", sorted(RELEASE.glob("*.scene")), ids=lambda path: path.stem)
def test_a_saved_scene_opens_whole(isco, path):
    saved, opened = path.read_text(), printed(isco, path)
    expected = {name: value for name, value in settings_in(saved).items() if name not in ("at", "star")}
    assert expected.items() <= settings_in(opened).items()
    assert objects_in(opened) == objects_in(saved) != []
    assert keyframes_in(opened) == keyframes_in(saved)


def test_there_is_a_saved_scene_of_every_format(isco):
    newest = int(re.match(r"# isco scene, format (\d+)", printed(isco))[1])
    for number in range(1, newest + 1):
        assert released(f"format-{number}.scene")[0] == f"# isco scene, format {number}"
