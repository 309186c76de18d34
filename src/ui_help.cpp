// The help screen, from the table of keys.
#include "ui_parts.h"

constexpr int GAP = 2, SMALLEST_FONT = 5; // in columns, and in pixels

struct HelpColumn {
	std::vector<Readout> lines; // keys, and what they do
	int key_width, help_width;
};

static std::vector<Readout> help_lines()
{
	std::vector<Readout> lines;
	for (const Binding &binding : BINDINGS) {
		std::string key = binding.key;
		if (*binding.help || lines.empty())
			lines.push_back({key, binding.help});
		else
			lines.back().label += " " + key;
	}
	return lines;
}

static std::vector<HelpColumn> in_columns(const std::vector<Readout> &lines, int count)
{
	std::vector<HelpColumn> columns(count);
	size_t each = (lines.size() + count - 1) / count;
	for (size_t at = 0; at < lines.size(); at++) {
		HelpColumn &column = columns[at / each];
		column.lines.push_back(lines[at]);
		column.key_width = std::max(column.key_width, text_columns(lines[at].label) + GAP);
		column.help_width = std::max(column.help_width, text_columns(lines[at].value) + 2 * GAP);
	}
	return columns;
}

static Size extent_of(const std::vector<HelpColumn> &columns, Size cell)
{
	int width = 0;
	for (const HelpColumn &column : columns)
		width += column.key_width + column.help_width;
	return {width * cell.width, (static_cast<int>(columns[0].lines.size()) + 4) * cell.height};
}

// Two columns if they fit, then three or one; failing all, a smaller font.
static std::vector<HelpColumn> fit_help(Size size, int &font_pixels)
{
	const std::vector<Readout> lines = help_lines();
	for (;; font_pixels--)
		for (int count : {2, 3, 1}) {
			std::vector<HelpColumn> columns = in_columns(lines, count);
			Size extent = extent_of(columns, make_canvas(font_pixels).cell);
			if ((extent.width <= size.width && extent.height <= size.height) || font_pixels <= SMALLEST_FONT)
				return columns;
		}
}

Canvas lay_out_help(Size size, int font_pixels)
{
	std::vector<HelpColumn> columns = fit_help(size, font_pixels);
	Canvas canvas = make_canvas(font_pixels);
	const Size cell = canvas.cell, extent = extent_of(columns, cell);
	Box box = {(size.width - extent.width) / 2, (size.height - extent.height) / 2, extent.width, extent.height};
	draw_box(canvas, box, PANEL_COLOR | 0xf0);
	int x = box.x + GAP * cell.width;
	draw_text(canvas, x, box.y + cell.height,
	          "Keys. The mouse works too: drag to turn, wheel to zoom, click to select.", DIM_COLOR);
	for (const HelpColumn &column : columns) {
		for (int y = box.y + 3 * cell.height; const Readout &line : column.lines) {
			draw_text(canvas, x, y, line.label, ACCENT_COLOR);
			draw_text(canvas, x + column.key_width * cell.width, y, line.value, TEXT_COLOR);
			y += cell.height;
		}
		x += (column.key_width + column.help_width) * cell.width;
	}
	return canvas;
}
