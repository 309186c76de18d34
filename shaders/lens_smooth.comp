// Shades the smooth cells of the list that its own variant names, from interpolated rays.
#define ARGS LatticeArgs
#include "lens_shade.glsl"

THREADS(LIST_THREADS);

void main()
{
	int list = OWN_VARIANT;
	int thread = int(gl_GlobalInvocationID.x), index = thread / SMOOTH_CELL_THREADS, x = thread % CELL;
	if (index >= heads[list].count)
		return;
	ivec2 cell = listed_cell(list, index);
	bool in_shadow = hit_in(int(node_of(cell, 1, 1).w)) == HIT_HOLE;
	Column column = column_of(cell, x + sample_offset.x);
	for (int y = thread / CELL % ROWS_AT_ONCE; y < CELL; y += ROWS_AT_ONCE) {
		ivec2 pixel = corner_of(cell) + ivec2(x, y);
		Footprint seen = interpolate(column, y + sample_offset.y);
		Photon arriving = photon_from(view.camera, aim_at(pixel + sample_offset));
		if (HAS(ONLY_GEOMETRY)) {
			add_geometry(pixel, seen.place, list);
			continue;
		}
		Sight sight = see_hole();
		if (list == LIST_SKY)
			sight = see_sky(seen, arriving);
		else if (!in_shadow)
			sight = see_disk(seen, arriving);
		add_sample(pixel, sight);
	}
}
