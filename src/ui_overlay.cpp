// The overlay's layout. Each panel is cut from an edge of the area that is still free, in a fixed order:
//
//     +--------+---------------------------+
//     | menu   |    camera, probe, notices |     While the inset (of light paths) or the chart is shown,
//     |        |                           |     the picture shrinks to the right of them.
//     | inset  |                colour bar |
//     | chart  |          caption          |     The help and the dialogs replace all this.
//     | keys   | hint                      |
//     +--------+---------------------------+
//
// Nothing here touches the GPU: the result is a Canvas, a list of shapes.
#include "ui.h"

// Sizes in characters.
constexpr Size MIN_SCREEN = {70, 20}, MIN_CAPTION_SCREEN = {32, 10}; // the font shrinks to keep the screen this large
constexpr int MIN_MENU_COLUMNS = 31, MAX_MENU_COLUMNS = 36, MIN_SIDE_COLUMNS = 26, MAX_SIDE_COLUMNS = 56;
constexpr int BRIEF_COLUMNS = 26, PROBE_COLUMNS = 36, NOTICE_COLUMNS = 60, COLORBAR_COLUMNS = 64, CAPTION_COLUMNS = 76;
constexpr int DIALOG_COLUMNS = 64, HELP_KEY_COLUMNS = 23, HELP_COLUMNS = 56, MIN_MENU_ROWS = 5, CHART_ROWS = 10;

constexpr int MIN_FONT_PIXELS = 5;
constexpr unsigned OUTLINE_COLOR = 0x000000c0;

// Where a panel goes in the free area.
struct Anchor {
	double x; // 0 is the left, and 1 the right
	bool at_top;
};

constexpr Anchor TOP_RIGHT = {1, true}, BOTTOM_LEFT = {0}, BOTTOM_CENTER = {0.5}, BOTTOM_RIGHT = {1};

// Text and lines

// A word that is longer than a line, such as a path, is broken.
static Strings wrap_text(const std::string &text, int columns)
{
	Strings lines;
	for (const std::string &paragraph : split(text, "\r\n")) {
		lines.emplace_back();
		for (const std::string &word : split(paragraph)) {
			if (!lines.back().empty() && text_columns(lines.back() + " " + word) > columns)
				lines.emplace_back();
			for (char byte : (lines.back().empty() ? "" : " ") + word) {
				const bool starts_character = (byte & 0xc0) != 0x80;
				if (starts_character && text_columns(lines.back()) >= std::max(columns, 1))
					lines.emplace_back();
				lines.back() += byte;
			}
		}
	}
	return lines;
}

// Draws as many lines as fit in the box.
static void draw_lines(Canvas &canvas, Box box, const Strings &lines, unsigned color)
{
	for (int line = 0; line < std::ssize(lines) && (line + 1) * canvas.cell.height <= box.height; line++)
		draw_text(canvas, box.x + canvas.cell.width, box.y + line * canvas.cell.height, lines[line], color);
}

// The label goes on the left, and as much of the value as fits on the right.
void draw_row(Canvas &canvas, Box line, const Row &row, unsigned label_color, unsigned value_color)
{
	const int cell = canvas.cell.width;
	const std::string value = shorten(row.value, std::max(line.width / cell - text_columns(row.label) - 3, 1));
	draw_text(canvas, line.x + cell, line.y, row.label, label_color);
	draw_text(canvas, line.x + line.width - (text_columns(value) + 1) * cell, line.y, value, value_color);
}

double stroke_width(const Canvas &canvas)
{
	return std::max(canvas.font_pixels / 10.0, 1.0);
}

void draw_outlined_line(Canvas &canvas, vec2s from, vec2s to, double weight, unsigned color)
{
	draw_line(canvas, from, to, (weight + 1.4) * stroke_width(canvas), OUTLINE_COLOR);
	draw_line(canvas, from, to, weight * stroke_width(canvas), color);
}

// Sizes and places

// An empty canvas with the font that ui-scale asks for, or the largest that fits this many characters on the screen.
static Canvas fitted_canvas(const Ui &ui, Size characters)
{
	const double scale = ui.document.scene.settings.ui_scale * ui.screen_scale;
	Canvas canvas = make_canvas(std::max(round_to_int(FONT_PIXELS * scale), MIN_FONT_PIXELS));
	while (canvas.font_pixels > MIN_FONT_PIXELS && (characters.width * canvas.cell.width > ui.screen.width ||
	                                                characters.height * canvas.cell.height > ui.screen.height))
		canvas = make_canvas(canvas.font_pixels - 1);
	return canvas;
}

static bool has_side_panels(const Ui &ui, const Settings &settings)
{
	return shows_overlay(ui) && (shows_inset(settings) || shows_chart(settings));
}

// The width of the left column, in pixels.
static int column_width(const Ui &ui, const Settings &settings, Size cell)
{
	const int fewest = shows_menu(ui) ? MIN_MENU_COLUMNS : MIN_SIDE_COLUMNS;
	const int most = has_side_panels(ui, settings) ? MAX_SIDE_COLUMNS : MAX_MENU_COLUMNS;
	return std::clamp(ui.screen.width * 3 / 10 / cell.width, fewest, most) * cell.width;
}

// The picture keeps the screen's proportions, so that moving it aside crops nothing.
Box picture_box(const Ui &ui)
{
	const Settings settings = keyed_settings(ui.document.scene);
	const auto [screen_width, screen_height] = ui.screen;
	if (!has_side_panels(ui, settings))
		return {0, 0, screen_width, screen_height};
	const Size cell = fitted_canvas(ui, MIN_SCREEN).cell;
	const int left = std::min(column_width(ui, settings, cell) + cell.width * 3 / 2, screen_width / 2);
	const int width = screen_width - left, height = std::max(screen_height * width / screen_width, 1);
	return {left, (screen_height - height) / 2, width, height};
}

// Draws an empty panel, and cuts its strip and a gap from the free area. It is smaller than asked if that runs out.
static Box add_panel(Canvas &canvas, Box &free, Anchor anchor, Size size, unsigned color = PANEL_COLOR)
{
	const int width = std::min(size.width, free.width), height = std::clamp(size.height, 0, std::max(free.height, 0));
	const Box box = {free.x + round_to_int(anchor.x * (free.width - width)),
	                 anchor.at_top ? free.y : free.y + free.height - height, width, height};
	if (height == 0)
		return box;
	draw_box(canvas, box, color);
	const int used = height + canvas.cell.width / 2;
	free.y += anchor.at_top ? used : 0;
	free.height -= used;
	return box;
}

static void add_text(Canvas &canvas, Box &free, Anchor anchor, const std::string &text, unsigned color,
                     int max_columns = NOTICE_COLUMNS)
{
	const Size cell = canvas.cell;
	const Strings lines = wrap_text(text, std::min(free.width / cell.width - 2, max_columns));
	Size size = {0, std::min(static_cast<int>(lines.size()), free.height / cell.height) * cell.height};
	for (const std::string &line : lines)
		size.width = std::max(size.width, (text_columns(line) + 2) * cell.width);
	draw_lines(canvas, add_panel(canvas, free, anchor, size), lines, color);
}

// Draws as many rows as fit while leaving one line free for a notice.
static void add_table(Canvas &canvas, Box &free, const std::vector<Row> &rows, int columns)
{
	const Size cell = canvas.cell;
	const int count = std::min(static_cast<int>(rows.size()), (free.height - cell.width) / cell.height - 1);
	const Box box = add_panel(canvas, free, TOP_RIGHT, {columns * cell.width, count * cell.height});
	for (int index = 0; index < count; index++)
		draw_row(canvas, {box.x, box.y + index * cell.height, box.width, cell.height}, rows[index],
		         rows[index].highlighted ? ACCENT_COLOR : DIM_COLOR, TEXT_COLOR);
}

// The panels

static std::string hint_text(Ui &ui)
{
	const Row row = cursor_row(ui);
	const std::string name(trim(row.label));
	if (ui.dialog == Dialog::EDIT_ROW)
		return ui.dialog_note.empty() ? "type a value, then enter; tab completes; escape cancels" : ui.dialog_note;
	if (!row.requirement.empty())
		return name + " does nothing now: it needs " + row.requirement;
	if (row.kind != RowKind::TITLE)
		return name + ": " + row.help;
	const std::string tips[WORKSPACE_COUNT] = {bound_key(Action::PLAY) + " runs the clock",
	                                           bound_key(Action::ADD) + " adds a sphere, " +
	                                               bound_key(Action::ADD_STAR) + " a star",
	                                           bound_key(Action::EXPORT) + " exports"};
	return "arrows choose and change, " + bound_key(Action::PANEL) + " opens a panel, " +
	       tips[ui.document.scene.settings.workspace];
}

// Draws at most one mark for each pixel, by binary search, however many keyframes there are.
static void draw_timeline(Canvas &canvas, Box box, const Keyframes &keys, double now)
{
	const int mark = std::max(box.height / 3, 1);
	if (keys.empty() || box.width <= mark)
		return;
	const double start = std::min({keys.front().time, now, 0.0});
	const double seconds_per_pixel = std::max(std::max(keys.back().time, now) - start, 1e-9) / (box.width - mark);
	draw_box(canvas, {box.x, box.y + mark, box.width, mark}, SELECTED_COLOR);
	draw_box(canvas, {box.x, box.y + mark, round_to_int((now - start) / seconds_per_pixel), mark}, ACCENT_COLOR);
	for (auto key = keys.begin(); key != keys.end();) {
		draw_box(canvas, {box.x + round_to_int((key->time - start) / seconds_per_pixel), box.y, mark, 3 * mark},
		         key->time == now ? ACCENT_COLOR : TEXT_COLOR);
		key = std::ranges::upper_bound(key, keys.end(), key->time + seconds_per_pixel, {}, &Keyframe::time);
	}
}

// The inset and the chart share what the menu can spare. With no menu, they are centred beside the picture.
static void add_left_column(Canvas &canvas, Box &free, Ui &ui, const Scene &scene)
{
	const Settings &settings = scene.settings;
	const int gap = canvas.cell.width / 2, line = canvas.cell.height, width = column_width(ui, settings, canvas.cell);
	Box column = {free.x, free.y, width, free.height};
	free = {free.x + width + gap, free.y, free.width - width - gap, free.height};
	if (shows_menu(ui))
		add_text(canvas, column, BOTTOM_LEFT, bound_key(Action::HELP) + " shows all the keys", ACCENT_COLOR);

	const int for_menu = shows_menu(ui) ? std::max(MIN_MENU_ROWS * line, column.height / 3) : 0;
	const int share = (column.height - for_menu) / (shows_inset(settings) && shows_chart(settings) ? 2 : 1) - gap;
	const int chart_height = shows_chart(settings) ? std::min(CHART_ROWS * line, share) : 0;
	const int inset_height = shows_inset(settings) ? std::min(width * 3 / 4, share) : 0;
	if (!shows_menu(ui))
		column.height -= (column.height - chart_height - inset_height - gap) / 2;
	if (chart_height > 3 * line)
		draw_chart(canvas, add_panel(canvas, column, BOTTOM_LEFT, {width, chart_height}), ui.readback.chart);
	if (inset_height > 3 * line)
		draw_inset(canvas, add_panel(canvas, column, BOTTOM_LEFT, {width, inset_height}, PANEL_COLOR | 0xff), ui,
		           scene);
	if (shows_menu(ui))
		draw_menu(canvas, column, ui);
}

// The brief form has only the channels up to `order` in CAMERA_CHANNELS, and the one on show.
static std::vector<Row> probe_readouts(const Readback &readback, bool brief)
{
	const Pick &probe = readback.probe;
	const float4 &radiance = readback.probe_radiance;
	const float hit = probe.values[CHANNEL_HIT];
	std::vector<Row> rows = {{"hit", std::isnan(hit) ? "–" : HIT_NAMES[round_to_int(hit)]}};
	if (hit == HIT_SPHERE)
		rows[0].value += format(" %d", probe.sphere + 1);
	if (!brief)
		rows.push_back({"color", format("%.3g %.3g %.3g", radiance.x, radiance.y, radiance.z)});
	for (int channel = CHANNEL_HIT + 1; channel < CHANNEL_COUNT; channel++) {
		const double value = probe.values[channel] + 0.0; // adding 0 turns -0 into 0
		const char *unit = channel == CHANNEL_INTENSITY ? "cgs" : CHANNEL_TABLE[channel].unit;
		if (!std::isnan(value) && (!brief || channel <= CHANNEL_ORDER || channel == readback.legend.channel))
			rows.push_back({CHANNEL_TABLE[channel].name, std::string(trim(format("%.5g %s", value, unit)))});
	}
	return rows;
}

static void draw_crosshair(Canvas &canvas, Box picture, vec2s fraction)
{
	const double x = picture.x + std::round(1.0 * fraction.x * picture.width) + 0.5;
	const double y = picture.y + std::round(1.0 * fraction.y * picture.height) + 0.5;
	const double inner = canvas.cell.width / 2.0, outer = canvas.cell.height;
	for (const auto &[dx, dy] : {Size{1, 0}, Size{-1, 0}, Size{0, 1}, Size{0, -1}})
		draw_outlined_line(canvas, make_vec2(x + dx * inner, y + dy * inner), make_vec2(x + dx * outer, y + dy * outer),
		                   0.7, TEXT_COLOR);
}

static Canvas draw_panels(Ui &ui)
{
	const Scene scene = visible_scene(ui.document);
	const Settings &settings = scene.settings;
	const bool has_menu = shows_menu(ui), has_column = has_menu || has_side_panels(ui, settings);
	const bool has_colorbar = ui.readback.legend.channel != CHANNEL_COLOR;
	const std::vector<Row> motion = has_menu || in_editor(settings) ? std::vector<Row>() : camera_readouts(settings);
	const bool has_panels = has_column || has_colorbar || ui.probe || !motion.empty();
	Canvas canvas = fitted_canvas(ui, has_panels ? MIN_SCREEN : MIN_CAPTION_SCREEN);
	const int margin = canvas.cell.width;
	Box free = {margin, margin, ui.screen.width - 2 * margin, ui.screen.height - 2 * margin};

	if (ui.probe)
		draw_crosshair(canvas, picture_box(ui), *ui.probe);
	const Box bottom_margin = {margin, ui.screen.height - margin + 1, free.width, margin - 2};
	if (has_menu)
		draw_timeline(canvas, bottom_margin, ui.document.scene.keyframes, settings.time);
	if (has_column)
		add_left_column(canvas, free, ui, scene);
	if (has_menu)
		add_text(canvas, free, BOTTOM_LEFT, hint_text(ui), DIM_COLOR, INT_MAX);
	add_text(canvas, free, BOTTOM_CENTER, settings.caption, TEXT_COLOR, CAPTION_COLUMNS);
	const Size colorbar = {COLORBAR_COLUMNS * canvas.cell.width, colorbar_height(canvas)};
	if (has_colorbar && colorbar.height <= free.height)
		draw_colorbar(canvas, add_panel(canvas, free, BOTTOM_RIGHT, colorbar), ui.readback.legend);
	add_table(canvas, free, motion, BRIEF_COLUMNS);
	const bool brief = !has_menu || (in_editor(settings) && settings.paths);
	if (ui.probe)
		add_table(canvas, free, probe_readouts(ui.readback, brief), brief ? BRIEF_COLUMNS : PROBE_COLUMNS);
	if (ui.compiling || (ui.windowed && !ui.scripted && ui.pacer.frames == 0))
		add_text(canvas, free, TOP_RIGHT, ui.compiling ? "compiling shaders" : "loading the sky", ACCENT_COLOR);
	add_text(canvas, free, TOP_RIGHT, ui.error.text, ERROR_COLOR);
	add_text(canvas, free, TOP_RIGHT, ui.progress, TEXT_COLOR);
	add_text(canvas, free, TOP_RIGHT, ui.message.text, TEXT_COLOR);
	draw_world_guides(canvas, free, ui, scene);
	return canvas;
}

// Dialogs and the help

// Returns the box inside its padding. The size is in characters.
static Box draw_centered_box(Canvas &canvas, Size screen, Size characters)
{
	const int width = characters.width * canvas.cell.width;
	const int height = std::min((characters.height + 1) * canvas.cell.height, screen.height);
	const Box box = {(screen.width - width) / 2, (screen.height - height) / 2, width, height};
	draw_box(canvas, box, PANEL_COLOR | 0xf0);
	return {box.x, box.y + canvas.cell.height / 2, width, height - canvas.cell.height};
}

// The question, and the keys that answer it.
static std::pair<std::string, std::string> dialog_text(Ui &ui)
{
	const size_t others = ui.unsaved_documents.size();
	const std::string naming = ui.document.file.path.empty() ? bound_key(Action::SAVE) + ": name the file. " : "";
	if (ui.dialog == Dialog::QUIT)
		return {"Save the edits to " + scene_name(ui.document) + " before quitting?" +
		            (others ? format(" Edited scenes after this: %zu.", others) : ""),
		        "y: save. " + naming + "n: discard. escape: stay."};
	if (ui.dialog == Dialog::FILE_CONFLICT)
		return {"The scene's file has changes of its own.", "l: load them. o: overwrite them. escape: later."};
	if (ui.dialog == Dialog::SAVE_AS)
		return {"Save as: ", "enter: save. tab: complete. escape: cancel.\nWith no name it is isco-DATE-TIME.scene."};
	return {ui.dialog == Dialog::OPEN ? "Open: " : cursor_row(ui).label + ": ",
	        "enter: accept. tab: complete or list. escape: cancel."};
}

static Canvas draw_dialog(Ui &ui)
{
	Canvas canvas = fitted_canvas(ui, {MIN_SCREEN.width * 2 / 3, MIN_SCREEN.height * 2 / 3});
	const int columns = std::min(ui.screen.width / canvas.cell.width - 2, DIALOG_COLUMNS);
	const auto [question, keys] = dialog_text(ui);
	const Strings top = wrap_text(question + (is_typing(ui) ? shorten(ui.typed, 3 * columns) + "▏" : ""), columns);
	Strings bottom = wrap_text(ui.dialog_note.empty() ? keys : ui.dialog_note, columns);
	bottom.insert(bottom.begin(), top.size() + 1, ""); // blank lines where the question goes
	const Box box = draw_centered_box(canvas, ui.screen, {columns + 2, static_cast<int>(bottom.size())});
	draw_lines(canvas, box, top, TEXT_COLOR);
	draw_lines(canvas, box, bottom, ACCENT_COLOR);
	return canvas;
}

// In each line the label is the keys and the value is what they do. A heading has no keys, and a binding with no help
// joins the line above. Camera keys are bound by position, so they show the character of this keyboard's layout, or a
// dash if that character is bound to something else.
static std::vector<Row> help_lines(Ui &ui)
{
	std::vector<Row> lines;
	for (const KeyBinding &binding : key_bindings()) {
		std::string key = binding.key;
		if (binding.action == Action::MOVE && !ui.key_labels[key].empty())
			key = find_binding({ui.key_labels[key]}) ? "–" : ui.key_labels[key];
		if (key.empty() && !lines.empty())
			lines.emplace_back();
		if (*binding.help || lines.empty())
			lines.push_back({key, binding.help});
		else
			lines.back().label += " " + key;
	}
	return lines;
}

// Two columns, which break at the first blank line past the middle.
static Canvas draw_help(Ui &ui)
{
	const std::vector<Row> lines = help_lines(ui);
	int rows = static_cast<int>(lines.size()) / 2;
	while (rows < std::ssize(lines) && !lines[rows].value.empty())
		rows++;
	Canvas canvas = fitted_canvas(ui, {2 * HELP_COLUMNS + 2, rows + 1});
	const Size cell = canvas.cell;
	const Box box = draw_centered_box(canvas, ui.screen, {2 * HELP_COLUMNS + 2, rows});
	for (int index = 0; index < std::ssize(lines); index++) {
		const Row &line = lines[index];
		const int x = box.x + (2 + index / (rows + 1) * HELP_COLUMNS) * cell.width;
		const int y = box.y + index % (rows + 1) * cell.height;
		draw_text(canvas, x, y, line.label, ACCENT_COLOR);
		draw_text(canvas, x + (line.label.empty() ? 0 : HELP_KEY_COLUMNS * cell.width), y, line.value, TEXT_COLOR);
		if (line.label.empty() && !line.value.empty())
			draw_box(canvas, {x, y + cell.height - 1, (HELP_COLUMNS - 2) * cell.width, 1}, DIM_COLOR);
	}
	return canvas;
}

// A dialog shows even if the overlay is hidden. A row is edited in place if the menu is there.
Canvas draw_overlay(Ui &ui)
{
	if (ui.dialog != Dialog::NONE && !(ui.dialog == Dialog::EDIT_ROW && shows_menu(ui)))
		return draw_dialog(ui);
	if (!shows_overlay(ui))
		return {};
	return ui.showing_help ? draw_help(ui) : draw_panels(ui);
}
