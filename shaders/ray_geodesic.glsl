// Null geodesics of the Kerr metric, followed backward from an observer, in units of G = c = M = 1.
//
// The state y = (n, u) is a unit vector and u = 1/r. In Mino time (Mino 2003) both obey polynomial equations, so each
// step is a Taylor series whose coefficients follow from a recurrence. Frame dragging turns n about the spin axis by an
// angle psi. That angle and the coordinate time are integrated along each step by Gauss-Legendre quadrature.
// shaders/README.md has the equations. ray_trace.glsl decides where a ray ends.
#pragma once

#include "scene_camera.glsl"

const int ORDER = SERIES_ORDER;
const int Z = 2, U = 3; // indices of n_z and u in y

// A photon's momentum at the observer, who measures an energy of 1.
struct Photon {
	float E;       // energy at infinity
	float L;       // angular momentum about the spin axis
	float ell;     // L / sin(theta), which stays finite on the axis
	float p_theta; // polar momentum
};

// `local_dir` is the unit vector toward the source, as (right, up, inward) of the observer.
Photon photon_from(Observer from, vec3 local_dir)
{
	float ell = -local_dir.x * from.root_A_over_sigma, L = ell * from.sin_theta;
	float E = (HAS(INGOING) ? from.lapse - from.infall_speed * local_dir.z : from.lapse) + from.omega * L;
	return Photon(E, L, ell, local_dir.y * from.root_sigma);
}

// The photon, scaled so that the camera measures an energy of 1. The camera may move relative to its observer.
Photon photon_at_camera(vec3 local_dir)
{
	Photon photon = photon_from(view.camera, local_dir);
	float scale = 1 / doppler(local_dir);
	return Photon(scale * photon.E, scale * photon.L, scale * photon.ell, scale * photon.p_theta);
}

// A geodesic and its current step. The ray's parameter t is Mino time, scaled so that n turns about a radian per unit.
// Primes are derivatives by t, which restarts from 0 at each step.
struct Ray {
	Photon photon;
	float mino;             // Mino time per unit of t
	vec3 radial_terms;      // (x, y, z) in u'' = u (x + y u + z u^2)
	vec2 polar_terms;       // (x, y) in n'' = y n_z e_z - (x + 2 y n_z^2) n
	vec4 term[ORDER + 1];   // Taylor coefficients of y
	vec2 factor[ORDER - 1]; // Taylor coefficients of the factors of n and of u in those two equations
	float K;                // Carter's constant in the form K = Q + (L - aE)^2
	float psi;              // the frame-dragging angle at the start of the step, in radians
};

Ray launch_ray(Observer from, vec3 local_dir)
{
	Photon photon = photon_from(from, local_dir);
	float a = hole.spin, aE = a * photon.E, ell2 = square(photon.ell), p_theta2 = square(photon.p_theta);
	float Q = p_theta2 + square(from.e_r.z) * (ell2 - aE * aE);
	float K = Q + square(photon.L - aE), J = Q + square(photon.L), mino = inversesqrt(ell2 + p_theta2 + 1);
	Ray ray;
	ray.photon = photon;
	ray.mino = mino;
	ray.K = K;
	ray.psi = HAS(INGOING) ? from.ingoing_azimuth : 0.;
	ray.radial_terms = mino * mino * vec3(aE * aE - J, 3 * K, -2 * a * a * Q);
	ray.polar_terms = mino * mino * vec2(J, aE * aE);
	ray.term[0] = vec4(from.e_r.xyz, from.u);
	ray.term[1] = mino * vec4(-photon.p_theta * from.e_theta.xyz - photon.ell * from.e_phi.xyz,
	                          (HAS(INGOING) ? local_dir.z - from.infall_speed : local_dir.z) * from.radial_rate);
	return ray;
}

// Computes term[k + 2] from coefficient k of y'', which is a Cauchy product of the terms up to k.
void add_term(inout Ray ray, const int k)
{
	vec2 squares = vec2(0); // coefficient k of n_z^2 and of u^2
	unrolled_for (int i = 0; i < (k + 1) / 2; i++)
		squares += ray.term[i].zw * ray.term[k - i].zw;
	squares = k % 2 == 0 ? 2 * squares + ray.term[k / 2].zw * ray.term[k / 2].zw : 2 * squares;
	ray.factor[k] =
	    vec2(-2 * ray.polar_terms.y * squares.x, ray.radial_terms.y * ray.term[k].w + ray.radial_terms.z * squares.y);
	if (k == 0)
		ray.factor[k] += vec2(-ray.polar_terms.x, ray.radial_terms.x);

	vec4 acceleration = ray.factor[0].xxxy * ray.term[k];
	unrolled_for (int i = 1; i <= k; i++)
		acceleration += ray.factor[i].xxxy * ray.term[k - i];
	acceleration.z += ray.polar_terms.y * ray.term[k].z;
	ray.term[k + 2] = acceleration * (1. / ((k + 1) * (k + 2)));
}

// Fills in the step's Taylor series from y and y'. The calls, for k up to ORDER - 2, are written out because not every
// compiler unrolls a triangular loop.
void expand_series(inout Ray ray)
{
	add_term(ray, 0);
	add_term(ray, 1);
	add_term(ray, 2);
	add_term(ray, 3);
	add_term(ray, 4);
	add_term(ray, 5);
	add_term(ray, 6);
	add_term(ray, 7);
	add_term(ray, 8);
}

// Evaluates y by Horner's rule.
vec4 y_at(Ray ray, float t)
{
	vec4 y = ray.term[ORDER];
	unrolled_for (int k = ORDER - 1; k >= 0; k--)
		y = y * t + ray.term[k];
	return y;
}

// Evaluates y'.
vec4 derivative_at(Ray ray, float t)
{
	vec4 y = ray.term[ORDER], slope = y;
	unrolled_for (int k = ORDER - 1; k > 0; k--) {
		y = y * t + ray.term[k];
		slope = slope * t + y;
	}
	return slope;
}

// Returns P / r^2, where P = (r^2 + a^2) E - a L.
float radial_energy(Ray ray, float u)
{
	return ray.photon.E + hole.spin * (hole.spin * ray.photon.E - ray.photon.L) * u * u;
}

// Returns Delta / r^2. The factored form stays precise near the horizon.
float delta_u2(float u)
{
	return (1 - u * hole.outer_horizon) * (1 - u * hole.inner_horizon);
}

// Returns V in the first integral of the radial motion, u'^2 = (mino E)^2 + u^2 V.
float radial_potential(Ray ray, float u)
{
	return ray.radial_terms.x + u * (ray.radial_terms.y * (2. / 3) + u * ray.radial_terms.z / 2);
}

// The longest step whose truncation error is about hole.step_error. It depends only on n_z and u, so that a shader that
// needs no azimuth takes the same steps without computing n_x and n_y.
float max_series_step(Ray ray)
{
	const float SINE_TERM = 1. / 3628800; // 1 / 10!, which stands for the last coefficients of n_x and n_y
	vec2 last = abs(ray.term[ORDER].zw) + abs(ray.term[ORDER - 1].zw) / ORDER;
	float u_size = ray.term[0].w + abs(ray.term[1].w);
	float size = max(max(last.x, last.y / u_size), SINE_TERM);
	return exp2(log2(hole.step_error / size) / ORDER);
}

// The length of the next step: max_series_step, shortened to keep the quadratures well away from their poles.
float step_length(Ray ray)
{
	float h = max_series_step(ray);
	if (HAS(INGOING) && ray.term[1].w < 0) { // going outward, the ingoing forms have a pole where P = r'
		// c0, c1 and c2 are the sizes of the first three Taylor coefficients of (P - r') / r^2.
		float u = ray.term[0].w, c0 = abs(ray.mino * radial_energy(ray, u) - ray.term[1].w);
		float p_term = 2 * ray.mino * hole.spin * (hole.spin * ray.photon.E - ray.photon.L);
		float c1 = abs(p_term * u * ray.term[1].w - 2 * ray.term[2].w);
		float c2 = abs(p_term * (0.5 * square(ray.term[1].w) + u * ray.term[2].w) - 3 * ray.term[3].w);
		return min(h, 0.5 * c0 / (c1 + sqrt(c0 * c2) + TINY));
	}
	float gap = hole.u_horizon - ray.term[0].w; // otherwise the pole is at the horizon
	float to_pole = gap / (abs(ray.term[1].w) + sqrt(abs(gap * ray.term[2].w)) + TINY);
	return min(h, (ray.term[1].w > 0 ? 0.55 : 1.2) * to_pole);
}

// Finds by Newton's method the t at which a component of y equals `level`. The component equals `at_end` at t = h.
float solve_for_time(Ray ray, const int component, float level, float at_end, float h)
{
	float at_start = ray.term[0][component], t = h * (at_start - level) / (at_start - at_end);
	unrolled_for (int newton = 0; newton < 2; newton++)
		t -= (y_at(ray, t)[component] - level) / derivative_at(ray, t)[component];
	return clamp(t, 0., h);
}

// Frame dragging.

// Four-point Gauss-Legendre quadrature on [0, 1].
const vec4 GAUSS_NODES = vec4(0.0694318442, 0.3300094782, 0.6699905218, 0.9305681558);
const vec4 GAUSS_WEIGHTS = vec4(0.1739274226, 0.3260725774, 0.3260725774, 0.1739274226);

// Returns psi' in Boyer-Lindquist coordinates.
float psi_rate(Ray ray, float u)
{
	vec2 dragging = ray.mino * hole.spin * vec2(-2 * ray.photon.E, hole.spin * ray.photon.L);
	return u * (dragging.x + dragging.y * u) / delta_u2(u);
}

// Returns W = (P + r') / Delta, in a form that is finite where the backward ray leaves the horizon. Here r' is dr by
// Mino time along the photon's forward path.
float ingoing_rate(Ray ray, float t)
{
	float u = y_at(ray, t).w, u_rate = derivative_at(ray, t).w / ray.mino, energy = radial_energy(ray, u);
	return u_rate < 0 ? ray.K * u * u / (energy - u_rate) : (energy + u_rate) / delta_u2(u);
}

// Returns psi'. With INGOING, psi belongs to ingoing Kerr coordinates.
float psi_derivative(Ray ray, float t)
{
	return HAS(INGOING) ? ray.mino * hole.spin * (ray.photon.E - ingoing_rate(ray, t)) : psi_rate(ray, y_at(ray, t).w);
}

float psi_at(Ray ray, float t)
{
	if (HAS(NO_AZIMUTH))
		return 0.;
	float mean = 0;
	unrolled_for (int i = 0; i < 4; i++)
		mean += GAUSS_WEIGHTS[i] * psi_derivative(ray, GAUSS_NODES[i] * t);
	return ray.psi + mean * t;
}

// Converts psi to Boyer-Lindquist coordinates.
float boyer_lindquist_psi(float psi, float u)
{
	return HAS(INGOING) ? psi - ingoing_azimuth_shift(max(u, 0.)) : psi;
}

float dragging_angle_at(Ray ray, float t)
{
	return boyer_lindquist_psi(psi_at(ray, t), y_at(ray, t).w);
}

// Coordinate time. It grows without bound as r does. That part, +-(2 ln u - 1/u), is left out of the quadrature, and is
// added in closed form where the ray turns round and where it ends.

struct CoordinateTime {
	float bounded_part; // what has been summed so far, in M
	float inward;       // 1 while the ray goes inward, and -1 while it goes outward
};

// Minus the tortoise coordinate, far from the hole.
float minus_tortoise(float u)
{
	return 2 * log(u) - 1 / u;
}

// With INGOING, the part of the time that diverges at the horizon is added in closed form too.
float ingoing_time_shift(float u)
{
	vec2 horizons = vec2(hole.outer_horizon, hole.inner_horizon), parts = horizons * log(1 - u * horizons);
	return HAS(INGOING) ? 2 * (parts.y - parts.x) / (horizons.x - horizons.y) : 0.;
}

// Starts the clock at minus the observer's distance, which keeps a distant observer's delay precise. Colour leaves out
// the camera's ingoing_time_shift, so that the disk's texture does not jump as the camera crosses the horizon.
CoordinateTime start_coordinate_time(Ray ray)
{
	float u = ray.term[0].w;
	return CoordinateTime(HAS(EXACT_DELAY) ? ingoing_time_shift(u) - 2 * log(u) : -2 * log(u), 1.);
}

// The bounded part of the coordinate time's derivative by Mino time.
float coordinate_time_rate(Ray ray, float t, float inward)
{
	vec4 y = y_at(ray, t);
	float u = y.w, a = hole.spin, E = ray.photon.E, speed = inward * derivative_at(ray, t).w / ray.mino;
	// `lag` is the numerator and denominator of (E - speed) / u^2. The form for small u avoids cancellation.
	vec2 lag = u > 0.2 ? vec2(E - speed, u * u) : vec2(-radial_potential(ray, u) / (ray.mino * ray.mino), E + speed);
	float dragged = HAS(INGOING) ? 2 * (2 - a * a * u) * ingoing_rate(ray, t) + 2 * a * u * (a * E - ray.photon.L)
	                             : (4 * E - 2 * a * ray.photon.L * u) / delta_u2(u);
	return (1 + 2 * u) * lag.x / lag.y + dragged + a * a * E * y.z * y.z;
}

// Switches the sign of the closed-form part if the ray has turned round by the middle of a step of length t.
void track_turning_point(Ray ray, inout CoordinateTime clock, float t)
{
	float inward = ray.term[1].w + ray.term[2].w * t > 0 ? 1. : -1.;
	clock = CoordinateTime(clock.bounded_part + (clock.inward - inward) * minus_tortoise(ray.term[0].w), inward);
}

// Adds a step of length t to the clock. Without EXACT_DELAY, three Gauss-Legendre points are enough.
void advance_coordinate_time(Ray ray, inout CoordinateTime clock, float t)
{
	if (HAS(NO_DELAY))
		return;
	track_turning_point(ray, clock, t);
	const float NODE_GAP = 0.3872983; // sqrt(15) / 10, between the three points
	float inward = clock.inward, mean = 0;
	if (HAS(EXACT_DELAY))
		unrolled_for (int i = 0; i < 4; i++)
			mean += GAUSS_WEIGHTS[i] * coordinate_time_rate(ray, GAUSS_NODES[i] * t, inward);
	else
		unrolled_for (int i = -1; i <= 1; i++)
			mean += (i == 0 ? 8. : 5.) / 18 * coordinate_time_rate(ray, (0.5 + NODE_GAP * i) * t, inward);
	clock.bounded_part += ray.mino * mean * t;
}

// The light's travel time from u, less the observer's distance, in r_s/c.
float time_delay(CoordinateTime clock, float u)
{
	return (clock.bounded_part + clock.inward * minus_tortoise(u) - ingoing_time_shift(u)) / 2;
}

// Stepping.

// Moves the start of the series to t, where the frame-dragging angle is psi. Call expand_series before the next step.
void advance(inout Ray ray, float t, float psi)
{
	vec4 y = y_at(ray, t), slope = derivative_at(ray, t);
	// Deep inside the horizon u'^2 is huge, and its rounding error would change the ray's energy for the rest of its
	// way. So u' is projected back on to the first integral, whose terms are both positive there.
	if (HAS(INGOING) && y.w > hole.u_horizon)
		slope.w = -ray.mino * sqrt(square(radial_energy(ray, y.w)) + ray.K * y.w * y.w * abs(delta_u2(y.w)));
	ray.psi = psi;
	ray.term[0] = HAS(NO_AZIMUTH) ? vec4(0, 0, y.zw) : y;
	ray.term[1] = HAS(NO_AZIMUTH) ? vec4(0, 0, slope.zw) : slope;
}

// The unit vector from the hole toward the ray's position, in world space.
vec3 direction_at(Ray ray, float t)
{
	vec2 turn = cos_sin(dragging_angle_at(ray, t));
	return rotate_z(normalize(y_at(ray, t).xyz), turn.x, turn.y);
}

// A point of a geodesic in world space.
struct Point {
	vec3 position;    // in r_s
	vec3 velocity;    // its derivative by t
	float log_u_rate; // u' / u
};

Point make_point(Ray ray, vec4 y, vec4 slope, float psi)
{
	vec2 turn = cos_sin(boyer_lindquist_psi(psi, y.w));
	float r = 0.5 / y.w, log_u_rate = slope.w / y.w; // r is in r_s
	vec3 dragging = psi_rate(ray, HAS(INGOING) ? min(y.w, hole.u_capture) : y.w) * vec3(-y.y, y.x, 0);
	vec3 velocity = slope.xyz - log_u_rate * y.xyz + dragging;
	return Point(r * rotate_z(y.xyz, turn.x, turn.y), r * rotate_z(velocity, turn.x, turn.y), log_u_rate);
}

Point point_at(Ray ray, float t)
{
	return make_point(ray, y_at(ray, t), derivative_at(ray, t), psi_at(ray, t));
}

// The same as point_at(ray, 0), but it does not need the series.
Point start_point(Ray ray)
{
	return make_point(ray, ray.term[0], ray.term[1], ray.psi);
}
