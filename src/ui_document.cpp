// The document, and the history that undo walks.
#include "ui_parts.h"

Document open_document(const Scene &scene, const Library &library, const Path &file)
{
	std::error_code failed;
	return {.scene = scene,
	        .committed = {scene},
	        .saved = scene,
	        .initial = scene.settings,
	        .file = std::filesystem::is_regular_file(file, failed) ? file : "",
	        .library = library};
}

static void copy_viewpoint(Settings &to, const Settings &from)
{
	for (const Setting &setting : all_settings())
		if (setting.group == Group::CAMERA || setting.group == Group::EDITOR_CAMERA || setting.group == Group::DISPLAY)
			copy_setting(to, from, setting);
	to.time = from.time;
	to.show = from.show;
	to.plot = from.plot;
}

bool same_content(const Scene &one, const Scene &other)
{
	Settings settings = one.settings;
	copy_viewpoint(settings, other.settings);
	return settings == other.settings && one.spheres == other.spheres;
}

void commit(Document &document)
{
	Revision before = std::exchange(document.committed, {document.scene, document.selected});
	if (same_content(before.scene, document.scene))
		return;
	document.future.clear();
	document.past.push_back(before);
	if (document.past.size() > MAX_UNDO)
		document.past.pop_front();
}

static bool travel(Document &document, std::deque<Revision> &from, std::deque<Revision> &to)
{
	if (from.empty())
		return false;
	to.push_back({document.scene, document.selected});
	document.committed = from.back();
	from.pop_back();
	copy_viewpoint(document.committed.scene.settings, document.scene.settings);
	document.scene = document.committed.scene;
	document.selected = document.committed.selected;
	return true;
}

bool undo(Document &document)
{
	return travel(document, document.past, document.future);
}

bool redo(Document &document)
{
	return travel(document, document.future, document.past);
}
