// What the actions with no window share: the shot and the texture for each file.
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
Shot file_shot(const Settings &settings, int channel, int format, int channels)
{
	Shot shot = shot_from(settings, channel == CHANNEL_COLOR ? rig_in_use(settings) : Rig::SIMULATION);
	shot.channel = channel;
	shot.also = channels;
	shot.finished = !holds_floats(format);
	shot.deep = format == FORMAT_PPM && settings.depth == DEPTH_16;
	shot.colorbar = settings.colorbar;
	return shot;
}

Shot film_shot(const Options &options, const Scene &whole, const Settings &settings, int frame, int channel, int format)
{
	Shot shot = file_shot(settings, channel, format, options.channels);
	shot.earlier = file_shot(settings_at(options, whole, frame, -1), channel, format, options.channels).camera;
	shot.number = frame;
	return shot;
}

bool averages_moments(const Settings &settings, const Shot &shot)
{
	return shot.channel == CHANNEL_COLOR && settings.fx & FX_MOTION_BLUR && settings.subframes > 1;
}

// The moments go from the shutter's ends to its middle, whose depth the other effects then read.
void expose(const Batch &batch, const Scene &middle, Shot &shot)
{
	Scene scene = middle;
	const double open = scene.settings.shutter / 360;
	const int count = shot.subframes = scene.settings.subframes;
	for (shot.subframe = 0; shot.subframe < count; shot.subframe++) {
		int place = shot.subframe % 2 ? count - 1 - shot.subframe / 2 : shot.subframe / 2;
		scene.settings = settings_at(batch.options, batch.scene, shot.number, open * ((place + 0.5) / count - 0.5));
		scene.settings.env = middle.settings.env; // the one that is loaded
		Shot moment = shot;
		moment.earlier = moment.camera = shot_from(scene.settings, rig_in_use(scene.settings)).camera;
		moment.undeveloped = true;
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

Rendered render_output(const Batch &batch, const Scene &scene, const Shot &shot)
{
	if (batch.render_with_overlay && shot.channel == CHANNEL_COLOR && shot.finished)
		return {batch.render_with_overlay(scene, shot)};
	return render(batch.renderer, scene, shot);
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
