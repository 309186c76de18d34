#include "frame.h"

#include <cmath>

bool render_radiance(Renderer &renderer, const Scene &scene, const Shot &shot, int most_samples)
{
	const Settings &settings = scene.settings;
	Targets &targets = renderer.targets;
	set_stage(renderer.stage, scene, shot);
	bool scene_view = shows_scene_view(settings);
	Exposed exposed = {renderer.stage.state, scene_view,         settings.grid,
	                   settings.mesh,        settings.wireframe, settings.subdivision};
	if (std::exchange(renderer.exposed, exposed) != exposed)
		renderer.samples_left = scene_view ? 1 : shot.samples;
	if (renderer.samples_left == 0)
		return true;

	gpu_fit(targets.color, {.size = shot.size});
	if (needs_motion(settings))
		gpu_fit(targets.motion, {.size = shot.size, .format = Format::RGBA16F});
	else
		gpu_release(targets.motion);
	light_stage(renderer.stage);
	Samples samples = {shot.samples - renderer.samples_left, std::min(most_samples, renderer.samples_left)};
	if (scene_view) {
		release_lens(renderer.lens);
		render_raster(renderer.raster, renderer.stage, targets, settings);
	} else {
		release_raster(renderer.raster);
		render_lens(renderer.lens, renderer.stage, targets, samples);
	}
	renderer.samples_left -= samples.count;
	return renderer.samples_left == 0;
}

bool render_values(Renderer &renderer, const Scene &scene, const Shot &shot, int channel, int most_rows)
{
	set_stage(renderer.stage, scene, shot);
	gpu_fit(renderer.values, {.size = shot.size, .format = Format::R32F});
	std::pair valued = {rays_of(renderer.stage.state), channel};
	if (std::exchange(renderer.valued, valued) != valued)
		renderer.rows_left = shot.size.height;
	Rows rows = {shot.size.height - renderer.rows_left, std::min(most_rows, renderer.rows_left)};
	trace_channel(renderer.stage, channel, renderer.values, rows);
	renderer.rows_left -= rows.count;
	return renderer.rows_left == 0;
}

void render_frame(Renderer &renderer, const Scene &scene, const Shot &shot, int channel, int most_samples)
{
	gpu_fit(renderer.picture, {.size = shot.size, .format = Format::RGBA8});
	if (channel == CHANNEL_COLOR) {
		render_radiance(renderer, scene, shot, most_samples);
		develop(renderer.post, renderer.targets, renderer.stage, scene.settings, shot, renderer.picture);
	} else {
		render_values(renderer, scene, shot, channel);
		renderer.range = channel_range(renderer.values, channel, scene.settings);
		colorize(renderer.values, channel, renderer.range, renderer.picture);
	}
}

Error load_assets(Renderer &renderer, const Scene &scene)
{
	Error error = use_lut(renderer.post, scene.settings.lut);
	while (!error && !sky_ready(renderer.stage.sky, sky_request(scene))) {
		error = step_sky(renderer.stage.sky, sky_request(scene), true);
		gpu_submit();
	}
	fade_sky(renderer.stage.sky, INFINITY);
	if (error)
		renderer.stage.sky.wanted.clear(); // so that it fails again if it is asked for again
	return error;
}

void forget_frame(Renderer &renderer)
{
	renderer.exposed = {};
	renderer.valued = {};
	renderer.lens.traced = {};
}

void release_renderer(Renderer &renderer)
{
	release_stage(renderer.stage);
	release_lens(renderer.lens);
	release_raster(renderer.raster);
	release_post(renderer.post);
	gpu_release_all(renderer.targets.color, renderer.targets.motion, renderer.values, renderer.picture);
}

// On the device, with one copy on its way to a file.
static double bytes_per_pixel(const Settings &settings, int channels)
{
	constexpr double COLOR = 16 + 16.0 / 3 + 4 + 4, WITH_DEPTH = 8 + 2 * 16, WITH_FXAA = 8, DATA = 4 + 4,
	                 COPIES = 3 * 4;
	double color = COLOR + needs_motion(settings) * WITH_DEPTH + (settings.fx & FX_FXAA ? WITH_FXAA : 0);
	return COPIES + (channels & 1 << CHANNEL_COLOR ? color : 0) + (channels & ~(1 << CHANNEL_COLOR) ? DATA : 0);
}

Error check_fits(const Settings &settings, Size size, int channels)
{
	constexpr double USABLE = 0.85; // of the memory, leaving room for the sky, the lattice and everyone else
	const GpuInfo &device = gpu_info();
	int widest_texel = texel_bytes(channels & 1 << CHANNEL_COLOR ? Format::RGBA32F : Format::R32F);
	double most_pixels = std::min(static_cast<double>(device.max_allocation) / widest_texel,
	                              USABLE * static_cast<double>(device.memory) / bytes_per_pixel(settings, channels));
	double scale = std::min(std::sqrt(most_pixels / size.width / size.height),
	                        1.0 * device.max_side / std::max(size.width, size.height));
	if (scale >= 1)
		return {};
	auto side = [&](int length) {
		return std::max(nearest_int(std::floor(0.995 * scale * length)), 1);
	}; // drivers pad rows
	return {format("%s cannot hold a %dx%d picture with these settings; the largest of that shape is %dx%d",
	               device.device.c_str(), size.width, size.height, side(size.width), side(size.height))};
}
