// Editing a scene's spheres.
#include "ui_parts.h"

constexpr const char *NEW_MATERIALS[] = {"chalk", "red-paint", "blue-paint", "sandstone", "jade", "gold"};

Sphere *selected_sphere(Document &document)
{
	return document.selected >= 0 ? &document.scene.spheres[document.selected] : nullptr;
}

vec3s center_of(const Sphere &sphere)
{
	return make_vec3(sphere.position[0], sphere.position[1], sphere.position[2]);
}

static Error append(Document &document, const Sphere &sphere)
{
	if (sphere_count(document.scene) == MAX_SPHERES)
		return {format("too many spheres: the limit is %d", MAX_SPHERES)};
	document.selected = sphere_count(document.scene);
	document.scene.spheres.emplace_back(sphere).id = ++document.last_id;
	return {};
}

static bool is_taken(const Scene &scene, const Sphere &place)
{
	return std::ranges::count(scene.spheres, place.position, &Sphere::position) > 0;
}

// The first free place on a widening spiral above the disk.
Error add_sphere(Document &document)
{
	Sphere sphere = {.radius = NEW_SPHERE_RADIUS};
	for (int place = 0; place == 0 || is_taken(document.scene, sphere); place++) {
		auto [sine, cosine] = sin_cos(90 + 137.5 * place);
		double out = NEW_SPHERE_RADIUS * std::sqrt(36 + 3 * place);
		sphere.position = {std::round(out * cosine) + 0.0, std::round(out * sine) + 0.0,
		                   2 * NEW_SPHERE_RADIUS}; // never -0
	}
	if (find_material(document.library, NEW_MATERIALS[document.scene.spheres.size() % std::size(NEW_MATERIALS)],
	                  sphere.material))
		sphere.material = document.library[0];
	return append(document, sphere);
}

Error duplicate_sphere(Document &document, int axis)
{
	Sphere copy = document.scene.spheres[document.selected];
	move_sphere(copy, axis, copy.position[axis] + 2.5 * copy.radius, document.scene.settings.snap && copy.radius > 0.5);
	return append(document, copy);
}

void delete_sphere(Document &document)
{
	document.scene.spheres.erase(document.scene.spheres.begin() + document.selected);
	document.selected = std::min(document.selected, sphere_count(document.scene) - 1);
}

void select_next(Document &document, int direction)
{
	if (!document.scene.spheres.empty())
		document.selected = wrap_index(document.selected < 0 ? std::min(direction, 0) : document.selected + direction,
		                               sphere_count(document.scene));
}

void next_material(Sphere &sphere, const MaterialLibrary &library, int steps)
{
	auto now = std::ranges::find(library, sphere.material.name, &Material::name);
	int index = now == library.end() ? 0 : static_cast<int>(now - library.begin()) + steps;
	sphere.kelvin = 0;
	sphere.material = library[wrap_index(index, static_cast<int>(library.size()))];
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

// As far from the hole as it was, unless that is too near for its light to form a ring.
void put_behind_hole(Sphere &sphere, const Scene &scene)
{
	constexpr double CLEARANCE = 3;
	const Camera camera = moving_camera(scene.settings);
	const auto [x, y, z] = sphere.position;
	const double distance = std::min(std::max(std::hypot(x, y, z), CLEARANCE + sphere.radius), MAX_COORDINATE);
	const SineCosine theta = sin_cos(camera.inclination), phi = sin_cos(camera.azimuth);
	for (int axis = 0; double along : {theta.sine * phi.cosine, theta.sine * phi.sine, theta.cosine})
		move_sphere(sphere, axis++, -distance * along, false);
}

Error adopt_library(Document &document)
{
	MaterialLibrary library;
	std::vector<Sphere> spheres = document.scene.spheres;
	Error error = load_library(document.scene.settings.materials, library);
	if (error || (error = look_up_materials(library, spheres)))
		return error;
	document.library = library;
	document.scene.spheres = spheres;
	return {};
}
