// The edits that keys, the menu and the mouse make to a document: settings, spheres and keyframes.
#include "ui_internal.h"

constexpr const char *NEW_SPHERE_MATERIALS[] = {"chalk", "red-paint", "blue-paint", "sandstone", "jade", "gold"};
constexpr double NEXT_KEYFRAME_SECONDS = 2; // from the last keyframe to one that is added while the clock is on it

// Settings

std::string display_value(const Settings &settings, const Setting &setting)
{
	if (setting.number && !is_automatic(settings, setting))
		return format("%.6g", settings.*setting.number);
	return setting.path ? Path(settings.*setting.path).filename().string() : setting_text(settings, setting);
}

// A setting that is automatic steps from the value that it has in effect.
static void resolve_automatic(Settings &settings, const Setting &setting, double steps)
{
	if (setting.number == &Settings::glow)
		settings.glow = glow_in_use(settings, true);
	if (setting.number == &Settings::outer)
		settings.outer = disk_outer_edge(settings);
	if (setting.number == &Settings::field)
		settings.field = telescope_field(settings);
	if (setting.number == &Settings::accretion && settings.accretion == 0 && steps > 0)
		settings.accretion = accretion_for(settings, settings.temperature);
}

void step_setting(Document &document, const Setting &setting, double steps)
{
	Settings &settings = document.scene.settings;
	resolve_automatic(settings, setting, steps);
	adjust_setting(settings, setting, steps);
	for (size_t skipped = 0; setting.path && skipped < document.unreadable_files.size(); skipped++)
		if (document.unreadable_files.contains(settings.*setting.path))
			adjust_setting(settings, setting, steps);
	if (setting.integer == &Settings::preset)
		apply_preset(settings);
}

Error type_setting(Document &document, const Setting &setting, const std::string &text)
{
	Settings settings = document.scene.settings;
	Error error = assign(settings, setting, trim(text));
	if (const CameraFault fault = camera_fault(settings); !error && fault.error && setting.name == fault.setting)
		error = fault.error;
	if (error)
		return with_context(setting.name, error);
	document.scene.settings = settings;
	if (setting.path)
		document.unreadable_files.erase(settings.*setting.path); // try it again
	return {};
}

// Spheres

Sphere *selected_sphere(Document &document)
{
	return document.selected >= 0 ? &document.scene.spheres[document.selected] : nullptr;
}

vec3s sphere_center(const Sphere &sphere)
{
	return make_vec3(sphere.position[0], sphere.position[1], sphere.position[2]);
}

static Error append_sphere(Document &document, Sphere sphere)
{
	if (sphere_count(document.scene) == MAX_SPHERES)
		return {format("too many spheres: the limit is %d", MAX_SPHERES)};
	sphere.id = ++document.last_sphere_id;
	document.selected = sphere_count(document.scene);
	document.scene.spheres.push_back(sphere);
	return {};
}

// Puts it at the first free point of a golden-angle spiral above the disk.
Error add_sphere(Document &document, bool is_star)
{
	const std::vector<Sphere> &spheres = document.scene.spheres;
	Sphere sphere = {.radius = NEW_SPHERE_RADIUS, .kelvin = is_star ? NEW_STAR_KELVIN : 0};
	for (int turn = 0; turn == 0 || std::ranges::count(spheres, sphere.position, &Sphere::position) > 0; turn++) {
		const auto [sine, cosine] = sin_cos(90 + 137.5 * turn);
		const double radius = NEW_SPHERE_RADIUS * std::sqrt(36 + 3 * turn);
		move_sphere(sphere, 0, std::round(radius * cosine), false);
		move_sphere(sphere, 1, std::round(radius * sine), false);
		move_sphere(sphere, 2, 2 * NEW_SPHERE_RADIUS, false);
	}
	const char *material = NEW_SPHERE_MATERIALS[spheres.size() % std::size(NEW_SPHERE_MATERIALS)];
	if (!is_star && find_material(document.library, material, sphere.material))
		sphere.material = document.library[0]; // the user's own table may lack that name
	return append_sphere(document, sphere);
}

Error duplicate_sphere(Document &document, int axis)
{
	Sphere copy = document.scene.spheres[document.selected];
	move_sphere(copy, axis, copy.position[axis] + 2.5 * copy.radius, document.scene.settings.snap && copy.radius > 0.5);
	return append_sphere(document, copy);
}

void delete_sphere(Document &document)
{
	document.scene.spheres.erase(document.scene.spheres.begin() + document.selected);
	document.selected = std::min(document.selected, sphere_count(document.scene) - 1);
}

void select_next_sphere(Document &document, int direction)
{
	const int next = document.selected < 0 ? std::min(direction, 0) : document.selected + direction;
	if (!document.scene.spheres.empty())
		document.selected = wrap_index(next, sphere_count(document.scene));
}

// Also turns a star back into an ordinary sphere.
void step_material(Sphere &sphere, const MaterialLibrary &library, int steps)
{
	const auto found = std::ranges::find(library, sphere.material.name, &Material::name);
	const int index = found == library.end() ? 0 : static_cast<int>(found - library.begin()) + steps;
	sphere.kelvin = 0;
	sphere.material = library[wrap_index(index, static_cast<int>(library.size()))];
}

void move_sphere(Sphere &sphere, int axis, double coordinate, bool snap)
{
	coordinate = snap ? std::round(coordinate * GRID_CELLS_PER_RS) / GRID_CELLS_PER_RS : rounded_sum(coordinate, 0);
	sphere.position[axis] = std::clamp(coordinate, -MAX_COORDINATE, MAX_COORDINATE) + 0.0; // adding 0 turns -0 into 0
}

void nudge_sphere(Sphere &sphere, int axis, double steps, bool snap)
{
	constexpr double FREE_STEP = 0.1; // r_s
	snap = snap && std::abs(steps) >= 1;
	move_sphere(sphere, axis, sphere.position[axis] + steps * (snap ? 1.0 / GRID_CELLS_PER_RS : FREE_STEP), snap);
}

// Moves the sphere onto the camera's line of sight behind the hole, at the same distance if that is far enough out.
// Two defaults would hide the ring, and give way: the night sky leaves the sphere unlit, and `disk auto` covers it.
std::string make_einstein_ring(Sphere &sphere, Settings &settings)
{
	constexpr double CLEARANCE = 3; // r_s from the hole's centre to the sphere's surface
	const Camera camera = moving_camera(settings);
	const double was = std::hypot(sphere.position[0], sphere.position[1], sphere.position[2]);
	const double distance = std::min(std::max(was, CLEARANCE + sphere.radius), MAX_COORDINATE);
	const SineCosine theta = sin_cos(camera.inclination), phi = sin_cos(camera.azimuth);
	move_sphere(sphere, 0, -distance * theta.sine * phi.cosine, false);
	move_sphere(sphere, 1, -distance * theta.sine * phi.sine, false);
	move_sphere(sphere, 2, -distance * theta.cosine, false);

	std::string done = "moved the sphere behind the hole";
	if (sphere.kelvin == 0 && settings.env == STAR_SKY) {
		sphere.kelvin = NEW_STAR_KELVIN;
		done += ", made it a star";
	}
	if (settings.disk == DISK_AUTO && has_disk(settings)) {
		settings.disk = DISK_OFF;
		done += ", turned the disk off";
	}
	return done;
}

// Keyframes
//
// Playback writes the keyframed camera into the document's settings, so that the user can steer away from it and add
// the new view. All other settings keep the values that lie under their keyframes.

static void copy_camera_settings(Settings &to, const Settings &from)
{
	for (const Setting &setting : all_settings())
		if (setting.group == Group::CAMERA)
			copy_setting(to, from, setting);
}

void restore_keyed_camera(Scene &scene, const Settings &from)
{
	Settings settings = scene.settings;
	for (const Setting &setting : all_settings())
		if (setting.group == Group::CAMERA && is_keyed(scene, setting))
			copy_setting(settings, from, setting);
	if (!camera_fault(settings).error)
		scene.settings = settings;
}

Scene film_scene(const Document &document)
{
	Scene scene = document.scene;
	restore_keyed_camera(scene, document.initial);
	return scene;
}

void follow_keyframes(Document &document)
{
	Scene &scene = document.scene;
	if (scene.keyframes.empty())
		return;
	restore_keyed_camera(scene, document.initial);
	copy_camera_settings(scene.settings, keyed_settings(scene));
	keep_cameras_outside(scene.settings);
}

Scene current_scene(const Document &document)
{
	Scene scene = document.scene;
	scene.settings = keyed_settings(scene);
	copy_camera_settings(scene.settings, document.scene.settings);
	return scene;
}

static bool is_on_keyframe(const Scene &scene)
{
	return std::ranges::binary_search(scene.keyframes, scene.settings.time, {}, &Keyframe::time);
}

// Steering wraps angles to ±180. Each is unwrapped to within half a turn of the film's, so the film goes the short way.
static void unwrap_angles(Scene &scene)
{
	const Settings keyed = keyed_settings(scene);
	for (double Settings::*angle : {&Settings::azimuth, &Settings::yaw, &Settings::pitch, &Settings::roll}) {
		double &now = scene.settings.*angle;
		if (std::abs(now) <= 180 && std::abs(now - keyed.*angle) > 180)
			now = rounded_sum(keyed.*angle, std::remainder(now - keyed.*angle, 360));
	}
}

// Keys every number of the camera. Its switches and choices are keyed only once they have changed.
void add_keyframe(Ui &ui)
{
	Scene &scene = ui.document.scene;
	double &time = scene.settings.time;
	settle_camera(ui.controller, scene.settings, active_camera(scene.settings));
	if (!scene.keyframes.empty() && time == scene.keyframes.back().time)
		time = std::min(time + NEXT_KEYFRAME_SECONDS, find_setting("time")->most);
	unwrap_angles(scene);
	std::vector<Keyframe> keys;
	for (const Setting &setting : all_settings()) {
		const std::string value = setting_text(scene.settings, setting);
		if (setting.group == Group::CAMERA &&
		    (setting.number || is_keyed(scene, setting) || value != setting_text(ui.document.initial, setting))) {
			scene.set_by_flags.erase(&setting);
			keys.push_back({time, &setting, value});
		}
	}
	set_keyframes(scene.keyframes, keys);
	notify(ui, format("keyframe at %g s", time));
}

void delete_keyframe(Ui &ui)
{
	Scene &scene = ui.document.scene;
	const double time = scene.settings.time;
	notify(ui, format(is_on_keyframe(scene) ? "deleted the keyframe at %g s" : "there is no keyframe at %g s", time));
	delete_keyframes_at(scene.keyframes, time);
}

void seek_keyframe(Ui &ui, int direction)
{
	Scene &scene = ui.document.scene;
	double &time = scene.settings.time;
	const auto here = std::ranges::equal_range(scene.keyframes, time, {}, &Keyframe::time);
	if (direction > 0 && here.end() != scene.keyframes.end())
		time = here.end()->time;
	if (direction < 0 && here.begin() != scene.keyframes.begin())
		time = (here.begin() - 1)->time;
	ui.playing = false;
	ui.controller = {};
	follow_keyframes(ui.document);
	notify(ui, is_on_keyframe(scene) ? format("keyframe at %g s", time) : "there is no keyframe that way");
}
