// The hot gas: its uniforms, its false colour over the lens view, and the blur of the telescope's beam.
#include "render_passes.h"

#include <numbers>

using std::numbers::pi;

constexpr double REFERENCE_FREQUENCY = 230e9; // at which the flow's and the spot's coefficients are given, in Hz
constexpr double SIGMAS_IN_FWHM = 2.354820045;

// In cgs units.
constexpr double JANSKY = 1e-23;
constexpr double ELECTRON_CHARGE = 4.803204713e-10, ELECTRON_MASS = 9.1093837e-28, PROTON_MASS = 1.67262192e-24;
constexpr double C = LIGHT_CM_PER_SECOND;

// ---- Uniforms

// Coefficients span more decades than a float holds, so the shaders get their logarithms.
constexpr double LOG2_OF_ZERO = -1000;

static double safe_log2(double value)
{
	return value > 0 ? std::log2(value) : LOG2_OF_ZERO;
}

static double beam_sigma_in_rs(const Settings &settings)
{
	return settings.beam / SIGMAS_IN_FWHM * MICROARCSECOND / radians_per_rs(settings);
}

double pixel_in_rs(const RenderRequest &request)
{
	return pixel_size(request.camera, full_size(request)) * request.camera.distance;
}

double beam_in_pixels(const Settings &settings, const RenderRequest &request)
{
	const double pixel =
	    is_telescope_channel(request.channel)
	        ? telescope_field(settings) * MICROARCSECOND / radians_per_rs(settings) / full_size(request).height
	        : pixel_in_rs(request);
	return std::min(beam_sigma_in_rs(settings) / pixel, 1e9);
}

// A falling camera's rays use a time coordinate that is finite on the horizon. This returns how far that lags behind
// Boyer-Lindquist time where the camera is released, in r_s/c. Inside the horizon there is no such time to match.
static double ingoing_time_lag(const Settings &settings)
{
	const double outer = horizon_radius(settings.spin), inner = 2 - outer, u = 1 / (settings.distance * M_PER_RS);
	if (u * outer >= 1)
		return 0;
	return (inner * std::log1p(-u * inner) - outer * std::log1p(-u * outer)) / (outer - inner);
}

// The models of Gold et al. (2020): emissivity goes as frequency^-index, and opacity as frequency^-(2.5 + index).
static void pack_flow_and_spot(Gas &gas, const Settings &settings, const Camera &camera)
{
	// Beyond this opacity only the source function matters, so emission and absorption are lowered together.
	constexpr double MAX_LOG2_OPACITY = 64;
	const double octaves = std::log2(settings.frequency / REFERENCE_FREQUENCY), index = settings.flow_index;
	const double opacity = safe_log2(settings.flow_opacity / M_PER_RS) - (2.5 + index) * octaves;
	const double excess = std::max(opacity - MAX_LOG2_OPACITY, 0.0);
	const double flow = safe_log2(settings.flow * settings.flow_emission / M_PER_RS) - index * octaves - excess;
	const double spot = safe_log2(settings.spot * settings.spot_emission / M_PER_RS) - index * octaves;
	// Emissivities are relative to the largest, so that their sums stay in range. The RIAF's is in absolute units.
	const double scale = std::max({flow, spot, settings.riaf ? 0 : LOG2_OF_ZERO});

	const double omega = spot_angular_velocity(settings);
	const double time =
	    simulation_time(settings) + camera.clock_lead - (camera.in_rain_frame ? ingoing_time_lag(settings) : 0);
	gas.log2_scale = to_float(scale);
	gas.spectral_index = to_float(index);
	gas.flow_radius = to_float(settings.flow_radius * M_PER_RS);
	gas.flow_flatness = to_float(settings.flow_flatness);
	gas.flow_rotation = to_float(settings.flow_rotation);
	gas.log2_flow_emission = to_float(settings.flow_emission > 0 ? flow - scale : LOG2_OF_ZERO);
	gas.log2_flow_opacity = to_float(opacity - excess);
	gas.spot_radius = to_float(settings.spot_radius * M_PER_RS);
	gas.spot_size = to_float(settings.spot_size * M_PER_RS);
	gas.spot_omega = to_float(omega / M_PER_RS);
	gas.spot_phase = to_float(settings.spot ? std::remainder(omega * time, 2 * pi) : 0);
	gas.log2_spot_emission = to_float(settings.spot_emission > 0 ? spot - scale : LOG2_OF_ZERO);
}

// The radiatively inefficient accretion flow of Pu and Broderick (2018), which has B^2 = 4 pi n m_p c^2 / (30 r).
static void pack_riaf(Gas &gas, const Settings &settings)
{
	const double nu = settings.frequency, density = settings.riaf_density;
	const double gravitational_radius = 100 * metres_per_rs(settings) / M_PER_RS; // GM / c^2, in cm
	const double field = std::sqrt(4 * pi * density * PROTON_MASS * C * C / 30);  // in gauss, at r = 1
	const double column = density * ELECTRON_CHARGE * ELECTRON_CHARGE * gravitational_radius;
	const SineCosine pitch = sin_cos(settings.riaf_pitch);
	gas.riaf_theta_e = to_float(BOLTZMANN * settings.riaf_temperature / (ELECTRON_MASS * C * C));
	gas.riaf_thickness = to_float(settings.riaf_thickness);
	gas.riaf_infall = to_float(settings.riaf_infall);
	gas.riaf_pitch_cos = to_float(pitch.cosine);
	gas.riaf_pitch_sin = to_float(pitch.sine);
	gas.log2_cyclotron = to_float(safe_log2(ELECTRON_CHARGE * field / (2 * pi * ELECTRON_MASS * C * nu)));
	gas.log2_synchrotron = to_float(safe_log2(column * nu / (2 * std::numbers::sqrt3 * C)));
	gas.log2_faraday = to_float(safe_log2(column / (ELECTRON_MASS * C * nu)));
	gas.photon_theta_e = to_float(PLANCK * nu / (ELECTRON_MASS * C * C));
}

Gas pack_gas(const Settings &settings, const RenderRequest &request)
{
	const double nu = settings.frequency, log2_planck = std::log2(2 * PLANCK * nu * nu * nu / (C * C));
	// The length of a Gauss-Legendre panel along the ray, in standard deviations of the gas's Gaussian profile.
	const double panel_sigmas = std::min(2.4 * std::pow(10, (6 - settings.quality) / 8), 3.4);
	Gas gas = {.panel_sigmas = to_float(panel_sigmas),
	           .log2_planck = to_float(log2_planck),
	           .log2_disk_planck = to_float(log2_planck - 4 * std::log2(settings.hardening)),
	           .photon_kelvin = to_float(PLANCK * nu / (BOLTZMANN * settings.hardening)),
	           .log2_jansky = to_float(2 * std::log2(radians_per_rs(settings)) - std::log2(JANSKY)),
	           .beam_sigma = to_float(beam_in_pixels(settings, request))};
	pack_flow_and_spot(gas, settings, request.camera);
	pack_riaf(gas, settings);
	return gas;
}

int transfer_variant(const GpuScene &gpu_scene)
{
	const int variant = gpu_scene.key.variant & ~WITH_TRANSLUCENCY;
	return variant | NO_DELAY | NO_SKY | (variant & (WITH_SPHERES | WITH_SPOT) ? 0 : NO_AZIMUTH);
}

// ---- The beam

constexpr double NARROW_BEAM = 3; // in pixels: up to this sigma, the blur runs on the picture's own grid

// A narrow Gaussian is normalised by its own discrete sum, so that the blur conserves flux.
static double gaussian_peak(double sigma)
{
	if (sigma > NARROW_BEAM)
		return 1 / (sigma * std::sqrt(2 * pi));
	double sum = 0;
	for (int texel = -20; texel <= 20; texel++)
		sum += std::exp(-0.5 * std::pow(texel / sigma, 2));
	return 1 / sum;
}

struct BlurStep {
	int axis;
	double offset, scale; // map a texel of the result to the source
	double sigma;         // in the source's texels
};

static void blur_axis(const GpuScene &gpu_scene, BlurStep step, const Texture &source, const Texture &result,
                      const Texture &others = {})
{
	const BeamArgs args = {.axis = step.axis,
	                       .source_layer = source.layer,
	                       .result_layer = result.layer,
	                       .offset = to_float(step.offset),
	                       .scale = to_float(step.scale),
	                       .sigma = to_float(step.sigma),
	                       .peak = to_float(gaussian_peak(step.sigma)),
	                       .copies_others = others.id != 0};
	const Bindings bindings = {{UNIFORM_BLOCK, gpu_scene.uniforms},
	                           {SOURCE_TEXTURE, source},
	                           {GAS_TEXTURE, others.id ? others : source},
	                           {RESULT_IMAGE, result}};
	gpu_dispatch_pixels({"gas_beam", gpu_scene.key.variant}, bindings, result.size, args);
}

// A wide beam is two blurs of half the variance, one onto a coarse grid and one back, so its cost does not grow.
void apply_beam(Beam &beam, const GpuScene &gpu_scene, const Texture &sharp, const Texture &blurred)
{
	constexpr double CELLS_PER_SIGMA = 1.5; // of the coarse grid; its aliasing is below 1e-4
	constexpr int MARGIN = 6;               // in its cells, beyond the picture
	time_pass("beam");
	const double sigma = std::max<double>(gpu_scene.key.uniforms.gas.beam_sigma, 0.01);
	const Texture others = sharp.id == blurred.id ? Texture{} : sharp;
	if (sigma <= NARROW_BEAM) {
		gpu_ensure(beam.half_blurred, {.size = sharp.size, .format = Format::R32F, .layers = 1});
		blur_axis(gpu_scene, {0, 0, 1, sigma}, sharp, beam.half_blurred);
		blur_axis(gpu_scene, {1, 0, 1, sigma}, beam.half_blurred, blurred, others);
		return;
	}
	const double cell = sigma / CELLS_PER_SIGMA, half_sigma = sigma / std::numbers::sqrt2;
	const Size coarse = {round_to_int(std::ceil(sharp.size.width / cell)) + 2 * MARGIN,
	                     round_to_int(std::ceil(sharp.size.height / cell)) + 2 * MARGIN};
	gpu_ensure(beam.half_blurred, {.size = {coarse.width, sharp.size.height}, .format = Format::R32F, .layers = 1});
	gpu_ensure(beam.coarse, {.size = coarse, .format = Format::R32F, .layers = 1});
	blur_axis(gpu_scene, {0, -MARGIN * cell, cell, half_sigma}, sharp, beam.half_blurred);
	blur_axis(gpu_scene, {1, -MARGIN * cell, cell, half_sigma}, beam.half_blurred, beam.coarse);
	blur_axis(gpu_scene, {1, MARGIN, 1 / cell, half_sigma / cell}, beam.coarse, beam.half_blurred);
	blur_axis(gpu_scene, {0, MARGIN, 1 / cell, half_sigma / cell}, beam.half_blurred, blurred, others);
}

// ---- False colour

// Sets the exposure: the intensity that shows as bright, at each of a few inclinations. With no flow and no RIAF, that
// is the intensity through the centre of a spot at rest, which needs no rays.
static void meter_gas(GasEmission &emission, const GpuScene &gpu_scene, const Settings &settings)
{
	const SceneUniforms &uniforms = gpu_scene.key.uniforms;
	const double beam = beam_sigma_in_rs(settings) * M_PER_RS, size = uniforms.gas.spot_size;
	if (!(settings.flow && settings.flow_emission > 0) && !(settings.riaf && settings.riaf_density > 0)) {
		const double column = size / (1 + std::pow(beam / size, 2));
		std::array<float, METERED_VIEWS> levels = {};
		levels.fill(to_float(uniforms.gas.log2_scale + uniforms.gas.log2_spot_emission + std::log2(column)));
		gpu_store(emission.levels, levels);
		emission.metered = {};
		return;
	}
	CacheKey key = {{.hole = uniforms.hole, .gas = uniforms.gas},
	                gpu_scene.key.variant & (WITH_HOLE | WITH_FLOW | WITH_RIAF)};
	key.uniforms.gas.spot_phase = 0;
	key.uniforms.gas.beam_sigma = to_float(beam); // in M, not pixels, so that the camera is no part of the key
	if (emission.metered == key)
		return;
	emission.metered = key;
	gpu_ensure(emission.levels, METERED_VIEWS * sizeof(float));
	gpu_dispatch({"gas_meter", key.variant | NO_AZIMUTH},
	             merge_bindings(scene_bindings(gpu_scene), {{GAS_LEVEL_BUFFER, emission.levels}}), {METERED_VIEWS, 1},
	             GasArgs{.beam_area = to_float(std::min(4 * pi * beam * beam, 1e30))});
}

// The gas is smooth, so a large picture needs no ray for each pixel. A sphere or a small spot could hide between nodes.
static int lattice_stride(const SceneUniforms &uniforms, int variant)
{
	constexpr int LATTICE_ROWS = 540, MAX_STRIDE = 4;
	const double spot_pixels =
	    uniforms.gas.spot_size / M_PER_RS / (uniforms.view.pixel_angle * uniforms.view.camera.distance);
	int stride = variant & WITH_SPHERES ? 1 : MAX_STRIDE;
	while (stride > 1 &&
	       (uniforms.view.full_height < stride * LATTICE_ROWS || (variant & WITH_SPOT && spot_pixels < 4 * stride)))
		stride /= 2;
	return stride;
}

static void trace_gas(GasEmission &emission, const GpuScene &gpu_scene, const Settings &settings, Size size)
{
	constexpr int RAYS_ACROSS_CELL = 16, MARGIN = 4;
	const View &view = gpu_scene.key.uniforms.view;
	int variant = transfer_variant(gpu_scene);
	if (gpu_scene.key.variant & WITH_TRANSLUCENCY) // in the colour picture, the disk's rim partly hides the gas
		variant = (variant & ~NO_AZIMUTH) | WITH_TRANSLUCENCY;
	GasArgs args = {.stride = lattice_stride(gpu_scene.key.uniforms, variant),
	                .top = round_to_int(view.full_height / 2.0 - view.center_row)};
	const Size nodes = {size.width / args.stride + MARGIN, size.height / args.stride + MARGIN};
	gpu_ensure(emission.lattice, {.size = nodes, .format = Format::RGBA16F, .layers = 1});
	gpu_ensure(emission.traced, {.size = size, .format = Format::RGBA16F, .layers = 1});

	time_pass("gas");
	meter_gas(emission, gpu_scene, settings);
	const Bindings bindings = merge_bindings(scene_bindings(gpu_scene), {{GAS_LEVEL_BUFFER, emission.levels}});
	gpu_dispatch_pixels({"gas_trace", variant},
	                    merge_bindings(bindings, {{SOURCE_TEXTURE, emission.traced}, {RESULT_IMAGE, emission.lattice}}),
	                    nodes, args);
	time_pass("gas edges");
	// With subsamples above 0, the same shader interpolates the lattice and supersamples its edges.
	args.subsamples = view.samples > 1 ? RAYS_ACROSS_CELL / args.stride : 1;
	gpu_dispatch_pixels({"gas_trace", variant},
	                    merge_bindings(bindings, {{SOURCE_TEXTURE, emission.lattice}, {RESULT_IMAGE, emission.traced}}),
	                    size, args);
	if (settings.beam > 0) {
		gpu_ensure(emission.blurred, emission.traced);
		apply_beam(emission.beam, gpu_scene, emission.traced, emission.blurred);
		std::swap(emission.traced, emission.blurred);
	}
}

Texture composite_gas(GasEmission &emission, const GpuScene &gpu_scene, const Settings &settings,
                      const Texture &background)
{
	const CacheKey key = gas_key(gpu_scene.key);
	if (emission.key != key)
		trace_gas(emission, gpu_scene, settings, background.size);
	emission.key = key;
	time_pass("gas colour");
	gpu_ensure(emission.composited, background);
	gpu_dispatch_pixels(
	    {"gas_composite"},
	    {{SOURCE_TEXTURE, background}, {GAS_TEXTURE, emission.traced}, {RESULT_IMAGE, emission.composited}},
	    background.size, GasArgs{.gain = to_float(settings.gas_gain)});
	return emission.composited;
}
