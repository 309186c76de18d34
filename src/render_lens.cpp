// Colour in the lens view. The lens maps each point of the picture to where its ray ends, and over most of the picture
// that map is smooth. So few rays are traced, and the rest are interpolated. The picture is cut into 8 x 8 pixel tiles,
// and each band of tiles goes through these kernels:
//
//   lens_trace        traces a lattice of nodes, one every 4 pixels
//   lens_classify     lists each tile as interpolated or traced
//   lens_interpolate  shades the interpolated tiles
//   lens_trace        again: fills the G-buffer, with a ray through each pixel of the traced tiles
//   lens_shade        shades those pixels, and traces their reflections
//   lens_edges        lists the pixels that an edge or the photon ring crosses
//   lens_ring         integrates the photon ring's light
//   lens_shade        again: traces and shades every sample of the listed pixels
//
// A band here is as many rows of tiles as are shaded at once; one band of a tiled rendering may be cut into several.
// shaders/lens_lattice.glsl has the kernels' data structures, and shaders/README.md the method.
#include "render_passes.h"
#include "shaders/lens_lattice.h"

// What every dispatch over one band is given.
struct Band {
	const Lens &lens;
	Bindings bindings;
	LensArgs args;
	int variant;
};

// The sizes of a Lens's resources.
struct LensLayout {
	TextureDesc nodes, gbuffer;
	size_t list_bytes, ring_bytes;
};

static LensLayout plan_layout(Size tiles, bool translucent, bool lists_pixels)
{
	const int layers = translucent ? 2 : 1;
	const size_t pixels = lists_pixels ? area(tiles) * TILE_PIXELS : 0;
	const size_t ring_pixels = std::clamp<size_t>(pixels, 1, MAX_RING_PIXELS);
	// The buffer of lists holds the tile map, the lists of tiles, LIST_EDGES and LIST_RING.
	const size_t entries = (1 + TILE_LISTS) * area(tiles) + pixels + ring_pixels;
	return {.nodes = {.size = {2 * tiles.width + 1, 2 * tiles.height + 1}, .layers = layers},
	        .gbuffer = {.size = {TILE * tiles.width, TILE * tiles.height}, .layers = layers},
	        .list_bytes = LIST_COUNT * sizeof(ListHead) + entries * sizeof(int),
	        .ring_bytes = ring_pixels * SAMPLES_AT_ONCE * sizeof(float4)};
}

// The size of a picture's bands, in tiles.
static Size band_tiles(Size picture)
{
	const Size tiles = divide_up(picture, TILE);
	const int tiles_at_once = std::min(MAX_BAND_TILES, gpu_pixels_at_once() / TILE_PIXELS);
	return {tiles.width, std::clamp(tiles_at_once / tiles.width, 1, tiles.height)};
}

size_t lens_bytes(Size picture)
{
	const LensLayout layout = plan_layout(band_tiles(picture), true, true);
	const size_t texels = (area(layout.nodes.size) + area(layout.gbuffer.size)) * layout.gbuffer.layers;
	return texels * sizeof(float4) + layout.list_bytes + layout.ring_bytes;
}

// Whether any pixel can need traced samples. A moving picture may be down to one sample, yet keeps its photon ring.
static bool has_edges(const CacheKey &key)
{
	return (key.uniforms.view.samples > 1 || key.uniforms.view.ring_rays > 0) && !(key.variant & ONLY_GEOMETRY);
}

static void ensure_resources(Lens &lens, Size tiles, const CacheKey &key)
{
	const LensLayout layout = plan_layout(tiles, key.variant & WITH_TRANSLUCENCY, has_edges(key));
	const bool new_nodes = gpu_ensure(lens.nodes, layout.nodes);
	if (gpu_ensure(lens.lists, layout.list_bytes) || new_nodes)
		lens.traced = {};
	gpu_ensure(lens.gbuffer, layout.gbuffer);
	gpu_ensure(lens.ring_light, layout.ring_bytes);
}

// Whether the hole or a sphere is small enough to hide between the pixels' centres, where no edge would be found.
static bool has_subpixel_objects(const GpuScene &gpu_scene)
{
	constexpr double LEAST_PIXELS = 1.5; // in radius
	const View &view = gpu_scene.key.uniforms.view;
	const double aberration = 2 * view.velocity.w - 1; // 2 gamma - 1 is roughly the most that it shrinks an image
	const double angle = LEAST_PIXELS * view.pixel_angle * aberration;
	for (const Sphere &sphere : gpu_scene.spheres) {
		const auto &[x, y, z] = sphere.position;
		if (sphere.radius < angle * (view.camera.distance + std::hypot(x, y, z)))
			return true;
	}
	return gpu_scene.key.variant & WITH_HOLE && SHADOW_RADIUS < angle * view.camera.distance;
}

// Returns 0 if every traced pixel must be supersampled.
static float edge_contrast(const GpuScene &gpu_scene)
{
	const View &view = gpu_scene.key.uniforms.view;
	const bool is_adaptive = view.interpolate && view.samples <= SAMPLES_AT_ONCE && !has_subpixel_objects(gpu_scene);
	return is_adaptive ? to_float(EDGE_CONTRAST) : 0;
}

// Empties the first `count` lists. The lists of pixels come before LIST_SKY, and the lists of tiles from it on.
static void clear_lists(const Lens &lens, int count)
{
	const std::vector<ListHead> heads(count, {.groups_y = 1, .groups_z = 1});
	gpu_write(lens.lists, std::as_bytes(std::span(heads)));
}

static void dispatch_list(const char *pass, const Band &band, int list, const Shader &shader, const Bindings &more = {})
{
	LensArgs args = band.args;
	args.list = list;
	time_pass(pass);
	gpu_dispatch_indirect(shader, merge_bindings(band.bindings, more), band.lens.lists, list * sizeof(ListHead), args);
}

// The lattice's rays pass through spheres. Tiles near a sphere are traced instead.
static void classify_tiles(const Band &band)
{
	const Size tiles = {band.args.tiles_across, band.args.tiles_down};
	time_pass("nodes");
	gpu_dispatch_pixels({"lens_trace", band.variant & ~WITH_SPHERES},
	                    merge_bindings(band.bindings, {{RESULT_IMAGE, band.lens.nodes}}),
	                    {2 * tiles.width + 1, 2 * tiles.height + 1}, band.args);
	time_pass("classify");
	gpu_dispatch_pixels({"lens_classify", band.variant | NO_DELAY | CONE_TRACING}, band.bindings, tiles, band.args);
}

static void interpolate_tiles(const char *pass, const Band &band, int list)
{
	dispatch_list(pass, band, list, {"lens_interpolate", band.variant & ~WITH_SPHERES, list});
}

// Shades one batch of samples. A kernel that traces ends with a few slow threads, so each runs beside a list of
// interpolated tiles, which keeps the GPU busy.
static void shade_band(const Band &band, bool traces, bool finds_edges, bool samples_edges)
{
	const Shader shade_samples = {"lens_shade", band.variant & ~WITH_MOTION, SHADE_SAMPLES};
	const bool has_hole = band.variant & WITH_HOLE;
	gpu_begin_concurrent();
	if (traces)
		dispatch_list("gbuffer", band, LIST_TRACED, {"lens_trace", band.variant}, {{RESULT_IMAGE, band.lens.gbuffer}});
	interpolate_tiles("sky", band, LIST_SKY);
	gpu_end_concurrent();

	gpu_begin_concurrent();
	if (band.args.first_sample == 0)
		dispatch_list("centres", band, LIST_TRACED, {"lens_shade", band.variant, SHADE_CENTERS});
	interpolate_tiles("mixed", band, LIST_MIXED);
	if (has_hole && !samples_edges)
		interpolate_tiles("disk", band, LIST_DISK);
	gpu_end_concurrent();
	if (!samples_edges)
		return;

	if (finds_edges)
		dispatch_list("edges", band, LIST_TRACED, {"lens_edges", band.variant});

	gpu_begin_concurrent();
	if (finds_edges && has_hole)
		dispatch_list("ring", band, LIST_RING, {"lens_ring", band.variant | NO_DELAY});
	dispatch_list("samples", band, LIST_EDGES, shade_samples);
	gpu_end_concurrent();

	gpu_begin_concurrent();
	if (has_hole) {
		dispatch_list("samples", band, LIST_RING, shade_samples);
		interpolate_tiles("disk", band, LIST_DISK);
	}
	gpu_end_concurrent();
}

// All that the nodes, the lists of tiles and the G-buffer depend on. The light is included for the stars' places.
static CacheKey lattice_key(CacheKey key)
{
	key.uniforms.gas = {};
	key.uniforms.per_frame = {};
	return key;
}

void render_lens(Lens &lens, const GpuScene &gpu_scene, const Radiance &radiance, Samples samples)
{
	const Size tiles = band_tiles(radiance.color.size);
	const int rows = divide_up(radiance.color.size.height, TILE), end = samples.first + samples.count;
	ensure_resources(lens, tiles, gpu_scene.key);
	const Bindings resources = {{LISTS_BUFFER, lens.lists},     {RING_BUFFER, lens.ring_light},
	                            {NODES_TEXTURE, lens.nodes},    {GBUFFER_TEXTURE, lens.gbuffer},
	                            {RESULT_IMAGE, radiance.color}, {MOTION_IMAGE, radiance.motion}};
	Band band = {.lens = lens,
	             .bindings = merge_bindings(scene_bindings(gpu_scene), resources),
	             .args = {.tiles_across = tiles.width,
	                      .list = NO_LIST,
	                      .tolerance = to_float(LATTICE_TOLERANCE),
	                      .edge_contrast = edge_contrast(gpu_scene)},
	             .variant = gpu_scene.key.variant};
	const CacheKey key = lattice_key(gpu_scene.key);
	const bool samples_edges = has_edges(gpu_scene.key);
	for (int row = 0; row < rows; row += tiles.height) {
		band.args.band_top = row * TILE;
		band.args.tiles_down = std::min(tiles.height, rows - row);
		for (int first = samples.first; first < end; first += SAMPLES_AT_ONCE) {
			if (row > 0 || first > samples.first)
				gpu_submit(); // keeps each submission short, for the driver's watchdog
			band.args.first_sample = first;
			band.args.sample_count = std::min(end - first, SAMPLES_AT_ONCE);
			const bool traces = first == samples.first && lens.traced != key;
			const bool finds_edges = samples_edges && (traces || first == 0);
			if (traces || finds_edges)
				clear_lists(lens, traces ? LIST_COUNT : LIST_SKY);
			if (traces)
				classify_tiles(band);
			shade_band(band, traces, finds_edges, samples_edges);
		}
	}
	lens.traced = tiles.height == rows ? key : CacheKey{}; // several bands overwrite each other's rays
}

void trace_motion(const GpuScene &gpu_scene, const Radiance &radiance)
{
	const SceneUniforms &uniforms = gpu_scene.key.uniforms;
	if (uniforms.per_frame.previous == uniforms.view)
		return;
	const bool was_moving = uniforms.per_frame.previous.velocity.w > 1; // w is the Lorentz factor
	time_pass("motion");
	gpu_dispatch_pixels({"lens_motion", gpu_scene.key.variant | NO_DELAY | (was_moving ? WITH_BOOST : 0)},
	                    merge_bindings(scene_bindings(gpu_scene), {{MOTION_IMAGE, radiance.motion}}),
	                    divide_up(radiance.motion.size, MOTION_BLOCK));
}
