// The document: its undo history, saving and reloading its file, and switching between scenes without losing edits.
#include "ui.h"

namespace fs = std::filesystem;

// Undo

// The view is where one looks from and what the window shows. Changing it is not an edit, and undo leaves it alone.
static bool only_changes_view(const Setting &setting)
{
	const std::string &name = setting.name;
	return setting.group == Group::CAMERA || setting.group == Group::EDITOR_CAMERA || setting.group == Group::DISPLAY ||
	       name == "time" || name == "show" || name == "plot" || name == "chart" || name == "paths" || name == "inset";
}

static Scene with_view(Scene scene, const Settings &view)
{
	for (const Setting &setting : all_settings())
		if (only_changes_view(setting))
			copy_setting(scene.settings, view, setting);
	return scene;
}

static bool is_edited(const Scene &now, const Scene &before)
{
	return with_view({now.settings}, before.settings).settings != before.settings || now.spheres != before.spheres ||
	       now.keyframes != before.keyframes;
}

bool has_unsaved_edits(const Document &document)
{
	return is_edited(document.scene, document.saved);
}

// Commits the scene. With `restores_view`, a change to the view alone is an undo step too.
static void commit(Document &document, bool restores_view)
{
	const Scene &before = document.committed.scene;
	if (restores_view ? document.scene != before : is_edited(document.scene, before)) {
		document.redo_steps.clear();
		document.undo_steps.push_back({before, document.committed.selected, restores_view});
	}
	if (document.undo_steps.size() > MAX_UNDO)
		document.undo_steps.pop_front();
	document.committed = {document.scene, document.selected};
}

void commit_edit(Document &document)
{
	commit(document, false);
}

static std::string describe_edit(const Scene &before, const Scene &after)
{
	Strings changes;
	const auto [old_sphere, new_sphere] = std::ranges::mismatch(before.spheres, after.spheres);
	const std::string sphere = format(" sphere %td", new_sphere - after.spheres.begin() + 1);
	if (before.spheres.size() != after.spheres.size())
		changes.push_back((before.spheres.size() < after.spheres.size() ? "adding" : "deleting") + sphere);
	else if (old_sphere != before.spheres.end())
		changes.push_back((old_sphere->position != new_sphere->position ? "moving" : "changing") + sphere);
	for (const Setting &setting : all_settings())
		if (!only_changes_view(setting) && !same_value(before.settings, after.settings, setting))
			changes.push_back(setting.name + " " + display_value(before.settings, setting) + " to " +
			                  display_value(after.settings, setting));
	if (before.keyframes != after.keyframes)
		changes.emplace_back("a change to the keyframes");
	if (changes.empty())
		return "a change of view";
	return changes[0] + (changes.size() > 1 ? format(", and %zu more", changes.size() - 1) : "");
}

std::string undo(Document &document, bool is_redo)
{
	std::deque<Snapshot> &from = is_redo ? document.redo_steps : document.undo_steps;
	std::deque<Snapshot> &to = is_redo ? document.undo_steps : document.redo_steps;
	if (from.empty())
		return is_redo ? "nothing to redo" : "nothing to undo";
	const Snapshot step = from.back();
	from.pop_back();
	to.push_back({document.scene, document.selected, step.restores_view});
	document.scene = step.restores_view ? step.scene : with_view(step.scene, document.scene.settings);
	document.selected = step.selected;
	document.committed = {document.scene, document.selected};
	const Scene &replaced = to.back().scene;
	return is_redo ? "redid " + describe_edit(replaced, step.scene) : "undid " + describe_edit(step.scene, replaced);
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
	Document document = {.source = loaded.file.path.empty() ? Path(loaded.demo_name) : absolute_path(loaded.file.path),
	                     .demo = loaded.demo_name,
	                     .file_values = values_in_file(loaded.file)};
	adopt_scene(document, loaded.scene, loaded);
	document.committed = {document.scene};
	if (std::error_code failed; fs::is_regular_file(loaded.file.path, failed))
		document.file = loaded.file;
	return document;
}

// Loads new text for the document's file as one undo step. A flag, or a view that the user has steered, gives way
// only to a line with a new value. A line that goes missing and comes back, as when a text editor is caught halfway
// through writing the file, therefore changes neither.
static Error load_changed_file(Document &document, const SceneFile &file)
{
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
		const bool is_users_choice = setting.group == Group::DISPLAY || !same_value(now, document.initial, setting);
		if (only_changes_view(setting) && is_users_choice && !changed.contains(&setting))
			copy_setting(scene.settings, now, setting);
	}
	commit_edit(document);
	adopt_scene(document, scene, loaded);
	commit(document, true);
	document.file = file;
	document.file_values = values;
	return {};
}

// True if the text stops in the middle of one of the old text's lines.
static bool is_half_written(const std::string &text, const std::string &old)
{
	if (text.ends_with('\n') || !old.ends_with('\n'))
		return false;
	const std::string last_line = "\n" + text.substr(text.rfind('\n') + 1), lines = "\n" + replace_all(old, "\r", "");
	return lines.find(last_line) != std::string::npos && lines.find(last_line + "\n") == std::string::npos;
}

// A file that is missing or empty is being replaced by a text editor, and counts as unchanged. One that looks half
// written may yet be a real edit, so it is neither loaded nor overwritten unless the user says so.
bool reload_file(Ui &ui, bool discard_edits)
{
	Document &document = ui.document;
	SceneFile file = {document.file.path};
	if (file_stamp(file.path) == FileStamp{} || read_file(file.path, MAX_TEXT_BYTES, file.text) || file.text.empty() ||
	    file.text == document.file.text)
		return true;
	if (is_half_written(file.text, document.file.text) && !discard_edits)
		return false;
	if (has_unsaved_edits(document) && !discard_edits) {
		open_dialog(ui, Dialog::FILE_CONFLICT);
		return false;
	}
	if (report_error(ui, load_changed_file(document, file)))
		return false;
	notify(ui, "reloaded " + file.path.string());
	return true;
}

// Saving

// The scene without what does not belong in its file: flags that suit only this machine, an overlay that would be
// drawn into pictures, and the camera values that playback has put there.
static Scene scene_to_save(const Document &document)
{
	const Settings in_file = file_settings(document.demo, document.file);
	Scene scene = without_playback(document.scene, in_file);
	Settings &settings = scene.settings;
	for (const char *name : {"backend", "window", "fullscreen", "vsync", "frame-cap", "ui-scale"}) {
		const Setting &setting = *find_setting(name);
		if (same_value(settings, document.initial, setting) && same_value(settings, document.saved.settings, setting))
			copy_setting(settings, in_file, setting);
	}
	if (settings.overlay == OVERLAY_ON || settings.overlay == OVERLAY_PRESENTER)
		settings.overlay = in_file.overlay;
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
	if (std::error_code failed; error && is_unnamed)
		fs::remove(path, failed);
	if (!report_written(ui, error, "saved", path))
		return false;
	document.source = absolute_path(path);
	ui.unsaved_documents.erase(document.source); // the user has agreed to replace that scene
	document.file = {path, text};
	document.file_values = values_in_file(document.file);
	document.saved = document.scene;
	// Drop the flags that would undo an edit at the next reload.
	std::erase_if(document.flags.assignments, [&](const Assignment &flag) {
		return is_preset(*flag.setting) || !same_value(document.scene.settings, document.initial, *flag.setting);
	});
	return true;
}

// Switching scenes

std::string scene_name(const Document &document)
{
	if (document.source.is_absolute())
		return document.source.filename().string();
	return document.demo.empty() ? "the default scene" : "demo " + document.demo;
}

Error load_source(const Ui &ui, const Path &source, LoadedScene &loaded)
{
	if (std::error_code failed; source.is_absolute())
		return open_scene("", source.lexically_proximate(fs::current_path(failed)), ui.flags, loaded);
	return open_scene(source.string(), "", ui.flags, loaded);
}

// A scene that is left with unsaved edits is kept, and comes back with its undo history. The display settings
// carry over, whatever the next scene was saved with, so that a talk's screen stays as it was set up.
Error switch_scene(Ui &ui, const Path &source)
{
	Document &document = ui.document;
	if (source == document.source && has_unsaved_edits(document))
		return {};
	LoadedScene loaded;
	const auto kept = ui.unsaved_documents.extract(source);
	if (Error error = kept ? Error{} : load_source(ui, source, loaded))
		return error;
	Document next = kept ? kept.mapped() : open_document(loaded);
	for (const Setting &setting : all_settings())
		if (setting.group == Group::DISPLAY && setting.name != "workspace" && setting.name != "fly")
			for (Settings *settings : {&next.scene.settings, &next.initial, &next.saved.settings})
				copy_setting(*settings, document.scene.settings, setting);
	commit_edit(document);
	if (has_unsaved_edits(document))
		ui.unsaved_documents[document.source] = document;
	if (document.source.is_absolute())
		ui.last_slide = document.source;
	document = next;
	ui.controller = {};
	ui.dialog = Dialog::NONE;
	ui.drag = {};
	ui.probe.reset();
	const bool caption_says_it = !shows_menu(ui) && !next.scene.settings.caption.empty();
	notify(ui, caption_says_it ? "" : scene_name(next) + (kept ? ", with unsaved edits" : ""));
	return {};
}

// The demos form a ring with the default scene, whose name is empty.
std::vector<Path> demos_ahead(const Ui &ui, int direction)
{
	Strings names = demo_names();
	const int here = static_cast<int>(std::ranges::find(names, ui.document.source.string()) - names.begin());
	names.emplace_back();
	std::vector<Path> ahead;
	for (int steps = 1; steps < std::ssize(names); steps++)
		ahead.emplace_back(names[wrap_index(here + steps * direction, static_cast<int>(names.size()))]);
	return ahead;
}

// A key for natural sort order, in which 2 comes before 10: every run of digits is padded with zeros.
static std::string natural_sort_key(const Path &path)
{
	constexpr size_t PADDED_DIGITS = 20;
	std::string key, digits;
	for (char c : lowercase(path.stem().string()) + '\1') { // the terminator ends the last run, and sorts first
		if (c >= '0' && c <= '9') {
			digits += c;
			continue;
		}
		key.append(digits.empty() ? 0 : PADDED_DIGITS - std::min(digits.size(), PADDED_DIGITS), '0');
		key += digits + c;
		digits.clear();
	}
	return key + path.filename().string();
}

// The slides are the scene files of one folder. From a demo they resume at the last one that was open, if any was.
std::vector<Path> slides_ahead(const Ui &ui, int direction)
{
	const bool in_demo = !ui.document.source.is_absolute();
	const Path slide = in_demo ? ui.last_slide : ui.document.source;
	if (slide.empty())
		return demos_ahead(ui, direction);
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
	if (direction < 0)
		std::ranges::reverse(slides);
	return {std::ranges::find(slides, slide) + (in_demo ? 0 : 1), slides.end()};
}

void step_scene(Ui &ui, const std::vector<Path> &sources)
{
	for (const Path &source : sources)
		if (!report_error(ui, switch_scene(ui, source)))
			return;
	notify(ui, "there are no more scenes that way");
}

// Asks about each scene with unsaved edits in turn.
void request_quit(Ui &ui)
{
	if (!has_unsaved_edits(ui.document) && !ui.unsaved_documents.empty())
		report_error(ui, switch_scene(ui, Path(ui.unsaved_documents.rbegin()->first)));
	ui.quit = !has_unsaved_edits(ui.document);
	open_dialog(ui, ui.quit ? Dialog::NONE : Dialog::QUIT);
}
