// The camera's data channels for one ray: a function channel_NAME for each row of CAMERA_CHANNELS in scene_channels.h.
#pragma once

#include "gas_transfer.glsl"

// All that a channel may be computed from.
struct RaySample {
	HitRecord hit;
	Transfer transfer; // through the gas, up to the hit
};

RaySample sample_ray(vec2 point)
{
	vec3 local_dir = camera_ray(point);
	HitRecord hit = trace_camera_ray(local_dir);
	return RaySample(hit, integrate_gas(view.camera, local_dir, hit.path_time, doppler(local_dir)));
}

// A channel returns the bits of a float, because a driver may assume that no float is NaN.
uint value_if(bool applies, float value)
{
	return applies ? floatBitsToUint(value) : NAN_BITS;
}

uint everywhere(float value)
{
	return floatBitsToUint(value);
}

uint on_disk(RaySample ray, float value)
{
	return value_if(ray.hit.hit == HIT_DISK, value);
}

uint on_sky(RaySample ray, float value)
{
	return value_if(ray.hit.hit == HIT_SKY, value);
}

float polar_degrees(vec3 direction)
{
	return degrees(precise_atan2(length(direction.xy), direction.z));
}

float azimuth_degrees(vec3 direction)
{
	return degrees(precise_atan2(direction.y, direction.x));
}

// In r_s. The factor of 2 converts from units of M.
float impact_parameter(Photon photon)
{
	return length(vec2(photon.ell, photon.p_theta)) / (2 * abs(photon.E));
}

// clang-format off
uint channel_hit(RaySample ray)          { return everywhere(ray.hit.hit); }
uint channel_impact(RaySample ray)       { return everywhere(impact_parameter(ray.hit.photon)); }
uint channel_redshift(RaySample ray)     { return on_disk(ray, disk_redshift(ray.hit.u, ray.hit.photon)); }
uint channel_temperature(RaySample ray)  { return on_disk(ray, disk_temperature(ray.hit.u)); }
uint channel_radius(RaySample ray)       { return on_disk(ray, 0.5 / ray.hit.u); }
uint channel_order(RaySample ray)        { return on_disk(ray, ray.hit.order); }
uint channel_sky_theta(RaySample ray)    { return on_sky(ray, polar_degrees(ray.hit.endpoint)); }
uint channel_sky_phi(RaySample ray)      { return on_sky(ray, azimuth_degrees(ray.hit.endpoint)); }
uint channel_delay(RaySample ray)        { return value_if(ray.hit.hit == HIT_DISK && view.camera.u < hole.u_horizon, ray.hit.delay); }
uint channel_disk_phi(RaySample ray)     { return on_disk(ray, azimuth_degrees(ray.hit.endpoint)); }
uint channel_disk_mu(RaySample ray)      { return on_disk(ray, disk_emission_cosine(ray.hit.u, ray.hit.photon)); }
uint channel_sky_redshift(RaySample ray) { return on_sky(ray, 1 / ray.hit.photon.E); }
uint channel_intensity(RaySample ray)    { return everywhere(received_stokes(ray.hit, ray.transfer, 0.).x); }
// clang-format on
