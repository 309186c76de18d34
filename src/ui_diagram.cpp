// Line drawings of the world, projected on the CPU through a flat-space pinhole camera: the editor's guides and the
// inset. They show light paths, the hole's landmarks, the simulation's camera, the axes and the gizmo.
#include "ui_internal.h"

constexpr int CURVE_SEGMENTS = 72, DISK_RINGS = 8;
constexpr double NEAR_PLANE = 1e-3;                      // as a fraction of the eye's distance from the hole
constexpr double HIDDEN_BRIGHTNESS = 0.3;                // of a line behind the hole
constexpr double SIDE_VIEW_FOV = 20, SIDE_VIEW_TILT = 8; // degrees
constexpr double THIN = 0.7;                             // the usual line weight
constexpr vec3s ORIGIN = {};

struct Label {
	Box box;
	std::string text;
	unsigned color;
};

struct Diagram {
	Canvas &canvas;
	Box frame;
	vec3s eye;
	Basis axes;
	double pixel_angle;        // radians
	double hole_radius;        // in r_s; 0 with no hole
	std::vector<Box> occupied; // by panels and labels, which a new label must avoid
	std::vector<Label> labels; // drawn last, over the lines
};

static Diagram make_diagram(Canvas &canvas, Box frame, const Camera &camera, const Settings &settings)
{
	return {.canvas = canvas,
	        .frame = frame,
	        .eye = camera_position(camera),
	        .axes = camera_axes(camera),
	        .pixel_angle = pixel_size(camera, {frame.width, frame.height}),
	        .hole_radius = settings.hole ? horizon_in_rs(settings) : 0};
}

// Projection and clipping

static vec3s to_view_space(const Diagram &diagram, vec3s point)
{
	return in_basis(diagram.axes, glms_vec3_sub(point, diagram.eye));
}

static vec2s to_screen(const Diagram &diagram, vec3s view)
{
	const Box &frame = diagram.frame;
	const double scale = 1 / (view.z * diagram.pixel_angle);
	return make_vec2(frame.x + frame.width / 2.0 + view.x * scale, frame.y + frame.height / 2.0 - view.y * scale);
}

// Clips a view-space segment to the frustum, inset by a margin in pixels. Returns false if nothing is left.
static bool clip_segment(const Diagram &diagram, vec3s &from, vec3s &to, double margin)
{
	const double half_width = (diagram.frame.width / 2.0 - margin) * diagram.pixel_angle;
	const double half_height = (diagram.frame.height / 2.0 - margin) * diagram.pixel_angle;
	const double planes[][4] = {{1, 0, half_width, 0},
	                            {-1, 0, half_width, 0},
	                            {0, 1, half_height, 0},
	                            {0, -1, half_height, 0},
	                            {0, 0, 1, -NEAR_PLANE * glms_vec3_norm(diagram.eye)}};
	for (const auto &[a, b, c, d] : planes) {
		const double from_inside = a * from.x + b * from.y + c * from.z + d;
		const double to_inside = a * to.x + b * to.y + c * to.z + d;
		if (!(from_inside >= 0 || to_inside >= 0))
			return false;
		if (from_inside < 0)
			from = glms_vec3_lerp(from, to, to_float(from_inside / (from_inside - to_inside)));
		else if (to_inside < 0)
			to = glms_vec3_lerp(from, to, to_float(from_inside / (from_inside - to_inside)));
	}
	return true;
}

// The last point of a segment that is far enough inside the frame for a label.
static vec3s last_visible_point(const Diagram &diagram, vec3s from, vec3s to)
{
	vec3s first = to_view_space(diagram, from), last = to_view_space(diagram, to);
	if (!clip_segment(diagram, first, last, 2.5 * diagram.canvas.cell.height))
		return to;
	return glms_vec3_add(diagram.eye, along_basis(diagram.axes, last));
}

static bool is_behind_hole(const Diagram &diagram, vec3s point)
{
	const vec3s ray = glms_vec3_sub(point, diagram.eye);
	const float closest = -glms_vec3_dot(diagram.eye, ray) / glms_vec3_norm2(ray);
	return closest > 0 && closest < 1 &&
	       glms_vec3_norm(glms_vec3_lerp(diagram.eye, point, closest)) < 0.99 * diagram.hole_radius;
}

// Primitives

// Lines are darkened rather than made translucent, which would show where their segments overlap.
static unsigned darken(unsigned color, double brightness)
{
	unsigned result = color & 0xff;
	for (int shift : {8, 16, 24})
		result |= static_cast<unsigned>((color >> shift & 0xff) * brightness) << shift;
	return result;
}

static void add_line(Diagram &diagram, vec3s from, vec3s to, double weight, unsigned color)
{
	const double width = weight * stroke_width(diagram.canvas);
	if (is_behind_hole(diagram, glms_vec3_center(from, to)))
		color = darken(color, HIDDEN_BRIGHTNESS);
	from = to_view_space(diagram, from);
	to = to_view_space(diagram, to);
	if (clip_segment(diagram, from, to, width / 2))
		draw_line(diagram.canvas, to_screen(diagram, from), to_screen(diagram, to), width, color);
}

// A filled disc, of a radius in r_s but no smaller than `min_weight` line widths.
static void add_ball(Diagram &diagram, vec3s center, double radius, double min_weight, unsigned color)
{
	vec3s view = to_view_space(diagram, center);
	const double pixels = std::max(radius / (view.z * diagram.pixel_angle), min_weight * stroke_width(diagram.canvas));
	if (clip_segment(diagram, view, view, pixels))
		draw_line(diagram.canvas, to_screen(diagram, view), to_screen(diagram, view), 2 * pixels, color);
}

static SineCosine curve_angle(int segment)
{
	return sin_cos(360.0 * segment / CURVE_SEGMENTS);
}

// A circle in the equatorial plane.
static void add_circle(Diagram &diagram, vec3s center, double radius, double weight, unsigned color)
{
	for (int segment = 0; segment < CURVE_SEGMENTS; segment++) {
		const SineCosine from = curve_angle(segment), to = curve_angle(segment + 1);
		add_line(diagram, make_vec3(center.x + radius * from.cosine, center.y + radius * from.sine, 0),
		         make_vec3(center.x + radius * to.cosine, center.y + radius * to.sine, 0), weight, color);
	}
}

static bool overlaps(Box a, Box b)
{
	return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

// The offset is in lines of text, right and up. The label is left out if it would cover a panel or another label.
static void add_label(Diagram &diagram, vec3s point, const std::string &text, unsigned color, vec2s offset)
{
	const Size cell = diagram.canvas.cell;
	const Box &frame = diagram.frame;
	vec3s view = to_view_space(diagram, point);
	Box box = {.width = (text_columns(text) + 1) * cell.width, .height = cell.height};
	if (!clip_segment(diagram, view, view, 0) || box.width > frame.width || box.height > frame.height)
		return;
	const vec2s anchor = to_screen(diagram, view);
	const int left = round_to_int(anchor.x + 1.0 * offset.x * cell.height) - (offset.x < 0 ? box.width : 0);
	const int top = round_to_int(anchor.y - (offset.y + 0.5) * cell.height);
	box.x = std::clamp(left, frame.x, frame.x + frame.width - box.width);
	box.y = std::clamp(top, frame.y, frame.y + frame.height - box.height);
	for (const Box &other : diagram.occupied)
		if (overlaps(box, other))
			return;
	const vec2s edge = make_vec2(std::clamp<double>(anchor.x, box.x, box.x + box.width),
	                             std::clamp<double>(anchor.y, box.y, box.y + box.height));
	draw_line(diagram.canvas, anchor, edge, stroke_width(diagram.canvas) / 2, color);
	diagram.occupied.push_back(box);
	diagram.labels.push_back({box, text, color});
}

static void draw_labels(Diagram &diagram)
{
	for (const auto &[box, text, color] : diagram.labels) {
		draw_box(diagram.canvas, box, (PANEL_COLOR & ~0xffU) | 0xb0);
		draw_text(diagram.canvas, box.x + diagram.canvas.cell.width / 2, box.y, text, color);
	}
}

// The hole

static void add_disk(Diagram &diagram, const Settings &settings)
{
	for (int ring = 0; has_disk(settings) && ring <= DISK_RINGS; ring++)
		add_circle(diagram, ORIGIN,
		           std::lerp(disk_inner_edge(settings), disk_outer_edge(settings), 1.0 * ring / DISK_RINGS), THIN,
		           darken(PATH_COLORS[HIT_DISK], ring == DISK_RINGS ? 0.6 : 0.3));
}

// A point of the equatorial plane, at an angle from the viewer's right toward the viewer.
static vec3s equator_point(const Diagram &diagram, double radius, double degrees)
{
	const vec3s &right = diagram.axes.right;
	const auto [sine, cosine] = sin_cos(in_degrees(std::atan2(right.y, right.x)) - degrees);
	return make_vec3(radius * cosine, radius * sine, 0);
}

static vec3s horizon_outline_point(const Diagram &diagram, SineCosine angle)
{
	return along_basis(diagram.axes, scaled(make_vec3(angle.cosine, angle.sine, 0), diagram.hole_radius));
}

// On the section across the line of sight. The static limit is at r = M + sqrt(M² - a² cos²θ).
static vec3s ergosphere_point(const Diagram &diagram, double spin, SineCosine latitude)
{
	const double radius = horizon_radius(spin * latitude.sine) / M_PER_RS;
	return glms_vec3_add(equator_point(diagram, radius * latitude.cosine, 0), make_vec3(0, 0, radius * latitude.sine));
}

static void add_landmarks(Diagram &diagram, const Settings &settings, bool with_labels)
{
	const double spin = std::abs(settings.spin), isco = isco_radius(settings.spin) / M_PER_RS;
	const double retrograde = outermost_photon_orbit(spin) / M_PER_RS;
	for (int segment = 0; segment < CURVE_SEGMENTS; segment++) {
		const SineCosine from = curve_angle(segment), to = curve_angle(segment + 1);
		add_line(diagram, ergosphere_point(diagram, spin, from), ergosphere_point(diagram, spin, to), THIN,
		         GUIDE_COLOR);
		add_line(diagram, horizon_outline_point(diagram, from), horizon_outline_point(diagram, to), THIN, TEXT_COLOR);
	}
	add_circle(diagram, ORIGIN, 1, THIN, GUIDE_COLOR); // the ergosphere's equator
	add_circle(diagram, ORIGIN, innermost_photon_orbit(spin) / M_PER_RS, THIN, PHOTON_COLOR);
	add_circle(diagram, ORIGIN, retrograde, THIN, PHOTON_COLOR);
	add_circle(diagram, ORIGIN, isco, 0.9, PATH_COLORS[HIT_DISK]);
	if (!with_labels)
		return;
	add_label(diagram, horizon_outline_point(diagram, sin_cos(100)), "horizon", TEXT_COLOR, make_vec2(-0.5, 2));
	add_label(diagram, ergosphere_point(diagram, spin, sin_cos(20)), "ergosphere", GUIDE_COLOR, make_vec2(1.5, 2));
	add_label(diagram, equator_point(diagram, retrograde, 60), spin > 0 ? "photon orbits" : "photon orbit",
	          PHOTON_COLOR, make_vec2(1, -2));
	add_label(diagram, equator_point(diagram, isco, 130), "ISCO", PATH_COLORS[HIT_DISK], make_vec2(-0.5, -1.2));
}

// Light paths

static vec3s path_point(const LightPath &path, size_t index)
{
	return make_vec3(path.points[index].x, path.points[index].y, path.points[index].z);
}

static void add_path(Diagram &diagram, const LightPath &path, double weight, unsigned color)
{
	for (size_t index = 1; index < path.points.size(); index++)
		add_line(diagram, path_point(path, index - 1), path_point(path, index), weight, color);
	if (!path.points.empty() && path.hit != HIT_SKY)
		add_ball(diagram, path_point(path, path.points.size() - 1), 0, 1.6 * weight, color);
}

// A key to the colours in use, in the bottom right corner of `room`.
static void add_path_key(Diagram &diagram, const std::vector<LightPath> &paths, Box room)
{
	const Size cell = diagram.canvas.cell;
	Box box = {room.x + room.width, room.y + room.height - cell.height, 0, cell.height};
	if (paths.empty() || room.height < cell.height)
		return;
	for (int hit = HIT_SPHERE; hit >= -1; hit--) { // from right to left, ending with "to"
		if (hit >= 0 && std::ranges::count(paths, hit, &LightPath::hit) == 0)
			continue;
		const std::string word = hit >= 0 ? HIT_NAMES[hit] : "to";
		box.width = (text_columns(word) + 1) * cell.width;
		box.x -= box.width;
		diagram.occupied.push_back(box);
		diagram.labels.push_back({box, word, hit >= 0 ? PATH_COLORS[hit] : DIM_COLOR});
	}
}

// The probe's ray comes last, and is picked out.
static void add_paths(Diagram &diagram, const Ui &ui, Box key_room)
{
	const std::vector<LightPath> &paths = ui.measured.paths;
	for (const LightPath &path : paths)
		add_path(diagram, path, THIN, darken(PATH_COLORS[path.hit], ui.probe ? 0.6 : 1));
	if (ui.probe && !paths.empty()) {
		add_path(diagram, paths.back(), 1.9, TEXT_COLOR);
		add_path(diagram, paths.back(), 1, PATH_COLORS[paths.back().hit]);
	}
	add_path_key(diagram, paths, key_room);
}

// The camera, the axes and the gizmo

// Labels the camera or, if it is out of the frame, the way to it from `inside`.
static void label_camera(Diagram &diagram, vec3s camera, vec3s inside)
{
	vec3s view = to_view_space(diagram, camera);
	if (clip_segment(diagram, view, view, 0))
		add_label(diagram, camera, "camera", TEXT_COLOR, make_vec2(0.3, 1.2));
	else
		add_label(diagram, last_visible_point(diagram, inside, camera), "to the camera", TEXT_COLOR,
		          make_vec2(-0.1, 1.2));
}

// A small frustum, with a dashed line of sight.
static void add_camera(Diagram &diagram, const Settings &settings)
{
	constexpr int DASHES = 60;
	const Camera camera = still_pinhole(moving_camera(settings));
	const vec3s eye = camera_position(camera);
	const Basis axes = camera_axes(camera);
	const auto [up, ahead] = sin_cos(camera.fov / 2);
	const double right = std::min(up * settings.size.width / settings.size.height, 1.0);
	const double size = 0.05 * glms_vec3_distance(eye, diagram.eye);
	vec3s corners[] = {make_vec3(-right, -up, ahead), make_vec3(right, -up, ahead), make_vec3(right, up, ahead),
	                   make_vec3(-right, up, ahead)};
	for (vec3s &corner : corners)
		corner = glms_vec3_add(eye, along_basis(axes, scaled(corner, size)));
	for (int corner = 0; corner < 4; corner++) {
		add_line(diagram, eye, corners[corner], THIN, TEXT_COLOR);
		add_line(diagram, corners[corner], corners[(corner + 1) % 4], THIN, TEXT_COLOR);
	}
	const vec3s end =
	    glms_vec3_add(eye, scaled(axes.forward, 2 * std::max(camera.distance, disk_outer_edge(settings))));
	for (int dash = 0; dash < DASHES; dash++)
		add_line(diagram, glms_vec3_lerp(eye, end, to_float(1.0 * dash / DASHES)),
		         glms_vec3_lerp(eye, end, to_float((dash + 0.5) / DASHES)), THIN, DIM_COLOR);
	label_camera(diagram, eye, end);
}

static vec3s axis_vector(int axis, double length)
{
	return scaled(make_vec3(axis == 0, axis == 1, axis == 2), length);
}

static void add_axes(Diagram &diagram, double length)
{
	for (int axis = 0; axis < 3; axis++) {
		const vec3s tip = last_visible_point(diagram, ORIGIN, axis_vector(axis, length));
		add_line(diagram, axis_vector(axis, diagram.hole_radius), tip, THIN, darken(AXIS_COLORS[axis], 0.7));
		add_label(diagram, tip, format("+%c", "xyz"[axis]), AXIS_COLORS[axis], make_vec2(0.2, 0));
	}
}

// With a plumb line to the equatorial plane.
static void add_gizmo(Diagram &diagram, const Ui &ui, const Scene &scene)
{
	const Sphere &sphere = scene.spheres[ui.document.selected];
	const vec3s center = sphere_center(sphere), foot = make_vec3(center.x, center.y, 0);
	add_line(diagram, center, foot, 0.8, TEXT_COLOR);
	add_circle(diagram, foot, sphere.radius, THIN, darken(TEXT_COLOR, 0.7));
	for (int axis = 0; axis < 3; axis++) {
		const auto handle = gizmo_handle(scene, ui.document.selected, axis, diagram.frame);
		if (!handle)
			continue;
		draw_outlined_line(diagram.canvas, handle->base, handle->tip, axis == ui.axis ? 2.4 : 1, AXIS_COLORS[axis]);
		draw_outlined_line(diagram.canvas, handle->tip, handle->tip, 6, AXIS_COLORS[axis]);
		add_label(diagram, glms_vec3_add(center, axis_vector(axis, handle->length)), {"xyz"[axis]}, AXIS_COLORS[axis],
		          make_vec2(0.4, 0.4));
	}
}

// Outside the editor, the scene view gets only the gizmo.
void draw_world_guides(Canvas &canvas, const Ui &ui, const Scene &scene, const std::vector<Box> &panels, Box free)
{
	const Settings &settings = scene.settings;
	const RenderRequest request = camera_request(settings, active_camera(settings));
	Diagram diagram = make_diagram(canvas, picture_box(ui), still_pinhole(request.camera), settings);
	diagram.occupied = panels;
	if (in_editor(settings) && settings.paths) {
		add_disk(diagram, settings);
		add_paths(diagram, ui, free);
		if (settings.hole)
			add_landmarks(diagram, settings, true);
	}
	if (in_editor(settings)) {
		add_camera(diagram, settings);
		add_axes(diagram, 0.5 * request.camera.distance);
	}
	if (request.rasterised && ui.document.selected >= 0 && shows_menu(ui, settings))
		add_gizmo(diagram, ui, scene);
	draw_labels(diagram);
}

// The inset

bool shows_inset(const Settings &settings)
{
	return settings.inset != INSET_OFF && !in_editor(settings);
}

// Looks square on at the fan of paths, with the camera to the left. It frames the disk or the Einstein radius, and
// a moving camera too.
static Camera side_view(const Settings &settings, Box box)
{
	const Camera camera = moving_camera(settings);
	const double aspect = 1.0 * box.width / box.height;
	double half_width = std::clamp(2 * std::sqrt(camera.distance), 4.0, 12.0);
	if (has_disk(settings))
		half_width = std::max(half_width, std::min(1.1 * disk_outer_edge(settings), camera.distance));
	if (has_camera_motion(settings))
		half_width = std::max({half_width, 1.2 * camera.distance, 1.3 * aspect * std::abs(camera_position(camera).z)});
	const auto [sine, cosine] = sin_cos(SIDE_VIEW_FOV / 2);
	return {.distance = half_width / aspect * cosine / sine,
	        .inclination = 90 - SIDE_VIEW_TILT,
	        .azimuth = camera.azimuth + 90,
	        .fov = SIDE_VIEW_FOV};
}

void draw_inset(Canvas &canvas, Box box, const Ui &ui, const Scene &scene)
{
	const Settings &settings = scene.settings;
	const Camera view =
	    settings.inset == INSET_SIDE ? side_view(settings, box) : camera_of(settings, ActiveCamera::EDITOR);
	const vec3s camera = camera_position(moving_camera(settings));
	Diagram diagram = make_diagram(canvas, box, view, settings);
	draw_box(canvas, box, PANEL_COLOR | 0xff);
	add_disk(diagram, settings);
	for (const Sphere &sphere : scene.spheres)
		add_ball(diagram, sphere_center(sphere), sphere.radius, 1, darken(PATH_COLORS[HIT_SPHERE], 0.5));
	if (settings.hole)
		add_ball(diagram, ORIGIN, diagram.hole_radius, 1, 0x000000ff);
	add_paths(diagram, ui, box);
	label_camera(diagram, camera, ORIGIN);
	if (settings.hole)
		add_landmarks(diagram, settings, box.height >= 12 * canvas.cell.height);
	draw_labels(diagram);
	add_ball(diagram, camera, 0, 3.2, 0x000000ff);
	add_ball(diagram, camera, 0, 2.4, TEXT_COLOR);
}
