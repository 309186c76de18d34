"""A float64 reference for unpolarised radiative transfer: the midpoint rule, on short steps of Hamilton's equations."""

import math
from dataclasses import asdict, dataclass

import numpy as np
from geodesic import (
    ENERGY,
    J_Z,
    N,
    N_Z,
    R,
    R_S,
    TIME,
    arriving_photons,
    hamilton,
    horizon_radius,
    length,
    pixel_directions,
    step_back,
    velocity,
)


@dataclass(frozen=True)
class Gas:
    flow_radius: float = 3
    flow_flatness: float = 0
    flow_rotation: float = 1
    flow_emission: float = 1e-5
    flow_opacity: float = 0
    flow_index: float = 0
    spot_radius: float = 4
    spot_size: float = 0.8
    spot_emission: float = 0
    frequency: float = 230e9
    time: float = 0

    def flags(self):
        flags = [word for name, value in asdict(self).items() for word in (f"--{name}", str(value))]
        return [
            *flags,
            "--flow",
            str(self.flow_emission > 0),
            "--spot",
            str(self.spot_emission > 0),
            "--speed",
            "1",
        ]


def coefficients(a, gas, state):
    """The invariant emission and absorption, for each unit of the affine parameter."""
    r, sine2 = state[R], np.maximum(1 - state[N_Z] ** 2, 1e-14)
    two_r_over_sigma = 2 * r / (r * r + (a * state[N_Z]) ** 2)
    g_tt, g_tphi, g_phiphi = (
        two_r_over_sigma - 1,
        -a * two_r_over_sigma * sine2,
        sine2 * (r * r + a * a + two_r_over_sigma * a * a * sine2),
    )

    def moving_at(omega, density):
        norm = -(g_tt + 2 * omega * g_tphi + omega**2 * g_phiphi)
        energy = np.abs(state[ENERGY] - omega * state[J_Z]) / np.sqrt(np.abs(norm))
        return energy, density * (norm > 0), energy * gas.frequency / 230e9

    cylinder = r * np.sqrt(sine2)
    momentum = gas.flow_rotation * cylinder**1.5 / (1 + cylinder)
    flow = np.exp(-0.5 * ((r / R_S / gas.flow_radius) ** 2 + (gas.flow_flatness * state[N_Z]) ** 2))
    energy, flow, nu = moving_at(-(g_tphi + momentum * g_tt) / (g_phiphi + momentum * g_tphi), flow)
    emission = gas.flow_emission * flow * nu**-gas.flow_index / energy**2
    absorption = gas.flow_opacity * flow * nu ** -(2.5 + gas.flow_index) * energy

    omega = 1 / ((gas.spot_radius * R_S) ** 1.5 + a)
    phi = omega * state[TIME]
    centre = gas.spot_radius * np.array([np.cos(phi), np.sin(phi), 0 * phi])
    gap = length(r * state[N] / R_S - centre)
    energy, spot, nu = moving_at(omega, np.exp(-0.5 * (gap / gas.spot_size) ** 2))
    return (emission + gas.spot_emission * spot * nu**-gas.flow_index / energy**2) / R_S, absorption / R_S


def intensity(view, gas):
    """The specific intensity of the gas alone, along each pixel's ray as far as the disk or a sphere."""
    a, horizon = view.spin, horizon_radius(view.spin)
    state = arriving_photons(view, pixel_directions(view))
    state[TIME] = (gas.time + view.distance) * R_S
    total, depth, going = np.zeros((3, state.shape[1]))
    going = going == 0
    edge = R_S * max(view.distance + 1, 7 * gas.flow_radius)
    while going.any():
        now = state[:, going]
        rate = hamilton(a, now)
        step = np.minimum(0.25 * (now[R] - horizon), 0.03 * now[R]) / length(velocity(now, rate))
        step /= max(1, gas.flow_flatness / 12)
        end = step_back(a, now, rate, step)[0]
        part = np.ones_like(step)
        if view.disk:
            along = now[N_Z] / (now[N_Z] - end[N_Z] + 1e-300)
            radius = (now[R] + along * (end[R] - now[R])) / R_S
            part = np.where(
                (0 < along) & (along <= 1) & (view.inner <= radius) & (radius <= view.outer), along, 1
            )
        for *centre, radius in view.spheres:
            before, after = (
                length(s[R] * s[N] / R_S - np.array(centre)[:, None]) - radius for s in (now, end)
            )
            part = np.minimum(part, np.where(after < 0, before / (before - after + 1e-300), 1))
        emission, absorption = coefficients(a, gas, step_back(a, now, rate, part * step / 2)[0])
        thickness = absorption * part * step + 1e-300
        total[going] += emission * part * step * np.exp(-depth[going]) * -np.expm1(-thickness) / thickness
        depth[going] += thickness
        state[:, going] = end
        going[going] = (part == 1) & (end[R] > 1.01 * horizon) & (end[R] < edge)
    return total.reshape(view.height, view.width)


def planck(frequency, kelvin):
    h, k, c = 6.62607015e-27, 1.380649e-16, 2.99792458e10
    return 2 * h * frequency**3 / c**2 / np.expm1(h * frequency / (k * kelvin))


def microarcseconds_in_rs(mass, parsecs):
    return math.degrees(2953.25 * mass / (parsecs * 3.0856776e16)) * 3.6e9
