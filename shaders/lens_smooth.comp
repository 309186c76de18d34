// Shades the smooth cells of the list that its own variant names, from interpolated rays, several samples at once.
#define ARGS LatticeArgs
#include "lens_shade.glsl"

THREADS(LIST_THREADS);

const bool MAY_BE_SKY = OWN_VARIANT != LIST_DISK, MAY_BE_DISK = OWN_VARIANT != LIST_SKY;

Footprint moved(Footprint seen, vec2 pixels)
{
	return Footprint(seen.place + pixels.x * seen.dx + pixels.y * seen.dy, seen.dx, seen.dy);
}

// Where a texel covers many pixels, the samples of one would all see the same.
bool sky_is_magnified(Footprint seen)
{
	const float TEXELS = 0.25;
	float texel = PI / textureSize(sky, 0).y * length(seen.place.xy);
	return max(length2(seen.dx), length2(seen.dy)) < square(TEXELS * texel);
}

// Within one pixel the lens is linear. The stars have a filter of their own, and but for a veil a pass of their own.
void shade(ivec2 pixel, int hit, Footprint seen, Footprint veil)
{
	Photon arriving = photon_at_camera(aim_at(pixel + 0.5));
	vec3 mean = vec3(0), tint = vec3(0), starlight = vec3(0), sky_light = vec3(0);
	bool sky_varies = HAS(WITH_BLUR) || !sky_is_magnified(seen);
	if (MAY_BE_SKY && hit == HIT_SKY)
		tint = sky_tint(arriving);
	if (OWN_VARIANT == LIST_VEILED && hit == HIT_SKY)
		starlight = background_stars(normalize(seen.place), seen.dx, seen.dy, vec2(0));
	int count = OWN_VARIANT == LIST_SKY && !sky_varies ? 1 : args.sample_count;
	for (int number = args.sample_number; number < args.sample_number + count; number++) {
		vec2 off_center = sample_offset(number) - 0.5;
		Sight sight = see_hole();
		if (MAY_BE_SKY && hit == HIT_SKY && (sky_varies || number == args.sample_number))
			sky_light = lensed_sky(moved(seen, sky_varies ? off_center : vec2(0)));
		if (MAY_BE_SKY && hit == HIT_SKY)
			sight = Sight(tint * (sky_light + starlight), HUGE);
		if (MAY_BE_DISK && hit == HIT_DISK)
			sight = through_disk(sight, moved(seen, off_center), arriving);
		if (OWN_VARIANT == LIST_VEILED)
			sight = through_disk(sight, moved(veil, off_center), arriving);
		if (number == 0)
			store_motion(pixel, sight);
		mean += min(sight.radiance, BRIGHTEST) / count;
	}
	if (args.sample_number > 0)
		mean = mix(imageLoad(color, pixel).rgb, mean, batch_share());
	imageStore(color, pixel, vec4(is_on_film(pixel + 0.5) ? mean : vec3(0), 1));
}

void main()
{
	int thread = int(gl_GlobalInvocationID.x), index = thread / SMOOTH_CELL_THREADS, x = thread % CELL;
	if (index >= heads[OWN_VARIANT].count)
		return;
	ivec2 cell = listed_cell(OWN_VARIANT, index);
	int hit = hit_in(int(node_of(cell, 1, 1).w));
	Column column = column_of(cell, x + 0.5), veil = column_of(veil_of(cell), x + 0.5);
	for (int y = thread / CELL % ROWS_AT_ONCE; y < CELL; y += ROWS_AT_ONCE) {
		ivec2 pixel = corner_of(cell) + ivec2(x, y);
		if (is_in_picture(pixel) && HAS(ONLY_GEOMETRY))
			add_geometry(pixel, interpolate(column, y + 0.5).place, OWN_VARIANT);
		else if (is_in_picture(pixel))
			shade(pixel, hit, interpolate(column, y + 0.5), interpolate(veil, y + 0.5));
	}
}
