// One sample of a pixel in a rough cell, from its ray's end in the pool to its place in the picture.
#pragma once

#include "lens_shade.glsl"

THREADS(LIST_THREADS);
BUFFER(POOL_BUFFER, readonly, uvec4 pool[]);
BUFFER(VEILS_BUFFER, readonly, vec4 veils[]);
BUFFER(RING_BUFFER, readonly, vec4 ring[]);

struct Sample {
	ivec2 in_cell, pixel;
	int slot, ring_slot; // the second is negative off the photon ring
	Photon arriving;
};

// By its count through the rough cells' pixels. False if there is none.
bool find_sample(int count, out Sample own)
{
	int index = count / CELL_PIXELS, within = count % CELL_PIXELS;
	if (index >= heads[LIST_ROUGH].count)
		return false;
	ivec2 in_cell = ivec2(within % CELL, within / CELL), pixel = corner_of(listed_cell(LIST_ROUGH, index)) + in_cell;
	own = Sample(in_cell, pixel, pool_start(index, args.sample_number) + within,
	             listed[RING_PLACES * band_cells + index] * CELL_PIXELS + within,
	             photon_at_camera(aim_at(pixel + sample_offset(args.sample_number))));
	return is_in_picture(pixel);
}

// The slots before and after it, across and down. At the cell's edge, the second within stands for the one beyond.
ivec4 neighbors_of(Sample own)
{
	ivec2 stride = ivec2(1, CELL), before = (2 - 3 * sign(own.in_cell)) * stride,
	      after = (3 * sign(CELL - 1 - own.in_cell) - 2) * stride;
	return own.slot + ivec4(before.x, after.x, before.y, after.y);
}

// How a place moves toward a neighbour in the same image, which w tells. Zero if there is none. A star's brightness
// hangs on this, so where it can it is the slope of a parabola through all three.
vec3 rate_from(vec4 own, vec4 before, vec4 after, int along)
{
	vec2 same = vec2(before.w == own.w, after.w == own.w);
	vec2 weights = along == 0          ? same.y * vec2(-0.5 * same.x, 1 + same.x)
	               : along == CELL - 1 ? same.x * vec2(-1 - same.y, 0.5 * same.y)
	                                   : vec2(-same.x, same.y) / max(same.x + same.y, 1.);
	return weights.x * (before.xyz - own.xyz) + weights.y * (after.xyz - own.xyz);
}

// An image too thin to have a neighbour one way is squeezed that way, so its footprint there is long.
Footprint footprint_from(Sample own, vec4 middle, vec4 around[4], vec3 normal, float long_way)
{
	Footprint seen = Footprint(middle.xyz, rate_from(middle, around[0], around[1], own.in_cell.x),
	                           rate_from(middle, around[2], around[3], own.in_cell.y));
	if (seen.dx == vec3(0))
		seen.dx = long_way * normalize(cross(normal, seen.dy == vec3(0) ? vec3(0.6, 0, 0.8) : seen.dy) + 1e-12);
	if (seen.dy == vec3(0))
		seen.dy = long_way * normalize(cross(normal, seen.dx) + 1e-12);
	return seen;
}

// Luminance as the eye will have it, which tops out, and back.
float pressed(float light)
{
	return light / (1 + moment.highlight_press * light);
}

float unpressed(float seen)
{
	return seen / max(1 - moment.highlight_press * seen, 1e-6);
}

// The colour is the true mean. But one blinding sample would leave an edge jagged however many there were, so w is the
// factor that brings it to the mean of what the eye would see of each. A finished picture is multiplied by that.
void add_sample(Sample own, Sight sight)
{
	if (HAS(WITH_VEIL) && veils[own.slot].w != 0) {
		ivec4 near = neighbors_of(own);
		vec4 around[4] = {veils[near.x], veils[near.y], veils[near.z], veils[near.w]};
		sight = through_disk(sight, footprint_from(own, veils[own.slot], around, vec3(0, 0, 1), 0.3), own.arriving);
	}
	vec3 radiance = min(sight.radiance + (own.ring_slot >= 0 ? ring[own.ring_slot].rgb : vec3(0)), BRIGHTEST);
	radiance = is_on_film(own.pixel + 0.5) ? radiance : vec3(0);
	vec4 mean = vec4(radiance, 1);
	if (args.sample_number > 0) {
		vec4 before = imageLoad(color, own.pixel);
		float share = 1. / (args.sample_number + 1);
		float seen = mix(pressed(before.a * luminance(before.rgb)), pressed(luminance(radiance)), share);
		mean.rgb = mix(before.rgb, radiance, share);
		mean.a = moment.highlight_press * seen < 0.999
		             ? min((unpressed(seen) + TINY) / (luminance(mean.rgb) + TINY), 1.)
		             : 1.;
	} else {
		store_motion(own.pixel, sight);
	}
	imageStore(color, own.pixel, mean);
}
