#include "lens.h"

#include "shaders/lattice.h"
#include "timing.h"

#include <cmath>

constexpr size_t RAY_END_BYTES = 16;

struct Band {
	int top;
	Size cells;
};

// Where in its pixel a sample falls: a rotated grid for four, else the plastic number's sequence from the centre.
static std::array<float, 4> sample_offset(int sample, int samples)
{
	constexpr float ROTATED_GRID[4][2] = {{0.375, 0.125}, {0.625, 0.875}, {0.125, 0.625}, {0.875, 0.375}};
	if (samples == 4)
		return {ROTATED_GRID[sample][0], ROTATED_GRID[sample][1]};
	return {single(std::fmod(0.5 + sample * 0.7548776662, 1)), single(std::fmod(0.5 + sample * 0.5698402910, 1))};
}

static Bindings band_bindings(const Lens &lens, const Stage &stage, const Band &band)
{
	Bindings bindings = stage_bindings(stage);
	bindings.buffers[2] = lens.lists;
	bindings.buffers[3] = lens.pool;
	bindings.textures[8] = lens.nodes;
	bindings.args = {band.top, band.cells.width * band.cells.height};
	return bindings;
}

static void trace_lattice(const Lens &lens, const Stage &stage, const Band &band)
{
	time_pass("lattice");
	Bindings bindings = band_bindings(lens, stage, band);
	bindings.images = {{{lens.nodes}}};
	gpu_dispatch_pixels({"lattice_nodes", stage.state.variant & WITH_HOLE}, bindings, lens.nodes.size);
	bindings.images = {};
	bindings.args[2] = band.cells.width;
	bindings.args[3] = band.cells.height;
	bindings.amounts = {single(LATTICE_TOLERANCE)};
	gpu_dispatch_pixels({"lattice_sort", (stage.state.variant & GEOMETRY_BITS) | NO_DELAY | THICK_RAYS}, bindings,
	                    band.cells);
}

static void add_sample(const Lens &lens, const Stage &stage, const Targets &targets, const Band &band, int sample)
{
	int variant = stage.state.variant;
	Bindings bindings = band_bindings(lens, stage, band);
	bindings.args[2] = sample;
	bindings.args[3] = sample < lens.samples_traced;
	bindings.amounts = sample_offset(sample, stage.state.world.view.samples);
	auto run = [&](int list, Shader shader) {
		gpu_dispatch_indirect(shader, bindings, lens.lists, list * sizeof(ListHead));
	};

	time_pass("trace");
	run(LIST_ROUGH, {"lattice_trace", variant & GEOMETRY_BITS});
	time_pass("shade");
	bindings.images = {{{targets.color}, {targets.motion}}};
	run(LIST_ROUGH, {"lattice_rough", variant});
	variant &= ~(WITH_SPHERES | WITH_PROBES | WITH_INSPECT);
	run(LIST_SKY, {"lattice_smooth", variant | LIST_SKY << FIRST_OWN_BIT});
	variant &= ~(WITH_STARS | WITH_FADE | WITH_BLUR);
	if (variant & WITH_HOLE)
		run(LIST_DISK, {"lattice_smooth", variant | LIST_DISK << FIRST_OWN_BIT});

	const View &view = stage.state.world.view;
	if (view.refines_ring && sample == view.samples - 1 && !(variant & ONLY_GEOMETRY)) {
		time_pass("ring");
		run(LIST_RING, {"lattice_ring", (stage.state.variant & GEOMETRY_BITS) | NO_DELAY});
	}
}

void render_lens(Lens &lens, const Stage &stage, const Targets &targets, Samples samples)
{
	Size all = divide_up(targets.color.size, CELL),
	     most = {all.width, std::min(all.height, MAX_BAND_CELLS / all.width)};
	gpu_fit(lens.nodes, {.size = {2 * most.width + 1, 2 * most.height + 1}});
	gpu_fit(lens.lists, LIST_COUNT * (sizeof(ListHead) + area(most) * sizeof(int)));
	gpu_fit(lens.pool, area(most) * CELL_PIXELS * RAY_END_BYTES);

	const StageState rays = rays_of(stage.state);
	for (int row = 0; row < all.height; row += most.height) {
		Band band = {row * CELL, {all.width, std::min(most.height, all.height - row)}};
		if (lens.traced != rays || most != all) {
			trace_lattice(lens, stage, band);
			lens.traced = rays;
			lens.samples_traced = 0;
		}
		for (int sample = samples.first; sample < samples.first + samples.count; sample++) {
			if (sample > samples.first || row > 0)
				gpu_submit(); // keeps each submission short, for the driver's watchdog
			add_sample(lens, stage, targets, band, sample);
		}
	}
	lens.samples_traced = std::max(lens.samples_traced, samples.first + samples.count);
}

void release_lens(Lens &lens)
{
	gpu_release_all(lens.nodes, lens.lists, lens.pool);
	lens = {};
}
