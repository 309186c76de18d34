// The keyboard: key names, config.h's table of bindings, the keys of the dialogs, and what each action does.
#include "ui.h"

constexpr size_t MAX_TYPED_BYTES = 4096;
constexpr size_t MAX_COMPLETIONS_SHOWN = 12;

// Names and bindings

std::string key_name(bool ctrl, bool alt, bool shift, const std::string &key)
{
	return format("%s%s%s%s", ctrl ? "ctrl+" : "", alt ? "alt+" : "", shift ? "shift+" : "", key.c_str());
}

Error parse_keys(std::string_view text, std::vector<Keystroke> &keys)
{
	const std::map<std::string, std::string> aliases = {
	    {"esc", "escape"}, {"return", "enter"}, {"del", "delete"}, {"pgup", "pageup"}, {"pgdn", "pagedown"}};
	const Strings names = split(format("%s space f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12", NAVIGATION_KEY_NAMES));
	for (const std::string &word : split(text, " \t\r\n")) {
		const size_t start = word.size() < 2 ? 0 : word.rfind('+', word.size() - 2) + 1; // the key may be + itself
		std::set<std::string> held;
		for (const std::string &modifier : split(lowercase(word.substr(0, start)), "+")) {
			if (!is_one_of(modifier, "ctrl alt shift"))
				return unknown_name("key", names, word);
			held.insert(modifier);
		}
		const bool ctrl = held.contains("ctrl"), alt = held.contains("alt"), shift = held.contains("shift");
		const std::string key = word.substr(start), lower = lowercase(key);
		std::string name = aliases.contains(lower) ? aliases.at(lower) : lower;
		if (text_columns(key) != 1 && std::ranges::count(names, name) == 0)
			return unknown_name("key", names, name);
		if (text_columns(key) == 1 && !ctrl && !alt)
			name = shift ? uppercase(key) : key;
		else
			name = key_name(ctrl, alt, shift, name);
		keys.push_back({name, lowercase(name)});
	}
	return {};
}

// A binding of the character typed wins. Failing that, the key's physical position may match a MOVE binding.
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
	const auto binding = std::ranges::find(key_bindings(), action, &KeyBinding::action);
	return binding == key_bindings().end() ? "(no key)" : binding->key;
}

// Looks up the first word of a binding's argument. That comes from config.h, so a bad one is fatal.
static int argument_index(const Strings &names, const KeyBinding &binding)
{
	const std::string_view argument = binding.argument;
	const int index = find_name(names, argument.substr(0, argument.find(' ')));
	if (index < 0)
		die("config.h: a key has the unknown argument " + quoted_excerpt(argument));
	return index;
}

// Dialogs

void open_dialog(Ui &ui, Dialog dialog)
{
	ui.dialog = dialog;
	ui.typed.clear();
	ui.dialog_note.clear();
	ui.confirmed_path.clear();
	ui.needs_redraw = true;
	if (dialog == Dialog::FILE_CONFLICT)
		warn(ui.document.file.path.string() + " has changes that saving would lose: l loads them, o overwrites them");
}

bool is_typing(const Ui &ui)
{
	return ui.dialog == Dialog::EDIT_ROW || ui.dialog == Dialog::SAVE_AS || ui.dialog == Dialog::OPEN;
}

// A script cannot see the prompt for a name, so its first save goes straight to a dated file.
static void save(Ui &ui, bool ask_for_name, bool then_quit)
{
	ui.dialog = Dialog::NONE;
	ui.quit_after_save = then_quit;
	if (ask_for_name && ui.document.file.path.empty() && !ui.scripted)
		open_dialog(ui, Dialog::SAVE_AS);
	else if (!reload_file(ui, false) && ui.dialog == Dialog::NONE) // the file changed, but does not load
		open_dialog(ui, Dialog::FILE_CONFLICT);
	else if (ui.dialog == Dialog::NONE && write_scene(ui, ui.document.file.path) && then_quit)
		request_quit(ui);
}

// A name that fails leaves the dialog open. So does the first attempt to replace a file, as a warning.
static void save_as(Ui &ui, const std::string &name)
{
	Path path = typed_path(name);
	if (path.has_filename() && extension_of(path) != "scene")
		path += ".scene";
	if (std::error_code failed; !name.empty() && !path.has_filename()) {
		ui.dialog_note = "type a file name after the folder";
	} else if (std::filesystem::exists(path, failed) && path != ui.confirmed_path) {
		ui.confirmed_path = path;
		ui.dialog_note = path.string() + " exists: press enter again to replace it";
	} else if (!write_scene(ui, path)) {
		ui.dialog_note = ui.error.text;
	} else if (ui.quit_after_save) {
		request_quit(ui);
	} else {
		ui.dialog = Dialog::NONE;
	}
}

static void notify_value(Ui &ui, const std::string &name, const std::string &value, const std::string &requirement = "")
{
	notify(ui, name + " " + value + (requirement.empty() ? "" : "; it needs " + requirement));
}

// The presenter's screen has no menu, so the cursor's row is shown as a notification.
static void notify_cursor_row(Ui &ui)
{
	if (const Row row = cursor_row(ui); !shows_menu(ui))
		notify_value(ui, std::string(trim(row.label)), row.value, row.requirement);
}

static void accept_typed(Ui &ui)
{
	const std::string text(trim(ui.typed));
	if (ui.dialog == Dialog::SAVE_AS)
		return save_as(ui, text);
	if (ui.dialog == Dialog::EDIT_ROW) {
		run_menu(ui, cursor_row(ui).id, {.text = ui.typed});
		notify_cursor_row(ui);
	} else if (!text.empty() && report_error(ui, switch_scene(ui, absolute_path(typed_path(text))))) {
		ui.dialog_note = ui.error.text;
		return;
	}
	ui.dialog = Dialog::NONE;
}

// Removes the last UTF-8 character.
static void pop_character(std::string &text)
{
	while (!text.empty() && (text.back() & 0xc0) == 0x80) // a continuation byte
		text.pop_back();
	if (!text.empty())
		text.pop_back();
}

// Tab completion, as in a shell: extends the text as far as all matches agree, and lists them if there are several.
static void complete_typed(Ui &ui)
{
	const bool wants_scene = ui.dialog != Dialog::EDIT_ROW;
	const Row row = wants_scene ? Row{.takes_path = true} : cursor_row(ui);
	const std::string folder = ui.typed.substr(0, ui.typed.find_last_of("/\\") + 1);
	const Path listed = row.takes_path ? typed_path(folder + ".") : Path();
	Strings matches = row.completions;
	std::error_code failed;
	for (const auto &entry : std::filesystem::directory_iterator(listed, failed)) {
		const std::string name = entry.path().filename().string() + (entry.is_directory(failed) ? "/" : "");
		const bool is_hidden = name.starts_with('.') && !ui.typed.starts_with(folder + ".");
		if (!is_hidden && (name.ends_with('/') || !wants_scene || extension_of(name) == "scene"))
			matches.push_back(folder + name);
	}
	std::erase_if(matches, [&](const std::string &match) { return !match.starts_with(ui.typed); });
	if (matches.empty()) {
		ui.dialog_note = "nothing starts with that";
		return;
	}
	std::ranges::sort(matches);
	ui.typed = matches.front();
	while (!matches.back().starts_with(ui.typed))
		pop_character(ui.typed);
	for (size_t index = 0; matches.size() > 1 && index < std::min(matches.size(), MAX_COMPLETIONS_SHOWN); index++)
		ui.dialog_note += (index > 0 ? ", " : "") + matches[index].substr(folder.size());
	if (matches.size() > MAX_COMPLETIONS_SHOWN)
		ui.dialog_note += format(" and %zu more", matches.size() - MAX_COMPLETIONS_SHOWN);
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
	} else if (is_typing(ui)) {
		type_key(ui, key.name);
	} else if (ui.dialog == Dialog::QUIT && (answer == "y" || action == Action::SAVE)) {
		save(ui, action == Action::SAVE, true);
	} else if (ui.dialog == Dialog::QUIT && answer == "n") {
		ui.document.saved = ui.document.scene; // so that it is not asked about again
		request_quit(ui);
	} else if (ui.dialog == Dialog::FILE_CONFLICT && answer == "l") {
		ui.dialog = Dialog::NONE;
		reload_file(ui, true);
	} else if (ui.dialog == Dialog::FILE_CONFLICT && answer == "o") {
		ui.dialog = Dialog::NONE;
		if (write_scene(ui, ui.document.file.path) && ui.quit_after_save)
			request_quit(ui);
	}
}

// Actions

static void do_setting_action(Ui &ui, const KeyBinding &binding, bool is_repeat)
{
	Settings &settings = ui.document.scene.settings;
	if (binding.action == Action::EFFECT) {
		const int bit = 1 << argument_index(split(FX_NAMES), binding);
		settings.fx ^= bit;
		return notify_value(ui, binding.argument, settings.fx & bit ? "on" : "off");
	}
	const Setting &setting = all_settings()[argument_index(setting_names(), binding)];
	if (binding.action == Action::SET)
		return check(with_context("config.h", assign(settings, setting, split(binding.argument).back())));
	if (!is_repeat || is_number(setting))
		step_setting(ui.document, setting, binding.action == Action::NEXT ? 1 : -1);
	notify_value(ui, setting.name, display_value(settings, setting), unmet_requirement(settings, setting).text);
}

static void unhide_overlay(Ui &ui)
{
	if (!shows_overlay(ui) && ui.windowed)
		ui.document.scene.settings.overlay = OVERLAY_AUTO;
}

static void do_menu_action(Ui &ui, Action action, double amount)
{
	unhide_overlay(ui);
	const Row row = cursor_row(ui);
	if (action == Action::ROW)
		move_cursor(ui, round_to_int(amount));
	else if (action == Action::PANEL)
		step_panel(ui, round_to_int(amount));
	else if (action == Action::TYPE && (row.kind == RowKind::CHOICE || row.kind == RowKind::VALUE))
		open_dialog(ui, Dialog::EDIT_ROW);
	else
		run_menu(ui, row.id, {.steps = amount, .click = action == Action::TYPE, .reset = action == Action::RESET});
	notify_cursor_row(ui);
}

static void do_sphere_action(Ui &ui, Action action, int direction)
{
	Document &document = ui.document;
	const bool adding = action == Action::ADD || action == Action::ADD_STAR;
	if (adding && (in_editor(document.scene.settings) || sphere_panel_is_open(ui)))
		report_error(ui, add_sphere(document, action == Action::ADD_STAR));
	else if (adding)
		notify(ui, bound_key(action) + " adds a sphere in the editor, workspace 2, or with the Outliner open");
	else if (document.scene.spheres.empty())
		notify(ui, "there are no spheres yet: " + bound_key(Action::ADD) + " adds one in the editor");
	else if (action == Action::SELECT)
		select_next_sphere(document, direction);
	else if (document.selected < 0)
		notify(ui, "no sphere is selected: " + bound_key(Action::SELECT) + " or a click selects one");
	else
		edit_selected_sphere(ui, action, direction);
}

static void jump_camera(Ui &ui, const KeyBinding &binding)
{
	Settings &settings = ui.document.scene.settings;
	const ActiveCamera which = active_camera(settings);
	Camera camera = camera_of(binding.action == Action::HOME ? ui.document.initial : settings, which);
	const Strings angles = split(binding.argument); // inclination and azimuth
	if (binding.action == Action::AXIS_VIEW)
		camera = {camera.distance, std::stod(angles.at(0)), std::stod(angles.at(1)), 0, 0, 0, camera.fov};
	ui.controller = {};
	set_camera(settings, which, camera);
}

// Cycles through the whole overlay, the presenter's screen, which has no menu, and no overlay.
static int next_overlay(const Ui &ui)
{
	if (ui.document.scene.settings.overlay != OVERLAY_OFF)
		return shows_menu(ui) ? OVERLAY_PRESENTER : OVERLAY_OFF;
	return ui.windowed ? OVERLAY_AUTO : OVERLAY_ON;
}

static Action cancel(Ui &ui)
{
	if (ui.showing_help)
		ui.showing_help = false;
	else if (ui.exporting_film)
		return Action::CANCEL;
	else if (ui.probe)
		ui.probe.reset();
	else
		ui.document.selected = -1;
	return Action::NONE;
}

static void start_move(CameraController &controller, int move)
{
	if (!controller.held[move])
		controller.ticks_left[move] += TICKS_PER_KEY;
	controller.held[move] = true;
}

// On the presenter's screen the plain arrows change the slide, as do pageup and pagedown, which a remote control sends.
// Returns 1, -1, or 0 if the key keeps its usual action.
static int slide_direction(const Ui &ui, const Keystroke &key, Action action, int direction)
{
	if (ui.document.scene.settings.overlay != OVERLAY_PRESENTER || key.name.find('+') != std::string::npos)
		return 0;
	if (action == Action::NUDGE && ui.document.selected < 0)
		return -direction;
	return action == Action::ROW || action == Action::ADJUST ? direction : 0;
}

static Action do_action(Ui &ui, const Keystroke &key, const KeyBinding &binding)
{
	using enum Action;
	constexpr Action REPEATABLE[] = {NEXT, PREVIOUS, ROW, ADJUST, NUDGE, UNDO, REDO, SELECT, MATERIAL};
	const double amount = strtod(binding.argument, nullptr);
	const int slide = slide_direction(ui, key, binding.action, round_to_int(amount));
	const int direction = slide != 0 ? slide : round_to_int(amount);
	const Action action = slide != 0 ? SLIDE : binding.action;
	if (key.is_repeat && std::ranges::count(REPEATABLE, action) == 0)
		return NONE;
	// clang-format off
	switch (action) {
	case NONE: case EXPORT: case FILM: case SCREENSHOT: return action;
	case CANCEL:   return cancel(ui);
	case QUIT:     request_quit(ui); break;
	case OPEN:     open_dialog(ui, Dialog::OPEN); break;
	case SAVE:     save(ui, true, false); break;
	case SAVE_AS:  open_dialog(ui, Dialog::SAVE_AS); ui.quit_after_save = false; break;
	case UNDO:     notify(ui, undo(ui.document, false)); break;
	case REDO:     notify(ui, undo(ui.document, true)); break;
	case HELP:     unhide_overlay(ui); ui.showing_help = !ui.showing_help; break;
	case HIDE:     ui.document.scene.settings.overlay = next_overlay(ui); break;
	case SLIDE:    step_scene(ui, slides_ahead(ui, direction)); break;
	case DEMO:     step_scene(ui, demos_ahead(ui, direction)); break;
	case PLAY:     ui.playing = !ui.playing; notify(ui, ui.playing ? "clock running" : "clock paused"); break;
	case PROBE:    ui.probe = ui.probe ? std::nullopt : std::optional(make_vec2(0.5, 0.5)); break;
	case MOVE:     start_move(ui.controller, argument_index(split(MOVE_NAMES), binding)); break;
	case KEYFRAME: add_keyframe(ui); break;
	case UNKEY:    delete_keyframe(ui); break;
	case SEEK:     seek_keyframe(ui, direction); break;
	case HOME: case AXIS_VIEW:
		jump_camera(ui, binding); break;
	case SET: case NEXT: case PREVIOUS: case EFFECT:
		do_setting_action(ui, binding, key.is_repeat); break;
	case ROW: case PANEL: case ADJUST: case TYPE: case RESET:
		do_menu_action(ui, action, amount); break;
	case ADD: case ADD_STAR: case DUPLICATE: case DELETE: case SELECT: case MATERIAL: case AXIS: case NUDGE: case BEHIND:
		do_sphere_action(ui, action, direction); break;
	}
	// clang-format on
	return NONE;
}

Action press_key(Ui &ui, const Keystroke &key)
{
	if (ui.drag.target == DragTarget::GIZMO || ui.drag.target == DragTarget::ROW)
		return Action::NONE;
	const KeyBinding *binding = find_binding(key);
	const Settings before = ui.document.scene.settings;
	Action for_caller = Action::NONE;
	if (ui.dialog == Dialog::NONE && binding)
		for_caller = do_action(ui, key, *binding);
	else if (ui.dialog != Dialog::NONE && (!key.is_repeat || (is_typing(ui) && key.name != "enter")))
		press_dialog_key(ui, key, binding ? binding->action : Action::NONE);
	finish_input(ui, before);
	return for_caller;
}

void release_key(Ui &ui, const std::string &physical)
{
	if (const KeyBinding *binding = find_binding({.physical = physical}))
		ui.controller.held[argument_index(split(MOVE_NAMES), *binding)] = false;
}
