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

int colorbar_height(const Canvas &canvas)
{
	return canvas.cell.height * 7 / 2;
}

// A round number, for about so many steps over a range.
static double tick_spacing(Interval range, int steps)
{
	double rough = (range.high - range.low) / std::max(steps, 1), decade = std::pow(10, std::floor(std::log10(rough)));
	return decade * (rough <= decade ? 1 : rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
}

void draw_colorbar(Canvas &canvas, Box box, int channel, Interval range)
{
	constexpr int LABEL_COLUMNS = 9, MOST_TICKS = 10;
	const Size cell = canvas.cell;
	const Channel &about = CHANNEL_TABLE[channel];
	std::string title = about.name + (*about.legend ? format(": %s", about.legend)
	                                  : *about.unit ? format(" (%s)", about.unit)
	                                                : "");
	Box bar = {box.x + 3 * cell.width, box.y + cell.height * 5 / 4, std::max(box.width - 6 * cell.width, 1),
	           cell.height * 3 / 4};
	draw_text(canvas, bar.x, box.y + cell.height / 4, title, TEXT_COLOR);
	canvas.shapes.push_back(
	    {corners_of(bar), make_float4(range.low, range.high, about.map == MAP_ABOUT_ONE), {}, SHAPE_COLORBAR});

	double spacing = tick_spacing(range, std::min(bar.width / (LABEL_COLUMNS * cell.width), MOST_TICKS));
	if (about.map == MAP_WHOLE_NUMBERS)
		spacing = std::max(spacing, 1.0);
	for (int tick = 0; tick <= MOST_TICKS; tick++) {
		double value = (std::ceil(range.low / spacing - 1e-6) + tick) * spacing,
		       along = (value - range.low) / (range.high - range.low);
		if (!(along < 1 + 1e-6))
			break;
		std::string label = format("%g", value + 0.0); // which makes -0 into 0
		int x = bar.x + nearest_int(along * (bar.width - 1)), y = bar.y + bar.height;
		draw_box(canvas, {x, y, std::max(cell.width / 8, 1), cell.height / 4}, TEXT_COLOR);
		draw_text(canvas, x - text_columns(label) * cell.width / 2, y + cell.height / 4, label, TEXT_COLOR);
	}
}
