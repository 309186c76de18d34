"""A float64 reference integrator for Kerr null geodesics, independent of the renderer's method.

Hamilton's equations are integrated in an affine parameter with the adaptive Dormand-Prince 5(4) pair,
all rays at once. With P = (r² + a²)E − aL,

    2ΣH = Δ p_r² − P²/Δ + J² − 2aEL + a²E² sin²θ      in Boyer-Lindquist coordinates
    2ΣH = Δ p_r² − 2P p_r + J² − 2aEL + a²E² sin²θ    in ingoing Kerr coordinates

The ingoing form is used for a camera inside the horizon, and supports no spheres.

The angles are held as a unit vector n and their momenta as a vector J, with J_z = L and
J² = p_θ² + L²/sin²θ, so the axis is an ordinary place. Views and results are in r_s and degrees;
everything between has G = c = M = 1.
"""

import math
from dataclasses import dataclass

import numpy as np


SKY, HOLE, DISK, SPHERE = range(4)
IN_FLIGHT = -1

# A state has a column for each ray, and these rows.
R, P_R, TIME, ENERGY, N_X, N_Y, N_Z, J_X, J_Y, J_Z = range(10)
N, J = slice(N_X, N_Z + 1), slice(J_X, J_Z + 1)

R_S = 2.0
SLACK_NUDGE = 1e-5
STEP_TOLERANCE = 1e-11
MAX_STEPS = 20000
CAPTURE_MARGIN = 0.001  # in horizon radii. This is inside every photon orbit, so no ray turns back from it
ESCAPE_SCENE_SIZES = 1e4  # the bending left from there on is below 1e-8
GRAZE_DEPTH = 1e-7  # a ray that dips no deeper into a sphere may miss it

# The last stage is the fifth-order solution.
STAGES = (
    (1 / 5,),
    (3 / 40, 9 / 40),
    (44 / 45, -56 / 15, 32 / 9),
    (19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729),
    (9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656),
    (35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84),
)
ERROR_WEIGHTS = (71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40)


@dataclass(frozen=True)
class View:
    width: int
    height: int
    spin: float
    distance: float
    inclination: float
    azimuth: float = 0
    yaw: float = 0
    pitch: float = 0
    fov: float = 40
    inner: float = 0
    outer: float = 10
    temperature: float = 6000
    disk: bool = True
    observer: str = "zamo"
    boost: tuple = (0, 0, 0)
    spheres: tuple[tuple[float, float, float, float], ...] = ()  # x, y, z, radius

    @property
    def inside(self):
        """Whether the camera is inside the horizon."""
        return self.distance * R_S < horizon_radius(self.spin)

    def flags(self):
        """isco's flags for everything but the spheres, which only a scene file can give."""
        flags = ["--size", f"{self.width}x{self.height}", "--disk", "on" if self.disk else "off"]
        for name in "spin distance inclination azimuth yaw pitch fov inner outer temperature".split():
            flags += [f"--{name}", str(getattr(self, name))]
        for name, speed in zip(("right", "up", "in"), self.boost):
            flags += [f"--boost-{name}", str(speed)]
        return [*flags, "--observer", self.observer]

    def scene(self):
        """The spheres, as the text of a scene file."""
        return "".join(f"sphere {x} {y} {z} {radius} chalk\n" for x, y, z, radius in self.spheres)


def horizon_radius(a):
    return 1 + math.sqrt(1 - a * a)


def isco_radius(a):
    """The innermost stable circular orbit, by bisection."""
    unstable, stable = horizon_radius(a), 9.0
    for _ in range(60):
        r = (unstable + stable) / 2
        if r * r - 6 * r + 8 * a * math.sqrt(r) - 3 * a * a > 0:
            stable = r
        else:
            unstable = r
    return stable


def circular_orbit(a, r):
    """Ω, uᵗ and u_φ of the equatorial orbit toward +φ."""
    omega = 1 / (r**1.5 + a)
    g_tt, g_tphi, g_phiphi = 2 / r - 1, -2 * a / r, r * r + a * a + 2 * a * a / r
    u_t = 1 / np.sqrt(-(g_tt + 2 * omega * g_tphi + omega**2 * g_phiphi))
    return omega, u_t, u_t * (g_tphi + omega * g_phiphi)


def disk_flux(a, r):
    """Page and Thorne's −Ω′ / (r (E − ΩL)²) ∫ (E − ΩL) L′ dr from the ISCO, where E − ΩL = 1/uᵗ."""
    tiny = 1e-30  # complex-step differentiation, which has no cancellation
    nodes, weights = np.polynomial.legendre.leggauss(96)
    isco = isco_radius(a)
    log_span = np.log(r / isco)
    radii = isco * np.exp(np.outer(log_span, (nodes + 1) / 2))
    _, u_t, momentum = circular_orbit(a, radii + tiny * 1j)
    integral = (momentum.imag / tiny / u_t.real * radii) @ weights * log_span / 2
    omega, u_t, _ = circular_orbit(a, r + tiny * 1j)
    flux = -omega.imag / tiny * u_t.real**2 / r * integral
    return np.maximum(flux, np.zeros_like(flux))


def peak_flux(a):
    radii = isco_radius(a) * np.linspace(1, 3, 41)
    for _ in range(4):
        best = int(np.argmax(disk_flux(a, radii)))
        radii = np.linspace(radii[best - 1], radii[best + 1], 41)
    return float(disk_flux(a, radii).max())


def sin_cos(degrees):
    """Exact at right angles, so that a camera at 90 is in the disk's plane and not just above it."""
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return (round(sine), round(cosine)) if degrees % 90 == 0 else (sine, cosine)


def length(vectors):
    return np.sqrt((vectors * vectors).sum(axis=0))


def pixel_directions(view):
    """Unit vectors as (right, up, inward) of the camera before it turns."""
    rows, columns = np.indices((view.height, view.width)).reshape(2, -1)
    pixel = 2 * math.tan(math.radians(view.fov / 2)) / view.height
    x = (columns + 0.5 - view.width / 2) * pixel
    y = (view.height / 2 - rows - 0.5) * pixel
    sin_yaw, cos_yaw = sin_cos(view.yaw)
    sin_pitch, cos_pitch = sin_cos(view.pitch)
    up, ahead = sin_pitch + y * cos_pitch, cos_pitch - y * sin_pitch
    right, inward = ahead * sin_yaw + x * cos_yaw, ahead * cos_yaw - x * sin_yaw
    directions = np.array([right, up, inward])
    directions /= length(directions)
    return directions


def before_boost(momenta, velocity):
    """Lorentz-transforms (energy, backward momentum) to the frame in which the camera has this velocity."""
    velocity, energy, back = np.array(velocity, float)[:, None], momenta[0], momenta[1:]
    gamma, along = 1 / math.sqrt(1 - (velocity**2).sum()), (velocity * back).sum(axis=0)
    return np.vstack(
        [gamma * (energy - along), back + velocity * gamma * (gamma / (1 + gamma) * along - energy)]
    )


def orbit_speed(a, r, sin_theta, lapse, dragging):
    """A circular orbit's speed relative to the ZAMO. On it, the Lagrangian's radial derivative vanishes."""
    x = r + 1e-30j
    pull = 2 * x / (x * x + a * a * (1 - sin_theta**2))
    g_phi = sin_theta**2 * (x * x + a * a + pull * (a * sin_theta) ** 2)
    omega = np.roots([g_phi.imag, -2 * a * sin_theta**2 * pull.imag, pull.imag]).max()
    return (omega - dragging) * math.sqrt(g_phi.real) / lapse


def rain_azimuth(a, r, ingoing):
    """The azimuth, in degrees, that an observer gains in falling from rest at infinity to r."""
    nodes, weights = np.polynomial.legendre.leggauss(400)
    roots = (nodes + 1) / 2
    x = r / roots**2
    fall = np.sqrt(2 * x * (x * x + a * a))
    rate = 2 * a * x / fall / (-fall - 2 * x if ingoing else x * x - 2 * x + a * a)
    return math.degrees(weights @ (rate * x / roots))


def arriving_photons(view, directions, nudge=0):
    """The states of photons that reach the camera from these directions, with unit energy in its frame."""
    a, r = view.spin, view.distance * R_S
    sin_theta, cos_theta = sin_cos(view.inclination)
    dragged = rain_azimuth(a, r, view.inside) if view.observer == "rain" else 0
    sin_phi, cos_phi = sin_cos(view.azimuth + dragged)
    e_r = np.array([[sin_theta * cos_phi], [sin_theta * sin_phi], [cos_theta]])
    e_theta = np.array([[cos_theta * cos_phi], [cos_theta * sin_phi], [-sin_theta]])
    e_phi = np.array([[-sin_phi], [cos_phi], [0]])
    sigma, delta = r * r + (a * cos_theta) ** 2, r * r - 2 * r + a * a
    big_a = (r * r + a * a) ** 2 - delta * (a * sin_theta) ** 2
    lapse, frame_dragging = math.sqrt(abs(sigma * delta / big_a)), 2 * a * r / big_a
    rain_speed = math.sqrt(1 - sigma * delta / big_a)

    momenta = before_boost(np.vstack([np.ones(directions.shape[1]), directions]), view.boost)
    if view.observer == "orbit":
        momenta = before_boost(momenta, (orbit_speed(a, r, sin_theta, lapse, frame_dragging), 0, 0))
    if view.observer == "rain" and not view.inside:
        momenta = before_boost(momenta, (0, 0, rain_speed))
    energy, nudged = momenta[0], momenta[1:] * [[1 + nudge], [1 + nudge], [1]]
    right, up, inward = nudged * energy / length(nudged)
    state = np.zeros((J_Z + 1, len(right)))
    state[R] = r
    state[N] = e_r
    state[J] = up * math.sqrt(sigma) * e_phi + right * math.sqrt(big_a / sigma) * e_theta
    if view.inside:  # there is no ZAMO here, but the boost from its frame continues analytically
        state[ENERGY] = energy - rain_speed * inward + frame_dragging * state[J_Z]
        big_p = (r * r + a * a) * state[ENERGY] - a * state[J_Z]
        state[P_R] = ((inward - rain_speed * energy) * math.sqrt(big_a) + big_p) / delta
    else:
        state[ENERGY] = lapse * energy + frame_dragging * state[J_Z]
        state[P_R] = inward * math.sqrt(sigma / delta)
    return state


def hamilton(a, state, ingoing=False):
    """The state's derivative by the affine parameter."""
    r, p_r, _, energy, n_x, n_y, n_z, j_x, j_y, j_z = state
    sigma, delta = r * r + (a * n_z) ** 2, r * r - 2 * r + a * a
    big_p = (r * r + a * a) * energy - a * j_z
    if ingoing:
        frame, r_rate = p_r, delta * p_r - big_p
        radial, squares = p_r * (r_rate - big_p), p_r * p_r
    else:
        frame, r_rate = big_p / delta, delta * p_r
        radial, squares = delta * (p_r * p_r - frame * frame), p_r * p_r + frame * frame
    twist = a * energy * (1 - n_z * n_z)
    angular = j_x * j_x + j_y * j_y + j_z * j_z + a * energy * (twist - 2 * j_z)
    # H is zero on a light ray, but without its terms the rounding of a distant start grows as r².
    twice_h = (radial + angular) / sigma
    radial_force = r * (twice_h + 2 * energy * frame) - (r - 1) * squares
    polar_force = a * a * n_z * (energy * energy + twice_h)
    drag = a * (frame - energy)
    rates = np.array(
        [
            r_rate,
            radial_force,
            (r * r + a * a) * frame + a * (j_z - twist),
            np.zeros_like(energy),
            j_y * n_z - (j_z + drag) * n_y,
            (j_z + drag) * n_x - j_x * n_z,
            j_x * n_y - j_y * n_x,
            polar_force * n_y - drag * j_y,
            drag * j_x - polar_force * n_x,
            np.zeros_like(j_z),
        ]
    )
    rates /= sigma
    return rates


def step_back(a, state, rate, step, ingoing=False):
    """The state one step into the past, its rate, and the step's error in tolerances."""
    rates = [rate]
    for weights in STAGES:
        earlier = state - step * sum(weight * stage for weight, stage in zip(weights, rates))
        rates.append(hamilton(a, earlier, ingoing))
    error = step * sum(weight * stage for weight, stage in zip(ERROR_WEIGHTS, rates))
    return earlier, rates[-1], np.max(np.abs(error) / (1 + np.abs(state)), axis=0) / STEP_TOLERANCE


def equator_crossing(view, state, rate, step):
    """Newton's method for the state at n_z = 0, from a guess at the step that leads there."""
    for _ in range(2):
        near, near_rate, _error = step_back(view.spin, state, rate, step, view.inside)
        correction = near[N_Z] / near_rate[N_Z]
        step = step + correction
    return near - correction * near_rate


def velocity(state, rate):
    return rate[R] * state[N] + state[R] * rate[N]


def sphere_gaps(spheres, state):
    """Each ray's distance (a column) to each sphere's surface (a row); negative inside."""
    offsets = (state[R] * state[N])[:, None, :] - spheres[:3, :, None]
    return length(offsets) - spheres[3, :, None]


def longest_step(spheres, state, rate):
    """Keeps a step from jumping the hole or a sphere, which its error estimate cannot see."""
    grazing_chords = np.sqrt(8 * GRAZE_DEPTH * spheres[3, :, None])
    to_spheres = np.min(0.8 * np.abs(sphere_gaps(spheres, state)) + grazing_chords, axis=0, initial=np.inf)
    return np.minimum(to_spheres, state[R] / 2) / length(velocity(state, rate))


def is_captured(view, state):
    """Whether each ray has reached a horizon that it cannot cross backward."""
    a, r = view.spin, state[R]
    near = np.abs(r / horizon_radius(a) - 1) < CAPTURE_MARGIN
    if not view.inside:
        return near
    big_p = (r * r + a * a) * state[ENERGY] - a * state[J_Z]
    return near & ((r * r - 2 * r + a * a) * state[P_R] * big_p > big_p**2)  # p_r diverges, as 2P/Δ


def follow(view, photons):
    """Follows photons back to their sources: what each hit, its state there, and its equator crossings."""
    a = view.spin
    spheres = R_S * np.array(view.spheres, dtype=float).reshape(-1, 4).T
    inner, outer = max(isco_radius(a), view.inner * R_S), view.outer * R_S
    scene_size = max(view.distance * R_S, outer, *(length(spheres[:3]) + spheres[3]))

    states, rates = photons.copy(), hamilton(a, photons, view.inside)
    steps = 0.01 * longest_step(spheres, states, rates)
    hits, orders = np.full(len(steps), IN_FLIGHT), np.zeros(len(steps))
    for _ in range(MAX_STEPS):
        rays = np.flatnonzero(hits == IN_FLIGHT)
        if not rays.size:
            return hits, states, orders
        state, rate = states[:, rays], rates[:, rays]
        step = np.minimum(steps[rays], longest_step(spheres, state, rate))
        end, end_rate, error = step_back(a, state, rate, step, view.inside)
        steps[rays] = step * np.clip(0.9 * (error + 1e-10) ** -0.2, 0.2, 4)
        accepted = error <= 1

        hit = np.full(len(rays), IN_FLIGHT)
        crossed = np.flatnonzero(accepted & (state[N_Z] != 0) & (state[N_Z] * end[N_Z] <= 0))
        if view.disk and crossed.size:
            guess = step[crossed] * state[N_Z, crossed] / (state[N_Z, crossed] - end[N_Z, crossed])
            crossing = equator_crossing(view, state[:, crossed], rate[:, crossed], guess)
            on_disk = (inner <= crossing[R]) & (crossing[R] <= outer)
            end[:, crossed[on_disk]] = crossing[:, on_disk]
            hit[crossed[on_disk]] = DISK
            orders[rays[crossed[~on_disk]]] += 1
        hit[end[R] > ESCAPE_SCENE_SIZES * scene_size] = SKY
        hit[is_captured(view, end)] = HOLE
        hit[np.any(sphere_gaps(spheres, end) < 0, axis=0)] = SPHERE

        moved = rays[accepted]
        states[:, moved], rates[:, moved], hits[moved] = (
            end[:, accepted],
            end_rate[:, accepted],
            hit[accepted],
        )
    raise RuntimeError(f"rays are still in flight after {MAX_STEPS} steps: {view}")


def trace_nudges(view, nudges):
    """The view's channels at each nudge; one batch costs far less than a trace for each."""
    a = view.spin
    photons = np.hstack([arriving_photons(view, pixel_directions(view), nudge) for nudge in nudges])
    hits, sources, orders = follow(view, photons)

    emitted = sources[:, hits == DISK]
    omega, u_t, _ = circular_orbit(a, emitted[R])
    escaped = sources[:, hits == SKY]
    x, y, z = -velocity(escaped, hamilton(a, escaped, view.inside))

    def only(hit, values):
        channel = np.full(len(hits), np.nan)
        channel[hits == hit] = values
        return channel

    channels = {
        "hit": hits.astype(float),
        "impact": length(photons[J]) / np.abs(photons[ENERGY]) / R_S,
        "redshift": only(DISK, 1 / (u_t * (emitted[ENERGY] - omega * emitted[J_Z]))),
        "temperature": only(DISK, view.temperature * (disk_flux(a, emitted[R]) / peak_flux(a)) ** 0.25),
        "radius": only(DISK, emitted[R] / R_S),
        "order": only(DISK, orders[hits == DISK]),
        "delay": only(DISK, np.nan if view.inside else -emitted[TIME] / R_S - view.distance),
        "sky_theta": only(SKY, np.degrees(np.arctan2(np.hypot(x, y), z))),
        "sky_phi": only(SKY, np.degrees(np.arctan2(y, x))),
    }
    grids = {name: values.reshape(-1, view.height, view.width) for name, values in channels.items()}
    return [{name: grid[index] for name, grid in grids.items()} for index in range(len(nudges))]


def trace(view, nudge=0.0):
    """A height × width grid for each channel, with each ray's offset from the hole scaled by 1 + nudge."""
    return trace_nudges(view, (nudge,))[0]


def sky_separation(one, other):
    """The angle between two sets of sky directions, in radians."""
    theta, other_theta = np.radians(one["sky_theta"]), np.radians(other["sky_theta"])
    turn = np.radians(one["sky_phi"] - other["sky_phi"])
    haversine = np.sin((theta - other_theta) / 2) ** 2
    haversine += np.sin(theta) * np.sin(other_theta) * np.sin(turn / 2) ** 2
    return 2 * np.arcsin(np.sqrt(np.minimum(haversine, 1)))


def trace_with_slack(view):
    """trace(view) and slack(view), from one batch."""
    exact, *neighbours = trace_nudges(view, (0, -SLACK_NUDGE, SLACK_NUDGE))
    movement = np.zeros((view.height, view.width))
    edge = np.zeros_like(movement, dtype=bool)
    for nudged in neighbours:
        for name in ("radius", "redshift"):
            movement = np.fmax(movement, np.abs(nudged[name] / exact[name] - 1))
        movement = np.fmax(movement, sky_separation(nudged, exact))
        edge |= (nudged["hit"] != exact["hit"]) | (np.abs(nudged["order"] - exact["order"]) > 0)
    return exact, np.where(edge, np.nan, movement)


def slack(view):
    """How far a nudge of 1e-5 either way moves each pixel's answer; NaN where it changes the hit or order.

    On the disk it is the larger relative change of radius and redshift, on the sky radians, elsewhere 0.
    """
    return trace_with_slack(view)[1]
