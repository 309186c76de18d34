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
	to.paths = from.paths;
	to.inset = from.inset;
}

bool same_content(const Scene &one, const Scene &other)
{
	Settings settings = one.settings;
	copy_viewpoint(settings, other.settings);
	return settings == other.settings && one.spheres == other.spheres && one.keyframes == other.keyframes;
}

bool has_unsaved_edits(const Document &document)
{
	return !same_content(document.scene, document.saved);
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

static std::string sphere_change(const std::vector<Sphere> &before, const std::vector<Sphere> &after)
{
	auto [old, now] = std::ranges::mismatch(before, after);
	const std::string which = format(" sphere %td", now - after.begin() + 1);
	if (before.size() != after.size())
		return (before.size() < after.size() ? "adding" : "deleting") + which;
	return (old->position != now->position ? "moving"
	        : old->radius != now->radius   ? "resizing"
	                                       : "the material of") +
	       which;
}

static std::string change_between(const Scene &before, const Scene &after)
{
	Settings was = before.settings;
	copy_viewpoint(was, after.settings);
	Strings changes;
	for (const Setting &setting : all_settings())
		if (std::string old = display_text(was, setting), now = display_text(after.settings, setting);
		    setting_text(was, setting) != setting_text(after.settings, setting))
			changes.push_back(setting.name + (setting.text ? "" : format(" %s to %s", old.c_str(), now.c_str())));
	if (before.spheres != after.spheres)
		changes.push_back(sphere_change(before.spheres, after.spheres));
	if (size_t had = before.keyframes.size(), has = after.keyframes.size(); before.keyframes != after.keyframes)
		changes.emplace_back(had < has   ? "adding a keyframe"
		                     : had > has ? "deleting a keyframe"
		                                 : "changing a keyframe");
	return changes.empty() ? "a change of view"
	                       : changes[0] + (changes.size() > 1 ? format(", and %zu more", changes.size() - 1) : "");
}

std::string undo(Document &document)
{
	const Scene after = document.scene;
	return travel(document, document.past, document.future) ? "undid " + change_between(document.scene, after)
	                                                        : "nothing to undo";
}

std::string redo(Document &document)
{
	const Scene before = document.scene;
	return travel(document, document.future, document.past) ? "redid " + change_between(before, document.scene)
	                                                        : "nothing to redo";
}
