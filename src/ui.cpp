// The core of the interface: notifications, the checks that follow every input, the clock, and the files that the
// window watches.
#include "ui.h"

constexpr double PROBE_SPEED = 0.2;        // picture heights per second
constexpr double MAX_CATCH_UP_SECONDS = 1; // after a longer stall the camera does not make up the time

// The order of the stamps in poll_files.
enum WatchedFile { SCENE_FILE, SKY_FILE, LUT_FILE, MATERIALS_FILE };

Ui make_ui(const LoadedScene &loaded)
{
	return {.document = open_document(loaded), .flags = loaded.flags, .screen = loaded.scene.settings.size};
}

bool shows_menu(const Ui &ui)
{
	const int overlay = ui.document.scene.settings.overlay;
	return overlay == OVERLAY_ON || (overlay == OVERLAY_AUTO && ui.windowed);
}

bool shows_overlay(const Ui &ui)
{
	return shows_menu(ui) || ui.document.scene.settings.overlay == OVERLAY_PRESENTER;
}

bool in_editor(const Settings &settings)
{
	return settings.workspace == WORKSPACE_EDITOR;
}

// Notifications. The screen shows the latest message and the latest error.

void notify(Ui &ui, const std::string &text)
{
	ui.message = {text, ui.clock + NOTE_SECONDS};
	ui.needs_redraw = true;
}

bool report_error(Ui &ui, const Error &error)
{
	if (!error)
		return false;
	ui.error = {error.why, ui.clock + 2 * NOTE_SECONDS};
	ui.needs_redraw = true;
	warn(error.why);
	return true;
}

bool report_written(Ui &ui, const Error &error, const std::string &verb, const Path &path)
{
	if (report_error(ui, error)) {
		ui.write_failed = true;
		return false;
	}
	ui.last_written = path.string();
	notify(ui, verb + " " + ui.last_written);
	warn(ui.message.text);
	return true;
}

// Checks after input

// Takes back a change that leaves the camera impossible, such as an orbit faster than light.
static Error validate_camera(Settings &settings, Settings before)
{
	clamp_cameras(settings);
	Error error = camera_fault(settings).error;
	before.time = settings.time; // the clock is not taken back
	if (error)
		settings = before;
	return error;
}

// Loads the scene's LUT, or reloads it if its file has changed. An edit that named an unreadable one is taken back.
static void update_lut(Ui &ui)
{
	Document &document = ui.document;
	const Scene scene = visible_scene(document);
	const std::string &lut = scene.settings.lut;
	if (!report_error(ui, use_lut(*ui.renderer, lut)) || asset_status(*ui.renderer, scene).lut == lut)
		return; // if the file has gone bad, the copy in memory stays in use
	document.unreadable_files.insert(lut);
	document.scene.settings.lut = document.committed.scene.settings.lut;
}

// Loads the material table if it is another file or has changed, and gives named materials their new values.
static void update_materials(Ui &ui, const std::string &previous_name)
{
	Document &document = ui.document;
	std::string &name = document.scene.settings.materials;
	const bool same_file = name == previous_name;
	if (same_file && file_stamp(name) == document.library_stamp)
		return;
	MaterialLibrary library;
	std::vector<Sphere> spheres = document.scene.spheres;
	if (!report_error(ui, load_library(name, library)) && !report_error(ui, look_up_materials(library, spheres))) {
		document.library = library;
		document.scene.spheres = spheres;
	} else if (!same_file) {
		document.unreadable_files.insert(name);
		name = previous_name;
	}
	document.library_stamp = file_stamp(name);
	if (same_file) // a change to the table is not an edit to the scene
		for (Scene *scene : {&document.saved, &document.committed.scene})
			std::ignore = look_up_materials(document.library, scene->spheres);
}

void finish_input(Ui &ui, const Settings &before)
{
	Document &document = ui.document;
	Settings &settings = document.scene.settings;
	refresh_sky(*ui.renderer);
	if (settings.lut != before.lut)
		document.unreadable_files.erase(settings.lut);
	if (settings.lut != before.lut || ui.windowed)
		update_lut(ui);
	update_materials(ui, before.materials);
	if (settings.workspace != before.workspace) {
		finish_camera_motion(ui, settings, active_camera(before));
		ui.controller = {};
	}
	if (settings.time != before.time)
		follow_keyframes(document);
	report_error(ui, validate_camera(settings, before));
	if (ui.drag.target != DragTarget::GIZMO && ui.drag.target != DragTarget::ROW) // a whole drag is one undo step
		commit_edit(document);
	ui.needs_redraw = true;
}

// The clock

// One fixed step of the camera and the probe. While the probe is open, the look keys move it.
static void tick(Ui &ui)
{
	Settings &settings = ui.document.scene.settings;
	const Settings before = settings;
	const double step = PROBE_SPEED * TICK, aspect = 1.0 * ui.screen.width / ui.screen.height;
	const double right = move_axis(ui.controller, LOOK_RIGHT), up = move_axis(ui.controller, LOOK_UP);
	if (ui.probe)
		ui.probe = glms_vec2_clamp(glms_vec2_add(*ui.probe, make_vec2(step * right / aspect, -step * up)), 0, 1);
	ui.needs_redraw |= is_moving(ui.controller);
	tick_camera(ui.controller, settings, active_camera(settings), !ui.probe);
	if (const Error error = validate_camera(settings, before); error.why != ui.error.text) // not again at every tick
		report_error(ui, error);
}

void advance_clock(Ui &ui, double seconds)
{
	Settings &settings = ui.document.scene.settings;
	ui.clock += seconds;
	for (Notification *notification : {&ui.message, &ui.error}) {
		if (!notification->text.empty() && notification->expires <= ui.clock) {
			notification->text.clear();
			ui.needs_redraw = true;
		}
	}
	if (ui.playing) {
		settings.time = std::min(rounded_sum(settings.time, seconds), find_setting("time")->most);
		follow_keyframes(ui.document);
	}
	ui.tick_accumulator += std::min(seconds, MAX_CATCH_UP_SECONDS);
	for (; ui.tick_accumulator > TICK * 0.999; ui.tick_accumulator -= TICK) // 0.999 allows for rounding
		tick(ui);
}

// Watched files

// Files are read only when two polls in a row see the same stamps, so that a file being written is left alone.
void poll_files(Ui &ui)
{
	Document &document = ui.document;
	const Settings before = document.scene.settings;
	const std::vector<FileStamp> stamps = {file_stamp(document.file.path), file_stamp(before.env),
	                                       file_stamp(before.lut), file_stamp(before.materials)};
	const bool is_stable = stamps == ui.polled_stamps;
	const bool is_busy = ui.drag.target != DragTarget::NONE || ui.dialog == Dialog::QUIT || is_typing(ui);
	ui.polled_stamps = stamps;
	if (!is_stable || stamps == ui.loaded_stamps || is_busy)
		return;
	ui.loaded_stamps.resize(stamps.size());
	if (stamps[SKY_FILE] != ui.loaded_stamps[SKY_FILE])
		document.unreadable_files.erase(before.env);
	if (stamps[LUT_FILE] != ui.loaded_stamps[LUT_FILE])
		document.unreadable_files.erase(before.lut);
	if (ui.dialog == Dialog::NONE) // a conflict that is found here is no part of an earlier attempt to quit
		ui.quit_after_save = false;
	if (stamps[SCENE_FILE] != ui.loaded_stamps[SCENE_FILE] && reload_file(ui, false))
		ui.dialog = Dialog::NONE; // any conflict has gone
	ui.loaded_stamps = stamps;
	finish_input(ui, before);
}

// An edit that named an unreadable sky is taken back. A sky that the scene came with keeps its name, so that saving
// does not lose it.
bool step_sky_loading(Ui &ui)
{
	Document &document = ui.document;
	const Scene scene = visible_scene(document);
	const Error error = step_sky(*ui.renderer, scene, false);
	const AssetStatus status = asset_status(*ui.renderer, scene);
	if (status.lut != scene.settings.lut) // a keyframe has changed it
		update_lut(ui);
	if (status.notice != ui.sky_notice && !status.notice.empty()) {
		notify(ui, status.notice);
		warn(status.notice);
	}
	ui.sky_notice = status.notice;
	if (!report_error(ui, error))
		return !status.ready;
	if (status.sky != scene.settings.env)
		document.unreadable_files.insert(scene.settings.env);
	std::string &env = document.scene.settings.env;
	if (!status.sky.empty() && env == scene.settings.env && env != document.saved.settings.env)
		env = document.committed.scene.settings.env = status.sky;
	return true;
}
