// What follows from the settings: the edges of things, and their sizes.
#include "scene.h"

#include <numbers>

int sphere_count(const Scene &scene)
{
	return static_cast<int>(scene.spheres.size());
}

bool is_disk_enabled(const Settings &settings)
{
	return settings.disk == DISK_AUTO ? !has_gas(settings) : settings.disk == DISK_ON;
}

bool has_disk(const Settings &settings)
{
	return settings.hole && is_disk_enabled(settings) && disk_outer_edge(settings) > disk_inner_edge(settings);
}

double disk_outer_edge(const Settings &settings)
{
	return settings.outer == AUTOMATIC ? CAMERA_DISK_OUTER : settings.outer;
}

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

double disk_inner_edge(const Settings &settings)
{
	return std::max(settings.inner, isco_radius(settings.spin) / M_PER_RS);
}

double horizon_in_rs(const Settings &settings)
{
	return horizon_radius(settings.spin) / M_PER_RS;
}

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

// Page and Thorne's flux is 3 Mdot c^2 / (8 pi (GM/c^2)^2) times that of DiskFlux.
double accretion_for(const Settings &settings, double peak_kelvin)
{
	double radii_a_second = LIGHT_CM_PER_SECOND / (100 * metres_per_rs(settings) / M_PER_RS);
	double flux_a_gram = 3 / (8 * std::numbers::pi) * std::pow(radii_a_second, 2) * peak_flux(disk_flux(settings.spin));
	return STEFAN * std::pow(peak_kelvin, 4) / flux_a_gram;
}

double peak_temperature(const Settings &settings)
{
	return settings.accretion > 0 ? std::pow(settings.accretion / accretion_for(settings, 1), 0.25)
	                              : settings.temperature;
}

double max_visible_temperature(const Settings &settings)
{
	DiskFlux flux = disk_flux(settings.spin);
	Interval radii = {disk_inner_edge(settings) * M_PER_RS, disk_outer_edge(settings) * M_PER_RS};
	return has_disk(settings)
	           ? peak_temperature(settings) * std::pow(std::max(peak_flux(flux, radii), 0.0) / peak_flux(flux), 0.25)
	           : 0;
}

bool has_gas(const Settings &settings)
{
	return settings.flow || settings.spot || settings.riaf;
}

double spot_angular_velocity(const Settings &settings)
{
	double period = orbital_period(settings.spin, settings.spot_radius * M_PER_RS) / M_PER_RS;
	return settings.hole ? 2 * std::numbers::pi / period : 0;
}

bool spot_outruns_light(const Settings &settings)
{
	return settings.spot_radius * M_PER_RS <=
	       (settings.spin > 0 ? innermost_photon_orbit : outermost_photon_orbit)(settings.spin);
}
