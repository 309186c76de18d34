"""A star catalogue gives the same picture however an archive, astropy or a spreadsheet wrote it."""

import io
import math

import numpy as np
import pytest
from astropy import units
from astropy.coordinates import SkyCoord
from astropy.table import MaskedColumn, Table
from test_sky_files import render_skies

pytestmark = pytest.mark.either_backend

# One declination is between -1 and 0, where the sign of a sexagesimal angle is easily lost.
CLEAN = "ra,dec,mag,kelvin\n180.25,0.25,2.5,4000\n179.75,-0.125,3,\n"
VIEW = "--size 48x48 --fov 1.2 --inclination 90 --azimuth 0"  # faces ra 180, dec 0

SPREADSHEETS = {
    "excel.csv": '\ufeff"RA","Dec","Mag","Kelvin"\r\n"180.25","0.25","2.5","4,000"\r\n179.75,-0.125,3,""\r\n,,,\r\n',
    "european.CSV": "sep=;\nra;dec;mag;kelvin\n180,25;0,25;2,5;4.000\n179,750;-0,125;3;\n",
    "tabs.tsv": "name\tmag\tkelvin\tdec\tra\nAlpha, A\t2.5\t4 000\t+0.25\t180.25\n\t3\tNaN\t-0.125\t179.75",
    "quoted.csv": 'name,ra,dec,mag,kelvin\n"a ""b"",\nc",180.25,0.25,2.5,4e3\n# a remark\n\nd, 179.75, -.125, 3\n',
    "error-elsewhere.csv": "name,ra,dec,mag,kelvin\n#N/A,180.25,0.25,2.5,4000\n#REF!,179.75,-0.125,3,\n",
    "concatenated.csv": CLEAN.replace("4000\n", "4000\nra,dec,mag,kelvin\n"),
    "numpy.txt": "# ra dec mag kelvin\n180.25   0.25  2.5 4000\n179.75 -0.125  3\n",
    "pandas.csv": ",Unnamed: 0,ra,dec,mag,kelvin\n0,7,180.25,0.25,2.5,4000.0\n1,8,179.75,-0.125,3.0,\n",
    "r.txt": '"ra" "dec" "mag" "kelvin"\n"1" 180.25 0.25 2.5 4000\n"2" 179.75 -0.125 3 NA\n',
    "units-row.csv": "ra,dec,mag,kelvin\n[h],[deg],mag,K\n12.0166666667,0.25,2.5,4000\n11.9833333333,-0.125,3,",
    "spaced-units.tsv": "ra\tdec\tmag\tkelvin\n\nh\tdeg\tmag\tK\n12.0166666667\t0.25\t2.5\t4000\n"
    "11.9833333333\t-0.125\t3\n",
    "resaved-ecsv.csv": "# - {name: ra; unit: hourangle};;\nra;dec;mag;kelvin\n12.0166666667;0.25;2.5;4000\n"
    "11.9833333333;-0.125;3;\n",
    "no-units.csv": CLEAN.replace("kelvin\n", "kelvin\n-,-,,\n"),
    "markdown.txt": "```\n| ra | dec | mag | kelvin |\n|--:|--:|--:|---|\n| 180.25 | 0.25 | 2.5 | 4000 |\n"
    "| 179.75 | -0.125 | 3 | |\n```\n",
    "r-unquoted.tsv": "ra\tdec\tmag\tkelvin\nalpha\t180.25\t0.25\t2.5\t4000\nbeta\t179.75\t-0.125\t3\tNA\n",
    "units-in-names.csv": f"RA (h),Dec [rad],V mag,teff\n{180.25 / 15},{math.radians(0.25)},2.5,4000\n"
    f"{179.75 / 15},{math.radians(-0.125)},3",
    "symbols.csv": "ra,dec,mag,kelvin\n12h01m00s,+0\u00b015\u203200\u2033,2.5,4000\n179d45m,\u221200:07:30.0,3,\n",
}

ARCHIVES = {
    "gaia.csv": "source_id,ra,ra_error,dec,phot_g_mean_mag,teff_gspphot\n"
    "1,180.25,0.1,0.25,2.5,4000.0\n2,179.75,0.1,-0.125,3.0,\n",
    "gaia.ecsv": "# %ECSV 1.0\n# ---\n# delimiter: ','\n# datatype:\n# -\n#   name: ra\n#   unit: hourangle\n"
    "#   description: 'Right ascension, unit: see above'\n# -\n#   name: dec\n#   unit: deg\n"
    "ra,dec,phot_g_mean_mag,teff_gspphot\n12.0166666667,0.25,2.5,4000\n11.9833333333,-0.125,3,null\n",
    "vizier.tsv": "#\n#INFO\t-out=RAJ2000,DEJ2000,Vmag\n\n#Column\tRAJ2000\t(A10)\n"
    'RAJ2000\tDEJ2000\tVMAG\tVmag\tTeff\n"h:m:s"\t"d:m:s"\tmag\tmag\tK\n---\t---\t---\t---\t---\n'
    "12 01 00.0\t+00 15 00\t-4\t 2.50\t4000\n11 59 00.0\t-00 07 30\t-4\t 3.00\t    \n\n#END#\n",
    "vizier-bars.txt": "RAICRS|DEICRS|Vmag|Teff\ndeg|deg|mag|K\n---|---|---|---\n"
    "180.25|0.25|2.5|4000\n179.75|-0.125|3|--\n",
    "vizier-decimal-too.csv": "RAJ2000,_RAJ2000,_DEJ2000,Vmag,Teff\n"
    "12 00,180.25,0.25,2.5,4000\n12 00,179.75,-0.125,3",
    "vizier-two-tables.tsv": "#Table\ta:\nRA_ICRS;DE_ICRS;Gmag;logTeff\ndeg;deg;mag;[K]\n---;---;---;---\n"
    f"180.25;0.25;2.5;{math.log10(4000)}\n\n"
    "#Table\tb:\nHpmag;RArad;DEC\nmag;deg;deg\n---;---;---\n3;179.75;-0.125\n",
    "simbad.txt": "C.D.S.  -  SIMBAD4\n\nVmag < 4\n--------\n\nNumber of objects : 2\n\n"
    "#|identifier|  coord1 (ICRS,J2000/2000)  |Mag B|Mag V|Teff\n-|----------|---|-----|-----|----\n"
    "1|* alf Foo |12 01 00.000 +00 15 00.00|  ~  |2.5  |4000\n"
    "2|HD 2      |11 59 00 -00 07 30       | 9   |3    |  ~\n" + 60 * "=" + "\n",
    "hyg.csv": "id,proper,ra,dec,mag,absmag,teff\n1,,12.0166666667,0.25,2.5,-1,4000\n2,,11.9833333333,-0.125,3,0,\n",
}


def astropy_files():
    columns = {
        "name": ["alpha Foo", "b"],
        "mag": [2.5, 3] * units.mag,
        "kelvin": MaskedColumn([4000.0, 0], mask=[False, True], unit="K"),
    }
    place = SkyCoord([180.25, 179.75], [0.25, -0.125], unit="deg")
    degrees = Table(columns | {"ra": place.ra.deg, "dec": place.dec.deg})
    radians = Table(columns | {"ra": place.ra.rad * units.rad, "dec": place.dec.rad * units.rad})
    tables = {
        f"{style}.txt": (style, degrees)
        for style in ("csv", "basic", "tab", "commented_header", "fixed_width", "fixed_width_two_line", "rst")
    }
    tables |= {"radians.ecsv": ("ecsv", radians), "radians.tbl": ("ipac", radians)}
    tables |= {"skycoord.ecsv": ("ecsv", Table(columns | {"coord": place}))}
    files = {}
    for name, (style, table) in tables.items():
        text = io.StringIO()
        table.write(text, format=f"ascii.{style}")
        files[name] = text.getvalue()
    return files


def assert_all_match(isco, clean, files, tolerance=1e-3):
    """Returns the notices."""
    texts = {"clean.csv": clean} | files
    pictures, notices = render_skies(isco, {name: text.encode() for name, text in texts.items()}, VIEW)
    expected = pictures["clean.csv"]
    assert expected[:24].sum() > 0 and expected[24:].sum() > 0
    for name in files:
        np.testing.assert_allclose(pictures[name], expected, atol=tolerance * expected.max(), err_msg=name)
    return notices


@pytest.mark.parametrize(
    "files", [SPREADSHEETS, ARCHIVES, astropy_files()], ids=["spreadsheets", "archives", "astropy"]
)
def test_every_way_of_saving_gives_the_same_stars(isco, files):
    assert assert_all_match(isco, CLEAN, files) == {}


def test_a_colour_index_gives_the_temperature(isco):
    """The Sun, at 5772 K, has B-V = 0.65 and BP-RP = 0.82. A stated temperature wins over a colour."""
    rows = "180.25,0.25,2.5,4000,0.1\n179.75,-0.125,3,,{}\n"
    files = {
        f"{name}.csv": f"ra,dec,mag,teff,{name}\n" + rows.format(value)
        for name, value in (("B-V", 0.65), ("ci", 0.65), ("bp_rp", 0.82))
    }
    assert_all_match(isco, CLEAN.replace(",3,\n", ",3,5772\n"), files, 0.01)
    files = {"red.csv": "ra,dec,mag,B-V\n180,0,2,1.5\n", "blue.csv": "ra,dec,mag,BP-RP\n180,0,2,-0.1\n"}
    pictures, _ = render_skies(isco, {name: text.encode() for name, text in files.items()}, VIEW)
    red, blue = (pictures[name].sum(axis=(0, 1)) for name in files)
    assert red[0] > 2 * red[2] and blue[2] > 1.3 * blue[0]


def test_each_row_that_is_left_out_gets_a_notice(isco):
    extra_rows = {
        "no magnitude: 2": "180,0,,\n180,0,99.99,\n",
        "no position: 1": ",,3,\n",
        "the Sun": "180,0,-26.7,\n",
        "line 4 starts with #": "#180,0,1,\n",
        "line 5 starts a table of other columns": "\nNo,Remark\n--,-----\n1,made up\n",
    }
    files = {f"{index}.csv": CLEAN + rows for index, rows in enumerate(extra_rows.values())}
    notices = assert_all_match(isco, CLEAN, files)
    for name, words in zip(files, extra_rows):
        assert words in notices[name]


@pytest.mark.parametrize(
    "text, words",
    [
        (CLEAN + "1,91,3,\n", "bad.csv:4 dec"),
        (CLEAN + "\n# x\n25h 35m,1,3,\n", "bad.csv:6 ra"),
        (CLEAN + "1,10 61 00,3,\n", "bad.csv:4 dec"),
        (CLEAN + ",1,3,\n", "bad.csv:4 ra empty"),
        (CLEAN + "#N/A,1,3,\n", "bad.csv:4 #N/A"),
        (CLEAN + "1,1,3,-5\n", "bad.csv:4 kelvin"),
        (CLEAN + "1,1,3,9.750\n", "bad.csv:4 kelvin"),
        (CLEAN + "1,5,1,5,3,5000\n", "bad.csv:4 cells"),
        (CLEAN + '"1,1,3,\n2,2,2,\n', "bad.csv:4 quote"),
        ("ra\tdec\tmag\n1\t2\t3,125\n", "bad.csv:2 3,125 ambiguous"),
        ("ra,dec,mag\n2.7,12,1\n8.9,-37,1\n17.5,58,2\n21,0,1\n13,-66,1\n", "bad.csv hours"),
        ("ra,dec\n1,2\n", "bad.csv mag"),
        ("ra,dec,mag\n", "bad.csv no star"),
    ],
)
def test_a_bad_catalogue_is_refused_with_its_line(isco, text, words):
    isco.write("bad.csv", text)
    error = isco.error("--env bad.csv --size 8x8 -o x.png", status=1)
    assert all(word in error for word in words.split()), error


def test_a_small_field_at_a_low_right_ascension_is_in_degrees(isco):
    rows = "".join(f"{10 + 0.1 * step},{0.1 * (step % 3) - 0.1},3\n" for step in range(-3, 4))
    files = {"bare.csv": f"ra,dec,mag\n{rows}".encode(), "stated.csv": f"ra [deg],dec,mag\n{rows}".encode()}
    pictures, _ = render_skies(isco, files, VIEW + " --azimuth 190")
    assert pictures["stated.csv"].sum() > 0
    np.testing.assert_array_equal(pictures["bare.csv"], pictures["stated.csv"])
