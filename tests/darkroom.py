"""Shows a sky through the post-processing chain, with everything off but what a test asks for."""

import numpy as np
import skies

CAMERA = (
    "--size 96x64 --view scene --distance 20 --inclination 90 --azimuth 0 --yaw 0 --pitch 0 --roll 0 --fov 40"
)
BARE = "--fx none --tonemap none --exposure 0 --lut none --samples 1 --probes off"


def encode(linear):
    """To sRGB, from 0 to 255."""
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)


def decode(picture):
    return np.where(picture > 10.31, ((picture / 255 + 0.055) / 1.055) ** 2.4, picture / 255 / 12.92)


def chart(low=0, high=1):
    """A sky of patches in random colours."""
    patches = low + (high - low) * np.random.default_rng(0).random((64, 128, 3)) ** 2
    return patches.repeat(2, axis=0).repeat(2, axis=1)


def flags(isco, sky):
    return CAMERA, skies.FLAT, BARE, skies.use(isco.folder, sky)


def developed(isco, sky, *arguments):
    return isco.picture(*flags(isco, sky), *arguments)


def undeveloped(isco, sky, *arguments):
    return isco.radiance(*flags(isco, sky), *arguments)
