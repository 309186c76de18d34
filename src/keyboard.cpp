#include "keyboard.h"

#include "panels.h"
#include "screen.h"

constexpr size_t MAX_TYPED = 4096;

static const Setting &bound_setting(std::string_view name)
{
	const Setting *setting = find_setting(name);
	if (!setting)
		die("config.h: a key names no setting: " + cite(name));
	return *setting;
}

static int bound_name(const char *names, const char *name)
{
	int index = find_name(split(names), name);
	if (index < 0)
		die("config.h: " + cite(name) + " is not one of " + names);
	return index;
}

// A newer note about the same thing replaces the older.
static void note_value(App &app, const std::string &name, const std::string &value)
{
	std::erase_if(app.notes, [&](const Note &old) { return old.text.starts_with(name + " "); });
	note(app, name + " " + value);
}

static void change_setting(App &app, const Binding &binding)
{
	Settings &settings = app.scene.settings;
	if (binding.action == Action::SET) {
		Words words = split(binding.argument);
		check(blame("config.h", assign(settings, bound_setting(words.at(0)), words.back())));
	} else if (binding.action == Action::EFFECT) {
		int bit = 1 << bound_name(FX_NAMES, binding.argument);
		settings.fx ^= bit;
		note_value(app, binding.argument, settings.fx & bit ? "on" : "off");
	} else {
		const Setting &setting = bound_setting(binding.argument);
		adjust(app, setting, binding.action == Action::NEXT ? 1 : -1);
		note_value(app, setting.name, display_text(settings, setting));
	}
}

static void change_row(App &app, Action action, double steps)
{
	std::vector<Row> rows = workspace_rows(app);
	const Row &row = rows[cursor_in(rows, app)];
	if (action == Action::ADJUST)
		row.adjust(steps);
	else if (action == Action::RESET && row.reset)
		row.reset();
	else if (action == Action::TYPE && row.type)
		app.typing = "";
	else if (action == Action::TYPE)
		row.click ? row.click() : row.adjust(1);
}

static void change_sphere(App &app, Action action, int amount)
{
	Scene &scene = app.scene;
	Editor &editor = app.editor;
	Sphere *sphere = selected_sphere(scene, editor);
	if (action == Action::ADD && edits_spheres(app))
		complain(app, add_sphere(scene, editor));
	else if (action == Action::ADD)
		note(app, "spheres are added in the editor, or with the Outliner open");
	else if (action == Action::SELECT && !scene.spheres.empty())
		select_next(scene, editor, amount);
	else if (!sphere)
		note(app, scene.spheres.empty() ? "there are no spheres yet" : "no sphere is selected");
	else if (action == Action::DUPLICATE)
		complain(app, duplicate_sphere(scene, editor));
	else if (action == Action::DELETE)
		delete_sphere(scene, editor);
	else if (action == Action::MATERIAL)
		next_material(*sphere, editor.library, amount);
	else if (action == Action::NUDGE)
		nudge_sphere(*sphere, editor.axis, amount, scene.settings.snap);
	else
		note_value(app, "axis", {"xyz"[editor.axis = (editor.axis + 1) % 3]});
}

static void jump_camera(App &app, const Binding &binding)
{
	Settings &settings = app.scene.settings;
	Camera camera = camera_in(settings);
	app.initial.workspace = settings.workspace;
	if (binding.action == Action::HOME) {
		camera = camera_in(app.initial);
	} else {
		Words angles = split(binding.argument);
		camera = {.distance = camera.distance,
		          .inclination = std::stod(angles.at(0)),
		          .azimuth = std::stod(angles.at(1)),
		          .fov = camera.fov};
	}
	app.pilot = {};
	set_camera(settings, camera);
}

// The rows cannot be worked unseen.
static void reveal_overlay(App &app)
{
	if (app.scene.settings.overlay == OVERLAY_OFF && app.windowed)
		app.scene.settings.overlay = OVERLAY_AUTO;
}

static void cancel(App &app)
{
	if (app.helping)
		app.helping = false;
	else if (app.probe)
		app.probe.reset();
	else
		app.editor.selected = -1;
}

static void act(App &app, const Binding &binding)
{
	using enum Action;
	int &overlay = app.scene.settings.overlay;
	double amount = strtod(binding.argument, nullptr);
	// clang-format off
	switch (binding.action) {
	case SET: case NEXT: case PREVIOUS: case EFFECT: return change_setting(app, binding);
	case HELP:       reveal_overlay(app); app.helping = !app.helping; return;
	case HIDE:       overlay = overlay != OVERLAY_OFF ? OVERLAY_OFF : app.windowed ? OVERLAY_AUTO : OVERLAY_ON; return;
	case CANCEL:     return cancel(app);
	case QUIT:       return request_quit(app);
	case SAVE:       return save(app);
	case UNDO:       return note(app, undo(app.scene, app.editor) ? "undone" : "nothing to undo");
	case REDO:       return note(app, redo(app.scene, app.editor) ? "redone" : "nothing to redo");
	case EXPORT:     return export_all(app);
	case SCREENSHOT: return take_screenshot(app);
	case PLAY:       return note_value(app, "clock", (app.playing = !app.playing) ? "running" : "paused");
	case PROBE:      app.probe = app.probe ? std::nullopt : std::optional(make_vec2(0.5, 0.5)); return;
	case ROW:        reveal_overlay(app); return move_cursor(app, nearest_int(amount));
	case PANEL:      reveal_overlay(app); return next_panel(app, nearest_int(amount));
	case ADJUST: case TYPE: case RESET: reveal_overlay(app); return change_row(app, binding.action, amount);
	case MOVE:       return start_move(app.pilot, bound_name(MOVE_NAMES, binding.argument));
	case HOME: case AXIS_VIEW: return jump_camera(app, binding);
	case ADD: case DUPLICATE: case DELETE: case SELECT: case MATERIAL: case AXIS: case NUDGE:
		return change_sphere(app, binding.action, nearest_int(amount));
	}
	// clang-format on
}

static void type_key(App &app, const std::string &key)
{
	std::string &text = *app.typing;
	if (key == "enter" && !text.empty()) {
		std::vector<Row> rows = workspace_rows(app);
		if (const Row &row = rows[cursor_in(rows, app)]; row.type)
			complain(app, row.type(text));
	}
	if (key == "enter" || key == "escape") {
		app.typing.reset();
	} else if (key == "backspace") {
		while (!text.empty() && (text.back() & 0xc0) == 0x80) // the rest of a character's bytes
			text.pop_back();
		text.resize(text.size() - !text.empty());
	} else if (text.size() < MAX_TYPED) {
		text += key == "space" ? " " : text_columns(key) == 1 ? key : "";
	}
}

static void answer_quit(App &app, const Keystroke &key, const Binding *binding)
{
	std::string answer = lowercase(key.name);
	if (answer == "y" || (binding && binding->action == Action::SAVE)) {
		save(app);
		app.quit = same_content(app.scene, app.saved);
	} else if (answer == "n") {
		app.quit = true;
	} else if (answer != "escape") {
		return;
	}
	app.asking_to_quit = false;
}

void press_key(App &app, const Keystroke &key)
{
	const Binding *binding = binding_for(key);
	Revision before = {app.scene, app.editor.selected};
	bool travels = !app.typing && binding && (binding->action == Action::UNDO || binding->action == Action::REDO);
	if (app.drag && app.drag->axis >= 0)
		return; // the sphere in hand must not change under the mouse
	if (app.asking_to_quit)
		answer_quit(app, key, binding);
	else if (app.typing)
		type_key(app, key.name);
	else if (binding)
		act(app, *binding);
	check_edit(app, before);
	if (!travels)
		record_edit(app.editor, before, app.scene);
}

void release_key(App &app, const std::string &place)
{
	if (const Binding *binding = binding_for({.place = place}))
		app.pilot.held[bound_name(MOVE_NAMES, binding->argument)] = false;
}

void play_keys(App &app, std::span<const Keystroke> keys)
{
	for (const Keystroke &key : keys) {
		if (app.quit)
			return;
		press_key(app, key);
		run_clock(app, TICKS_PER_KEY * TICK);
		release_key(app, key.place);
		while (step_background(app, true)) {
		}
	}
	while (is_moving(app.pilot))
		run_clock(app, TICK);
}

void drop_file(App &app, const Path &path)
{
	Revision before = {app.scene, app.editor.selected};
	const Setting &setting = *find_setting(extension_of(path) == "cube" ? "lut" : "env");
	if (!complain(app, type_into(app, setting, path)))
		note_value(app, setting.name, path.filename());
	check_edit(app, before);
	record_edit(app.editor, before, app.scene);
}
