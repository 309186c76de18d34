// -o and --profile: a picture or a series of them, as files or on stdout.
#include "cmd.h"

#include <csignal>
#include <unistd.h>

constexpr int PROFILE_SIDE = 1024;
constexpr int SAMPLES_BETWEEN_CHECKS = 16; // for an interrupt

static volatile sig_atomic_t interrupted;

Path numbered_path(const Path &path, int channel, int frame)
{
	std::string name = path.stem();
	if (channel >= 0)
		name += format("_%s", CHANNEL_TABLE[channel].name);
	if (frame >= 0)
		name += format("_%04d", frame);
	return path.parent_path() / (name + path.extension().string());
}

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
		if (Error error = check_distance(swept, std::min(swept.distance, swept.editor_distance)))
			return blame(format("--sweep: frame %d: distance", frame), error);
	}
	return {};
}

static Path output_path(const Options &options, int channel, int frame)
{
	return options.output == "-"
	           ? Path()
	           : numbered_path(options.output, options.channels ? channel : -1, options.frames ? frame : -1);
}

static Path profile_path(const Options &options, int frame)
{
	return numbered_path(options.profile, -1, options.frames ? frame : -1);
}

Error check_outputs(const Options &options)
{
	std::vector<Path> paths;
	if (!options.output.empty() && options.output != "-")
		for (int channel : channels_in(options.channels))
			paths.push_back(output_path(options, channel, options.first_frame));
	if (!options.profile.empty() && options.profile != "-")
		paths.push_back(profile_path(options, options.first_frame));
	if (!options.trace.empty())
		paths.emplace_back(options.trace);
	for (const Path &path : paths)
		if (Error error = check_writable(path))
			return error;
	return {};
}

static Error write_profile(const Batch &batch, const Scene &scene, int frame)
{
	if (!has_disk(scene.settings))
		return {"--profile: there is no disk"};
	need_gpu(batch.options, scene.settings.backend);
	Profile profile = line_profile(batch.renderer, scene, PROFILE_SIDE);
	std::string text = "g,flux\n";
	for (int bin = 0; double flux : profile.flux)
		text += format("%.9g,%.7g\n", (bin++ + 0.5) * profile.bin_width, flux);
	return batch.options.profile == "-" ? write_stdout(text) : write_file(profile_path(batch.options, frame), text);
}

// A picture of thousands of samples can be given up part of the way through.
static bool gather_samples(Renderer &renderer, const Scene &scene, Shot shot)
{
	shot.finished = false;
	shot.most_samples = SAMPLES_BETWEEN_CHECKS;
	while (!render(renderer, scene, shot).whole)
		if (interrupted)
			return false;
	return true;
}

static Error write_pictures(const Batch &batch, Writer &writer, const Scene &scene, int frame)
{
	const Options &options = batch.options;
	const Settings earlier = settings_at(options, batch.scene.settings, frame - 1);
	int format = FORMAT_PPM;
	Error error = options.output == "-" ? Error{} : format_of(options.output, format);
	if (error || (error = prepare_output(batch, scene, scene.settings.size)))
		return error;
	for (int channel : channels_in(options.channels)) {
		Shot shot = file_shot(scene.settings, channel, format, options.channels);
		shot.earlier = file_shot(earlier, channel, format, options.channels).camera;
		shot.number = frame;
		if (!batch.render_with_overlay && !gather_samples(batch.renderer, scene, shot))
			return {};
		Texture texture = render_output(batch, scene, shot);
		time_pass("read-back");
		write_texture(writer, texture, {output_path(options, channel, frame), format, channel}, scene);
	}
	end_timed_frame();
	return writer.error;
}

static void show_progress(int done, int count, double seconds)
{
	if (count < 2 || !isatty(STDERR_FILENO))
		return;
	int left = nearest_int(std::ceil(seconds / done * (count - done)));
	fprintf(stderr, "\rframe %d of %d, %d:%02d left\033[K", done, count, left / 60, left % 60);
}

static void catch_interrupts()
{
	struct sigaction once = {};
	once.sa_handler = [](int number) { interrupted = number; };
	once.sa_flags = SA_RESETHAND | SA_RESTART; // a second ends it at once
	for (int number : {SIGINT, SIGTERM})
		sigaction(number, &once, nullptr);
}

Error write_frames(const Batch &batch)
{
	const Options &options = batch.options;
	Scene scene = batch.scene;
	int first = options.first_frame,
	    last = options.last_frame >= 0 ? options.last_frame : std::max(options.frames - 1, 0);
	if (options.output == "-")
		widen_stdout();
	catch_interrupts();

	Writer writer = {};
	Error error;
	double film_started = seconds_now();
	for (int frame = first; frame <= last && !error && !interrupted; frame++) {
		double started = seconds_now();
		scene.settings = settings_at(options, batch.scene.settings, frame);
		if (!options.output.empty())
			error = write_pictures(batch, writer, scene, frame);
		if (!options.profile.empty() && !error)
			error = write_profile(batch, scene, frame);
		trace_cpu("frame", started);
		show_progress(frame - first + 1, last - first + 1, seconds_now() - film_started);
	}
	Error unwritten = finish_writer(writer);
	if (last > first && isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
	if (interrupted)
		raise(interrupted); // so that a shell or a job runner sees how it ended
	return error ? error : unwritten;
}
