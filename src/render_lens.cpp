// The lens view's colour. A coarse lattice of rays is traced first. Where it is smooth the pixels' rays are
// interpolated from it; the rough cells are traced in full.
#include "render_passes.h"
#include "shaders/lens_lattice.h"

constexpr size_t RAY_END_BYTES = 16;

// Where in its pixel a sample falls: a rotated grid for four, else the plastic number's sequence from the centre.
static vec2s sample_offset(int sample, int samples)
{
	constexpr float ROTATED_GRID[4][2] = {{0.375, 0.125}, {0.625, 0.875}, {0.125, 0.625}, {0.875, 0.375}};
	if (samples == 4)
		return make_vec2(ROTATED_GRID[sample][0], ROTATED_GRID[sample][1]);
	return make_vec2(std::fmod(0.5 + sample * 0.7548776662, 1), std::fmod(0.5 + sample * 0.5698402910, 1));
}

static Inputs lattice_inputs(const Lens &lens, const Stage &stage)
{
	return with(stage_inputs(stage),
	            {{LISTS_BUFFER, lens.lists}, {POOL_BUFFER, lens.pool}, {NODES_TEXTURE, lens.nodes}});
}

static void trace_lattice(const Lens &lens, const Stage &stage, const LatticeArgs &band)
{
	time_pass("lattice");
	Inputs inputs = lattice_inputs(lens, stage);
	gpu_dispatch_pixels({"lens_nodes", stage.state.variant & WITH_HOLE}, with(inputs, {{RESULT_IMAGE, lens.nodes}}),
	                    lens.nodes.size, band);
	gpu_dispatch_pixels({"lens_sort", (stage.state.variant & GEOMETRY_BITS) | NO_DELAY | THICK_RAYS}, inputs,
	                    {band.cells_across, band.cells_down}, band);
}

static void add_sample(const Lens &lens, const Stage &stage, const Radiance &radiance, LatticeArgs band, int sample)
{
	const View &view = stage.state.world.view;
	int variant = stage.state.variant;
	vec2s offset = sample_offset(sample, view.samples);
	band.sample_number = sample;
	band.traced_before = sample < lens.samples_traced;
	band.offset_x = offset.x;
	band.offset_y = offset.y;
	Inputs inputs =
	    with(lattice_inputs(lens, stage), {{RESULT_IMAGE, radiance.color}, {MOTION_IMAGE, radiance.motion}});
	auto run = [&](int list, const Shader &shader) {
		gpu_dispatch_indirect(shader, inputs, lens.lists, list * sizeof(ListHead), band);
	};

	time_pass("trace");
	run(LIST_ROUGH, {"lens_trace", variant & GEOMETRY_BITS});
	time_pass("shade");
	run(LIST_ROUGH, {"lens_rough", variant});
	variant &= ~(WITH_SPHERES | WITH_LIGHT_PROBES | WITH_INSPECT);
	run(LIST_SKY, {"lens_smooth", variant, LIST_SKY});
	variant &= ~(WITH_STARS | WITH_FADE | WITH_BLUR);
	if (variant & WITH_HOLE)
		run(LIST_DISK, {"lens_smooth", variant, LIST_DISK});
	if (view.refines_ring && sample == view.samples - 1 && !(variant & ONLY_GEOMETRY)) {
		time_pass("ring");
		run(LIST_RING, {"lens_ring", (stage.state.variant & GEOMETRY_BITS) | NO_DELAY});
	}
}

void render_lens(Lens &lens, const Stage &stage, const Radiance &radiance, Samples samples)
{
	Size all = divide_up(radiance.color.size, CELL),
	     most = {all.width, std::min(all.height, MAX_BAND_CELLS / all.width)};
	gpu_fit(lens.nodes, {.size = {2 * most.width + 1, 2 * most.height + 1}});
	gpu_fit(lens.lists, LIST_COUNT * (sizeof(ListHead) + area(most) * sizeof(int)));
	gpu_fit(lens.pool, area(most) * CELL_PIXELS * RAY_END_BYTES);

	const StageState rays = rays_of(stage.state);
	for (int row = 0; row < all.height; row += most.height) {
		LatticeArgs band = {row * CELL, all.width, std::min(most.height, all.height - row), single(LATTICE_TOLERANCE)};
		if (lens.traced != rays || most != all) {
			trace_lattice(lens, stage, band);
			lens.traced = rays;
			lens.samples_traced = 0;
		}
		for (int sample = samples.first; sample < samples.first + samples.count; sample++) {
			if (sample > samples.first || row > 0)
				gpu_submit(); // keeps each submission short, for the driver's watchdog
			add_sample(lens, stage, radiance, band, sample);
		}
	}
	lens.samples_traced = std::max(lens.samples_traced, samples.first + samples.count);
}

void release_lens(Lens &lens)
{
	gpu_release_all(lens.nodes, lens.lists, lens.pool);
	lens = {};
}
