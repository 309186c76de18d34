// The edits that keys, the menu and the mouse make to a document: settings, spheres and keyframes.
#include "ui.h"

constexpr const char *NEW_SPHERE_MATERIALS[] = {"chalk", "red-paint", "blue-paint", "sandstone", "jade", "gold"};
constexpr double NUDGE_STEP = 0.1;          // r_s, without snapping
constexpr double RING_CLEARANCE = 3;        // least r_s from the hole's centre to a sphere that is put behind it
constexpr double GOLDEN_ANGLE = 137.5;      // degrees
constexpr double NEXT_KEYFRAME_SECONDS = 2; // how much later a keyframe goes if the clock is on the last one

// Settings

std::string display_value(const Settings &settings, const Setting &setting)
{
	if (setting.number && !is_automatic(settings, setting))
		return format("%.6g", settings.*setting.number);
	return setting.path ? Path(settings.*setting.path).filename().string() : setting_text(settings, setting);
}

// A setting that is automatic steps from the value that it has in effect. Files that failed to load are skipped.
void step_setting(Document &document, const Setting &setting, double steps)
{
	Settings &settings = document.scene.settings;
	if (setting.number == &Settings::glow)
		settings.glow = glow_in_use(settings, true);
	if (setting.number == &Settings::outer)
		settings.outer = disk_outer_edge(settings);
	if (setting.number == &Settings::field)
		settings.field = telescope_field(settings);
	if (setting.number == &Settings::accretion && settings.accretion == 0 && steps > 0)
		settings.accretion = accretion_for(settings, settings.temperature);
	adjust_setting(settings, setting, steps);
	for (size_t skipped = 0; setting.path && skipped < document.unreadable_files.size(); skipped++)
		if (document.unreadable_files.contains(settings.*setting.path))
			adjust_setting(settings, setting, steps);
	if (is_preset(setting))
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

// Puts the sphere at the first free point of a golden-angle spiral above the disk, which starts 6 radii out.
Error add_sphere(Document &document, bool is_star)
{
	const std::vector<Sphere> &spheres = document.scene.spheres;
	Sphere sphere = {.radius = NEW_SPHERE_RADIUS, .kelvin = is_star ? NEW_STAR_KELVIN : 0};
	for (int point = 0; point == 0 || std::ranges::count(spheres, sphere.position, &Sphere::position) > 0; point++) {
		const auto [sine, cosine] = sin_cos(90 + GOLDEN_ANGLE * point);
		const double radius = NEW_SPHERE_RADIUS * std::sqrt(36 + 3 * point);
		sphere.position = {1.0 * round_to_int(radius * cosine), 1.0 * round_to_int(radius * sine), 2 * sphere.radius};
	}
	const char *material = NEW_SPHERE_MATERIALS[spheres.size() % std::size(NEW_SPHERE_MATERIALS)];
	if (!is_star && find_material(document.library, material, sphere.material))
		sphere.material = document.library[0]; // the lookup failed: the user's own table lacks that name
	return append_sphere(document, sphere);
}

// With no selection, forward starts at the first sphere and backward at the last.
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
	snap = snap && std::abs(steps) >= 1;
	move_sphere(sphere, axis, sphere.position[axis] + steps * (snap ? 1.0 / GRID_CELLS_PER_RS : NUDGE_STEP), snap);
}

// Moves the sphere onto the camera's line of sight behind the hole, and returns what it did. Two defaults would hide
// the ring, and give way: the night sky leaves the sphere unlit, and `disk auto` covers it.
static std::string make_einstein_ring(Sphere &sphere, Settings &settings)
{
	const Camera camera = moving_camera(settings);
	const double old_distance = std::hypot(sphere.position[0], sphere.position[1], sphere.position[2]);
	const double distance = std::min(std::max(old_distance, RING_CLEARANCE + sphere.radius), MAX_COORDINATE);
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

void edit_selected_sphere(Ui &ui, Action action, int direction)
{
	Document &document = ui.document;
	Scene &scene = document.scene;
	Sphere &sphere = scene.spheres[document.selected];
	if (action == Action::MATERIAL) {
		step_material(sphere, document.library, direction);
	} else if (action == Action::NUDGE) {
		nudge_sphere(sphere, ui.axis, direction, scene.settings.snap);
	} else if (action == Action::BEHIND) {
		notify(ui, make_einstein_ring(sphere, scene.settings));
	} else if (action == Action::AXIS) {
		ui.axis = (ui.axis + 1) % 3;
		notify(ui, format("axis %c", "xyz"[ui.axis]));
	} else if (action == Action::DUPLICATE) {
		Sphere copy = sphere;
		move_sphere(copy, ui.axis, copy.position[ui.axis] + 2.5 * copy.radius,
		            scene.settings.snap && copy.radius > 0.5);
		report_error(ui, append_sphere(document, copy));
	} else if (action == Action::DELETE) {
		scene.spheres.erase(scene.spheres.begin() + document.selected);
		document.selected = std::min(document.selected, sphere_count(scene) - 1);
	}
}

// Keyframes
//
// Playback writes the keyframed camera into the document's settings, so that the user can steer away from it and add
// the new view. The other settings stay as they are in the document, and only visible_scene animates them.

static void copy_camera_settings(Settings &to, const Settings &from)
{
	for (const Setting &setting : all_settings())
		if (setting.group == Group::CAMERA)
			copy_setting(to, from, setting);
}

Scene without_playback(Scene scene, const Settings &camera)
{
	Settings settings = scene.settings;
	for (const Setting &setting : all_settings())
		if (setting.group == Group::CAMERA && is_keyed(scene, setting))
			copy_setting(settings, camera, setting);
	if (!camera_fault(settings).error)
		scene.settings = settings;
	return scene;
}

// An unreadable sky or LUT is replaced only here. The document keeps its name, so that saving does not lose it.
Scene visible_scene(const Document &document)
{
	Scene scene = document.scene;
	scene.settings = keyed_settings(scene);
	scene.keyframes = {};
	copy_camera_settings(scene.settings, document.scene.settings);
	if (document.unreadable_files.contains(scene.settings.env))
		scene.settings.env = STAR_SKY;
	if (document.unreadable_files.contains(scene.settings.lut))
		scene.settings.lut = "none";
	return scene;
}

void follow_keyframes(Document &document)
{
	Scene &scene = document.scene;
	if (scene.keyframes.empty())
		return;
	copy_camera_settings(scene.settings, keyed_settings(without_playback(scene, document.initial)));
	clamp_cameras(scene.settings);
}

static bool is_on_keyframe(const Scene &scene)
{
	return std::ranges::binary_search(scene.keyframes, scene.settings.time, {}, &Keyframe::time);
}

// Keyframes every numeric camera setting. The switches and choices get keyframes only once they have changed.
void add_keyframe(Ui &ui)
{
	Scene &scene = ui.document.scene;
	double &time = scene.settings.time;
	finish_camera_motion(ui, scene.settings, active_camera(scene.settings));
	if (!scene.keyframes.empty() && time == scene.keyframes.back().time)
		time = std::min(time + NEXT_KEYFRAME_SECONDS, find_setting("time")->most);
	// Steering wraps angles to ±180. Unwrap each to within 180 of its keyframed value, so that it turns the short way.
	const Settings keyed = keyed_settings(scene);
	for (double Settings::*angle : {&Settings::azimuth, &Settings::yaw, &Settings::pitch, &Settings::roll})
		if (double &now = scene.settings.*angle; std::abs(now) <= 180 && std::abs(now - keyed.*angle) > 180)
			now = rounded_sum(keyed.*angle, std::remainder(now - keyed.*angle, 360));
	std::vector<Keyframe> keys;
	for (const Setting &setting : all_settings()) {
		const bool has_changed = is_keyed(scene, setting) || !same_value(scene.settings, ui.document.initial, setting);
		if (setting.group == Group::CAMERA && (setting.number || has_changed)) {
			scene.set_by_flags.erase(&setting);
			keys.push_back({time, &setting, setting_text(scene.settings, setting)});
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
	const auto first_here = std::ranges::lower_bound(scene.keyframes, time, {}, &Keyframe::time);
	const auto first_after = std::ranges::upper_bound(scene.keyframes, time, {}, &Keyframe::time);
	if (direction > 0 && first_after != scene.keyframes.end())
		time = first_after->time;
	if (direction < 0 && first_here != scene.keyframes.begin())
		time = (first_here - 1)->time;
	ui.playing = false;
	ui.controller = {};
	follow_keyframes(ui.document);
	notify(ui, is_on_keyframe(scene) ? format("keyframe at %g s", time) : "there is no keyframe that way");
}
