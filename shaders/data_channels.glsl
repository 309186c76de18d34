// The data channels of one ray: a function for each row of scene_channels.h.
#pragma once

#include "gas_intensity.glsl"

struct Reading {
	HitRecord end;
	Glow glow;
	float solid_angle; // of the pixel
};

Reading read_at(vec2 point)
{
	vec3 aim = camera_ray(point);
	HitRecord end = trace_camera_ray(aim);
	return Reading(end, glow_at_camera(aim, end.path_time), solid_angle_at(point));
}

float only_if(bool applies, float value)
{
	return uintBitsToFloat(applies ? floatBitsToUint(value) : NAN_BITS);
}

float only_on(int hit, Reading ray, float value)
{
	return only_if(ray.end.hit == hit, value);
}

// In the plane, p_theta is the root of Carter's constant.
float emission_cosine(HitRecord end)
{
	Photon photon = end.photon;
	float Q = square(photon.p_theta) + square(view.camera.e_r.z) * (square(photon.ell) - square(hole.spin * photon.E));
	return min(disk_redshift(end.u, photon) * sqrt(max(Q, 0.)) * end.u, 1.);
}

float azimuth_of(vec3 place)
{
	return degrees(precise_atan2(place.y, place.x));
}

// clang-format off
float channel_hit(Reading ray)          { return ray.end.hit; }
float channel_impact(Reading ray)       { return length(vec2(ray.end.photon.ell, ray.end.photon.p_theta)) / (2 * abs(ray.end.photon.E)); }
float channel_redshift(Reading ray)     { return only_on(HIT_DISK, ray, disk_redshift(ray.end.u, ray.end.photon)); }
float channel_temperature(Reading ray)  { return only_on(HIT_DISK, ray, disk_temperature(ray.end.u)); }
float channel_radius(Reading ray)       { return only_on(HIT_DISK, ray, 0.5 / ray.end.u); }
float channel_order(Reading ray)        { return only_on(HIT_DISK, ray, ray.end.order); }
float channel_sky_theta(Reading ray)    { return only_on(HIT_SKY, ray, degrees(precise_atan2(length(ray.end.place.xy), ray.end.place.z))); }
float channel_sky_phi(Reading ray)      { return only_on(HIT_SKY, ray, azimuth_of(ray.end.place)); }
float channel_delay(Reading ray)        { return only_if(ray.end.hit == HIT_DISK && view.camera.u < hole.u_horizon, ray.end.delay); }
float channel_disk_phi(Reading ray)     { return only_on(HIT_DISK, ray, azimuth_of(ray.end.place)); }
float channel_disk_mu(Reading ray)      { return only_on(HIT_DISK, ray, emission_cosine(ray.end)); }
float channel_sky_redshift(Reading ray) { return only_on(HIT_SKY, ray, 1 / ray.end.photon.E); }
float channel_intensity(Reading ray)    { return intensity_of(ray.end, ray.glow, 0.); }
float channel_flux(Reading ray)         { return intensity_of(ray.end, ray.glow, gas.jansky_stops + stops_of(ray.solid_angle)); }
// clang-format on
