#include "canvas.h"

#include "embedded.h"

#include <algorithm>
#include <cmath>
#include <stb/stb_truetype.h>

constexpr int GLYPHS_ACROSS = 16;
constexpr size_t MAX_GLYPHS = 512;
constexpr double LINE_SPACING = 1.2;

static stbtt_fontinfo open_font()
{
	stbtt_fontinfo font = {};
	if (!stbtt_InitFont(&font, reinterpret_cast<const unsigned char *>(embedded("assets/font.ttf").data()), 0))
		die("the embedded font is not TrueType: see FONT in the Makefile");
	return font;
}

static const stbtt_fontinfo &font()
{
	static const stbtt_fontinfo opened = open_font();
	return opened;
}

static float font_scale(int font_pixels)
{
	return stbtt_ScaleForPixelHeight(&font(), single(font_pixels));
}

Size cell_size(int font_pixels)
{
	int advance = 0;
	stbtt_GetCodepointHMetrics(&font(), 'M', &advance, nullptr);
	return {nearest_int(std::ceil(single(advance) * font_scale(font_pixels))), nearest_int(font_pixels * LINE_SPACING)};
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

void begin_canvas(Canvas &canvas, Size size, int font_pixels)
{
	if (canvas.font_pixels != font_pixels || canvas.glyphs.size() > MAX_GLYPHS) {
		canvas.glyphs.clear();
		canvas.glyphs_baked = 0;
	}
	canvas.size = size;
	canvas.font_pixels = font_pixels;
	canvas.cell = cell_size(font_pixels);
	canvas.shapes.clear();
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

static Box glyph_box(const Canvas &canvas, size_t slot)
{
	auto [row, column] = std::div(static_cast<int>(slot), GLYPHS_ACROSS);
	return {column * canvas.cell.width, row * canvas.cell.height, canvas.cell.width, canvas.cell.height};
}

void draw_text(Canvas &canvas, int x, int y, std::string_view text, unsigned color)
{
	for (char32_t character : code_points(text)) {
		if (canvas.glyphs.find(character) == std::u32string::npos)
			canvas.glyphs += character;
		float4 in_font = corners_of(glyph_box(canvas, canvas.glyphs.find(character)));
		if (character != ' ')
			canvas.shapes.push_back(
			    {corners_of({x, y, canvas.cell.width, canvas.cell.height}), in_font, unpack(color), SHAPE_GLYPH});
		x += canvas.cell.width;
	}
}

int colorbar_height(int font_pixels)
{
	return cell_size(font_pixels).height * 7 / 2;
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
	std::string title = split(CHANNEL_NAMES)[channel], unit = CHANNEL_UNITS[channel];
	title += channel == CHANNEL_HIT ? ": 0 sky, 1 hole, 2 disk, 3 sphere" : unit.empty() ? "" : " (" + unit + ")";
	Box bar = {box.x + 3 * cell.width, box.y + cell.height * 5 / 4, std::max(box.width - 6 * cell.width, 1),
	           cell.height * 3 / 4};
	draw_text(canvas, bar.x, box.y + cell.height / 4, title, TEXT_COLOR);
	canvas.shapes.push_back({corners_of(bar), make_float4(range.low, range.high, channel), {}, SHAPE_COLORBAR});

	double spacing = tick_spacing(range, std::min(bar.width / (LABEL_COLUMNS * cell.width), MOST_TICKS));
	if (channel == CHANNEL_HIT || channel == CHANNEL_ORDER)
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

static void bake_glyphs(Canvas &canvas)
{
	Box last = glyph_box(canvas, canvas.glyphs.size() - 1);
	Size size = {GLYPHS_ACROSS * last.width, last.y + last.height};
	std::vector<float> coverage(area(size));
	float scale = font_scale(canvas.font_pixels);
	int ascent = 0;
	stbtt_GetFontVMetrics(&font(), &ascent, nullptr, nullptr);
	int baseline = nearest_int(single(ascent) * scale + (last.height - canvas.font_pixels) / 2.0);
	for (size_t slot = 0; slot < canvas.glyphs.size(); slot++) {
		Box cell = glyph_box(canvas, slot), ink = {};
		int character = std::max<int>(static_cast<int>(canvas.glyphs[slot]), ' ');
		unsigned char *bitmap =
		    stbtt_GetCodepointBitmap(&font(), scale, scale, character, &ink.width, &ink.height, &ink.x, &ink.y);
		ink.y += baseline;
		for (int y = std::max(ink.y, 0); y < std::min(ink.y + ink.height, cell.height); y++)
			for (int x = std::max(ink.x, 0); x < std::min(ink.x + ink.width, cell.width);
			     x++) // light strokes on dark look thin
				coverage[(cell.y + y) * size.width + cell.x + x] =
				    single(std::pow(bitmap[(y - ink.y) * ink.width + x - ink.x] / 255.0, 0.75));
		stbtt_FreeBitmap(bitmap, nullptr);
	}
	gpu_fit(canvas.font, {.size = size, .format = Format::R32F});
	gpu_write(canvas.font, std::as_bytes(std::span(coverage)));
	canvas.glyphs_baked = canvas.glyphs.size();
}

void paint_canvas(Canvas &canvas, const Texture &target)
{
	if (canvas.shapes.empty())
		return;
	if (canvas.glyphs_baked < canvas.glyphs.size())
		bake_glyphs(canvas);
	gpu_store(canvas.buffer, canvas.shapes);
	gpu_begin_pass({.colors = {target}});
	gpu_draw({"overlay"},
	         {.buffers = {canvas.buffer}, .textures = {canvas.font}, .args = {target.size.width, target.size.height}},
	         6 * static_cast<int>(canvas.shapes.size()));
	gpu_end_pass();
}

void release_canvas(Canvas &canvas)
{
	gpu_release_all(canvas.font, canvas.buffer);
	canvas = {};
}
