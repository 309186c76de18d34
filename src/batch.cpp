#include "batch.h"

#include "screen.h"
#include "timing.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>

constexpr int PROFILE_SIDE = 1024;
constexpr int SAMPLES_BETWEEN_CHECKS = 16; // for an interrupt
constexpr int PIPE_BYTES = 1 << 20;

static volatile sig_atomic_t interrupted;

std::vector<int> channels_in(int bits)
{
	std::vector<int> channels;
	for (int channel = 0; channel < CHANNEL_COUNT; channel++)
		if (bits >> channel & 1)
			channels.push_back(channel);
	return bits ? channels : std::vector{CHANNEL_COLOR};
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

Error prepare_output(App &app, const Scene &scene, Size size, int channels)
{
	need_gpu(app);
	app.screen = size;
	channels = channels ? channels : 1 << CHANNEL_COLOR;
	Error error = check_fits(scene.settings, size, channels);
	return error || !(channels & 1 << CHANNEL_COLOR) ? error : load_assets(app.renderer, scene);
}

// Only colour shows the editor's view: data comes from the simulation's camera.
static Scene as_simulated(Scene scene)
{
	scene.settings.workspace = WORKSPACE_SIMULATION;
	return scene;
}

const Texture &render_output(App &app, const Scene &scene, const Shot &shot, int channel, int format)
{
	if (channel != CHANNEL_COLOR)
		return render_for_file(app.renderer, app.canvas, as_simulated(scene), shot, channel, format);
	if (!shows_overlay(app) || holds_floats(format))
		return render_for_file(app.renderer, app.canvas, scene, shot, channel, format);
	render_view(app, scene, shot, shot.samples);
	return compose_screen(app, scene);
}

static Error write_profile(App &app, const Scene &scene, int frame)
{
	if (!has_disk(scene.settings))
		return {"--profile: there is no disk"};
	need_gpu(app);
	set_stage(app.renderer.stage, scene, still_shot(scene.settings));
	std::string text = profile_csv(line_profile(app.renderer.stage, scene.settings, PROFILE_SIDE));
	return app.options.profile == "-" ? write_stdout(text) : write_file(profile_path(app.options, frame), text);
}

static Error write_pictures(App &app, Writer &writer, const Scene &scene, const Shot &shot)
{
	const Options &options = app.options;
	int format = FORMAT_PPM;
	Error error = options.output == "-" ? Error{} : format_of(options.output, format);
	if (error || (error = prepare_output(app, scene, shot.size, options.channels)))
		return error;
	for (int channel : channels_in(options.channels)) {
		while (channel == CHANNEL_COLOR && !shows_overlay(app) &&
		       !render_radiance(app.renderer, scene, shot, SAMPLES_BETWEEN_CHECKS))
			if (interrupted) // a picture of thousands of samples can be given up part of the way through
				return {};
		const Texture &texture = render_output(app, scene, shot, channel, format);
		time_pass("read-back");
		write_texture(writer, texture, {output_path(options, channel, shot.number), format, channel}, scene);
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

Error write_frames(App &app)
{
	const Options &options = app.options;
	const Settings base = app.scene.settings;
	int first = options.first_frame,
	    last = options.last_frame >= 0 ? options.last_frame : std::max(options.frames - 1, 0);
	if (options.output == "-")
		fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
	catch_interrupts();

	Writer writer = {};
	Error error;
	double film_started = seconds_now();
	for (int frame = first; frame <= last && !error && !interrupted; frame++) {
		double started = seconds_now();
		app.scene.settings = settings_at(options, base, frame);
		Shot shot = still_shot(app.scene.settings);
		shot.earlier = camera_in(settings_at(options, base, frame - 1));
		shot.number = frame;
		if (!options.output.empty())
			error = write_pictures(app, writer, app.scene, shot);
		if (!options.profile.empty() && !error)
			error = write_profile(app, as_simulated(app.scene), frame);
		trace_cpu("frame", started);
		show_progress(frame - first + 1, last - first + 1, seconds_now() - film_started);
	}
	Error unwritten = finish_writer(writer);
	app.scene.settings = base;
	if (last > first && isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
	if (interrupted)
		raise(interrupted); // so that a shell or a job runner sees how it ended
	return error ? error : unwritten;
}
