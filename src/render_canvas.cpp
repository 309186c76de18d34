// Boxes, lines and monospaced text, gathered in a list.
#include "render_passes.h"

Canvas make_canvas(int font_pixels)
{
	return {font_pixels, cell_size(font_pixels)};
}

int text_columns(std::string_view text)
{
	return static_cast<int>(code_points(text).size());
}

std::string shorten(std::string_view text, int columns)
{
	int excess = text_columns(text) - std::max(columns, 1);
	if (excess <= 0)
		return std::string(text);
	auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
	for (excess++; !text.empty() && (excess > 0 || continues(text[0])); text.remove_prefix(1))
		excess -= !continues(text[0]);
	return "…" + std::string(text);
}

static float4 unpack(unsigned color)
{
	return make_float4((color >> 24) / 255.0, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
	                   (color & 255) / 255.0);
}

static float4 corners_of(Box box)
{
	return make_float4(box.x, box.y, box.x + box.width, box.y + box.height);
}

void draw_box(Canvas &canvas, Box box, unsigned color)
{
	canvas.shapes.push_back({corners_of(box), {}, unpack(color), SHAPE_BOX});
}

void draw_line(Canvas &canvas, vec2s from, vec2s to, double width, unsigned color)
{
	canvas.shapes.push_back({{from.x, from.y, to.x, to.y}, make_float4(width), unpack(color), SHAPE_LINE});
}

void draw_text(Canvas &canvas, int x, int y, std::string_view text, unsigned color)
{
	for (int character : code_points(text)) {
		if (character != ' ')
			canvas.shapes.push_back(
			    {corners_of({x, y, canvas.cell.width, canvas.cell.height}), {}, unpack(color), SHAPE_GLYPH, character});
		x += canvas.cell.width;
	}
}

void draw_gradient(Canvas &canvas, Box box, int map, Interval range)
{
	canvas.shapes.push_back({corners_of(box), make_float4(range.low, range.high, map), {}, SHAPE_COLORBAR});
}
