// What the distant telescope measures by integrating over its image plane: area-averaged pixels of flux, the totals and
// the line profile. All three use the adaptive quadrature that shaders/data_quadrature.h describes.
#include "render_passes.h"
#include "shaders/data_quadrature.h"

#include <numbers>

constexpr int SURVEY_CELLS = 64;      // across the coarse first integration, whose total scales the tolerances
constexpr int COARSE_EDGE_FACTOR = 8; // how much farther apart a coarse integration's rays are at an edge

RenderRequest aim_telescope(GpuScene &gpu_scene, const Scene &scene, RenderRequest request)
{
	const Settings settings = telescope_settings(scene.settings);
	request.camera = request.previous = moving_camera(settings);
	// The travel time's term in ln(distance) is taken out, so that the spot's phase does not depend on the distance.
	request.camera.clock_lead = settings.hole ? std::log(settings.distance / TELESCOPE_DISTANCE) : 0;
	update_gpu_scene(gpu_scene, {settings, scene.spheres}, request);
	return request;
}

// ---- The quadrature

// One integration.
struct Integral {
	int kind;     // INTEGRATE_FLUX, INTEGRATE_PIXELS or INTEGRATE_PROFILE
	Size patches; // in the first round
	QuadratureArgs args;
	QuadratureHeader header;
	Texture pixels; // the result of INTEGRATE_PIXELS
	Buffer results; // the result of INTEGRATE_FLUX or INTEGRATE_PROFILE
};

// Starts an integral with the source's size and shape; QuadratureHeader defines them. `settings` are the telescope's.
static Integral make_integral(const Settings &settings, int kind)
{
	constexpr double MAX_LENSING = 3; // in r_s: by how much an impact parameter can exceed the periapsis
	double thickness = has_disk(settings) ? 0 : 1, edge_resolution = 0.005;
	if (settings.flow && settings.flow_flatness > 0)
		thickness = std::min(thickness, 1 / settings.flow_flatness);
	if (settings.riaf)
		thickness = std::min(thickness, settings.riaf_thickness);
	if (has_disk(settings)) // a narrow ring needs several rays across it
		edge_resolution = std::clamp((1 - disk_inner_edge(settings) / settings.outer) / 8, 1e-4, edge_resolution);
	const double aspect = std::clamp(std::hypot(sin_cos(settings.inclination).cosine, thickness), 0.003, 1.0);
	const double core_radius = settings.flow && !settings.hole ? std::min(settings.flow_radius, 1.0) : 1;
	return {
	    .kind = kind,
	    .args = {.core_radius = to_float(core_radius), .tolerance = to_float(std::pow(10, -2 - settings.quality / 2))},
	    .header = {.source_radius = to_float(source_radius(settings) + MAX_LENSING),
	               .aspect = to_float(aspect),
	               .edge_resolution = to_float(edge_resolution)}};
}

// Returns how many rounds, each dividing by 4, take a cell of this size, in r_s, down to the source's finest detail.
static int rounds_needed(const Integral &integral, const Settings &settings, double cell_size)
{
	constexpr double MIN_ROUNDS = 3;
	double finest = integral.header.edge_resolution * integral.args.core_radius;
	if (settings.spot) // its secondary image is many times thinner than it is
		finest = std::min(finest, settings.spot_size / 32);
	return round_to_int(std::clamp<double>(std::ceil(std::log2(cell_size / finest) / 2) + 1, MIN_ROUNDS, MAX_ROUNDS));
}

// Covers the whole source with rings round the hole, cells x cells in all.
static void use_polar_grid(Integral &integral, const Settings &settings, int cells)
{
	QuadratureArgs &args = integral.args;
	integral.patches = {cells / PATCH_CELLS, cells / PATCH_CELLS};
	args.cell_size = to_float(1.0 / cells);
	args.ring_step = to_float(std::asinh(integral.header.source_radius / args.core_radius) / cells);
	const double radius = settings.spot ? std::max(settings.spot_radius, 1.0) : args.core_radius;
	args.round_count =
	    rounds_needed(integral, settings, radius * std::max<double>(2 * std::numbers::pi / cells, args.ring_step));
}

static void integrate(Quadrature &quadrature, const GpuScene &gpu_scene, Integral integral)
{
	const int first_count = integral.patches.width * integral.patches.height;
	for (ListHead &round : integral.header.rounds)
		round = {.groups_y = 1, .groups_z = 1};
	integral.header.rounds[0] = {divide_up(first_count, PATCHES_IN_GROUP), 1, 1, first_count};
	gpu_ensure(quadrature.patches, sizeof integral.header + sizeof(FluxSum) + MAX_PATCHES * sizeof(Patch));
	gpu_write(quadrature.patches, std::as_bytes(std::span(&integral.header, 1)));
	gpu_ensure(quadrature.no_pixels, {.size = {1, 1}, .format = Format::R32F, .layers = 1});
	gpu_ensure(quadrature.no_results, sizeof(FluxSum));
	const Bindings bindings = merge_bindings(
	    scene_bindings(gpu_scene), {{PATCHES_BUFFER, quadrature.patches},
	                                {BINS_BUFFER, quadrature.bins},
	                                {RESULT_IMAGE, integral.pixels.id ? integral.pixels : quadrature.no_pixels},
	                                {RESULT_BUFFER, integral.results.id ? integral.results : quadrature.no_results}});

	// Only the line profile has a pipeline of its own. The other kinds share one, which reads args.kind.
	const bool is_profile = integral.kind == INTEGRATE_PROFILE;
	const int variant = transfer_variant(gpu_scene) & ~(is_profile ? WITH_SCATTERING | NO_SKY : 0);
	const Shader trace = {"data_quadrature", variant, is_profile}, reduce = {"data_reduce"};
	QuadratureArgs &args = integral.args;
	args.kind = integral.kind;
	args.patches_across = integral.patches.width;
	for (args.round = 0; args.round < args.round_count; args.round++)
		gpu_dispatch_indirect(trace, bindings, quadrature.patches, args.round * sizeof(ListHead), args);
	// The tree of patches is summed from its leaves up. The last round has no children to add.
	for (args.round = args.round_count - 2; args.round > 0 && !is_profile; args.round--)
		gpu_dispatch_indirect(reduce, bindings, quadrature.patches, args.round * sizeof(ListHead), args);
	args.round = 0;
	const int results = is_profile ? static_cast<int>(integral.results.size / sizeof(float)) : 1;
	if (integral.kind != INTEGRATE_PIXELS)
		gpu_dispatch(reduce, bindings, {divide_up(results, QUADRATURE_THREADS), 1}, args);
}

// Leaves a rough total on the GPU. It refines only where a feature could hide.
static void survey_flux(Quadrature &quadrature, const GpuScene &gpu_scene, Integral integral)
{
	integral.kind = INTEGRATE_FLUX;
	integral.args.tolerance = 0;
	integral.header.edge_resolution *= COARSE_EDGE_FACTOR;
	integrate(quadrature, gpu_scene, integral);
}

// ---- Its three uses

void integrate_pixels(Quadrature &quadrature, const GpuScene &gpu_scene, const Settings &scene_settings,
                      const RenderRequest &request, const Texture &pixels, Rows rows)
{
	const Settings settings = telescope_settings(scene_settings);
	const Size full = full_size(request);
	Integral integral = make_integral(settings, INTEGRATE_PIXELS);
	integral.header.pixel_tolerance = to_float(0.08 / request.samples);

	// The survey covers the full picture, so that every tile of a tiled rendering has the same tolerances.
	Integral survey = integral;
	const double cell = 1.0 * std::max(full.width, full.height) / SURVEY_CELLS;
	survey.patches = {round_to_int(std::ceil(full.width / cell / PATCH_CELLS)),
	                  round_to_int(std::ceil(full.height / cell / PATCH_CELLS))};
	survey.args.left = to_float(-0.5 * PATCH_CELLS * survey.patches.width);
	survey.args.top = to_float(-0.5 * PATCH_CELLS * survey.patches.height);
	survey.args.cell_size = to_float(cell);
	survey.args.round_count = rounds_needed(survey, settings, cell * pixel_in_rs(request));
	survey_flux(quadrature, gpu_scene, survey);

	integral.pixels = pixels;
	integral.args.left = to_float(-0.5 * full.width);
	integral.args.cell_size = 1;
	integral.args.round_count = rounds_needed(integral, settings, pixel_in_rs(request));
	const int across = divide_up(full.width, PATCH_CELLS);
	const int max_patches = std::min(MAX_PATCHES_TO_REFINE, gpu_pixels_at_once() / (4 * PATCH_RAYS));
	const int strip_rows = PATCH_CELLS * std::max(max_patches / across, 1);
	for (int done = 0; done < rows.count; done += strip_rows) {
		if (done > 0)
			gpu_submit();
		integral.patches = {across, divide_up(std::min(strip_rows, rows.count - done), PATCH_CELLS)};
		integral.args.top = to_float(request.top + rows.first + done - 0.5 * full.height);
		integrate(quadrature, gpu_scene, integral);
	}
}

// Aims the telescope for an integral over the whole source, and returns its settings. The picture's field and roll play
// no part in that.
static Settings aim_at_source(GpuScene &gpu_scene, const Scene &scene)
{
	Scene unrolled = {scene.settings, scene.spheres};
	unrolled.settings.roll = 0;
	aim_telescope(gpu_scene, unrolled, {.size = {1, 1}, .samples = 1, .channel = CHANNEL_FLUX});
	return telescope_settings(unrolled.settings);
}

Totals telescope_totals(Renderer &renderer, const Scene &scene, bool coarse)
{
	const Settings settings = aim_at_source(renderer.gpu_scene, scene);
	Quadrature &quadrature = renderer.quadrature;
	time_pass("totals");
	Integral integral = make_integral(settings, INTEGRATE_FLUX);
	use_polar_grid(integral, settings, SURVEY_CELLS / 2);
	survey_flux(quadrature, renderer.gpu_scene, integral);
	use_polar_grid(integral, settings, coarse ? SURVEY_CELLS : 2 * SURVEY_CELLS);
	if (coarse) {
		integral.args.tolerance = to_float(1e-4);
		integral.header.edge_resolution *= COARSE_EDGE_FACTOR;
	}
	gpu_ensure(quadrature.results, sizeof(FluxSum), Memory::DOWNLOAD);
	integral.results = quadrature.results;
	integrate(quadrature, renderer.gpu_scene, integral);

	const auto [stokes, moment] = gpu_read<FluxSum>(quadrature.results)[0];
	const double flux = stokes.x, weight = flux > 0 && std::isfinite(flux) ? 1 / flux : NAN;
	const auto [sine, cosine] = sin_cos(2 * scene.settings.roll); // a roll turns Q and U by twice its angle
	return {.flux = flux,
	        .x = moment.x * weight,
	        .y = moment.y * weight,
	        .q = stokes.y * cosine - stokes.z * sine + 0.0, // adding 0 turns -0 into 0
	        .u = stokes.y * sine + stokes.z * cosine + 0.0,
	        .v = stokes.w};
}

Profile line_profile(Renderer &renderer, const Scene &scene, int cells)
{
	constexpr double MIN_REDSHIFT_SPAN = 2, MAX_REDSHIFT = 10; // the least and the most g that the bins reach
	Scene disk_only = {scene.settings, scene.spheres};
	disk_only.settings.disk = is_disk_enabled(scene.settings) ? DISK_ON : DISK_OFF;
	disk_only.settings.flow = disk_only.settings.spot = disk_only.settings.riaf = false;
	const Settings settings = aim_at_source(renderer.gpu_scene, disk_only);
	Quadrature &quadrature = renderer.quadrature;
	time_pass("profile");
	const size_t bins = round_to_int(std::ceil(MAX_REDSHIFT / settings.bin_width));
	gpu_ensure(quadrature.bins, bins * BIN_WORDS * sizeof(uint32_t));
	gpu_write(quadrature.bins, std::vector<std::byte>(quadrature.bins.size));
	gpu_ensure(quadrature.results, bins * sizeof(float), Memory::DOWNLOAD);

	// Every edge is refined through all the rounds, since the profile's noise comes from the cells that edges cross.
	Integral integral = make_integral(settings, INTEGRATE_PROFILE);
	use_polar_grid(integral, settings, cells);
	integral.results = quadrature.results;
	integral.args.round_count = 4;
	integral.args.bin_width = to_float(settings.bin_width);
	integral.args.emissivity = to_float(settings.emissivity);
	integral.header.edge_resolution = 0;
	integral.header.aspect = 1;
	integrate(quadrature, renderer.gpu_scene, integral);

	const std::vector<float> fluxes = gpu_read<float>(quadrature.results);
	Profile profile = {settings.bin_width, {fluxes.begin(), fluxes.end()}};
	const size_t min_bins = round_to_int(std::ceil(MIN_REDSHIFT_SPAN / settings.bin_width));
	while (profile.flux.size() > min_bins && profile.flux.back() == 0)
		profile.flux.pop_back();
	double total = 0;
	for (double flux : profile.flux)
		total += flux;
	for (double &flux : profile.flux)
		flux = total > 0 ? flux / (total * settings.bin_width) : 0;
	return profile;
}
