"""Makes equirectangular skies, and works out what a camera in flat space sees of them."""

from pathlib import Path

import numpy as np
from geodesic import View, pixel_directions, sin_cos
from harness import Array

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
FLAT = "--hole off --grid off --sky on --sky-gain 1 --sky-rotation 0 --sky-blur 0"


def unit(vectors: Array) -> Array:
    result: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return result


def toward(theta: Array | float, phi: Array | float) -> Array:
    theta, phi = np.radians(theta), np.radians(phi)
    return np.stack([np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta)], axis=-1)


def directions(height: int) -> Array:
    """Of a sky's texels: +z on top, −x in the middle, and +y to the right of that, as seen from inside."""
    rows, columns = np.indices((height, 2 * height)) + 0.5
    return toward(180 * rows / height, 360 - 180 * columns / height)


def solid_angles(height: int) -> Array:
    bands = -np.diff(np.cos(np.linspace(0, np.pi, height + 1)))
    return np.outer(bands, np.full(2 * height, np.pi / height))


def uniform(radiance: float | tuple[float, float, float], height: int = 16) -> Array:
    return np.full((height, 2 * height, 3), radiance, dtype=float)


def compass(height: int = 64) -> Array:
    """A sky whose colour, less 2, is its direction."""
    return directions(height) + 2


def sunny(row: int, column: int, power: float, height: int = 256, ambient: float = 0.125) -> Array:
    """A grey sky with a sun in one texel; `power` is its radiance times its solid angle."""
    sky = uniform(ambient, height)
    sky[row, column] = power / solid_angles(height)[row, column]
    return sky


def hdr_bytes(sky: Array, packed: bool = False) -> bytes:
    exponents = np.frexp(sky.max(axis=2, keepdims=True) * 256 / 255.5)[1]
    rgbe = np.dstack([np.round(np.ldexp(sky, 8 - exponents)), exponents + 128]).astype(np.uint8)
    height, width, _ = sky.shape
    rows = [packed_row(row) if packed else row.tobytes() for row in rgbe]
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + b"".join(rows)


def packed_row(row: Array) -> bytes:
    """Eight bytes at a time: as a run if they are all alike, or else as they are."""
    pieces = [
        bytes([128 + 8, piece[0]]) if min(piece) == max(piece) else bytes([8, *piece])
        for piece in row.T.reshape(-1, 8).tolist()
    ]
    return b"\2\2" + len(row).to_bytes(2, "big") + b"".join(pieces)


def use(folder: Path, sky: Array, name: str = "sky.hdr") -> str:
    """Writes the sky, and gives the flag that selects it."""
    (folder / name).write_bytes(hdr_bytes(sky))
    return f"--env {name}"


def camera_position(view: View) -> Array:
    return view.distance * toward(view.inclination, view.azimuth)


def straight_rays(view: View) -> Array:
    """Each pixel's direction in flat space."""
    (sin_theta, cos_theta), (sin_phi, cos_phi) = sin_cos(view.inclination), sin_cos(view.azimuth)
    right = [-sin_phi, cos_phi, 0]
    up = [-cos_theta * cos_phi, -cos_theta * sin_phi, sin_theta]
    axes = np.array([right, up, -toward(view.inclination, view.azimuth)])
    rays: Array = (pixel_directions(view, 0).T @ axes).reshape(view.height, view.width, 3)
    return rays


def pixel_solid_angles(view: View) -> Array:
    side = 2 * np.tan(np.radians(view.fov / 2)) / view.height
    rows, columns = np.indices((view.height, view.width)) + 0.5
    angles: Array = (
        side**2 / (1 + side**2 * ((rows - view.height / 2) ** 2 + (columns - view.width / 2) ** 2)) ** 1.5
    )
    return angles
