// The disk's relativistic line profile: how much of a sharp line's flux arrives at each redshift.
#include "render_passes.h"

#include <numbers>

constexpr double LEAST_SPAN = 2, MOST_SPAN = 100; // of g, from 0

struct ProfileRay {
	float g, radius, solid_angle, unused;
};

static std::vector<ProfileRay> trace_rays(const Stage &stage, const Settings &settings, int side)
{
	constexpr double BENDING = 3; // in r_s: more than a ray's impact parameter exceeds its nearest approach by
	double reach = (settings.outer + BENDING) / settings.distance;
	double widest = reach < 0.9 ? std::asin(reach) : std::numbers::pi, finest = std::min(2 / settings.distance, 1.0);
	time_pass("profile");
	return gpu_query<ProfileRay>(area({side, side}), [&](const Buffer &rays) {
		gpu_dispatch_pixels({"data_profile", (stage.state.variant & GEOMETRY_BITS) | NO_DELAY},
		                    with(stage_inputs(stage), {{RESULT_BUFFER, rays}}), {side, side},
		                    ProfileArgs{side, single(finest), single(widest)});
	});
}

Profile line_profile(Renderer &renderer, const Scene &scene, int side)
{
	const Settings &settings = scene.settings;
	set_stage(renderer.stage, scene, shot_from(settings, Rig::SIMULATION));
	Profile profile = {settings.bin_width,
	                   std::vector<double>(nearest_int(std::ceil(LEAST_SPAN / settings.bin_width)))};
	double total = 0;
	for (const ProfileRay &ray : trace_rays(renderer.stage, settings, side)) {
		if (!(ray.solid_angle > 0 && ray.g > 0 && ray.g < MOST_SPAN))
			continue;
		// Intensity over frequency cubed is invariant, and the line's width is shifted too: g to the fourth.
		double g2 = ray.g * ray.g, flux = g2 * g2 * std::pow(ray.radius, -settings.emissivity) * ray.solid_angle;
		size_t bin = nearest_int(std::floor(ray.g / settings.bin_width));
		profile.flux.resize(std::max(profile.flux.size(), bin + 1));
		profile.flux[bin] += flux;
		total += flux;
	}
	for (double &flux : profile.flux)
		flux = total > 0 ? flux / (total * settings.bin_width) : 0;
	return profile;
}
