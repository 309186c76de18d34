// The document: its undo history, saving and reloading its file, and switching between scenes without losing edits.
#include "ui_internal.h"

namespace fs = std::filesystem;

// Undo

// The view is where one looks from and what the window shows. Changing it is not an edit, and undo leaves it alone.
static bool is_view_setting(const Setting &setting)
{
	const std::string &name = setting.name;
	return setting.group == Group::CAMERA || setting.group == Group::EDITOR_CAMERA || setting.group == Group::DISPLAY ||
	       name == "time" || name == "show" || name == "plot" || name == "chart" || name == "paths" || name == "inset";
}

static void copy_view(Settings &to, const Settings &from)
{
	for (const Setting &setting : all_settings())
		if (is_view_setting(setting))
			copy_setting(to, from, setting);
}

static bool same_apart_from_view(const Scene &a, const Scene &b)
{
	Settings settings = a.settings;
	copy_view(settings, b.settings);
	return settings == b.settings && a.spheres == b.spheres && a.keyframes == b.keyframes;
}

bool has_unsaved_edits(const Document &document)
{
	return !same_apart_from_view(document.scene, document.saved);
}

static void push_undo_step(Document &document, bool restores_view)
{
	document.redo_steps.clear();
	document.undo_steps.push_back({document.committed.scene, document.committed.selected, restores_view});
	if (document.undo_steps.size() > MAX_UNDO)
		document.undo_steps.pop_front();
}

void commit_edit(Document &document)
{
	if (!same_apart_from_view(document.committed.scene, document.scene))
		push_undo_step(document, false);
	document.committed = {document.scene, document.selected};
}

// Restores the last snapshot in `from`, and puts the present state on `to`.
static void restore_snapshot(Document &document, std::deque<Snapshot> &from, std::deque<Snapshot> &to)
{
	Snapshot snapshot = from.back();
	from.pop_back();
	to.push_back({document.scene, document.selected, snapshot.restores_view});
	if (!snapshot.restores_view)
		copy_view(snapshot.scene.settings, document.scene.settings);
	document.scene = snapshot.scene;
	document.selected = snapshot.selected;
	document.committed = snapshot;
}

static std::string describe_sphere_edit(const std::vector<Sphere> &before, const std::vector<Sphere> &after)
{
	const auto [old, now] = std::ranges::mismatch(before, after);
	const std::string which = format(" sphere %td", now - after.begin() + 1);
	if (before.size() != after.size())
		return (before.size() < after.size() ? "adding" : "deleting") + which;
	if (old->position != now->position)
		return "moving" + which;
	return (old->radius != now->radius ? "resizing" : "the material of") + which;
}

static std::string describe_edit(const Scene &before, const Scene &after)
{
	Strings changes;
	if (before.spheres != after.spheres)
		changes.push_back(describe_sphere_edit(before.spheres, after.spheres));
	for (const Setting &setting : all_settings()) {
		if (is_view_setting(setting) || same_value(before.settings, after.settings, setting))
			continue;
		changes.push_back(setting.name);
		if (setting.kind != Kind::TEXT)
			changes.back() +=
			    " " + display_value(before.settings, setting) + " to " + display_value(after.settings, setting);
	}
	if (before.keyframes.size() != after.keyframes.size())
		changes.emplace_back(before.keyframes.size() < after.keyframes.size() ? "adding a keyframe"
		                                                                      : "deleting a keyframe");
	else if (before.keyframes != after.keyframes)
		changes.emplace_back("changing a keyframe");
	if (changes.empty())
		return "a change of view";
	return changes[0] + (changes.size() > 1 ? format(", and %zu more", changes.size() - 1) : "");
}

std::string undo(Document &document)
{
	if (document.undo_steps.empty())
		return "nothing to undo";
	restore_snapshot(document, document.undo_steps, document.redo_steps);
	return "undid " + describe_edit(document.scene, document.redo_steps.back().scene);
}

std::string redo(Document &document)
{
	if (document.redo_steps.empty())
		return "nothing to redo";
	restore_snapshot(document, document.redo_steps, document.undo_steps);
	return "redid " + describe_edit(document.undo_steps.back().scene, document.scene);
}

// Opening and reloading

// The value that a scene file gives each setting that it names.
static std::map<const Setting *, std::string> values_in_file(const SceneFile &file)
{
	SceneLayer layer = {.folder = file.path.parent_path()};
	std::ignore = parse_layer(file.text, "", layer); // load_scene reports the errors
	std::map<const Setting *, std::string> values;
	for (const Assignment &line : layer.assignments)
		values[line.setting] = line.value;
	return values;
}

static void adopt_scene(Document &document, const Scene &scene, const LoadedScene &loaded)
{
	document.scene = scene;
	document.initial = loaded.scene.settings;
	document.flags = loaded.flags;
	document.library = loaded.library;
	document.library_stamp = file_stamp(scene.settings.materials);
	document.selected = std::min(document.selected, sphere_count(scene) - 1);
	for (Sphere &sphere : document.scene.spheres)
		sphere.id = ++document.last_sphere_id;
	follow_keyframes(document);
	document.saved = document.scene;
}

Document open_document(const LoadedScene &loaded)
{
	Document document = {.demo = loaded.demo_name, .file_values = values_in_file(loaded.file)};
	adopt_scene(document, loaded.scene, loaded);
	document.committed = {document.scene};
	if (!loaded.file.path.empty())
		document.source = absolute_path(loaded.file.path);
	if (std::error_code failed; fs::is_regular_file(loaded.file.path, failed))
		document.file = loaded.file;
	return document;
}

// Loads new text for the document's file as one undo step. A flag, or a view that the user has steered, gives way
// only to a line with a new value. A line that goes missing and comes back, as when an editor is caught halfway
// through writing the file, therefore changes neither.
static Error load_changed_text(Document &document, const std::string &text)
{
	const SceneFile file = {document.file.path, text};
	std::map<const Setting *, std::string> values = document.file_values;
	std::set<const Setting *> changed;
	for (const auto &[setting, value] : values_in_file(file)) {
		if (!values.contains(setting) || values[setting] != value)
			changed.insert(setting);
		values[setting] = value;
	}
	SceneLayer flags = document.flags;
	flags.assignments.clear();
	for (const Assignment &flag : document.flags.assignments) {
		if (changed.contains(flag.setting))
			continue;
		flags.assignments.push_back(flag);
		for (const Setting *setting : changed) // --preset would hide a new line for any setting of the look
			if (is_preset(*flag.setting) && is_set_by_preset(*setting))
				flags.assignments.push_back({setting, values[setting], file.path.string()});
	}
	LoadedScene loaded;
	if (Error error = load_scene(document.demo, file, flags, loaded))
		return error;

	Scene scene = loaded.scene;
	const Settings &now = document.scene.settings;
	for (const Setting &setting : all_settings()) {
		const bool is_users = setting.group == Group::DISPLAY || !same_value(now, document.initial, setting);
		if (is_view_setting(setting) && is_users && !changed.contains(&setting))
			copy_setting(scene.settings, now, setting);
	}
	commit_edit(document);
	adopt_scene(document, scene, loaded);
	document.file = file;
	document.file_values = values;
	if (document.scene != document.committed.scene)
		push_undo_step(document, true);
	document.committed = {document.scene, document.selected};
	return {};
}

// True if the text is empty, or stops in the middle of one of the old text's lines.
static bool is_half_written(const std::string &text, const std::string &old)
{
	if (text.empty() || text.ends_with('\n') || !old.ends_with('\n'))
		return text.empty();
	const std::string last_line = "\n" + text.substr(text.rfind('\n') + 1), lines = "\n" + old;
	return lines.find(last_line) != std::string::npos && lines.find(last_line + "\n") == std::string::npos &&
	       lines.find(last_line + "\r") == std::string::npos;
}

// False if the file is unchanged, or if it is missing or half written because an editor is replacing it.
static bool read_changed_file(const Document &document, std::string &text)
{
	return file_stamp(document.file.path) != FileStamp{} && !read_file(document.file.path, MAX_TEXT_BYTES, text) &&
	       text != document.file.text && !is_half_written(text, document.file.text);
}

void reload_file(Ui &ui)
{
	std::string text;
	if (read_changed_file(ui.document, text) && !report_error(ui, load_changed_text(ui.document, text)))
		notify(ui, "reloaded " + ui.document.file.path.string());
}

// Returns true if the file has changes that the document lacks, and the user has been asked which to keep.
static bool ask_about_conflict(Ui &ui)
{
	std::string text;
	if (!read_changed_file(ui.document, text))
		return false;
	open_dialog(ui, Dialog::FILE_CONFLICT);
	warn(ui.document.file.path.string() + " has changes that saving would lose: l loads them, o overwrites them");
	return true;
}

void follow_file(Ui &ui)
{
	if (has_unsaved_edits(ui.document))
		ask_about_conflict(ui);
	else
		reload_file(ui);
}

// Saving

// The scene without what does not belong in its file: flags that suit only this machine, an overlay that would be
// drawn into pictures, and the camera values that playback has put there.
static Scene scene_to_save(const Document &document)
{
	Scene scene = document.scene;
	Settings &settings = scene.settings;
	const Settings in_file = file_settings(document.demo, document.file);
	for (const char *name : {"backend", "window", "fullscreen", "vsync", "frame-cap", "ui-scale"}) {
		const Setting &setting = *find_setting(name);
		if (same_value(settings, document.initial, setting) && same_value(settings, document.saved.settings, setting))
			copy_setting(settings, in_file, setting);
	}
	if (settings.overlay == OVERLAY_ON || settings.overlay == OVERLAY_PRESENTER)
		settings.overlay = in_file.overlay;
	restore_keyed_camera(scene, in_file);
	return scene;
}

bool write_scene(Ui &ui, Path path)
{
	Document &document = ui.document;
	const bool is_unnamed = path.empty();
	Error error = is_unnamed ? create_unique_file("", "isco-", "scene", path) : Error{};
	const std::string text =
	    saved_scene_text(document.demo, {path, document.file.text}, document.saved.spheres, scene_to_save(document));
	if (!error)
		error = write_file(path, text);
	if (!report_written(ui, error, "saved", path)) {
		if (std::error_code failed; is_unnamed)
			fs::remove(path, failed);
		return false;
	}
	document.source = absolute_path(path);
	document.file = {path, text};
	document.file_values = values_in_file(document.file);
	std::vector<Assignment> unedited_flags;
	for (const Assignment &flag : document.flags.assignments)
		if (same_value(document.scene.settings, document.initial, *flag.setting) && !is_preset(*flag.setting))
			unedited_flags.push_back(flag);
	document.flags.assignments = unedited_flags; // the others would undo saved edits at the next reload
	document.saved = document.scene;
	return true;
}

bool save_scene(Ui &ui)
{
	if (!has_unsaved_edits(ui.document))
		reload_file(ui);
	return !ask_about_conflict(ui) && write_scene(ui, ui.document.file.path);
}

// The first attempt to replace an existing file is refused, as a warning.
Error save_scene_as(Ui &ui, const std::string &name)
{
	Path path = typed_path(name);
	if (!name.empty() && !path.has_filename())
		return {"type a file name after the folder"};
	if (!name.empty() && extension_of(path) != "scene")
		path += ".scene";
	if (std::error_code failed; fs::exists(path, failed) && path != ui.confirmed_path) {
		ui.confirmed_path = path;
		return {path.string() + " exists: press enter again to replace it"};
	}
	return write_scene(ui, path) ? Error{} : Error{ui.notifications.back().text}; // the dialog hides notifications
}

std::string scene_name(const Document &document)
{
	if (!document.source.empty())
		return document.source.filename().string();
	return document.demo.empty() ? "the default scene" : "demo " + document.demo;
}

std::vector<UnsavedScene> unsaved_scenes(const Ui &ui)
{
	std::vector<UnsavedScene> scenes;
	for (const Document &document : ui.background)
		scenes.push_back({scene_name(document), document.scene});
	if (has_unsaved_edits(ui.document))
		scenes.push_back({scene_name(ui.document), ui.document.scene});
	return scenes;
}

void write_rescue_file(const UnsavedScene &unsaved)
{
	Path path;
	Error error = create_unique_file("", "isco-rescued-", "scene", path);
	if (!error)
		error = write_file(path, saved_scene_text("", {path}, {}, unsaved.scene));
	warn(error ? error.why : "the unsaved edits to " + unsaved.name + " are in " + path.string());
}

// Switching scenes

static bool was_opened_from(const Document &document, const Path &source, const std::string &demo)
{
	return document.source == source && (!source.empty() || document.demo == demo);
}

// The screen stays as the speaker set it up, whatever the next scene was saved with.
static void keep_display_settings(Document &next, const Settings &now)
{
	for (const Setting &setting : all_settings())
		if (setting.group == Group::DISPLAY && setting.name != "workspace" && setting.name != "fly")
			for (Settings *settings : {&next.scene.settings, &next.initial, &next.saved.settings})
				copy_setting(*settings, now, setting);
}

// Opens a scene file, or else a demo, or else the default scene. A scene that is left with unsaved edits waits in
// the background, and comes back with its undo history.
static Error switch_scene(Ui &ui, const Path &source, const std::string &demo)
{
	if (was_opened_from(ui.document, source, demo) && has_unsaved_edits(ui.document))
		return {};
	auto waiting = ui.background.begin();
	while (waiting != ui.background.end() && !was_opened_from(*waiting, source, demo))
		++waiting;
	Document next;
	if (waiting != ui.background.end()) {
		next = *waiting;
		ui.background.erase(waiting);
	} else {
		std::error_code failed;
		const Path short_path = source.empty() ? Path() : source.lexically_proximate(fs::current_path(failed));
		LoadedScene loaded;
		if (Error error = open_scene(demo, short_path, ui.flags, loaded))
			return error;
		next = open_document(loaded);
	}
	keep_display_settings(next, ui.document.scene.settings);
	commit_edit(ui.document);
	if (has_unsaved_edits(ui.document))
		ui.background.push_back(ui.document);
	if (!ui.document.source.empty())
		ui.last_slide = ui.document.source;
	ui.document = next;
	ui.controller = {};
	ui.dialog = Dialog::NONE;
	ui.drag = {};
	ui.probe.reset();
	clear_notifications(ui);
	if (shows_menu(ui, next.scene.settings) || next.scene.settings.caption.empty())
		notify(ui, scene_name(next) + (has_unsaved_edits(next) ? ", with unsaved edits" : ""));
	return {};
}

Error open_scene_file(Ui &ui, const Path &path)
{
	return switch_scene(ui, absolute_path(path), "");
}

// A key for natural sort order, in which 2 comes before 10: every run of digits is padded with zeros.
static std::string natural_sort_key(const Path &path)
{
	constexpr size_t PADDED_DIGITS = 20;
	std::string key, digits;
	for (char c : lowercase(path.stem().string()) + '\1') {
		if (c >= '0' && c <= '9') {
			digits += c;
			continue;
		}
		if (!digits.empty())
			key.append(PADDED_DIGITS - std::min(digits.size(), PADDED_DIGITS), '0');
		key += digits + c;
		digits.clear();
	}
	return key + path.filename().string();
}

// The scene files in the same folder as `slide`, including it, in order.
static std::vector<Path> list_slides(const Path &slide)
{
	std::vector<Path> slides = {slide};
	std::error_code failed;
	for (const fs::directory_entry &entry : fs::directory_iterator(slide.parent_path(), failed)) {
		const Path path = entry.path();
		const bool is_scene =
		    extension_of(path) == "scene" || (path.has_extension() && extension_of(path) == extension_of(slide));
		if (is_scene && path != slide && entry.is_regular_file(failed) && !path.filename().string().starts_with('.'))
			slides.push_back(path);
	}
	std::ranges::sort(slides, {}, natural_sort_key);
	return slides;
}

// Skips a slide that cannot be read. From a demo it returns to the last slide, or steps through the demos if no file
// has been open.
void step_slide(Ui &ui, int direction)
{
	const bool in_demo = ui.document.source.empty();
	const Path slide = in_demo ? ui.last_slide : ui.document.source;
	if (slide.empty())
		return step_demo(ui, direction);
	const std::vector<Path> slides = list_slides(slide);
	ptrdiff_t index = std::ranges::find(slides, slide) - slides.begin() + (in_demo ? 0 : direction);
	for (; index >= 0 && index < std::ssize(slides); index += direction)
		if (!report_error(ui, switch_scene(ui, slides[index], "")))
			return;
	notify(ui, direction > 0 ? "this is the last scene" : "this is the first scene");
}

// The demos form a ring with the default scene, whose name is empty.
static std::string adjacent_demo(const Document &document, int steps)
{
	Strings names = demo_names();
	names.emplace_back();
	const auto now = std::ranges::find(names, document.source.empty() ? document.demo : "");
	return names[wrap_index(static_cast<int>(now - names.begin()) + steps, static_cast<int>(names.size()))];
}

// Skips a demo that the flags make impossible.
void step_demo(Ui &ui, int direction)
{
	for (int steps = 1; steps <= std::ssize(demo_names()); steps++)
		if (!report_error(ui, switch_scene(ui, "", adjacent_demo(ui.document, steps * direction))))
			return;
}

bool load_adjacent_slide(const Ui &ui, int direction, LoadedScene &loaded)
{
	constexpr uintmax_t MAX_BYTES = 1 << 20; // a larger file would hold up the window
	const Document &document = ui.document;
	if (document.source.empty())
		return !document.demo.empty() && !open_scene(adjacent_demo(document, direction), "", ui.flags, loaded);
	const std::vector<Path> slides = list_slides(document.source);
	const ptrdiff_t index = std::ranges::find(slides, document.source) - slides.begin() + direction;
	std::error_code failed;
	return index >= 0 && index < std::ssize(slides) && fs::file_size(slides[index], failed) <= MAX_BYTES &&
	       !open_scene("", slides[index], ui.flags, loaded);
}

// Quitting

void continue_quitting(Ui &ui)
{
	ui.quit = ui.background.empty();
	if (ui.quit)
		return;
	ui.document.saved = ui.document.scene; // the user has answered for this one
	const Document next = ui.background.back();
	report_error(ui, switch_scene(ui, next.source, next.demo));
	open_dialog(ui, Dialog::QUIT);
}

void request_quit(Ui &ui)
{
	if (has_unsaved_edits(ui.document))
		open_dialog(ui, Dialog::QUIT);
	else
		continue_quitting(ui);
}
