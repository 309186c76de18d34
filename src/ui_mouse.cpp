// What the mouse does. Points are in the screen's pixels.
#include "ui_parts.h"

constexpr double GRAB_PIXELS = 9, CLICK_PIXELS = 3; // before the screen's scale

static bool contains(Box box, vec2s point)
{
	int x = nearest_int(point.x) - box.x, y = nearest_int(point.y) - box.y;
	return x >= 0 && x < box.width && y >= 0 && y < box.height;
}

static bool click_overlay(Interface &ui, Document &document, vec2s point)
{
	const Layout &layout = ui.layout;
	if (contains(layout.tabs, point)) {
		document.scene.settings.workspace =
		    (nearest_int(point.x) - layout.tabs.x) * WORKSPACE_COUNT / layout.tabs.width;
		return true;
	}
	if (!contains(layout.rows, point))
		return false;
	std::vector<Row> rows = menu_rows(ui, document).rows;
	size_t at = layout.first_row + (nearest_int(point.y) - layout.rows.y) / layout.row_height;
	if (at < rows.size() && rows[at].adjust)
		put_cursor(ui.menus[document.scene.settings.workspace], rows[at]);
	if (at < rows.size() && rows[at].click)
		rows[at].click();
	return true;
}

static int grabbed_axis(const Interface &ui, const Document &document, vec2s point)
{
	int grabbed = -1;
	double nearest = GRAB_PIXELS * ui.screen_scale;
	for (int axis = 0; axis < 3; axis++)
		if (std::optional<Handle> handle = gizmo_handle(document.scene, document.selected, axis, ui.screen)) {
			vec2s on_handle =
			    glms_vec2_lerp(handle->from, handle->to, single(std::clamp(along_handle(*handle, point), 0.15, 1.1)));
			if (double away = glms_vec2_distance(point, on_handle); away < nearest) {
				nearest = away;
				grabbed = axis;
			}
		}
	return grabbed;
}

void press_mouse(Interface &ui, Document &document, vec2s point)
{
	ui.typing.reset();
	commit(document); // a drag starts from this
	if (std::exchange(ui.helping, false) || ui.question != Question::NONE ||
	    (shows_overlay(ui, document.scene.settings) && click_overlay(ui, document, point)))
		return;
	int axis = shows_overlay(ui, document.scene.settings) ? grabbed_axis(ui, document, point) : -1;
	ui.drag = {.from = point, .last = point, .axis = axis};
	ui.axis = axis >= 0 ? axis : ui.axis;
}

static void drag_sphere(const Interface &ui, Document &document, const Drag &drag, vec2s point)
{
	const Scene &before = document.committed.scene;
	int index = document.selected;
	if (std::optional<Handle> handle = gizmo_handle(before, index, drag.axis, ui.screen)) {
		double moved = (along_handle(*handle, point) - along_handle(*handle, drag.from)) * handle->length;
		move_sphere(document.scene.spheres[index], drag.axis, before.spheres[index].position[drag.axis] + moved,
		            document.scene.settings.snap);
	}
}

bool move_mouse(Interface &ui, Document &document, vec2s point)
{
	if (ui.crosshair)
		ui.crosshair = glms_vec2_clamp(glms_vec2_div(point, make_vec2(ui.screen.width, ui.screen.height)), 0, 1);
	if (!ui.drag)
		return ui.crosshair.has_value();
	Drag &drag = *ui.drag;
	drag.moved |= glms_vec2_distance(point, drag.from) > CLICK_PIXELS * ui.screen_scale;
	if (drag.moved && drag.axis >= 0)
		drag_sphere(ui, document, drag, point);
	else if (drag.moved)
		drag_camera(ui.pilot, document.scene.settings,
		            glms_vec2_divs(glms_vec2_sub(point, std::exchange(drag.last, point)), single(ui.screen.height)));
	return true;
}

void release_mouse(Interface &ui, vec2s point)
{
	if (std::optional<Drag> drag = std::exchange(ui.drag, std::nullopt); drag && drag->axis < 0 && !drag->moved)
		ui.requests.select_at = point;
}
