// Stars are points, so they are in no texture. A lens changes only a star's place and its brightness: each one under
// a pixel's footprint is taken back to the picture and filtered there (Bruneton 2020).
#pragma once

#include "scene_camera.glsl"
#include "sky_lighting.h"

TEXTURE(STAR_NODES_TEXTURE, star_nodes);
TEXTURE(STAR_CELLS_TEXTURE, star_cells);

const float MOST_MAGNIFIED = 60; // on a caustic, where a star's small disc would set the limit
const float FILTER_REACH = 1.5;  // pixels

// How the picture lies on the sky about one ray.
struct StarSearch {
	vec3 direction;
	vec3 to_x, to_y; // from an offset on the sky to one in pixels
	vec2 off_center; // of the ray in its pixel
	float finest;    // a group of stars smaller than this is as good as one
	int visits;      // that are left; after them, groups are taken whole
};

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

vec3 flux_under(int node, inout StarSearch search)
{
	vec2 stretch = vec2(length(search.to_x), length(search.to_y));
	vec3 flux = vec3(0);
	for (int end = node < 0 ? node : MAX_STAR_NODES; node < end; search.visits--) {
		StarNode stars =
		    StarNode(texelFetch(star_nodes, in_rows(2 * node), 0), texelFetch(star_nodes, in_rows(2 * node + 1), 0));
		vec3 offset = stars.place.xyz - search.direction;
		vec2 pixels = vec2(dot(offset, search.to_x), dot(offset, search.to_y)) + search.off_center;
		bool near = all(lessThan(abs(pixels), FILTER_REACH + stars.place.w * stretch));
		bool opened = near && stars.place.w > search.finest && search.visits > 0;
		flux += opened ? vec3(0) : stars.flux.rgb * star_filter(pixels);
		end = end == MAX_STAR_NODES ? int(stars.flux.w) : end;
		node = opened ? node + 1 : int(stars.flux.w);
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
	}
	return flux;
}

// Where the lens shrinks the sky, stars are many and faint, and the search is cut short: the sooner, the smaller a
// pixel.
int visits_for(float footprint)
{
	return int(clamp(400 * square(view.pixel / footprint), clamp(7e4 * view.pixel, 24., 96.), 400.));
}

// dx and dy are how far the direction moves from this pixel to the next.
vec3 stars(vec3 direction, vec3 dx, vec3 dy, vec2 off_center)
{
	const float WIDEST = 0.1; // a footprint beyond this is noise in any case, and is drawn in
	dx *= min(WIDEST * inversesqrt(length2(dx) + TINY), 1.), dy *= min(WIDEST * inversesqrt(length2(dy) + TINY), 1.);
	float area = dot(cross(dx, dy), direction), longer = sqrt(max(length2(dx), length2(dy)));
	area = abs(area) > 1e-22 ? area : 1e-22;
	StarSearch search = StarSearch(direction, cross(dy, direction) / area, cross(direction, dx) / area, off_center,
	                               0.6 * max(abs(area) / longer, longer / 8), visits_for(longer));
	float reach =
	    (FILTER_REACH + max(abs(off_center.x), abs(off_center.y))) * sqrt(max(length2(dx + dy), length2(dx - dy)));

	vec3 size = abs(direction), flux = vec3(0);
	int faces = int(dot(step(max(size.x, max(size.y, size.z)) - 1.5 * reach, size), vec3(1, 2, 4)));
	for (; faces != 0; faces &= faces - 1)
		flux += flux_on_face(findLSB(faces), reach, search);
	// Flux over the footprint's solid angle holds the magnification.
	float least_area = square(view.pixel) / MOST_MAGNIFIED, crowding = square(min(least_area / abs(area), 1e6));
	return flux / (abs(area) * sqrt(sqrt(1 + square(crowding))));
}
