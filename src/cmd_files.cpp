// -o and --profile: a picture or a series of them, as files or on stdout.
#include "cmd.h"

#include <unistd.h>

constexpr int PROFILE_SIDE = 512;
constexpr double STEP_SECONDS = 0.25; // of work between reports of progress

struct Progress {
	int frames_done, frames;
	double started, frame_seconds = INFINITY; // the second is the last frame's
};

// A frame's settings depend only on its number, which may be -1: the frame before the first, for motion blur.
static Settings settings_at(const Options &options, Settings settings, int frame)
{
	double along = options.frames > 1 ? frame / (options.frames - 1.0) : 0;
	settings.time += frame / settings.fps; // unless it is swept
	for (const auto &[setting, range] : options.sweeps) {
		double value =
		    std::stod(format("%.15g", std::lerp(range.low, range.high, along))); // 0.3, not 0.30000000000000004
		value = std::clamp(value, setting->least, setting->most);
		if (setting->number)
			settings.*setting->number = value;
		else
			settings.*setting->integer = nearest_int(value);
	}
	return settings;
}

Error check_sweeps(const Options &options, const Settings &settings)
{
	for (int frame = 0; frame < options.frames && !options.sweeps.empty(); frame++) {
		Settings swept = settings_at(options, settings, frame);
		if (auto [error, setting] = camera_fault(swept); error)
			return blame(format("--sweep: frame %d: %s", frame, setting), error);
	}
	return {};
}

// Any extension but these is CSV.
static std::string encode_profile(const Profile &profile, const Scene &scene, const Path &path)
{
	std::string text = "g,flux\n";
	std::vector<float> values;
	for (int bin = 0; double flux : profile.flux) {
		double g = (bin++ + 0.5) * profile.bin_width;
		text += format("%.9g,%.7g\n", g, flux);
		values.insert(values.end(), {single(g), single(flux)});
	}
	int format = FORMAT_CSV;
	if (format_of(path, format) || format == FORMAT_CSV)
		return text;
	Picture table = {
	    .size = {2, static_cast<int>(profile.flux.size())}, .values = values, .header = scene_header(scene)};
	return format == FORMAT_FITS ? encode_fits_table(table, {"g", "flux"}) : encode_picture(table, format);
}

static Error write_profile(const Batch &batch, const Scene &scene, int frame)
{
	if (!has_disk(scene.settings))
		return {"--profile: there is no disk"};
	need_gpu(batch.options, scene.settings.backend);
	Path path = profile_path(batch.options, frame);
	std::string bytes = encode_profile(line_profile(batch.renderer, scene, PROFILE_SIDE), scene, path);
	return path.empty() ? write_stdout(bytes) : write_file(path, bytes);
}

static void show_progress(const Progress &progress, double part_of_frame)
{
	double done = progress.frames_done + part_of_frame;
	int left = nearest_int(std::ceil((seconds_now() - progress.started) / done * (progress.frames - done)));
	std::string place = progress.frames > 1 ? format("frame %d of %d", nearest_int(std::ceil(done)), progress.frames)
	                                        : format("%.0f%%", 100 * done);
	fprintf(stderr, "\r%s, %d:%02d left\033[K", place.c_str(), left / 60, left % 60);
}

void clear_progress()
{
	if (isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
}

// It waits for each step, which would slow a film of quick frames. `before` and `share` are parts of the frame.
static void render_in_steps(Renderer &renderer, const Scene &scene, Shot shot, const Progress &progress, double before,
                            double share)
{
	shot.undeveloped = true;
	for (double done = 0, steps = 1; done < 1;) {
		double started = seconds_now();
		shot.most_samples = nearest_int(steps);
		shot.most_rows = nearest_int(std::min(steps, 1e3)) * 4 * GROUP_HEIGHT;
		done = render(renderer, scene, shot).done;
		gpu_wait(gpu_submit());
		show_progress(progress, before + share * done);
		steps = std::clamp(steps * STEP_SECONDS / (seconds_now() - started), 1.0, 4 * steps);
	}
}

static Error write_pictures(const Batch &batch, Writer &writer, const Scene &scene, int frame, const Progress &progress)
{
	const Options &options = batch.options;
	Settings earlier = settings_at(options, batch.scene.settings, frame - 1);
	keep_cameras_outside(earlier);
	int format = FORMAT_PPM;
	Error error = options.output == "-" ? Error{} : format_of(options.output, format);
	if (error || (error = prepare_output(batch, scene, scene.settings.size)))
		return error;
	const std::vector<int> channels = channels_in(options.channels);
	const double share = 1 / static_cast<double>(channels.size());
	for (int done = 0; int channel : channels) {
		Shot shot = file_shot(scene.settings, channel, format, options.channels);
		shot.earlier = file_shot(earlier, channel, format, options.channels).camera;
		shot.number = frame;
		if (progress.frame_seconds > 4 * STEP_SECONDS && isatty(STDERR_FILENO))
			render_in_steps(batch.renderer, scene, shot, progress, share * done++, share);
		Texture texture = render_output(batch, scene, shot);
		time_pass("read-back");
		write_texture(writer, texture, {output_path(options, channel, frame), format, channel}, scene);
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
	Error error;
	Progress progress = {.frames = last_frame(options) - options.first_frame + 1, .started = seconds_now()};
	for (int frame = options.first_frame; frame <= last_frame(options) && !error; frame++, progress.frames_done++) {
		double started = seconds_now();
		scene.settings = settings_at(options, batch.scene.settings, frame);
		if (!options.output.empty())
			error = write_pictures(batch, writer, scene, frame, progress);
		if (!options.profile.empty() && !error)
			error = write_profile(batch, scene, frame);
		trace_cpu("frame", started);
		progress.frame_seconds = seconds_now() - started;
		if (progress.frames > 1 && isatty(STDERR_FILENO))
			show_progress(progress, 1);
	}
	Error unwritten = finish_writer(writer);
	clear_progress();
	return error ? error : unwritten;
}
