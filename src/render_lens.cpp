// The lens view's colour. A coarse lattice of rays is traced first. Where it is smooth the pixels' rays are
// interpolated from it; the rough cells are traced in full.
#include "render_passes.h"
#include "shaders/lens_lattice.h"

constexpr size_t RAY_END_BYTES = 16;
constexpr int RING_ROOM = 16384; // cells in one band; a ring round the largest picture has half as many
constexpr int SPHERE_BITS = WITH_SPHERES | WITH_LIGHT_PROBES | WITH_MIRRORS | WITH_LAMPS | WITH_INSPECT;

// What every pass over one band is given. Each shader's variant leaves out the bits that it does not read, lest it be
// compiled again for nothing.
struct Band {
	const Buffer &lists;
	Inputs inputs;
	LatticeArgs args;
	int variant;
};

static void run_list(const Band &band, int list, const Shader &shader)
{
	LatticeArgs args = band.args;
	args.list = list;
	gpu_dispatch_indirect(shader, band.inputs, band.lists, list * sizeof(ListHead), args);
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
	const int rays = band.variant & (GEOMETRY_BITS | CAMERA_BITS | WITH_VEIL);
	gpu_dispatch_pixels({"lens_nodes", rays & ~WITH_SPHERES},
	                    with(band.inputs, {{RESULT_IMAGE, nodes.texture}, {NEW_NODES_BUFFER, nodes.buffer}}),
	                    {2 * cells.width + 1, 2 * cells.height + 1}, band.args);
	gpu_dispatch_pixels({"lens_sort", rays | NO_DELAY | THICK_RAYS}, band.inputs, cells, band.args);
}

// The smooth cells get the samples in hand, and the rough ones their middle rays. A few slow threads end most of these
// passes, so each stage has one of the smooth lists to keep the GPU busy.
static void shade_cells(const Band &band, bool traces, bool lights_ring)
{
	const int variant = band.variant, plain = variant & ~SPHERE_BITS;
	const int rays = variant & (GEOMETRY_BITS | CAMERA_BITS | WITH_VEIL);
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
		run(true, "shade", LIST_SKY, {"lens_smooth", plain & ~(WITH_VEIL | sharp_stars), LIST_SKY});
	});
	gpu_together([&] {
		run(lights_ring, "ring", LIST_RING, {"lens_crossed"});
		if (has_stars) {
			time_pass("stars");
			gpu_dispatch({"lens_stars", starry}, band.inputs,
			             {divide_up(band.args.cells_across * band.args.cells_down, LIST_THREADS), 1}, band.args);
		}
		run(is_first, "rough", LIST_ROUGH, {"lens_rough", plain | (variant & WITH_SPHERES)});
		run(has_spheres, "spheres", LIST_ROUGH, {"lens_gather"});
		run(variant & WITH_VEIL, "shade", LIST_VEILED, {"lens_smooth", plain, LIST_VEILED});
	});
	gpu_together([&] {
		run(lights_ring, "ring", LIST_CROSSED, {"lens_ring", rays | (variant & (WITH_FADE | WITH_BLUR)) | NO_DELAY});
		run(has_spheres, "spheres", LIST_POLISHED, {"lens_sphere", variant & ~WITH_BLUR});
		run(has_spheres, "spheres", LIST_DULL, {"lens_sphere", variant & ~(WITH_BLUR | WITH_MIRRORS)});
		run(has_stars, "stars", LIST_CROWDED, {"lens_crowds", starry});
		run(variant & WITH_HOLE, "shade", LIST_DISK,
		    {"lens_smooth", plain & ~(WITH_VEIL | WITH_STARS | WITH_FADE | WITH_BLUR), LIST_DISK});
	});
}

// The middle rays may all miss a thing this small, and then they cannot tell where the edges are.
static bool has_specks(const Stage &stage)
{
	constexpr double LEAST_PIXELS = 1.5;
	const View &view = stage.state.world.view;
	const double least = LEAST_PIXELS * view.pixel * (2 * view.velocity.w - 1), distance = view.camera.distance;
	auto is_speck = [&](const Sphere &sphere) {
		const auto &[x, y, z] = sphere.position;
		return sphere.radius < least * (distance + std::hypot(x, y, z));
	};
	return (stage.state.variant & WITH_HOLE && SHADOW_RADIUS < least * distance) ||
	       std::ranges::any_of(stage.spheres, is_speck);
}

static bool has_edges(const View &view)
{
	return view.samples > 1 || view.ring_rays;
}

static void sample_edges(const Band &band, const Stage &stage, const Texture &color)
{
	const View &view = stage.state.world.view;
	if (!has_edges(view) || band.variant & ONLY_GEOMETRY)
		return;
	time_pass("edges");
	Band edges = {band.lists, with(band.inputs, {{COLOR_TEXTURE, color}}), band.args, band.variant};
	const bool is_thrifty = view.interpolate && view.samples <= SAMPLES_AT_ONCE && !has_specks(stage);
	edges.args.tolerance = is_thrifty ? single(EDGE_CONTRAST) : 0;
	run_list(edges, LIST_ROUGH, {"lens_edges"});
	run_list(band, LIST_EDGES, {"lens_samples", band.variant & ~WITH_MOTION});
}

static void fit_lens(Lens &lens, Size cells, const StageState &state)
{
	const bool veiled = state.variant & WITH_VEIL;
	const bool lists_pixels = state.variant & WITH_SPHERES || has_edges(state.world.view);
	const size_t ring_pixels = std::min<size_t>(area(cells), RING_ROOM) * CELL_PIXELS;
	const size_t entries = PIXEL_LISTS * area(cells) + (lists_pixels ? CELL_PIXELS * area(cells) + ring_pixels : 0);
	size_t pool_bytes = area(cells) * CELL_PIXELS * RAY_END_BYTES;
	gpu_fit(lens.nodes, area({2 * cells.width + 1, (veiled ? 2 : 1) * (2 * cells.height + 2)}));
	gpu_fit(lens.lists, LIST_COUNT * sizeof(ListHead) + entries * sizeof(int));
	gpu_fit(lens.ring, ring_pixels * sizeof(float4));
	gpu_fit(lens.pool, pool_bytes);
	if (veiled)
		gpu_fit(lens.veils, pool_bytes);
	else
		gpu_release(lens.veils);
}

void render_lens(Lens &lens, const Stage &stage, const Radiance &radiance, Samples samples)
{
	const int end = samples.first + samples.count;
	const Size all = divide_up(radiance.color.size, CELL);
	const int cells_at_once = std::min(MAX_BAND_CELLS, gpu_pixels_at_once() / CELL_PIXELS);
	const Size most = {all.width, std::clamp(cells_at_once / all.width, 1, all.height)};
	fit_lens(lens, most, stage.state);
	const StageState rays = rays_of(stage.state), light = light_of(stage.state);
	const Inputs inputs = with(stage_inputs(stage), {{LISTS_BUFFER, lens.lists},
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
			                   inputs,
			                   {row * CELL, all.width, std::min(most.height, all.height - row),
			                    single(LATTICE_TOLERANCE), RING_ROOM, first, std::min(end - first, SAMPLES_AT_ONCE)},
			                   stage.state.variant & ~GAS_BITS};
			const bool traces = first == samples.first && (lens.traced != rays || most != all);
			empty_lists(band, traces ? LIST_COUNT : LIST_SKY);
			if (traces) {
				trace_lattice(band, lens.nodes);
				lens.traced = most == all ? rays : StageState{};
				lens.ring_lit = {};
			}
			const bool shades_ring = rays.world.view.ring_rays && !(band.variant & ONLY_GEOMETRY);
			shade_cells(band, traces, shades_ring && std::exchange(lens.ring_lit, light) != light);
			sample_edges(band, stage, radiance.color);
		}
}

void trace_motion(const Stage &stage, const Radiance &radiance)
{
	const World &world = stage.state.world;
	if (world.moment.earlier == world.view)
		return;
	time_pass("motion");
	int variant = (stage.state.variant & (GEOMETRY_BITS | CAMERA_BITS)) | NO_DELAY |
	              (world.moment.earlier.velocity.w > 1) * WITH_BOOST;
	gpu_dispatch_pixels({"lens_motion", variant}, with(stage_inputs(stage), {{MOTION_IMAGE, radiance.motion}}),
	                    divide_up(radiance.motion.size, MOTION_BLOCK));
}

void release_lens(Lens &lens)
{
	gpu_release_all(lens.nodes, lens.lists, lens.pool, lens.veils, lens.ring);
	lens = {};
}
