// The mouse: clicks, drags and the wheel on the menu, the gizmo and the picture, and files dropped on the window.
#include "ui.h"

// These are multiplied by Ui::screen_scale.
constexpr double GRAB_PIXELS = 9;  // how near a click must be to a gizmo handle
constexpr double CLICK_PIXELS = 3; // how far the mouse may move during a click
constexpr double STEP_PIXELS = 6;  // how far a drag across a row goes for each step

static bool contains(Box box, vec2s point)
{
	const int x = round_to_int(point.x) - box.x, y = round_to_int(point.y) - box.y;
	return x >= 0 && x < box.width && y >= 0 && y < box.height;
}

static bool is_over(const Ui &ui, Box part_of_menu, vec2s point)
{
	return shows_menu(ui) && !ui.showing_help && contains(part_of_menu, point);
}

// The point must be in ui.rows_box.
static const Row &row_under(const Ui &ui, vec2s point)
{
	return ui.drawn_rows[(round_to_int(point.y) - ui.rows_box.y) * ui.drawn_rows.size() / ui.rows_box.height];
}

// Projects the point onto the handle: 0 at its base, 1 at its tip.
static double position_on_handle(const GizmoHandle &handle, vec2s point)
{
	const vec2s span = glms_vec2_sub(handle.tip, handle.base);
	return glms_vec2_dot(glms_vec2_sub(point, handle.base), span) / glms_vec2_norm2(span);
}

// Grabs the gizmo's nearest handle within reach, or else the camera.
static void press_picture(Ui &ui, vec2s point)
{
	ui.drag = {DragTarget::CAMERA, point, point};
	double nearest = GRAB_PIXELS * ui.screen_scale;
	for (const GizmoHandle &handle : gizmo_handles(ui, ui.document.scene)) {
		const double along = std::clamp(position_on_handle(handle, point), 0.15, 1.1);
		const double distance = glms_vec2_distance(point, glms_vec2_lerp(handle.base, handle.tip, to_float(along)));
		if (distance < nearest) {
			nearest = distance;
			ui.axis = handle.axis;
			ui.drag.target = DragTarget::GIZMO;
		}
	}
}

void press_mouse(Ui &ui, vec2s point)
{
	Settings &settings = ui.document.scene.settings;
	const Settings before = settings;
	if (ui.dialog == Dialog::EDIT_ROW)
		ui.dialog = Dialog::NONE;
	commit_edit(ui.document); // drag_sphere measures from the committed scene
	if (ui.showing_help || ui.dialog != Dialog::NONE) {
		ui.showing_help = false;
	} else if (is_over(ui, ui.tabs_box, point)) {
		settings.workspace = (round_to_int(point.x) - ui.tabs_box.x) * WORKSPACE_COUNT / ui.tabs_box.width;
	} else if (is_over(ui, ui.rows_box, point)) {
		ui.drag = {DragTarget::ROW, point, point, row_under(ui, point)};
		current_menu(ui).cursor = ui.drag.row.id;
	} else {
		press_picture(ui, point);
	}
	finish_input(ui, before);
}

static void drag_sphere(Ui &ui, vec2s point)
{
	Document &document = ui.document;
	const Scene &start = document.committed.scene;
	for (const GizmoHandle &handle : gizmo_handles(ui, start)) {
		const double moved = position_on_handle(handle, point) - position_on_handle(handle, ui.drag.start);
		const double coordinate = start.spheres[document.selected].position[ui.axis] + moved * handle.length;
		if (handle.axis == ui.axis)
			move_sphere(document.scene.spheres[document.selected], ui.axis, coordinate, start.settings.snap);
	}
}

static void drag_camera(Ui &ui, vec2s point)
{
	Settings &settings = ui.document.scene.settings;
	const double right = (1.0 * point.x - ui.drag.last.x) / ui.screen.height;
	const double down = (1.0 * point.y - ui.drag.last.y) / ui.screen.height;
	const double fov = camera_of(settings, active_camera(settings)).fov;
	vec2s &look = ui.controller.pending_look;
	if (settings.fly)
		look = glms_vec2_add(look, make_vec2(2 * fov * right, -2 * fov * down));
	else
		orbit_camera(settings, active_camera(settings), -DRAG_DEGREES * right, DRAG_DEGREES * down, 1);
	ui.drag.last = point;
}

void move_mouse(Ui &ui, vec2s point)
{
	const Settings before = ui.document.scene.settings;
	const Box picture = picture_box(ui);
	Drag &drag = ui.drag;
	ui.wheel_scrolls = false;
	if (ui.probe)
		ui.probe = make_vec2(std::clamp((1.0 * point.x - picture.x) / picture.width, 0.0, 1.0),
		                     std::clamp((1.0 * point.y - picture.y) / picture.height, 0.0, 1.0));
	drag.moved |= glms_vec2_distance(point, drag.start) > CLICK_PIXELS * ui.screen_scale;
	if (drag.target == DragTarget::ROW && drag.row.kind == RowKind::VALUE) {
		const double steps = std::trunc((point.x - drag.last.x) / (STEP_PIXELS * ui.screen_scale));
		drag.last.x += to_float(steps * STEP_PIXELS * ui.screen_scale);
		run_menu(ui, drag.row.id, {.steps = steps});
	} else if (drag.target == DragTarget::GIZMO && drag.moved) {
		drag_sphere(ui, point);
	} else if (drag.target == DragTarget::CAMERA && drag.moved) {
		drag_camera(ui, point);
	}
	if (ui.probe || drag.target != DragTarget::NONE)
		finish_input(ui, before);
}

// A click on the picture selects the sphere under it.
void release_mouse(Ui &ui, vec2s point)
{
	const Settings before = ui.document.scene.settings;
	const Scene scene = visible_scene(ui.document);
	const Box picture = picture_box(ui);
	if (ui.drag.target == DragTarget::ROW && !ui.drag.moved)
		run_menu(ui, ui.drag.row.id, {.click = true});
	if (ui.drag.target == DragTarget::CAMERA && !ui.drag.moved && contains(picture, point) && !scene.spheres.empty()) {
		RenderRequest request = view_request(ui, scene.settings);
		request.channel = CHANNEL_COLOR; // so that the scene view is picked with a straight ray
		const vec2s in_picture = glms_vec2_sub(point, make_vec2(picture.x, picture.y));
		ui.document.selected = pick(*ui.renderer, scene, request, in_picture).sphere;
	}
	ui.drag = {};
	finish_input(ui, before);
}

// Over a row that has a value the wheel adjusts it. Elsewhere on the menu it scrolls, by moving the cursor.
static void turn_wheel_on_menu(Ui &ui, vec2s point, double notches)
{
	double steps = 0;
	ui.wheel_accumulator = std::modf(ui.wheel_accumulator + notches, &steps);
	const Row row = contains(ui.rows_box, point) ? row_under(ui, point) : Row{};
	ui.wheel_scrolls |= row.kind != RowKind::SWITCH && row.kind != RowKind::CHOICE && row.kind != RowKind::VALUE;
	if (steps == 0)
		return;
	if (ui.wheel_scrolls)
		return move_cursor(ui, steps > 0 ? -1 : 1);
	current_menu(ui).cursor = row.id;
	run_menu(ui, row.id, {.steps = steps});
}

void turn_wheel(Ui &ui, vec2s point, double notches)
{
	const Settings before = ui.document.scene.settings;
	if (ui.dialog != Dialog::NONE || ui.drag.target == DragTarget::ROW)
		return;
	if (is_over(ui, ui.rows_box, point) || is_over(ui, ui.tabs_box, point))
		turn_wheel_on_menu(ui, point, notches);
	else
		orbit_camera(ui.document.scene.settings, active_camera(before), 0, 0, std::pow(WHEEL_ZOOM, -notches));
	finish_input(ui, before);
}

void drop_file(Ui &ui, const Path &path)
{
	const Settings before = ui.document.scene.settings;
	const Setting &setting = *find_setting(extension_of(path) == "cube" ? "lut" : "env");
	if (extension_of(path) == "scene")
		report_error(ui, switch_scene(ui, absolute_path(path)));
	else if (!report_error(ui, type_setting(ui.document, setting, path.string())))
		notify(ui, setting.name + " " + path.filename().string());
	finish_input(ui, before);
}
