// The overlay's layout. Each box is cut from an edge of the area that is still free, in a fixed order:
//
//     +--------+---------------------------+
//     | menu   |     camera, probe, notices|     While the inset or the chart is shown,
//     |        |                           |     the picture shrinks to the right of them.
//     | inset  |                colour bar |
//     | chart  |          caption          |     The help and the dialogs replace all this.
//     +--------+---------------------------+
//     | hint, timeline                     |
//     +------------------------------------+
//
// Nothing here touches the GPU: the result is a Canvas, a list of shapes.
#include "ui_internal.h"

// Sizes in characters.
constexpr Size MIN_SCREEN = {70, 20}, MIN_CAPTION_SCREEN = {32, 10}; // the font shrinks to keep the screen this large
constexpr int MIN_MENU_COLUMNS = 30, MAX_MENU_COLUMNS = 36, MIN_SIDE_COLUMNS = 26, MAX_SIDE_COLUMNS = 56;
constexpr int BRIEF_COLUMNS = 26, PROBE_COLUMNS = 34, NOTIFICATION_COLUMNS = 60;
constexpr int COLORBAR_COLUMNS = 64, CAPTION_COLUMNS = 76, HINT_COLUMNS = 100, DIALOG_COLUMNS = 64;
constexpr int MIN_MENU_ROWS = 5, CHART_ROWS = 10, HELP_GAP = 2;

constexpr int MIN_FONT_PIXELS = 5;
constexpr unsigned OUTLINE_COLOR = 0x000000c0;

struct Layout {
	Canvas canvas;
	Box free;                // what has not been cut off yet
	std::vector<Box> panels; // what has been drawn
};

// Text and lines

// A word that is longer than a line, such as a path, is broken.
Strings wrap_text(const std::string &text, int columns)
{
	Strings lines;
	for (const std::string &paragraph : split(text, "\r\n")) {
		lines.emplace_back();
		for (const std::string &word : split(paragraph)) {
			if (!lines.back().empty() && text_columns(lines.back() + " " + word) > columns)
				lines.emplace_back();
			if (!lines.back().empty())
				lines.back() += ' ';
			for (char byte : word) {
				const bool starts_character = (byte & 0xc0) != 0x80;
				if (starts_character && text_columns(lines.back()) >= std::max(columns, 1))
					lines.emplace_back();
				lines.back() += byte;
			}
		}
	}
	return lines;
}

// With a spare column on each side.
static Size text_size(const Canvas &canvas, const Strings &lines)
{
	int columns = 0;
	for (const std::string &line : lines)
		columns = std::max(columns, text_columns(line));
	return {(columns + 2) * canvas.cell.width, static_cast<int>(lines.size()) * canvas.cell.height};
}

// Draws as many lines as fit in the box.
static void draw_lines(Canvas &canvas, Box box, const Strings &lines, unsigned color)
{
	for (int line = 0; line < std::ssize(lines) && (line + 1) * canvas.cell.height <= box.height; line++)
		draw_text(canvas, box.x + canvas.cell.width, box.y + line * canvas.cell.height, lines[line], color);
}

void draw_label_and_value(Canvas &canvas, Box line, const Row &row, unsigned label_color, unsigned value_color)
{
	const int value_width = (text_columns(row.value) + 1) * canvas.cell.width;
	draw_text(canvas, line.x + canvas.cell.width, line.y, row.label, label_color);
	draw_text(canvas, line.x + line.width - value_width, line.y, row.value, value_color);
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

// An empty canvas with the font that ui-scale asks for, or the largest that fits so many characters on the screen.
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
	return shows_overlay(ui, settings) && (shows_inset(settings) || shows_chart(settings));
}

// The width of the left column, in pixels.
static int column_width(const Ui &ui, const Settings &settings, Size cell)
{
	const int fewest = shows_menu(ui, settings) ? MIN_MENU_COLUMNS : MIN_SIDE_COLUMNS;
	const int most = has_side_panels(ui, settings) ? MAX_SIDE_COLUMNS : MAX_MENU_COLUMNS;
	return std::clamp(ui.screen.width * 3 / 10 / cell.width, fewest, most) * cell.width;
}

// The picture keeps the screen's proportions, so that moving it aside crops nothing.
Box picture_box(const Ui &ui)
{
	const Settings settings = current_scene(ui.document).settings;
	const auto [screen_width, screen_height] = ui.screen;
	if (!has_side_panels(ui, settings))
		return {0, 0, screen_width, screen_height};
	const Size cell = fitted_canvas(ui, MIN_SCREEN).cell;
	const int left = std::min(column_width(ui, settings, cell) + cell.width * 3 / 2, screen_width / 2);
	const int width = screen_width - left, height = std::max(screen_height * width / screen_width, 1);
	return {left, (screen_height - height) / 2, width, height};
}

// Each of these takes a strip from `area`, and a gap beyond it. The strip is lower than asked if the area runs out.
static Box cut_top(Box &area, int height, int gap)
{
	const Box strip = {area.x, area.y, area.width, std::clamp(height, 0, std::max(area.height, 0))};
	area.y += strip.height + gap;
	area.height -= strip.height + gap;
	return strip;
}

static Box cut_bottom(Box &area, int height, int gap)
{
	height = std::clamp(height, 0, std::max(area.height, 0));
	area.height -= height + gap;
	return {area.x, area.y + area.height + gap, area.width, height};
}

static Box align_right(Box strip, int width)
{
	width = std::min(width, strip.width);
	return {strip.x + strip.width - width, strip.y, width, strip.height};
}

static int gap_size(const Layout &layout)
{
	return layout.canvas.cell.width / 2;
}

// How many characters fit on a line of a panel in the free area.
static int free_columns(const Layout &layout)
{
	return std::max(layout.free.width / layout.canvas.cell.width - 2, 1);
}

static void add_panel(Layout &layout, Box box)
{
	if (box.height > 0)
		draw_box(layout.canvas, box, PANEL_COLOR);
	layout.panels.push_back(box);
}

// The boxes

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
	                                           bound_key(Action::ADD) + " adds a sphere",
	                                           bound_key(Action::EXPORT) + " exports"};
	return "arrows choose and change, " + bound_key(Action::PANEL) + " opens a panel, " +
	       tips[ui.document.scene.settings.workspace];
}

// It reserves room for a long hint, so that nothing jumps as the cursor moves.
static void add_hint(Layout &layout, const std::string &hint)
{
	Canvas &canvas = layout.canvas;
	const Strings key = {bound_key(Action::HELP) + " help"};
	const int key_width = text_size(canvas, key).width;
	const int columns = std::max(free_columns(layout) - key_width / canvas.cell.width, 1);
	const Strings lines = wrap_text(hint, columns);
	const Size size = text_size(canvas, lines);
	const int reserved = std::max(size.height, divide_up(HINT_COLUMNS, columns) * canvas.cell.height);
	Box strip = cut_bottom(layout.free, reserved, gap_size(layout));
	Box box = cut_bottom(strip, size.height, 0);
	box.width = key_width + size.width;
	add_panel(layout, box);
	draw_lines(canvas, box, key, ACCENT_COLOR);
	draw_lines(canvas, {box.x + key_width, box.y, size.width, box.height}, lines, DIM_COLOR);
}

// Draws at most one mark for each pixel, by binary search, however many keyframes there are.
static void draw_timeline(Canvas &canvas, Box box, const Scene &scene)
{
	const Keyframes &keys = scene.keyframes;
	const int mark = std::max(box.height / 3, 1);
	if (keys.empty() || box.width <= mark)
		return;
	const double now = scene.settings.time, start = std::min({keys.front().time, now, 0.0});
	const double seconds_per_pixel = std::max(std::max(keys.back().time, now) - start, 1e-9) / (box.width - mark);
	const int now_x = box.x + round_to_int((now - start) / seconds_per_pixel);
	draw_box(canvas, {box.x, box.y + mark, box.width, mark}, SELECTED_COLOR);
	for (auto key = keys.begin(); key != keys.end();) {
		draw_box(canvas, {box.x + round_to_int((key->time - start) / seconds_per_pixel), box.y, mark, 3 * mark},
		         TEXT_COLOR);
		key = std::ranges::upper_bound(key, keys.end(), key->time + seconds_per_pixel, {}, &Keyframe::time);
	}
	draw_box(canvas, {box.x, box.y + mark, now_x - box.x + mark, mark}, ACCENT_COLOR);
	if (std::ranges::binary_search(keys, now, {}, &Keyframe::time))
		draw_box(canvas, {now_x, box.y, mark, 3 * mark}, ACCENT_COLOR);
}

// The inset and the chart share what the menu can spare. With no menu, they are centred beside the picture.
static void add_left_column(Layout &layout, Ui &ui, const Scene &scene)
{
	Canvas &canvas = layout.canvas;
	const Settings &settings = scene.settings;
	const int gap = gap_size(layout), line = canvas.cell.height;
	Box column = {layout.free.x, layout.free.y, column_width(ui, settings, canvas.cell), layout.free.height};
	layout.free = align_right(layout.free, layout.free.width - column.width - gap);

	const int for_menu = shows_menu(ui, settings) ? std::max(MIN_MENU_ROWS * line, column.height / 3) : 0;
	const int share = (column.height - for_menu) / std::max(shows_inset(settings) + shows_chart(settings), 1) - gap;
	const int chart_height = shows_chart(settings) ? std::min(CHART_ROWS * line, share) : 0;
	const int inset_height = shows_inset(settings) ? std::min(column.width * 3 / 4, share) : 0;
	if (!shows_menu(ui, settings))
		cut_bottom(column, (column.height - chart_height - inset_height - gap) / 2, 0);
	if (chart_height > 3 * line)
		draw_chart(canvas, cut_bottom(column, chart_height, gap), ui.measured.chart);
	if (inset_height > 3 * line)
		draw_inset(canvas, cut_bottom(column, inset_height, gap), ui, scene);
	if (shows_menu(ui, settings)) {
		draw_menu(canvas, column, ui);
		layout.panels.insert(layout.panels.end(), {ui.menu_layout.tabs, ui.menu_layout.rows});
	}
}

// Centred under the picture, as far as the left column allows.
static void add_caption(Layout &layout, const std::string &caption, Box picture)
{
	const Strings lines = wrap_text(caption, std::min(free_columns(layout), CAPTION_COLUMNS));
	const Size size = text_size(layout.canvas, lines);
	Box box = cut_bottom(layout.free, size.height, gap_size(layout));
	box.x = std::max(picture.x + (picture.width - size.width) / 2, box.x);
	box.x = std::min(box.x, layout.free.x + layout.free.width - size.width);
	box.width = size.width;
	add_panel(layout, box);
	draw_lines(layout.canvas, box, lines, TEXT_COLOR);
}

static void add_colorbar(Layout &layout, const Legend &legend)
{
	Canvas &canvas = layout.canvas;
	if (layout.free.height < colorbar_height(canvas))
		return;
	const Box strip = cut_bottom(layout.free, colorbar_height(canvas), gap_size(layout));
	const Box box = align_right(strip, COLORBAR_COLUMNS * canvas.cell.width);
	add_panel(layout, box);
	draw_colorbar(canvas, box, legend);
}

// The brief form has only the geometric channels and the one on show.
static std::vector<Row> probe_readouts(const Measurements &measured, bool brief)
{
	const Pick &probe = measured.probe;
	const float4 &radiance = measured.probe_radiance;
	const float hit = probe.values[CHANNEL_HIT];
	std::vector<Row> rows;
	if (!brief)
		rows.push_back({RowKind::READOUT, "color", format("%.3g %.3g %.3g", radiance.x, radiance.y, radiance.z)});
	rows.push_back({RowKind::READOUT, "hit", std::isnan(hit) ? "–" : HIT_NAMES[round_to_int(hit)]});
	if (hit == HIT_SPHERE)
		rows.back().value += format(" %d", probe.sphere + 1);
	for (int channel = CHANNEL_HIT + 1; channel < CHANNEL_COUNT; channel++) {
		const float value = probe.values[channel];
		if (std::isnan(value) || (brief && channel > CHANNEL_ORDER && channel != measured.legend.channel))
			continue;
		const std::string text =
		    format("%.5g %s", value, channel == CHANNEL_INTENSITY ? "cgs" : CHANNEL_TABLE[channel].unit);
		rows.push_back({RowKind::READOUT, CHANNEL_TABLE[channel].name, std::string(trim(text))});
	}
	return rows;
}

// A table at the top right. It leaves one line free for a notification.
static void add_readouts(Layout &layout, const std::vector<Row> &rows, int columns)
{
	Canvas &canvas = layout.canvas;
	const int line = canvas.cell.height, gap = gap_size(layout);
	const int count = std::min(static_cast<int>(rows.size()), (layout.free.height - gap) / line - 1);
	if (count <= 0)
		return;
	const Box box = align_right(cut_top(layout.free, count * line, gap), columns * canvas.cell.width);
	add_panel(layout, box);
	for (int index = 0; index < count; index++) {
		Row row = rows[index];
		if (text_columns(row.label + row.value) + 3 > box.width / canvas.cell.width)
			row.label.clear();
		draw_label_and_value(canvas, {box.x, box.y + index * line, box.width, line}, row,
		                     row.highlighted ? ACCENT_COLOR : DIM_COLOR, TEXT_COLOR);
	}
}

static void add_notice(Layout &layout, const std::string &text, unsigned color)
{
	if (text.empty() || layout.free.height < layout.canvas.cell.height)
		return;
	const Strings lines = wrap_text(text, std::min(free_columns(layout), NOTIFICATION_COLUMNS));
	const Size size = text_size(layout.canvas, lines);
	const Box box = align_right(cut_top(layout.free, size.height, gap_size(layout)), size.width);
	add_panel(layout, box);
	draw_lines(layout.canvas, box, lines, color);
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
	const Scene scene = current_scene(ui.document);
	const Settings &settings = scene.settings;
	const bool has_menu = shows_menu(ui, settings), has_column = has_menu || has_side_panels(ui, settings);
	const bool has_colorbar = ui.measured.legend.channel != CHANNEL_COLOR;
	const bool is_busy = has_column || has_colorbar || ui.probe || has_camera_motion(settings);
	Layout layout = {fitted_canvas(ui, is_busy ? MIN_SCREEN : MIN_CAPTION_SCREEN)};
	const int margin = layout.canvas.cell.width;
	layout.free = {margin, margin, ui.screen.width - 2 * margin, ui.screen.height - 2 * margin};

	if (has_menu) {
		draw_timeline(layout.canvas, {margin, ui.screen.height - margin + 1, layout.free.width, margin - 2}, scene);
		add_hint(layout, hint_text(ui));
	}
	if (has_column)
		add_left_column(layout, ui, scene);
	if (!settings.caption.empty())
		add_caption(layout, settings.caption, picture_box(ui));
	if (has_colorbar)
		add_colorbar(layout, ui.measured.legend);
	if (!has_menu && !in_editor(settings))
		add_readouts(layout, camera_readouts(settings), BRIEF_COLUMNS);
	if (const bool brief = !has_menu || probes_light_paths(settings); ui.probe)
		add_readouts(layout, probe_readouts(ui.measured, brief), brief ? BRIEF_COLUMNS : PROBE_COLUMNS);
	if (ui.windowed && ui.rendered_size.width == 0 && !ui.compiling)
		add_notice(layout, "loading the sky", ACCENT_COLOR);
	add_notice(layout, ui.compiling ? "compiling shaders" : "", ACCENT_COLOR);
	add_notice(layout, ui.progress, TEXT_COLOR);
	for (auto newest = ui.notifications.rbegin(); newest != ui.notifications.rend(); ++newest)
		add_notice(layout, newest->text, newest->is_error ? ERROR_COLOR : TEXT_COLOR);

	Canvas canvas = make_canvas(layout.canvas.font_pixels); // the guides go under the panels
	draw_world_guides(canvas, ui, scene, layout.panels, layout.free);
	if (ui.probe)
		draw_crosshair(canvas, picture_box(ui), *ui.probe);
	canvas.shapes.insert(canvas.shapes.end(), layout.canvas.shapes.begin(), layout.canvas.shapes.end());
	return canvas;
}

// Dialogs and the help

static Box draw_centered_box(Canvas &canvas, Size screen, Size size)
{
	const Box box = {(screen.width - size.width) / 2, (screen.height - size.height) / 2, size.width, size.height};
	draw_box(canvas, box, PANEL_COLOR | 0xf0);
	return box;
}

struct DialogText {
	std::string question, keys;
};

static DialogText dialog_text(Ui &ui)
{
	const std::string others = format(" Edited scenes after this: %zu.", ui.background.size());
	const std::string naming = ui.document.file.path.empty() ? bound_key(Action::SAVE) + ": name the file. " : "";
	switch (ui.dialog) {
	case Dialog::QUIT:
		return {"Save the edits to " + scene_name(ui.document) + " before quitting?" +
		            (ui.background.empty() ? "" : others),
		        "y: save them. " + naming + "n: discard them. escape: stay."};
	case Dialog::FILE_CONFLICT:
		return {"The scene's file has changes of its own.", "l: load them. o: overwrite them. escape: later."};
	case Dialog::SAVE_AS:
		return {"Save as: ", "enter: save. tab: complete. escape: cancel.\nWith no name it is isco-DATE-TIME.scene."};
	case Dialog::OPEN:
		return {"Open: ", "enter: open. tab: complete or list. escape: cancel."};
	default:
		return {std::string(trim(cursor_row(ui).label)) + ": ", "enter: accept. tab: complete. escape: cancel."};
	}
}

static Canvas draw_dialog(Ui &ui)
{
	Canvas canvas = fitted_canvas(ui, {MIN_SCREEN.width * 2 / 3, MIN_SCREEN.height * 2 / 3});
	const Size cell = canvas.cell;
	const int columns = std::min(ui.screen.width / cell.width - 2, DIALOG_COLUMNS);
	const DialogText text = dialog_text(ui);
	const std::string typed = ui.dialog >= Dialog::EDIT_ROW ? shorten(ui.typed, 3 * columns) + "▏" : "";
	const Strings question = wrap_text(text.question + typed, columns);
	const Strings note = wrap_text(ui.dialog_note.empty() ? text.keys : ui.dialog_note, columns);
	const int question_height = text_size(canvas, question).height;
	const int height = std::min(question_height + text_size(canvas, note).height + 2 * cell.height, ui.screen.height);
	Box box = draw_centered_box(canvas, ui.screen, {(columns + 2) * cell.width, height});
	cut_top(box, cell.height / 2, 0);
	draw_lines(canvas, cut_top(box, question_height, cell.height), question, TEXT_COLOR);
	draw_lines(canvas, box, note, ACCENT_COLOR);
	return canvas;
}

// A key that moves the camera is named as this keyboard has it, unless that character is bound to something else.
static std::string help_key_label(const Ui &ui, const KeyBinding &binding)
{
	const auto found = ui.key_labels.find(binding.key);
	if (binding.action != Action::MOVE || found == ui.key_labels.end() || found->second.empty())
		return binding.key;
	return find_binding({found->second}) ? "–" : found->second;
}

// A column of the help. In each line the label is the keys and the value is what they do. A heading has no keys.
struct HelpColumn {
	std::vector<Row> lines;
	int key_width, width; // in characters
};

// Splits the help into columns at its headings, each column with about an equal share of the lines.
static std::vector<HelpColumn> help_columns(const Ui &ui, size_t count)
{
	std::vector<Row> lines;
	for (const KeyBinding &binding : key_bindings()) {
		if (*binding.help || lines.empty())
			lines.push_back({.label = help_key_label(ui, binding), .value = binding.help});
		else
			lines.back().label += " " + help_key_label(ui, binding);
	}
	lines.push_back({.value = "Mouse"});
	lines.push_back({.label = "click", .value = "select; toggle a row"});
	lines.push_back({.label = "drag", .value = "turn; adjust a row"});
	lines.push_back({.label = "wheel", .value = "zoom; adjust a row"});

	std::vector<HelpColumn> columns(count);
	for (size_t first = 0, end = 1; first < lines.size(); first = end++) {
		while (end < lines.size() && !lines[end].label.empty())
			end++;
		HelpColumn &column = columns[(first + end) / 2 * count / lines.size()];
		if (!column.lines.empty())
			column.lines.emplace_back();
		for (size_t line = first; line < end; line++)
			column.lines.push_back(lines[line]);
	}
	for (HelpColumn &column : columns) {
		for (const Row &line : column.lines)
			column.key_width = std::max(column.key_width, text_columns(line.label) + 1);
		for (const Row &line : column.lines)
			column.width = std::max(column.width, column.key_width + text_columns(line.value) + HELP_GAP);
	}
	return columns;
}

static Size help_characters(const std::vector<HelpColumn> &columns)
{
	Size size = {HELP_GAP, 0};
	for (const HelpColumn &column : columns)
		size = {size.width + column.width, std::max(size.height, static_cast<int>(column.lines.size()) + 1)};
	return size;
}

// Uses the number of columns that allows the largest font.
static Canvas draw_help(const Ui &ui)
{
	std::vector<HelpColumn> columns;
	Canvas canvas = {};
	for (size_t count : {2, 3, 4, 1}) {
		const std::vector<HelpColumn> candidate = help_columns(ui, count);
		const Canvas fitted = fitted_canvas(ui, help_characters(candidate));
		if (fitted.font_pixels > canvas.font_pixels) {
			columns = candidate;
			canvas = fitted;
		}
	}
	const Size cell = canvas.cell, size = help_characters(columns);
	const Box box = draw_centered_box(canvas, ui.screen, {size.width * cell.width, size.height * cell.height});
	int x = box.x + HELP_GAP * cell.width;
	for (const HelpColumn &column : columns) {
		int y = box.y + cell.height / 2;
		for (const Row &line : column.lines) {
			draw_text(canvas, x, y, line.label, ACCENT_COLOR);
			draw_text(canvas, x + (line.label.empty() ? 0 : column.key_width * cell.width), y, line.value, TEXT_COLOR);
			y += cell.height;
			if (line.label.empty() && !line.value.empty())
				draw_box(canvas, {x, y - 1, (column.width - HELP_GAP) * cell.width, 1}, DIM_COLOR);
		}
		x += column.width * cell.width;
	}
	return canvas;
}

// A dialog shows even if the overlay is hidden. A row is edited in place if the menu is there.
Canvas draw_overlay(Ui &ui)
{
	const Settings &settings = ui.document.scene.settings;
	if (ui.dialog != Dialog::NONE && !(ui.dialog == Dialog::EDIT_ROW && shows_menu(ui, settings)))
		return draw_dialog(ui);
	if (!shows_overlay(ui, settings))
		return {};
	return ui.showing_help ? draw_help(ui) : draw_panels(ui);
}
