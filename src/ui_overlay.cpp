// What is drawn over the picture, and where. It only fills the canvas's list.
#include "ui_parts.h"

constexpr int LEAST_SIDE_COLUMNS = 30, MENU_COLUMNS = 36, CHART_COLUMNS = 44, INSET_COLUMNS = 56, COLORBAR_COLUMNS = 64;
constexpr int LEGEND_COLUMNS = 42, HINT_COLUMNS = 100, CAPTION_COLUMNS = 76, NOTE_COLUMNS = 60;
constexpr int LEAST_MENU_ROWS = 6, PROBE_ROWS = 12, BRIEF_PROBE_ROWS = 7, BRIEF_PROBE_COLUMNS = 26, ROOMY_ROWS = 30;
constexpr int SMALLEST_FONT_PIXELS = 7;
constexpr double SPARED_HEIGHTS = 0.36; // about the default view's shadow

// What the overlay is of.
struct Overlay {
	Interface &ui;
	const Scene &scene; // as its keyframes have it now
	int selected;
	const MenuRows &menu;
	bool has_menu;
};

// Of a box at the side, which leaves the middle clear if it can.
static int side_width(const Screen &screen, int most_columns)
{
	const int cell = screen.canvas.cell.width;
	const int clear = round_to_int((screen.bounds.width - SPARED_HEIGHTS * screen.bounds.height) / 2 / cell) - 2;
	return std::clamp(clear, LEAST_SIDE_COLUMNS, most_columns) * cell;
}

// `x` and `y` are 0 for the left or the top, and 1 for the right or the bottom.
static Box placed(const Screen &screen, Size size, double x, double y)
{
	const Box &bounds = screen.bounds;
	return {bounds.x + round_to_int(x * (bounds.width - size.width)),
	        bounds.y + round_to_int(y * (bounds.height - size.height)), size.width, size.height};
}

static std::string hint_for(const Interface &ui, int workspace, const Row &row)
{
	if (ui.typing)
		return "type a value, then enter; escape keeps the old one";
	if (!row.need.empty())
		return std::string(trim(row.label)) + " does nothing now: it needs " + row.need;
	if (row.index > 0)
		return std::string(trim(row.label)) + ": " + row.help;
	const char *special[WORKSPACE_COUNT] = {"runs the clock", "adds a sphere", "exports"};
	const Action actions[WORKSPACE_COUNT] = {Action::PLAY, Action::ADD, Action::EXPORT};
	return format("arrows choose and change, %s opens a panel, %s %s", key_for(Action::PANEL).c_str(),
	              key_for(actions[workspace]).c_str(), special[workspace]);
}

// It keeps room for a long one, so that nothing jumps as the cursor moves.
static void add_hint(Screen &screen, const std::string &hint)
{
	Canvas &canvas = screen.canvas;
	const Strings key = {key_for(Action::HELP) + " help"};
	const Box first = placed(screen, size_of_text(canvas, key), 0, 1);
	const int columns = std::max((screen.bounds.width - first.width) / canvas.cell.width - 2, 1);
	const Strings lines = wrapped(hint, columns);
	Box rest = placed(screen, size_of_text(canvas, lines), 0, 1);
	rest.x += first.width;
	draw_panel(canvas, {first.x, rest.y, first.width, rest.height}, key, ACCENT_COLOR);
	draw_panel(canvas, rest, lines, DIM_COLOR);
	screen.bounds.height -=
	    std::max(rest.height, divide_up(HINT_COLUMNS, columns) * canvas.cell.height) + canvas.cell.width / 2;
}

static void add_caption(Screen &screen, const std::string &caption)
{
	const Strings lines =
	    wrapped(caption, std::min(screen.bounds.width / screen.canvas.cell.width - 2, CAPTION_COLUMNS));
	if (!lines.empty())
		draw_panel(screen.canvas, claim_room(screen, placed(screen, size_of_text(screen.canvas, lines), 0.5, 1)), lines,
		           TEXT_COLOR);
}

static void add_probe(Screen &screen, const Overlay &overlay)
{
	Canvas &canvas = screen.canvas;
	std::vector<Readout> lines;
	const bool brief = !overlay.has_menu || probes_paths(overlay.scene.settings);
	const int width = brief ? BRIEF_PROBE_COLUMNS * canvas.cell.width : side_width(screen, MENU_COLUMNS);
	for (const auto &[label, value] : crosshair_readouts(overlay.ui.readings, brief))
		lines.push_back({text_columns(label + value) + 3 <= width / canvas.cell.width ? label : "", value});
	const int rows = static_cast<int>(lines.size()), most = std::max(rows, brief ? BRIEF_PROBE_ROWS : PROBE_ROWS);
	Box box = claim_room(screen, placed(screen, {width, most * canvas.cell.height}, 1, 0));
	box.height = rows * canvas.cell.height;
	draw_box(canvas, box, PANEL_COLOR);
	for (const Readout &line : lines) {
		draw_pair(canvas, box, line, DIM_COLOR, TEXT_COLOR);
		box.y += canvas.cell.height;
	}
}

static void add_readings(Screen &screen, const Overlay &overlay)
{
	Canvas &canvas = screen.canvas;
	const Size cell = canvas.cell;
	const Readings &readings = overlay.ui.readings;
	const Settings &settings = overlay.scene.settings;
	if (readings.legend.channel != CHANNEL_COLOR) {
		int columns = std::clamp((screen.bounds.width - side_width(screen, CHART_COLUMNS)) / cell.width - 1,
		                         LEGEND_COLUMNS, COLORBAR_COLUMNS);
		Box box = claim_room(screen, placed(screen, {columns * cell.width, colorbar_height(canvas)}, 1, 1));
		draw_box(canvas, box, PANEL_COLOR);
		draw_colorbar(canvas, box, readings.legend);
	}
	if (overlay.ui.crosshair)
		add_probe(screen, overlay);
	if (int width = side_width(screen, INSET_COLUMNS);
	    settings.inset != INSET_OFF && active_camera(settings) != ActiveCamera::EDITOR)
		draw_inset(canvas, claim_room(screen, placed(screen, {width, width * 2 / 3}, 0, overlay.has_menu)), overlay.ui,
		           overlay.scene);
	if (bool roomy = screen.bounds.height >= ROOMY_ROWS * cell.height; readings.chart)
		draw_chart(
		    canvas,
		    claim_room(screen,
		               placed(screen, {side_width(screen, CHART_COLUMNS), (roomy ? 10 : 7) * cell.height}, roomy, 1)),
		    *readings.chart);
}

// The newest comes first, and may lie on the picture's middle. An older one that finds no room is left out.
static void add_notes(Screen &screen, const Overlay &overlay)
{
	const Interface &ui = overlay.ui;
	std::deque<Note> notes = ui.notes;
	if (!ui.readings.progress.empty())
		notes.push_back({ui.readings.progress});
	if (ui.typing && !overlay.has_menu)
		notes.push_back({std::string(trim(overlay.menu.rows[overlay.menu.cursor].label)) + " " + *ui.typing + "▏"});
	for (auto note = notes.rbegin(); note != notes.rend(); ++note) {
		std::optional<Box> room;
		Strings lines;
		for (int attempt = 0; attempt < (note == notes.rbegin() ? 6 : 3) && !room; attempt++) {
			screen.spared = attempt < 3 ? screen.spared : Box{};
			lines = wrapped(note->text, NOTE_COLUMNS >> attempt % 3);
			room = find_room(screen, placed(screen, size_of_text(screen.canvas, lines), 1, 0));
		}
		if (room)
			draw_panel(screen.canvas, screen.taken.emplace_back(*room), lines,
			           note->is_error ? ERROR_COLOR : TEXT_COLOR);
		screen.crowded |= !room && note == notes.rbegin();
	}
}

// From its least room, the menu grows down until it meets something.
static void add_menu(Screen &screen, const Overlay &overlay)
{
	Box &room = screen.taken[0];
	room.height = screen.bounds.height;
	for (const Box &other : std::span(screen.taken).subspan(1))
		if (overlap(room, other))
			room.height = other.y - room.y - screen.canvas.cell.width / 2;
	draw_menu(screen.canvas, room, overlay.ui, overlay.scene.settings.workspace, overlay.menu);
	room.height = overlay.ui.layout.tabs.height + overlay.ui.layout.rows.height;
}

static void draw_crosshair(Canvas &canvas, Size size, vec2s part)
{
	const Size cell = canvas.cell;
	const double x = std::round(1.0 * part.x * size.width) + 0.5, y = std::round(1.0 * part.y * size.height) + 0.5;
	for (auto [dx, dy] : {Size{1, 0}, Size{-1, 0}, Size{0, 1}, Size{0, -1}})
		draw_stroke(canvas, make_vec2(x + dx * cell.width / 2.0, y + dy * cell.width / 2.0),
		            make_vec2(x + dx * cell.height, y + dy * cell.height), 0.7, TEXT_COLOR);
}

static Screen lay_out_boxes(const Overlay &overlay, int font_pixels, bool sparing)
{
	const Size size = overlay.ui.screen;
	const Settings &settings = overlay.scene.settings;
	Screen screen = {make_canvas(font_pixels)};
	const Size cell = screen.canvas.cell;
	screen.bounds = {cell.width, cell.width, size.width - 2 * cell.width, size.height - 2 * cell.width};
	if (overlay.has_menu) {
		add_hint(screen, hint_for(overlay.ui, settings.workspace, overlay.menu.rows[overlay.menu.cursor]));
		claim_room(screen, placed(screen, {side_width(screen, MENU_COLUMNS), LEAST_MENU_ROWS * cell.height}, 0, 0));
		draw_timeline(screen.canvas, {cell.width, size.height - cell.width + 1, screen.bounds.width, cell.width - 2},
		              overlay.scene);
	}
	if (int side = round_to_int(SPARED_HEIGHTS * size.height); sparing)
		screen.spared = {(size.width - side) / 2, (size.height - side) / 2, side, side};
	add_caption(screen, settings.caption);
	add_readings(screen, overlay);
	if (overlay.has_menu)
		add_menu(screen, overlay);
	add_notes(screen, overlay);
	return screen;
}

// If the boxes cannot all fit, they cover the picture's middle too; and if they still cannot, the font shrinks.
static Canvas lay_out_overlay(const Overlay &overlay, int font_pixels)
{
	Screen screen = lay_out_boxes(overlay, font_pixels, true);
	for (bool sparing = false; screen.crowded && (!sparing || font_pixels > SMALLEST_FONT_PIXELS); sparing = !sparing) {
		font_pixels = sparing ? std::max(font_pixels * 9 / 10, SMALLEST_FONT_PIXELS) : font_pixels;
		screen = lay_out_boxes(overlay, font_pixels, sparing);
	}
	const std::vector<Shape> boxes = std::exchange(screen.canvas.shapes, {});
	screen.spared = {};
	draw_editor_diagram(screen, overlay.ui, overlay.scene, overlay.has_menu ? overlay.selected : -1);
	if (overlay.ui.crosshair)
		draw_crosshair(screen.canvas, overlay.ui.screen, *overlay.ui.crosshair);
	std::ranges::copy(boxes, std::back_inserter(screen.canvas.shapes));
	return screen.canvas;
}

// It has the screen to itself.
static Canvas lay_out_question(const Interface &ui, const Document &document, int font_pixels)
{
	const bool quitting = ui.question == Question::SAVE_FIRST;
	Canvas canvas = make_canvas(font_pixels);
	const Size cell = canvas.cell;
	const int columns = ui.screen.width / cell.width - 2;
	const std::string others =
	    ui.set_aside.empty() ? "" : format(" Edited scenes after this: %zu.", ui.set_aside.size());
	const Strings question =
	    wrapped(quitting ? "Save the edits to " + scene_name(document) + " before quitting?" + others
	                     : "The scene's file has changes of its own.",
	            columns);
	Strings lines = wrapped(quitting ? "y: save them. n: discard them. escape: stay."
	                                 : "l: load them. o: overwrite them. escape: later.",
	                        columns);
	lines.insert(lines.begin(), question.size() + 1, "");
	const Size size = {std::max(size_of_text(canvas, question).width, size_of_text(canvas, lines).width),
	                   size_of_text(canvas, lines).height + cell.height};
	if (size.height > ui.screen.height && font_pixels > SMALLEST_FONT_PIXELS)
		return lay_out_question(ui, document, font_pixels - 1);
	const Box box = {(ui.screen.width - size.width) / 2, (ui.screen.height - size.height) / 2, size.width, size.height};
	draw_box(canvas, box, PANEL_COLOR | 0xff);
	for (size_t line = 0; line < lines.size(); line++)
		draw_text(canvas, box.x + cell.width, box.y + cell.height / 2 + static_cast<int>(line) * cell.height,
		          line < question.size() ? question[line] : lines[line],
		          line < question.size() ? TEXT_COLOR : ACCENT_COLOR);
	return canvas;
}

Canvas lay_out_screen(Interface &ui, Document &document)
{
	const Settings &settings = document.scene.settings;
	const int font_pixels = std::max(round_to_int(FONT_PIXELS * settings.ui_scale * ui.screen_scale), 1);
	if (ui.question != Question::NONE) // even if the overlay is hidden
		return lay_out_question(ui, document, font_pixels);
	if (!shows_overlay(ui, settings))
		return make_canvas(font_pixels);
	if (ui.helping)
		return lay_out_help(ui, font_pixels);
	const Scene now = scene_now(document);
	return lay_out_overlay({ui, now, document.selected, menu_rows(ui, document), shows_menu(ui, settings)},
	                       font_pixels);
}
