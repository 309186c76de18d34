// Going from scene to scene, with nothing lost on the way.
#include "ui_parts.h"

std::string scene_name(const Document &document)
{
	const Origin &origin = document.origin;
	return !origin.file.empty()  ? origin.file.filename().string()
	       : origin.demo.empty() ? "the default scene"
	                             : "demo " + origin.demo;
}

// The screen is the speaker's, whatever the next scene was saved with.
static void keep_display(Document &next, const Settings &now)
{
	for (const Setting &setting : all_settings())
		if (setting.group == Group::DISPLAY && setting.integer != &Settings::workspace && setting.on != &Settings::fly)
			for (Settings *each : {&next.scene.settings, &next.initial, &next.saved.settings})
				copy_setting(*each, now, setting);
}

Error switch_scene(Interface &ui, Document &document, const Origin &origin)
{
	if (origin == document.origin && has_unsaved_edits(document))
		return {};
	Document next;
	if (auto aside = std::ranges::find(ui.set_aside, origin, &Document::origin); aside != ui.set_aside.end()) {
		next = *aside;
		ui.set_aside.erase(aside);
	} else {
		LoadedScene opened;
		std::error_code failed;
		const Path nearby =
		    origin.file.empty() ? Path() : origin.file.lexically_proximate(std::filesystem::current_path(failed));
		if (Error error = open_scene(origin.demo, nearby, document.flags, opened))
			return error;
		next = open_document(opened);
	}
	keep_display(next, document.scene.settings);
	commit(document);
	if (has_unsaved_edits(document))
		ui.set_aside.push_back(document);
	ui.slide = !origin.file.empty() ? origin.file : !document.origin.file.empty() ? document.origin.file : ui.slide;
	document = next;
	ui.pilot = {};
	ui.question = Question::NONE;
	ui.drag.reset();
	ui.typing.reset();
	ui.crosshair.reset();
	std::erase_if(ui.notes, [](const Note &old) { return !old.is_error; });
	if (shows_menu(ui, document.scene.settings) || document.scene.settings.caption.empty())
		note(ui, scene_name(document) + (has_unsaved_edits(document) ? ", with unsaved edits" : ""));
	return {};
}

// So that 2 comes before 10.
static std::string sorting_name(const Path &path)
{
	constexpr size_t DIGITS = 20;
	std::string name, digits;
	for (char c : lowercase(path.stem().string()) + '\1') {
		if (c >= '0' && c <= '9') {
			digits += c;
			continue;
		}
		name.append(digits.empty() ? 0 : DIGITS - std::min(digits.size(), DIGITS), '0');
		name += std::exchange(digits, "") + c;
	}
	return name + path.filename().string();
}

// A scene that cannot be read is passed over, with its error.
void step_slide(Interface &ui, Document &document, int direction)
{
	const Path here = document.origin.file.empty() ? ui.slide : document.origin.file;
	if (here.empty())
		return step_demo(ui, document, direction);
	std::vector<Path> files = {here};
	std::error_code failed;
	for (const auto &entry : std::filesystem::directory_iterator(here.parent_path(), failed))
		if (const Path &path = entry.path();
		    path != here && entry.is_regular_file(failed) && !path.filename().string().starts_with('.') &&
		    (extension_of(path) == "scene" || (extension_of(path) == extension_of(here) && path.has_extension())))
			files.push_back(path);
	std::ranges::sort(files, {}, sorting_name);
	ptrdiff_t at = std::ranges::find(files, here) - files.begin() + (document.origin.file.empty() ? 0 : direction);
	for (; at >= 0 && at < std::ssize(files); at += direction)
		if (!report_error(ui, switch_scene(ui, document, {files[at]})))
			return;
	note(ui, direction > 0 ? "this is the last scene" : "this is the first scene");
}

void step_demo(Interface &ui, Document &document, int direction)
{
	Strings names = demo_names();
	names.insert(names.begin(), ""); // the default scene
	int at = std::max(find_name(names, document.origin.demo), 0);
	for (size_t tried = 0; tried < names.size(); tried++)
		if (at = wrap_index(at + direction, static_cast<int>(names.size()));
		    !report_error(ui, switch_scene(ui, document, {{}, names[at]})))
			return;
}

void quit_after_this(Interface &ui, Document &document)
{
	ui.quit = ui.set_aside.empty();
	if (ui.quit)
		return;
	document.saved = document.scene; // the answer has been given
	report_error(ui, switch_scene(ui, document, Origin(ui.set_aside.back().origin)));
	ui.question = Question::SAVE_FIRST;
}

void request_quit(Interface &ui, Document &document)
{
	ui.question = has_unsaved_edits(document) ? Question::SAVE_FIRST : Question::NONE;
	if (ui.question == Question::NONE)
		quit_after_this(ui, document);
}
