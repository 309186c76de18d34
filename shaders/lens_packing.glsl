// The end of a ray in 16 bytes.
#pragma once

#include "lens_lattice.glsl"

// A unit vector as two numbers, by folding an octahedron flat.
vec2 folded(vec3 v)
{
	v /= abs(v.x) + abs(v.y) + abs(v.z);
	return v.z >= 0 ? v.xy : (1 - abs(v.yx)) * (2 * step(0., v.xy) - 1);
}

vec3 unfolded(vec2 xy)
{
	float z = 1 - abs(xy.x) - abs(xy.y);
	return normalize(vec3(xy + min(z, 0.) * (2 * step(0., xy) - 1), z));
}

// A ray's place and signature. On a sphere, the place is the normal and the heading.
uvec4 pooled(HitRecord end)
{
	uvec3 place = floatBitsToUint(place_of(end));
	if (HAS(WITH_SPHERES) && end.hit == HIT_SPHERE)
		place = uvec3(floatBitsToUint(folded(end.sphere_hit.normal)), packSnorm2x16(folded(end.sphere_hit.heading)));
	return uvec4(place, path_signature(end));
}

vec3 normal_in(uvec4 end)
{
	return unfolded(uintBitsToFloat(end.xy));
}
