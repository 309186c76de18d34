// Draws the menu: the workspaces' tabs, and as many rows as there is room for.
#include "ui_parts.h"

const unsigned IDLE_COLOR = (DIM_COLOR & ~0xffU) | 0x90; // of a row that does nothing at present

struct Line {
	Readout text;
	size_t row;
};

// What does not fit beside its label goes below it.
static std::vector<Line> lines_of(const Interface &ui, const MenuRows &menu, int columns)
{
	std::vector<Line> lines;
	for (size_t at = 0; const Row &row : menu.rows) {
		const std::string label = (row.index > 0 ? " " : "") + row.label;
		const std::string value = at == menu.cursor && ui.typing ? *ui.typing + "▏" : row.value;
		const bool fits = text_columns(label) + 1 + text_columns(value) <= columns;
		for (const std::string &part : text_columns(label) <= columns ? Strings{label} : wrapped(label, columns))
			lines.push_back({{part, fits ? value : ""}, at});
		for (const std::string &part : fits ? Strings() : wrapped(value, columns - 2))
			lines.push_back({{"", part}, at});
		at++;
	}
	return lines;
}

static void draw_frame_graph(Canvas &canvas, Box box, const std::deque<double> &frame_seconds)
{
	int step = std::max(canvas.cell.width / 4, 1), x = box.x + box.width;
	double longest = 2 * TICK;
	for (double seconds : frame_seconds)
		longest = std::max(longest, seconds);
	for (auto frame = frame_seconds.rbegin(); frame != frame_seconds.rend() && (x -= step) >= box.x; ++frame) {
		int height = std::max(round_to_int(*frame / longest * box.height), 1);
		draw_box(canvas, {x, box.y + box.height - height, step, height}, SELECTED_COLOR);
	}
	draw_text(canvas, box.x, box.y, format("%.0f ms", longest * 1e3), DIM_COLOR);
}

static void draw_tabs(Canvas &canvas, Box tab, int current)
{
	const Strings titles = {"1 Simulate", "2 Edit", "3 Export"};
	draw_box(canvas, tab, PANEL_COLOR);
	tab.width /= WORKSPACE_COUNT;
	for (int workspace = 0; workspace < WORKSPACE_COUNT; workspace++, tab.x += tab.width) {
		bool in_use = workspace == current;
		draw_text(canvas, tab.x + (tab.width - text_columns(titles[workspace]) * canvas.cell.width) / 2,
		          tab.y + canvas.cell.height / 4, titles[workspace], in_use ? ACCENT_COLOR : DIM_COLOR);
		draw_box(canvas, {tab.x, tab.y + tab.height - 1, tab.width, 1}, in_use ? ACCENT_COLOR : SELECTED_COLOR);
	}
}

// It scrolls no further than it must to show the cursor's panel, or failing that the cursor.
static int first_line(const std::vector<Line> &lines, const MenuRows &menu, int shown)
{
	const int count = static_cast<int>(lines.size());
	int cursor = 0;
	while (lines[cursor].row != menu.cursor)
		cursor++;
	int row_end = cursor, panel_end = cursor;
	for (; panel_end < count && menu.rows[lines[panel_end].row].panel == menu.rows[menu.cursor].panel; panel_end++)
		row_end += lines[panel_end].row == menu.cursor;
	return std::clamp(std::max(std::min(panel_end + 1 - shown, cursor - (shown > 2)), row_end - shown), 0,
	                  count - shown);
}

void draw_menu(Canvas &canvas, Box room, Interface &ui, int workspace, const MenuRows &menu)
{
	const Size cell = canvas.cell;
	const std::vector<Line> lines = lines_of(ui, menu, room.width / cell.width - 2);
	Layout &layout =
	    ui.layout = {.tabs = {room.x, room.y, room.width, cell.height * 3 / 2}, .line_height = cell.height};
	const int count = static_cast<int>(lines.size()),
	          shown = std::clamp((room.height - layout.tabs.height) / cell.height, 1, count);
	const int first = first_line(lines, menu, shown);
	layout.rows = {room.x, room.y + layout.tabs.height, room.width, shown * cell.height};

	draw_tabs(canvas, layout.tabs, workspace);
	draw_box(canvas, layout.rows, PANEL_COLOR);
	Box box = {room.x, layout.rows.y, room.width, cell.height};
	for (const auto &[text, at] : std::span(lines).subspan(first, shown)) {
		const Row &row = menu.rows[at];
		if (at == menu.cursor)
			draw_box(canvas, box, SELECTED_COLOR);
		if (row.is_graph && box.y + cell.height < layout.rows.y + layout.rows.height)
			draw_frame_graph(canvas, {box.x + 2 * cell.width, box.y, box.width - 3 * cell.width, 2 * box.height},
			                 ui.readings.frame_seconds);
		unsigned color = !row.need.empty() ? (at == menu.cursor ? DIM_COLOR : IDLE_COLOR)
		                 : row.marked      ? ACCENT_COLOR
		                 : row.adjust      ? TEXT_COLOR
		                                   : DIM_COLOR;
		draw_pair(canvas, box, text, color, at == menu.cursor && row.need.empty() ? ACCENT_COLOR : color);
		layout.row_on_line.push_back(at);
		box.y += cell.height;
	}
	if (const int height = layout.rows.height; shown < count)
		draw_box(canvas, {room.x + room.width - 2, layout.rows.y + height * first / count, 2, height * shown / count},
		         DIM_COLOR);
}
