// Kerr null geodesics as power series in Mino time, followed backward from an observer. G = c = M = 1.
// The state y = (n, u) is a unit vector and 1/r. README.md has the equations.
#pragma once

#include "scene_camera.glsl"

const int ORDER = SERIES_ORDER;
const int Z = 2, U = 3; // components of y

struct Photon {
	float E, L; // with unit energy for the observer
	float ell;  // L / sin(theta) there, which is finite on the axis
	float p_theta;
};

Photon photon_from(Observer from, vec3 aim)
{
	float ell = -aim.x * from.root_a_over_sigma, L = ell * from.sin_theta;
	return Photon((HAS(INGOING) ? from.lapse - from.fall * aim.z : from.lapse) + from.dragging * L, L, ell,
	              aim.y * from.root_sigma);
}

// With unit energy for the camera.
Photon photon_at_camera(vec3 aim)
{
	Photon photon = photon_from(view.camera, aim);
	float scale = 1 / doppler(aim);
	return Photon(scale * photon.E, scale * photon.L, scale * photon.ell, scale * photon.p_theta);
}

// Time is stretched so that a ray swings about a radian in each unit.
struct Ray {
	Photon photon;
	float mino;           // Mino time in a unit
	vec3 radial_terms;    // u'' = u (x + y u + z u^2)
	vec2 polar_terms;     // n'' = y n_z e_z - (x + 2 y n_z^2) n
	vec4 term[ORDER + 1]; // this step's series for y
	vec2 pull[ORDER - 1]; // and for the two brackets above
	float K;
	float psi; // how far frame dragging has turned n, up to this step
};

Ray launch_ray(Observer from, vec3 aim)
{
	Photon photon = photon_from(from, aim);
	float a = hole.spin, aE = a * photon.E, ell2 = square(photon.ell), p_theta2 = square(photon.p_theta);
	float Q = p_theta2 + square(from.e_r.z) * (ell2 - aE * aE);
	float K = Q + square(photon.L - aE), J = Q + square(photon.L), mino = inversesqrt(ell2 + p_theta2 + 1);
	Ray ray;
	ray.photon = photon, ray.mino = mino, ray.K = K, ray.psi = HAS(INGOING) ? from.winding : 0.;
	ray.radial_terms = mino * mino * vec3(aE * aE - J, 3 * K, -2 * a * a * Q);
	ray.polar_terms = mino * mino * vec2(J, aE * aE);
	ray.term[0] = vec4(from.e_r.xyz, from.u);
	ray.term[1] = mino * vec4(-photon.p_theta * from.e_theta.xyz - photon.ell * from.e_phi.xyz,
	                          (HAS(INGOING) ? aim.z - from.fall : aim.z) * from.plunge);
	return ray;
}

// Term k of y'' is a convolution of terms up to k, and gives term k + 2 of y.
void add_term(inout Ray ray, const int k)
{
	vec2 squares = vec2(0); // of n_z and u
	unrolled_for (int i = 0; i < (k + 1) / 2; i++)
		squares += ray.term[i].zw * ray.term[k - i].zw;
	squares = k % 2 == 0 ? 2 * squares + ray.term[k / 2].zw * ray.term[k / 2].zw : 2 * squares;
	ray.pull[k] =
	    vec2(-2 * ray.polar_terms.y * squares.x, ray.radial_terms.y * ray.term[k].w + ray.radial_terms.z * squares.y);
	if (k == 0)
		ray.pull[k] += vec2(-ray.polar_terms.x, ray.radial_terms.x);

	vec4 acceleration = ray.pull[0].xxxy * ray.term[k];
	unrolled_for (int i = 1; i <= k; i++)
		acceleration += ray.pull[i].xxxy * ray.term[k - i];
	acceleration.z += ray.polar_terms.y * ray.term[k].z;
	ray.term[k + 2] = acceleration * (1. / ((k + 1) * (k + 2)));
}

// Written out, because not every compiler unrolls a triangular loop.
void expand_series(inout Ray ray)
{
	add_term(ray, 0), add_term(ray, 1), add_term(ray, 2), add_term(ray, 3), add_term(ray, 4);
	add_term(ray, 5), add_term(ray, 6), add_term(ray, 7), add_term(ray, 8);
}

vec4 y_at(Ray ray, float t)
{
	vec4 y = ray.term[ORDER];
	unrolled_for (int k = ORDER - 1; k >= 0; k--)
		y = y * t + ray.term[k];
	return y;
}

vec4 slope_at(Ray ray, float t)
{
	vec4 y = ray.term[ORDER], slope = y;
	unrolled_for (int k = ORDER - 1; k > 0; k--) {
		y = y * t + ray.term[k];
		slope = slope * t + y;
	}
	return slope;
}

// P u^2, which is how fast u changes on a horizon.
float radial_energy(Ray ray, float u)
{
	return ray.photon.E + hole.spin * (hole.spin * ray.photon.E - ray.photon.L) * u * u;
}

// Only n_z and u decide it, so that a shader that needs no azimuth takes the same steps without computing one.
float series_reach(Ray ray)
{
	const float SINE_TERM = 1. / 3628800; // the last of n_x and n_y
	vec2 last = abs(ray.term[ORDER].zw) + abs(ray.term[ORDER - 1].zw) / ORDER;
	float u_size = ray.term[0].w + abs(ray.term[1].w);
	float size = max(max(last.x, last.y / u_size), SINE_TERM);
	return exp2(log2(hole.step_error / size) / ORDER);
}

float step_length(Ray ray)
{
	float h = series_reach(ray);
	if (HAS(INGOING) && ray.term[1].w < 0) { // on the way out, the ingoing forms have their pole where P = r'
		float u = ray.term[0].w, room = ray.mino * radial_energy(ray, u) - ray.term[1].w;
		float bend = 2 * ray.mino * hole.spin * (hole.spin * ray.photon.E - ray.photon.L);
		float closing = abs(bend * u * ray.term[1].w - 2 * ray.term[2].w);
		float curving = abs(bend * (0.5 * square(ray.term[1].w) + u * ray.term[2].w) - 3 * ray.term[3].w);
		return min(h, 0.5 * abs(room) / (closing + sqrt(abs(room) * curving) + TINY));
	}
	// psi and the delay have a pole at the horizon, which their quadrature must not come near.
	float gap = hole.u_horizon - ray.term[0].w;
	float to_pole = gap / (abs(ray.term[1].w) + sqrt(abs(gap * ray.term[2].w)) + TINY);
	return min(h, (ray.term[1].w > 0 ? 0.55 : 1.2) * to_pole);
}

// Where a component, which is `last` at h, passes through a level.
float time_at(Ray ray, const int component, float level, float last, float h)
{
	float first = ray.term[0][component], t = h * (first - level) / (first - last);
	unrolled_for (int newton = 0; newton < 2; newton++)
		t -= (y_at(ray, t)[component] - level) / slope_at(ray, t)[component];
	return clamp(t, 0., h);
}

const vec4 GAUSS_NODES = vec4(0.0694318442, 0.3300094782, 0.6699905218, 0.9305681558);
const vec4 GAUSS_WEIGHTS = vec4(0.1739274226, 0.3260725774, 0.3260725774, 0.1739274226);

// Delta / r^2. By its roots, it keeps its digits beside the horizon.
float delta_u2(float u)
{
	return (1 - u * hole.outer_horizon) * (1 - u * hole.inner_horizon);
}

float psi_rate(Ray ray, float u)
{
	vec2 dragging = ray.mino * hole.spin * vec2(-2 * ray.photon.E, hole.spin * ray.photon.L);
	return u * (dragging.x + dragging.y * u) / delta_u2(u);
}

// (P + r') / Delta, backward along the ray. It is finite where that climbs out through the horizon.
float ingoing_rate(Ray ray, float t)
{
	float u = y_at(ray, t).w, rise = slope_at(ray, t).w / ray.mino, energy = radial_energy(ray, u);
	return rise < 0 ? ray.K * u * u / (energy - rise) : (energy + rise) / delta_u2(u);
}

// With INGOING, these two are the ingoing azimuth's.
float psi_slope(Ray ray, float t)
{
	return HAS(INGOING) ? ray.mino * hole.spin * (ray.photon.E - ingoing_rate(ray, t)) : psi_rate(ray, y_at(ray, t).w);
}

float psi_at(Ray ray, float t)
{
	if (HAS(NO_AZIMUTH))
		return 0.;
	float mean = 0;
	unrolled_for (int i = 0; i < 4; i++)
		mean += GAUSS_WEIGHTS[i] * psi_slope(ray, GAUSS_NODES[i] * t);
	return ray.psi + mean * t;
}

float turn_at(Ray ray, float t)
{
	return HAS(INGOING) ? psi_at(ray, t) - ingoing_turn(max(y_at(ray, t).w, 0.)) : psi_at(ray, t);
}

// Coordinate time grows as r does, without bound. That part, +-(2 ln u - 1/u), is kept out of the quadrature
// and counted only where the ray turns round and where it ends.
struct CoordinateTime {
	float smooth_part, inward; // inward is 1 or -1
};

float tortoise(float u)
{
	return 2 * log(u) - 1 / u;
}

// With INGOING, so is the part that grows without bound at the horizon.
float horizon_lag(float u)
{
	vec2 horizons = vec2(hole.outer_horizon, hole.inner_horizon), parts = horizons * log(1 - u * horizons);
	return HAS(INGOING) ? 2 * (parts.y - parts.x) / (horizons.x - horizons.y) : 0.;
}

// Colour leaves out the camera's own lag, so that the disk's texture does not notice the horizon.
CoordinateTime start_coordinate_time(Ray ray)
{
	float u = ray.term[0].w;
	return CoordinateTime(HAS(EXACT_DELAY) ? horizon_lag(u) - 2 * log(u) : -2 * log(u),
	                      1.); // as if at minus the observer's distance
}

float coordinate_time_rate(Ray ray, float t, float inward)
{
	vec4 y = y_at(ray, t);
	float u = y.w, a = hole.spin, E = ray.photon.E, speed = inward * slope_at(ray, t).w / ray.mino;
	// Both are (E - speed) / u^2. Far out, the second avoids subtracting nearly equal numbers.
	float potential =
	    (ray.radial_terms.x + u * (ray.radial_terms.y * (2. / 3) + u * ray.radial_terms.z / 2)) / (ray.mino * ray.mino);
	vec2 lag = u > 0.2 ? vec2(E - speed, u * u) : vec2(-potential, E + speed);
	float dragged = HAS(INGOING) ? 2 * (2 - a * a * u) * ingoing_rate(ray, t) + 2 * a * u * (a * E - ray.photon.L)
	                             : (4 * E - 2 * a * ray.photon.L * u) / delta_u2(u);
	return (1 + 2 * u) * lag.x / lag.y + dragged + a * a * E * y.z * y.z;
}

// For a step of this length.
void track_turning_point(Ray ray, inout CoordinateTime clock, float t)
{
	float inward = ray.term[1].w + ray.term[2].w * t > 0 ? 1. : -1.;
	clock = CoordinateTime(clock.smooth_part + (clock.inward - inward) * tortoise(ray.term[0].w), inward);
}

void advance_coordinate_time(Ray ray, inout CoordinateTime clock, float t)
{
	if (HAS(NO_DELAY))
		return;
	track_turning_point(ray, clock, t);
	float inward = clock.inward, mean = 0;
	if (HAS(EXACT_DELAY))
		unrolled_for (int i = 0; i < 4; i++)
			mean += GAUSS_WEIGHTS[i] * coordinate_time_rate(ray, GAUSS_NODES[i] * t, inward);
	else
		unrolled_for (int i = -1; i <= 1; i++) // three points
			mean += (i == 0 ? 8. : 5.) / 18 * coordinate_time_rate(ray, (0.5 + 0.3872983 * i) * t, inward);
	clock.smooth_part += ray.mino * mean * t;
}

float time_delay(CoordinateTime clock, float u) // in r_s/c
{
	return (clock.smooth_part + clock.inward * tortoise(u) - horizon_lag(u)) / 2;
}

// Takes a step of length t, at the end of which psi is as given. The next needs a series of its own.
void advance(inout Ray ray, float t, float psi)
{
	ray.psi = psi;
	vec4 y = y_at(ray, t), slope = slope_at(ray, t);
	ray.term[0] = HAS(NO_AZIMUTH) ? vec4(0, 0, y.zw) : y;
	ray.term[1] = HAS(NO_AZIMUTH) ? vec4(0, 0, slope.zw) : slope;
}

struct Point {
	vec3 position, velocity; // in r_s
	float growth;            // u' / u
};

Point point_at(Ray ray, float t)
{
	vec4 y = y_at(ray, t), slope = slope_at(ray, t);
	vec2 turn = cos_sin(turn_at(ray, t));
	float r = 0.5 / y.w, growth = slope.w / y.w;
	vec3 velocity =
	    slope.xyz - growth * y.xyz + psi_rate(ray, HAS(INGOING) ? min(y.w, hole.u_lost) : y.w) * vec3(-y.y, y.x, 0);
	return Point(r * turn_about_z(y.xyz, turn.x, turn.y), r * turn_about_z(velocity, turn.x, turn.y), growth);
}
