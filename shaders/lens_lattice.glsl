// The lattice over a band of the picture, and interpolation in it. A node holds a ray's place (the sky's direction, or
// x, y and delay on the disk) and its signature.
#pragma once

#include "lens_lists.glsl"
#include "ray_trace.glsl"

ARRAY(NODES_ARRAY, nodes);

// Where in its pixel a sample falls: a rotated grid for four, else the plastic number's sequence from the centre.
vec2 sample_offset(int number)
{
	if (view.samples == 4)
		return (vec2(0x3021 >> 4 * number & 3, 0x1230 >> 4 * number & 3) + 0.5) / 4;
	return vec2(uvec2(0xc13fa9a9u, 0x91e10da5u) * uint(number) + 0x80000000u >> 8) / (1 << 24);
}

vec3 place_of(HitRecord end)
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
