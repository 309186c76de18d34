// The keys that write files (export, film and screenshot), and --keys, which runs the interface with no window.
// The files are written a step at a time, so that the window stays responsive.
#include "cmd_session.h"

// Exports and screenshots

// Tells the user how writing a file or a folder went, and removes it if that failed.
static void finish_output(Ui &ui, const Error &error, const std::string &verb, const Path &path)
{
	if (std::error_code ignored; error)
		std::filesystem::remove_all(path, ignored);
	mark_unfinished(path, false);
	report_written(ui, error, verb, path);
}

static void finish_first_export(Session &session)
{
	auto &[job, folder, is_film] = session.exports.front();
	Error error = finish_export(job);
	if (is_film && job.frames_done > 0) { // its finished frames stay, whatever happened
		report_written(session.ui, error, format("exported %d of %d frames to", job.frames_done, job.series.count),
		               folder);
	} else {
		if (is_film && !error)
			error = {"the film was stopped before its first frame"};
		finish_output(session.ui, error, "exported", folder);
	}
	session.exports.pop_front();
}

static void start_export(Session &session, bool is_film)
{
	Ui &ui = session.ui;
	Scene scene = is_film ? without_playback(ui.document.scene, ui.document.initial) : visible_scene(ui.document);
	if (!is_film)
		finish_camera_motion(ui, scene.settings, active_camera(scene.settings));
	need_gpu(session.options, scene.settings.backend);
	Export &added = session.exports.emplace_back();
	added.is_film = is_film;
	Error error = create_unique_folder(EXPORT_FOLDER, added.folder);
	if (!error) {
		added.folder /= ""; // appends a trailing slash
		mark_unfinished(added.folder, true);
		error = is_film ? start_film_export(added.job, scene, added.folder, *ui.renderer)
		                : start_still_export(added.job, scene, added.folder, *ui.renderer);
	}
	if (error) {
		finish_output(ui, with_context(is_film ? "film" : "export", error), "exported", added.folder);
		session.exports.pop_back();
	}
}

static void take_screenshot(Session &session)
{
	Ui &ui = session.ui;
	const Scene scene = visible_scene(ui.document);
	need_gpu(session.options, scene.settings.backend);
	if (!ui.windowed)
		ui.screen = scene.settings.size;
	Path path;
	Error error = check_fits(scene.settings, ui.screen, COLOR_BIT);
	if (!error && (!ui.windowed || asset_status(*ui.renderer, scene).sky.empty()))
		error = load_assets(*ui.renderer, scene);
	if (!error)
		error = create_unique_file(EXPORT_FOLDER, "screenshot-", "png", path);
	if (error)
		return finish_output(ui, error, "saved", path);
	mark_unfinished(path, true);
	ui.compiling = false; // render_screen waits for the shaders
	Screenshot &screenshot = session.screenshots.emplace_back();
	screenshot.path = path;
	queue_screenshot(screenshot.writer, render_screen(ui, scene, view_request(ui, scene.settings)), path);
}

static void show_progress(Session &session)
{
	Ui &ui = session.ui;
	ui.exporting_film = false;
	for (const Export &each : session.exports)
		ui.exporting_film |= each.is_film;
	ui.progress.clear();
	if (session.exports.empty())
		return;
	const ExportJob &job = session.exports.front().job;
	if (session.exports.front().is_film)
		ui.progress =
		    format("frame %d of %d; %s stops", job.frames_done, job.frame_count, bound_key(Action::CANCEL).c_str());
	else
		ui.progress = format("exporting %d of %zu", job.files_done, job.options.outputs.size());
}

bool step_file_jobs(Session &session, bool may_wait)
{
	if (!session.exports.empty()) {
		Export &first = session.exports.front();
		const bool ended = step_export(first.job, may_wait);
		if (first.is_film && first.job.frames_done > 0)
			mark_unfinished(first.folder, false);
		if (ended)
			finish_first_export(session);
	}
	if (!session.screenshots.empty()) {
		Screenshot &first = session.screenshots.front();
		poll_writer(first.writer);
		if (may_wait || first.writer.pending.empty()) {
			finish_output(session.ui, finish_writer(first.writer), "saved", first.path);
			session.screenshots.pop_front();
		}
	}
	show_progress(session);
	return !session.exports.empty() || !session.screenshots.empty();
}

void close_session(Session &session)
{
	while (step_file_jobs(session, true)) {
	}
	session.ui.renderer.reset();
	stop_gpu(session.options, session.ui.document.scene.settings.backend);
}

// Keys

void send_key(Session &session, const Keystroke &key)
{
	const Action action = press_key(session.ui, key);
	if (action == Action::EXPORT || action == Action::FILM)
		start_export(session, action == Action::FILM);
	if (action == Action::SCREENSHOT)
		take_screenshot(session);
	for (Export &each : session.exports)
		if (action == Action::CANCEL && each.is_film)
			stop_export(each.job);
	show_progress(session);
}

Error check_keys(std::string_view keys)
{
	std::vector<Keystroke> parsed;
	return parse_keys(keys, parsed);
}

// Each key is held for TICKS_PER_KEY on a simulated clock, and any file that it starts is finished before the next.
void play_keys(Session &session)
{
	Ui &ui = session.ui;
	std::vector<Keystroke> keys;
	check(parse_keys(session.options.keys, keys));
	ui.scripted = true;
	for (size_t index = 0; index < keys.size() && !ui.quit; index++) {
		send_key(session, keys[index]);
		advance_clock(ui, TICKS_PER_KEY * TICK);
		release_key(ui, keys[index].physical);
		while (step_file_jobs(session, true)) {
		}
	}
	while (is_moving(ui.controller))
		advance_clock(ui, TICK);
	ui.scripted = false;
}

static Texture render_with_overlay(Session &session, const Scene &scene, const RenderRequest &for_file)
{
	Ui &ui = session.ui;
	ui.document.scene = scene; // so that the overlay shows this frame's settings
	ui.screen = for_file.size;
	RenderRequest request = view_request(ui, scene.settings);
	request.previous = for_file.previous;
	request.frame_number = for_file.frame_number;
	request.subframe = for_file.subframe;
	request.subframes = for_file.subframes;
	if (for_file.subframes > 0) // the subframes were averaged at the file's size, even if the overlay narrows the view
		request.size = for_file.size;
	return render_screen(ui, scene, request);
}

int run_after_keys(const Options &options, const LoadedScene &opened)
{
	Session session = {options, make_ui(opened)};
	play_keys(session);
	const Scene edited = without_playback(session.ui.document.scene, session.ui.document.initial);
	const OverlayHook overlay = {&session, shows_overlay(session.ui) ? render_with_overlay : nullptr};
	const Error error = run_batch(options, edited, session.ui.renderer, overlay);
	close_session(session);
	check(error);
	return session.ui.write_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
