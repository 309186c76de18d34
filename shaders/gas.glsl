// The flow of Gold et al. (2020) and the spot, at four points of a ray at once. G = c = M = 1.
#pragma once

#include "ray_geodesic.glsl"

const float STOPS_PER_E = 1.442695041, NO_STOPS = -300.;

float stops_of(float value)
{
	return value > 0 ? log2(value) : NO_STOPS;
}

// The metric there, as one who hovers knows it.
struct Places {
	vec4 u, cosine, sine;
	vec4 sigma, lapse2, dragging, circle2; // the last is g_phi_phi
};

Places places_at(vec4 u, vec4 cosine)
{
	float a = HAS(WITH_HOLE) ? hole.spin : 0.;
	vec4 sine2 = max(1 - cosine * cosine, 1e-7), spun = a * a * u * u, sigma = 1 + spun * cosine * cosine;
	vec4 delta = HAS(WITH_HOLE) ? (1 - u * hole.outer_horizon) * (1 - u * hole.inner_horizon) : vec4(1);
	vec4 A = (1 + spun) * (1 + spun) - spun * delta * sine2;
	return Places(u, cosine, sqrt(sine2), sigma / (u * u), sigma * delta / A, 2 * a * u * u * u / A,
	              A * sine2 / (sigma * u * u));
}

// Gas's density, and the redshift of its light, both in stops.
struct Emitters {
	vec4 density, shift;
};

// Its density is a Gaussian of `widths2`. Where it would outrun light, or inside the horizon, there is none.
Emitters emitters_at(Places at, Photon photon, vec4 past_dragging, vec4 widths2)
{
	vec4 clock2 = at.lapse2 - past_dragging * past_dragging * at.circle2;
	vec4 energy = photon.E - (at.dragging + past_dragging) * photon.L;
	bvec4 exists = greaterThan(clock2, vec4(TINY));
	return Emitters(mix(vec4(-HUGE), -0.5 * STOPS_PER_E * widths2, exists),
	                mix(vec4(0), 0.5 * log2(clock2 / max(energy * energy, TINY)), exists));
}

Emitters flow_at(Places at, Photon photon)
{
	vec4 R = at.sine / at.u, momentum = gas.rotation * R * sqrt(R) / (1 + R);
	vec4 out_by = 1 / (at.u * gas.flow_radius), up_by = gas.flatness * at.cosine;
	return emitters_at(at, photon, momentum * at.lapse2 / (at.circle2 * (1 - at.dragging * momentum)),
	                   out_by * out_by + up_by * up_by);
}

// From the spot's centre to a point of the ray, as the light passed it.
float spot_gap(vec4 y, float psi, float delay)
{
	float angle = gas.spot_phase - 2 * gas.spot_omega * delay - (psi - ingoing_turn(y.w));
	return distance(y.xyz / y.w, gas.spot_radius * vec3(cos_sin(angle), 0));
}

Emitters spot_at(Places at, Photon photon, vec4 gaps)
{
	vec4 widths = gaps / gas.spot_size;
	return emitters_at(at, photon, gas.spot_omega - at.dragging, widths * widths);
}
