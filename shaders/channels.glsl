// The data channels of one ray.
#pragma once

#include "disk.glsl"
#include "trace.glsl"

float only(bool applies, float value)
{
	return uintBitsToFloat(applies ? floatBitsToUint(value) : 0x7fc00000u); // a NaN that no compiler reasons away
}

float channel_value(int channel, vec3 aim, End end)
{
	Photon arriving = photon_from(view.camera, aim);
	bool disk = end.hit == HIT_DISK, sky = end.hit == HIT_SKY;
	switch (channel) {
	case CHANNEL_IMPACT:
		return length(vec2(arriving.ell, arriving.p_theta)) / (2 * abs(arriving.E));
	case CHANNEL_REDSHIFT:
		return only(disk, disk_redshift(end.u, arriving));
	case CHANNEL_TEMPERATURE:
		return only(disk, disk_temperature(end.u));
	case CHANNEL_RADIUS:
		return only(disk, 0.5 / end.u);
	case CHANNEL_ORDER:
		return only(disk, end.order);
	case CHANNEL_SKY_THETA:
		return only(sky, degrees(angle_of(end.place.z, length(end.place.xy))));
	case CHANNEL_SKY_PHI:
		return only(sky, degrees(angle_of(end.place.x, end.place.y)));
	case CHANNEL_DELAY:
		return only(disk, end.delay);
	default:
		return end.hit;
	}
}
