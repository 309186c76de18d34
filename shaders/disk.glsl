// The thin disk's temperature and redshift, at u = 1/r. G = c = M = 1.
#pragma once

#include "ray_geodesic.glsl"

// z - ln(1 + z). Near 0 that is all cancellation, so there it is a series in z / (2 + z).
vec4 beyond_log(vec4 z)
{
	vec4 s = z / (2 + z), s2 = s * s;
	return mix(z - log(1 + z), s * (z - s2 * (2. / 3 + s2 * (2. / 5 + s2 * (2. / 7)))), lessThan(z, vec4(0.4)));
}

// Page and Thorne (1974), as src/scene.h writes it. The torque's linear terms cancel at the ISCO, and are left out.
float disk_temperature(float u)
{
	float x = inversesqrt(u), x0 = hole.flux_gaps.w, beyond = max(hole.u_isco - u, 0.) * square(x * x0) / (x + x0);
	float torque = dot(hole.flux_weights, beyond_log(beyond / hole.flux_gaps));
	float flux = max(torque, 0.) * u * u / (x * (x * x - 3) + 2 * hole.spin);
	return hole.temperature * sqrt(sqrt(flux * hole.flux_scale));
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
