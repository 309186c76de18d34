// Shades the interpolated tiles, with no rays. Each pixel's ray differentials come from the biquadratic through its
// tile's nodes. OWN_VARIANT is the list, so that each kind of tile carries only the code that it needs.
#include "lens_output.glsl"

THREADS(LIST_THREADS);

const int LIST = OWN_VARIANT;

// The Lagrange weights of nodes at t = 0, 1/2 and 1.
vec3 quadratic_weights(float t)
{
	return vec3((1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1));
}

// The derivatives of quadratic_weights, per pixel.
vec3 quadratic_derivatives(float t)
{
	return vec3(4 * t - 3, 4 - 8 * t, 4 * t - 1) / TILE;
}

// A tile's three rows of nodes, interpolated to one column of pixels.
struct Column {
	vec3 middle;  // the endpoint of the tile's middle node
	mat3 offsets; // each row's endpoint less `middle`, which keeps neighbouring pixels' differences precise
	mat3 dx;      // each row's derivative along x, per pixel
};

Column load_column(ivec2 tile, int x, int layer)
{
	Column column;
	column.middle = load_node(2 * tile + 1, layer).xyz;
	for (int y = 0; y < 3; y++) {
		mat3 row;
		for (int node = 0; node < 3; node++)
			row[node] = load_node(2 * tile + ivec2(node, y), layer).xyz - column.middle;
		column.offsets[y] = row * quadratic_weights((x + 0.5) / TILE);
		column.dx[y] = row * quadratic_derivatives((x + 0.5) / TILE);
	}
	return column;
}

RayDifferentials interpolate(Column column, int y)
{
	vec3 weights = quadratic_weights((y + 0.5) / TILE);
	return RayDifferentials(column.middle + column.offsets * weights, column.dx * weights,
	                        column.offsets * quadratic_derivatives((y + 0.5) / TILE));
}

void shade_pixel(ivec2 pixel, int signature, RayLayers layers)
{
	Samples samples = Samples(args.first_sample, args.sample_count);
	Photon arriving = photon_at_camera(camera_ray(pixel + 0.5));
	vec4 disk = LIST == LIST_SKY ? vec4(0) : sample_disk_layers(layers, samples, arriving, 1.);
	vec3 radiance = disk.rgb;
	if (LIST != LIST_DISK && layers.hit == HIT_SKY) {
		SkyLookup lookup = background_lookup(layers.end, true, vec2(0));
		lookup.has_stars = LIST == LIST_MIXED;
		radiance +=
		    (1 - disk.a) * light.background_gain * sky_redshift_tint(arriving, 1.) * sample_sky(lookup, samples);
	}
	if (samples.first > 0)
		radiance = mix(imageLoad(color, pixel).rgb, radiance, float(samples.count) / (samples.first + samples.count));
	else if (HAS(WITH_MOTION))
		store_depth(pixel, end_depth(layers, signature), layers.translucent.endpoint, disk.a);
	store_color(pixel, radiance, 1.);
}

void main()
{
	uint thread = gl_GlobalInvocationID.x, threads = entry_threads(LIST);
	int index = int(thread / threads), x = int(thread % TILE);
	if (index >= list_length(LIST))
		return;
	ivec2 tile = load_entry(LIST, index);
	int signature = int(load_node(2 * tile + 1, END_LAYER).w);
	int hit = LIST == LIST_SKY ? HIT_SKY : signature_hit(signature);
	bool has_translucent = LIST == LIST_MIXED && has_translucent_layer(signature);
	Column end = load_column(tile, x, END_LAYER), translucent = end;
	if (has_translucent)
		translucent = load_column(tile, x, TRANSLUCENT_LAYER);
	int rounds = TILE_PIXELS / entry_threads(LIST);
	for (int round = 0; round < rounds; round++) {
		int y = int((round * threads + thread % threads) / TILE);
		ivec2 pixel = TILE * tile + ivec2(x, y);
		RayLayers layers = RayLayers(hit, interpolate(end, y), has_translucent, interpolate(translucent, y));
		if (is_in_picture(pixel) && HAS(ONLY_GEOMETRY))
			store_geometry(band_to_picture(pixel), layers.end.endpoint, LIST);
		else if (is_in_picture(pixel))
			shade_pixel(band_to_picture(pixel), signature, layers);
		SOFTWARE_BREAK_IF(round + 1 == rounds);
	}
}
