// Quantities derived from the settings: the simulation's clock, physical units, the disk and gas in the Kerr
// metric, and the telescope.
#include "scene.h"

#include <numbers>

using std::numbers::pi;

int sphere_count(const Scene &scene)
{
	return static_cast<int>(scene.spheres.size());
}

// The simulation's clock.

double simulation_time(const Settings &settings)
{
	return settings.time * settings.speed + settings.clock_offset;
}

void set_simulation_time(Settings &settings, double time)
{
	settings.clock_offset = time - settings.time * settings.speed;
}

double loop_period(const Settings &settings)
{
	return settings.loop * settings.speed + settings.loop_offset;
}

double texture_time(const Settings &settings)
{
	if (loop_period(settings) <= 0)
		return simulation_time(settings);
	if (settings.clock_offset == 0 && settings.loop_offset == 0) // wrapping the seconds leaves no rounding error
		return std::fmod(settings.time, settings.loop) * settings.speed;
	return std::fmod(simulation_time(settings), loop_period(settings));
}

// Physical units.

double metres_per_rs(const Settings &settings)
{
	return settings.mass * SOLAR_RS_METRES;
}

double seconds_per_rs(const Settings &settings)
{
	return metres_per_rs(settings) / LIGHT_METRES_PER_SECOND;
}

double radians_per_rs(const Settings &settings)
{
	return metres_per_rs(settings) / (settings.source_distance * PARSEC_METRES);
}

// Radii and orbits in the Kerr metric, in units of M (Bardeen, Press and Teukolsky 1972).

double horizon_radius(double spin)
{
	return 1 + std::sqrt(1 - spin * spin);
}

double innermost_photon_orbit(double spin)
{
	return 2 + 2 * std::cos(2.0 / 3 * std::acos(-std::abs(spin)));
}

double outermost_photon_orbit(double spin)
{
	return 2 + 2 * std::cos(2.0 / 3 * std::acos(std::abs(spin)));
}

double isco_radius(double spin)
{
	const double z1 = 1 + std::cbrt(1 - spin * spin) * (std::cbrt(1 + spin) + std::cbrt(1 - spin));
	const double z2 = std::sqrt(3 * spin * spin + z1 * z1);
	return 3 + z2 - std::copysign(std::sqrt(std::fmax(3 - z1, 0) * (3 + z1 + 2 * z2)), spin);
}

double orbital_period(double spin, double radius)
{
	return 2 * pi * (std::pow(radius, 1.5) + spin);
}

double horizon_in_rs(const Settings &settings)
{
	return horizon_radius(settings.spin) / M_PER_RS;
}

// The thin disk (Page and Thorne 1974).

bool is_disk_enabled(const Settings &settings)
{
	return settings.disk == DISK_AUTO ? !has_gas(settings) : settings.disk == DISK_ON;
}

bool has_disk(const Settings &settings)
{
	return settings.hole && is_disk_enabled(settings) && disk_outer_edge(settings) > disk_inner_edge(settings);
}

double disk_inner_edge(const Settings &settings)
{
	return std::max(settings.inner, isco_radius(settings.spin) / M_PER_RS);
}

double disk_outer_edge(const Settings &settings)
{
	return settings.outer == AUTOMATIC ? CAMERA_DISK_OUTER : settings.outer;
}

DiskFlux disk_flux(double spin)
{
	DiskFlux flux = {.spin = spin, .x0 = std::sqrt(isco_radius(spin))};
	for (int i = 0; i < 3; i++) {
		const double x = 2 * std::cos((std::acos(-spin) + 2 * pi * i) / 3); // a root of x^3 - 3x + 2a
		flux.root[i] = x;
		// The paper's weight, 3 (x - a)^2 / (x (x - x') (x - x'')), in a form that stays finite at a = 0.
		flux.weight[i] = x * (x * x - 1) / 4;
	}
	return flux;
}

static double evaluate_flux(const DiskFlux &flux, double x)
{
	double torque = x - flux.x0 - 1.5 * flux.spin * std::log(x / flux.x0);
	for (int i = 0; i < 3; i++)
		torque -= flux.weight[i] * std::log((x - flux.root[i]) / (flux.x0 - flux.root[i]));
	return torque / (std::pow(x, 4) * (x * x * x - 3 * x + 2 * flux.spin));
}

// The flux has one maximum, between x0 and 2 x0, which a ternary search finds.
double peak_flux(const DiskFlux &flux, Interval radii)
{
	double low = flux.x0, high = 2 * flux.x0;
	while (high - low > 1e-5) {
		const double third = (high - low) / 3;
		if (evaluate_flux(flux, low + third) < evaluate_flux(flux, high - third))
			low += third;
		else
			high -= third;
	}
	return evaluate_flux(flux, std::clamp(low, std::sqrt(radii.low), std::sqrt(radii.high)));
}

// The physical flux, sigma T^4, is DiskFlux times 3 Mdot c^2 / (8 pi r_g^2), where r_g = GM/c^2.
double accretion_for(const Settings &settings, double peak_kelvin)
{
	const double r_g_cm = 100 * metres_per_rs(settings) / M_PER_RS;
	const double flux_per_rate =
	    3 / (8 * pi) * std::pow(LIGHT_CM_PER_SECOND / r_g_cm, 2) * peak_flux(disk_flux(settings.spin));
	return STEFAN * std::pow(peak_kelvin, 4) / flux_per_rate;
}

double peak_temperature(const Settings &settings)
{
	if (settings.accretion == 0)
		return settings.temperature;
	return std::pow(settings.accretion / accretion_for(settings, 1), 0.25); // the rate goes as T^4
}

double max_visible_temperature(const Settings &settings)
{
	if (!has_disk(settings))
		return 0;
	const DiskFlux flux = disk_flux(settings.spin);
	const Interval radii = {disk_inner_edge(settings) * M_PER_RS, disk_outer_edge(settings) * M_PER_RS};
	return peak_temperature(settings) * std::pow(std::max(peak_flux(flux, radii), 0.0) / peak_flux(flux), 0.25);
}

// The hot gas.

bool has_gas(const Settings &settings)
{
	return settings.flow || settings.spot || settings.riaf;
}

double spot_angular_velocity(const Settings &settings)
{
	const double period = orbital_period(settings.spin, settings.spot_radius * M_PER_RS) / M_PER_RS;
	return settings.hole ? 2 * pi / period : 0;
}

bool spot_outruns_light(const Settings &settings)
{
	const bool prograde = settings.spin > 0;
	const double photon_orbit =
	    prograde ? innermost_photon_orbit(settings.spin) : outermost_photon_orbit(settings.spin);
	return settings.spot_radius * M_PER_RS <= photon_orbit;
}

// The telescope.

constexpr double PANORAMA_FIELD = 20;    // the height of `field auto`, in r_s, when the camera is not a pinhole
constexpr double FAR_FIELD_RATIO = 1000; // the least ratio of the telescope's distance to the source's radius

double telescope_field(const Settings &settings)
{
	if (settings.field != AUTOMATIC)
		return settings.field;
	const SineCosine half_fov = sin_cos(settings.fov / 2);
	const double height = settings.projection == PROJECTION_PINHOLE
	                          ? 2 * settings.distance * half_fov.sine / half_fov.cosine
	                          : PANORAMA_FIELD;
	return height * radians_per_rs(settings) / MICROARCSECOND;
}

double source_radius(const Settings &settings)
{
	// The gas is Gaussian. An opaque flow stays bright further out, where its optical depth falls to 1.
	const double flow_sigmas = settings.flow_opacity > 0 ? 12 : 7, spot_sigmas = 7;
	return std::max({has_disk(settings) ? disk_outer_edge(settings) : 0,
	                 settings.flow ? flow_sigmas * settings.flow_radius : 0,
	                 settings.riaf ? RIAF_OUTER_RADIUS / M_PER_RS : 0,
	                 settings.spot ? settings.spot_radius + spot_sigmas * settings.spot_size : 0});
}

Settings telescope_settings(const Settings &settings)
{
	Settings far = settings;
	far.field = telescope_field(settings);
	far.outer = settings.outer == AUTOMATIC ? TELESCOPE_DISK_OUTER : settings.outer;
	far.observer = OBSERVER_ZAMO;
	far.projection = PROJECTION_PINHOLE;
	far.coast = false;
	far.boost_right = far.boost_up = far.boost_in = far.yaw = far.pitch = 0;
	far.distance = std::max(TELESCOPE_DISTANCE, FAR_FIELD_RATIO * source_radius(far));
	const double half_height = far.field * MICROARCSECOND / radians_per_rs(settings) / 2;
	far.fov = 2 * in_degrees(std::atan(half_height / far.distance));
	return far;
}

bool is_polarized(const Settings &settings)
{
	return settings.riaf || (settings.scattering && has_disk(telescope_settings(settings)));
}
