// What follows from the settings: the edges of things, and the limits between them.
#include "scene.h"

int sphere_count(const Scene &scene)
{
	return static_cast<int>(scene.spheres.size());
}

bool has_disk(const Settings &settings)
{
	return settings.hole && settings.disk && settings.outer > disk_inner_edge(settings);
}

double disk_inner_edge(const Settings &settings)
{
	return std::max(settings.inner, isco_radius(settings.spin) / M_PER_RS);
}

double horizon_in_rs(const Settings &settings)
{
	return horizon_radius(settings.spin) / M_PER_RS;
}

double nearest_distance(const Settings &settings)
{
	return HORIZON_MARGIN * horizon_in_rs(settings);
}

double metres_per_rs(const Settings &settings)
{
	return settings.mass * SOLAR_RS_METRES;
}

double hottest_seen(const Settings &settings)
{
	DiskFlux flux = disk_flux(settings.spin);
	Interval radii = {disk_inner_edge(settings) * M_PER_RS, settings.outer * M_PER_RS};
	return has_disk(settings)
	           ? settings.temperature * std::pow(std::max(peak_flux(flux, radii), 0.0) / peak_flux(flux), 0.25)
	           : 0;
}

Error check_distance(const Settings &settings, double distance)
{
	constexpr double ROUNDING = 1e-9;
	if (distance >= nearest_distance(settings) - ROUNDING)
		return {};
	return {format("%g is too near the horizon: at spin %g it must be from %g to %g", distance, settings.spin,
	               std::ceil(nearest_distance(settings) * 1e5 - 1e-6) / 1e5, find_setting("distance")->most)};
}

void keep_cameras_outside(Settings &settings)
{
	for (double *distance : {&settings.distance, &settings.editor_distance})
		if (check_distance(settings, *distance))
			*distance = nearest_distance(settings);
}
