"""Reads each output format with its usual reader, and checks the colour maps of data PNGs."""

from urllib.parse import unquote

import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS
from harness import Isco, read_png
from interface import VIEW, files_in, named_in_help, printed, settings_in, write_sky
from PIL import Image

pytestmark = pytest.mark.filterwarnings("error")


def read_csv(path):
    grid = np.loadtxt(path, delimiter=",", dtype=np.float32)
    return grid.reshape(len(grid), -1, 3) if "color" in path.name else grid


def read_pfm(path):
    kind, size, scale, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    shape = {b"PF": (height, width, 3), b"Pf": (height, width)}[kind]
    return np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4").reshape(shape)[::-1]


def read_fits(path):
    with fits.open(path, memmap=False) as file:
        file.verify("exception")
        data = file[0].data
    return (np.moveaxis(data, 0, -1) if data.ndim == 3 else data)[::-1]


def read_hdr(path):
    header, _, rest = path.read_bytes().partition(b"\n\n")
    size, _, rest = rest.partition(b"\n")
    down, height, across, width = size.split()
    assert header.startswith(b"#?RADIANCE") and (down, across) == (b"-Y", b"+X")
    data, planes = iter(rest), list[int]()
    for row in range(1, int(height) + 1):
        assert [next(data) for _ in range(4)] == [2, 2, *divmod(int(width), 256)]
        while len(planes) < 4 * int(width) * row:
            count = next(data)
            planes += [next(data)] * (count - 128) if count > 128 else [next(data) for _ in range(count)]
    rgbe = np.reshape(planes, (int(height), 4, int(width))).transpose(0, 2, 1)
    return np.asarray(rgbe[..., :3] * 2.0 ** (rgbe[..., 3:] - 136))


READERS = {"csv": read_csv, "pfm": read_pfm, "fits": read_fits}


@pytest.fixture
def viewer(isco):
    """isco with a tiny view and a tiny sky."""
    return Isco(isco.folder, [*isco.flags, *VIEW.split(), "--env", str(write_sky(isco.folder / "sky.png"))])


def colormapped(isco, channel, *flags):
    isco.run(*flags, f"--channels {channel} -o map.png")
    return read_png(isco.folder / f"map_{channel}.png")


def test_npy_starts_with_the_top_row(viewer):
    viewer.run(viewer.write("a.scene", "sphere 0 9 4 2 gold\n"), "--inclination 90 --channels hit -o x.npy")
    hit = np.load(viewer.folder / "x_hit.npy")
    assert (hit.dtype, hit.shape) == (np.float32, (18, 32))
    row, column = np.median(np.argwhere(hit == 3), axis=0)
    assert row < 6 and column > 24


@pytest.mark.parametrize("extension", READERS)
@pytest.mark.quick
def test_a_float_format_holds_exactly_what_npy_does(viewer, extension):
    expected = viewer.channels("color,redshift")
    assert 0 < np.isnan(expected["redshift"]).mean() < 1
    viewer.run(f"--channels color,redshift -o x.{extension}")
    for channel, values in expected.items():
        np.testing.assert_array_equal(READERS[extension](viewer.folder / f"x_{channel}.{extension}"), values)


def test_hdr_holds_the_radiance_to_eight_bits(viewer):
    radiance = viewer.radiance()
    viewer.run("-o x.hdr")
    assert np.all(abs(read_hdr(viewer.folder / "x.hdr") - radiance) <= radiance.max(2, keepdims=True) / 128)


def test_png_and_ppm_are_the_radiance_in_srgb(viewer):
    viewer.flags += "--fx none --tonemap none --exposure 0 --glow 0".split()
    linear = viewer.radiance().clip(0, 1)
    srgb = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    picture = viewer.picture()
    assert abs(picture - 255 * srgb).max() < 0.75
    viewer.run("-o x.PPM")
    assert np.array_equal(read_png(viewer.folder / "x.PPM"), picture)


def test_each_channel_gets_a_file_named_after_the_path(viewer):
    (viewer.folder / "out").mkdir()
    viewer.run("--channels all -o out/a.b.csv")
    names = named_in_help(viewer, "channels")
    assert files_in(viewer.folder / "out") == sorted(f"a.b_{name}.csv" for name in names)
    assert "nan" in (viewer.folder / "out/a.b_radius.csv").read_text().split(",")


@pytest.mark.quick
def test_a_fits_header_holds_the_scene_and_its_units(viewer):
    lut = "it's 100% & été " * 8 + ".cube"
    flags = (viewer.write("a.scene", "sphere 0 9 4 2 gold\n"), "--mass 10 --lut", lut)
    viewer.run(*flags, "--channels radius -o x.fits")
    header = fits.getheader(viewer.folder / "x_radius.fits")
    for name, text in settings_in(printed(viewer, *flags)).items():
        value = header[name]
        text = "" if text == '""' else text
        assert (unquote(value) == text) if isinstance(value, str) else (value == float(text)), name
    assert (header["CHANNEL"], header["BUNIT"], header["UNIT"]) == ("radius", "", "r_s")
    assert (header["NSPHERES"], header["SPH1"]) == (1, "sphere 0 9 4 2 gold")
    assert (header["RS_M"], header["RS_S"]) == pytest.approx((29532.5, 9.85098e-5), rel=1e-5)


def test_fits_axes_give_the_field_of_view(viewer):
    viewer.run("--channels radius -o x.fits")
    axes = WCS(fits.getheader(viewer.folder / "x_radius.fits"))
    assert axes.wcs_pix2world(15.5, 17.5, 0)[1] == pytest.approx(20)
    assert axes.wcs_pix2world(24.5, 8.5, 0)[0] == pytest.approx(20)


def test_a_data_png_is_transparent_at_nan_and_lighter_at_higher_values(viewer):
    radius, picture = viewer.channels("radius")["radius"], colormapped(viewer, "radius")
    disk = ~np.isnan(radius)
    assert np.array_equal(picture[..., 3], 255 * disk)
    luma = (picture[disk][:, :3] @ [0.2126, 0.7152, 0.0722])[radius[disk].argsort()]
    assert np.diff(luma).min() > -1 and luma[-1] - luma[0] > 180


def test_the_redshift_map_is_red_below_one_and_blue_above(viewer):
    g, picture = viewer.channels("redshift")["redshift"], colormapped(viewer, "redshift")
    red, blue = picture[..., 0], picture[..., 2]
    assert (red > blue)[g < 0.95].mean() == (blue > red)[g > 1.05].mean() == 1
    assert picture.reshape(-1, 4)[np.nanargmin(abs(g - 1))].min() > 230


def test_limits_fix_the_colour_map(viewer):
    radius = viewer.channels("radius")["radius"]
    fixed = colormapped(viewer, "radius", "--limits 4:6")
    assert len(np.unique(fixed[radius < 4], axis=0)) == len(np.unique(fixed[radius > 6], axis=0)) == 1
    near = radius < 6.9
    assert np.array_equal(colormapped(viewer, "radius", "--limits 4:6 --outer 7")[near], fixed[near])
    assert not np.array_equal(
        colormapped(viewer, "radius", "--outer 7")[near], colormapped(viewer, "radius")[near]
    )


def test_the_colour_bar_is_labelled_and_hides_no_data(viewer):
    viewer.flags += ["--size", "320x90"]
    barred = colormapped(viewer, "radius", "--limits 2:8 --colorbar on")
    assert np.array_equal(barred[:90], colormapped(viewer, "radius", "--limits 2:8"))
    strip = barred[90:]
    assert strip[..., 3].min() == 255 and len(np.unique(strip.reshape(-1, 4), axis=0)) > 100
    assert not np.array_equal(colormapped(viewer, "radius", "--limits 3:9 --colorbar on")[90:], strip)


def test_the_line_profile_is_a_table_of_unit_area(viewer):
    viewer.run("--bin-width 0.05 --profile line.csv")
    table = np.genfromtxt(viewer.folder / "line.csv", delimiter=",", names=True)
    np.testing.assert_allclose(table["g"], 0.05 * (np.arange(len(table)) + 0.5))
    assert 0.05 * table["flux"].sum() == pytest.approx(1, rel=1e-5)
    assert viewer.run("--bin-width 0.05 --profile -").stdout == (viewer.folder / "line.csv").read_bytes()


def test_the_line_profile_is_in_the_format_that_its_extension_names(viewer):
    for extension in "csv", "dat", "npy", "pfm", "fits":
        viewer.run(f"--emissivity 2.5 --profile p.{extension}")
    expected = np.loadtxt(viewer.folder / "p.csv", delimiter=",", skiprows=1)
    with fits.open(viewer.folder / "p.fits", memmap=False) as file:
        file.verify("exception")
        assert (file[0].header["SPIN"], file[0].header["EMISSIVITY"]) == (0.7, 2.5)
        table = np.column_stack([file[1].data["g"], file[1].data["flux"]])
    for got in table, np.load(viewer.folder / "p.npy"), read_pfm(viewer.folder / "p.pfm"):
        np.testing.assert_allclose(got, expected, 1e-6)
    assert (viewer.folder / "p.dat").read_text() == (viewer.folder / "p.csv").read_text()
    assert "--profile" in viewer.error("--profile p.png", status=2)


@pytest.mark.parametrize("height", [90, 720, 1080])
def test_a_colour_bar_keeps_an_even_height_even(viewer, height):
    assert len(colormapped(viewer, "hit", f"--size 1280x{height} --colorbar on")) % 2 == 0


@pytest.mark.either_backend
def test_a_png_is_tagged_as_srgb_and_matches_the_ppm(viewer):
    for name in ("x.png", "x.ppm"):
        viewer.run("-o", name)
    with Image.open(viewer.folder / "x.png") as image:
        assert image.info["srgb"] == 0
        image.verify()  # every chunk's checksum
    np.testing.assert_array_equal(read_png(viewer.folder / "x.png"), read_png(viewer.folder / "x.ppm"))
