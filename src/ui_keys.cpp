// The keyboard: key names, config.h's table of bindings, what each action does, and the keys of the dialogs.
#include "ui_internal.h"

constexpr size_t MAX_TYPED_BYTES = 4096;
constexpr size_t MAX_COMPLETIONS_SHOWN = 12;

// Names and bindings

std::string key_name(Modifiers modifiers, const std::string &key)
{
	return format("%s%s%s%s", modifiers.ctrl ? "ctrl+" : "", modifiers.alt ? "alt+" : "",
	              modifiers.shift ? "shift+" : "", key.c_str());
}

static bool take_modifier(std::string &key, std::string_view prefix, bool &held)
{
	if (key.size() <= prefix.size() || !lowercase(key).starts_with(prefix))
		return false;
	key.erase(0, prefix.size());
	held = true;
	return true;
}

static Error parse_key(std::string key, Keystroke &keystroke)
{
	const std::map<std::string, std::string> aliases = {
	    {"esc", "escape"}, {"return", "enter"}, {"del", "delete"}, {"pgup", "pageup"}, {"pgdn", "pagedown"}};
	Modifiers modifiers = {};
	while (take_modifier(key, "ctrl+", modifiers.ctrl) || take_modifier(key, "alt+", modifiers.alt) ||
	       take_modifier(key, "shift+", modifiers.shift)) {
	}
	const bool is_character = text_columns(key) == 1;
	if (!is_character || modifiers.ctrl || modifiers.alt) {
		key = lowercase(key);
	} else if (modifiers.shift) {
		key = uppercase(key);
		modifiers.shift = false;
	}
	if (aliases.contains(key))
		key = aliases.at(key);
	const Strings names = split(format("%s space f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12", NAVIGATION_KEY_NAMES));
	if (!is_character && std::ranges::count(names, key) == 0)
		return unknown_name("key", names, key);
	keystroke.name = key_name(modifiers, key);
	keystroke.physical = lowercase(keystroke.name);
	return {};
}

Error parse_keys(std::string_view text, std::vector<Keystroke> &keys)
{
	for (const std::string &word : split(text, " \t\r\n"))
		if (Error error = parse_key(word, keys.emplace_back()))
			return error;
	return {};
}

// The character typed comes first. Only a key whose character is unbound moves the camera, by its physical place.
const KeyBinding *find_binding(const Keystroke &key)
{
	for (const KeyBinding &binding : key_bindings())
		if (binding.action != Action::MOVE && binding.action != Action::NONE && binding.key == key.name)
			return &binding;
	for (const KeyBinding &binding : key_bindings())
		if (binding.action == Action::MOVE && binding.key == key.physical)
			return &binding;
	return nullptr;
}

std::string bound_key(Action action)
{
	for (const KeyBinding &binding : key_bindings())
		if (binding.action == action)
			return binding.key;
	return "(no key)";
}

// A binding's argument comes from config.h, so a bad one is fatal.
static int argument_index(const Strings &names, const std::string &argument)
{
	const int index = find_name(names, argument);
	if (index < 0)
		die("config.h: a key has the unknown argument " + quoted_excerpt(argument));
	return index;
}

static const Setting &bound_setting(const KeyBinding &binding)
{
	const std::string argument = binding.argument;
	return all_settings()[argument_index(setting_names(), argument.substr(0, argument.find(' ')))];
}

// Actions

static std::string with_requirement(const std::string &value, const std::string &requirement)
{
	return requirement.empty() ? value : value + "; it needs " + requirement;
}

static void do_setting_action(Ui &ui, const KeyBinding &binding)
{
	Settings &settings = ui.document.scene.settings;
	if (binding.action == Action::EFFECT) {
		const int bit = 1 << argument_index(split(FX_NAMES), binding.argument);
		settings.fx ^= bit;
		return notify_value(ui, binding.argument, settings.fx & bit ? "on" : "off");
	}
	const Setting &setting = bound_setting(binding);
	if (binding.action == Action::SET)
		return check(with_context("config.h", assign(settings, setting, split(binding.argument).back())));
	step_setting(ui.document, setting, binding.action == Action::NEXT ? 1 : -1);
	notify_value(ui, setting.name,
	             with_requirement(display_value(settings, setting), unmet_requirement(settings, setting).text));
}

// The presenter's screen has no menu, so the cursor's row is shown as a notification.
static void notify_cursor_row(Ui &ui)
{
	if (ui.document.scene.settings.overlay != OVERLAY_PRESENTER || ui.dialog != Dialog::NONE)
		return;
	const Row row = cursor_row(ui);
	clear_notifications(ui);
	notify_value(ui, std::string(trim(row.label)), with_requirement(row.value, row.requirement));
}

static void unhide_overlay(Ui &ui)
{
	int &overlay = ui.document.scene.settings.overlay;
	if (overlay == OVERLAY_OFF && ui.windowed)
		overlay = OVERLAY_AUTO;
}

static void do_menu_action(Ui &ui, const Keystroke &key, Action action, double amount)
{
	const bool is_plain_arrow =
	    (action == Action::ROW || action == Action::ADJUST) && key.name.find('+') == std::string::npos;
	if (is_plain_arrow && ui.document.scene.settings.overlay == OVERLAY_PRESENTER) {
		if (!key.is_repeat)
			step_slide(ui, amount > 0 ? 1 : -1);
		return;
	}
	unhide_overlay(ui);
	const Row row = cursor_row(ui);
	if (action == Action::ROW)
		move_cursor(ui, round_to_int(amount));
	else if (action == Action::PANEL)
		step_panel(ui, round_to_int(amount));
	else if (action == Action::TYPE && row.kind >= RowKind::CHOICE)
		open_dialog(ui, Dialog::EDIT_ROW);
	else
		run_menu(ui, row.id, {.steps = amount, .click = action == Action::TYPE, .reset = action == Action::RESET});
	notify_cursor_row(ui);
}

static void do_sphere_action(Ui &ui, Action action, int amount)
{
	Document &document = ui.document;
	Settings &settings = document.scene.settings;
	Sphere *sphere = selected_sphere(document);
	const bool adding = action == Action::ADD || action == Action::ADD_STAR;
	if (adding && (in_editor(settings) || sphere_panel_is_open(ui)))
		report_error(ui, add_sphere(document, action == Action::ADD_STAR));
	else if (adding)
		notify(ui, bound_key(action) + " adds a sphere in the editor, workspace 2, or with the Outliner open");
	else if (action == Action::NUDGE && !sphere && settings.overlay == OVERLAY_PRESENTER)
		step_slide(ui, -amount); // a presentation remote sends pageup and pagedown
	else if (document.scene.spheres.empty())
		notify(ui, "there are no spheres yet: " + bound_key(Action::ADD) + " adds one in the editor");
	else if (action == Action::SELECT)
		select_next_sphere(document, amount);
	else if (!sphere)
		notify(ui, "no sphere is selected: " + bound_key(Action::SELECT) + " or a click selects one");
	else if (action == Action::DUPLICATE)
		report_error(ui, duplicate_sphere(document, ui.axis));
	else if (action == Action::DELETE)
		delete_sphere(document);
	else if (action == Action::MATERIAL)
		step_material(*sphere, document.library, amount);
	else if (action == Action::BEHIND)
		notify(ui, make_einstein_ring(*sphere, settings));
	else if (action == Action::NUDGE)
		nudge_sphere(*sphere, ui.axis, amount, settings.snap);
	else {
		ui.axis = (ui.axis + 1) % 3;
		notify_value(ui, "axis", {"xyz"[ui.axis]});
	}
}

static void jump_camera(Ui &ui, const KeyBinding &binding)
{
	Settings &settings = ui.document.scene.settings;
	const ActiveCamera which = active_camera(settings);
	Camera camera = camera_of(binding.action == Action::HOME ? ui.document.initial : settings, which);
	if (binding.action == Action::AXIS_VIEW) {
		const Strings angles = split(binding.argument);
		camera = {.distance = camera.distance,
		          .inclination = std::stod(angles.at(0)),
		          .azimuth = std::stod(angles.at(1)),
		          .fov = camera.fov};
	}
	ui.controller = {};
	set_camera(settings, which, camera);
}

// From the whole overlay to the presenter's screen, to nothing, and round again.
static void cycle_overlay(Ui &ui, Settings &settings)
{
	if (shows_menu(ui, settings))
		settings.overlay = OVERLAY_PRESENTER;
	else if (settings.overlay != OVERLAY_OFF)
		settings.overlay = OVERLAY_OFF;
	else
		settings.overlay = ui.windowed ? OVERLAY_AUTO : OVERLAY_ON;
}

// A script cannot see the prompt for a name, so its first save goes straight to a dated file.
static void save(Ui &ui, bool ask_for_name, bool then_quit)
{
	ui.quit_after_save = then_quit;
	if (ask_for_name && ui.document.file.path.empty() && !ui.scripted)
		open_dialog(ui, Dialog::SAVE_AS);
	else if (save_scene(ui) && then_quit)
		continue_quitting(ui);
}

static Action cancel(Ui &ui)
{
	if (ui.showing_help)
		ui.showing_help = false;
	else if (ui.filming)
		return Action::CANCEL;
	else if (ui.probe)
		ui.probe.reset();
	else
		ui.document.selected = -1;
	return Action::NONE;
}

static Action request_film(Ui &ui)
{
	if (ui.document.scene.keyframes.empty())
		notify(ui, "a film needs keyframes: " + bound_key(Action::KEYFRAME) + " adds one");
	return ui.document.scene.keyframes.empty() || ui.filming ? Action::NONE : Action::FILM;
}

static Action do_action(Ui &ui, const Keystroke &key, const KeyBinding &binding)
{
	using enum Action;
	const double amount = strtod(binding.argument, nullptr);
	const int direction = round_to_int(amount);
	// clang-format off
	switch (binding.action) {
	case NONE: case EXPORT: case SCREENSHOT: return binding.action;
	case FILM:     return request_film(ui);
	case CANCEL:   return cancel(ui);
	case QUIT:     request_quit(ui); break;
	case OPEN:     open_dialog(ui, Dialog::OPEN); break;
	case SAVE:     save(ui, true, false); break;
	case SAVE_AS:  open_dialog(ui, Dialog::SAVE_AS); ui.quit_after_save = false; break;
	case UNDO:     notify(ui, undo(ui.document)); break;
	case REDO:     notify(ui, redo(ui.document)); break;
	case HELP:     unhide_overlay(ui); ui.showing_help = !ui.showing_help; break;
	case HIDE:     cycle_overlay(ui, ui.document.scene.settings); break;
	case SLIDE:    step_slide(ui, direction); break;
	case DEMO:     step_demo(ui, direction); break;
	case PLAY:     ui.playing = !ui.playing; notify_value(ui, "clock", ui.playing ? "running" : "paused"); break;
	case PROBE:    ui.probe = ui.probe ? std::nullopt : std::optional(make_vec2(0.5, 0.5)); break;
	case MOVE:     start_move(ui.controller, argument_index(split(MOVE_NAMES), binding.argument)); break;
	case KEYFRAME: add_keyframe(ui); break;
	case UNKEY:    delete_keyframe(ui); break;
	case SEEK:     seek_keyframe(ui, direction); break;
	case HOME: case AXIS_VIEW:
		jump_camera(ui, binding); break;
	case SET: case NEXT: case PREVIOUS: case EFFECT:
		do_setting_action(ui, binding); break;
	case ROW: case PANEL: case ADJUST: case TYPE: case RESET:
		do_menu_action(ui, key, binding.action, amount); break;
	case ADD: case ADD_STAR: case DUPLICATE: case DELETE: case SELECT: case MATERIAL: case AXIS: case NUDGE: case BEHIND:
		do_sphere_action(ui, binding.action, direction); break;
	}
	// clang-format on
	return NONE;
}

// Dialogs

// The paths in the folder that `typed` is in, each spelled as the user began it. A folder ends in a slash.
static Strings list_paths(const std::string &typed, bool only_scenes)
{
	const std::string folder = typed.substr(0, typed.find_last_of("/\\") + 1);
	const bool wants_hidden = typed.substr(folder.size()).starts_with('.');
	Strings paths;
	std::error_code failed;
	for (const auto &entry : std::filesystem::directory_iterator(typed_path(folder.empty() ? "." : folder), failed)) {
		const std::string name = entry.path().filename().string();
		if (name.starts_with('.') && !wants_hidden)
			continue;
		if (entry.is_directory(failed))
			paths.push_back(folder + name + "/");
		else if (!only_scenes || extension_of(entry.path()) == "scene")
			paths.push_back(folder + name);
	}
	return paths;
}

// Removes the last UTF-8 character.
static void pop_character(std::string &text)
{
	while (!text.empty() && (text.back() & 0xc0) == 0x80)
		text.pop_back();
	if (!text.empty())
		text.pop_back();
}

// Tab completion, as in a shell: extends the text as far as all matches agree, and lists them if there are several.
static void complete_typed(Ui &ui)
{
	const Row row = ui.dialog == Dialog::EDIT_ROW ? cursor_row(ui) : Row{.takes_path = true};
	Strings matches = row.takes_path ? list_paths(ui.typed, ui.dialog != Dialog::EDIT_ROW) : Strings();
	matches.insert(matches.end(), row.completions.begin(), row.completions.end());
	std::erase_if(matches, [&](const std::string &match) { return !match.starts_with(ui.typed); });
	if (matches.empty()) {
		ui.dialog_note = "nothing starts with that";
		return;
	}
	std::ranges::sort(matches);
	ui.typed = matches.front();
	while (!matches.back().starts_with(ui.typed))
		pop_character(ui.typed);
	const size_t folder_length = ui.typed.find_last_of("/\\") + 1;
	for (size_t index = 0; matches.size() > 1 && index < std::min(matches.size(), MAX_COMPLETIONS_SHOWN); index++)
		ui.dialog_note += (index > 0 ? ", " : "") + matches[index].substr(folder_length);
	if (matches.size() > MAX_COMPLETIONS_SHOWN)
		ui.dialog_note += format(" and %zu more", matches.size() - MAX_COMPLETIONS_SHOWN);
}

// A file name that fails leaves its dialog open, so that it can be corrected.
static void accept_typed(Ui &ui)
{
	const Dialog dialog = ui.dialog;
	const std::string text(trim(ui.typed));
	ui.dialog = Dialog::NONE;
	Error error;
	if (dialog == Dialog::EDIT_ROW) {
		run_menu(ui, cursor_row(ui).id, {.text = ui.typed});
		notify_cursor_row(ui);
	} else if (dialog == Dialog::SAVE_AS) {
		error = save_scene_as(ui, text);
		if (!error && ui.quit_after_save)
			continue_quitting(ui);
	} else if (!text.empty()) {
		error = open_scene_file(ui, typed_path(text));
		report_error(ui, error);
	}
	if (error) {
		ui.dialog = dialog;
		ui.dialog_note = error.why;
	}
}

static void type_key(Ui &ui, const std::string &key)
{
	const std::string character = key == "space" ? " " : key;
	ui.dialog_note.clear();
	if (key == "enter")
		accept_typed(ui);
	else if (key == "tab")
		complete_typed(ui);
	else if (key == "backspace")
		pop_character(ui.typed);
	else if (text_columns(character) == 1 && ui.typed.size() < MAX_TYPED_BYTES)
		ui.typed += character;
}

static void press_dialog_key(Ui &ui, const Keystroke &key, Action action)
{
	const std::string answer = lowercase(key.name);
	if (answer == "escape") {
		ui.dialog = Dialog::NONE;
	} else if (ui.dialog >= Dialog::EDIT_ROW) {
		type_key(ui, key.name);
	} else if (ui.dialog == Dialog::QUIT && (answer == "y" || answer == "n" || action == Action::SAVE)) {
		ui.dialog = Dialog::NONE;
		if (answer == "n")
			continue_quitting(ui);
		else
			save(ui, action == Action::SAVE, true);
	} else if (ui.dialog == Dialog::FILE_CONFLICT && (answer == "l" || answer == "o")) {
		ui.dialog = Dialog::NONE;
		if (answer == "l")
			reload_file(ui);
		else
			write_scene(ui, ui.document.file.path);
	}
}

// Input

// A held key repeats only if it makes a small step.
static bool may_repeat(const Ui &ui, const Keystroke &key, const KeyBinding *binding)
{
	using enum Action;
	if (ui.dialog != Dialog::NONE)
		return ui.dialog >= Dialog::EDIT_ROW && key.name != "enter";
	if (binding && (binding->action == NEXT || binding->action == PREVIOUS))
		return is_number(bound_setting(*binding));
	for (Action action : {ROW, ADJUST, NUDGE, UNDO, REDO, SELECT, MATERIAL})
		if (binding && binding->action == action)
			return true;
	return false;
}

Action press_key(Ui &ui, const Keystroke &key)
{
	const KeyBinding *binding = find_binding(key);
	const bool is_editing_by_mouse = ui.drag.target == DragTarget::GIZMO || ui.drag.target == DragTarget::ROW;
	if (is_editing_by_mouse || (key.is_repeat && !may_repeat(ui, key, binding)))
		return Action::NONE;
	const Settings before = ui.document.scene.settings;
	Action for_caller = Action::NONE;
	if (ui.dialog != Dialog::NONE)
		press_dialog_key(ui, key, binding ? binding->action : Action::NONE);
	else if (binding)
		for_caller = do_action(ui, key, *binding);
	finish_input(ui, before);
	return for_caller;
}

void release_key(Ui &ui, const std::string &physical)
{
	if (const KeyBinding *binding = find_binding({.physical = physical}))
		ui.controller.held[argument_index(split(MOVE_NAMES), binding->argument)] = false;
}
