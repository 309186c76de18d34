"""A float64 reference for polarised light, by other methods than the renderer's.

The renderer transports polarisation by the Walker-Penrose constant and solves each step in closed form. Here the
geodesic and two basis vectors are integrated with Christoffel symbols in Boyer-Lindquist coordinates, and each step is
the exponential of the transfer matrix. Arrays have the ray as their first index, vectors are (t, r, θ, φ), and
G = c = M = 1.
"""

import math
from dataclasses import asdict, dataclass

import numpy as np
from geodesic import horizon_radius, isco_radius

# cgs units
LIGHT, PLANCK, BOLTZMANN = 2.99792458e10, 6.62607015e-27, 1.380649e-16
CHARGE, ELECTRON, PROTON = 4.803204713e-10, 9.1093837e-28, 1.67262192e-24
SOLAR_M, PARSEC, JANSKY = 1.476625039e5, 3.0856775815e18, 1e-23
MICROARCSECOND = math.radians(1 / 3.6e9)


@dataclass(frozen=True)
class Riaf:
    """The defaults are the RIAF example of ipole (Mościbrodzka and Gammie 2018)."""

    mass: float = 4.3e6
    source_distance: float = 8300
    spin: float = 0.9375
    inclination: float = 85
    roll: float = 0
    field: float = 200
    frequency: float = 230e9
    riaf_density: float = 3e7
    riaf_temperature: float = 3e11
    riaf_thickness: float = 0.1
    riaf_infall: float = 0
    riaf_pitch: float = 0

    def flags(self):
        return "--riaf on " + " ".join(f"--{name} {value}" for name, value in asdict(self).items())


def metric(a, r, theta):
    sin2, sigma = np.sin(theta) ** 2, r * r + (a * np.cos(theta)) ** 2
    g = np.zeros((len(r), 4, 4), sigma.dtype)
    g[:, 0, 0] = 2 * r / sigma - 1
    g[:, 0, 3] = g[:, 3, 0] = -2 * a * r * sin2 / sigma
    g[:, 1, 1] = sigma / (r * r - 2 * r + a * a)
    g[:, 2, 2] = sigma
    g[:, 3, 3] = sin2 * (r * r + a * a + 2 * a * a * r * sin2 / sigma)
    return g


def dot(g, u, v):
    return np.einsum("nij,ni,nj->n", g, u, v)


def vector(t=0, r=0, theta=0, phi=0):
    return np.stack(np.broadcast_arrays(t, r, theta, phi), axis=-1).astype(float)


def rates(a, state):
    """A state holds the position, and the parallel-transported momentum, north vector and east vector."""
    r, theta, tiny = state[:, 0, 1], state[:, 0, 2], 1e-30
    dg = np.zeros((len(r), 4, 4, 4))  # by an imaginary step, which has no cancellation
    dg[:, 1] = metric(a, r + tiny * 1j, theta).imag / tiny
    dg[:, 2] = metric(a, r, theta + tiny * 1j).imag / tiny
    christoffel = (dg.transpose(0, 2, 1, 3) + dg.transpose(0, 2, 3, 1) - dg) / 2
    lowered = np.einsum("nij,nvj->niv", np.einsum("nikj,nk->nij", christoffel, state[:, 1]), state[:, 1:])
    return np.concatenate(
        [state[:, 1:2], -np.linalg.solve(metric(a, r, theta), lowered).swapaxes(1, 2)], axis=1
    )


def runge_kutta(a, state, step):
    h = step[:, None, None]
    k1 = rates(a, state)
    k2 = rates(a, state + h / 2 * k1)
    k3 = rates(a, state + h / 2 * k2)
    return state + h / 6 * (k1 + 2 * k2 + 2 * k3 + rates(a, state + h * k3))


def launch(a, r, inclination, directions, north, boost_in=0):
    """Photons that reach a ZAMO, or a camera that moves inward past one. Directions are (right, up, inward)."""
    count, theta = len(directions), math.radians(inclination)
    g = metric(a, np.array([r], float), np.array([theta]))[0]
    dragging = -g[0, 3] / g[3, 3]
    time = vector(t=1, phi=dragging) / math.sqrt(-g[0, 0] - dragging * g[0, 3])
    right, up, inward = (
        vector(phi=g[3, 3] ** -0.5),
        vector(theta=-g[2, 2] ** -0.5),
        vector(r=-g[1, 1] ** -0.5),
    )
    time, inward = np.array([time + boost_in * inward, inward + boost_in * time]) / math.sqrt(
        1 - boost_in**2
    )
    axes = np.array([right, up, inward])
    directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    north = north - directions * (directions @ north)[:, None]
    north /= np.linalg.norm(north, axis=1, keepdims=True)
    east = np.cross(directions, north)  # to the left
    position = np.tile(vector(r=r, theta=theta), (count, 1))
    return np.stack([position, time - directions @ axes, north @ axes, east @ axes], axis=1)


def launch_telescope(model, width, height):
    """Returns the rays through the pixels' centres, and a pixel's solid angle."""
    distance, pixel = 2e5, model.field * MICROARCSECOND / height
    pixel_in_m = pixel * model.source_distance * PARSEC / (model.mass * SOLAR_M)
    roll = math.radians(model.roll)
    west, north = np.array([[math.cos(roll), -math.sin(roll), 0], [math.sin(roll), math.cos(roll), 0]])
    rows, columns = np.indices((height, width)).reshape(2, -1, 1)
    offsets = (columns + 0.5 - width / 2) * west + (height / 2 - rows - 0.5) * north
    return (
        launch(model.spin, distance, model.inclination, offsets * pixel_in_m + [0, 0, distance], north),
        pixel**2,
    )


def circling(g, omega, ur=0):
    """The four-velocity with these Ω and u^r. It is NaN where that would be faster than light."""
    with np.errstate(invalid="ignore"):
        ut = np.sqrt(
            (1 + g[:, 1, 1] * ur**2) / -(g[:, 0, 0] + 2 * omega * g[:, 0, 3] + omega**2 * g[:, 3, 3])
        )
    return vector(ut, ur, 0, omega * ut)


def geodesic_motion(inverse, lowered):
    """Ω and u^r of gas that falls with these u_t and u_φ."""
    raised = np.einsum("nij,nj->ni", inverse, lowered)
    ur2 = inverse[:, 1, 1] * (-1 - (raised * lowered).sum(axis=1))
    return np.array([raised[:, 3] / raised[:, 0], -np.sqrt(np.maximum(ur2, 0))])


def gas_velocity(model, g, r, theta):
    a, isco = model.spin, np.full_like(r, isco_radius(model.spin))
    inverse, at_isco = np.linalg.inv(g), metric(a, isco, theta)
    plunge = geodesic_motion(
        inverse, np.einsum("nij,nj->ni", at_isco, circling(at_isco, 1 / (isco**1.5 + a)))
    )
    orbit = np.where(r < isco, plunge, [1 / (r**1.5 + a), 0 * r])
    fall = geodesic_motion(inverse, vector(t=-np.ones_like(r)))
    return circling(g, *((1 - model.riaf_infall) * orbit + model.riaf_infall * fall))


def scaled_bessel(order, x):
    """K(x) e^x, from its integral."""
    t = np.linspace(0, 1, 80) * np.arccosh(1 + 50 / x[:, None])
    integrand = np.exp(-x[:, None] * (np.cosh(t) - 1)) * np.cosh(order * t)
    return ((integrand[:, 1:] + integrand[:, :-1]) / 2 * np.diff(t)).sum(axis=1)


def plasma_coefficients(n, theta_e, field, nu, cosine):
    """j and α for I, Q and V, and ρ for Q and V, per cm, with Q at right angles to the field (Dexter 2016)."""
    sine, nu_b = np.sqrt(1 - cosine**2), CHARGE * field / (2 * math.pi * ELECTRON * LIGHT)
    y = (1.5 * nu_b * theta_e**2 * sine / nu) ** (1 / 3) + 1e-300
    common = n * CHARGE**2 * nu * np.exp(-1.8899 / y) / (2 * math.sqrt(3) * LIGHT * theta_e**2)
    i = 2.5651 * (1 + 1.92 * y + 0.9977 * y**2)
    q = 2.5651 * (1 + 0.93193 * y + 0.499873 * y**2)
    v = (
        4
        * cosine
        / sine
        / (3 * theta_e)
        * (2.03773 * y + 0.0292545 * y**1.5 + 3.42319 * y**2 + 1.81384 * y**3)
    )
    limit = np.minimum(0.99 * i / np.hypot(q, v), 1)
    j = common * np.array([i, q * limit, v * limit])
    planck = 2 * PLANCK * nu**3 / LIGHT**2 / np.expm1(PLANCK * nu / (theta_e * ELECTRON * LIGHT**2))

    x = theta_e * np.sqrt(1000 * math.sqrt(2) * sine * nu_b / nu) + 1e-30
    w, tail = n * CHARGE**2 * nu_b / (ELECTRON * LIGHT * nu**2), 0.011 * np.exp(-x / 47.2)
    f = 2.011 * np.exp(-(x**1.035) / 4.7) - np.cos(x / 2) * np.exp(-(x**1.2) / 2.73) - tail
    f += (tail - 369.7 * x ** (-8 / 3)) * (1 + np.tanh(10 * np.log(x / 120))) / 2
    k0, k1, k2 = (scaled_bessel(order, 1 / theta_e) for order in range(3))
    rho_q = w * nu_b / nu * sine**2 * f * (k1 / k2 + 6 * theta_e)
    return j, j / planck, rho_q, 2 * w * cosine * k0 / k2 * (1 - 0.11 * np.log(1 + 0.035 * x))


def perpendicular_axis(g, state, velocity, b):
    """cos 2χ and sin 2χ of the direction at right angles to b, on the transported north and east."""
    k = state[:, 1]
    energy = dot(g, k, velocity)
    north, east = (
        dot(g, b, f - k * (dot(g, f, velocity) / energy)[:, None]) for f in (state[:, 2], state[:, 3])
    )
    twice = 2 * np.arctan2(east, north)
    return -np.cos(twice), -np.sin(twice)


def transfer_matrix(model, state):
    """The 5 x 5 matrix that gives the rate of change of (I, Q, U, V, 1) along the affine parameter."""
    r, theta = state[:, 0, 1], state[:, 0, 2]
    g, pitch = metric(model.spin, r, theta), math.radians(model.riaf_pitch)
    u = gas_velocity(model, g, r, theta)
    b = vector(0, math.sin(pitch) * np.cos(theta), -math.sin(pitch) * np.sin(theta), math.cos(pitch))
    b /= np.sqrt(np.abs(np.einsum("nii->ni", g)))
    b += dot(g, b, u)[:, None] * u
    b /= np.sqrt(dot(g, b, b))[:, None]
    n = model.riaf_density * r**-1.1 * np.exp(-0.5 / (np.tan(theta) * model.riaf_thickness) ** 2)
    theta_e = np.maximum(BOLTZMANN * model.riaf_temperature * r**-0.84 / (ELECTRON * LIGHT**2), 0.001)
    field, shift = np.sqrt(4 * math.pi * n * PROTON * LIGHT**2 / (30 * r)), -dot(g, state[:, 1], u)
    j, alpha, rho_q, rho_v = plasma_coefficients(
        n, theta_e, field, shift * model.frequency, dot(g, b, state[:, 1]) / shift
    )
    cos, sin = perpendicular_axis(g, state, u, b)
    (a_i, a_q, a_v), (j_i, j_q, j_v), zero = alpha, j / shift**3, 0 * r
    matrix = np.array(
        [
            [-a_i, -a_q * cos, -a_q * sin, -a_v, j_i],
            [-a_q * cos, -a_i, -rho_v, rho_q * sin, j_q * cos],
            [-a_q * sin, rho_v, -a_i, -rho_q * cos, j_q * sin],
            [-a_v, -rho_q * sin, rho_q * cos, -a_i, j_v],
            [zero] * 5,
        ]
    )
    return np.nan_to_num(matrix * shift * model.mass * SOLAR_M).transpose(2, 0, 1)


def matrix_exponential(matrices):
    """By scaling and squaring. The identity is kept apart, so that a thin step keeps its digits."""
    squarings = max(math.ceil(math.log2(np.abs(matrices[:, :4, :4]).max() + 1e-300)) + 8, 0)
    small = matrices / 2.0**squarings
    change = small + small @ (small / 2 + small @ (small / 6 + small @ small / 24))
    for _ in range(squarings):
        change = 2 * change + change @ change
    return change + np.eye(5)


def step_length(a, state, fraction, thickness=1):
    """An affine step, backward, that is small against r, the gap to the horizon, the axis and the gas's thickness."""
    (_, r, theta, _), (_, dr, dtheta, dphi) = state[:, 0].T, np.abs(state[:, 1].T)
    layer = np.minimum(2 * thickness + 0.5 * np.abs(np.cos(theta)), 1)
    layer = np.where(r > 101, 1, layer)
    return -fraction / (
        dr / (r - 0.8 * horizon_radius(a)) + dtheta / np.minimum(layer, 3 * np.abs(np.sin(theta))) + dphi / 2
    )


def riaf_stokes(model, state, fraction=0.03):
    """The specific intensities I, Q, U and V along each ray."""
    a, inner = model.spin, 1.02 * horizon_radius(model.spin)
    total = np.tile(np.eye(5), (len(state), 1, 1))
    going = np.ones(len(state), bool)
    while going.any():
        now = state[going]
        r = now[:, 0, 1]
        step = step_length(a, now, fraction, model.riaf_thickness) * np.where(r > 120, 3, 1)
        end = runge_kutta(a, now, step)
        middle = (now + end) / 2 + step[:, None, None] / 8 * (rates(a, now) - rates(a, end))
        low, high = np.minimum(r, end[:, 0, 1]), np.maximum(r, end[:, 0, 1])
        within = np.clip((np.minimum(high, 100) - np.maximum(low, inner)) / (high - low), 0, 1)
        if within.any():
            total[going] = total[going] @ matrix_exponential(
                transfer_matrix(model, middle) * (-step * within)[:, None, None]
            )
        state[going] = end
        going[going] = (end[:, 0, 1] > inner) & ((end[:, 0, 1] < 100) | (end[:, 0, 1] < r))
    return total[:, :4, 4]


def disk_polarization(a, outer, state):
    """For each ray, μ on the disk and (cos 2χ, sin 2χ) at right angles to its normal. They are NaN off the disk."""
    result = np.full((len(state), 3), np.nan)
    going = np.ones(len(state), bool)
    while going.any():
        now = state[going]
        step = step_length(a, now, 0.06)
        end = runge_kutta(a, now, step)
        before, after = np.cos(now[:, 0, 2]), np.cos(end[:, 0, 2])
        on_plane = runge_kutta(a, now, step * np.clip(before / (before - after), 0, 1))
        r = on_plane[:, 0, 1]
        hits = (before * after < 0) & (isco_radius(a) < r) & (r < outer)
        g = metric(a, r, np.full_like(r, math.pi / 2))
        u, normal = circling(g, 1 / (r**1.5 + a)), vector(theta=1 / r)
        mu = np.abs(dot(g, normal, on_plane[:, 1]) / dot(g, u, on_plane[:, 1]))
        result[np.flatnonzero(going)[hits]] = np.array([mu, *perpendicular_axis(g, on_plane, u, normal)]).T[
            hits
        ]
        state[going] = end
        leaving = (end[:, 0, 1] > outer) & (end[:, 0, 1] > now[:, 0, 1])
        going[going] = ~hits & ~leaving & (end[:, 0, 1] > 1.02 * horizon_radius(a))
    return result.T
