// The mouse: clicks, drags and the wheel on the menu, the gizmo and the picture, and files dropped on the window.
// Points are in screen pixels.
#include "ui_internal.h"

constexpr double GRAB_PIXELS = 9;   // how near a click must be to a gizmo handle, before the screen's scale
constexpr double CLICK_PIXELS = 3;  // how far the mouse may move during a click
constexpr double GIZMO_SIZE = 0.14; // a handle's length when seen side on, in picture heights

static bool contains(Box box, vec2s point)
{
	const int x = round_to_int(point.x) - box.x, y = round_to_int(point.y) - box.y;
	return x >= 0 && x < box.width && y >= 0 && y < box.height;
}

// The gizmo

// There is none in the lens view, where a straight line would not be true, or for a sphere behind the camera.
std::optional<GizmoHandle> gizmo_handle(const Scene &scene, int sphere, int axis, Box picture)
{
	const RenderRequest request = camera_request(scene.settings, active_camera(scene.settings));
	if (sphere < 0 || !request.rasterised)
		return {};
	const Camera camera = still_pinhole(request.camera);
	const Size size = {picture.width, picture.height};
	const vec3s center = sphere_center(scene.spheres[sphere]);
	const double length =
	    GIZMO_SIZE * size.height * pixel_size(camera, size) * glms_vec3_distance(center, camera_position(camera));
	const vec3s end = glms_vec3_add(center, scaled(make_vec3(axis == 0, axis == 1, axis == 2), length));
	vec2s base, tip;
	if (!project(camera, size, center, base) || !project(camera, size, end, tip) || glms_vec2_distance(base, tip) < 2)
		return {};
	const vec2s corner = make_vec2(picture.x, picture.y);
	return GizmoHandle{glms_vec2_add(corner, base), glms_vec2_add(corner, tip), length};
}

// Projects the point onto the handle: 0 at its base, 1 at its tip.
static double position_on_handle(const GizmoHandle &handle, vec2s point)
{
	const vec2s span = glms_vec2_sub(handle.tip, handle.base);
	return glms_vec2_dot(glms_vec2_sub(point, handle.base), span) / glms_vec2_norm2(span);
}

// The axis of the nearest handle within reach, or -1.
static int grabbed_axis(const Ui &ui, vec2s point)
{
	const Scene &scene = ui.document.scene;
	int grabbed = -1;
	double nearest = GRAB_PIXELS * ui.screen_scale;
	for (int axis = 0; axis < 3; axis++) {
		const auto handle = gizmo_handle(scene, ui.document.selected, axis, picture_box(ui));
		if (!handle)
			continue;
		const double along = std::clamp(position_on_handle(*handle, point), 0.15, 1.1);
		const double distance = glms_vec2_distance(point, glms_vec2_lerp(handle->base, handle->tip, to_float(along)));
		if (distance < nearest) {
			nearest = distance;
			grabbed = axis;
		}
	}
	return grabbed;
}

static void drag_sphere(Ui &ui, vec2s point)
{
	Document &document = ui.document;
	const Scene &start = document.committed.scene;
	const auto handle = gizmo_handle(start, document.selected, ui.axis, picture_box(ui));
	if (!handle)
		return;
	const double moved = position_on_handle(*handle, point) - position_on_handle(*handle, ui.drag.start);
	move_sphere(document.scene.spheres[document.selected], ui.axis,
	            start.spheres[document.selected].position[ui.axis] + moved * handle->length, start.settings.snap);
}

// The menu

static bool is_over(const Ui &ui, Box part_of_menu, vec2s point)
{
	return shows_menu(ui, ui.document.scene.settings) && !ui.showing_help && contains(part_of_menu, point);
}

// The point must be over the menu's rows. A row that has gone since they were drawn acts as a read-out.
static Row row_under(Ui &ui, vec2s point)
{
	const MenuLayout &layout = ui.menu_layout;
	const RowId id = layout.line_rows[(round_to_int(point.y) - layout.rows.y) / layout.line_height];
	for (const Row &row : run_menu(ui))
		if (row.id == id)
			return row;
	return {};
}

static void put_cursor(Ui &ui, const Row &row)
{
	if (row.kind >= RowKind::TITLE)
		ui.menus[ui.document.scene.settings.workspace].cursor = row.id;
}

static void press_row(Ui &ui, vec2s point)
{
	const Row row = row_under(ui, point);
	put_cursor(ui, row);
	if (row.kind == RowKind::LINK || row.kind == RowKind::TITLE)
		run_menu(ui, row.id, {.click = true});
	else if (row.kind > RowKind::TITLE)
		ui.drag = {DragTarget::ROW, point, point};
}

static void drag_row(Ui &ui, vec2s point)
{
	const Settings before = ui.document.scene.settings;
	const int pixels_per_step = std::max(ui.menu_layout.line_height / 3, 1);
	const int steps = static_cast<int>(point.x - ui.drag.last.x) / pixels_per_step;
	ui.drag.last.x += to_float(steps * pixels_per_step);
	ui.drag.moved |= steps != 0;
	if (const Row row = cursor_row(ui); row.kind == RowKind::VALUE)
		run_menu(ui, row.id, {.steps = 1.0 * steps});
	finish_input(ui, before);
}

// Over a row that has a value the wheel adjusts it. Elsewhere on the menu it scrolls, by moving the cursor.
static void turn_wheel_on_menu(Ui &ui, vec2s point, double notches)
{
	ui.wheel_leftover += notches;
	const int steps = static_cast<int>(ui.wheel_leftover);
	ui.wheel_leftover -= steps;
	if (steps == 0)
		return;
	const Row row = contains(ui.menu_layout.rows, point) ? row_under(ui, point) : Row{};
	ui.wheel_scrolls |= row.kind <= RowKind::TITLE;
	if (ui.wheel_scrolls)
		return move_cursor(ui, steps > 0 ? -1 : 1);
	put_cursor(ui, row);
	run_menu(ui, row.id, {.steps = 1.0 * steps});
}

// The picture

static void select_sphere_under(Ui &ui, vec2s point)
{
	const Scene scene = visible_scene(ui.document);
	const Box picture = picture_box(ui);
	RenderRequest request = view_request(ui, scene.settings);
	request.channel = CHANNEL_COLOR;
	if (contains(picture, point) && !scene.spheres.empty())
		ui.document.selected =
		    pick(*ui.renderer, scene, request, glms_vec2_sub(point, make_vec2(picture.x, picture.y))).sphere;
}

// Input

void press_mouse(Ui &ui, vec2s point)
{
	Settings &settings = ui.document.scene.settings;
	const Settings before = settings;
	const Box tabs = ui.menu_layout.tabs;
	if (ui.dialog == Dialog::EDIT_ROW)
		ui.dialog = Dialog::NONE;
	commit_edit(ui.document); // a drag of the gizmo starts from this
	if (ui.showing_help || ui.dialog != Dialog::NONE) {
		ui.showing_help = false;
	} else if (is_over(ui, tabs, point)) {
		settings.workspace = (round_to_int(point.x) - tabs.x) * WORKSPACE_COUNT / tabs.width;
	} else if (is_over(ui, ui.menu_layout.rows, point)) {
		press_row(ui, point);
	} else if (const int axis = grabbed_axis(ui, point); axis >= 0 && shows_menu(ui, settings)) {
		ui.axis = axis;
		ui.drag = {DragTarget::GIZMO, point, point};
	} else {
		ui.drag = {DragTarget::CAMERA, point, point};
	}
	finish_input(ui, before);
}

bool move_mouse(Ui &ui, vec2s point)
{
	Settings &settings = ui.document.scene.settings;
	Drag &drag = ui.drag;
	ui.wheel_scrolls = false;
	if (ui.probe) {
		const Box picture = picture_box(ui);
		const vec2s within =
		    make_vec2((1.0 * point.x - picture.x) / picture.width, (1.0 * point.y - picture.y) / picture.height);
		ui.probe = glms_vec2_clamp(within, 0, 1);
	}
	if (drag.target == DragTarget::ROW)
		drag_row(ui, point);
	else
		drag.moved |= glms_vec2_distance(point, drag.start) > CLICK_PIXELS * ui.screen_scale;
	if (drag.target == DragTarget::GIZMO && drag.moved)
		drag_sphere(ui, point);
	if (drag.target == DragTarget::CAMERA && drag.moved) {
		drag_camera(ui.controller, settings,
		            glms_vec2_divs(glms_vec2_sub(point, drag.last), to_float(ui.screen.height)));
		drag.last = point;
	}
	return ui.probe || drag.target != DragTarget::NONE;
}

void release_mouse(Ui &ui, vec2s point)
{
	const Settings before = ui.document.scene.settings;
	const DragTarget clicked = ui.drag.moved ? DragTarget::NONE : ui.drag.target;
	ui.drag = {};
	if (clicked == DragTarget::ROW)
		run_menu(ui, cursor_row(ui).id, {.click = true});
	if (clicked == DragTarget::CAMERA)
		select_sphere_under(ui, point);
	finish_input(ui, before);
}

void turn_wheel(Ui &ui, vec2s point, double notches)
{
	const Settings before = ui.document.scene.settings;
	if (ui.dialog != Dialog::NONE || ui.drag.target == DragTarget::ROW)
		return;
	if (is_over(ui, ui.menu_layout.rows, point) || is_over(ui, ui.menu_layout.tabs, point))
		turn_wheel_on_menu(ui, point, notches);
	else
		zoom_camera(ui.document.scene.settings, notches);
	finish_input(ui, before);
}

void drop_file(Ui &ui, const Path &path)
{
	const Settings before = ui.document.scene.settings;
	const Setting &setting = *find_setting(extension_of(path) == "cube" ? "lut" : "env");
	if (extension_of(path) == "scene")
		report_error(ui, open_scene_file(ui, path));
	else if (!report_error(ui, type_setting(ui.document, setting, path.string())))
		notify_value(ui, setting.name, path.filename().string());
	finish_input(ui, before);
}
