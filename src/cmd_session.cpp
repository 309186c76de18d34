// Ties the interface to the renderer: it follows up each input, and does what the interface asks for.
#include "cmd_session.h"

Session open_session(const Options &options, const Scene &scene, const Library &library)
{
	return {options, open_document(scene, library, options.scene_file), {.screen = scene.settings.size}};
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
		settle_camera(session.ui.pilot, settings, rig_in_use(settings));
	Export &job = session.exports.emplace_back();
	if (Error error = start_export(job, scene, *session.renderer)) {
		job.writer.error = blame("export", error);
		job.files.clear();
	}
}

static void take_screenshot(Session &session)
{
	Interface &ui = session.ui;
	Scene scene = visible_scene(session.document);
	need_gpu(session.options, scene.settings.backend);
	ui.screen = ui.windowed ? ui.screen : scene.settings.size;
	Path path;
	Error error = check_fits(scene.settings, ui.screen, COLOR_BIT);
	if (!error && !ui.windowed)
		error = load_assets(*session.renderer, scene);
	if (error || (error = claim_new_file(EXPORT_FOLDER, "screenshot-", "png", path))) {
		report_written(ui, error, "saved", path);
		return;
	}
	Shot shot = screen_shot(session, scene.settings);
	render_view(session, scene, shot);
	write_texture(session.screenshots, add_overlay(session, scene, shot), {path, FORMAT_PNG, CHANNEL_COLOR}, scene);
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
		Shot shot = screen_shot(session, settings);
		shot.channel = CHANNEL_COLOR;
		document.selected = pick(*session.renderer, document.scene, shot, *requests.select_at).sphere;
	}
	if ((ui.windowed || settings.lut != before.lut) && complain(ui, use_lut(*session.renderer, settings.lut)))
		document.bad_files.insert(std::exchange(settings.lut, before.lut));
	finish_input(ui, document, before);
	if (requests.export_all)
		export_all(session);
	if (requests.screenshot)
		take_screenshot(session);
}

// If the very first sky is bad, the stars stand in and the setting is kept, so that a save does not lose it.
static bool step_window_sky(Session &session)
{
	Document &document = session.document;
	Scene scene = visible_scene(document);
	Error error = step_sky(*session.renderer, scene, false);
	AssetStatus status = asset_status(*session.renderer, scene);
	if (!complain(session.ui, error))
		return !status.ready;
	document.bad_files.insert(scene.settings.env);
	if (!status.sky.empty())
		document.scene.settings.env = document.committed.scene.settings.env = status.sky;
	return true;
}

bool step_background(Session &session, bool may_wait)
{
	std::list<Export> &exports = session.exports;
	Writer &screenshots = session.screenshots;
	if (!exports.empty() && step_export(exports.front(), may_wait)) {
		report_written(session.ui, finish_export(exports.front()), "exported", exports.front().folder / "");
		exports.pop_front();
	}
	if (!screenshots.pending.empty()) {
		Path path = screenshots.pending.back().destination.path;
		poll_writer(screenshots);
		if (may_wait || screenshots.pending.empty())
			report_written(session.ui, finish_writer(screenshots), "saved", path);
	}
	bool loading = !may_wait && step_window_sky(session);
	return loading || !exports.empty() || !screenshots.pending.empty();
}
