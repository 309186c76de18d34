// What can be told of a ray's end without following it there.
#pragma once

#include "ray_geodesic.glsl"

bool is_lost(float u, float rise)
{
	return u > hole.u_lost && rise > 0;
}

// It is falling, and over the top of its barrier.
bool is_doomed(Ray ray, float u)
{
	bool is_falling = ray.term[1].w > 0 && u > ray.term[0].w;
	return is_falling && u > hole.u_empty && ray.radial_terms.x + u * (ray.radial_terms.y + u * ray.radial_terms.z) > 0;
}

// Beyond the disk, the spheres and every photon orbit, nothing stops or turns a ray that is on its way out.
float u_clear()
{
	const float BEYOND_ORBITS = 0.2;
	float u = hole.u_outer > 0 ? min(hole.u_outer, BEYOND_ORBITS) : BEYOND_ORBITS;
	return HAS(WITH_SPHERES) ? min(u, bvh.u_farthest) : u;
}

// It starts out there, and leaves or turns round before it comes any nearer: u'^2 would be negative.
bool stays_clear(Ray ray)
{
	float u = u_clear();
	float pull = ray.radial_terms.x + u * (ray.radial_terms.y * (2. / 3) + u * ray.radial_terms.z / 2);
	return ray.term[0].w < u && (ray.term[1].w < 0 || square(ray.mino * ray.photon.E) + u * u * pull < 0);
}

// It crosses the plane only while it is clear. Up to `cap`, u'' is at most -stiffness u, so u stays under a sine wave;
// and n_z is a sine wave, but for the `doubt` in its rate.
bool misses_disk(Ray ray)
{
	vec4 y = ray.term[0], slope = ray.term[1];
	float unbent = length(vec2(y.w, slope.w * inversesqrt(max(-ray.radial_terms.x, 1e-6))));
	float cap = unbent * (1 + 2.7 * unbent), stiffness = -ray.radial_terms.x - ray.radial_terms.y * cap;
	float rate = sqrt(max(stiffness, 1e-6)), height = length(vec2(y.w, slope.w / rate));
	float peak = precise_atan2(slope.w / rate, y.w), reach = acos(min(0.99 * u_clear() / height, 1.));
	float enters = (peak - reach) / rate, leaves = (peak + reach) / rate;

	float swing = sqrt(max(ray.polar_terms.x, 1e-6)), doubt = 0.003 + ray.polar_terms.y / square(swing);
	float first = precise_atan2(swing * abs(y.z), y.z < 0 ? slope.z : -slope.z) / swing;
	float next = first * (1 + doubt) < enters ? first + PI / swing : first;
	return stiffness > 0.1 && height < cap && doubt < 0.1 && next * (1 - doubt) > leaves;
}
