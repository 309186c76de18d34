// The telescope's beam: a Gaussian blur, at a cost that does not grow with its width. A wide one is two of half the
// variance, one onto a coarse grid and one back.
#include "render_passes.h"

#include <numbers>

constexpr double NARROW = 3;          // pixels of width, up to which the picture's own grid serves
constexpr double CELLS_A_WIDTH = 1.5; // of the coarse grid; what that aliases is below 1e-4
constexpr int MARGIN = 6;             // of its cells, beyond the picture

// A narrow one keeps the total by its own sum.
static float peak_of(double width)
{
	double sum = 0;
	for (int texel = -20; texel <= 20; texel++)
		sum += std::exp(-0.5 * std::pow(texel / width, 2));
	return to_float(1 / (width > NARROW ? width * std::sqrt(2 * std::numbers::pi) : sum));
}

void apply_beam(Beam &beam, const GpuScene &gpu_scene, const Texture &sharp, const Texture &blurred)
{
	time_pass("beam");
	const double whole = std::max<double>(gpu_scene.state.world.gas.beam, 0.01);
	const bool narrow = whole <= NARROW;
	const double width = narrow ? whole : whole / std::numbers::sqrt2, cell = narrow ? 1 : whole / CELLS_A_WIDTH;
	const int margin = narrow ? 0 : MARGIN;
	auto coarse = [&](int side) { return round_to_int(std::ceil(side / cell)) + 2 * margin; };
	const Size fine = sharp.size, grid = {coarse(fine.width), coarse(fine.height)};
	gpu_ensure(beam.columns, {.size = {grid.width, fine.height}, .format = Format::R32F, .layers = 1});

	auto step = [&](const Texture &from, const Texture &to, int axis, bool coarsens) {
		double own = coarsens ? width : width / cell;
		BeamArgs args = {axis,
		                 from.layer,
		                 to.layer,
		                 to_float(coarsens ? -margin * cell : margin),
		                 to_float(coarsens ? cell : 1 / cell),
		                 to_float(own),
		                 peak_of(own)};
		int last = to.id != blurred.id ? 0 : sharp.id == blurred.id ? BEAM_ON_FLUX : BEAM_ON_COLOR;
		Bindings bindings = {
		    {SOURCE_TEXTURE, from}, {GAS_TEXTURE, last == BEAM_ON_COLOR ? sharp : from}, {RESULT_IMAGE, to}};
		gpu_dispatch_pixels({"gas_beam", gpu_scene.state.variant & PANORAMIC, last},
		                    merge_bindings(scene_bindings(gpu_scene), bindings), to.size, args);
	};
	step(sharp, beam.columns, 0, true);
	if (narrow)
		return step(beam.columns, blurred, 1, true);
	gpu_ensure(beam.grid, {.size = grid, .format = Format::R32F, .layers = 1});
	step(beam.columns, beam.grid, 1, true);
	step(beam.grid, beam.columns, 1, false);
	step(beam.columns, blurred, 0, false);
}

void release_beam(Beam &beam)
{
	gpu_release_all(beam.columns, beam.grid);
}
