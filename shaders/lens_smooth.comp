// Shades the smooth cells of the list that its own variant names, from interpolated rays, several samples at once.
#define ARGS LatticeArgs
#include "lens_linear.glsl"

THREADS(LIST_THREADS);

// But for a veil, the stars have a pass of their own.
void shade(ivec2 pixel, int hit, Footprint seen, Footprint veil)
{
	const bool VEILED = OWN_VARIANT == LIST_VEILED;
	bool on_sky = VEILED ? hit == HIT_SKY : OWN_VARIANT == LIST_SKY;
	Middle middle = Middle(on_sky, OWN_VARIANT != LIST_SKY && hit == HIT_DISK, VEILED, seen, veil, vec3(0));
	if (VEILED && on_sky)
		middle.starlight = background_stars(normalize(seen.place), seen.dx, seen.dy, vec2(0));
	Sight mean =
	    mean_of_samples(middle, photon_at_camera(camera_ray(pixel + 0.5)), args.sample_number, args.sample_count);
	if (args.sample_number > 0)
		mean.radiance = mix(imageLoad(color, pixel).rgb, mean.radiance, batch_share());
	store_sight(pixel, mean);
}

void main()
{
	int thread = int(gl_GlobalInvocationID.x), index = thread / SMOOTH_CELL_THREADS, x = thread % CELL;
	if (index >= heads[OWN_VARIANT].count)
		return;
	ivec2 cell = listed_cell(OWN_VARIANT, index);
	int hit = hit_in(int(node_of(cell, 1, 1).w));
	Column column = column_of(cell, x + 0.5), veil = column;
	if (OWN_VARIANT == LIST_VEILED)
		veil = column_of(veil_of(cell), x + 0.5);
	for (int y = thread / CELL % ROWS_AT_ONCE; y < CELL; y += ROWS_AT_ONCE) {
		ivec2 pixel = corner_of(cell) + ivec2(x, y);
		if (is_in_picture(pixel) && HAS(ONLY_GEOMETRY))
			add_geometry(pixel, interpolate(column, y + 0.5).place, OWN_VARIANT);
		else if (is_in_picture(pixel))
			shade(pixel, hit, interpolate(column, y + 0.5), interpolate(veil, y + 0.5));
		LAST_ROUND_IF(y + ROWS_AT_ONCE >= CELL);
	}
}
