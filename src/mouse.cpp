#include "mouse.h"

#include "gizmo.h"
#include "panels.h"

#include <algorithm>
#include <cmath>

constexpr double GRAB_PIXELS = 9, CLICK_PIXELS = 3; // before the screen's scale

static bool contains(Box box, vec2s point)
{
	int x = nearest_int(point.x) - box.x, y = nearest_int(point.y) - box.y;
	return x >= 0 && x < box.width && y >= 0 && y < box.height;
}

static bool click_overlay(App &app, vec2s point)
{
	const Layout &layout = app.layout;
	Revision before = {app.scene, app.editor.selected};
	if (contains(layout.tabs, point)) {
		app.scene.settings.workspace = (nearest_int(point.x) - layout.tabs.x) * WORKSPACE_COUNT / layout.tabs.width;
		check_edit(app, before);
		return true;
	}
	if (!contains(layout.rows, point))
		return false;
	std::vector<Row> rows = workspace_rows(app);
	size_t at = layout.first_row + (nearest_int(point.y) - layout.rows.y) / layout.row_height;
	if (at < rows.size() && rows[at].adjust)
		put_cursor(app, rows[at]);
	if (at < rows.size() && rows[at].click)
		rows[at].click();
	return true;
}

static int grabbed_axis(const App &app, vec2s point)
{
	int grabbed = -1;
	double nearest = GRAB_PIXELS * app.screen_scale;
	for (int axis = 0; axis < 3; axis++)
		if (std::optional<Handle> handle = gizmo_handle(app.scene, app.editor.selected, axis, app.screen)) {
			vec2s on_handle =
			    glms_vec2_lerp(handle->from, handle->to, single(std::clamp(along_handle(*handle, point), 0.15, 1.1)));
			if (double away = glms_vec2_distance(point, on_handle); away < nearest) {
				nearest = away;
				grabbed = axis;
			}
		}
	return grabbed;
}

void press_mouse(App &app, vec2s point)
{
	app.typing.reset();
	if (std::exchange(app.helping, false) || app.asking_to_quit || (shows_overlay(app) && click_overlay(app, point)))
		return;
	int axis = shows_overlay(app) ? grabbed_axis(app, point) : -1;
	app.drag = {.from = point, .last = point, .axis = axis, .before = {app.scene, app.editor.selected}};
	app.editor.axis = axis >= 0 ? axis : app.editor.axis;
}

static void drag_sphere(App &app, const Drag &drag, vec2s point)
{
	int index = drag.before.selected;
	if (std::optional<Handle> handle = gizmo_handle(drag.before.scene, index, drag.axis, app.screen)) {
		double moved = (along_handle(*handle, point) - along_handle(*handle, drag.from)) * handle->length;
		move_sphere(app.scene.spheres[index], drag.axis, drag.before.scene.spheres[index].position[drag.axis] + moved,
		            app.scene.settings.snap);
	}
}

bool move_mouse(App &app, vec2s point)
{
	if (app.probe)
		app.probe = glms_vec2_clamp(glms_vec2_div(point, make_vec2(app.screen.width, app.screen.height)), 0, 1);
	if (!app.drag)
		return app.probe.has_value();
	Drag &drag = *app.drag;
	drag.moved |= glms_vec2_distance(point, drag.from) > CLICK_PIXELS * app.screen_scale;
	if (drag.moved && drag.axis >= 0)
		drag_sphere(app, drag, point);
	else if (drag.moved)
		drag_camera(app.pilot, app.scene.settings,
		            glms_vec2_divs(glms_vec2_sub(point, std::exchange(drag.last, point)), single(app.screen.height)));
	return true;
}

void release_mouse(App &app, vec2s point)
{
	std::optional<Drag> drag = std::exchange(app.drag, std::nullopt);
	if (drag && drag->axis >= 0) {
		record_edit(app.editor, drag->before, app.scene);
	} else if (drag && !drag->moved) {
		Shot shot = still_shot(app.scene.settings);
		shot.size = app.screen;
		set_stage(app.renderer.stage, app.scene, shot);
		app.editor.selected = pick(app.renderer.stage, point, shows_scene_view(app.scene.settings)).sphere;
	}
}

void turn_wheel(App &app, double notches)
{
	zoom_camera(app.scene.settings, std::pow(WHEEL_ZOOM, -notches));
}
