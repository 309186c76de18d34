// The interface's clock and its notes, and what follows any input.
#include "ui_parts.h"

constexpr size_t MAX_NOTES = 4;
constexpr double CROSSHAIR_SPEED = 0.2; // picture heights a second
constexpr double LONGEST_FRAME = 1;     // after a longer stall, the camera does not try to catch up

static void add_note(Interface &ui, const std::string &text, bool is_error)
{
	std::erase_if(ui.notes, [&](const Note &old) { return old.text == text; });
	ui.notes.push_back({text, is_error, ui.clock + NOTE_SECONDS * (is_error ? 2 : 1)});
	if (ui.notes.size() > MAX_NOTES)
		ui.notes.pop_front();
}

void note(Interface &ui, const std::string &text)
{
	add_note(ui, text, false);
}

// A newer note about the same thing replaces the older.
void note_value(Interface &ui, const std::string &name, const std::string &value)
{
	std::erase_if(ui.notes, [&](const Note &old) { return old.text.starts_with(name + " "); });
	note(ui, name + " " + value);
}

bool report_error(Interface &ui, const Error &error)
{
	if (error) {
		add_note(ui, error.why, true);
		warn(error.why);
	}
	return !error.why.empty();
}

bool report_written(Interface &ui, const Error &error, const std::string &verb, const Path &path)
{
	if (report_error(ui, error)) {
		ui.failed = true;
		return false;
	}
	ui.last_written = path.string();
	note(ui, verb + " " + ui.last_written);
	warn(verb + " " + ui.last_written);
	return true;
}

// An edit that leaves the camera impossible is taken back.
static Error keep_camera_possible(Settings &settings, const Settings &before)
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

void finish_input(Interface &ui, Document &document, const Settings &before)
{
	Settings &settings = document.scene.settings;
	bool edited =
	    std::exchange(document.library_stamp, file_stamp(settings.materials)) != file_stamp(settings.materials);
	if ((edited || settings.materials != before.materials) && report_error(ui, adopt_library(document)) &&
	    settings.materials != before.materials)
		document.bad_files.insert(std::exchange(settings.materials, before.materials));
	if (edited &&
	    settings.materials == before.materials) // the scene is as it was: only what its names mean has changed
		for (Scene *scene : {&document.saved, &document.committed.scene})
			std::ignore = look_up_materials(document.library, scene->spheres);
	if (settings.workspace != before.workspace) // the camera that was moving comes to rest
		settle_camera(std::exchange(ui.pilot, {}), settings, active_camera(before));
	if (settings.time != before.time)
		follow_keyframes(document);
	report_error(ui, keep_camera_possible(settings, before));
	if (!ui.drag || (ui.drag->axis < 0 && !ui.drag->on_row))
		commit(document);
}

static void tick(Interface &ui, Settings &settings)
{
	if (std::optional<vec2s> &point = ui.crosshair) {
		double step = CROSSHAIR_SPEED * TICK, aspect = 1.0 * ui.screen.width / ui.screen.height;
		point = make_vec2(std::clamp(point->x + step / aspect * move_axis(ui.pilot, LOOK_RIGHT), 0.0, 1.0),
		                  std::clamp(point->y - step * move_axis(ui.pilot, LOOK_UP), 0.0, 1.0));
	}
	const Settings before = settings;
	tick_pilot(ui.pilot, settings, active_camera(settings), !ui.crosshair);
	if (Error error = keep_camera_possible(settings, before))
		add_note(ui, error.why, true);
}

void run_clock(Interface &ui, Document &document, double seconds)
{
	Settings &settings = document.scene.settings;
	ui.clock += seconds;
	std::erase_if(ui.notes, [&](const Note &old) { return old.until <= ui.clock; });
	if (ui.playing) {
		settings.time = std::min(rounded_sum(settings.time, seconds), find_setting("time")->most);
		follow_keyframes(document);
	}
	for (ui.unspent += std::min(seconds, LONGEST_FRAME); ui.unspent > TICK * 0.999; ui.unspent -= TICK)
		tick(ui, settings);
}

bool shows_menu(const Interface &ui, const Settings &settings)
{
	return settings.overlay == OVERLAY_ON || (settings.overlay == OVERLAY_AUTO && ui.windowed);
}

bool shows_overlay(const Interface &ui, const Settings &settings)
{
	return shows_menu(ui, settings) || settings.overlay == OVERLAY_PRESENTER;
}

bool probes_paths(const Settings &settings)
{
	return active_camera(settings) == ActiveCamera::EDITOR && settings.paths;
}
