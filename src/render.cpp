// One frame, from a scene to a picture. The window, export, key replay and the benchmark all come through here.
#include "render_passes.h"
#include "shaders/lens_lattice.h"

Shot shot_from(const Settings &settings, Rig rig)
{
	Camera camera = rig == Rig::EDITOR ? camera_of(settings, rig) : moving_camera(settings);
	return {.camera = camera,
	        .earlier = camera,
	        .rasterised = rig == Rig::EDITOR || settings.view == VIEW_SCENE,
	        .size = settings.size,
	        .samples = settings.samples,
	        .lamp = rig == Rig::EDITOR && settings.lamp};
}

Size whole_size(const Shot &shot)
{
	return {shot.size.width, shot.whole_height ? shot.whole_height : shot.size.height};
}

// The rasteriser knows only straight lines.
Camera camera_for(const Shot &shot, const Camera &camera)
{
	return shot.rasterised && shot.channel == CHANNEL_COLOR ? still_pinhole(camera) : camera;
}

std::shared_ptr<Renderer> make_renderer(const Renderer *with_lut_of)
{
	auto renderer = std::make_shared<Renderer>();
	if (with_lut_of) {
		renderer->post.lut = with_lut_of->post.lut;
		renderer->post.lut_name = with_lut_of->post.lut_name;
		renderer->post.lut_stamp = with_lut_of->post.lut_stamp;
	}
	return renderer;
}

static Rendered render_radiance(Renderer &renderer, const Shot &shot)
{
	Radiance &radiance = renderer.radiance;
	Stage &stage = renderer.stage;
	if (std::exchange(radiance.drawn, stage.state) != stage.state)
		radiance.samples_left = shot.rasterised ? 1 : shot.samples;
	if (radiance.samples_left == 0)
		return {radiance.color, 1};

	gpu_fit(radiance.color, {.size = shot.size});
	if (stage.state.variant & WITH_MOTION)
		gpu_fit(radiance.motion, {.size = shot.size, .format = Format::RGBA16F});
	else
		gpu_release(radiance.motion);
	light_stage(stage);
	const int most = divide_up(std::min(shot.most_samples, shot.samples), SAMPLES_AT_ONCE) * SAMPLES_AT_ONCE;
	Samples samples = {shot.samples - radiance.samples_left, std::min(most, radiance.samples_left)};
	if (shot.rasterised) {
		release_lens(renderer.lens);
		render_raster(renderer.raster, stage, radiance, shot.camera);
	} else {
		release_raster(renderer.raster);
		render_lens(renderer.lens, stage, radiance, samples);
		if (samples.first == 0)
			trace_motion(stage, radiance);
	}
	radiance.samples_left -= samples.count;
	return {radiance.color, 1 - 1.0 * radiance.samples_left / shot.samples};
}

static Rendered render_moment(Renderer &renderer, const Settings &settings, const Shot &shot)
{
	Rendered moment = render_radiance(renderer, shot);
	if (has_gas(settings) && !shot.rasterised && (settings.inspect == INSPECT_NONE || settings.inspect >= INSPECT_COC))
		moment.texture = add_gas(renderer.shine, renderer.stage, settings, moment.texture);
	else if (renderer.shine.painted.id)
		release_shine(renderer.shine);
	return moment;
}

static Rendered render_color(Renderer &renderer, const Settings &settings, const Shot &shot)
{
	Texture &mean = renderer.radiance.mean;
	if (shot.subframes == 0) {
		gpu_release(mean);
		return render_moment(renderer, settings, shot);
	}
	if (shot.subframe < shot.subframes) {
		Texture moment = render_moment(renderer, settings, shot).texture;
		gpu_fit(mean, moment);
		gpu_dispatch_pixels({"post_average"}, {{SOURCE_TEXTURE, moment}, {RESULT_IMAGE, mean}}, mean.size,
		                    CountArgs{shot.subframe + 1});
	}
	return {mean, 1};
}

Rendered render(Renderer &renderer, const Scene &scene, const Shot &shot)
{
	set_stage(renderer.stage, scene, shot);
	bool is_color = shot.channel == CHANNEL_COLOR;
	Rendered floats =
	    is_color ? render_color(renderer, scene.settings, shot) : trace_channels(renderer.data, renderer.stage, shot);
	if (!shot.finished || shot.undeveloped)
		return floats;
	if (is_color) {
		develop(renderer, floats.texture, scene.settings, shot);
	} else if (shot.only_range) {
		floats.range = measured_range(floats.texture);
	} else {
		floats.range = channel_range(floats.texture, shot, scene.settings);
		map_channel(renderer, floats.texture, legend_for(scene.settings, shot, floats.range), shot);
	}
	return {renderer.picture, floats.done, floats.range};
}

float4 radiance_at(const Renderer &renderer, int x, int y)
{
	const Texture &color = renderer.shine.painted.id ? renderer.shine.painted : renderer.radiance.color;
	return gpu_query<float4>(color.size.width, [&](const Buffer &row) { gpu_download(color, row, {y, 1}); })[x];
}

AssetStatus asset_status(const Renderer &renderer, const Scene &scene)
{
	const Sky &sky = renderer.stage.sky;
	return {sky.shown.name,         sky.shown.remark,
	        renderer.post.lut_name, sky.version + renderer.post.lut_version,
	        sky_ready(sky, scene),  sky.version > 0 && sky.fade < 1};
}

Error load_assets(Renderer &renderer, const Scene &scene)
{
	const SkyTextures &shown = renderer.stage.sky.shown;
	const std::string remarked = shown.remark;
	Error error = scene.settings.lut == renderer.post.lut_name ? Error{} : use_lut(renderer, scene.settings.lut);
	while (!error && !sky_ready(renderer.stage.sky, scene)) {
		error = step_sky(renderer, scene, true);
		gpu_submit();
	}
	fade_sky(renderer, INFINITY);
	if (!shown.remark.empty() && shown.remark != remarked)
		notice(shown.remark);
	if (error)
		renderer.stage.sky.wanted.clear(); // so that it fails again if it is asked for again
	return error;
}

void forget_frame(Renderer &renderer)
{
	renderer.radiance.drawn = renderer.lens.traced = renderer.shine.traced = renderer.data.traced = {};
}

void release_renderer(Renderer &renderer)
{
	release_stage(renderer.stage);
	release_lens(renderer.lens);
	release_raster(renderer.raster);
	release_shine(renderer.shine);
	release_beam(renderer.data.beam);
	release_post(renderer.post);
	gpu_release_all(renderer.binning.patches[0], renderer.binning.patches[1], renderer.binning.sums,
	                renderer.binning.fluxes);
	gpu_release_all(renderer.radiance.color, renderer.radiance.motion, renderer.radiance.mean, renderer.data.layers,
	                renderer.painter.font, renderer.painter.shapes, renderer.picture, renderer.screen);
}
