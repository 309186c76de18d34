// The pool holds the end of the middle ray of each pixel in the rough cells. A pixel's slot is its count through them.
#pragma once

#include "lens_packing.glsl"

THREADS(LIST_THREADS);
BUFFER(POOL_BUFFER, restrict readonly, uvec4 pool[]);
BUFFER(VEILS_BUFFER, restrict readonly, vec4 veils[]);

bool is_shown(int slot)
{
	return slot < heads[LIST_ROUGH].count * CELL_PIXELS && is_in_picture(rough_pixel(slot));
}

// Negative where there is none: then it is the complement of the smooth cell's signature, or of none.
int slot_at(ivec2 pixel)
{
	const int NO_SIGNATURE = 1 << 30;
	ivec2 in_band = pixel - ivec2(0, args.band_top), cell = in_band / CELL, within = in_band % CELL;
	if (min(in_band.x, in_band.y) < 0 || cell.y >= args.cells_down || !is_in_picture(pixel))
		return ~NO_SIGNATURE;
	int place = listed[rough_place_of(cell)];
	return place < 0 ? place : place * CELL_PIXELS + within.y * CELL + within.x;
}

int signature_at(int slot)
{
	if (slot < 0)
		return ~slot;
	return int(pool[slot].w);
}

// In the ring's buffer, or negative if the cell has none.
int ring_slot_of(int slot)
{
	return listed[RING_PLACES * band_cells + slot / CELL_PIXELS] * CELL_PIXELS + slot % CELL_PIXELS;
}

// The sky is one, however a ray came to it; the disk is one whether or not it is veiled.
int image_in(int signature)
{
	return hit_in(signature) == HIT_SKY ? HIT_SKY : hit_in(signature) + 4 * crossings_in(signature);
}

// A place, and in w its image. A sphere's packed bits are no place, and might be NaN.
vec4 spot_of(uvec4 end)
{
	bool on_sphere = HAS(WITH_SPHERES) && hit_in(int(end.w)) == HIT_SPHERE;
	return vec4(uintBitsToFloat(on_sphere ? uvec3(0) : end.xyz), image_in(int(end.w)));
}

vec4 spot_at(int slot, const bool on_veil)
{
	if (on_veil)
		return veils[slot];
	return spot_of(pool[slot]);
}

// How a place moves toward a neighbour in the same image. Zero if there is none. A star's brightness hangs on this, so
// where it can it is the slope of a parabola through all three. At the cell's edge, the second within stands for the
// one beyond.
vec3 rate_at(int slot, int along, int stride, const bool on_veil)
{
	vec4 own = spot_at(slot, on_veil), before = spot_at(slot + stride * (along == 0 ? 2 : -1), on_veil),
	     after = spot_at(slot + stride * (along == CELL - 1 ? -2 : 1), on_veil);
	vec2 same = vec2(before.w == own.w, after.w == own.w);
	vec2 weights = along == 0          ? same.y * vec2(-0.5 * same.x, 1 + same.x)
	               : along == CELL - 1 ? same.x * vec2(-1 - same.y, 0.5 * same.y)
	                                   : vec2(-same.x, same.y) / max(same.x + same.y, 1.);
	return weights.x * (before.xyz - own.xyz) + weights.y * (after.xyz - own.xyz);
}

// Spheres may hide every neighbour, but they do not stop the lattice's rays.
vec3 rate_of_nodes(int slot, ivec2 way, float image, const bool on_veil)
{
	ivec2 cell = listed_cell(LIST_ROUGH, slot / CELL_PIXELS), first = in_cell(slot) / NODE_SPACING;
	cell = on_veil ? veil_of(cell) : cell;
	vec4 before = node_of(cell, first.x, first.y), after = node_of(cell, first.x + way.x, first.y + way.y);
	bool same =
	    before.w == after.w && (on_veil ? (int(before.w) / 4 & PASSED_THROUGH) != 0 : image_in(int(before.w)) == image);
	return same ? (after.xyz - before.xyz) / NODE_SPACING : vec3(0);
}

// Of a ray that passed at or near a slot's. An image too thin to have a neighbour one way is squeezed that way, so its
// footprint there is long.
Footprint footprint_near(int slot, vec4 spot, const bool on_veil)
{
	const float LONG_WAY = 0.3;
	ivec2 within = in_cell(slot);
	Footprint seen = Footprint(spot.xyz, rate_at(slot, within.x, 1, on_veil), rate_at(slot, within.y, CELL, on_veil));
	if (spot_at(slot, on_veil).w != spot.w)
		seen.dx = seen.dy = vec3(0);
	if (HAS(WITH_SPHERES) && seen.dx == vec3(0))
		seen.dx = rate_of_nodes(slot, ivec2(1, 0), spot.w, on_veil);
	if (HAS(WITH_SPHERES) && seen.dy == vec3(0))
		seen.dy = rate_of_nodes(slot, ivec2(0, 1), spot.w, on_veil);
	vec3 normal = spot.w == HIT_SKY ? spot.xyz : vec3(0, 0, 1);
	if (seen.dx == vec3(0))
		seen.dx = LONG_WAY * normalize(cross(normal, seen.dy == vec3(0) ? vec3(0.6, 0, 0.8) : seen.dy) + 1e-12);
	if (seen.dy == vec3(0))
		seen.dy = LONG_WAY * normalize(cross(normal, seen.dx) + 1e-12);
	return seen;
}
