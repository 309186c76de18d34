"""Series of models: --table, --sweep, the checks before the first frame, and the columns of --totals."""

import csv
import io
import re

import numpy as np
import pytest
from astropy.io import fits
from interface import files_in, write_sky
from skies import TINY_SKY

pytestmark = pytest.mark.either_backend

SPOT = "--spot on --quality 4"


def frame_settings(isco, names, *flags):
    """Each named setting's value in every frame, from the FITS headers."""
    isco.run(*flags, "--size 2x2 --channels hit -o f.fits")
    paths = sorted(isco.folder.glob("f_hit_*.fits"))
    headers = [fits.getheader(path) for path in paths]
    for path in paths:
        path.unlink()
    return [[header[name] for header in headers] for name in names.split()]


def totals(isco, *flags):
    """The columns of --totals, by name."""
    text = isco.run("--quality 4", *flags, "--totals -").stdout
    return np.genfromtxt(io.BytesIO(text), delimiter=",", names=True, deletechars="", ndmin=1)


@pytest.mark.parametrize(
    "text",
    [
        "spin,distance,show\n0.5,2000,temperature\n-0.25,12500,\n",
        '\ufeff# my spin runs\r\n"Spin";Distance;show;\r\n0,5;2000;hit;\r\n-0,25;12500;;\r\n;;;\r\n',
        ",spin,distance\n0,0.5,2000\n1,-0.25,12500\n",
        '"spin" "distance"\n"1" 0.5 2000\n"2" -0.25 12500\n',
        "# spin, distance\nspin [a/M],distance (r_s)\n0.5,2000\n-0.25,12500\n",
        "spin,distance [M]\n0.5,4000\n-0.25,25000\n",
    ],
    ids=["plain", "spreadsheet", "pandas", "R", "units", "other units"],
)
def test_a_table_gives_a_frame_for_each_row(isco, text):
    isco.write("t.csv", text)
    assert frame_settings(isco, "spin distance", "--table t.csv") == [[0.5, -0.25], [2000, 12500]]


def test_a_columns_unit_is_converted(isco):
    isco.write("t.csv", "inclination (rad),frequency [GHz],source-distance [kpc]\n1,86,10\n")
    values = frame_settings(isco, "inclination frequency source-distance", "--table t.csv")
    np.testing.assert_allclose(values, [[np.degrees(1)], [86e9], [1e4]])


def test_a_cell_overrides_a_flag_and_an_empty_one_does_not(isco):
    isco.write("t.csv", "spin,sky_gain\n0.5,2\n-0.25,\n")
    assert frame_settings(isco, "sky-gain", "--table t.csv --sky-gain 3") == [[2, 3]]


def test_a_flag_overrides_a_tables_preset(isco):
    isco.write("t.csv", "preset\ncinematic\n")
    assert frame_settings(isco, "exposure", "--table t.csv --exposure 2") == [[2]]


def test_a_camera_column_leaves_the_editor_as_a_camera_flag_does(isco):
    isco.write("t.csv", "inclination\n20\n")
    scene = isco.write("a.scene", "workspace editor\n")
    assert frame_settings(isco, "workspace", scene, "--table t.csv") == [["simulation"]]


@pytest.mark.parametrize(
    "table, flags, status, cause",
    [
        ("spin\n0.5\n3", "", 1, "t.csv:3: spin"),
        ("spin,distance\n0.5,20\n#N/A,70", "", 1, "t.csv:3: .*#N/A"),
        ("spin,distnce\n0.5,", "", 1, "distnce.*'distance'"),
        ("spin,distance [km]\n0.5,20", "", 1, "distance.*km"),
        ("spin,spin\n0.5,0.6", "", 1, "twice"),
        ("spin\n0.5", "--sweep spin=0:0.5", 1, "twice"),
        ("fps\n5", "", 1, "fps cannot change"),
        ("spin", "", 1, "no rows"),
        ("spin\n0.5", "--frames 2", 2, "--frames"),
        ("distance\n20\n0.5", "", 2, "frame 1: distance.*horizon"),
        ("env\nstars\nmissing.hdr", "", 1, "frame 1: env.*missing.hdr"),
        ("env\nstars\nt.png", "", 1, "frame 1: env.*t.png"),
        ("lut\nnone\nt.png", "", 1, "frame 1: lut.*t.png"),
        ("size\n4x4\n900x900", "--rays r.csv", 2, "frame 1: --rays"),
        ("disk\non\noff", "--profile p.csv", 1, "frame 1: --profile.*no disk"),
    ],
)
@pytest.mark.no_gpu
def test_a_bad_table_is_refused_before_the_first_frame(isco, table, flags, status, cause):
    isco.write("t.csv", table + "\n")
    isco.write("t.png", "neither a picture nor a LUT\n")
    assert re.search(cause, isco.error(f"--table t.csv -o x.png {flags}", status=status))
    assert files_in(isco.folder) == ["t.csv", "t.png"]


@pytest.mark.parametrize("key", ["env missing.hdr", "lut missing.cube"])
@pytest.mark.no_gpu
def test_a_missing_file_in_a_keyframe_is_refused_before_the_first_frame(isco, key):
    scene = isco.write("a.scene", f"at 0 yaw 0\nat 5 {key}\n")
    assert key.split()[1] in isco.error(scene, "--frames auto -o x.png", status=1)


def test_each_row_may_have_its_own_sky(isco):
    write_sky(isco.folder / "sky.png")
    isco.write("t.csv", "env,sky-gain\nsky.png,\n,2\n")
    isco.run(TINY_SKY, "--size 16x9 --samples 1 --speed 0 --table t.csv -o x.npy")
    for frame, flags in enumerate(["--env sky.png", "--sky-gain 2"]):
        expected = isco.radiance(TINY_SKY, "--size 16x9 --samples 1 --speed 0", flags)
        np.testing.assert_array_equal(np.load(isco.folder / f"x_{frame:04}.npy"), expected)


@pytest.mark.parametrize(
    "scene, table, flags, notice",
    [
        ("", "", "--spot on --frames 3 --sweep spot-radius=4:0.6", "frame 2: the spot would outrun light"),
        ("", "spot-radius\n4\n0.6", "--spot on", "frame 1: the spot would outrun light"),
        ("at 0 spot-radius 4\nat 1 spot-radius 0.6", "", "--spot on --fps 1 --frames 2", "frame 1: the spot"),
        ("", "", "--frames 2 --sweep dof-aperture=1:2", "--dof-aperture does nothing without --fx +dof"),
        ("", "flow-radius\n3", "", "the table's flow-radius does nothing without --flow on"),
        ("at 0 fog-density 2", "", "--frames 2", "the keyframed fog-density does nothing without --fx +fog"),
        ("", "spin\n0.1", "--spot-size 2", "--spot-size does nothing without --spot on"),
        ("", "inner\n0\n8", "--temperature 5000", "frame 1: the disk's edges cut off its hottest ring"),
        ("", "", "--flow on --outer 20", "--outer does nothing without --disk on"),
        ("", "spot\noff\non", "--spot-size 2", ""),
    ],
)
def test_a_series_gets_the_notices_that_flags_get(isco, scene, table, flags, notice):
    isco.write("t.csv", table)
    source = "--table t.csv" if table else ""
    result = isco.run(isco.write("a.scene", scene), f"--size 1x1 --channels hit -o x.npy {source} {flags}")
    lines = result.stderr.decode().splitlines()
    assert len(lines) == bool(notice) and all(notice in line for line in lines)


def test_time_stands_still_while_models_are_compared(isco):
    isco.write("t.csv", "spin\n0.5\n0.5\n")
    rows = totals(isco, SPOT, "--time 2 --table t.csv")
    assert list(rows["time"]) == [2, 2] and rows["flux"][0] == rows["flux"][1]
    assert frame_settings(isco, "time", "--frames 3 --sweep spin=0:0.5") == [[0, 0, 0]]


def test_time_advances_without_a_sweep_and_in_a_film_of_colour(isco):
    assert frame_settings(isco, "time", "--fps 2 --frames 3") == [[0, 0.5, 1]]
    isco.run(TINY_SKY, "--size 2x2 --samples 1 --fps 2 --frames 2 --sweep spin=0:0.5 -o c.fits")
    assert fits.getheader(isco.folder / "c_0001.fits")["time"] == 0.5


def test_totals_has_a_column_for_each_varied_setting(isco):
    isco.write("t.csv", 'frequency,fx,caption,time\n1e11,"fog,grain","=a, ""b""",1\n2e11,,,2\n')
    text = isco.run("--quality 4 --table t.csv --sweep spin=0:0.5 --totals -").stdout.decode()
    header, first, second = csv.reader(io.StringIO(text))
    assert header == "frame,time,frequency,flux,x,y,seconds,east,north,q,u,v,spin,fx,caption".split(",")
    assert first[12:] == ["0", "fog,grain", '\'=a, "b"'] and second[12:] == ["0.5", "bloom,dither", ""]


def test_the_centroid_on_the_sky_turns_with_the_position_angle(isco):
    rows = totals(isco, SPOT, "--mass 4e6 --source-distance 8000 --time 1 --frames 2 --sweep roll=0:90")
    microarcseconds_per_rs = 4e6 * 1.9741257e-8 / 8000 * 1e6  # the Sun's r_s in au, over parsecs
    x, y = (rows[name][0] * microarcseconds_per_rs for name in "xy")
    assert min(abs(x), abs(y)) > 0.1
    np.testing.assert_allclose([rows["east"], rows["north"]], [[-x, y], [y, x]], rtol=1e-3)


@pytest.mark.no_gpu
def test_a_profile_says_when_gas_has_turned_the_disk_off(isco):
    assert "--disk on" in isco.error("--flow on --profile -", status=1)
