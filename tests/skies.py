"""Makes equirectangular test skies, and computes the rays of a camera in flat space."""

import numpy as np
from geodesic import pixel_directions, sin_cos
from harness import ROOT


LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
TINY_SKY = f"--env={ROOT}/tests/tiny-sky.png"  # loads much faster than the built-in skies
FLAT = "--hole off --grid off --sky on --sky-gain 1 --sky-rotation 0 --sky-blur 0"


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def toward(theta, phi):
    """The unit vector at a polar angle and an azimuth, in degrees."""
    theta, phi = np.radians(theta), np.radians(phi)
    return np.stack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)], axis=-1)


def directions(height):
    """The direction of each texel of a sky: +z on top, −x in the middle, and +y to the right of that."""
    rows, columns = np.indices((height, 2 * height)) + 0.5
    return toward(180 * rows / height, 360 - 180 * columns / height)


def solid_angles(height):
    """The solid angle of each texel of a sky."""
    bands = -np.diff(np.cos(np.linspace(0, np.pi, height + 1)))
    return np.outer(bands, np.full(2 * height, np.pi / height))


def uniform(radiance, height=16):
    return np.full((height, 2 * height, 3), radiance, dtype=float)


def compass(height=64):
    """A sky whose colour is its direction plus 2, so that a picture shows where each ray went."""
    return directions(height) + 2


def sunny(row, column, power, height=256, ambient=0.125):
    """A grey sky with a sun in one texel; `power` is its radiance times its solid angle."""
    sky = uniform(ambient, height)
    sky[row, column] = power / solid_angles(height)[row, column]
    return sky


def hdr_bytes(sky, packed=False):
    """A Radiance RGBE file, run-length encoded if `packed`."""
    exponents = np.frexp(sky.max(axis=2, keepdims=True) * 256 / 255.5)[1]
    rgbe = np.dstack([np.round(np.ldexp(sky, 8 - exponents)), exponents + 128]).astype(np.uint8)
    height, width, _ = sky.shape
    rows = [run_length_encode(row) if packed else row.tobytes() for row in rgbe]
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + b"".join(rows)


def run_length_encode(row):
    """Encodes a scanline eight bytes at a time: as a run if they are all equal, and otherwise as literals."""
    pieces = [
        bytes([128 + 8, piece[0]]) if min(piece) == max(piece) else bytes([8, *piece])
        for piece in row.T.reshape(-1, 8).tolist()
    ]
    return b"\2\2" + len(row).to_bytes(2, "big") + b"".join(pieces)


def use(folder, sky, name="sky.hdr"):
    """Writes the sky, and returns the flag that selects it."""
    (folder / name).write_bytes(hdr_bytes(sky))
    return f"--env {name}"


def camera_position(view):
    return view.distance * toward(view.inclination, view.azimuth)


def straight_rays(view):
    """Each pixel's direction in flat space."""
    (sin_theta, cos_theta), (sin_phi, cos_phi) = sin_cos(view.inclination), sin_cos(view.azimuth)
    right = [-sin_phi, cos_phi, 0]
    up = [-cos_theta * cos_phi, -cos_theta * sin_phi, sin_theta]
    axes = np.array([right, up, -toward(view.inclination, view.azimuth)])
    return (pixel_directions(view).T @ axes).reshape(view.height, view.width, 3)


def pixel_solid_angles(view):
    """The solid angle of each pixel of a pinhole camera."""
    side = 2 * np.tan(np.radians(view.fov / 2)) / view.height
    rows, columns = np.indices((view.height, view.width)) + 0.5
    return (
        side**2 / (1 + side**2 * ((rows - view.height / 2) ** 2 + (columns - view.width / 2) ** 2)) ** 1.5
    )
