// The history that undo walks.
#include "ui_parts.h"

void copy_camera(Settings &to, const Settings &from)
{
	for (const Setting &setting : all_settings())
		if (setting.group == Group::CAMERA)
			copy_setting(to, from, setting);
}

void copy_viewpoint(Settings &to, const Settings &from)
{
	for (const Setting &setting : all_settings())
		if (setting.group == Group::CAMERA || setting.group == Group::EDITOR_CAMERA || setting.group == Group::DISPLAY)
			copy_setting(to, from, setting);
	to.time = from.time;
	to.show = from.show;
	to.plot = from.plot;
	to.chart = from.chart;
}

bool same_content(const Scene &one, const Scene &other)
{
	Settings settings = one.settings;
	copy_viewpoint(settings, other.settings);
	return settings == other.settings && one.spheres == other.spheres && one.keyframes == other.keyframes;
}

void commit(Document &document, bool with_viewpoint)
{
	Revision before = std::exchange(document.committed, {document.scene, document.selected});
	if (with_viewpoint ? before.scene == document.scene : same_content(before.scene, document.scene))
		return;
	before.has_viewpoint = with_viewpoint;
	document.future.clear();
	document.past.push_back(before);
	if (document.past.size() > MAX_UNDO)
		document.past.pop_front();
}

static bool travel(Document &document, std::deque<Revision> &from, std::deque<Revision> &to)
{
	if (from.empty())
		return false;
	to.push_back({document.scene, document.selected, from.back().has_viewpoint});
	document.committed = from.back();
	from.pop_back();
	if (!document.committed.has_viewpoint)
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
