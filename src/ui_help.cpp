// The help screen, from the table of keys.
#include "ui_parts.h"

constexpr int GAP = 2, SMALLEST_FONT = 5; // in columns, and in pixels

struct HelpColumn {
	std::vector<Readout> lines; // keys, and what they do
	int key_width, help_width;
};

// A heading has no keys. A key that moves the camera has its name on this keyboard, unless that is bound otherwise.
static std::vector<Readout> help_lines(const Interface &ui)
{
	auto label = [&](const std::string &key, Action action) {
		const auto found = ui.key_labels.find(key);
		const std::string printed = action == Action::MOVE && found != ui.key_labels.end() ? found->second : "";
		return printed.empty() ? key : binding_for({printed}) ? "–" : printed;
	};
	const Readout rows[] = {
#define KEY(key, action, argument, help) {label(key, Action::action), help},
#define HEADING(title) {"", title},
#include "config.h"
#undef KEY
#undef HEADING
	    {"", "Mouse"},
	    {"click", "select; toggle a row"},
	    {"drag", "turn; adjust a row"},
	    {"wheel", "zoom; adjust a row"},
	};
	std::vector<Readout> lines;
	for (const Readout &row : rows)
		if (!row.value.empty() || lines.empty())
			lines.push_back(row);
		else
			lines.back().label += " " + row.label;
	return lines;
}

// Each group stays whole, in columns as short as they can be.
static std::vector<HelpColumn> in_columns(const std::vector<Readout> &lines, size_t count)
{
	for (size_t longest = lines.size() / count;; longest++) {
		std::vector<HelpColumn> columns(1);
		for (auto first = lines.begin(), end = first; first != lines.end(); first = end) {
			end = std::ranges::find(first + 1, lines.end(), "", &Readout::label);
			if (size_t used = columns.back().lines.size(); used > 0 && used + 1 + (end - first) > longest)
				columns.emplace_back();
			else if (used > 0)
				columns.back().lines.emplace_back();
			HelpColumn &column = columns.back();
			for (const Readout &line : std::span(first, end)) {
				column.lines.push_back(line);
				column.key_width = std::max(column.key_width, text_columns(line.label) + 1);
				column.help_width = std::max(column.help_width, text_columns(line.value) + GAP);
			}
		}
		if (columns.size() <= count)
			return columns;
	}
}

static Size extent_of(const std::vector<HelpColumn> &columns, Size cell)
{
	Size cells = {GAP, 0};
	for (const HelpColumn &column : columns)
		cells = {cells.width + column.key_width + column.help_width,
		         std::max(cells.height, static_cast<int>(column.lines.size()) + 1)};
	return {cells.width * cell.width, cells.height * cell.height};
}

// Two columns if they fit, then more or one; failing all, a smaller font.
static std::vector<HelpColumn> fit_help(const std::vector<Readout> &lines, Size size, int &font_pixels)
{
	for (;; font_pixels--)
		for (size_t count : {2, 3, 4, 1}) {
			std::vector<HelpColumn> columns = in_columns(lines, count);
			Size extent = extent_of(columns, make_canvas(font_pixels).cell);
			if ((extent.width <= size.width && extent.height <= size.height) || font_pixels <= SMALLEST_FONT)
				return columns;
		}
}

Canvas lay_out_help(const Interface &ui, int font_pixels)
{
	const Size size = ui.screen;
	std::vector<HelpColumn> columns = fit_help(help_lines(ui), size, font_pixels);
	Canvas canvas = make_canvas(font_pixels);
	const Size cell = canvas.cell, extent = extent_of(columns, cell);
	Box box = {(size.width - extent.width) / 2, (size.height - extent.height) / 2, extent.width, extent.height};
	draw_box(canvas, box, PANEL_COLOR | 0xf0);
	int x = box.x + GAP * cell.width;
	for (const HelpColumn &column : columns) {
		for (int y = box.y + cell.height / 2; const Readout &line : column.lines) {
			draw_text(canvas, x, y, line.label, ACCENT_COLOR);
			draw_text(canvas, x + (line.label.empty() ? 0 : column.key_width * cell.width), y, line.value, TEXT_COLOR);
			if (line.label.empty() && !line.value.empty())
				draw_box(canvas, {x, y + cell.height - 1, (column.key_width + column.help_width - GAP) * cell.width, 1},
				         DIM_COLOR);
			y += cell.height;
		}
		x += (column.key_width + column.help_width) * cell.width;
	}
	return canvas;
}
