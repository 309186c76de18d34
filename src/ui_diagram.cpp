// Why the picture looks as it does: light paths, the hole's landmarks, the camera and the axes.
#include "ui_parts.h"

constexpr vec3s ORIGIN = {};
constexpr int DISK_RINGS = 8;
constexpr double SIDE_VIEW_FOV = 20, SIDE_VIEW_TILT = 8; // degrees

static vec3s position_in(float4 point)
{
	return make_vec3(point.x, point.y, point.z);
}

static void sketch_circle(Sketch &sketch, vec3s centre, double radius, double weight, unsigned color)
{
	auto point = [&](SineCosine angle) {
		return make_vec3(centre.x + radius * angle.cosine, centre.y + radius * angle.sine, 0);
	};
	sketch_loop(sketch, point, weight, color);
}

// In the plane, at an angle from the viewer's right toward the viewer.
static vec3s round_from_right(const Sketch &sketch, double radius, double degrees)
{
	const vec3s &right = sketch.axes.right;
	auto [sine, cosine] = sin_cos(in_degrees(std::atan2(right.y, right.x)) - degrees);
	return make_vec3(radius * cosine, radius * sine, 0);
}

static void sketch_disk(Sketch &sketch, const Settings &settings)
{
	for (int ring = 0; has_disk(settings) && ring <= DISK_RINGS; ring++)
		sketch_circle(sketch, ORIGIN,
		              std::lerp(disk_inner_edge(settings), disk_outer_edge(settings), 1.0 * ring / DISK_RINGS), 0.7,
		              dimmed(PATH_COLORS[HIT_DISK], ring == DISK_RINGS ? 0.7 : 0.3));
}

static void sketch_landmarks(Sketch &sketch, const Settings &settings, bool labelled)
{
	const double spin = std::abs(settings.spin), horizon = horizon_in_rs(settings),
	             isco = isco_radius(settings.spin) / M_PER_RS;
	const double prograde = innermost_photon_orbit(spin) / M_PER_RS,
	             retrograde = outermost_photon_orbit(spin) / M_PER_RS;
	auto outline = [&](SineCosine angle) {
		return along_basis(sketch.axes, make_vec3(horizon * angle.cosine, horizon * angle.sine, 0));
	};
	auto ergosphere = [&](SineCosine latitude) { // its section across the line of sight
		double radius = horizon_radius(spin * latitude.sine) / M_PER_RS;
		return glms_vec3_add(round_from_right(sketch, radius * latitude.cosine, 0),
		                     make_vec3(0, 0, radius * latitude.sine));
	};
	sketch_loop(sketch, ergosphere, 0.7, GUIDE_COLOR);
	sketch_loop(sketch, outline, 0.7, TEXT_COLOR);
	sketch_circle(sketch, ORIGIN, 1, 0.7, GUIDE_COLOR);
	for (double radius : {prograde, retrograde})
		sketch_circle(sketch, ORIGIN, radius, 0.7, PHOTON_COLOR);
	sketch_circle(sketch, ORIGIN, isco, 0.9, PATH_COLORS[HIT_DISK]);
	if (!labelled)
		return;
	sketch_label(sketch, outline(sin_cos(100)), "horizon", TEXT_COLOR, make_vec2(-0.5, 2));
	sketch_label(sketch, ergosphere(sin_cos(20)), "ergosphere", GUIDE_COLOR, make_vec2(1.5, 2));
	sketch_label(sketch, round_from_right(sketch, retrograde, 60), spin > 0 ? "photon orbits" : "photon orbit",
	             PHOTON_COLOR, make_vec2(1, -2));
	sketch_label(sketch, round_from_right(sketch, isco, 130), "ISCO", PATH_COLORS[HIT_DISK], make_vec2(-0.5, -1.2));
}

static void sketch_path(Sketch &sketch, const LightPath &path, double weight, unsigned color)
{
	for (size_t at = 1; at < path.points.size(); at++)
		sketch_line(sketch, position_in(path.points[at - 1]), position_in(path.points[at]), weight, color);
	if (!path.points.empty() && path.hit != HIT_SKY)
		sketch_ball(sketch, position_in(path.points.back()),
		            1.6 * weight * stroke_width(sketch.screen.canvas) * sketch.pixel *
		                glms_vec3_distance(sketch.eye, position_in(path.points.back())),
		            color);
}

static void sketch_paths(Sketch &sketch, const Interface &ui)
{
	const std::vector<LightPath> &paths = ui.readings.paths;
	const bool probed = ui.crosshair && !paths.empty();
	for (const LightPath &path : std::span(paths).first(paths.size() - probed))
		sketch_path(sketch, path, 0.7, probed ? dimmed(PATH_COLORS[path.hit], 0.6) : PATH_COLORS[path.hit]);
	if (probed) {
		sketch_path(sketch, paths.back(), 1.9, TEXT_COLOR);
		sketch_path(sketch, paths.back(), 1, PATH_COLORS[paths.back().hit]);
	}
}

// The colours that are in use.
static void add_key(Screen &screen, const std::vector<LightPath> &paths)
{
	Canvas &canvas = screen.canvas;
	std::string text = "to";
	for (int hit = HIT_SKY; hit <= HIT_SPHERE; hit++)
		text += std::ranges::count(paths, hit, &LightPath::hit) ? format(" %s", HIT_NAMES[hit]) : "";
	const Size size = size_of_text(canvas, {text});
	const Box &bounds = screen.bounds;
	const std::optional<Box> room =
	    find_room(screen, {bounds.x + bounds.width - size.width, bounds.y + bounds.height - size.height, size.width,
	                       size.height});
	if (paths.empty() || !room)
		return;
	draw_box(canvas, screen.taken.emplace_back(*room), PANEL_COLOR);
	for (int x = room->x + canvas.cell.width; const std::string &word : split(text)) {
		const auto *named = std::ranges::find(HIT_NAMES, word);
		draw_text(canvas, x, room->y, word, named == std::end(HIT_NAMES) ? DIM_COLOR : PATH_COLORS[named - HIT_NAMES]);
		x += (text_columns(word) + 1) * canvas.cell.width;
	}
}

// As a small pyramid, with its line of sight in dashes.
static void sketch_camera(Sketch &sketch, const Settings &settings)
{
	constexpr int DASHES = 60;
	const Camera camera = still_pinhole(moving_camera(settings));
	const vec3s eye = camera_position(camera);
	const Basis axes = camera_axes(camera);
	const double length = 0.05 * glms_vec3_distance(eye, sketch.eye),
	             reach = 2 * std::max(camera.distance, disk_outer_edge(settings));
	const double up = sin_cos(camera.fov / 2).sine, ahead = sin_cos(camera.fov / 2).cosine;
	const double across = std::min(up * settings.size.width / settings.size.height, 1.0);
	auto at = [&](double x, double y, double z) { return glms_vec3_add(eye, along_basis(axes, make_vec3(x, y, z))); };
	auto corner = [&](int which) {
		return at(length * across * ((which + 1) & 2 ? 1 : -1), length * up * (which & 2 ? 1 : -1), length * ahead);
	};
	for (int which = 0; which < 4; which++) {
		sketch_line(sketch, eye, corner(which), 0.7, TEXT_COLOR);
		sketch_line(sketch, corner(which), corner(which + 1), 0.7, TEXT_COLOR);
	}
	for (int dash = 0; dash < DASHES; dash++)
		sketch_line(sketch, at(0, 0, reach * dash / DASHES), at(0, 0, reach * (dash + 0.5) / DASHES), 0.7, TEXT_COLOR);
	const vec3s shown = last_in_sight(sketch, at(0, 0, reach), eye);
	const bool in_sight = glms_vec3_distance(shown, eye) < length;
	sketch_label(sketch, in_sight ? eye : shown, in_sight ? "camera" : "to the camera", TEXT_COLOR, make_vec2(0, 1.2));
}

static void sketch_axes(Sketch &sketch, double length)
{
	for (int axis = 0; axis < 3; axis++) {
		const vec3s way = make_vec3(axis == 0, axis == 1, axis == 2),
		            tip = last_in_sight(sketch, ORIGIN, scaled(way, length));
		sketch_line(sketch, scaled(way, sketch.hole_radius), tip, 0.7, AXIS_COLORS[axis]);
		sketch_label(sketch, tip, format("+%c", "xyz"[axis]), AXIS_COLORS[axis], make_vec2(0.2, 0));
	}
}

static void sketch_selection(Sketch &sketch, const Interface &ui, const Scene &scene, int selected)
{
	const Sphere &sphere = scene.spheres[selected];
	const vec3s centre = center_of(sphere), foot = make_vec3(centre.x, centre.y, 0);
	sketch_line(sketch, centre, foot, 0.8, TEXT_COLOR);
	sketch_circle(sketch, foot, sphere.radius, 0.7, dimmed(TEXT_COLOR, 0.7));
	for (int axis = 0; axis < 3; axis++)
		if (std::optional<Handle> handle = gizmo_handle(scene, selected, axis, ui.screen)) {
			draw_stroke(sketch.screen.canvas, handle->from, handle->to, axis == ui.axis ? 2.4 : 1, AXIS_COLORS[axis]);
			draw_stroke(sketch.screen.canvas, handle->to, handle->to, 6, AXIS_COLORS[axis]);
			sketch_label(sketch,
			             glms_vec3_add(centre, scaled(make_vec3(axis == 0, axis == 1, axis == 2), handle->length)),
			             {"xyz"[axis]}, AXIS_COLORS[axis], make_vec2(0.4, 0.4));
		}
}

static double hole_radius(const Settings &settings)
{
	return settings.hole ? horizon_in_rs(settings) : 0;
}

// The simulation's own scene view gets only the gizmo.
void draw_editor_diagram(Screen &screen, const Interface &ui, const Scene &scene, int selected)
{
	const Settings &settings = scene.settings;
	const RenderRequest request = camera_request(settings, active_camera(settings));
	const bool editing = active_camera(settings) == ActiveCamera::EDITOR;
	Sketch sketch = make_sketch(screen, still_pinhole(request.camera), {0, 0, ui.screen.width, ui.screen.height},
	                            hole_radius(settings));
	if (editing && settings.paths) {
		sketch_disk(sketch, settings);
		sketch_paths(sketch, ui);
		add_key(screen, ui.readings.paths);
	}
	if (selected >= 0 && request.rasterised)
		sketch_selection(sketch, ui, scene, selected);
	if (editing && settings.paths && settings.hole)
		sketch_landmarks(sketch, settings, true);
	if (editing) {
		sketch_camera(sketch, settings);
		sketch_axes(sketch, 0.5 * request.camera.distance);
	}
	finish_sketch(sketch);
}

// Square on to the fan, with the camera on the left and the disk or the Einstein radius filling the width.
static Camera side_view(const Settings &settings, Box box)
{
	const Camera camera = moving_camera(settings);
	const double half_width =
	    std::max(has_disk(settings) ? std::min(1.1 * disk_outer_edge(settings), camera.distance) : 0,
	             std::clamp(2 * std::sqrt(camera.distance), 4.0, 12.0));
	const double half_height = half_width * box.height / box.width;
	const auto [sine, cosine] = sin_cos(SIDE_VIEW_FOV / 2);
	return {.distance = half_height * cosine / sine,
	        .inclination = 90 - SIDE_VIEW_TILT,
	        .azimuth = camera.azimuth + 90,
	        .fov = SIDE_VIEW_FOV};
}

void draw_inset(Canvas &canvas, Box box, const Interface &ui, const Scene &scene)
{
	const Settings &settings = scene.settings;
	Screen inset = {make_canvas(canvas.font_pixels), box};
	Sketch sketch = make_sketch(
	    inset, settings.inset == INSET_SIDE ? side_view(settings, box) : camera_of(settings, ActiveCamera::EDITOR), box,
	    hole_radius(settings));
	draw_box(inset.canvas, box, PANEL_COLOR | 0xff);
	sketch_disk(sketch, settings);
	for (const Sphere &sphere : scene.spheres)
		sketch_ball(sketch, center_of(sphere), sphere.radius, dimmed(PATH_COLORS[HIT_SPHERE], 0.5));
	if (settings.hole) {
		sketch_ball(sketch, ORIGIN, sketch.hole_radius, 0x000000ff);
		sketch_landmarks(sketch, settings, box.height >= 12 * canvas.cell.height);
	}
	sketch_paths(sketch, ui);
	add_key(inset, ui.readings.paths);
	finish_sketch(sketch);
	std::ranges::copy(inset.canvas.shapes, std::back_inserter(canvas.shapes));
}
