// The thin accretion disk of Novikov and Thorne (1973): its temperature, orbits and redshift at u = 1 / r.
// Units are G = c = M = 1.
#pragma once

#include "ray_geodesic.glsl"

// Returns z - ln(1 + z). Near 0 the subtraction loses precision, so there it is a series in z / (2 + z).
vec4 z_minus_log1p(vec4 z)
{
	vec4 s = z / (2 + z), s2 = s * s;
	return mix(z - log(1 + z), s * (z - s2 * (2. / 3 + s2 * (2. / 5 + s2 * (2. / 7)))), lessThan(z, vec4(0.4)));
}

// The effective temperature in kelvin, from the flux of Page and Thorne (1974); see DiskFlux in src/scene.h.
// Here x = sqrt(r). The torque's linear terms cancel one another, so they are left out to keep precision near the ISCO.
float disk_temperature(float u)
{
	float x = inversesqrt(u), x_isco = hole.flux_gaps.w;
	float x_past_isco = max(hole.u_isco - u, 0.) * square(x * x_isco) / (x + x_isco);
	float torque = dot(hole.flux_weights, z_minus_log1p(x_past_isco / hole.flux_gaps));
	float flux = max(torque, 0.) * u * u / (x * (x * x - 3) + 2 * hole.spin);
	return hole.temperature * sqrt(sqrt(flux * hole.flux_scale));
}

// Omega of the circular orbit, 1 / (r^1.5 + a).
float angular_velocity(float u)
{
	float kepler = u * sqrt(u);
	return kepler / (1 + hole.spin * kepler);
}

// The redshift g = 1 / (u^t (E - Omega L)) of a photon that arrives with unit energy.
float disk_redshift(float u, Photon photon)
{
	float kepler = u * sqrt(u), a = hole.spin;
	return sqrt(1 - 3 * u + 2 * a * kepler) / (photon.E + kepler * (a * photon.E - photon.L));
}

// The cosine mu between the disk's normal and a photon that reaches the camera, in the frame of the orbiting gas.
// In the equatorial plane, p_theta is the square root of Carter's constant Q.
float disk_emission_cosine(float u, Photon photon)
{
	float Q = square(photon.p_theta) + square(view.camera.e_r.z) * (square(photon.ell) - square(hole.spin * photon.E));
	return min(disk_redshift(u, photon) * sqrt(max(Q, 0.)) * u, 1.);
}
