// What the mouse does. Points are in the screen's pixels.
#include "ui_parts.h"

constexpr double GRAB_PIXELS = 9, CLICK_PIXELS = 3; // before the screen's scale

static bool contains(Box box, vec2s point)
{
	int x = round_to_int(point.x) - box.x, y = round_to_int(point.y) - box.y;
	return x >= 0 && x < box.width && y >= 0 && y < box.height;
}

// It puts the cursor there, if that can be.
static std::optional<Row> row_under(Interface &ui, Document &document, vec2s point)
{
	const Layout &layout = ui.layout;
	if (!shows_menu(ui, document.scene.settings) || !contains(layout.rows, point))
		return {};
	const std::vector<Row> rows = menu_rows(ui, document).rows;
	const Row &row = rows[std::min(layout.row_on_line[(round_to_int(point.y) - layout.rows.y) / layout.line_height],
	                               rows.size() - 1)];
	if (row.adjust)
		put_cursor(ui.menus[document.scene.settings.workspace], row);
	return row;
}

static bool click_menu(Interface &ui, Document &document, vec2s point)
{
	if (const Box &tabs = ui.layout.tabs; contains(tabs, point)) {
		document.scene.settings.workspace = (round_to_int(point.x) - tabs.x) * WORKSPACE_COUNT / tabs.width;
		return true;
	}
	std::optional<Row> row = row_under(ui, document, point);
	if (row && row->click)
		row->click();
	else if (row && row->adjust)
		ui.drag = {.from = point, .last = point, .axis = -1, .on_row = true};
	return row.has_value();
}

static void adjust_cursors_row(Interface &ui, Document &document, int steps, bool by_click)
{
	auto [rows, cursor] = menu_rows(ui, document);
	if (steps != 0 && rows[cursor].toggles == by_click)
		rows[cursor].adjust(steps);
}

void drag_row(Interface &ui, Document &document, vec2s point)
{
	if (!ui.drag || !ui.drag->on_row)
		return;
	Drag &drag = *ui.drag;
	const double step = std::max(ui.layout.line_height / 3, 1);
	const int steps = static_cast<int>((point.x - drag.last.x) / step);
	drag.last.x += to_float(steps * step);
	drag.moved |= steps != 0;
	adjust_cursors_row(ui, document, steps, false);
}

// Over the tabs, a title or a read-out it moves the cursor, which scrolls the menu.
void turn_wheel(Interface &ui, Document &document, vec2s point, double notches)
{
	if (ui.question != Question::NONE || ui.typing || (ui.drag && ui.drag->on_row))
		return;
	Menu &menu = ui.menus[document.scene.settings.workspace];
	const Menu before = menu;
	std::optional<Row> row = ui.helping ? std::nullopt : row_under(ui, document, point);
	if (!row && !(shows_menu(ui, document.scene.settings) && contains(ui.layout.tabs, point)))
		return zoom_camera(document.scene.settings, notches);
	const int steps = static_cast<int>(ui.notches += notches);
	ui.notches -= steps;
	if (steps != 0 && row && row->adjust && !row->click && !ui.scrolling) {
		row->adjust(steps);
	} else if (steps != 0) {
		ui.scrolling = true;
		menu = before;
		move_cursor(ui, document, steps > 0 ? -1 : 1);
	}
}

static int grabbed_axis(const Interface &ui, const Document &document, vec2s point)
{
	int grabbed = -1;
	double nearest = GRAB_PIXELS * ui.screen_scale;
	for (int axis = 0; axis < 3; axis++)
		if (std::optional<Handle> handle = gizmo_handle(document.scene, document.selected, axis, ui.screen)) {
			vec2s on_handle =
			    glms_vec2_lerp(handle->from, handle->to, to_float(std::clamp(along_handle(*handle, point), 0.15, 1.1)));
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
	    (shows_menu(ui, document.scene.settings) && click_menu(ui, document, point)))
		return;
	int axis = shows_menu(ui, document.scene.settings) ? grabbed_axis(ui, document, point) : -1;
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
	ui.scrolling = false;
	if (ui.crosshair)
		ui.crosshair = glms_vec2_clamp(glms_vec2_div(point, make_vec2(ui.screen.width, ui.screen.height)), 0, 1);
	if (!ui.drag || ui.drag->on_row)
		return ui.crosshair.has_value();
	Drag &drag = *ui.drag;
	drag.moved |= glms_vec2_distance(point, drag.from) > CLICK_PIXELS * ui.screen_scale;
	if (drag.moved && drag.axis >= 0)
		drag_sphere(ui, document, drag, point);
	else if (drag.moved)
		drag_camera(ui.pilot, document.scene.settings,
		            glms_vec2_divs(glms_vec2_sub(point, std::exchange(drag.last, point)), to_float(ui.screen.height)));
	return true;
}

void release_mouse(Interface &ui, Document &document, vec2s point)
{
	std::optional<Drag> drag = std::exchange(ui.drag, std::nullopt);
	if (drag && !drag->moved && drag->on_row)
		adjust_cursors_row(ui, document, 1, true);
	else if (drag && !drag->moved && drag->axis < 0)
		ui.requests.select_at = point;
}
