// Draws a canvas's shapes, in one call. The font's texture holds the characters that have been asked for.
#include "render_passes.h"

#include <stb/stb_truetype.h>

constexpr int GLYPHS_ACROSS = 16;
constexpr size_t MAX_GLYPHS = 512;
constexpr double LINE_SPACING = 1.2;
constexpr double EMBOLDENING = 0.75; // a power of the coverage: light strokes on dark look thin

static const stbtt_fontinfo &font()
{
	static stbtt_fontinfo font;
	if (!font.data && !stbtt_InitFont(&font, reinterpret_cast<const uint8_t *>(embedded("assets/font.ttf").data()), 0))
		die("the embedded font is not TrueType: see FONT in the Makefile");
	return font;
}

static float font_scale(int font_pixels)
{
	return stbtt_ScaleForPixelHeight(&font(), to_float(font_pixels));
}

Size cell_size(int font_pixels)
{
	int advance = 0;
	stbtt_GetCodepointHMetrics(&font(), 'M', &advance, nullptr);
	return {round_to_int(std::ceil(to_float(advance) * font_scale(font_pixels))),
	        round_to_int(font_pixels * LINE_SPACING)};
}

static Box glyph_box(Size cell, size_t slot)
{
	auto [row, column] = std::div(static_cast<int>(slot), GLYPHS_ACROSS);
	return {column * cell.width, row * cell.height, cell.width, cell.height};
}

static void bake_glyphs(Painter &painter, Size each)
{
	Box last = glyph_box(each, painter.glyphs.size() - 1);
	Size size = {GLYPHS_ACROSS * last.width, last.y + last.height};
	std::vector<float> coverage(area(size));
	float scale = font_scale(painter.font_pixels);
	int ascent = 0;
	stbtt_GetFontVMetrics(&font(), &ascent, nullptr, nullptr);
	int baseline = round_to_int(to_float(ascent) * scale + (last.height - painter.font_pixels) / 2.0);
	for (size_t slot = 0; slot < painter.glyphs.size(); slot++) {
		Box cell = glyph_box(each, slot), ink = {};
		int character = std::max<int>(static_cast<int>(painter.glyphs[slot]), ' ');
		unsigned char *bitmap =
		    stbtt_GetCodepointBitmap(&font(), scale, scale, character, &ink.width, &ink.height, &ink.x, &ink.y);
		ink.y += baseline;
		for (int y = std::max(ink.y, 0); y < std::min(ink.y + ink.height, cell.height); y++)
			for (int x = std::max(ink.x, 0); x < std::min(ink.x + ink.width, cell.width); x++)
				coverage[(cell.y + y) * size.width + cell.x + x] =
				    to_float(std::pow(bitmap[(y - ink.y) * ink.width + x - ink.x] / 255.0, EMBOLDENING));
		stbtt_FreeBitmap(bitmap, nullptr);
	}
	gpu_ensure(painter.font, {.size = size, .format = Format::R32F});
	gpu_write(painter.font, std::as_bytes(std::span(coverage)));
}

void draw_canvas(Painter &painter, const Canvas &canvas, const Texture &target)
{
	if (canvas.shapes.empty())
		return;
	if (std::exchange(painter.font_pixels, canvas.font_pixels) != canvas.font_pixels ||
	    painter.glyphs.size() > MAX_GLYPHS)
		painter.glyphs.clear();
	size_t baked = painter.glyphs.size();
	std::vector<Shape> shapes = canvas.shapes;
	for (Shape &shape : shapes)
		if (shape.kind == SHAPE_GLYPH) {
			char32_t character = shape.character;
			if (painter.glyphs.find(character) == std::u32string::npos)
				painter.glyphs += character;
			Box in_font = glyph_box(canvas.cell, painter.glyphs.find(character));
			shape.detail = make_float4(in_font.x, in_font.y);
		}
	if (painter.glyphs.size() > baked)
		bake_glyphs(painter, canvas.cell);
	gpu_store(painter.shapes, shapes);
	gpu_begin_pass({.colors = {target}});
	gpu_draw({"ui_overlay"}, {{SHAPES_BUFFER, painter.shapes}, {SOURCE_TEXTURE, painter.font}},
	         6 * static_cast<int>(shapes.size()), 1, OverlayArgs{target.size.width, target.size.height});
	gpu_end_pass();
}

Texture compose_screen(Renderer &renderer, Size screen, const Canvas &overlay)
{
	time_pass("overlay");
	gpu_ensure(renderer.screen, {.size = screen, .format = Format::RGBA8});
	gpu_dispatch_pixels({"ui_stretch"}, {{SOURCE_TEXTURE, renderer.picture}, {RESULT_IMAGE, renderer.screen}}, screen);
	draw_canvas(renderer.painter, overlay, renderer.screen);
	return renderer.screen;
}
