// A ray's specific intensity, in erg/s/cm^2/Hz/sr: the gas's, and the disk's from behind it.
#pragma once

#include "disk.glsl"
#include "gas_transfer.glsl"
#include "ray_trace.glsl"

// Of Planck's 1 / (e^x - 1).
float occupancy_stops(float x)
{
	return x < 0.1 ? -log2(x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4)))) : -x * STOPS_PER_E - log2(1 - exp(-x));
}

float intensity_of(HitRecord end, Glow glow, float stops)
{
	float kelvin = end.hit == HIT_DISK ? disk_redshift(end.u, end.photon) * disk_temperature(end.u) : 0.;
	float disk = gas.planck_stops + occupancy_stops(gas.photon_kelvin / kelvin) - glow.depth * STOPS_PER_E;
	return gas_intensity(glow, stops) + (kelvin > 0 && glow.depth < OPAQUE ? exp2(disk + stops) : 0.);
}
