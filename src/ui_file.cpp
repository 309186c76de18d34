// The document's file: saving it, and following what a text editor does to it.
#include "ui_parts.h"

static void number_spheres(Document &document, std::vector<Sphere> &spheres)
{
	for (Sphere &sphere : spheres)
		sphere.id = ++document.last_id;
}

Document open_document(const LoadedScene &opened)
{
	Document document = {.scene = opened.scene,
	                     .initial = opened.scene.settings,
	                     .library = opened.library,
	                     .library_stamp = file_stamp(opened.scene.settings.materials)};
	number_spheres(document, document.scene.spheres);
	follow_keyframes(document);
	document.committed = {document.saved = document.scene};
	if (std::error_code failed; std::filesystem::is_regular_file(opened.file.path, failed))
		document.file = opened.file;
	document.under_file = opened.demo;
	document.flags = opened.flags;
	document.origin = opened.file.path.empty() ? Origin{{}, opened.demo_name} : Origin{absolute_path(opened.file.path)};
	return document;
}

// What the file gives, with no flags.
static Error read_text(const Document &document, const std::string &text, Settings &settings, SceneLayer &layer)
{
	layer = {.folder = document.file.path.parent_path()};
	Error error = parse_layer(text, document.file.path.string(), layer);
	return error ? error : build_settings(std::array{document.under_file, layer}, settings);
}

// Only what the file has changed is taken from it, so the flags and the camera's moves stand otherwise.
static Error reload(Document &document, const std::string &text)
{
	Settings was, is;
	SceneLayer old, file;
	Error error = read_text(document, document.file.text, was, old);
	if (error || (error = read_text(document, text, is, file)))
		return error;
	Scene scene = document.saved;
	copy_viewpoint(scene.settings, document.scene.settings);
	for (const Setting &setting : all_settings())
		if (setting_text(was, setting) != setting_text(is, setting))
			copy_setting(scene.settings, is, setting);

	scene.keyframes = (file.keyframes.empty() ? document.under_file : file).keyframes;
	MaterialLibrary library = document.library;
	const SceneLayer &with_spheres = file.spheres.empty() ? document.under_file : file;
	scene.spheres = with_spheres.spheres;
	if ((camera_fault(is).error && (error = check_cameras({&file, 1}, scene.settings))) ||
	    (scene.settings.materials != document.scene.settings.materials &&
	     (error = load_library(scene.settings.materials, library))) ||
	    (error = look_up_materials(library, scene.spheres, with_spheres.sphere_origins)))
		return error;
	number_spheres(document, scene.spheres);
	commit(document);
	document.scene = document.saved = scene;
	document.selected = std::min(document.selected, sphere_count(scene) - 1);
	document.library = library;
	document.file.text = text;
	follow_keyframes(document);
	commit(document, true);
	return {};
}

// Empty if it is as it was, or has gone: an editor may be about to put a new one in its place.
static std::optional<std::string> changed_text(const Document &document)
{
	std::string text;
	if (file_stamp(document.file.path) == FileStamp{} || read_file(document.file.path, MAX_TEXT_BYTES, text) ||
	    text == document.file.text)
		return {};
	return text;
}

void load_changes(Interface &ui, Document &document)
{
	if (std::optional<std::string> text = changed_text(document); text && !report_error(ui, reload(document, *text)))
		note(ui, "reloaded " + document.file.path.string());
}

static void ask_which_stays(Interface &ui, const Document &document)
{
	ui.question = Question::WHICH_SCENE;
	warn(document.file.path.string() + " has changes that saving would lose: l loads them, o overwrites them");
}

void follow_file(Interface &ui, Document &document)
{
	if (!has_unsaved_edits(document))
		load_changes(ui, document);
	else if (changed_text(document))
		ask_which_stays(ui, document);
}

// A flag that suits this machine or this screen is not part of the scene, nor is where keyframes put the camera.
static void drop_one_off_flags(Scene &scene, const Document &document)
{
	Settings &settings = scene.settings, given;
	SceneLayer file;
	check(read_text(document, document.file.text, given, file));
	for (const char *name : {"backend", "window", "fullscreen", "vsync", "frame-cap", "ui-scale"})
		if (const Setting &setting = *find_setting(name);
		    setting_text(settings, setting) == setting_text(document.initial, setting) &&
		    setting_text(settings, setting) == setting_text(document.saved.settings, setting))
			copy_setting(settings, given, setting);
	if (settings.overlay == OVERLAY_ON || settings.overlay == OVERLAY_PRESENTER) // which would be burnt into files
		settings.overlay = given.overlay;
	restore_keyed_camera(scene, given);
}

void overwrite_file(Interface &ui, Document &document)
{
	Path path = document.file.path;
	Error error = path.empty() ? create_unique_file("", "isco-", "scene", path) : Error{};
	Scene scene = document.scene;
	drop_one_off_flags(scene, document);
	std::string text =
	    revised_scene_text(document.file.text, document.saved.spheres, scene, absolute_path(path).parent_path());
	if (report_written(ui, error ? error : write_file(path, text), "saved", path)) {
		document.file = {path, text};
		document.saved = document.scene;
	} else if (std::error_code failed; document.file.path.empty()) {
		std::filesystem::remove(path, failed);
	}
}

void save(Interface &ui, Document &document)
{
	if (!has_unsaved_edits(document))
		load_changes(ui, document);
	if (changed_text(document))
		ask_which_stays(ui, document);
	else
		overwrite_file(ui, document);
}

std::vector<Unsaved> unsaved_scenes(const Interface &ui, const Document &document)
{
	std::vector<Unsaved> scenes;
	for (const Document &aside : ui.set_aside)
		scenes.push_back({scene_name(aside), aside.scene});
	if (has_unsaved_edits(document))
		scenes.push_back({scene_name(document), document.scene});
	return scenes;
}

void rescue(const Unsaved &unsaved)
{
	Path path;
	Error error = create_unique_file("", "isco-rescued-", "scene", path);
	error = error ? error : write_file(path, scene_text(unsaved.scene));
	warn(error ? error.why : "the unsaved edits to " + unsaved.name + " are in " + path.string());
}
