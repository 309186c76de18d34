"""What release 1.0 offered still works. Users rely on the files in release-1.0/: mend the program, never them."""

import re

import pytest
from harness import ROOT
from interface import CONFIG, named_in_help, printed, settings_in, spheres_in

RELEASE = ROOT / "tests/release-1.0"
pytestmark = pytest.mark.no_gpu


def released(name):
    return (RELEASE / name).read_text().splitlines()


def values_in(syntax):
    """The ends of a range, or every name of a choice."""
    examples = {"WxH": "16384x1", "LOW:HIGH": "0:1", "FILE": "assets/materials.txt"}
    return [examples.get(word, word) for word in re.split(r" to |[|,]", syntax)]


def test_every_flag_is_still_known_and_takes_all_that_it_did(isco):
    known = re.findall(r"(?m)^  (-\S+)", isco.run("--help").stdout.decode())
    for flag, _, syntax in (line.partition(" ") for line in released("flags.txt")):
        assert flag in known
        for value in values_in(syntax) if syntax else []:
            isco.run(f"{flag}={value}", "--version")


def test_config_h_still_has_every_name():
    assert set(released("config-names.txt")) <= set(re.findall(r"\w+", re.sub("//.*", "", CONFIG)))


def test_every_key_still_does_what_it_did():
    bound = re.findall(r'(?m)^KEY\("(.+?)", +(\w+), +"(.*?)"', CONFIG)
    assert set(released("keys.txt")) <= {" ".join(row).strip() for row in bound}


@pytest.mark.parametrize("kind", ["channels", "demos"])
def test_every_name_is_still_offered(isco, kind):
    assert set(released(f"{kind}.txt")) <= set(named_in_help(isco, kind))


def test_a_saved_scene_still_opens_whole(isco):
    saved, scene = (RELEASE / "saved.scene").read_text(), printed(isco, RELEASE / "saved.scene")
    assert settings_in(saved).items() <= settings_in(scene).items()
    assert spheres_in(scene) == spheres_in(saved) != []
