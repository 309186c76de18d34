// The whole source's flux and centroid. Like the line profile, it cuts the sky into patches. A block of 2 x 2 cells is
// summed by Simpson's rule, or cut again if the trapezoid rules of its two scales disagree.
#include "render_passes.h"

constexpr int MOST_HALVINGS = 8, MOST_SIDE = 1024;
constexpr size_t MOST_BLOCKS = 1 << 16; // to cut at once

struct Block {
	vec2s corner;
	Totals moments; // of x and y, times the flux
	double doubt;
};

static Block block_at(std::span<const TotalRay> patch, vec2s corner, int left, int top, double cell)
{
	Block block = {glms_vec2_add(corner, make_vec2(left * cell, top * cell))};
	for (int y = 0; y < 3; y++)
		for (int x = 0; x < 3; x++) {
			const TotalRay &ray = patch[(top + y) * (PATCH_CELLS + 1) + left + x];
			double flux = ray.flux * cell * cell, share = flux * (x == 1 ? 4 : 1) * (y == 1 ? 4 : 1) / 9;
			block.moments = {block.moments.flux + share, block.moments.x + share * ray.x,
			                 block.moments.y + share * ray.y};
			block.doubt += flux * ((x == 1 ? 1 : 0.5) * (y == 1 ? 1 : 0.5) - (x != 1 && y != 1));
		}
	block.doubt = std::abs(block.doubt);
	return block;
}

static std::vector<TotalRay> trace_patches(const GpuScene &gpu_scene, const Patches &patches)
{
	const int count = static_cast<int>(patches.corners.size()) * PATCH_RAYS;
	return gpu_read_back<TotalRay>(count, [&](const Buffer &answer) {
		Buffer corners = {};
		gpu_store(corners, patches.corners);
		gpu_dispatch({"data_totals", gas_variant(gpu_scene) & ~PANORAMIC},
		             merge_bindings(scene_bindings(gpu_scene), {{PATCHES_BUFFER, corners}, {RESULT_BUFFER, answer}}),
		             {divide_up(count, PROFILE_THREADS), 1}, patch_args(patches, count));
		gpu_release(corners);
	});
}

// A small spot, or a thin layer seen from its edge, must not fall between the first rays.
static int first_side(const Settings &settings, int least)
{
	double needed = settings.spot ? least / 16.0 * settings.spot_radius / settings.spot_size : 0;
	return divide_up(round_to_int(std::clamp<double>(needed, least, MOST_SIDE)), PATCH_CELLS) * PATCH_CELLS;
}

Totals telescope_totals(Renderer &renderer, const Scene &scene, bool roughly)
{
	const Settings &settings = scene.settings;
	RenderRequest request = camera_request(settings, ActiveCamera::SIMULATION);
	request.channel = CHANNEL_FLUX;
	update_gpu_scene(renderer.gpu_scene, scene, request);
	const double tolerance = roughly ? 1e-4 : std::pow(10, -2 - settings.quality / 2);
	const double finest = settings.flow && !settings.hole ? std::min(settings.flow_radius, 1.0) : 1;
	Patches patches = cover_source(request.camera.distance, {finest, source_radius(settings)},
	                               first_side(settings, roughly ? 64 : 128));
	Totals sum = {};
	time_pass("totals");
	for (int halvings = 0; !patches.corners.empty(); halvings++, patches.cell /= 2) {
		const std::vector<TotalRay> rays = trace_patches(renderer.gpu_scene, patches);
		std::vector<Block> blocks;
		double flux = sum.flux;
		for (size_t patch = 0; patch < patches.corners.size(); patch++)
			for (int top = 0; top < PATCH_CELLS; top += 2)
				for (int left = 0; left < PATCH_CELLS; left += 2) {
					blocks.push_back(block_at(std::span(rays).subspan(patch * PATCH_RAYS), patches.corners[patch], left,
					                          top, patches.cell));
					flux += blocks.back().moments.flux;
				}
		patches.corners.clear();
		for (const auto &[corner, moments, doubt] : blocks)
			if (doubt > tolerance * flux && halvings < MOST_HALVINGS && patches.corners.size() < MOST_BLOCKS)
				patches.corners.push_back(corner);
			else
				sum = {sum.flux + moments.flux, sum.x + moments.x, sum.y + moments.y};
	}
	return sum.flux > 0 && std::isfinite(sum.flux) ? Totals{sum.flux, sum.x / sum.flux, sum.y / sum.flux}
	                                               : Totals{sum.flux, NAN, NAN};
}
