// What keys do. The window and --keys both come through here.
#include "ui_parts.h"

constexpr size_t MAX_TYPED = 4096;

static const Setting &bound_setting(std::string_view name)
{
	const Setting *setting = find_setting(name);
	if (!setting)
		die("config.h: a key names no setting: " + quoted_excerpt(name));
	return *setting;
}

static int bound_name(const char *names, const char *name)
{
	int index = find_name(split(names), name);
	if (index < 0)
		die("config.h: " + quoted_excerpt(name) + " is not one of " + names);
	return index;
}

static void change_setting(Interface &ui, Document &document, const KeyBinding &binding)
{
	Settings &settings = document.scene.settings;
	if (binding.action == Action::SET) {
		Strings words = split(binding.argument);
		check(with_context("config.h", assign(settings, bound_setting(words.at(0)), words.back())));
	} else if (binding.action == Action::EFFECT) {
		int bit = 1 << bound_name(FX_NAMES, binding.argument);
		settings.fx ^= bit;
		note_value(ui, binding.argument, settings.fx & bit ? "on" : "off");
	} else {
		const Setting &setting = bound_setting(binding.argument);
		adjust(document, setting, binding.action == Action::NEXT ? 1 : -1);
		const std::string need = unmet_requirement(settings, setting).text;
		note_value(ui, setting.name, display_text(settings, setting) + (need.empty() ? "" : "; it needs " + need));
	}
}

static void change_row(Interface &ui, Document &document, Action action, double steps)
{
	auto [rows, cursor] = menu_rows(ui, document);
	const Row &row = rows[cursor];
	if (action == Action::ADJUST)
		row.adjust(steps);
	else if (action == Action::RESET && row.reset)
		row.reset();
	else if (action == Action::TYPE && row.type)
		ui.typing = "";
	else if (action == Action::TYPE)
		row.click ? row.click() : row.adjust(1);
	note_row(ui, document);
}

static void change_sphere(Interface &ui, Document &document, Action action, int amount)
{
	Scene &scene = document.scene;
	Sphere *sphere = selected_sphere(document);
	if (action == Action::ADD && edits_spheres(ui, scene.settings.workspace))
		report_error(ui, add_sphere(document));
	else if (action == Action::ADD)
		note(ui,
		     format("%s adds a sphere in the editor, workspace 2, or with the Outliner open", key_for(action).c_str()));
	else if (action == Action::SELECT && !scene.spheres.empty())
		select_next(document, amount);
	else if (action == Action::NUDGE && !sphere && scene.settings.overlay == OVERLAY_PRESENTER)
		step_slide(ui, document, -amount); // a speaker's remote control sends these keys
	else if (!sphere)
		note(ui, scene.spheres.empty()
		             ? format("there are no spheres yet: %s adds one in the editor", key_for(Action::ADD).c_str())
		             : format("no sphere is selected: %s or a click selects one", key_for(Action::SELECT).c_str()));
	else if (action == Action::DUPLICATE)
		report_error(ui, duplicate_sphere(document, ui.axis));
	else if (action == Action::DELETE)
		delete_sphere(document);
	else if (action == Action::MATERIAL)
		next_material(*sphere, document.library, amount);
	else if (action == Action::BEHIND)
		put_behind_hole(*sphere, scene);
	else if (action == Action::NUDGE)
		nudge_sphere(*sphere, ui.axis, amount, scene.settings.snap);
	else
		note_value(ui, "axis", {"xyz"[ui.axis = (ui.axis + 1) % 3]});
}

static void jump_camera(Interface &ui, Document &document, const KeyBinding &binding)
{
	Settings &settings = document.scene.settings;
	ActiveCamera rig = active_camera(settings);
	Camera camera = camera_of(settings, rig);
	if (binding.action == Action::HOME) {
		camera = camera_of(document.initial, rig);
	} else {
		Strings angles = split(binding.argument);
		camera = {.distance = camera.distance,
		          .inclination = std::stod(angles.at(0)),
		          .azimuth = std::stod(angles.at(1)),
		          .fov = camera.fov};
	}
	ui.pilot = {};
	set_camera(settings, rig, camera);
}

// The rows cannot be worked unseen.
static void reveal(int &overlay, const Interface &ui)
{
	if (overlay == OVERLAY_OFF && ui.windowed)
		overlay = OVERLAY_AUTO;
}

// With no window, `auto` shows nothing to begin with.
static void step_overlay(Interface &ui, Settings &settings)
{
	settings.overlay = shows_menu(ui, settings)          ? OVERLAY_PRESENTER
	                   : settings.overlay != OVERLAY_OFF ? OVERLAY_OFF
	                   : ui.windowed                     ? OVERLAY_AUTO
	                                                     : OVERLAY_ON;
}

static void request_film(Interface &ui, const Scene &scene)
{
	if (scene.keyframes.empty())
		note(ui, format("a film needs keyframes: %s adds one", key_for(Action::KEYFRAME).c_str()));
	else
		ui.requests.film = !ui.filming;
}

static void cancel(Interface &ui, Document &document)
{
	if (ui.helping)
		ui.helping = false;
	else if (ui.filming)
		ui.requests.stop_film = true;
	else if (ui.crosshair)
		ui.crosshair.reset();
	else
		document.selected = -1;
}

static void act(Interface &ui, Document &document, const KeyBinding &binding)
{
	using enum Action;
	int &overlay = document.scene.settings.overlay;
	double amount = strtod(binding.argument, nullptr);
	// clang-format off
	switch (binding.action) {
	case SET: case NEXT: case PREVIOUS: case EFFECT: return change_setting(ui, document, binding);
	case HELP:       reveal(overlay, ui); ui.helping = !ui.helping; return;
	case HIDE:       return step_overlay(ui, document.scene.settings);
	case CANCEL:     return cancel(ui, document);
	case QUIT:       return request_quit(ui, document);
	case SAVE:       return save(ui, document);
	case UNDO:       return note(ui, undo(document));
	case REDO:       return note(ui, redo(document));
	case EXPORT:     ui.requests.export_all = true; return;
	case FILM:       return request_film(ui, document.scene);
	case SLIDE:      return step_slide(ui, document, round_to_int(amount));
	case DEMO:       return step_demo(ui, document, round_to_int(amount));
	case SCREENSHOT: ui.requests.screenshot = true; return;
	case PLAY:       return note_value(ui, "clock", (ui.playing = !ui.playing) ? "running" : "paused");
	case PROBE:      ui.crosshair = ui.crosshair ? std::nullopt : std::optional(make_vec2(0.5, 0.5)); return;
	case ROW:        reveal(overlay, ui); move_cursor(ui, document, round_to_int(amount)); return note_row(ui, document);
	case PANEL:      reveal(overlay, ui); next_panel(ui, document.scene.settings.workspace, round_to_int(amount)); return note_row(ui, document);
	case ADJUST: case TYPE: case RESET: reveal(overlay, ui); return change_row(ui, document, binding.action, amount);
	case MOVE:       return start_move(ui.pilot, bound_name(MOVE_NAMES, binding.argument));
	case HOME: case AXIS_VIEW: return jump_camera(ui, document, binding);
	case KEYFRAME:   return add_keyframe(ui, document);
	case UNKEY:      return delete_keyframe(ui, document.scene);
	case SEEK:       return step_to_keyframe(ui, document, round_to_int(amount));
	case ADD: case DUPLICATE: case DELETE: case SELECT: case MATERIAL: case AXIS: case NUDGE: case BEHIND:
		return change_sphere(ui, document, binding.action, round_to_int(amount));
	}
	// clang-format on
}

static void type_key(Interface &ui, Document &document, const std::string &key)
{
	std::string &text = *ui.typing;
	if (key == "enter" && !text.empty()) {
		if (auto [rows, cursor] = menu_rows(ui, document); rows[cursor].type)
			report_error(ui, rows[cursor].type(text));
	}
	if (key == "enter" || key == "escape") {
		ui.typing.reset();
		note_row(ui, document);
	} else if (key == "backspace") {
		while (!text.empty() && (text.back() & 0xc0) == 0x80) // the rest of a character's bytes
			text.pop_back();
		if (!text.empty())
			text.pop_back();
	} else if (text.size() < MAX_TYPED) {
		text += key == "space" ? " " : text_columns(key) == 1 ? key : "";
	}
}

static void answer(Interface &ui, Document &document, const Keystroke &key, const KeyBinding *binding)
{
	std::string answer = lowercase(key.name);
	Question question = std::exchange(ui.question, Question::NONE);
	if (question == Question::SAVE_FIRST && (answer == "y" || (binding && binding->action == Action::SAVE))) {
		save(ui, document);
		if (ui.question == Question::NONE && !has_unsaved_edits(document))
			quit_after_this(ui, document);
	} else if (question == Question::SAVE_FIRST && answer == "n") {
		quit_after_this(ui, document);
	} else if (question == Question::WHICH_SCENE && answer == "l") {
		load_changes(ui, document);
	} else if (question == Question::WHICH_SCENE && answer == "o") {
		overwrite_file(ui, document);
	} else if (answer != "escape") {
		ui.question = question;
	}
}

// Holding a key down repeats only what moves by small steps.
static bool may_repeat(const KeyBinding &binding)
{
	using enum Action;
	if (binding.action == NEXT || binding.action == PREVIOUS)
		return is_number(bound_setting(binding.argument));
	return std::ranges::count(std::array{ROW, ADJUST, NUDGE, UNDO, REDO, SELECT, MATERIAL}, binding.action) > 0;
}

void press_key(Interface &ui, Document &document, const Keystroke &key)
{
	const KeyBinding *binding = binding_for(key);
	if (ui.drag && (ui.drag->axis >= 0 || ui.drag->on_row))
		return; // what is in hand must not change under the mouse
	if (key.repeated &&
	    (ui.typing ? key.name == "enter" : ui.question != Question::NONE || !binding || !may_repeat(*binding)))
		return;
	if (ui.question != Question::NONE)
		answer(ui, document, key, binding);
	else if (ui.typing)
		type_key(ui, document, key.name);
	else if (binding)
		act(ui, document, *binding);
}

void release_key(CameraController &pilot, const std::string &place)
{
	if (const KeyBinding *binding = binding_for({.place = place}))
		pilot.held[bound_name(MOVE_NAMES, binding->argument)] = false;
}

void drop_file(Interface &ui, Document &document, const Path &path)
{
	if (extension_of(path) == "scene") {
		report_error(ui, switch_scene(ui, document, {absolute_path(path)}));
		return;
	}
	const Setting &setting = *find_setting(extension_of(path) == "cube" ? "lut" : "env");
	if (!report_error(ui, type_into(document, setting, path.string())))
		note_value(ui, setting.name, path.filename().string());
}
