// Looks for stars pixel by pixel, in the cells that lens_stars.comp has passed on.
#define ARGS LatticeArgs
#include "lens_stars.glsl"

void main()
{
	int thread = int(gl_GlobalInvocationID.x), index = thread / CELL_PIXELS;
	if (index >= crowded.count)
		return;
	ivec2 cell = listed_cell(LIST_SKY, crowded_cells[index]), within = ivec2(thread, thread / CELL) % CELL;
	Footprint seen = interpolate(column_of(cell, within.x + 0.5), within.y + 0.5);
	ivec2 pixel = corner_of(cell) + within;
	add_starlight(pixel,
	              starlight_gain(pixel + 0.5) * background_stars(normalize(seen.place), seen.dx, seen.dy, vec2(0)));
}
