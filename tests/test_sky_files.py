"""A sky gives the same picture however Radiance, a camera or an image editor saved it."""

import io
import struct
import zlib

import numpy as np
import pytest
import skies
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

pytestmark = pytest.mark.either_backend

BLOCKS = np.random.default_rng(2).integers(128, 250, (4, 8, 3)).repeat(8, axis=0).repeat(8, axis=1)
RGBE = np.dstack([BLOCKS, np.full((32, 64), 128)]).astype(np.uint8)
LINEAR = BLOCKS / 256  # the light in RGBE
WIDE_VIEW = "--size 48x32 --fov 150 --inclination 80 --azimuth 20"

# From linear Rec. 709 to other spaces: by IEC 61966-2-1, ITU-R BT.2087 and the spaces' own specifications.
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
TO_REC2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
TO_ADOBE = np.array([[0.7151, 0.2849, 0], [0, 1, 0], [0, 0.0412, 0.9588]])
TO_ACES = np.array(
    [[0.4397, 0.3830, 0.1773], [0.0898, 0.8134, 0.0968], [0.0175, 0.1115, 0.8707]]
)  # AP0, Bradford


def render_skies(isco, files, view=WIDE_VIEW):
    """Renders each file as the sky, all in one run. Returns the pictures and the notices, by file name."""
    for name, contents in files.items():
        (isco.folder / name).write_bytes(contents)
    isco.write("skies.csv", "env\n" + "".join(f"{name}\n" for name in files))
    stderr = isco.run(skies.FLAT, view, "--view scene --table skies.csv -o frame.npy").stderr.decode()
    frames = sorted(isco.folder.glob("frame*.npy"))
    pictures = {name: np.load(path) for name, path in zip(files, frames, strict=True)}
    for path in frames:
        path.unlink()
    notices = {name: line for line in stderr.splitlines() for name in files if f"/{name}: " in line}
    assert len(notices) == len(stderr.splitlines()), stderr
    return pictures, notices


def assert_same_skies(isco, pairs, tolerance=0):
    """Each value is a file and the plain file that it must match."""
    files = {
        name + suffix: file for name, pair in pairs.items() for suffix, file in zip(("", "-plain"), pair)
    }
    pictures, notices = render_skies(isco, files)
    assert notices == {}
    for name in pairs:
        assert pictures[name].max() > 0.1
        np.testing.assert_allclose(pictures[name], pictures[name + "-plain"], 0, tolerance, err_msg=name)


def assert_all_show(isco, plain, files, tolerance=0):
    assert_same_skies(isco, {name: (file, plain) for name, file in files.items()}, tolerance)


# Radiance.


def radiance_file(pixels=RGBE, resolution="-Y 32 +X 64", header="#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"):
    return f"{header}{resolution}\n".encode() + bytes(pixels)


def radiance_with_line(light, line):
    return skies.hdr_bytes(light).replace(b"\n", f"\n{line}\n".encode(), 1)


def test_radiance_in_all_eight_scan_orders(isco):
    files = {}
    for down, y in (1, "-Y 32"), (-1, "+Y 32"):
        for across, x in (1, "+X 64"), (-1, "-X 64"):
            pixels = RGBE[::down, ::across]
            columns = b"".join(map(skies.run_length_encode, pixels.swapaxes(0, 1)))
            files[f"rows{down}{across}"] = radiance_file(pixels, f"{y} {x}")
            files[f"columns{down}{across}"] = radiance_file(columns, f"{x} {y}")
    assert_all_show(isco, radiance_file(), files)


def test_radiance_with_old_style_runs(isco):
    short = b"".join(bytes(pixel) + b"\1\1\1\7" for pixel in RGBE[:, ::8].reshape(-1, 4))
    pixel, size = b"\x80\x40\x20\x81", "-Y 150 +X 300"
    long = (pixel + b"\1\1\1\x2b\1\1\1\1") * 150  # 1 + 43 + 256 pixels a row
    pairs = {
        "short": (radiance_file(short), radiance_file()),
        "long": (radiance_file(long, size), radiance_file(pixel * 150 * 300, size)),
    }
    assert_same_skies(isco, pairs)


def test_radiance_needs_no_magic_line(isco):
    headers = {
        "format": "FORMAT=32-bit_rle_rgbe\n\n",
        "history": "pfilt -x /2\nEXPOSURE=1\n\n",
        "blank": "\n",
        "none": "",
        "unknown-primaries": "#?RGBE\nPRIMARIES=0 0 0 0 0 0 0 0\n\n",
    }
    assert_all_show(
        isco, radiance_file(), {name: radiance_file(header=text) for name, text in headers.items()}
    )


def test_radiance_primaries_and_xyz_are_converted(isco):
    files = {
        "xyz": radiance_with_line(LINEAR @ TO_XYZ.T, "EXPOSURE=4\r").replace(b"rgbe", b"xyze", 1),
        "rec2020": radiance_with_line(
            LINEAR @ TO_REC2020.T, "PRIMARIES= .708 .292 .17 .797 .131 .046 .3127 .329"
        ),
        "aces": radiance_with_line(LINEAR @ TO_ACES.T, "PRIMARIES=.7347 .2653 0 1 .0001 -.077 .32168 .33767"),
    }
    assert_all_show(
        isco, radiance_file(), files, 0.012
    )  # three steps of RGBE, since the matrices amplify its rounding


# JPEG and PNG.


def photo(pixels=BLOCKS, kind="jpeg", **options):
    file = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(file, kind, quality=100, subsampling=0, **options)
    return file.getvalue()


def with_app1(jpeg, contents):
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(contents) + 2) + contents + jpeg[2:]


def png16(signal, **chunks):
    """A 16-bit PNG of grey, RGB or RGBA values from 0 to 1, with more chunks before its pixels."""
    height, width, channels = signal.shape
    rows = b"".join(b"\0" + row.tobytes() for row in np.round(65535 * signal).astype(">u2"))
    header = struct.pack(">IIBBBBB", width, height, 16, {1: 0, 3: 2, 4: 6}[channels], 0, 0, 0)
    file = b"\x89PNG\r\n\x1a\n"
    for name, data in {"IHDR": header, **chunks, "IDAT": zlib.compress(rows), "IEND": b""}.items():
        body = name.encode() + data
        file += struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    return file


def encode_srgb(light):
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def encode_pq(light):
    power = (light * 203 / 10000) ** 0.1593017578125
    return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375


def encode_hlg(light):
    return 0.17883277 * np.log(12 * 0.26496 * light - 0.28466892) + 0.55991073  # above the knee


def test_every_exif_orientation(isco):
    pairs = {}
    for kind, order in ("jpeg", "<"), ("jpeg", ">"), ("png", ">"):
        for code in range(2, 9):
            entries = struct.pack(f"{order}HIHHHIHHI", 42, 8, 1, 274, 3, 1, code, 0, 0)
            exif = b"Exif\0\0" + (b"II" if order == "<" else b"MM") + entries
            file = photo(BLOCKS.swapaxes(0, 1) if code > 4 else BLOCKS, kind, exif=exif)
            upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(file))))
            pairs[f"{kind}-{'le' if order == '<' else 'be'}-{code}"] = file, photo(upright, "png")
    assert_same_skies(isco, pairs, 0.02)


def test_a_partial_panorama_is_put_in_its_place(isco):
    """The part crosses the seam. At a scale of 100, it has been resized since it was tagged."""
    tags = dict(FullPanoWidth=64, FullPanoHeight=32, CroppedAreaLeft=24, CroppedAreaTop=8)
    tags |= dict(CroppedAreaImageWidth=48, CroppedAreaImageHeight=16)
    part, whole = BLOCKS[:16, :48], np.zeros_like(BLOCKS)
    whole[8:24, np.arange(24, 72) % 64] = part
    files = {}
    for style, form in ("attribute", 'GPano:{0}="{1}" '), ("element", "<GPano:{0}>{1}</GPano:{0}>"):
        for scale in 1, 100:
            xmp = "".join(form.format(f"{name}Pixels", scale * value) for name, value in tags.items())
            text = PngImagePlugin.PngInfo()
            text.add_itxt("XML:com.adobe.xmp", xmp, zip=scale > 1)
            files[f"{style}-{scale}.png"] = photo(part, "png", pnginfo=text)
            files[f"{style}-{scale}.jpg"] = with_app1(
                photo(part), b"http://ns.adobe.com/xap/1.0/\0" + xmp.encode()
            )
    assert_all_show(isco, photo(whole, "png"), files, 0.02)


def test_stray_bytes_in_a_jpeg_change_nothing(isco):
    stray, pairs = bytes(40) + b"\xff\0" * 3 + b"junk", {}
    for style, jpeg in ("baseline", photo()), ("progressive", photo(progressive=True)):
        for marker in b"\xff\xd9", b"\xff\xda", b"\xff\xc4":
            pairs[f"{style}-{marker.hex()}"] = jpeg.replace(marker, stray + marker), jpeg
        pairs[f"{style}-motion-photo"] = jpeg + b"a film \xff\xd8\xff\xda", jpeg
    assert_same_skies(isco, pairs)


def test_png_colour_chunks_are_applied(isco):
    def gama(gamma):
        return struct.pack(">I", round(1e5 / gamma))

    srgb, p3, rec2020 = encode_srgb(LINEAR), LINEAR @ TO_P3.T, LINEAR @ TO_REC2020.T
    srgb_chrm = struct.pack(">8I", 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)
    adobe_chrm = struct.pack(">8I", 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)
    files = {
        "linear": png16(LINEAR, gAMA=gama(1)),
        "gamma-1.8": png16(LINEAR ** (1 / 1.8), gAMA=gama(1.8)),
        "srgb-by-gama": png16(srgb, gAMA=gama(2.2), cHRM=srgb_chrm),
        "srgb-over-gama": png16(srgb, sRGB=b"\0", gAMA=gama(1)),
        "adobe": png16((LINEAR @ TO_ADOBE.T) ** (1 / 2.2), gAMA=gama(2.2), cHRM=adobe_chrm),
        "p3-over-gama": png16(encode_srgb(p3), cICP=bytes([12, 13, 0, 1]), gAMA=gama(1)),
        "video-range": png16((16 + 219 * (1.099 * LINEAR**0.45 - 0.099)) / 255, cICP=bytes([1, 1, 0, 0])),
        "pq": png16(encode_pq(rec2020), cICP=bytes([9, 16, 0, 1])),
        "hlg": png16(encode_hlg(rec2020), cICP=bytes([9, 18, 0, 1])),
    }
    assert_all_show(isco, radiance_file(), files, 1e-3)


def fixed_point(*numbers):
    return b"".join(struct.pack(">i", round(65536 * number)) for number in numbers)


def icc_profile(curve, colorants=None):
    """A matrix/TRC profile, or a grey one if there are no colorants."""
    tags = {"kTRC": curve}
    if colorants:
        tags = {f"{primary}TRC": curve for primary in "rgb"}
        tags |= {f"{name}XYZ": b"XYZ \0\0\0\0" + fixed_point(*xyz) for name, xyz in zip("rgb", colorants)}
    table, data = struct.pack(">I", len(tags)), b""
    for name, tag in tags.items():
        table += name.encode() + struct.pack(">II", 132 + 12 * len(tags) + len(data), len(tag))
        data += tag + bytes(-len(tag) % 4)
    header = struct.pack(">I", 128 + len(table + data)) + b"\0\0\0\0\4\0\0\0mntr"
    header += (b"RGB " if colorants else b"GRAY") + b"XYZ " + bytes(12) + b"acsp"
    return header.ljust(128, b"\0") + table + data


# The colorants are adapted to D50, as Apple's and Adobe's own profiles hold them.
P3_COLORANTS = (0.51512, 0.24120, -0.00105), (0.29198, 0.69225, 0.04189), (0.15710, 0.06657, 0.78407)
ADOBE_COLORANTS = (0.60974, 0.31111, 0.01947), (0.20528, 0.62567, 0.06087), (0.14919, 0.06322, 0.74457)
SRGB_CURVE = b"para\0\0\0\0\0\3\0\0" + fixed_point(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
ADOBE_CURVE = b"curv\0\0\0\0" + struct.pack(">IH", 1, 563)
ADOBE_SIGNAL = (LINEAR @ TO_ADOBE.T) ** (256 / 563)


def sampled_square_curve(count):
    samples = np.round(65535 * np.linspace(0, 1, count) ** 2).astype(">u2")
    return b"curv\0\0\0\0" + struct.pack(">I", count) + samples.tobytes()


def iccp_chunk(profile):
    return b"name\0\0" + zlib.compress(profile)


def test_icc_profiles_in_a_png_are_applied(isco):
    p3 = LINEAR @ TO_P3.T
    offset_curve = b"para\0\0\0\0\0\2\0\0" + fixed_point(2, 1, 0, 0.25)
    cases = {
        "display-p3": (encode_srgb(p3), icc_profile(SRGB_CURVE, P3_COLORANTS)),
        "adobe": (ADOBE_SIGNAL, icc_profile(ADOBE_CURVE, ADOBE_COLORANTS)),
        "linear": (p3, icc_profile(b"curv" + bytes(8), P3_COLORANTS)),
        "sampled": (p3**0.5, icc_profile(sampled_square_curve(256), P3_COLORANTS)),
        "offset": ((p3 - 0.25) ** 0.5, icc_profile(offset_curve, P3_COLORANTS)),
        "littlecms-srgb": (
            encode_srgb(LINEAR),
            ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
        ),
    }
    pairs = {
        name: (png16(signal, iCCP=iccp_chunk(profile)), radiance_file())
        for name, (signal, profile) in cases.items()
    }
    gray = LINEAR[..., :1]
    pairs["gray"] = png16(gray ** (256 / 563), iCCP=iccp_chunk(icc_profile(ADOBE_CURVE))), png16(
        encode_srgb(gray)
    )
    assert_same_skies(isco, pairs, 1e-3)


def test_a_jpeg_is_converted_from_its_profile_or_its_exif_tag(isco):
    interop_r03 = struct.pack(
        ">I" + 2 * "HHHIII" + "HHHI4s", 8, 1, 0x8769, 4, 1, 26, 0, 1, 0xA005, 4, 1, 44, 0, 1, 1, 2, 4, b"R03"
    )
    p3 = LINEAR @ TO_P3.T
    files = {
        "iphone": photo(255 * encode_srgb(p3) + 0.5, icc_profile=icc_profile(SRGB_CURVE, P3_COLORANTS)),
        "segments": photo(
            255 * p3**0.5 + 0.5, icc_profile=icc_profile(sampled_square_curve(20000), P3_COLORANTS)
        ),
        "exif-adobe": with_app1(photo(255 * ADOBE_SIGNAL + 0.5), b"Exif\0\0MM\0*" + interop_r03),
    }
    assert_all_show(isco, radiance_file(), files, 0.02)  # JPEG has 8 bits, and rounds twice


def test_a_transparent_sky_is_composited_over_black(isco):
    alpha = np.linspace(0, 1, 64)[None, :, None].repeat(32, axis=0)
    keyed = np.where(alpha < 0.5, 255, BLOCKS)
    pairs = {
        "alpha": (png16(np.dstack([encode_srgb(LINEAR), alpha])), png16(encode_srgb(LINEAR * alpha))),
        "keyed": (photo(keyed, "png", transparency=(255, 255, 255)), photo(BLOCKS * (alpha >= 0.5), "png")),
    }
    assert_same_skies(isco, pairs, 1e-3)


def test_a_sky_that_cannot_be_read_as_meant_gets_a_notice(isco):
    lab = ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()
    cases = {
        "43x32": photo(BLOCKS[:, :43]),
        "ICC": photo(icc_profile=lab),
        "cICP": png16(LINEAR, cICP=bytes([1, 9, 0, 1])),
        "cHRM": png16(LINEAR, cHRM=bytes(32)),
        "PRIMARIES": radiance_with_line(LINEAR, "PRIMARIES=.3 .3 .3 .3 .3 .3 .3 .3"),
    }
    files = {f"sky{index}": file for index, file in enumerate(cases.values())}
    _, notices = render_skies(isco, files | {"nearly-two-to-one": photo(BLOCKS[:, :63])})
    assert list(notices) == list(files)
    assert all(word in notice for word, notice in zip(cases, notices.values()))
