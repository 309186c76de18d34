// Line drawings of the world, projected on the CPU through a flat-space pinhole camera: the editor's guides and the
// inset. They show light paths, the hole's landmarks, the simulation's camera, the axes and the gizmo.
#include "ui.h"

constexpr int SEGMENT_DEGREES = 5, DISK_RINGS = 8;
constexpr double NEAR_PLANE = 1e-3;                      // as a fraction of the eye's distance from the hole
constexpr double HIDDEN_BRIGHTNESS = 0.3;                // of a line behind the hole
constexpr double SIDE_VIEW_FOV = 20, SIDE_VIEW_TILT = 8; // degrees
constexpr double THIN = 0.7;                             // the usual line weight, in units of stroke_width
constexpr double GIZMO_SIZE = 0.14;                      // a handle's length when seen side on, in picture heights
constexpr vec3s ORIGIN = {};

struct Diagram {
	Box frame;
	vec3s eye;
	Basis axes;
	double pixel_angle;   // radians
	double hole_radius;   // in r_s; 0 with no hole
	Canvas lines, labels; // the labels go over the lines
};

static Diagram make_diagram(int font_pixels, Box frame, const Camera &camera, const Settings &settings)
{
	return {frame,
	        camera_position(camera),
	        camera_axes(camera),
	        pixel_size(camera, {frame.width, frame.height}),
	        settings.hole ? horizon_in_rs(settings) : 0,
	        make_canvas(font_pixels),
	        make_canvas(font_pixels)};
}

static Canvas flatten(const Diagram &diagram)
{
	Canvas canvas = diagram.lines;
	canvas.shapes.insert(canvas.shapes.end(), diagram.labels.shapes.begin(), diagram.labels.shapes.end());
	return canvas;
}

// Primitives

// Clips a segment to the frustum, less a margin in pixels, and returns its ends on the screen: two, or none.
// In view space, the inside of each plane is where ax + by + cz + d >= 0.
static std::vector<vec2s> project_segment(const Diagram &diagram, vec3s from, vec3s to, double margin)
{
	const Box &frame = diagram.frame;
	const double half_width = (frame.width / 2.0 - margin) * diagram.pixel_angle;
	const double half_height = (frame.height / 2.0 - margin) * diagram.pixel_angle;
	const double planes[][4] = {{1, 0, half_width, 0},
	                            {-1, 0, half_width, 0},
	                            {0, 1, half_height, 0},
	                            {0, -1, half_height, 0},
	                            {0, 0, 1, -NEAR_PLANE * glms_vec3_norm(diagram.eye)}};
	from = in_basis(diagram.axes, glms_vec3_sub(from, diagram.eye));
	to = in_basis(diagram.axes, glms_vec3_sub(to, diagram.eye));
	for (const auto &[a, b, c, d] : planes) {
		const double from_inside = a * from.x + b * from.y + c * from.z + d;
		const double to_inside = a * to.x + b * to.y + c * to.z + d;
		if (!(from_inside >= 0 || to_inside >= 0))
			return {};
		if (from_inside < 0 || to_inside < 0)
			(from_inside < 0 ? from : to) = glms_vec3_lerp(from, to, to_float(from_inside / (from_inside - to_inside)));
	}
	std::vector<vec2s> ends;
	for (const vec3s &end : {from, to})
		ends.push_back(make_vec2(frame.x + frame.width / 2.0 + end.x / (end.z * diagram.pixel_angle),
		                         frame.y + frame.height / 2.0 - end.y / (end.z * diagram.pixel_angle)));
	return ends;
}

// Lines are darkened rather than made translucent, which would show where their segments overlap.
static unsigned darken(unsigned color, double brightness)
{
	unsigned result = color & 0xff;
	for (int shift : {8, 16, 24})
		result |= static_cast<unsigned>((color >> shift & 0xff) * brightness) << shift;
	return result;
}

// A line is darker if the horizon hides its midpoint. One with no length is a dot.
static void add_line(Diagram &diagram, vec3s from, vec3s to, double weight, unsigned color)
{
	const vec3s middle = glms_vec3_center(from, to), ray = glms_vec3_sub(middle, diagram.eye);
	const float closest = -glms_vec3_dot(diagram.eye, ray) / glms_vec3_norm2(ray); // nearest the hole; 1 at `middle`
	if (closest > 0 && closest < 1 &&
	    glms_vec3_norm(glms_vec3_lerp(diagram.eye, middle, closest)) < 0.99 * diagram.hole_radius)
		color = darken(color, HIDDEN_BRIGHTNESS);
	const double width = weight * stroke_width(diagram.lines);
	if (const std::vector<vec2s> ends = project_segment(diagram, from, to, width / 2); !ends.empty())
		draw_line(diagram.lines, ends[0], ends[1], width, color);
}

// A filled disc, of a radius in r_s.
static void add_ball(Diagram &diagram, vec3s center, double radius, unsigned color)
{
	const double pixels = radius / (glms_vec3_distance(center, diagram.eye) * diagram.pixel_angle);
	add_line(diagram, center, center, 2 * std::max(pixels / stroke_width(diagram.lines), 1.0), color);
}

// A point on a circle in the equatorial plane, at an angle from the viewer's right toward the viewer.
static vec3s equator_point(const Diagram &diagram, double radius, double degrees)
{
	const vec3s &right = diagram.axes.right;
	const auto [sine, cosine] = sin_cos(in_degrees(std::atan2(right.y, right.x)) - degrees);
	return make_vec3(radius * cosine, radius * sine, 0);
}

static void add_circle(Diagram &diagram, vec3s center, double radius, unsigned color)
{
	for (int angle = 0; angle < 360; angle += SEGMENT_DEGREES)
		add_line(diagram, glms_vec3_add(center, equator_point(diagram, radius, angle)),
		         glms_vec3_add(center, equator_point(diagram, radius, angle + SEGMENT_DEGREES)), THIN, color);
}

// Returns false, and draws nothing, if the label would cover a panel or another label.
static bool draw_label(Canvas &canvas, Box box, const std::string &text, unsigned color)
{
	for (const Shape &shape : canvas.shapes) {
		const auto [left, top, right, bottom] = shape.corners;
		if (shape.kind == SHAPE_BOX && to_float(box.x) < right && left < to_float(box.x + box.width) &&
		    to_float(box.y) < bottom && top < to_float(box.y + box.height))
			return false;
	}
	draw_box(canvas, box, (PANEL_COLOR & ~0xffU) | 0xb0);
	draw_text(canvas, box.x + canvas.cell.width / 2, box.y, text, color);
	return true;
}

// Labels a point or, if it is out of view, the place where the line to it from the hole leaves the frame.
// `right` and `up` offset the label, in lines of text.
static void add_label(Diagram &diagram, vec3s point, const std::string &text, unsigned color, double right, double up)
{
	const Size cell = diagram.labels.cell;
	const Box &frame = diagram.frame;
	const std::vector<vec2s> ends = project_segment(diagram, ORIGIN, point, cell.width);
	Box box = {.width = (text_columns(text) + 1) * cell.width, .height = cell.height};
	if (ends.empty() || box.width > frame.width || box.height > frame.height)
		return;
	const vec2s anchor = ends[1];
	const int left = round_to_int(anchor.x + right * cell.height) - (right < 0 ? box.width : 0);
	box.x = std::clamp(left, frame.x, frame.x + frame.width - box.width);
	box.y = std::clamp(round_to_int(anchor.y - (up + 0.5) * cell.height), frame.y, frame.y + frame.height - box.height);
	const vec2s edge = make_vec2(std::clamp<double>(anchor.x, box.x, box.x + box.width),
	                             std::clamp<double>(anchor.y, box.y, box.y + box.height));
	if (draw_label(diagram.labels, box, text, color))
		draw_line(diagram.lines, anchor, edge, stroke_width(diagram.lines) / 2, color);
}

// The hole and the light paths

// The outline of the static limit, r = M + sqrt(M² - a² cos²θ), on the section across the line of sight.
static vec3s ergosphere_point(const Diagram &diagram, double spin, double latitude)
{
	const auto [sine, cosine] = sin_cos(latitude);
	const double radius = horizon_radius(spin * sine) / M_PER_RS;
	return glms_vec3_add(equator_point(diagram, radius * cosine, 0), make_vec3(0, 0, radius * sine));
}

// The horizon's outline is a circle that faces the viewer.
static vec3s horizon_point(const Diagram &diagram, double degrees)
{
	const auto [sine, cosine] = sin_cos(degrees);
	return along_basis(diagram.axes, scaled(make_vec3(cosine, sine, 0), diagram.hole_radius));
}

static void add_landmarks(Diagram &diagram, const Settings &settings, bool with_labels)
{
	const double spin = std::abs(settings.spin), isco = isco_radius(settings.spin) / M_PER_RS;
	const double retrograde = outermost_photon_orbit(spin) / M_PER_RS;
	for (int from = 0; from < 360; from += SEGMENT_DEGREES) {
		const int to = from + SEGMENT_DEGREES;
		add_line(diagram, ergosphere_point(diagram, spin, from), ergosphere_point(diagram, spin, to), THIN,
		         GUIDE_COLOR);
		add_line(diagram, horizon_point(diagram, from), horizon_point(diagram, to), THIN, TEXT_COLOR);
	}
	add_circle(diagram, ORIGIN, 1, GUIDE_COLOR); // the ergosphere's equator
	add_circle(diagram, ORIGIN, innermost_photon_orbit(spin) / M_PER_RS, PHOTON_COLOR);
	add_circle(diagram, ORIGIN, retrograde, PHOTON_COLOR);
	add_circle(diagram, ORIGIN, isco, PATH_COLORS[HIT_DISK]);
	if (!with_labels)
		return;
	add_label(diagram, horizon_point(diagram, 100), "horizon", TEXT_COLOR, -0.5, 2);
	add_label(diagram, ergosphere_point(diagram, spin, 20), "ergosphere", GUIDE_COLOR, 1.5, 2);
	add_label(diagram, equator_point(diagram, retrograde, 60), "photon orbits", PHOTON_COLOR, 1, -2);
	add_label(diagram, equator_point(diagram, isco, 130), "ISCO", PATH_COLORS[HIT_DISK], -0.5, -1.2);
}

static void add_path(Diagram &diagram, const LightPath &path, double weight, unsigned color)
{
	vec3s last = {};
	for (size_t index = 0; index < path.points.size(); index++) {
		const vec3s point = make_vec3(path.points[index].x, path.points[index].y, path.points[index].z);
		add_line(diagram, index > 0 ? last : point, point, weight, color);
		last = point;
	}
	if (!path.points.empty() && path.hit != HIT_SKY)
		add_line(diagram, last, last, 3.2 * weight, color);
}

// Draws the disk and the paths, with the probe's ray picked out, and a key to their colours in the corner of `room`.
static void add_paths(Diagram &diagram, const Ui &ui, const Settings &settings, Box room)
{
	for (int ring = 0; has_disk(settings) && ring <= DISK_RINGS; ring++) {
		const double radius = std::lerp(disk_inner_edge(settings), disk_outer_edge(settings), 1.0 * ring / DISK_RINGS);
		add_circle(diagram, ORIGIN, radius, darken(PATH_COLORS[HIT_DISK], ring == DISK_RINGS ? 0.6 : 0.3));
	}
	const std::vector<LightPath> &paths = ui.readback.paths;
	for (const LightPath &path : paths)
		add_path(diagram, path, THIN, darken(PATH_COLORS[path.hit], ui.probe ? 0.6 : 1));
	if (ui.probe && !paths.empty()) {
		add_path(diagram, paths.back(), 1.9, TEXT_COLOR);
		add_path(diagram, paths.back(), 1, PATH_COLORS[paths.back().hit]);
	}
	const Size cell = diagram.labels.cell;
	Box box = {room.x + room.width, room.y + room.height - cell.height, 0, cell.height};
	// The key reads "to sky hole disk sphere". It is laid out from the right, and -1 stands for "to".
	for (int hit = HIT_SPHERE; hit >= -1 && !paths.empty() && room.height >= cell.height; hit--) {
		if (hit >= 0 && std::ranges::count(paths, hit, &LightPath::hit) == 0)
			continue;
		const std::string word = hit >= 0 ? HIT_NAMES[hit] : "to";
		box.width = (text_columns(word) + 1) * cell.width;
		box.x -= box.width;
		draw_label(diagram.labels, box, word, hit >= 0 ? PATH_COLORS[hit] : DIM_COLOR);
	}
}

// The editor's guides

// Draws the simulation's camera as a small frustum, with a dashed line of sight.
static void add_camera(Diagram &diagram, const Settings &settings)
{
	const Camera camera = still_pinhole(moving_camera(settings));
	const vec3s eye = camera_position(camera);
	const Basis axes = camera_axes(camera);
	const auto [up, ahead] = sin_cos(camera.fov / 2);
	const double right = std::min(up * settings.size.width / settings.size.height, 1.0);
	vec3s corners[] = {make_vec3(-right, -up, ahead), make_vec3(right, -up, ahead), make_vec3(right, up, ahead),
	                   make_vec3(-right, up, ahead)};
	for (vec3s &corner : corners)
		corner = glms_vec3_add(eye, along_basis(axes, scaled(corner, 0.05 * glms_vec3_distance(eye, diagram.eye))));
	for (int corner = 0; corner < 4; corner++) {
		add_line(diagram, eye, corners[corner], THIN, TEXT_COLOR);
		add_line(diagram, corners[corner], corners[(corner + 1) % 4], THIN, TEXT_COLOR);
	}
	const vec3s dash = scaled(axes.forward, std::max(camera.distance, disk_outer_edge(settings)) / 60);
	for (int step = 0; step < 120; step += 2)
		add_line(diagram, glms_vec3_add(eye, scaled(dash, step)), glms_vec3_add(eye, scaled(dash, step + 1)), THIN,
		         DIM_COLOR);
	add_label(diagram, eye, "camera", TEXT_COLOR, 0.3, 1.2);
}

static vec3s axis_vector(int axis, double length)
{
	return scaled(make_vec3(axis == 0, axis == 1, axis == 2), length);
}

// There are no handles in the lens view, where straight lines would look bent, nor for an axis that is seen end on.
std::vector<GizmoHandle> gizmo_handles(const Ui &ui, const Scene &scene)
{
	const RenderRequest request = camera_request(scene.settings, active_camera(scene.settings));
	if (ui.document.selected < 0 || !request.rasterised || !shows_menu(ui))
		return {};
	const Camera camera = still_pinhole(request.camera);
	const Box picture = picture_box(ui);
	const Size size = {picture.width, picture.height};
	const vec2s corner = make_vec2(picture.x, picture.y);
	const vec3s center = sphere_center(scene.spheres[ui.document.selected]);
	const double length =
	    GIZMO_SIZE * size.height * pixel_size(camera, size) * glms_vec3_distance(center, camera_position(camera));
	std::vector<GizmoHandle> handles;
	vec2s base = {}, tip = {};
	for (int axis = 0; axis < 3 && project(camera, size, center, base); axis++)
		if (project(camera, size, glms_vec3_add(center, axis_vector(axis, length)), tip) &&
		    glms_vec2_distance(base, tip) >= 2)
			handles.push_back({axis, glms_vec2_add(corner, base), glms_vec2_add(corner, tip), length});
	return handles;
}

// Outside the editor, only the gizmo is drawn. The key to the light paths goes in the free area's corner.
void draw_world_guides(Canvas &canvas, Box free, const Ui &ui, const Scene &scene)
{
	const Settings &settings = scene.settings;
	const Camera view = still_pinhole(camera_request(settings, active_camera(settings)).camera);
	Diagram diagram = make_diagram(canvas.font_pixels, picture_box(ui), view, settings);
	diagram.labels = canvas;
	if (in_editor(settings) && settings.paths)
		add_paths(diagram, ui, settings, free);
	if (in_editor(settings) && settings.paths && settings.hole)
		add_landmarks(diagram, settings, true);
	if (in_editor(settings))
		add_camera(diagram, settings);
	for (int axis = 0; in_editor(settings) && axis < 3; axis++) {
		const vec3s tip = axis_vector(axis, 0.35 * view.distance);
		add_line(diagram, axis_vector(axis, diagram.hole_radius), tip, THIN, darken(AXIS_COLORS[axis], 0.7));
		add_label(diagram, tip, format("+%c", "xyz"[axis]), AXIS_COLORS[axis], 0.2, 0);
	}
	const std::vector<GizmoHandle> handles = gizmo_handles(ui, scene);
	if (!handles.empty()) { // a plumb line to the equatorial plane
		const Sphere &sphere = scene.spheres[ui.document.selected];
		const vec3s foot = make_vec3(sphere.position[0], sphere.position[1], 0);
		add_line(diagram, sphere_center(sphere), foot, THIN, TEXT_COLOR);
		add_circle(diagram, foot, sphere.radius, darken(TEXT_COLOR, 0.7));
	}
	for (const auto &[axis, base, tip, length] : handles) {
		draw_outlined_line(diagram.lines, base, tip, axis == ui.axis ? 2.4 : 1, AXIS_COLORS[axis]);
		draw_outlined_line(diagram.lines, tip, tip, 6, AXIS_COLORS[axis]);
	}
	canvas = flatten(diagram);
}

// The inset

bool shows_inset(const Settings &settings)
{
	return settings.inset != INSET_OFF && !in_editor(settings);
}

// Looks at the fan of paths from the side, with the simulation's camera to the left. It frames the disk or the Einstein
// radius, sqrt(2 r_s distance), and also the camera if that is moving.
static Camera side_view(const Settings &settings, double aspect)
{
	const Camera camera = moving_camera(settings);
	double half_width = std::clamp(2 * std::sqrt(camera.distance), 4.0, 12.0);
	if (has_disk(settings))
		half_width = std::max(half_width, std::min(1.1 * disk_outer_edge(settings), camera.distance));
	if (!camera_readouts(settings).empty()) // the camera is moving
		half_width = std::max({half_width, 1.2 * camera.distance, 1.3 * aspect * std::abs(camera_position(camera).z)});
	const auto [sine, cosine] = sin_cos(SIDE_VIEW_FOV / 2);
	const double distance = half_width / aspect * cosine / sine;
	return {distance, 90 - SIDE_VIEW_TILT, camera.azimuth + 90, 0, 0, 0, SIDE_VIEW_FOV};
}

void draw_inset(Canvas &canvas, Box box, const Ui &ui, const Scene &scene)
{
	const Settings &settings = scene.settings;
	const Camera view = settings.inset == INSET_SIDE ? side_view(settings, 1.0 * box.width / box.height)
	                                                 : camera_of(settings, ActiveCamera::EDITOR);
	Diagram diagram = make_diagram(canvas.font_pixels, box, view, settings);
	diagram.lines = canvas;
	for (const Sphere &sphere : scene.spheres)
		add_ball(diagram, sphere_center(sphere), sphere.radius, darken(PATH_COLORS[HIT_SPHERE], 0.5));
	if (settings.hole)
		add_ball(diagram, ORIGIN, diagram.hole_radius, 0x000000ff);
	add_paths(diagram, ui, settings, box);
	const vec3s camera = camera_position(moving_camera(settings));
	add_label(diagram, camera, "camera", TEXT_COLOR, 0.3, 1.2);
	if (settings.hole)
		add_landmarks(diagram, settings, box.height >= 12 * canvas.cell.height);
	for (const vec2s &point : project_segment(diagram, camera, camera, canvas.cell.width / 2.0))
		draw_outlined_line(diagram.labels, point, point, 5, TEXT_COLOR);
	canvas = flatten(diagram);
}
