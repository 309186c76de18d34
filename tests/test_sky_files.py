"""Skies as Radiance, phones and cameras save them. Each must give the picture that a plain file does."""

import io
import struct
import zlib

import numpy as np
import pytest
import skies
from PIL import Image, ImageCms, ImageOps, PngImagePlugin
from planck import RGB_TO_XYZ

BLOCKS = np.random.default_rng(2).integers(128, 250, (4, 8, 3)).repeat(8, axis=0).repeat(8, axis=1)
RGBE = np.dstack([BLOCKS, np.full((32, 64), 128)]).astype(np.uint8)


def shown(isco, contents, remark=""):
    """Up and down a meridian and most of the way round, and what was said of the file."""
    (isco.folder / "sky").write_bytes(contents)
    flags = "--env sky --view scene --size 48x32 --fov 150 --inclination 80 --azimuth 20 -o x.npy"
    said = isco.run(skies.FLAT, flags).stderr.decode()
    assert remark in said and said.count("\n") == bool(remark)
    return np.load(isco.folder / "x.npy")


def radiance_file(pixels, size="-Y 32 +X 64", header="FORMAT=32-bit_rle_rgbe"):
    return f"#?RADIANCE\n{header}\n\n{size}\n".encode() + bytes(pixels)


def test_radiances_eight_orders(isco):
    want = shown(isco, radiance_file(RGBE))
    for down, y in (1, "-Y 32"), (-1, "+Y 32"):
        for across, x in (1, "+X 64"), (-1, "-X 64"):
            pixels = RGBE[::down, ::across]
            columns = b"".join(map(skies.packed_row, pixels.swapaxes(0, 1)))
            for file in radiance_file(pixels, f"{y} {x}"), radiance_file(columns, f"{x} {y}"):
                np.testing.assert_array_equal(shown(isco, file), want)


def test_the_old_runs_even_those_longer_than_a_byte(isco):
    short = b"".join(bytes(pixel) + b"\1\1\1\7" for pixel in RGBE[:, ::8].reshape(-1, 4))
    np.testing.assert_array_equal(shown(isco, radiance_file(short)), shown(isco, radiance_file(RGBE)))
    long = b"\x80\x40\x20\x81\1\1\1\x2b\1\1\1\1" * 150  # 1 + 43 + 256 pixels a row
    np.testing.assert_allclose(shown(isco, radiance_file(long, "-Y 150 +X 300")) / [1, 0.5, 0.25], 1, 1e-3)


def test_xyz_is_converted_and_exposure_is_not_applied(isco):
    xyz = skies.hdr_bytes(BLOCKS / 256 @ RGB_TO_XYZ.T).replace(b"rgbe", b"xyze\r\nEXPOSURE=4", 1)
    np.testing.assert_allclose(shown(isco, xyz), shown(isco, radiance_file(RGBE)), atol=0.02)


def test_only_foreign_primaries_get_a_notice(isco):
    shown(isco, radiance_file(RGBE, header="PRIMARIES=0 0 0 0 0 0 0 0"))
    shown(isco, radiance_file(RGBE, header="PRIMARIES= .64 .33 .29 .6 .15 .06 .333 .333"))
    shown(isco, radiance_file(RGBE, header="PRIMARIES= .708 .292 .17 .797 .131 .046 .3127 .329"), ".708")


def photo(pixels=BLOCKS, kind="jpeg", **options):
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, kind, quality=100, subsampling=0, **options)
    return file.getvalue()


def with_segment(jpeg, contents):
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(contents) + 2) + contents + jpeg[2:]


def png_with(name, contents):
    png, chunk = photo(kind="png"), name + contents
    return (
        png[:33] + struct.pack(">I", len(contents)) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[33:]
    )


@pytest.mark.parametrize("kind, order", [("jpeg", "<"), ("jpeg", ">"), ("png", ">")])
def test_every_exif_orientation(isco, kind, order):
    for code in range(2, 9):
        tiff = (b"II" if order == "<" else b"MM") + struct.pack(
            f"{order}HIHHHIHHI", 42, 8, 1, 274, 3, 1, code, 0, 0
        )
        file = photo(BLOCKS.swapaxes(0, 1) if code > 4 else BLOCKS, kind, exif=b"Exif\0\0" + tiff)
        upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(file))))
        np.testing.assert_allclose(shown(isco, file), shown(isco, photo(upright, "png")), atol=0.02)


@pytest.mark.parametrize("form", ['GPano:{0}="{1}" ', "<GPano:{0}>{1}</GPano:{0}>"])
@pytest.mark.parametrize("scale", [1, 100])
def test_part_of_a_panorama_is_put_in_its_place(isco, form, scale):
    """It crosses the seam, and may have been made smaller since it was tagged."""
    tags = dict(FullPanoWidth=64, FullPanoHeight=32, CroppedAreaLeft=24, CroppedAreaTop=8)
    tags |= dict(CroppedAreaImageWidth=48, CroppedAreaImageHeight=16)
    xmp = "".join(form.format(f"{name}Pixels", scale * value) for name, value in tags.items())
    part, whole = BLOCKS[:16, :48], np.zeros_like(BLOCKS)
    whole[8:24, np.arange(24, 72) % 64] = part
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", xmp, zip=scale > 1)
    jpeg = with_segment(photo(part), b"http://ns.adobe.com/xap/1.0/\0" + xmp.encode())
    for file in jpeg, photo(part, "png", pnginfo=text):
        np.testing.assert_allclose(shown(isco, file), shown(isco, photo(whole, "png")), atol=0.02)


@pytest.mark.parametrize("progressive", [False, True])
def test_stray_bytes_in_a_jpeg_change_nothing(isco, progressive):
    jpeg = photo(progressive=progressive)
    want, stray = shown(isco, jpeg), bytes(40) + b"\xff\0" * 3 + b"junk"
    for marker in b"\xff\xd9", b"\xff\xda", b"\xff\xc4":
        np.testing.assert_array_equal(shown(isco, jpeg.replace(marker, stray + marker)), want)
    np.testing.assert_array_equal(shown(isco, jpeg + b"a motion photo's film \xff\xd8\xff\xda"), want)


def test_colours_that_are_not_srgb_get_a_notice_that_names_them(isco):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    wide = srgb.replace("sRGB built-in".encode("utf-16-be"), "Display P3   ".encode("utf-16-be"))
    for kind in "jpeg", "png":
        shown(isco, photo(kind=kind, icc_profile=srgb))
        shown(isco, photo(kind=kind, icc_profile=wide), "Display P3")
    shown(isco, png_with(b"cICP", b"\x0c\x0d\0\1"), "Display P3")
    shown(isco, png_with(b"gAMA", struct.pack(">I", 45455)))
    shown(isco, png_with(b"gAMA", struct.pack(">I", 100000)), "gamma of 1")
    chain = struct.pack(
        ">I" + 2 * "HHHIII" + "HHHI4s", 8, 1, 0x8769, 4, 1, 26, 0, 1, 0xA005, 4, 1, 44, 0, 1, 1, 2, 4, b"R03"
    )
    shown(isco, with_segment(photo(), b"Exif\0\0MM\0*" + chain), "Adobe RGB")


def test_a_sky_far_from_two_to_one_gets_a_notice(isco):
    shown(isco, photo(BLOCKS[:, :63]))
    shown(isco, photo(BLOCKS[:, :43]), "43x32")
