// A .cube table: a curve for each primary, then a cube.
#pragma once

#include "post.glsl"

BUFFER(LUT_BUFFER, readonly, float lut[]);
BUFFER(LUT_REST_BUFFER, readonly, float lut_rest[]);

// Where a colour falls among a table's entries: the one below it, and how far on.
vec3 locate(vec3 color, vec4 low, vec4 high, out ivec3 below)
{
	vec3 at = clamp((color - low.xyz) / (high.xyz - low.xyz), 0., 1.) * (low.w - 1);
	below = min(ivec3(at), int(low.w) - 2);
	return at - below;
}

vec3 through_curve(vec3 color)
{
	ivec3 below;
	vec3 part = locate(color, look.curve_low, look.curve_high, below);
	for (int primary = 0; primary < 3; primary++)
		color[primary] = mix(lut[3 * below[primary] + primary], lut[3 * below[primary] + 3 + primary], part[primary]);
	return color;
}

vec3 cube_entry(ivec3 at)
{
	int side = int(look.cube_low.w), index = 3 * (int(look.curve_low.w) + (at.b * side + at.g) * side + at.r);
	int beyond = index - 3 * LUT_FIRST_ENTRIES;
	if (beyond >= 0)
		return vec3(lut_rest[beyond], lut_rest[beyond + 1], lut_rest[beyond + 2]);
	return vec3(lut[index], lut[index + 1], lut[index + 2]);
}

// Tetrahedral: a walk across the cell along its axes, the farthest first. Greys then depend on grey entries alone.
vec3 through_cube(vec3 color)
{
	ivec3 below;
	vec3 part = locate(color, look.cube_low, look.cube_high, below);
	ivec3 beats_next = ivec3(part.r >= part.g, part.g >= part.b, part.b > part.r);
	ivec3 first = beats_next & 1 - beats_next.zxy, first_two = beats_next | 1 - beats_next.zxy;
	float most = max(part.r, max(part.g, part.b)), least = min(part.r, min(part.g, part.b));
	float middle = part.r + part.g + part.b - most - least;
	return (1 - most) * cube_entry(below) + (most - middle) * cube_entry(below + first) +
	       (middle - least) * cube_entry(below + first_two) + least * cube_entry(below + 1);
}
