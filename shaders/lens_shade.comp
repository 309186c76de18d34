// Traces and shades the pixels of the traced tiles, with any reflections. OWN_VARIANT chooses between two jobs:
// - SHADE_CENTERS: each pixel of LIST_TRACED takes its first hit from the G-buffer, and extrapolates its samples;
// - SHADE_SAMPLES: every sample of LIST_EDGES or LIST_RING is traced, and their mean replaces the pixel's colour.
#include "lens_output.glsl"

#include "sphere_path.glsl"

THREADS(LIST_THREADS);
BUFFER(RING_BUFFER, restrict readonly, vec4 ring_light[]);

const bool CENTERS = OWN_VARIANT == SHADE_CENTERS;

shared vec4 thread_sums[LIST_THREADS];

// Ray differentials. Rays are traced one by one, so their differentials are finite differences in the G-buffer.

// Returns the endpoint of whichever layer shows the image, and 1 in w; or all 0.
vec4 find_image(vec4 end, vec4 translucent, int image)
{
	if (image_number(end) == image)
		return vec4(end.xyz, 1);
	return HAS(WITH_TRANSLUCENCY) && image_number(translucent) == image ? vec4(translucent.xyz, 1) : vec4(0);
}

vec4 find_in_gbuffer(ivec2 pixel, int image)
{
	return find_image(load_gbuffer(pixel, END_LAYER), load_gbuffer(pixel, TRANSLUCENT_LAYER), image);
}

vec4 find_in_lattice(ivec2 node, int image)
{
	node = clamp(node, ivec2(0), lattice_size() - 1);
	return find_image(load_node(node, END_LAYER),
	                  load_node(node, HAS(WITH_TRANSLUCENCY) ? TRANSLUCENT_LAYER : END_LAYER), image);
}

// The derivative of a pixel's endpoint along an axis, from its neighbours in the tile; 0 if they see other images. A
// star's brightness depends on it, so it is of second order where it can be. At the tile's border it is one-sided.
vec3 gbuffer_derivative(ivec2 pixel, vec3 endpoint, const ivec2 axis, int image)
{
	int within = (pixel.x * axis.x + pixel.y * axis.y) & (TILE - 1);
	bool at_border = within == 0 || within == TILE - 1;
	int inward = within == TILE - 1 ? -1 : 1;
	vec4 near = find_in_gbuffer(pixel + inward * axis, image);
	vec4 other = find_in_gbuffer(pixel + (at_border ? 2 : -1) * inward * axis, image);
	// With both neighbours, the weights are (2, -1/2) at the border and (1/2, -1/2) inside. w is 0 for a missing one.
	vec2 weights =
	    at_border ? near.w * vec2(1 + other.w, -0.5 * other.w) : vec2(near.w, -other.w) / max(near.w + other.w, 1.);
	return inward * (weights.x * (near.xyz - endpoint) + weights.y * (other.xyz - endpoint));
}

// Fills in missing derivatives from the lattice, whose rays pass through spheres and which goes on into the next tile.
// Along each axis it tries the pair of nodes round the pixel, and then the next pair on the nearer side.
void add_lattice_derivatives(inout RayDifferentials ray, ivec2 pixel, int image)
{
	ivec2 nearest = (pixel + NODE_SPACING / 2) / NODE_SPACING, toward_pixel = 1 - 2 * (nearest - pixel / NODE_SPACING);
	for (int attempt = 0; attempt < 4 && (ray.dx == vec3(0) || ray.dy == vec3(0)); attempt++) {
		ivec2 axis = ivec2(1 - (attempt & 1), attempt & 1), move = axis * (attempt < 2 ? toward_pixel : -toward_pixel);
		vec4 from = find_in_lattice(nearest, image), to = find_in_lattice(nearest + move, image);
		vec3 derivative = from.w * to.w * (move.x + move.y) * (to.xyz - from.xyz) / NODE_SPACING;
		ray.dx = axis.x == 1 && ray.dx == vec3(0) ? derivative : ray.dx;
		ray.dy = axis.y == 1 && ray.dy == vec3(0) ? derivative : ray.dy;
	}
}

// The differentials of a ray that ended at `end`, and passed at `position` within `pixel`.
RayDifferentials find_differentials(vec4 end, ivec2 pixel, vec2 position)
{
	const float THIN_IMAGE_DERIVATIVE = 0.3; // per pixel; large, as an image too thin to have a neighbour is compressed
	int image = image_number(end);
	// A sample may see a different image from its pixel's centre. Then it tries the three other centres round it.
	ivec2 anchor = pixel, toward = 2 * ivec2(step(0.5, position)) - 1;
	vec4 anchor_endpoint = vec4(0);
	for (int corner = 0; corner < (CENTERS ? 1 : 4) && anchor_endpoint.w == 0; corner++) {
		ivec2 candidate = pixel + toward * ivec2(corner & 1, corner >> 1);
		anchor = !CENTERS && is_traced(load_tile_map(candidate)) ? candidate : pixel;
		anchor_endpoint = find_in_gbuffer(anchor, image);
		SOFTWARE_BREAK_IF(anchor_endpoint.w != 0);
	}
	RayDifferentials ray = RayDifferentials(
	    end.xyz, anchor_endpoint.w * gbuffer_derivative(anchor, anchor_endpoint.xyz, ivec2(1, 0), image),
	    anchor_endpoint.w * gbuffer_derivative(anchor, anchor_endpoint.xyz, ivec2(0, 1), image));
	add_lattice_derivatives(ray, pixel, image);
	vec3 normal = image == HIT_SKY ? end.xyz : vec3(0, 0, 1);
	if (ray.dx == vec3(0))
		ray.dx =
		    THIN_IMAGE_DERIVATIVE * normalize(cross(normal, ray.dy == vec3(0) ? vec3(0.6, 0, 0.8) : ray.dy) + 1e-12);
	if (ray.dy == vec3(0))
		ray.dy = THIN_IMAGE_DERIVATIVE * normalize(cross(normal, ray.dx) + 1e-12);
	return ray;
}

// Finds the differentials of each layer that the ray has. The loop lets both layers share one copy of the code.
RayLayers find_layers(HitRecord record, ivec2 pixel, vec2 position)
{
	RayLayers layers;
	layers.hit = record.hit;
	layers.has_translucent = HAS(WITH_TRANSLUCENCY) && record.translucent.w != 0;
	int first = record.hit == HIT_SKY || record.hit == HIT_DISK ? END_LAYER : TRANSLUCENT_LAYER;
	int last = layers.has_translucent ? TRANSLUCENT_LAYER : END_LAYER;
	layers.end = layers.translucent = RayDifferentials(vec3(1), vec3(0), vec3(0));
	for (int layer = first; layer <= last; layer++) {
		vec4 end =
		    vec4(record.endpoint.xy, record.hit == HIT_SKY ? record.endpoint.z : record.delay, path_signature(record));
		RayDifferentials found =
		    find_differentials(layer == END_LAYER ? end : pack_translucent_layer(record), pixel, position);
		layers.translucent = found; // if the ray has this layer, it comes last
		layers.end = layer == END_LAYER ? found : layers.end;
		SOFTWARE_BREAK_IF(layer == last);
	}
	return layers;
}

// Shading.

float sphere_depth(SphereHit hit)
{
	vec3 eye = position_of(view.camera);
	return distance(surface_point(hit.sphere, hit.normal, eye), eye);
}

// Follows the light path through `position` within a pixel, and returns its radiance.
vec3 shade_path(ivec2 pixel, vec2 position, Samples samples)
{
	vec3 local_dir = camera_ray(band_to_picture(pixel) + position);
	Path path = start_path(local_dir, sample_size() * pixel_angle_along(local_dir));
	float outline = 0;
	while (path.continues) {
		bool is_first = !HAS(WITH_SECONDARY_RAYS) || path.bounces == 0, is_center = is_first && CENTERS;
		HitRecord record;
		if (is_center)
			record = unpack_hit(load_gbuffer(pixel, END_LAYER), load_gbuffer(pixel, TRANSLUCENT_LAYER));
		else
			record = trace_path(path);
		int signature = path_signature(record);
		bool on_sphere = HAS(WITH_SPHERES) && record.hit == HIT_SPHERE;
		RayLayers layers;
		SkyLookup background;
		if (is_first) {
			record.photon = photon_at_camera(local_dir);
			if (!CENTERS && args.list == LIST_RING && is_photon_ring(signature))
				record.hit = HIT_HOLE; // leaves this light out, because lens_ring.comp supplies it
			layers = find_layers(record, pixel, position);
			// Beside the photon ring, the lens is too far from linear to place stars.
			bool has_stars = !is_photon_ring(signature) || load_tile_map(pixel) != RING_TILE;
			background = background_lookup(layers.end, has_stars, position - 0.5);
			if (on_sphere)
				outline =
				    selection_outline(record.sphere_hit.sphere, record.sphere_hit.normal, record.sphere_hit.incident,
				                      cone_on_sphere(path, record.sphere_hit) / sample_size());
		}
		float depth = 0;
		if (HAS(WITH_MOTION) && is_center)
			depth = on_sphere ? sphere_depth(record.sphere_hit) : end_depth(layers, signature);
		float translucent_alpha = shade_hit(path, record, layers, background, samples);
		if (HAS(WITH_MOTION) && is_center)
			store_depth(band_to_picture(pixel), depth, record.translucent.xyz, translucent_alpha);
		SOFTWARE_BREAK_IF(!path.continues);
		if (!HAS(WITH_SPHERES))
			break;
	}
	return min(HAS(WITH_SPHERES) ? add_outline(path.radiance, outline) : path.radiance, MAX_RADIANCE);
}

// Resolving. The colour is the true mean of the samples. But one blinding sample would leave an edge jagged however
// many there were, so alpha holds the factor that turns the mean into a tone-mapped mean (Karis 2013).
// Post-processing applies this Karis weight before tone mapping.

float karis_tonemap(float brightness)
{
	return brightness / (1 + per_frame.karis_scale * brightness);
}

float karis_inverse(float compressed)
{
	return compressed / max(1 - per_frame.karis_scale * compressed, 1e-6);
}

// Averages this batch with the earlier ones. `sum` holds its radiance, and its compressed luminance in w.
void resolve(ivec2 pixel, vec4 sum)
{
	if (args.first_sample > 0) {
		vec4 earlier = imageLoad(color, pixel);
		sum += args.first_sample * vec4(earlier.rgb, karis_tonemap(earlier.a * luminance(earlier.rgb)));
	}
	vec4 mean = sum / (args.first_sample + args.sample_count);
	float factor = min(with_karis_weight(mean.rgb, karis_inverse(mean.w)).a, 1.);
	store_color(pixel, mean.rgb, per_frame.karis_scale * mean.w < 0.999 ? factor : 1.);
}

vec3 load_ring_light(int index)
{
	vec3 sum = vec3(0);
	for (int part = 0; part < PIXEL_THREADS; part++)
		sum += ring_light[index * PIXEL_THREADS + part].rgb;
	return sum;
}

void show_geometry(ivec2 pixel)
{
	HitRecord record = unpack_hit(load_gbuffer(pixel, END_LAYER), vec4(0));
	store_geometry(band_to_picture(pixel), record.hit == HIT_SPHERE ? record.sphere_hit.normal : record.endpoint,
	               LIST_TRACED);
}

void main()
{
	bool has_pixel;
	int thread = int(gl_LocalInvocationIndex), index = listed_pixel_index(), part = thread % PIXEL_THREADS;
	ivec2 pixel;
	if (CENTERS) {
		has_pixel = find_traced_pixel(pixel) && is_in_picture(pixel);
	} else {
		has_pixel = index < list_length(args.list);
		pixel = load_entry(args.list, has_pixel ? index : 0);
	}
	if (HAS(ONLY_GEOMETRY)) {
		if (has_pixel)
			show_geometry(pixel);
		return;
	}

	// With more than one batch, every traced pixel is an edge, and its centre gives only the depth.
	Samples samples = CENTERS && view.samples <= SAMPLES_AT_ONCE ? Samples(0, view.samples) : ONE_SAMPLE;
	int rays = CENTERS ? 1 : args.sample_count;
	vec4 sum = vec4(0);
	for (int ray = CENTERS ? 0 : part; has_pixel && ray < rays; ray += PIXEL_THREADS) {
		vec3 radiance = shade_path(pixel, CENTERS ? vec2(0.5) : sample_position(args.first_sample + ray), samples);
		if (!CENTERS && args.list == LIST_RING)
			radiance += load_ring_light(index);
		sum += vec4(radiance, karis_tonemap(luminance(radiance)));
		if (CENTERS || PIXEL_THREADS == SAMPLES_AT_ONCE || ray + 1 == rays)
			break;
	}
	if (PIXEL_THREADS > 1 && !CENTERS) {
		thread_sums[thread] = sum;
		barrier();
		for (int other = 1; other < PIXEL_THREADS; other++)
			sum += thread_sums[thread ^ other]; // the other threads of this pixel
	}
	if (has_pixel && CENTERS)
		store_color(band_to_picture(pixel), sum.rgb, 1.);
	else if (has_pixel && part == 0)
		resolve(band_to_picture(pixel), sum);
}
