// Looks for stars pixel by pixel, in the cells that lens_stars.comp has passed on.
#define ARGS LatticeArgs
#include "lens_stars.glsl"

void main()
{
	int thread = int(gl_GlobalInvocationID.x), index = thread / CELL_PIXELS;
	if (index >= heads[LIST_CROWDED].count)
		return;
	ivec2 cell = listed_cell(LIST_CROWDED, index), within = in_cell(thread);
	Footprint seen = interpolate(column_of(cell, within.x + 0.5), within.y + 0.5);
	ivec2 pixel = corner_of(cell) + within;
	add_starlight(pixel, color_at(pixel),
	              starlight_gain(pixel + 0.5) * background_stars(normalize(seen.place), seen.dx, seen.dy, vec2(0)));
}
