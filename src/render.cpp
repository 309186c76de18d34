// One frame, from a scene to a picture. The window, export, key replay and the benchmark all come through here.
#include "render_passes.h"
#include "shaders/lens_lattice.h"

RenderRequest camera_request(const Settings &settings, ActiveCamera rig)
{
	Camera camera = rig == ActiveCamera::EDITOR ? camera_of(settings, rig) : moving_camera(settings);
	return {.camera = camera,
	        .previous = camera,
	        .rasterised = rig == ActiveCamera::EDITOR || settings.view == VIEW_SCENE,
	        .size = settings.size,
	        .samples = settings.samples,
	        .lamp = rig == ActiveCamera::EDITOR && settings.lamp};
}

Size full_size(const RenderRequest &request)
{
	return {request.size.width, request.full_height ? request.full_height : request.size.height};
}

// The rasteriser knows only straight lines.
Camera camera_for(const RenderRequest &request, const Camera &camera)
{
	return request.rasterised && request.channel == CHANNEL_COLOR ? still_pinhole(camera) : camera;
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

static RenderResult render_radiance(Renderer &renderer, const RenderRequest &request)
{
	Radiance &radiance = renderer.radiance;
	GpuScene &gpu_scene = renderer.gpu_scene;
	if (std::exchange(radiance.drawn, gpu_scene.state) != gpu_scene.state)
		radiance.samples_left = request.rasterised ? 1 : request.samples;
	if (radiance.samples_left == 0)
		return {radiance.color, 1};

	gpu_ensure(radiance.color, {.size = request.size});
	if (gpu_scene.state.variant & WITH_MOTION)
		gpu_ensure(radiance.motion, {.size = request.size, .format = Format::RGBA16F});
	else
		gpu_release(radiance.motion);
	prepare_lighting(gpu_scene);
	const int most = divide_up(std::min(request.max_samples, request.samples), SAMPLES_AT_ONCE) * SAMPLES_AT_ONCE;
	Samples samples = {request.samples - radiance.samples_left, std::min(most, radiance.samples_left)};
	if (request.rasterised) {
		release_lens(renderer.lens);
		render_raster(renderer.raster, gpu_scene, radiance, request.camera);
	} else {
		release_raster(renderer.raster);
		render_lens(renderer.lens, gpu_scene, radiance, samples);
		if (samples.first == 0)
			trace_motion(gpu_scene, radiance);
	}
	radiance.samples_left -= samples.count;
	return {radiance.color, 1 - 1.0 * radiance.samples_left / request.samples};
}

static RenderResult render_moment(Renderer &renderer, const Settings &settings, const RenderRequest &request)
{
	RenderResult moment = render_radiance(renderer, request);
	if (has_gas(settings) && !request.rasterised &&
	    (settings.inspect == INSPECT_NONE || settings.inspect >= INSPECT_COC))
		moment.texture = add_gas(renderer.shine, renderer.gpu_scene, settings, moment.texture);
	else if (renderer.shine.painted.id)
		release_shine(renderer.shine);
	return moment;
}

static RenderResult render_color(Renderer &renderer, const Settings &settings, const RenderRequest &request)
{
	Texture &mean = renderer.radiance.mean;
	if (request.subframes == 0) {
		gpu_release(mean);
		return render_moment(renderer, settings, request);
	}
	if (request.subframe < request.subframes) {
		Texture moment = render_moment(renderer, settings, request).texture;
		gpu_ensure(mean, moment);
		gpu_dispatch_pixels({"post_average"}, {{SOURCE_TEXTURE, moment}, {RESULT_IMAGE, mean}}, mean.size,
		                    CountArgs{request.subframe + 1});
	}
	return {mean, 1};
}

RenderResult render(Renderer &renderer, const Scene &scene, const RenderRequest &request)
{
	update_gpu_scene(renderer.gpu_scene, scene, request);
	bool is_color = request.channel == CHANNEL_COLOR;
	RenderResult floats = is_color ? render_color(renderer, scene.settings, request)
	                               : trace_channels(renderer.data, renderer.gpu_scene, request);
	if (!request.to_srgb || request.skip_post_process)
		return floats;
	if (is_color) {
		post_process(renderer, floats.texture, scene.settings, request);
	} else if (request.measure_only) {
		floats.range = measured_range(floats.texture);
	} else {
		floats.range = channel_range(floats.texture, request, scene.settings);
		map_channel(renderer, floats.texture, legend_for(scene.settings, request, floats.range), request);
	}
	return {renderer.picture, floats.done, floats.range};
}

float4 radiance_at(const Renderer &renderer, int x, int y)
{
	const Texture &color = renderer.shine.painted.id ? renderer.shine.painted : renderer.radiance.color;
	return gpu_read_back<float4>(color.size.width, [&](const Buffer &row) { gpu_download(color, row, {y, 1}); })[x];
}

AssetStatus asset_status(const Renderer &renderer, const Scene &scene)
{
	const Sky &sky = renderer.gpu_scene.sky;
	return {sky.shown.name,         sky.shown.remark,
	        renderer.post.lut_name, sky.version + renderer.post.lut_version,
	        sky_ready(sky, scene),  sky.version > 0 && sky.fade < 1};
}

Error load_assets(Renderer &renderer, const Scene &scene)
{
	const SkyTextures &shown = renderer.gpu_scene.sky.shown;
	const std::string remarked = shown.remark;
	Error error = scene.settings.lut == renderer.post.lut_name ? Error{} : use_lut(renderer, scene.settings.lut);
	while (!error && !sky_ready(renderer.gpu_scene.sky, scene)) {
		error = step_sky(renderer, scene, true);
		gpu_submit();
	}
	fade_sky(renderer, INFINITY);
	if (!shown.remark.empty() && shown.remark != remarked)
		warn(shown.remark);
	if (error)
		renderer.gpu_scene.sky.wanted.clear(); // so that it fails again if it is asked for again
	return error;
}

void invalidate_caches(Renderer &renderer)
{
	renderer.radiance.drawn = renderer.lens.traced = renderer.shine.traced = renderer.data.traced = {};
}

void release_renderer(Renderer &renderer)
{
	release_gpu_scene(renderer.gpu_scene);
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
