// The two unpolarised gas models, sampled at a point of a ray: the flow of Gold et al. (2020, ApJ 897, 148) and the
// orbiting hot spot. The man page defines both. Units are G = c = M = 1.
#pragma once

#include "ray_geodesic.glsl"

const float LOG2_E = 1.442695041;
const float LOG2_OF_ZERO = -300.; // exp2 of it is 0, and it can still be added to

float safe_log2(float value)
{
	return value > 0 ? log2(value) : LOG2_OF_ZERO;
}

// The Kerr metric at a point, in Boyer-Lindquist coordinates. With the hole off it is flat space.
struct Metric {
	float r, cos_theta, sin_theta;
	float sigma, delta;
	float lapse2; // the square of the lapse: -1 / g^tt
	float omega;  // the angular velocity of a zero-angular-momentum observer (ZAMO)
	float g_phiphi;
};

float metric_spin()
{
	return HAS(WITH_HOLE) ? hole.spin : 0.;
}

// u is 1 / r. Working in u keeps every term near 1 far from the hole.
Metric kerr_metric(float u, float cos_theta)
{
	float a2u2 = square(metric_spin() * u), sin2 = max(1 - cos_theta * cos_theta, 1e-7), r2 = 1 / (u * u);
	float sigma = 1 + a2u2 * cos_theta * cos_theta;
	float delta = HAS(WITH_HOLE) ? delta_u2(u) : 1.;
	float A = square(1 + a2u2) - a2u2 * delta * sin2;
	return Metric(1 / u, cos_theta, sqrt(sin2), sigma * r2, delta * r2, sigma * delta / A,
	              2 * metric_spin() * u * u * u / A, A * sin2 * r2 / sigma);
}

// 1 / (u^t)^2 of gas that circles at angular velocity omega. It is negative if that would be faster than light.
float inverse_ut2(Metric metric, float omega)
{
	return metric.lapse2 - square(omega - metric.omega) * metric.g_phiphi;
}

struct Emitter {
	float log2_density;  // relative to the model's peak
	float log2_redshift; // of g, the observed over the emitted frequency
};

// Gas on a circular path, with a density of exp(-sigmas2 / 2). There is none where it would outrun light.
Emitter circling_emitter(Metric metric, Photon photon, float omega, float sigmas2)
{
	float time_dilation2 = inverse_ut2(metric, omega), energy = photon.E - omega * photon.L;
	if (time_dilation2 <= TINY)
		return Emitter(-HUGE, 0.);
	return Emitter(-0.5 * LOG2_E * sigmas2, 0.5 * log2(time_dilation2 / max(energy * energy, TINY)));
}

Emitter flow_emitter(Metric metric, Photon photon)
{
	float R = metric.r * metric.sin_theta, ell = gas.flow_rotation * R * sqrt(R) / (1 + R); // ell is -u_phi / u_t
	float omega = metric.omega + ell * metric.lapse2 / (metric.g_phiphi * (1 - metric.omega * ell));
	return circling_emitter(metric, photon, omega,
	                        square(metric.r / gas.flow_radius) + square(gas.flow_flatness * metric.cos_theta));
}

// The distance from the ray's point y to the spot's centre, when the light passed by `delay` r_s/c ago.
// psi is the angle through which frame dragging has turned the ray.
float distance_to_spot(vec4 y, float psi, float delay)
{
	float angle = gas.spot_phase - 2 * gas.spot_omega * delay - (psi - ingoing_azimuth_shift(y.w));
	return distance(y.xyz / y.w, gas.spot_radius * vec3(cos_sin(angle), 0));
}

Emitter spot_emitter(Metric metric, Photon photon, float spot_distance)
{
	return circling_emitter(metric, photon, gas.spot_omega, square(spot_distance / gas.spot_size));
}
