// The disk's relativistic line profile: how much of a sharp line's flux arrives at each redshift.
//
// The camera's sky is cut into patches, in angle round the hole and ring number out from it. Within a patch's cells g
// is taken to be linear, and each spreads its flux over the g that it spans. A cell that an edge crosses is cut again.
#include "render_passes.h"
#include "shaders/data_profile.h"

#include <numeric>

constexpr double LEAST_SPAN = 2, MOST_SPAN = 100; // of g, from 0

static void empty_bins(Buffer &sums, int bins, int patches)
{
	std::array<ListHead, PROFILE_ROUNDS> rounds;
	rounds.fill({0, 1, 1, 0});
	rounds[0] = {divide_up(patches, PATCHES_IN_GROUP), 1, 1, patches};
	std::vector<std::byte> bytes(sizeof rounds + sizeof(uint32_t) * BIN_WORDS * bins);
	std::ranges::copy(std::as_bytes(std::span(rounds)), bytes.begin());
	gpu_ensure(sums, bytes.size());
	gpu_write(sums, bytes);
}

// Each round leaves the next its patches and their count, so the CPU waits only once.
static std::span<const float> sum_bins(Binning &binning, const GpuScene &gpu_scene, const Patches &cover,
                                       const Settings &settings)
{
	const int bins = round_to_int(std::ceil(MOST_SPAN / settings.bin_width));
	empty_bins(binning.sums, bins, static_cast<int>(cover.corners.size()));
	for (Buffer &patches : binning.patches)
		gpu_ensure(patches, sizeof(vec2s) * MOST_PATCHES_TO_CUT * PATCH_CELLS * PATCH_CELLS);
	gpu_write(binning.patches[0], std::as_bytes(std::span(cover.corners)));
	PatchArgs args = patch_args(cover, bins);
	args.bin_width = to_float(settings.bin_width);
	args.emissivity = to_float(settings.emissivity);
	const int geometry = gpu_scene.state.variant & GEOMETRY_BITS;
	const Shader shader = {"data_profile", geometry | NO_DELAY | (geometry & WITH_SPHERES ? 0 : NO_AZIMUTH)};
	for (; args.cuts < PROFILE_ROUNDS; args.cuts++, args.cell /= PATCH_CELLS)
		gpu_dispatch_indirect(
		    shader,
		    merge_bindings(scene_bindings(gpu_scene), {{PATCHES_BUFFER, binning.patches[args.cuts % 2]},
		                                               {RESULT_BUFFER, binning.patches[1 - args.cuts % 2]},
		                                               {BINS_BUFFER, binning.sums}}),
		    binning.sums, args.cuts * sizeof(ListHead), args);
	gpu_ensure(binning.fluxes, bins * sizeof(float), Memory::DOWNLOAD);
	gpu_dispatch({"data_bins"}, {{BINS_BUFFER, binning.sums}, {RESULT_BUFFER, binning.fluxes}},
	             {divide_up(bins, BIN_THREADS), 1}, CountArgs{bins});
	gpu_wait(gpu_submit());
	return mapped_as<float>(binning.fluxes);
}

Profile line_profile(Renderer &renderer, const Scene &scene, int side)
{
	const Settings &settings = scene.settings;
	RenderRequest hovering = camera_request(settings, ActiveCamera::SIMULATION);
	hovering.camera = still_pinhole(hovering.camera);
	hovering.camera.distance = std::max(hovering.camera.distance, nearest_hover(settings));
	update_gpu_scene(renderer.gpu_scene, scene, hovering);
	time_pass("profile");
	std::span<const float> fluxes =
	    sum_bins(renderer.binning, renderer.gpu_scene,
	             cover_source(hovering.camera.distance, {1, disk_outer_edge(settings)}, side), settings);

	Profile profile = {settings.bin_width, {fluxes.begin(), fluxes.end()}};
	while (std::ssize(profile.flux) > round_to_int(std::ceil(LEAST_SPAN / settings.bin_width)) &&
	       profile.flux.back() == 0)
		profile.flux.pop_back();
	double total = std::reduce(profile.flux.begin(), profile.flux.end());
	for (double &flux : profile.flux)
		flux = total > 0 ? flux / (total * settings.bin_width) : 0;
	return profile;
}
