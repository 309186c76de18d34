#include "editor.h"

#include "shaders/world.h"

#include <algorithm>
#include <cmath>

constexpr const char *NEW_MATERIALS[] = {"chalk", "red-paint", "blue-paint", "sandstone", "jade", "gold"};

Sphere *selected_sphere(Scene &scene, const Editor &editor)
{
	return editor.selected >= 0 ? &scene.spheres[editor.selected] : nullptr;
}

vec3s center_of(const Sphere &sphere)
{
	return make_vec3(sphere.position[0], sphere.position[1], sphere.position[2]);
}

static Error append(Scene &scene, Editor &editor, const Sphere &sphere)
{
	if (sphere_count(scene) == MAX_SPHERES)
		return {format("too many spheres: the limit is %d", MAX_SPHERES)};
	editor.selected = sphere_count(scene);
	scene.spheres.push_back(sphere);
	return {};
}

static bool is_taken(const Scene &scene, const Sphere &place)
{
	return std::ranges::count(scene.spheres, place.position, &Sphere::position) > 0;
}

// The first free place on a widening spiral above the disk.
Error add_sphere(Scene &scene, Editor &editor)
{
	Sphere sphere = {.radius = NEW_SPHERE_RADIUS};
	for (int place = 0; place == 0 || is_taken(scene, sphere); place++) {
		auto [sine, cosine] = sin_cos(90 + 137.5 * place);
		double out = NEW_SPHERE_RADIUS * std::sqrt(36 + 3 * place);
		sphere.position = {std::round(out * cosine) + 0.0, std::round(out * sine) + 0.0,
		                   2 * NEW_SPHERE_RADIUS}; // never -0
	}
	if (find_material(editor.library, NEW_MATERIALS[scene.spheres.size() % std::size(NEW_MATERIALS)], sphere.material))
		sphere.material = editor.library[0];
	return append(scene, editor, sphere);
}

Error duplicate_sphere(Scene &scene, Editor &editor)
{
	Sphere copy = scene.spheres[editor.selected];
	move_sphere(copy, editor.axis, copy.position[editor.axis] + 2.5 * copy.radius,
	            scene.settings.snap && copy.radius > 0.5);
	return append(scene, editor, copy);
}

void delete_sphere(Scene &scene, Editor &editor)
{
	scene.spheres.erase(scene.spheres.begin() + editor.selected);
	editor.selected = std::min(editor.selected, sphere_count(scene) - 1);
}

void select_next(const Scene &scene, Editor &editor, int direction)
{
	if (!scene.spheres.empty())
		editor.selected =
		    wrap(editor.selected < 0 ? std::min(direction, 0) : editor.selected + direction, sphere_count(scene));
}

void next_material(Sphere &sphere, const Library &library, int steps)
{
	auto now = std::ranges::find(library, sphere.material.name, &Material::name);
	int index = now == library.end() ? 0 : static_cast<int>(now - library.begin()) + steps;
	sphere.material = library[wrap(index, static_cast<int>(library.size()))];
}

void move_sphere(Sphere &sphere, int axis, double to, bool snap)
{
	to = snap ? std::round(to * GRID_CELLS_PER_RS) / GRID_CELLS_PER_RS : rounded_sum(to, 0);
	sphere.position[axis] = std::clamp(to, -MAX_COORDINATE, MAX_COORDINATE) + 0.0;
}

void nudge_sphere(Sphere &sphere, int axis, double cells, bool snap)
{
	constexpr double FREE_STEP = 0.1;
	snap = snap && std::abs(cells) >= 1;
	move_sphere(sphere, axis, sphere.position[axis] + cells * (snap ? 1.0 / GRID_CELLS_PER_RS : FREE_STEP), snap);
}

Error adopt_library(Scene &scene, Editor &editor)
{
	Library library;
	std::vector<Sphere> spheres = scene.spheres;
	if (Error error = load_library(scene.settings.materials, library))
		return error;
	for (Sphere &sphere : spheres)
		if (!sphere.material.name.empty())
			if (Error error = find_material(library, sphere.material.name, sphere.material))
				return error;
	editor.library = library;
	scene.spheres = spheres;
	return {};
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

void record_edit(Editor &editor, const Revision &before, const Scene &after)
{
	if (same_content(before.scene, after))
		return;
	editor.future.clear();
	editor.past.push_back(before);
	if (editor.past.size() > MAX_UNDO)
		editor.past.pop_front();
}

static bool travel(Scene &scene, Editor &editor, std::deque<Revision> &from, std::deque<Revision> &to)
{
	if (from.empty())
		return false;
	to.push_back({scene, editor.selected});
	scene = from.back().scene;
	editor.selected = from.back().selected;
	from.pop_back();
	copy_viewpoint(scene.settings, to.back().scene.settings);
	return true;
}

bool undo(Scene &scene, Editor &editor)
{
	return travel(scene, editor, editor.past, editor.future);
}

bool redo(Scene &scene, Editor &editor)
{
	return travel(scene, editor, editor.future, editor.past);
}
