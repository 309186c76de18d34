// The telescope: an observer at rest, far from the hole, who receives everything that is measured in janskys.
#include "scene.h"

constexpr double PANORAMA_FIELD = 20;    // in r_s: `field auto` when the camera is not a pinhole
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
