// Most pixels have no star, so a thread searches for a whole cell, and draws the few that it finds. It passes on a
// cell that has many, or in which the lens is far from linear.
#define ARGS LatticeArgs

const int FOUND_ROOM = 16;
int found[FOUND_ROOM], found_count = 0;
#define ON_STAR(node) found[found_count++ % FOUND_ROOM] = node

#include "lens_stars.glsl"

// A GPU waits for its slowest thread, so there a thread gives up sooner.
const int MOST_FOUND = ON_SOFTWARE != 0 ? FOUND_ROOM : 6, MOST_VISITS = ON_SOFTWARE != 0 ? 100 : 40;
const float MOST_BEND = 1.2;  // pixels, by which a corner is not where a linear lens would have it
const float MOST_ANGLE = 0.2; // of a search

Footprint footprint_at(ivec2 cell, vec2 point)
{
	Footprint seen = interpolate(column_of(cell, point.x), point.y);
	return Footprint(in_sky_frame(normalize(seen.place)), in_sky_frame(seen.dx), in_sky_frame(seen.dy));
}

bool is_bent(ivec2 cell, StarSearch search)
{
	bool bent = false;
	for (int corner = 0; corner < 4; corner++) {
		ivec2 side = ivec2(corner & 1, corner >> 1);
		vec2 pixels = pixels_to(in_sky_frame(node_of(cell, 2 * side.x, 2 * side.y).xyz), search);
		bent = bent || distance(pixels, CELL * (side - 0.5)) > MOST_BEND;
	}
	return bent;
}

// Newton's method finds its place in the cell.
void draw_star(ivec2 cell, StarNode star, StarSearch search)
{
	vec2 point = CELL / 2 + pixels_to(star.place.xyz, search);
	for (int newton = 0; newton < 2; newton++) {
		Footprint seen = footprint_at(cell, point);
		search = search_about(seen.place, seen.dx, seen.dy, vec2(0), 0., 0);
		point = clamp(point + pixels_to(star.place.xyz, search), -0.5 * CELL, 1.5 * CELL);
	}
	vec3 radiance =
	    light.sky_gains.z * light.sky_gains.w * search.gain * starlight_gain(corner_of(cell) + point) * star.flux.rgb;
	ivec2 first = clamp(ivec2(floor(point)) - 1, 0, CELL - 3);
	vec3 before[9]; // all read before any is written, so that it waits for memory once
	for (int around = 0; around < 9; around++)
		before[around] = color_at(corner_of(cell) + first + ivec2(around % 3, around / 3));
	for (int around = 0; around < 9; around++) {
		ivec2 within = first + ivec2(around % 3, around / 3);
		add_starlight(corner_of(cell) + within, before[around], radiance * star_filter(within + 0.5 - point));
	}
}

void main()
{
	int index = int(gl_GlobalInvocationID.x);
	if (index >= heads[LIST_SKY].count || light.sky_gains.z == 0)
		return;
	ivec2 cell = listed_cell(LIST_SKY, index);
	Footprint seen = footprint_at(cell, vec2(CELL / 2));
	StarSearch search =
	    search_about(seen.place, seen.dx, seen.dy, vec2(0), CELL / 2 + FILTER_REACH - 0.5 + 2 * MOST_BEND, MOST_VISITS);
	float angle = angle_reached(search, seen.dx, seen.dy);
	bool is_plain = angle < MOST_ANGLE && !is_bent(cell, search);
	if (is_plain)
		flux_within(angle, search);
	if (is_plain && search.visits > 0 && found_count <= MOST_FOUND) {
		for (int star = 0; star < found_count; star++) {
			draw_star(cell, star_node(found[star]), search);
			LAST_ROUND_IF(star + 1 == found_count);
		}
	} else {
		listed[LIST_CROWDED * band_cells + lengthen_list(LIST_CROWDED, 1)] = entry_for(cell);
	}
}
