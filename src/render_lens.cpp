// The lens view's colour. A coarse lattice of rays is traced first. Where it is smooth the pixels' rays are
// interpolated from it; the rough cells are traced in full.
#include "render_passes.h"
#include "shaders/lens_lattice.h"

constexpr size_t RAY_END_BYTES = 16;
constexpr int RING_ROOM = 16384; // cells in one band; a ring round the largest picture has half as many
constexpr int SPHERE_BITS = WITH_SPHERES | WITH_LIGHT_PROBES | WITH_MIRRORS | WITH_POINT_LIGHTS | WITH_INSPECT;

// What every pass over one band is given. Each shader's variant leaves out the bits that it does not read, lest it be
// compiled again for nothing.
struct Band {
	const Buffer &lists;
	Bindings bindings;
	LatticeArgs args;
	int variant;
};

static void run_list(const Band &band, int list, const Shader &shader)
{
	LatticeArgs args = band.args;
	args.list = list;
	gpu_dispatch_indirect(shader, band.bindings, band.lists, list * sizeof(ListHead), args);
}

static void empty_lists(const Band &band, int count)
{
	std::array<ListHead, LIST_COUNT> heads;
	heads.fill({0, 1, 1, 0});
	heads[LIST_EDGES].groups_y = SAMPLES_AT_ONCE;
	heads[LIST_CROSSED].groups_y = RING_NODES;
	gpu_write(band.lists, std::as_bytes(std::span(heads).first(count)));
}

static void trace_lattice(const Band &band, const Array &nodes)
{
	time_pass("lattice");
	const Size cells = {band.args.cells_across, band.args.cells_down};
	const int rays = band.variant & (GEOMETRY_BITS | CAMERA_BITS | WITH_TRANSLUCENCY);
	gpu_dispatch_pixels(
	    {"lens_nodes", rays & ~WITH_SPHERES},
	    merge_bindings(band.bindings, {{RESULT_IMAGE, nodes.texture}, {NEW_NODES_BUFFER, nodes.buffer}}),
	    {2 * cells.width + 1, 2 * cells.height + 1}, band.args);
	gpu_dispatch_pixels({"lens_sort", rays | NO_DELAY | THICK_RAYS}, band.bindings, cells, band.args);
}

// The smooth cells get the samples in hand, and the rough ones their middle rays. A few slow threads end most of these
// passes, so each gpu_scene has one of the smooth lists to keep the GPU busy.
static void shade_cells(const Band &band, bool traces, bool lights_ring)
{
	const int variant = band.variant, plain = variant & ~SPHERE_BITS;
	const int rays = variant & (GEOMETRY_BITS | CAMERA_BITS | WITH_TRANSLUCENCY);
	const int sharp_stars = variant & WITH_BLUR ? 0 : variant & WITH_STARS; // which have a pass of their own
	const int starry = variant & (WITH_HOLE | WITH_STARS | CAMERA_BITS);
	const bool shades = !(variant & ONLY_GEOMETRY), is_first = band.args.sample_number == 0;
	const bool has_stars = shades && sharp_stars, has_spheres = shades && is_first && variant & WITH_SPHERES;
	auto run = [&](bool wanted, const char *pass, int list, const Shader &shader) {
		if (wanted) {
			time_pass(pass);
			run_list(band, list, shader);
		}
	};
	gpu_together([&] {
		run(traces, "trace", LIST_ROUGH, {"lens_trace", rays});
		run(true, "shade", LIST_SKY, {"lens_smooth", plain & ~(WITH_TRANSLUCENCY | sharp_stars), LIST_SKY});
	});
	gpu_together([&] {
		run(lights_ring, "ring", LIST_RING, {"lens_crossed"});
		if (has_stars) {
			time_pass("stars");
			gpu_dispatch({"lens_stars", starry}, band.bindings,
			             {divide_up(band.args.cells_across * band.args.cells_down, LIST_THREADS), 1}, band.args);
		}
		run(is_first, "rough", LIST_ROUGH, {"lens_rough", plain | (variant & WITH_SPHERES)});
		run(has_spheres, "spheres", LIST_ROUGH, {"lens_gather"});
		run(variant & WITH_TRANSLUCENCY, "shade", LIST_VEILED, {"lens_smooth", plain, LIST_VEILED});
	});
	gpu_together([&] {
		run(lights_ring, "ring", LIST_CROSSED, {"lens_ring", rays | (variant & (WITH_FADE | WITH_BLUR)) | NO_DELAY});
		run(has_spheres, "spheres", LIST_POLISHED, {"lens_sphere", variant & ~WITH_BLUR});
		run(has_spheres, "spheres", LIST_DULL, {"lens_sphere", variant & ~(WITH_BLUR | WITH_MIRRORS)});
		run(has_stars, "stars", LIST_CROWDED, {"lens_crowds", starry});
		run(variant & WITH_HOLE, "shade", LIST_DISK,
		    {"lens_smooth", plain & ~(WITH_TRANSLUCENCY | WITH_STARS | WITH_FADE | WITH_BLUR), LIST_DISK});
	});
}

// The middle rays may all miss a thing this small, and then they cannot tell where the edges are.
static bool has_specks(const GpuScene &gpu_scene)
{
	constexpr double LEAST_PIXELS = 1.5;
	const View &view = gpu_scene.state.world.view;
	const double least = LEAST_PIXELS * view.pixel * (2 * view.velocity.w - 1), distance = view.camera.distance;
	auto is_speck = [&](const Sphere &sphere) {
		const auto &[x, y, z] = sphere.position;
		return sphere.radius < least * (distance + std::hypot(x, y, z));
	};
	return (gpu_scene.state.variant & WITH_HOLE && SHADOW_RADIUS < least * distance) ||
	       std::ranges::any_of(gpu_scene.spheres, is_speck);
}

static bool has_edges(const View &view)
{
	return view.samples > 1 || view.ring_rays;
}

static void sample_edges(const Band &band, const GpuScene &gpu_scene, const Texture &color)
{
	const View &view = gpu_scene.state.world.view;
	if (!has_edges(view) || band.variant & ONLY_GEOMETRY)
		return;
	time_pass("edges");
	Band edges = {band.lists, merge_bindings(band.bindings, {{COLOR_TEXTURE, color}}), band.args, band.variant};
	const bool is_thrifty = view.interpolate && view.samples <= SAMPLES_AT_ONCE && !has_specks(gpu_scene);
	edges.args.tolerance = is_thrifty ? to_float(EDGE_CONTRAST) : 0;
	run_list(edges, LIST_ROUGH, {"lens_edges"});
	run_list(band, LIST_EDGES, {"lens_samples", band.variant & ~WITH_MOTION});
}

static void fit_lens(Lens &lens, Size cells, const CacheKey &state)
{
	const bool veiled = state.variant & WITH_TRANSLUCENCY;
	const bool lists_pixels = state.variant & WITH_SPHERES || has_edges(state.world.view);
	const size_t ring_pixels = std::min<size_t>(area(cells), RING_ROOM) * CELL_PIXELS;
	const size_t entries = PIXEL_LISTS * area(cells) + (lists_pixels ? CELL_PIXELS * area(cells) + ring_pixels : 0);
	size_t pool_bytes = area(cells) * CELL_PIXELS * RAY_END_BYTES;
	gpu_ensure(lens.nodes, area({2 * cells.width + 1, (veiled ? 2 : 1) * (2 * cells.height + 2)}));
	gpu_ensure(lens.lists, LIST_COUNT * sizeof(ListHead) + entries * sizeof(int));
	gpu_ensure(lens.ring, ring_pixels * sizeof(float4));
	gpu_ensure(lens.pool, pool_bytes);
	if (veiled)
		gpu_ensure(lens.veils, pool_bytes);
	else
		gpu_release(lens.veils);
}

void render_lens(Lens &lens, const GpuScene &gpu_scene, const Radiance &radiance, Samples samples)
{
	const int end = samples.first + samples.count;
	const Size all = divide_up(radiance.color.size, CELL);
	const int cells_at_once = std::min(MAX_BAND_CELLS, gpu_pixels_at_once() / CELL_PIXELS);
	const Size most = {all.width, std::clamp(cells_at_once / all.width, 1, all.height)};
	fit_lens(lens, most, gpu_scene.state);
	const CacheKey rays = geodesic_key(gpu_scene.state), light = lighting_key(gpu_scene.state);
	const Bindings bindings = merge_bindings(scene_bindings(gpu_scene), {{LISTS_BUFFER, lens.lists},
	                                                                     {POOL_BUFFER, lens.pool},
	                                                                     {VEILS_BUFFER, lens.veils},
	                                                                     {RING_BUFFER, lens.ring},
	                                                                     {NODES_ARRAY, lens.nodes},
	                                                                     {RESULT_IMAGE, radiance.color},
	                                                                     {MOTION_IMAGE, radiance.motion}});
	for (int row = 0; row < all.height; row += most.height)
		for (int first = samples.first; first < end; first += SAMPLES_AT_ONCE) {
			if (first > samples.first || row > 0)
				gpu_submit();
			const Band band = {lens.lists,
			                   bindings,
			                   {row * CELL, all.width, std::min(most.height, all.height - row),
			                    to_float(LATTICE_TOLERANCE), RING_ROOM, first, std::min(end - first, SAMPLES_AT_ONCE)},
			                   gpu_scene.state.variant & ~GAS_BITS};
			const bool traces = first == samples.first && (lens.traced != rays || most != all);
			empty_lists(band, traces ? LIST_COUNT : LIST_SKY);
			if (traces) {
				trace_lattice(band, lens.nodes);
				lens.traced = most == all ? rays : CacheKey{};
				lens.ring_lit = {};
			}
			const bool shades_ring = rays.world.view.ring_rays && !(band.variant & ONLY_GEOMETRY);
			shade_cells(band, traces, shades_ring && std::exchange(lens.ring_lit, light) != light);
			sample_edges(band, gpu_scene, radiance.color);
		}
}

void trace_motion(const GpuScene &gpu_scene, const Radiance &radiance)
{
	const SceneUniforms &world = gpu_scene.state.world;
	if (world.per_frame.previous == world.view)
		return;
	time_pass("motion");
	int variant = (gpu_scene.state.variant & (GEOMETRY_BITS | CAMERA_BITS)) | NO_DELAY |
	              (world.per_frame.previous.velocity.w > 1) * WITH_BOOST;
	gpu_dispatch_pixels({"lens_motion", variant},
	                    merge_bindings(scene_bindings(gpu_scene), {{MOTION_IMAGE, radiance.motion}}),
	                    divide_up(radiance.motion.size, MOTION_BLOCK));
}

void release_lens(Lens &lens)
{
	gpu_release_all(lens.nodes, lens.lists, lens.pool, lens.veils, lens.ring);
	lens = {};
}
