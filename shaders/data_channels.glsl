// The data channels of one ray: a function for each row of scene_channels.h.
#pragma once

#include "disk.glsl"
#include "ray_trace.glsl"

float only_if(bool applies, float value)
{
	return uintBitsToFloat(applies ? floatBitsToUint(value) : 0x7fc00000u); // a NaN that no compiler reasons away
}

float only_on(int hit, End end, float value)
{
	return only_if(end.hit == hit, value);
}

// clang-format off
float channel_hit(End end)         { return end.hit; }
float channel_impact(End end)      { return length(vec2(end.photon.ell, end.photon.p_theta)) / (2 * abs(end.photon.E)); }
float channel_redshift(End end)    { return only_on(HIT_DISK, end, disk_redshift(end.u, end.photon)); }
float channel_temperature(End end) { return only_on(HIT_DISK, end, disk_temperature(end.u)); }
float channel_radius(End end)      { return only_on(HIT_DISK, end, 0.5 / end.u); }
float channel_order(End end)       { return only_on(HIT_DISK, end, end.order); }
float channel_sky_theta(End end)   { return only_on(HIT_SKY, end, degrees(angle_of(end.place.z, length(end.place.xy)))); }
float channel_sky_phi(End end)     { return only_on(HIT_SKY, end, degrees(angle_of(end.place.x, end.place.y))); }
float channel_delay(End end)       { return only_if(end.hit == HIT_DISK && view.camera.u < hole.u_horizon, end.delay); }
// clang-format on
