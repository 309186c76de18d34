// What follows from the settings: the edges of things, and their sizes.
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
