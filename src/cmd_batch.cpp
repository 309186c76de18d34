// What the actions with no window share: the request and the texture for each file.
#include "cmd.h"

std::vector<int> channels_in(int bits)
{
	std::vector<int> channels;
	for (int channel = 0; channel < CHANNEL_COUNT; channel++)
		if (bits >> channel & 1)
			channels.push_back(channel);
	return bits ? channels : std::vector{CHANNEL_COLOR};
}

// Only colour shows the editor's view: data comes from the simulation's camera.
RenderRequest file_request(const Settings &settings, int channel, int format, int channels)
{
	RenderRequest request =
	    camera_request(settings, channel == CHANNEL_COLOR ? active_camera(settings) : ActiveCamera::SIMULATION);
	request.channel = channel;
	request.other_channels = channels;
	request.to_srgb = !holds_floats(format);
	request.deep = format == FORMAT_PPM && settings.depth == DEPTH_16;
	request.colorbar = settings.colorbar;
	return request;
}

RenderRequest frame_request(const Options &options, const Scene &whole, const Settings &settings, int frame,
                            int channel, int format)
{
	RenderRequest request = file_request(settings, channel, format, options.channels);
	request.previous = file_request(settings_at(options, whole, frame, -1), channel, format, options.channels).camera;
	request.number = frame;
	return request;
}

bool averages_moments(const Settings &settings, const RenderRequest &request)
{
	return request.channel == CHANNEL_COLOR && settings.fx & FX_MOTION_BLUR && settings.subframes > 1;
}

// The moments go from the shutter's ends to its middle, whose depth the other effects then read.
void expose(const Batch &batch, const Scene &middle, RenderRequest &request)
{
	Scene scene = middle;
	const double open = scene.settings.shutter / 360;
	const int count = request.subframes = scene.settings.subframes;
	for (request.subframe = 0; request.subframe < count; request.subframe++) {
		int place = request.subframe % 2 ? count - 1 - request.subframe / 2 : request.subframe / 2;
		scene.settings = settings_at(batch.options, batch.scene, request.number, open * ((place + 0.5) / count - 0.5));
		scene.settings.env = middle.settings.env; // the one that is loaded
		RenderRequest moment = request;
		moment.previous = moment.camera = camera_request(scene.settings, active_camera(scene.settings)).camera;
		moment.skip_post_process = true;
		render(batch.renderer, scene, moment);
		gpu_wait(gpu_submit());
	}
}

Error prepare_output(const Batch &batch, const Scene &scene, Size whole)
{
	int channels = batch.options.channels ? batch.options.channels : COLOR_BIT;
	if (channels & COLOR_BIT && scene.settings.env == BUILT_IN_STARS)
		built_in_star_tree(); // while the driver starts
	need_gpu(batch.options, scene.settings.backend);
	Error error = check_fits(scene.settings, whole, channels);
	return error || !(channels & COLOR_BIT) ? error : load_assets(batch.renderer, scene);
}

RenderResult render_output(const Batch &batch, const Scene &scene, const RenderRequest &request)
{
	if (batch.render_with_overlay && request.channel == CHANNEL_COLOR && request.to_srgb)
		return {batch.render_with_overlay(scene, request)};
	return render(batch.renderer, scene, request);
}

void check_unless_pipe_closed(const Error &error)
{
	if (error.why != PIPE_CLOSED.why)
		check(error);
}

Error run_batch(const Batch &batch)
{
	const Options &options = batch.options;
	if (options.print)
		check_unless_pipe_closed(write_stdout(scene_text(batch.scene)));
	Error differs = options.compare.empty() ? Error{} : compare(batch);
	if (writes_frames(options))
		check_unless_pipe_closed(write_frames(batch));
	if (options.bench)
		check_unless_pipe_closed(bench(batch));
	return differs;
}
