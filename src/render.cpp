// One frame, from a scene to a picture. The window, file output and the benchmark all come through render().
#include "render_passes.h"
#include "shaders/lens_lattice.h"

RenderRequest camera_request(const Settings &settings, ActiveCamera which)
{
	Camera camera = which == ActiveCamera::EDITOR ? camera_of(settings, which) : moving_camera(settings);
	return {.camera = camera,
	        .previous = camera,
	        .rasterised = which == ActiveCamera::EDITOR || settings.view == VIEW_SCENE,
	        .size = settings.size,
	        .samples = settings.samples,
	        .lamp = which == ActiveCamera::EDITOR && settings.lamp};
}

Size full_size(const RenderRequest &request)
{
	return {request.size.width, request.full_height ? request.full_height : request.size.height};
}

// The rasteriser can draw only for a pinhole camera at rest.
Camera camera_in_use(const RenderRequest &request, const Camera &camera)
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

// The copy shares the GPU resources. That is safe because a dry run sends no work to the GPU.
std::shared_ptr<Renderer> make_scratch_renderer(const Renderer &renderer)
{
	return std::make_shared<Renderer>(renderer);
}

// Adds about request.max_samples samples to the ray-traced lens view, or draws the rasterised scene view.
static RenderResult render_radiance(Renderer &renderer, const RenderRequest &request)
{
	Radiance &radiance = renderer.radiance;
	GpuScene &gpu_scene = renderer.gpu_scene;
	if (radiance.key != gpu_scene.key)
		radiance.samples_left = request.rasterised ? 1 : request.samples;
	radiance.key = gpu_scene.key;
	if (radiance.samples_left == 0)
		return {radiance.color, 1};

	gpu_ensure(radiance.color, {.size = request.size});
	if (gpu_scene.key.variant & WITH_MOTION)
		gpu_ensure(radiance.motion, {.size = request.size, .format = Format::RGBA16F});
	else
		radiance.motion = {};
	prepare_lighting(gpu_scene);
	const int batches = divide_up(std::min(request.max_samples, request.samples), SAMPLES_AT_ONCE);
	const Samples samples = {request.samples - radiance.samples_left,
	                         std::min(batches * SAMPLES_AT_ONCE, radiance.samples_left)};
	if (request.rasterised) {
		renderer.lens = {};
		render_raster(renderer.raster, gpu_scene, radiance, request.camera);
	} else {
		renderer.raster = {};
		render_lens(renderer.lens, gpu_scene, radiance, samples);
		if (samples.first == 0)
			trace_motion(gpu_scene, radiance);
	}
	radiance.samples_left -= samples.count;
	return {radiance.color, 1 - 1.0 * radiance.samples_left / request.samples};
}

// Linear colour at one instant, with the gas over it.
static RenderResult render_instant(Renderer &renderer, const Settings &settings, const RenderRequest &request)
{
	RenderResult result = render_radiance(renderer, request);
	const int inspect = settings.inspect;
	const bool inspects_effect = inspect == INSPECT_COC || inspect == INSPECT_VELOCITY || inspect == INSPECT_EXPOSURE;
	if (has_gas(settings) && !request.rasterised && (inspect == INSPECT_NONE || inspects_effect))
		result.texture = composite_gas(renderer.gas, renderer.gpu_scene, settings, result.texture);
	else
		renderer.gas = {};
	return result;
}

// With subframes, each call adds one instant to a running mean, and a last call only returns that mean.
static RenderResult render_linear_color(Renderer &renderer, const Settings &settings, const RenderRequest &request)
{
	Texture &mean = renderer.radiance.mean;
	if (request.subframes == 0) {
		mean = {};
		return render_instant(renderer, settings, request);
	}
	if (request.subframe < request.subframes) {
		const Texture instant = render_instant(renderer, settings, request).texture;
		gpu_ensure(mean, instant);
		gpu_dispatch_pixels({"post_average"}, {{SOURCE_TEXTURE, instant}, {RESULT_IMAGE, mean}}, mean.size,
		                    CountArgs{request.subframe + 1});
	}
	return {mean, 1};
}

RenderResult render(Renderer &renderer, const Scene &scene, const RenderRequest &request)
{
	if (request.channel != CHANNEL_COLOR)
		return render_channel(renderer, scene, request);
	update_gpu_scene(renderer.gpu_scene, scene, request);
	RenderResult linear = render_linear_color(renderer, scene.settings, request);
	if (!request.to_srgb || request.skip_post_process)
		return linear;
	post_process(renderer, linear.texture, scene.settings, request);
	return {renderer.picture, linear.done};
}

bool compile_ahead(const Renderer &renderer, const Scene &scene, const RenderRequest &request, Priority priority)
{
	gpu_begin_dry_run(priority);
	if (request.channel == CHANNEL_COLOR && !sky_ready(renderer.gpu_scene.sky, scene))
		queue_sky_pipelines(scene);
	render(*make_scratch_renderer(renderer), scene, request);
	return gpu_end_dry_run();
}

float4 radiance_at(const Renderer &renderer, int x, int y)
{
	const Texture &color = renderer.gas.composited.id ? renderer.gas.composited : renderer.radiance.color;
	return gpu_read<float4>(color, {y, 1})[x];
}

AssetStatus asset_status(const Renderer &renderer, const Scene &scene)
{
	const Sky &sky = renderer.gpu_scene.sky;
	return {.sky = sky.shown.name,
	        .notice = sky.shown.notice,
	        .lut = renderer.post.lut_name,
	        .version = sky.version + renderer.post.lut_version,
	        .ready = sky_ready(sky, scene),
	        .fading = sky.version > 0 && sky.fade < 1};
}

Error load_assets(Renderer &renderer, const Scene &scene)
{
	if (scene.settings.lut != renderer.post.lut_name)
		if (Error error = use_lut(renderer, scene.settings.lut))
			return error;
	return load_sky(renderer, scene);
}

void invalidate_caches(Renderer &renderer)
{
	renderer.radiance.key = renderer.lens.traced = renderer.gas.key = {};
	renderer.camera_images.key = renderer.telescope_images.key = renderer.tick_images.key = {};
}
