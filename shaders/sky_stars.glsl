// Point stars. A lens changes a star's position and brightness but leaves it a point, so stars cannot go in a texture.
// Each star under a pixel's footprint is instead mapped back to the picture and filtered there, after Bruneton (2020).
// Directions are in the sky's frame. sky_lighting.h describes the tree that is searched.
#pragma once

#include "scene_camera.glsl"
#include "sky_lighting.h"

TEXTURE(STAR_NODES_TEXTURE, star_nodes);
TEXTURE(STAR_CELLS_TEXTURE, star_cells);

const float MAX_MAGNIFICATION = 60;   // on a caustic, where a real star's finite size sets the limit
const float STAR_FILTER_RADIUS = 1.5; // in pixels
const float MAX_STAR_FOOTPRINT = 0.1; // in radians; a wider footprint is clamped, since its stars are noise anyway

// A search for the stars near one ray, where the lens is taken to be linear.
struct StarSearch {
	vec3 direction;
	vec3 to_x, to_y;    // the rows of the inverse Jacobian, which turns an offset on the sky into pixels
	vec2 off_center;    // the ray's offset from its pixel's centre, in pixels
	float reach;        // the half width of the square that is searched, in pixels
	float merge_radius; // a node of a smaller angular radius counts as one star
	float gain;         // turns flux into radiance
	int visits_left;    // once it is spent, no node is opened, and each counts as one star
	bool found;         // whether any star, or any node that was not opened, overlaps the square
};

// dx and dy are the ray differentials.
StarSearch begin_star_search(vec3 direction, vec3 dx, vec3 dy, vec2 off_center, float reach, int visits)
{
	float area = dot(cross(dx, dy), direction); // the pixel's signed solid angle on the sky
	area = abs(area) > 1e-22 ? area : 1e-22;
	float major = sqrt(max(length2(dx), length2(dy))), minor = abs(area) / major;
	// Radiance is flux over area, which includes the magnification. A smooth maximum keeps the area above min_area.
	float min_area = square(view.pixel_angle) / MAX_MAGNIFICATION;
	float excess = square(min(min_area / abs(area), 1e6));
	float gain = 1 / (abs(area) * sqrt(sqrt(1 + square(excess)))); // 1 / (area^4 + min_area^4)^(1/4)
	return StarSearch(direction, cross(dy, direction) / area, cross(direction, dx) / area, off_center, reach,
	                  0.6 * max(minor, major / 8), gain, visits, false);
}

// Returns where a direction appears in the picture, in pixels from the centre of the search's pixel.
vec2 star_offset_pixels(vec3 direction, StarSearch search)
{
	vec3 offset = direction - search.direction;
	return vec2(dot(offset, search.to_x), dot(offset, search.to_y)) + search.off_center;
}

// The quadratic B-spline. It is nearly round, and its weights sum to 1 wherever the star falls.
float star_filter(vec2 pixels)
{
	vec2 tail = max(1.5 - abs(pixels), 0.), core = max(0.5 - abs(pixels), 0.);
	vec2 weights = 0.5 * tail * tail - 1.5 * core * core;
	return weights.x * weights.y;
}

vec4 fetch_star_texel(sampler2D table, int index)
{
	return texelFetch(table, ivec2(uint(index) % STAR_ROW, uint(index) / STAR_ROW), 0);
}

StarNode fetch_star_node(int index)
{
	return StarNode(fetch_star_texel(star_nodes, 2 * index), fetch_star_texel(star_nodes, 2 * index + 1));
}

// Returns the filtered flux of the subtree at `index`, which is -1 for an empty cell. The traversal is stackless.
vec3 search_star_subtree(int index, inout StarSearch search)
{
	vec2 pixels_per_radian = vec2(length(search.to_x), length(search.to_y));
	vec3 flux = vec3(0);
	int end = index < 0 ? index : MAX_STAR_NODES; // until the root has been read
	while (index < end) {
		StarNode node = fetch_star_node(index);
		vec2 pixels = star_offset_pixels(node.bounds.xyz, search);
		bool overlaps = all(lessThan(abs(pixels), search.reach + node.bounds.w * pixels_per_radian));
		bool descends = overlaps && node.bounds.w > search.merge_radius && search.visits_left > 0;
		if (overlaps && !descends) {
			flux += node.flux.rgb * star_filter(pixels);
			search.found = true;
		}
		int skip = int(node.flux.w);
		end = end == MAX_STAR_NODES ? skip : end;
		index = descends ? index + 1 : skip;
		search.visits_left--;
		SOFTWARE_BREAK_IF(index >= end);
	}
	return flux;
}

// Searches the ray's cube face on one axis. It starts from the finest grid in which `angle` spans at most 2 x 2 cells.
vec3 search_star_face(int axis, float angle, inout StarSearch search)
{
	vec3 local = search.direction; // with that axis as z
	if (axis < 2)
		local = axis == 0 ? local.yzx : local.zxy;
	int face = 2 * axis + int(local.z < 0); // in the order +x, -x, +y, -y, +z, -z
	vec2 center = local.xy / abs(local.z);
	vec2 half_width = 1.1 * angle * sqrt(1 + center * center) / max(abs(local.z) - angle, 0.2);
	int level = clamp(int(-log2(max(half_width.x, half_width.y))), 0, light.star_levels - 1);
	int side = 1 << level;
	ivec2 first = ivec2(max((center - half_width + 1) * 0.5 * side, 0.));
	ivec2 last = min(ivec2(floor((center + half_width + 1) * 0.5 * side)), side - 1);
	ivec2 count = max(last - first + 1, 0);
	vec3 flux = vec3(0);
	for (int i = 0; i < count.x * count.y; i++) {
		ivec2 cell = first + (count.x == 1 ? ivec2(0, i) : ivec2(i & 1, i >> 1));
		flux +=
		    search_star_subtree(int(fetch_star_texel(star_cells, star_cell(level, face, cell.x, cell.y)).r), search);
		SOFTWARE_BREAK_IF(i + 1 == count.x * count.y);
	}
	return flux;
}

// Returns the angular radius on the sky that bounds the search's square.
float star_search_angle(StarSearch search, vec3 dx, vec3 dy)
{
	float pixels = search.reach + max(abs(search.off_center.x), abs(search.off_center.y));
	return pixels * sqrt(max(length2(dx + dy), length2(dx - dy)));
}

// Returns the filtered flux of the stars on every cube face within `angle` of the ray.
vec3 gather_star_flux(float angle, inout StarSearch search)
{
	vec3 size = abs(search.direction), flux = vec3(0);
	// An axis gets a bit if its component is the largest, or nearly so.
	int axes = int(dot(step(max(size.x, max(size.y, size.z)) - 1.5 * angle, size), vec3(1, 2, 4)));
	while (axes != 0) {
		flux += search_star_face(findLSB(axes), angle, search);
		axes &= axes - 1;
		SOFTWARE_BREAK_IF(axes == 0);
	}
	return flux;
}

// Returns how many nodes a search may visit. Where the lens demagnifies the sky, stars are many and faint, so it gets
// fewer, down to a floor that is lower for small pixels. `footprint` is the pixel's size on the sky, in radians.
int star_visit_budget(float footprint)
{
	const float MAX_VISITS = 400;
	float min_visits = clamp(7e4 * view.pixel_angle, 24., 96.);
	return int(clamp(MAX_VISITS * square(view.pixel_angle / footprint), min_visits, MAX_VISITS));
}

// Returns the stars' radiance in one pixel.
vec3 filter_stars(vec3 direction, vec3 dx, vec3 dy, vec2 off_center)
{
	dx *= min(MAX_STAR_FOOTPRINT * inversesqrt(length2(dx) + TINY), 1.);
	dy *= min(MAX_STAR_FOOTPRINT * inversesqrt(length2(dy) + TINY), 1.);
	int visits = star_visit_budget(sqrt(max(length2(dx), length2(dy))));
	StarSearch search = begin_star_search(direction, dx, dy, off_center, STAR_FILTER_RADIUS, visits);
	return gather_star_flux(star_search_angle(search, dx, dy), search) * search.gain;
}

// A quick and conservative test for stars within `reach` pixels.
bool may_find_stars(vec3 direction, vec3 dx, vec3 dy, float reach)
{
	const int VISITS = 24;
	const float MAX_ANGLE = 0.2; // in radians; a wider search is not worth making
	StarSearch search = begin_star_search(direction, dx, dy, vec2(0), reach, VISITS);
	float angle = star_search_angle(search, dx, dy);
	if (angle < MAX_ANGLE)
		gather_star_flux(angle, search);
	return angle >= MAX_ANGLE || search.found;
}
