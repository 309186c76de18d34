// How far along a ray one panel of the quadrature may reach: about two widths of each Gaussian, and more in its wings.
#pragma once

#include "gas.glsl"

const float LENS_SCALE = 0.22; // of r: the redshift and the path change over that, however wide the gas

float in_wings(float widths)
{
	return max(0.6 * (widths - 3), 0.9 * widths - 10);
}

// For gas of this width, whose middle is so far off.
float room_at(float gap, float width, float r)
{
	return max(gas.stride * min(width, LENS_SCALE * r), width * in_wings(gap / width));
}

// The inverse of the time in which the ray goes that far. It is exact for one that is radial, and at a line's nearest.
float pace_for(Ray ray, float room, float speed)
{
	return length(vec2(speed / room - ray.term[1].w / ray.term[0].w, 1));
}

float ray_speed(Ray ray)
{
	float r = 1 / ray.term[0].w, growth = ray.term[1].w * r;
	return r * sqrt(growth * growth + ray.mino * ray.mino * (square(ray.photon.ell) + square(ray.photon.p_theta)));
}

float flow_pace(Ray ray)
{
	float r = 1 / ray.term[0].w, room = max(gas.stride, in_wings(gas.flatness * abs(ray.term[0].z)));
	vec2 rise = gas.flatness / room * abs(vec2(ray.term[1].z, ray.term[2].z));
	return length(vec2(pace_for(ray, room_at(r, gas.flow_radius, r), ray_speed(ray)), rise.x + sqrt(rise.y)));
}

// The spot may come to meet the ray.
float spot_pace(Ray ray, float gap)
{
	float u = ray.term[0].w, speed = ray_speed(ray), turning = 0;
	if (HAS(WITH_HOLE))
		turning = abs(psi_rate(ray, u)) + abs(gas.spot_omega * ray.mino * ray.photon.E) / (u * u * delta_u2(u));
	return pace_for(ray, room_at(gap, gas.spot_size, 1 / u) / (1 + gas.spot_radius * turning / (speed + TINY)), speed);
}

// On its way out, past any turning back and all that could add a millionth.
bool has_left_gas(Ray ray, float nearest)
{
	float reach = max(HAS(WITH_FLOW) ? length(vec2(nearest, 2.4 * (4.8 - gas.stride) * gas.flow_radius)) : 0.,
	                  HAS(WITH_SPOT) ? max(nearest, gas.spot_radius) + 7 * gas.spot_size : 0.);
	return ray.term[1].w < 0 && ray.term[0].w * max(reach, 4.) < 1;
}
