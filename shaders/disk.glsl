// The thin disk's temperature and redshift, at u = 1/r. G = c = M = 1.
#pragma once

#include "ray_geodesic.glsl"

// Page and Thorne (1974), as src/scene.h writes it.
float disk_temperature(float u)
{
	float x = inversesqrt(u), x0 = hole.flux_roots.w, a = hole.spin;
	vec3 logs = log((x - hole.flux_roots.xyz) / (x0 - hole.flux_roots.xyz));
	float torque = x - x0 - 1.5 * a * log(x / x0) - dot(hole.flux_weights.xyz, logs);
	float flux = max(torque, 0.) * u * u / (x * (x * x - 3) + 2 * a);
	return hole.temperature * sqrt(sqrt(flux * hole.flux_weights.w));
}

float angular_velocity(float u)
{
	float kepler = u * sqrt(u);
	return kepler / (1 + hole.spin * kepler);
}

// g = 1 / (u^t (E - Omega L)), multiplied out.
float disk_redshift(float u, Photon arriving)
{
	float kepler = u * sqrt(u), a = hole.spin;
	return sqrt(1 - 3 * u + 2 * a * kepler) / (arriving.E + kepler * (a * arriving.E - arriving.L));
}
