// The core of the interface: notifications, the clock, the checks that follow every input, and the files that the
// window watches.
#include "ui_internal.h"

constexpr size_t MAX_NOTIFICATIONS = 4;
constexpr double PROBE_SPEED = 0.2;        // picture heights per second
constexpr double MAX_CATCH_UP_SECONDS = 1; // after a longer stall the camera does not make up the time

enum WatchedFile { SCENE_FILE, SKY_FILE, LUT_FILE, MATERIALS_FILE };

Ui make_ui(const LoadedScene &loaded)
{
	return {.document = open_document(loaded), .flags = loaded.flags, .screen = loaded.scene.settings.size};
}

bool shows_menu(const Ui &ui, const Settings &settings)
{
	return settings.overlay == OVERLAY_ON || (settings.overlay == OVERLAY_AUTO && ui.windowed);
}

bool shows_overlay(const Ui &ui, const Settings &settings)
{
	return shows_menu(ui, settings) || settings.overlay == OVERLAY_PRESENTER;
}

bool in_editor(const Settings &settings)
{
	return settings.workspace == WORKSPACE_EDITOR;
}

void open_dialog(Ui &ui, Dialog dialog)
{
	ui.dialog = dialog;
	ui.typed.clear();
	ui.dialog_note.clear();
	ui.confirmed_path.clear();
}

// Notifications

static void remove_notifications(Ui &ui, const std::string &prefix, bool is_error)
{
	for (size_t index = ui.notifications.size(); index-- > 0;)
		if (ui.notifications[index].text.starts_with(prefix) && ui.notifications[index].is_error == is_error)
			ui.notifications.erase(ui.notifications.begin() + static_cast<ptrdiff_t>(index));
}

static void add_notification(Ui &ui, const std::string &text, bool is_error)
{
	remove_notifications(ui, text, is_error);
	ui.notifications.push_back({text, is_error, ui.clock + NOTE_SECONDS * (is_error ? 2 : 1)});
	if (ui.notifications.size() > MAX_NOTIFICATIONS)
		ui.notifications.pop_front();
}

void notify(Ui &ui, const std::string &text)
{
	add_notification(ui, text, false);
}

void notify_value(Ui &ui, const std::string &name, const std::string &value)
{
	remove_notifications(ui, name + " ", false);
	notify(ui, name + " " + value);
}

void clear_notifications(Ui &ui)
{
	remove_notifications(ui, "", false);
}

bool report_error(Ui &ui, const Error &error)
{
	if (!error)
		return false;
	add_notification(ui, error.why, true);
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
	warn(verb + " " + ui.last_written);
	return true;
}

// Checks after input

// Takes back a change that leaves the camera impossible, such as an orbit faster than light.
static Error validate_camera(Settings &settings, const Settings &before)
{
	keep_cameras_outside(settings);
	Error error = camera_fault(settings).error;
	if (error) {
		const double time = settings.time;
		settings = before;
		settings.time = time;
	}
	return error;
}

// Loads the scene's LUT, again if its file has changed. An edit that named an unreadable one is taken back.
static void update_lut(Ui &ui)
{
	Document &document = ui.document;
	const Scene scene = visible_scene(document);
	if (!report_error(ui, use_lut(*ui.renderer, scene.settings.lut)))
		return;
	if (asset_status(*ui.renderer, scene).lut == scene.settings.lut)
		return; // the file has gone bad, and the copy in memory stays in use
	document.unreadable_files.insert(scene.settings.lut);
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
	Error error = load_library(name, library);
	if (!error)
		error = look_up_materials(library, spheres);
	if (!report_error(ui, error)) {
		document.library = library;
		document.scene.spheres = spheres;
	} else if (!same_file) {
		document.unreadable_files.insert(name);
		name = previous_name;
	}
	document.library_stamp = file_stamp(name);
	if (same_file) { // a change to the table is not an edit to the scene
		std::ignore = look_up_materials(document.library, document.saved.spheres);
		std::ignore = look_up_materials(document.library, document.committed.scene.spheres);
	}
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
		settle_camera(ui.controller, settings, active_camera(before));
		ui.controller = {};
	}
	if (settings.time != before.time)
		follow_keyframes(document);
	report_error(ui, validate_camera(settings, before));
	if (ui.drag.target != DragTarget::GIZMO && ui.drag.target != DragTarget::ROW) // a whole drag is one undo step
		commit_edit(document);
}

// The clock

// One fixed step of the camera and the probe. While the probe is open, the look keys move it.
static void tick(Ui &ui)
{
	Settings &settings = ui.document.scene.settings;
	if (ui.probe) {
		const double step = PROBE_SPEED * TICK, aspect = 1.0 * ui.screen.width / ui.screen.height;
		const vec2s move =
		    make_vec2(step / aspect * move_axis(ui.controller, LOOK_RIGHT), -step * move_axis(ui.controller, LOOK_UP));
		ui.probe = glms_vec2_clamp(glms_vec2_add(*ui.probe, move), 0, 1);
	}
	const Settings before = settings;
	tick_camera(ui.controller, settings, active_camera(settings), !ui.probe);
	if (Error error = validate_camera(settings, before))
		add_notification(ui, error.why, true);
}

void advance_clock(Ui &ui, double seconds)
{
	Settings &settings = ui.document.scene.settings;
	ui.clock += seconds;
	std::erase_if(ui.notifications, [&](const Notification &each) { return each.expires <= ui.clock; });
	if (ui.playing) {
		settings.time = std::min(rounded_sum(settings.time, seconds), find_setting("time")->most);
		follow_keyframes(ui.document);
	}
	ui.tick_leftover += std::min(seconds, MAX_CATCH_UP_SECONDS);
	for (; ui.tick_leftover > TICK * 0.999; ui.tick_leftover -= TICK)
		tick(ui);
}

// Watched files

// A file is read only once it is the same at two polls running, so that one being written is left alone.
bool poll_files(Ui &ui)
{
	Document &document = ui.document;
	const Scene before = document.scene;
	const Settings &settings = before.settings;
	const std::vector<FileStamp> stamps = {file_stamp(document.file.path), file_stamp(settings.env),
	                                       file_stamp(settings.lut), file_stamp(settings.materials)};
	const bool is_stable = stamps == ui.polled_stamps;
	ui.polled_stamps = stamps;
	const bool was_asking = ui.dialog == Dialog::FILE_CONFLICT;
	const bool is_busy = ui.drag.target != DragTarget::NONE || (ui.dialog != Dialog::NONE && !was_asking);
	if (!is_stable || stamps == ui.loaded_stamps || is_busy)
		return false;
	ui.loaded_stamps.resize(stamps.size());
	if (stamps[SKY_FILE] != ui.loaded_stamps[SKY_FILE])
		document.unreadable_files.erase(settings.env);
	if (stamps[LUT_FILE] != ui.loaded_stamps[LUT_FILE])
		document.unreadable_files.erase(settings.lut);
	if (stamps[SCENE_FILE] != ui.loaded_stamps[SCENE_FILE]) {
		ui.dialog = Dialog::NONE; // the conflict may have gone
		follow_file(ui);
	}
	ui.loaded_stamps = stamps;
	finish_input(ui, settings);
	return document.scene != before || was_asking || ui.dialog != Dialog::NONE;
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
	if (status.remark != ui.sky_remark && !status.remark.empty()) {
		notify(ui, status.remark);
		warn(status.remark);
	}
	ui.sky_remark = status.remark;
	if (!report_error(ui, error))
		return !status.ready;
	if (status.sky != scene.settings.env)
		document.unreadable_files.insert(scene.settings.env);
	std::string &env = document.scene.settings.env;
	if (!status.sky.empty() && env == scene.settings.env && env != document.saved.settings.env) {
		env = status.sky;
		document.committed.scene.settings.env = status.sky;
	}
	return true;
}
