// -o: a picture or a series of them, as files or on stdout.
#include "cmd.h"

constexpr double STEP_SECONDS = 0.25; // of work between reports of progress

struct Progress {
	int frames_done, frames;
	double started, frame_seconds = INFINITY; // the second is the last frame's
};

static void show_progress(const Progress &progress, double part_of_frame)
{
	double done = progress.frames_done + part_of_frame;
	int left = round_to_int(std::ceil((seconds_now() - progress.started) / done * (progress.frames - done)));
	std::string place = progress.frames > 1 ? format("frame %d of %d", round_to_int(std::ceil(done)), progress.frames)
	                                        : format("%.0f%%", 100 * done);
	fprintf(stderr, "\r%s, %d:%02d left\033[K", place.c_str(), left / 60, left % 60);
}

void clear_progress()
{
	if (stderr_is_terminal())
		fputs("\r\033[K", stderr);
}

// It waits for each step, which would slow a film of quick frames. `before` and `share` are parts of the frame.
static void render_in_steps(Renderer &renderer, const Scene &scene, RenderRequest request, const Progress &progress,
                            double before, double share)
{
	request.skip_post_process = true;
	for (double done = 0, steps = 1; done < 1;) {
		double started = seconds_now();
		request.max_samples = round_to_int(steps);
		request.max_rows = round_to_int(std::min(steps, 1e3)) * 4 * GROUP_HEIGHT;
		done = render(renderer, scene, request).done;
		gpu_wait(gpu_submit());
		show_progress(progress, before + share * done);
		steps = std::clamp(steps * STEP_SECONDS / (seconds_now() - started), 1.0, 4 * steps);
	}
}

static Error write_pictures(const Batch &batch, Writer &writer, const Scene &scene, int frame, const Progress &progress)
{
	const Options &options = batch.options;
	int format = FORMAT_PPM;
	Error error = options.output == "-" ? Error{} : format_of(options.output, format);
	if (error ||
	    (error = prepare_output(
	         batch, scene, {scene.settings.size.width, batch.render_with_overlay ? scene.settings.size.height : 1})))
		return error;
	const std::vector<int> channels = channels_in(options.channels);
	const double share = 1 / static_cast<double>(channels.size());
	for (int done = 0; int channel : channels) {
		RenderRequest request = frame_request(options, batch.scene, scene.settings, frame, channel, format);
		auto render_part = [&](RenderRequest part) {
			if (averages_moments(scene.settings, part))
				expose(batch, scene, part);
			else if (progress.frame_seconds > 4 * STEP_SECONDS && stderr_is_terminal())
				render_in_steps(batch.renderer, scene, part, progress,
				                share * (done + 1.0 * part.top / request.size.height),
				                share * part.size.height / request.size.height);
			return render_output(batch, scene, part);
		};
		OutputFile destination = {output_path(options, channel, frame), format, channel};
		if (batch.render_with_overlay)
			write_texture(writer, render_part(request).texture, destination, scene);
		else
			write_picture(writer, scene, request, destination, render_part);
		done++;
	}
	end_timed_frame();
	return writer.error;
}

Error write_frames(const Batch &batch)
{
	const Options &options = batch.options;
	if (options.output == "-")
		widen_stdout();
	Scene scene = batch.scene;
	Writer writer = {};
	std::string totals;
	Error error;
	Progress progress = {.frames = last_frame(options) - options.first_frame + 1, .started = seconds_now()};
	for (int frame = options.first_frame; frame <= last_frame(options) && !error; frame++, progress.frames_done++) {
		double started = seconds_now();
		scene.settings = settings_at(options, batch.scene, frame);
		if (!options.output.empty())
			error = write_pictures(batch, writer, scene, frame, progress);
		if (!options.profile.empty() && !error)
			error = write_profile(batch, writer, scene, frame);
		if (!options.totals.empty() && !error)
			error = write_totals(batch, scene, frame, totals);
		if (!options.rays.empty() && !error)
			error = write_rays(batch, scene, frame);
		trace_cpu("frame", started);
		progress.frame_seconds = seconds_now() - started;
		if (progress.frames > 1 && stderr_is_terminal())
			show_progress(progress, 1);
	}
	Error unwritten = finish_writer(writer);
	clear_progress();
	return error ? error : unwritten;
}
