#include "app.h"

#include "timing.h"

#include <algorithm>

constexpr size_t MAX_NOTES = 4;
constexpr double PROBE_SPEED = 0.2; // picture heights a second
constexpr double LONGEST_FRAME = 1; // after a longer stall, the camera does not try to catch up

void start_app(App &app, const Scene &scene)
{
	app.scene = app.saved = scene;
	app.initial = scene.settings;
	app.screen = scene.settings.size;
	std::error_code failed;
	if (std::filesystem::is_regular_file(app.options.scene_file, failed))
		app.file = app.options.scene_file;
	check(adopt_library(app.scene, app.editor));
}

void stop_app(App &app)
{
	if (!app.options.trace.empty())
		need_gpu(app);
	if (!gpu_running())
		return;
	release_renderer(app.renderer);
	while (step_background(app, true)) {
	}
	if (!app.options.trace.empty())
		check(write_trace(app.options.trace));
	gpu_stop();
}

void start_backend(const App &app, const std::function<Error(const GpuRequest &)> &start)
{
	bool named = names_setting(app.options, "backend");
	GpuRequest request = {WITH_VULKAN || named ? app.scene.settings.backend : BACKEND_GL, app.options.device,
	                      app.options.debug};
	Error error = start(request);
	if (!error || named || request.backend == BACKEND_GL)
		return check(error);
	request.backend = BACKEND_GL;
	if (Error second = start(request))
		die(error.why + "; " + second.why);
	notice(error.why + "; using OpenGL");
}

void need_gpu(App &app)
{
	if (!gpu_running())
		start_backend(app, gpu_start);
}

static void add_note(App &app, const std::string &text, bool is_error)
{
	std::erase_if(app.notes, [&](const Note &old) { return old.text == text; });
	app.notes.push_back({text, is_error, app.clock + NOTE_SECONDS * (is_error ? 2 : 1)});
	if (app.notes.size() > MAX_NOTES)
		app.notes.pop_front();
}

void note(App &app, const std::string &text)
{
	add_note(app, text, false);
}

bool complain(App &app, const Error &error)
{
	if (error) {
		add_note(app, error.why, true);
		notice(error.why);
	}
	return !error.why.empty();
}

// With no window, a file that was not written fails the run.
static bool report_written(App &app, const Error &error, const std::string &verb, const Path &path)
{
	app.failed |= error && !app.windowed;
	if (complain(app, error))
		return false;
	app.last_written = path;
	note(app, verb + " " + app.last_written);
	notice(verb + " " + app.last_written);
	return true;
}

void check_edit(App &app, const Revision &before)
{
	Settings &settings = app.scene.settings;
	const Settings &old = before.scene.settings;
	Lut trial = {};
	if (settings.lut != old.lut && settings.lut != "none" && complain(app, load_lut(settings.lut, trial)))
		app.bad_files.insert(std::exchange(settings.lut, old.lut));
	if (settings.materials != old.materials && complain(app, adopt_library(app.scene, app.editor)))
		app.bad_files.insert(std::exchange(settings.materials, old.materials));
	if (settings.workspace != old.workspace) {
		Settings left = old; // the camera that was moving comes to rest
		settle_camera(std::exchange(app.pilot, {}), left);
		int workspace = std::exchange(settings.workspace, old.workspace);
		set_camera(settings, camera_in(left));
		settings.workspace = workspace;
	}
	keep_cameras_outside(settings);
}

static void tick(App &app)
{
	Settings &settings = app.scene.settings;
	if (app.probe) {
		double step = PROBE_SPEED * TICK, aspect = 1.0 * app.screen.width / app.screen.height;
		app.probe = make_vec2(std::clamp(app.probe->x + step / aspect * move_axis(app.pilot, LOOK_RIGHT), 0.0, 1.0),
		                      std::clamp(app.probe->y - step * move_axis(app.pilot, LOOK_UP), 0.0, 1.0));
	}
	tick_pilot(app.pilot, settings, !app.probe);
}

void run_clock(App &app, double seconds)
{
	app.clock += seconds;
	std::erase_if(app.notes, [&](const Note &old) { return old.until <= app.clock; });
	if (app.playing)
		app.scene.settings.time = std::min(rounded_sum(app.scene.settings.time, seconds), find_setting("time")->most);
	for (app.unspent += std::min(seconds, LONGEST_FRAME); app.unspent > TICK * 0.999; app.unspent -= TICK)
		tick(app);
}

Scene visible_scene(const App &app)
{
	Scene scene = app.scene;
	if (app.bad_files.contains(scene.settings.env))
		scene.settings.env = split(SKY_NAMES)[SKY_STARS];
	return scene;
}

bool shows_overlay(const App &app)
{
	int overlay = app.scene.settings.overlay;
	return overlay == OVERLAY_ON || (overlay == OVERLAY_AUTO && app.windowed);
}

// If the very first sky is bad, the stars stand in and the setting is kept, so that a save does not lose it.
static bool step_window_sky(App &app)
{
	Sky &sky = app.renderer.stage.sky;
	SkyRequest request = sky_request(visible_scene(app));
	if (complain(app, step_sky(sky, request, false))) {
		app.bad_files.insert(request.name);
		if (!sky.shown.name.empty())
			app.scene.settings.env = sky.shown.name;
		return true;
	}
	return !sky_ready(sky, request);
}

bool step_background(App &app, bool may_wait)
{
	if (!app.exports.empty() && step_export(app.exports.front(), may_wait)) {
		report_written(app, finish_export(app.exports.front()), "exported", app.exports.front().folder / "");
		app.exports.pop_front();
	}
	if (!app.screenshots.parcels.empty()) {
		Path path = app.screenshots.parcels.back().destination.path;
		poll_writer(app.screenshots);
		if (may_wait || app.screenshots.parcels.empty())
			report_written(app, finish_writer(app.screenshots), "saved", path);
	}
	bool loading = !may_wait && step_window_sky(app);
	return loading || !app.exports.empty() || !app.screenshots.parcels.empty();
}

void save(App &app)
{
	Path path = app.file;
	Error error = path.empty() ? claim_new_file("", "isco-", "scene", path) : Error{};
	if (report_written(app, error ? error : save_scene(app.scene, path), "saved", path)) {
		app.file = path;
		app.saved = app.scene;
	} else if (std::error_code failed; app.file.empty()) {
		std::filesystem::remove(path, failed);
	}
}

void export_all(App &app)
{
	need_gpu(app);
	Scene scene = visible_scene(app);
	if (!app.probe)
		settle_camera(app.pilot, scene.settings);
	scene.settings.workspace = WORKSPACE_SIMULATION;
	scene.settings.overlay = OVERLAY_AUTO;
	Export &job = app.exports.emplace_back();
	if (Error error = start_export(job, scene)) {
		job.writer.error = blame("export", error);
		job.files.clear();
	}
}

void request_quit(App &app)
{
	app.asking_to_quit = !same_content(app.scene, app.saved);
	app.quit = !app.asking_to_quit;
}
