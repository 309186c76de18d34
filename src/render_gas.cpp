// Gas: its terms for the shaders, and its false colour over the lens view.
#include "render_passes.h"

#include <numbers>

using std::numbers::pi;

constexpr double REFERENCE_HERTZ = 230e9, JANSKY = 1e-23;
constexpr double MOST_OPACITY_STOPS = 64; // beyond this only the ratio of emission to absorption is kept
constexpr double WIDTHS_IN_FWHM = 2.354820045;

static double stops_of(double value)
{
	return value > 0 ? std::log2(value) : -1000;
}

// A falling camera's rays keep a clock that is finite on the horizon. This is how far that is ahead, in r_s/c.
static double horizon_lag(const Settings &settings)
{
	double outer = horizon_radius(settings.spin), inner = 2 - outer, u = 1 / (settings.distance * M_PER_RS);
	return u * outer < 1 ? (inner * std::log1p(-u * inner) - outer * std::log1p(-u * outer)) / (outer - inner) : 0;
}

static double beam_in_rs(const Settings &settings)
{
	return settings.beam / WIDTHS_IN_FWHM * MICROARCSECOND / radians_per_rs(settings);
}

double microarcseconds_a_pixel(const Settings &settings, const RenderRequest &request)
{
	return pixel_size(request.camera, full_size(request)) * request.camera.distance * radians_per_rs(settings) /
	       MICROARCSECOND;
}

double beam_in_pixels(const Settings &settings, const RenderRequest &request)
{
	return std::min(settings.beam / WIDTHS_IN_FWHM / microarcseconds_a_pixel(settings, request), 1e9);
}

Gas describe_gas(const Settings &settings, const RenderRequest &request)
{
	const double octaves = std::log2(settings.frequency / REFERENCE_HERTZ), nu = settings.frequency;
	auto at_frequency = [&](double each_rs, double index) { return stops_of(each_rs / M_PER_RS) - index * octaves; };
	double opacity = at_frequency(settings.flow_opacity, 2.5 + settings.flow_index);
	double excess = std::max(opacity - MOST_OPACITY_STOPS, 0.0), omega = spot_angular_velocity(settings);
	double clock = simulation_time(settings) + request.camera.clock_gain -
	               (request.camera.in_rain_frame ? horizon_lag(settings) : 0);
	return {.flow_radius = to_float(settings.flow_radius * M_PER_RS),
	        .flatness = to_float(settings.flow_flatness),
	        .rotation = to_float(settings.flow_rotation),
	        .index = to_float(settings.flow_index),
	        .flow_stops = to_float(at_frequency(settings.flow_emission, settings.flow_index) - excess),
	        .opacity_stops = to_float(opacity - excess),
	        .spot_radius = to_float(settings.spot_radius * M_PER_RS),
	        .spot_size = to_float(settings.spot_size * M_PER_RS),
	        .spot_omega = to_float(omega / M_PER_RS),
	        .spot_stops = to_float(at_frequency(settings.spot_emission, settings.flow_index)),
	        .spot_phase = to_float(settings.spot ? std::remainder(omega * clock, 2 * pi) : 0),
	        .stride = to_float(std::min(2.4 * std::pow(10, (6 - settings.quality) / 8), 3.4)),
	        .planck_stops = to_float(
	            std::log2(2 * PLANCK * nu * std::pow(nu / LIGHT_CM_PER_SECOND, 2) / std::pow(settings.hardening, 4))),
	        .photon_kelvin = to_float(PLANCK * nu / (BOLTZMANN * settings.hardening)),
	        .jansky_stops =
	            to_float(std::log2(std::pow(request.camera.distance * radians_per_rs(settings), 2) / JANSKY)),
	        .beam = to_float(beam_in_pixels(settings, request))};
}

int gas_variant(const GpuScene &gpu_scene)
{
	const int variant = gpu_scene.state.variant & (GEOMETRY_BITS | CAMERA_BITS | GAS_BITS);
	return variant | NO_DELAY | NO_SKY | (variant & (WITH_SPHERES | WITH_SPOT) ? 0 : NO_AZIMUTH);
}

// A spot alone is exposed for its middle, seen at rest.
static void meter(GasEmission &shine, const GpuScene &gpu_scene, const Settings &settings)
{
	const SceneUniforms &world = gpu_scene.state.world;
	const double beam = beam_in_rs(settings) * M_PER_RS, size = world.gas.spot_size;
	if (!settings.flow || settings.flow_emission == 0) {
		shine.metered = {};
		std::array<float, METERED_VIEWS> levels = {};
		levels.fill(to_float(world.gas.spot_stops + std::log2(size / (1 + std::pow(beam / size, 2)))));
		return gpu_store(shine.level, levels);
	}
	CacheKey read = {{.hole = world.hole, .gas = world.gas}, gpu_scene.state.variant & (WITH_HOLE | WITH_FLOW)};
	read.world.gas.spot_phase = read.world.gas.jansky_stops = 0;
	read.world.gas.beam = to_float(beam);
	if (std::exchange(shine.metered, read) == read)
		return;
	gpu_ensure(shine.level, METERED_VIEWS * sizeof(float));
	gpu_dispatch({"gas_meter", read.variant | NO_AZIMUTH},
	             merge_bindings(scene_bindings(gpu_scene), {{GAS_LEVEL_BUFFER, shine.level}}), {METERED_VIEWS, 1},
	             GasArgs{.beam_area = to_float(std::min(4 * pi * beam * beam, 1e30))});
}

static void trace_shine(GasEmission &shine, const GpuScene &gpu_scene, const Settings &settings, Size size)
{
	time_pass("gas");
	meter(shine, gpu_scene, settings);
	const Bindings bindings = merge_bindings(scene_bindings(gpu_scene), {{GAS_LEVEL_BUFFER, shine.level}});
	const bool veiled = gpu_scene.state.variant & WITH_TRANSLUCENCY, blurred = gpu_scene.state.world.gas.beam > 0;
	const int variant = veiled ? (gas_variant(gpu_scene) & ~NO_AZIMUTH) | WITH_TRANSLUCENCY : gas_variant(gpu_scene);
	gpu_ensure(shine.rays, {.size = size, .format = Format::RGBA16F, .layers = 1});
	gpu_dispatch_pixels({"gas_shine", variant}, merge_bindings(bindings, {{RESULT_IMAGE, shine.rays}}), size);
	if (gpu_scene.state.world.view.samples > 1) {
		time_pass("gas edges");
		gpu_ensure(shine.spare, shine.rays);
		gpu_dispatch_pixels({"gas_refine", variant},
		                    merge_bindings(bindings, {{SOURCE_TEXTURE, shine.rays}, {RESULT_IMAGE, shine.spare}}),
		                    size);
		std::swap(shine.rays, shine.spare);
	}
	if (blurred) {
		gpu_ensure(shine.spare, shine.rays);
		apply_beam(shine.beam, gpu_scene, shine.rays, shine.spare);
		std::swap(shine.rays, shine.spare);
	}
}

Texture add_gas(GasEmission &shine, const GpuScene &gpu_scene, const Settings &settings, const Texture &behind)
{
	if (CacheKey read = gas_key(gpu_scene.state); std::exchange(shine.traced, read) != read)
		trace_shine(shine, gpu_scene, settings, behind.size);
	time_pass("gas colour");
	gpu_ensure(shine.painted, behind);
	gpu_dispatch_pixels(
	    {"gas_paint"},
	    merge_bindings(scene_bindings(gpu_scene),
	                   {{SOURCE_TEXTURE, behind}, {GAS_TEXTURE, shine.rays}, {RESULT_IMAGE, shine.painted}}),
	    behind.size, GasArgs{.gain = to_float(settings.gas_gain)});
	return shine.painted;
}

void release_shine(GasEmission &shine)
{
	gpu_release_all(shine.level, shine.rays, shine.spare, shine.painted);
	release_beam(shine.beam);
	shine = {};
}
