// What the window's own export driver still calls. It goes with that driver.
#include "cmd.h"

Error count_frames(Options &options, const Scene &scene)
{
	Series series;
	Error error = plan_series({.frames_auto = true}, scene, series);
	options.frames = series.count;
	return error;
}

Error check_frames(const Options &, const Scene &)
{
	return {};
}

Settings settings_at(const Options &, const Scene &scene, int frame)
{
	return frame_settings({scene}, frame);
}

RenderRequest frame_request(const Options &options, const Scene &whole, const Settings &settings, int frame,
                            int channel, int format)
{
	return frame_request({.options = options, .series = {whole}, .scene = {settings}, .frames_done = frame}, channel,
	                     format);
}

bool averages_moments(const Settings &settings, const RenderRequest &request)
{
	return request.channel == CHANNEL_COLOR && settings.fx & FX_MOTION_BLUR && settings.subframes > 1;
}

void expose(const Batch &batch, const Scene &middle, RenderRequest &request)
{
	ExportJob job = {.series = {batch.scene}, .renderer = &batch.renderer, .scene = middle};
	render_with_subframes(job, request);
	request.subframe = request.subframes = middle.settings.subframes;
}

void write_picture(Writer &writer, const Scene &scene, RenderRequest request, const OutputFile &destination,
                   const std::function<RenderResult(const RenderRequest &)> &render_part)
{
	write_texture(writer, render_part(request).texture, destination, scene);
}
