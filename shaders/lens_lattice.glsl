// What the lattice's passes share. They work on a band of the picture. A node holds a ray's place (the sky's
// direction, or x, y and delay on the disk) and its signature.
#pragma once

#include "lens_lattice.h"
#include "ray_trace.glsl"

ARRAY(NODES_ARRAY, nodes);
BUFFER(LISTS_BUFFER, restrict, ListHead heads[LIST_COUNT]; int listed[]);

// A smooth cell has a thread for each column, or on a GPU a few: its memory is in
// tiles, and one row alone would fill only half of each.
const int ROWS_AT_ONCE = ON_SOFTWARE != 0 ? 1 : 4, SMOOTH_CELL_THREADS = CELL * ROWS_AT_ONCE;

int band_cells = args.cells_across * args.cells_down;

// Where in its pixel a sample falls: a rotated grid for four, else the plastic number's sequence from the centre.
vec2 sample_offset(int number)
{
	if (view.samples == 4)
		return (vec2(0x3021 >> 4 * number & 3, 0x1230 >> 4 * number & 3) + 0.5) / 4;
	return vec2(uvec2(0xc13fa9a9u, 0x91e10da5u) * uint(number) + 0x80000000u >> 8) / (1 << 24);
}

vec3 place_of(End end)
{
	return end.hit == HIT_DISK ? vec3(end.place.xy, end.delay) : end.hit == HIT_SKY ? end.place : vec3(0);
}

int hit_in(int signature)
{
	return signature & 3;
}

int crossings_in(int signature)
{
	int route = signature / 4 % WOUND;
	return route % PASSED_BEHIND + route % PASSED_WITHIN / PASSED_BEHIND + route % PASSED_THROUGH / PASSED_WITHIN +
	       route / PASSED_THROUGH;
}

bool is_photon_ring(int signature)
{
	int hit = hit_in(signature);
	return (hit == HIT_DISK && crossings_in(signature) >= 2) || (hit == HIT_SKY && signature / 4 >= WOUND);
}

// Returns the place of the first of the new entries.
int lengthen_list(int list, int count)
{
	int threads = list == LIST_ROUGH || list == LIST_CROWDED ? CELL_PIXELS : list < LIST_SKY ? 1 : SMOOTH_CELL_THREADS;
	int start = atomicAdd(heads[list].count, count);
	atomicMax(heads[list].groups_x, ((start + count) * threads - 1) / LIST_THREADS + 1);
	return start;
}

// A list's entry is x, and y from bit 16.
ivec2 listed_cell(int list, int index)
{
	int entry = listed[list * band_cells + index];
	return ivec2(entry & 0xffff, entry >> 16);
}

int listed_pixel_at(int list, int index)
{
	int start = PIXEL_LISTS * band_cells, end = start + CELL_PIXELS * band_cells;
	return list == LIST_CROSSED ? end + index : list == LIST_POLISHED ? end - 1 - index : start + index;
}

int rough_place_of(ivec2 cell)
{
	return ROUGH_PLACES * band_cells + cell.y * args.cells_across + cell.x;
}

ivec2 corner_of(ivec2 cell)
{
	return CELL * cell + ivec2(0, args.band_top);
}

// Of a pixel, by its count through a list's cells.
ivec2 in_cell(int count)
{
	return ivec2(uvec2(count, uint(count) / CELL) % CELL);
}

ivec2 rough_pixel(int count)
{
	return corner_of(listed_cell(LIST_ROUGH, count / CELL_PIXELS)) + in_cell(count);
}

bool is_in_picture(ivec2 pixel)
{
	return !outside(pixel, ivec2(view.width, view.height));
}

// The nodes of the veils lie below all the others.
ivec2 veil_of(ivec2 cell)
{
	return cell + ivec2(0, args.cells_down + 1);
}

int node_index(ivec2 node)
{
	return node.y * (2 * args.cells_across + 1) + node.x;
}

vec4 node_of(ivec2 cell, int x, int y)
{
	return ENTRY(nodes, node_index(2 * cell + ivec2(x, y)));
}

// The weights of three nodes at 0, 1/2 and 1, and their rates of change for each pixel.
vec3 quadratic(float t)
{
	return vec3((1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1));
}

vec3 quadratic_rate(float t)
{
	return vec3(4 * t - 3, 4 - 8 * t, 4 * t - 1) / CELL;
}

// A cell's places down the line x pixels from its left, and their rates across it. They are held as differences
// from the middle node, which keeps the digits that tell pixels apart.
struct Column {
	vec3 middle;
	mat3 places, rates;
};

Column column_of(ivec2 cell, float x)
{
	Column column;
	column.middle = node_of(cell, 1, 1).xyz;
	for (int y = 0; y < 3; y++) {
		mat3 row = mat3(node_of(cell, 0, y).xyz - column.middle, node_of(cell, 1, y).xyz - column.middle,
		                node_of(cell, 2, y).xyz - column.middle);
		column.places[y] = row * quadratic(x / CELL);
		column.rates[y] = row * quadratic_rate(x / CELL);
	}
	return column;
}

struct Footprint {
	vec3 place, dx, dy;
};

Footprint interpolate(Column column, float y)
{
	vec3 weights = quadratic(y / CELL);
	return Footprint(column.middle + column.places * weights, column.rates * weights,
	                 column.places * quadratic_rate(y / CELL));
}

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
uvec4 pooled(End end)
{
	uvec3 place = floatBitsToUint(place_of(end));
	if (HAS(WITH_SPHERES) && end.hit == HIT_SPHERE)
		place = uvec3(floatBitsToUint(folded(end.contact.normal)), packSnorm2x16(folded(end.contact.heading)));
	return uvec4(place, signature_of(end));
}

vec3 normal_in(uvec4 end)
{
	return unfolded(uintBitsToFloat(end.xy));
}
