// Ties the interface to the renderer: it follows up each input, and does what the interface asks for.
#include "cmd_session.h"

Session open_session(const Options &options, const LoadedScene &opened)
{
	return {options, open_document(opened), {.screen = opened.scene.settings.size}};
}

void close_session(Session &session)
{
	while (step_background(session, true)) {
	}
	stop_gpu(session.options, session.document.scene.settings.backend, *session.renderer);
}

static void export_all(Session &session)
{
	Scene scene = visible_scene(session.document);
	Settings &settings = scene.settings;
	need_gpu(session.options, settings.backend);
	if (!session.ui.crosshair)
		settle_camera(session.ui.pilot, settings, active_camera(settings));
	Export &job = session.exports.emplace_back();
	job.writer.error = with_context("export", start_export(job, scene, *session.renderer));
}

static void export_film(Session &session)
{
	Scene scene = session.document.scene;
	restore_keyed_camera(scene, session.document.initial);
	need_gpu(session.options, scene.settings.backend);
	Export &job = session.exports.emplace_back();
	job.writer.error = with_context("film", start_film(job, scene, *session.renderer));
}

static void report_progress(Session &session)
{
	Interface &ui = session.ui;
	ui.filming = std::ranges::any_of(session.exports,
	                                 [](const Export &job) { return job.film.frames > 0 && job.done < job.count; });
	ui.readings.progress.clear();
	if (session.exports.empty())
		return;
	const Export &job = session.exports.front();
	ui.readings.progress =
	    job.film.frames ? format("frame %d of %d; %s stops", job.done, job.count, key_for(Action::CANCEL).c_str())
	                    : format("exporting %d of %d", job.done, job.count);
}

static void take_screenshot(Session &session)
{
	Interface &ui = session.ui;
	Scene scene = visible_scene(session.document);
	need_gpu(session.options, scene.settings.backend);
	ui.screen = ui.windowed ? ui.screen : scene.settings.size;
	Path path;
	Error error = check_fits(scene.settings, ui.screen, COLOR_BIT);
	if (!error && (!ui.windowed || asset_status(*session.renderer, scene).sky.empty()))
		error = load_assets(*session.renderer, scene);
	if (error || (error = create_unique_file(EXPORT_FOLDER, "screenshot-", "png", path))) {
		report_written(ui, error, "saved", path);
		return;
	}
	mark_unfinished(path, true);
	RenderRequest request = screen_request(session, scene.settings);
	render_view(session, scene, request);
	write_texture(session.screenshots.emplace_back(), add_overlay(session, scene, request),
	              {path, FORMAT_PNG, CHANNEL_COLOR}, scene);
}

// An edit that named a bad one is taken back.
static void follow_lut(Session &session)
{
	Document &document = session.document;
	const Scene scene = visible_scene(document);
	if (!report_error(session.ui, use_lut(*session.renderer, scene.settings.lut)) ||
	    asset_status(*session.renderer, scene).lut == scene.settings.lut) // it was being read again
		return;
	document.bad_files.insert(scene.settings.lut);
	document.scene.settings.lut = document.committed.scene.settings.lut;
}

void feed(Session &session, const std::function<void(Interface &ui, Document &document)> &input)
{
	Interface &ui = session.ui;
	Document &document = session.document;
	Settings &settings = document.scene.settings;
	const Settings before = settings;
	input(ui, document);

	Requests requests = std::exchange(ui.requests, {});
	if (requests.select_at) {
		const Scene seen = visible_scene(document);
		RenderRequest request = screen_request(session, seen.settings);
		request.channel = CHANNEL_COLOR;
		document.selected = pick(*session.renderer, seen, request, *requests.select_at).sphere;
	}
	refresh_sky(*session.renderer);
	if (settings.lut != before.lut)
		document.bad_files.erase(settings.lut);
	if (ui.windowed || settings.lut != before.lut)
		follow_lut(session);
	finish_input(ui, document, before);
	if (requests.export_all)
		export_all(session);
	if (requests.film)
		export_film(session);
	for (Export &job : session.exports)
		job.count = requests.stop_film && job.film.frames ? job.done : job.count;
	if (requests.screenshot)
		take_screenshot(session);
	report_progress(session);
}

// It waits for a file to be the same twice running, lest it read one that is half written.
bool follow_files(Session &session)
{
	Document &document = session.document;
	const Settings &settings = document.scene.settings;
	std::vector<FileStamp> stamps = {file_stamp(document.file.path), file_stamp(settings.env), file_stamp(settings.lut),
	                                 file_stamp(settings.materials)};
	std::vector<FileStamp> &settled = session.settled_stamps;
	if (std::exchange(session.stamps, stamps) != stamps || stamps == settled || session.ui.drag)
		return false;
	bool scene_changed = settled.empty() || settled[0] != stamps[0];
	if (!settled.empty() && settled[1] != stamps[1])
		document.bad_files.erase(settings.env); // it may have been mended
	if (!settled.empty() && settled[2] != stamps[2])
		document.bad_files.erase(settings.lut);
	settled = stamps;
	const Scene before = document.scene;
	feed(
	    session, scene_changed ? follow_file : [](Interface &, Document &) {});
	return document.scene != before || session.ui.question != Question::NONE;
}

// An edit that named a bad sky is taken back. One that the scene came with is not.
static bool step_window_assets(Session &session)
{
	Document &document = session.document;
	Scene scene = visible_scene(document);
	Error error = step_sky(*session.renderer, scene, false);
	AssetStatus status = asset_status(*session.renderer, scene);
	if (status.lut != scene.settings.lut) // at a keyframe
		follow_lut(session);
	if (std::exchange(session.remarked, status.remark) != status.remark && !status.remark.empty()) {
		note(session.ui, status.remark);
		warn(status.remark);
	}
	if (!report_error(session.ui, error))
		return !status.ready;
	if (status.sky != scene.settings.env) // or else it was being read again
		document.bad_files.insert(scene.settings.env);
	if (std::string &env = document.scene.settings.env;
	    !status.sky.empty() && env == scene.settings.env && env != document.saved.settings.env)
		env = document.committed.scene.settings.env = status.sky;
	return true;
}

bool step_background(Session &session, bool may_wait)
{
	std::list<Export> &exports = session.exports;
	std::list<Writer> &screenshots = session.screenshots;
	if (!exports.empty() && step_export(exports.front(), may_wait)) {
		Export &job = exports.front();
		std::string verb =
		    job.film.frames ? format("exported %d of %d frames to", job.done, job.film.frames) : "exported";
		report_written(session.ui, finish_export(job), verb, job.folder / "");
		exports.pop_front();
	}
	if (!screenshots.empty()) {
		Writer &writer = screenshots.front();
		Path path = writer.pending[0].destination.path;
		poll_writer(writer);
		if (may_wait || writer.pending.empty()) {
			report_written(session.ui, keep_if_whole(path, finish_writer(writer)), "saved", path);
			screenshots.pop_front();
		}
	}
	report_progress(session);
	bool loading = !may_wait && step_window_assets(session);
	return loading || !exports.empty() || !screenshots.empty();
}
