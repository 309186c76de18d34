// What is drawn over the picture. It only fills the canvas's list.
#include "ui_parts.h"

constexpr int PANEL_COLUMNS = 36, CROSSHAIR_COLUMNS = 34, PLOT_COLUMNS = 44, PLOT_ROWS = 10, COLORBAR_COLUMNS = 64;
constexpr unsigned SHADOW_COLOR = 0x000000c0;

double stroke_width(const Canvas &canvas)
{
	return std::max(canvas.font_pixels / 10.0, 1.0);
}

// With a dark edge, so that it shows on the disk as on the sky.
static void draw_stroke(Canvas &canvas, vec2s from, vec2s to, double weight, unsigned color)
{
	draw_line(canvas, from, to, (weight + 1.4) * stroke_width(canvas), SHADOW_COLOR);
	draw_line(canvas, from, to, weight * stroke_width(canvas), color);
}

// A label on the left and a value on the right, which gives way if there is no room.
static void draw_pair(Canvas &canvas, Box box, const Readout &pair, unsigned label_color, unsigned value_color)
{
	int columns = box.width / canvas.cell.width - 2;
	std::string label = text_columns(pair.label) > columns ? pair.label.substr(0, columns - 1) + "…" : pair.label;
	std::string value = shorten(pair.value, columns - text_columns(label) - !label.empty());
	draw_text(canvas, box.x + canvas.cell.width, box.y, label, label_color);
	draw_text(canvas, box.x + box.width - (text_columns(value) + 1) * canvas.cell.width, box.y, value, value_color);
}

static void draw_frame_graph(Canvas &canvas, Box box, const std::deque<double> &frame_seconds)
{
	int step = std::max(canvas.cell.width / 4, 1), x = box.x + box.width;
	double longest = 2 * TICK;
	for (double seconds : frame_seconds)
		longest = std::max(longest, seconds);
	for (auto frame = frame_seconds.rbegin(); frame != frame_seconds.rend() && (x -= step) >= box.x; ++frame) {
		int height = std::max(nearest_int(*frame / longest * box.height), 1);
		draw_box(canvas, {x, box.y + box.height - height, step, height}, SELECTED_COLOR);
	}
	draw_text(canvas, box.x, box.y, format("%.0f ms", longest * 1e3), DIM_COLOR);
}

static void draw_row(Canvas &canvas, const Interface &ui, Box box, const Row &row, bool at_cursor)
{
	if (at_cursor)
		draw_box(canvas, box, SELECTED_COLOR);
	if (row.is_graph)
		draw_frame_graph(canvas,
		                 {box.x + 3 * canvas.cell.width, box.y, box.width - 4 * canvas.cell.width, 2 * box.height},
		                 ui.readings.frame_seconds);
	bool typed = at_cursor && ui.typing;
	unsigned color = row.marked ? ACCENT_COLOR : row.adjust ? TEXT_COLOR : DIM_COLOR;
	Readout pair = {(row.index > 0 && !row.label.empty() ? "  " : "") + row.label,
	                typed ? *ui.typing + "▏" : row.value};
	draw_pair(canvas, box, pair, color, at_cursor ? ACCENT_COLOR : color);
}

static void draw_tabs(Canvas &canvas, Box tab, int current)
{
	const Words titles = {"1 Simulate", "2 Edit", "3 Export"};
	draw_box(canvas, tab, PANEL_COLOR);
	tab.width /= WORKSPACE_COUNT;
	for (int workspace = 0; workspace < WORKSPACE_COUNT; workspace++, tab.x += tab.width) {
		bool in_use = workspace == current;
		draw_text(canvas, tab.x + (tab.width - text_columns(titles[workspace]) * canvas.cell.width) / 2,
		          tab.y + canvas.cell.height / 4, titles[workspace], in_use ? ACCENT_COLOR : DIM_COLOR);
		draw_box(canvas, {tab.x, tab.y + tab.height - 1, tab.width, 1}, in_use ? ACCENT_COLOR : SELECTED_COLOR);
	}
}

// Scrolls no further than it must to show the cursor's panel, or failing that the cursor.
static void draw_panels(Canvas &canvas, Interface &ui, int workspace, const std::vector<Row> &rows, int cursor)
{
	const Size cell = canvas.cell;
	Layout &layout = ui.layout;
	layout.tabs = {cell.width, cell.width, PANEL_COLUMNS * cell.width, cell.height * 3 / 2};
	int top = layout.tabs.y + layout.tabs.height, count = static_cast<int>(rows.size()), panel_end = cursor;
	int shown = std::clamp((ui.screen.height - top) / cell.height - 2, 1, count);
	while (panel_end < count && rows[panel_end].panel == rows[cursor].panel)
		panel_end++;
	layout.first_row = std::clamp(std::min(panel_end + 1 - shown, cursor - (shown > 2)), 0, count - shown);
	layout.row_height = cell.height;
	layout.rows = {layout.tabs.x, top, layout.tabs.width, shown * cell.height};

	draw_tabs(canvas, layout.tabs, workspace);
	draw_box(canvas, layout.rows, PANEL_COLOR);
	for (int line = 0; line < shown; line++)
		draw_row(canvas, ui, {layout.rows.x, top + line * cell.height, layout.rows.width, cell.height},
		         rows[layout.first_row + line], layout.first_row + line == cursor);
	if (shown < count)
		draw_box(canvas,
		         {layout.rows.x + layout.rows.width - 2, top + layout.rows.height * layout.first_row / count, 2,
		          layout.rows.height * shown / count},
		         DIM_COLOR);
}

// One line of text on a ground of its own. Returns its width.
static int draw_label(Canvas &canvas, int x, int y, const std::string &text, unsigned color)
{
	int width = (text_columns(text) + 2) * canvas.cell.width;
	draw_box(canvas, {x, y, width, canvas.cell.height}, PANEL_COLOR);
	draw_text(canvas, x + canvas.cell.width, y, text, color);
	return width;
}

static std::string hint_for(const Interface &ui, int workspace, const Row &row)
{
	if (ui.typing)
		return "type a value, then enter; escape keeps the old one";
	if (row.index > 0)
		return std::string(trim(row.label)) + ": " + row.help;
	const char *special[WORKSPACE_COUNT] = {"runs the clock", "adds a sphere", "exports"};
	const Action actions[WORKSPACE_COUNT] = {Action::PLAY, Action::ADD, Action::EXPORT};
	return format("arrows choose and change, %s goes to the next panel, %s %s", key_for(Action::PANEL).c_str(),
	              key_for(actions[workspace]).c_str(), special[workspace]);
}

static void draw_hint(Canvas &canvas, Size screen, const std::string &hint)
{
	int x = canvas.cell.width, y = screen.height - canvas.cell.height - canvas.cell.width;
	x += draw_label(canvas, x, y, key_for(Action::HELP) + " help", ACCENT_COLOR);
	draw_label(canvas, x, y, hint, DIM_COLOR);
}

static Words wrapped(const std::string &text, int columns)
{
	Words lines;
	for (const std::string &word : split(text))
		if (!lines.empty() && text_columns(lines.back() + " " + word) <= columns)
			lines.back() += " " + word;
		else
			lines.push_back(shorten(word, columns));
	return lines;
}

static void draw_notes(Canvas &canvas, const Interface &ui)
{
	std::deque<Note> notes = ui.notes;
	if (!ui.readings.progress.empty())
		notes.push_back({ui.readings.progress});
	int columns = std::max(ui.screen.width / canvas.cell.width - PANEL_COLUMNS - 5, 20), y = canvas.cell.width;
	for (const Note &note : notes)
		for (const std::string &line : wrapped(note.text, columns)) {
			draw_label(canvas, ui.screen.width - (text_columns(line) + 3) * canvas.cell.width, y, line,
			           note.is_error ? ERROR_COLOR : TEXT_COLOR);
			y += canvas.cell.height;
		}
}

static void draw_gizmo(Canvas &canvas, const Interface &ui, const Document &document)
{
	for (int axis = 0; axis < 3; axis++)
		if (std::optional<Handle> handle = gizmo_handle(document.scene, document.selected, axis, ui.screen)) {
			draw_stroke(canvas, handle->from, handle->to, axis == ui.axis ? 2.4 : 1, AXIS_COLORS[axis]);
			draw_stroke(canvas, handle->to, handle->to, 6, AXIS_COLORS[axis]);
			draw_text(canvas, nearest_int(handle->to.x) + canvas.cell.width,
			          nearest_int(handle->to.y) - canvas.cell.height, std::string{"xyz"[axis]}, AXIS_COLORS[axis]);
		}
}

static void draw_crosshair(Canvas &canvas, const Interface &ui, vec2s part)
{
	const std::vector<Readout> readouts = crosshair_readouts(ui.readings);
	const Size cell = canvas.cell;
	int x = nearest_int(1.0 * part.x * ui.screen.width), y = nearest_int(1.0 * part.y * ui.screen.height);
	for (auto [dx, dy] : {Size{1, 0}, Size{-1, 0}, Size{0, 1}, Size{0, -1}})
		draw_stroke(canvas, make_vec2(x + 0.5 + dx * cell.width / 2.0, y + 0.5 + dy * cell.width / 2.0),
		            make_vec2(x + 0.5 + dx * cell.height, y + 0.5 + dy * cell.height), 0.7, TEXT_COLOR);
	Box box = {x + cell.height, y + cell.height, CROSSHAIR_COLUMNS * cell.width,
	           static_cast<int>(readouts.size()) * cell.height};
	if (box.x + box.width > ui.screen.width)
		box.x = std::max(x - cell.height - box.width, 0);
	if (box.y + box.height > ui.screen.height)
		box.y = std::max(y - cell.height - box.height, 0);
	draw_box(canvas, box, PANEL_COLOR);
	for (const Readout &readout : readouts) {
		draw_pair(canvas, box, readout, DIM_COLOR, TEXT_COLOR);
		box.y += cell.height;
	}
}

// The colour bar and the plot stack upward from the bottom right corner.
static void draw_charts(Canvas &canvas, const Interface &ui)
{
	const Size cell = canvas.cell;
	int bottom = ui.screen.height - 2 * cell.height;
	auto next_box = [&](int columns, int height) {
		int width = std::min(columns * cell.width,
		                     std::max(ui.screen.width - (PANEL_COLUMNS + 3) * cell.width, 16 * cell.width));
		bottom -= height + cell.width;
		return Box{ui.screen.width - cell.width - width, bottom + cell.width, width, height};
	};
	if (ui.readings.legend.channel != CHANNEL_COLOR) {
		Box box = next_box(COLORBAR_COLUMNS, colorbar_height(canvas));
		draw_box(canvas, box, PANEL_COLOR);
		draw_colorbar(canvas, box, ui.readings.legend);
	}
	if (ui.readings.chart)
		draw_chart(canvas, next_box(PLOT_COLUMNS, PLOT_ROWS * cell.height), *ui.readings.chart);
}

static void draw_question(Canvas &canvas, Size screen, Question asked)
{
	bool quitting = asked == Question::SAVE_FIRST;
	const std::string question =
	    quitting ? "There are unsaved edits. Save them?" : "The scene's file has changes of its own.";
	const std::string answers =
	    quitting ? "y save and quit   n quit   escape stay" : "l load them   o overwrite them   escape later";
	Size size = {(text_columns(answers) + 4) * canvas.cell.width, 4 * canvas.cell.height};
	Box box = {(screen.width - size.width) / 2, (screen.height - size.height) / 2, size.width, size.height};
	draw_box(canvas, box, PANEL_COLOR | 0xff);
	draw_text(canvas, box.x + 2 * canvas.cell.width, box.y + canvas.cell.height * 3 / 4, question, TEXT_COLOR);
	draw_text(canvas, box.x + 2 * canvas.cell.width, box.y + canvas.cell.height * 9 / 4, answers, ACCENT_COLOR);
}

Canvas lay_out_screen(Interface &ui, Document &document)
{
	const Settings &settings = document.scene.settings;
	int font_pixels = std::max(nearest_int(FONT_PIXELS * settings.ui_scale * ui.screen_scale), 1);
	if (shows_overlay(ui, settings) && ui.helping && ui.question == Question::NONE)
		return lay_out_help(ui.screen, font_pixels);
	Canvas canvas = make_canvas(font_pixels);
	if (shows_overlay(ui, settings) && !ui.helping) {
		auto [rows, cursor] = menu_rows(ui, document);
		draw_gizmo(canvas, ui, document);
		draw_charts(canvas, ui);
		draw_panels(canvas, ui, settings.workspace, rows, static_cast<int>(cursor));
		draw_hint(canvas, ui.screen, hint_for(ui, settings.workspace, rows[cursor]));
		int thin = canvas.cell.width - 2;
		draw_timeline(canvas,
		              {canvas.cell.width, ui.screen.height - thin - 1, ui.screen.width - 2 * canvas.cell.width, thin},
		              document.scene);
		if (ui.crosshair)
			draw_crosshair(canvas, ui, *ui.crosshair);
		draw_notes(canvas, ui);
	}
	if (ui.question != Question::NONE) // even if the overlay is hidden
		draw_question(canvas, ui.screen, ui.question);
	return canvas;
}
