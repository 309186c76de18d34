"""Renders a test sky through post-processing, with every effect off except those that a test asks for."""

import csv

import numpy as np
import skies
from harness import read_png

CAMERA = (
    "--size 96x64 --view scene --distance 20 --inclination 90 --azimuth 0 --yaw 0 --pitch 0 --roll 0 --fov 40"
)
NO_EFFECTS = "--fx none --tonemap none --exposure 0 --lut none --samples 1 --probes off"


def encode(linear):
    """Encodes linear values as sRGB, from 0 to 255."""
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)


def decode(picture):
    """The inverse of encode."""
    return np.where(picture > 10.31, ((picture / 255 + 0.055) / 1.055) ** 2.4, picture / 255 / 12.92)


def chart(low=0, high=1):
    """A colour chart: a sky of patches in random colours."""
    patches = low + (high - low) * np.random.default_rng(0).random((64, 128, 3)) ** 2
    return patches.repeat(2, axis=0).repeat(2, axis=1)


def flags(isco, sky):
    return CAMERA, skies.FLAT, NO_EFFECTS, skies.use(isco.folder, sky)


def developed(isco, sky, *arguments):
    """The post-processed sRGB picture."""
    return isco.picture(*flags(isco, sky), *arguments)


def undeveloped(isco, sky, *arguments):
    """The radiance that post-processing starts from."""
    return isco.radiance(*flags(isco, sky), *arguments)


def for_each_value(isco, sky, setting, values, *arguments):
    """A post-processed picture for each value of a setting. One process renders them all, so the sky loads once."""
    with open(isco.folder / "values.csv", "w", newline="") as file:
        csv.writer(file).writerows([[setting, "time"], *([value, 0] for value in values)])
    isco.run(*flags(isco, sky), *arguments, "--table values.csv -o value.png")
    return [read_png(isco.folder / f"value_{row:04}.png") for row in range(len(values))]
