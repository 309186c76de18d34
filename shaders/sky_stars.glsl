// Stars are points, so they are in no texture. A lens changes only a star's place and its brightness: each one under
// a pixel's footprint is taken back to the picture and filtered there (Bruneton 2020).
#pragma once

#include "scene_camera.glsl"
#include "sky_lighting.h"

TEXTURE(STAR_NODES_TEXTURE, star_nodes);
TEXTURE(STAR_CELLS_TEXTURE, star_cells);

const float MOST_MAGNIFIED = 60; // on a caustic, where a star's small disc would set the limit
const float FILTER_REACH = 1.5;  // pixels

const float WIDEST_FOOTPRINT = 0.1; // beyond this it is noise in any case, and is drawn in

// How the picture lies on the sky about one ray.
struct StarSearch {
	vec3 direction;
	vec3 to_x, to_y; // from an offset on the sky to one in pixels
	vec2 off_center; // of the ray in its pixel
	float reach;     // in pixels, each way
	float finest;    // a group of stars smaller than this is as good as one
	float gain;      // from flux to radiance
	int visits;      // that are left; after them, groups are taken whole
};

// dx and dy are how far the direction moves from this pixel to the next.
StarSearch search_about(vec3 direction, vec3 dx, vec3 dy, vec2 off_center, float reach, int visits)
{
	float area = dot(cross(dx, dy), direction), longer = sqrt(max(length2(dx), length2(dy)));
	area = abs(area) > 1e-22 ? area : 1e-22;
	// Flux over the footprint's solid angle holds the magnification.
	float least_area = square(view.pixel) / MOST_MAGNIFIED, crowding = square(min(least_area / abs(area), 1e6));
	return StarSearch(direction, cross(dy, direction) / area, cross(direction, dx) / area, off_center, reach,
	                  0.6 * max(abs(area) / longer, longer / 8), 1 / (abs(area) * sqrt(sqrt(1 + square(crowding)))),
	                  visits);
}

vec2 pixels_to(vec3 place, StarSearch search)
{
	vec3 offset = place - search.direction;
	return vec2(dot(offset, search.to_x), dot(offset, search.to_y)) + search.off_center;
}

// The quadratic B-spline: nearly round, and its weights sum to 1 wherever the star falls.
float star_filter(vec2 pixels)
{
	vec2 away = abs(pixels), tail = max(1.5 - away, 0.), core = max(0.5 - away, 0.);
	vec2 weights = 0.5 * tail * tail - 1.5 * core * core;
	return weights.x * weights.y;
}

ivec2 in_rows(int index)
{
	return ivec2(uint(index) % STAR_ROW, uint(index) / STAR_ROW);
}

StarNode star_node(int node)
{
	return StarNode(texelFetch(star_nodes, in_rows(2 * node), 0), texelFetch(star_nodes, in_rows(2 * node + 1), 0));
}

// Is told of each star or group within reach. A shader may have its own.
#ifndef ON_STAR
#define ON_STAR(node)
#endif

vec3 flux_under(int node, inout StarSearch search)
{
	vec2 stretch = vec2(length(search.to_x), length(search.to_y));
	vec3 flux = vec3(0);
	for (int end = node < 0 ? node : MAX_STAR_NODES; node < end;) {
		StarNode stars = star_node(node);
		vec2 pixels = pixels_to(stars.place.xyz, search);
		bool near = all(lessThan(abs(pixels), search.reach + stars.place.w * stretch));
		bool opened = near && stars.place.w > search.finest && search.visits > 0;
		if (near && !opened) {
			flux += stars.flux.rgb * star_filter(pixels);
			ON_STAR(node);
		}
		end = end == MAX_STAR_NODES ? int(stars.flux.w) : end;
		node = opened ? node + 1 : int(stars.flux.w);
		search.visits--;
		LAST_ROUND_IF(node >= end);
	}
	return flux;
}

// Starts from the finest level at which the footprint lies within two cells each way.
vec3 flux_on_face(int axis, float reach, inout StarSearch search)
{
	vec3 turned = axis == 0 ? search.direction.yzx : axis == 1 ? search.direction.zxy : search.direction;
	vec2 middle = turned.xy / abs(turned.z),
	     half_width = 1.1 * reach * sqrt(1 + middle * middle) / max(abs(turned.z) - reach, 0.2);
	int level = clamp(int(-log2(max(half_width.x, half_width.y))), 0, light.star_levels - 1), side = 1 << level;
	ivec2 low = ivec2(max((middle - half_width + 1) * 0.5 * side, 0.));
	ivec2 high = min(ivec2(floor((middle + half_width + 1) * 0.5 * side)), side - 1), span = max(high - low + 1, 0);
	vec3 flux = vec3(0);
	for (int index = 0; index < span.x * span.y; index++) {
		ivec2 cell = low + (span.x == 1 ? ivec2(0, index) : ivec2(index & 1, index >> 1));
		int node =
		    int(texelFetch(star_cells, in_rows(star_cell(level, 2 * axis + int(turned.z < 0), cell.x, cell.y)), 0).r);
		flux += flux_under(node, search);
		LAST_ROUND_IF(index + 1 == span.x * span.y);
	}
	return flux;
}

// Where the lens shrinks the sky, stars are many and faint, and the search is cut short: the sooner, the smaller a
// pixel.
int visits_for(float footprint)
{
	return int(clamp(400 * square(view.pixel / footprint), clamp(7e4 * view.pixel, 24., 96.), 400.));
}

float angle_reached(StarSearch search, vec3 dx, vec3 dy)
{
	return (search.reach + max(abs(search.off_center.x), abs(search.off_center.y))) *
	       sqrt(max(length2(dx + dy), length2(dx - dy)));
}

vec3 flux_within(float angle, inout StarSearch search)
{
	vec3 size = abs(search.direction), flux = vec3(0);
	int faces = int(dot(step(max(size.x, max(size.y, size.z)) - 1.5 * angle, size), vec3(1, 2, 4)));
	for (; faces != 0; faces &= faces - 1) {
		flux += flux_on_face(findLSB(faces), angle, search);
		LAST_ROUND_IF((faces & faces - 1) == 0);
	}
	return flux;
}

vec3 stars(vec3 direction, vec3 dx, vec3 dy, vec2 off_center)
{
	dx *= min(WIDEST_FOOTPRINT * inversesqrt(length2(dx) + TINY), 1.);
	dy *= min(WIDEST_FOOTPRINT * inversesqrt(length2(dy) + TINY), 1.);
	StarSearch search =
	    search_about(direction, dx, dy, off_center, FILTER_REACH, visits_for(sqrt(max(length2(dx), length2(dy)))));
	return flux_within(angle_reached(search, dx, dy), search) * search.gain;
}
