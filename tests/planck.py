"""Reference black-body colours. They use tabulated matching functions, where the renderer uses a fit."""

import numpy as np


# The CIE 1931 2° matching functions, from 380 to 740 nm in steps of 20, times 10000.
MATCHING = np.array(
    [
        [14, 143, 1344, 3483, 2908, 956, 49, 633, 2904, 5945, 9163, 10622, 8544, 4479, 1649, 468, 114, 29, 7],
        [0, 4, 40, 230, 600, 1390, 3230, 7100, 9540, 9950, 8700, 6310, 3810, 1750, 610, 170, 41, 10, 2],
        [65, 679, 6456, 17471, 16692, 8130, 2720, 782, 203, 39, 17, 8, 2, 0, 0, 0, 0, 0, 0],
    ]
)
RGB_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def planck_xyz(kelvin):
    """The CIE XYZ of black bodies at an array of temperatures, up to one constant factor."""
    nanometres = np.arange(380, 741, 20.0)
    return (nanometres**-5 / np.expm1(1.438777e7 / np.outer(kelvin, nanometres))) @ MATCHING.T


def tint(kelvin):
    """A black body's Rec. 709 radiance, divided by that of one at 6500 K."""
    body, white = planck_xyz(np.array([kelvin, 6500])) @ np.linalg.inv(RGB_TO_XYZ).T
    return body / white
