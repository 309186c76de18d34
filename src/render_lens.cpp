// The lens view's colour. A coarse lattice of rays is traced first. Where it is smooth the pixels' rays are
// interpolated from it; the rough cells are traced in full.
#include "render_passes.h"
#include "shaders/lens_lattice.h"

constexpr size_t RAY_END_BYTES = 16;
constexpr int RING_ROOM = 16384; // cells in one band; a ring round the largest picture has half as many

static Inputs lattice_inputs(const Lens &lens, const Stage &stage)
{
	return with(stage_inputs(stage), {{LISTS_BUFFER, lens.lists},
	                                  {POOL_BUFFER, lens.pool},
	                                  {VEILS_BUFFER, lens.veils},
	                                  {RING_BUFFER, lens.ring},
	                                  {NODES_TEXTURE, lens.nodes}});
}

static void trace_lattice(const Lens &lens, const Stage &stage, const LatticeArgs &band)
{
	time_pass("lattice");
	Inputs inputs = lattice_inputs(lens, stage);
	gpu_dispatch_pixels({"lens_nodes", stage.state.variant & (WITH_HOLE | CAMERA_BITS | WITH_VEIL)},
	                    with(inputs, {{RESULT_IMAGE, lens.nodes}}),
	                    {2 * band.cells_across + 1, 2 * band.cells_down + 1}, band);
	gpu_dispatch_pixels({"lens_sort", rays_of(stage.state).variant | NO_DELAY | THICK_RAYS}, inputs,
	                    {band.cells_across, band.cells_down}, band);
}

static void run_list(const Lens &lens, int list, const Shader &shader, const Inputs &inputs, LatticeArgs args)
{
	args.list = list;
	gpu_dispatch_indirect(shader, inputs, lens.lists, list * sizeof(ListHead), args);
}

static void add_spheres(const Lens &lens, const Stage &stage, int variant, const Inputs &inputs,
                        const LatticeArgs &band)
{
	time_pass("spheres");
	run_list(lens, LIST_ROUGH, {"lens_gather"}, inputs, band);
	run_list(lens, LIST_POLISHED, {"lens_sphere", variant}, inputs, band);
	if (!std::ranges::all_of(stage.spheres, is_polished))
		run_list(lens, LIST_DULL, {"lens_sphere", variant & ~WITH_MIRRORS}, inputs, band);
}

static void add_stars(const Lens &lens, int variant, const Inputs &shading, const LatticeArgs &band)
{
	time_pass("stars");
	const ListHead empty = {0, 1, 1, 0};
	gpu_write(lens.crowded, std::as_bytes(std::span(&empty, 1)));
	Inputs inputs = with(shading, {{CROWDED_BUFFER, lens.crowded}});
	gpu_dispatch({"lens_stars", variant}, inputs, {divide_up(band.cells_across * band.cells_down, LIST_THREADS), 1},
	             band);
	gpu_dispatch_indirect({"lens_crowds", variant}, inputs, lens.crowded, 0, band);
}

// Each shader's variant leaves out what it does not read, lest it be compiled again for nothing.
static void add_samples(const Lens &lens, const Stage &stage, const Radiance &radiance, LatticeArgs band,
                        Samples samples)
{
	constexpr int SPHERE_BITS = WITH_SPHERES | WITH_LIGHT_PROBES | WITH_MIRRORS | WITH_LAMPS | WITH_INSPECT;
	constexpr int SKY_BITS = WITH_STARS | WITH_FADE | WITH_BLUR;
	const int variant = stage.state.variant & ~GAS_BITS, plain = variant & ~SPHERE_BITS;
	Inputs inputs =
	    with(lattice_inputs(lens, stage), {{RESULT_IMAGE, radiance.color}, {MOTION_IMAGE, radiance.motion}});
	for (band.sample_number = samples.first; band.sample_number < samples.first + samples.count; band.sample_number++) {
		bool leads = band.sample_number == samples.first && samples.first + samples.count > lens.samples_traced;
		band.sample_count = leads ? samples.count : 0;
		time_pass("trace");
		run_list(lens, leads ? LIST_RAYS : LIST_ROUGH, {"lens_trace", rays_of(stage.state).variant}, inputs, band);
		time_pass("edges");
		run_list(lens, LIST_ROUGH, {"lens_rough", plain}, inputs, band);
		if (variant & WITH_SPHERES && !(variant & ONLY_GEOMETRY))
			add_spheres(lens, stage, variant & ~WITH_BLUR, inputs, band);
	}
	time_pass("shade");
	band.sample_number = samples.first;
	band.sample_count = samples.count;
	const int sharp_stars = variant & WITH_BLUR ? 0 : variant & WITH_STARS; // which have a pass of their own
	run_list(lens, LIST_SKY, {"lens_smooth", plain & ~(WITH_VEIL | sharp_stars), LIST_SKY}, inputs, band);
	if (variant & WITH_HOLE)
		run_list(lens, LIST_DISK, {"lens_smooth", plain & ~(WITH_VEIL | SKY_BITS), LIST_DISK}, inputs, band);
	if (variant & WITH_VEIL)
		run_list(lens, LIST_VEILED, {"lens_smooth", plain, LIST_VEILED}, inputs, band);
	if (sharp_stars && !(variant & ONLY_GEOMETRY))
		add_stars(lens, variant & (WITH_HOLE | WITH_STARS | CAMERA_BITS), inputs, band);
}

static void fit_lens(Lens &lens, Size cells, int variant)
{
	const bool veiled = variant & WITH_VEIL;
	const size_t entries = (LIST_DULL + (variant & WITH_SPHERES ? CELL_PIXELS : 0)) * area(cells);
	size_t pool_bytes = area(cells) * CELL_PIXELS * RAY_END_BYTES;
	gpu_fit(lens.nodes, {.size = {2 * cells.width + 1, (veiled ? 2 : 1) * (2 * cells.height + 2)}});
	gpu_fit(lens.lists, LIST_COUNT * sizeof(ListHead) + entries * sizeof(int));
	gpu_fit(lens.ring, std::min<size_t>(area(cells), RING_ROOM) * CELL_PIXELS * sizeof(float4));
	gpu_fit(lens.crowded, sizeof(ListHead) + area(cells) * sizeof(int));
	gpu_fit(lens.pool, pool_bytes);
	if (veiled)
		gpu_fit(lens.veils, pool_bytes);
	else
		gpu_release(lens.veils);
}

void render_lens(Lens &lens, const Stage &stage, const Radiance &radiance, Samples samples)
{
	const int variant = stage.state.variant, end = samples.first + samples.count;
	const Size all = divide_up(radiance.color.size, CELL);
	const int cells_at_once = std::min(MAX_BAND_CELLS, gpu_pixels_at_once() / CELL_PIXELS);
	const Size most = {all.width, std::clamp(cells_at_once / all.width, 1, all.height)};
	fit_lens(lens, most, variant);
	const StageState rays = rays_of(stage.state), light = light_of(stage.state);
	for (int row = 0; row < all.height; row += most.height) {
		LatticeArgs band = {row * CELL, all.width, std::min(most.height, all.height - row), single(LATTICE_TOLERANCE),
		                    RING_ROOM};
		if (lens.traced != rays || most != all) {
			trace_lattice(lens, stage, band);
			lens.traced = most == all ? rays : StageState{};
			lens.ring_lit = {};
			lens.samples_traced = 0;
		}
		if (rays.world.view.ring_rays && !(variant & ONLY_GEOMETRY) && std::exchange(lens.ring_lit, light) != light) {
			time_pass("ring");
			run_list(
			    lens, LIST_RING,
			    {"lens_ring", (variant & (GEOMETRY_BITS | CAMERA_BITS | WITH_VEIL | WITH_FADE | WITH_BLUR)) | NO_DELAY},
			    lattice_inputs(lens, stage), band);
		}
		for (int first = samples.first; first < end; first += SAMPLES_AT_ONCE) {
			if (first > samples.first || row > 0)
				gpu_submit();
			add_samples(lens, stage, radiance, band, {first, std::min(end - first, SAMPLES_AT_ONCE)});
		}
	}
	lens.samples_traced = std::max(lens.samples_traced, end);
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
	gpu_release_all(lens.nodes, lens.lists, lens.pool, lens.veils, lens.ring, lens.crowded);
	lens = {};
}
