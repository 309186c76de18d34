// 2D drawing for the overlay and for colour bars. A Canvas is a list of boxes, lines and monospaced glyphs, and
// draw_canvas draws it in one call. Glyphs are rasterised by stb_truetype into an atlas as they are first used.
#include "render_passes.h"

#include <stb/stb_truetype.h>

constexpr int ATLAS_COLUMNS = 16;
constexpr size_t MAX_GLYPHS = 512; // beyond this the atlas starts afresh
constexpr double LINE_SPACING = 1.2;
constexpr double COVERAGE_GAMMA = 0.75; // thickens the strokes, since light text on dark looks thin

// The font

static const stbtt_fontinfo &embedded_font()
{
	static stbtt_fontinfo font;
	if (!font.data && !stbtt_InitFont(&font, reinterpret_cast<const uint8_t *>(embedded("assets/font.ttf").data()), 0))
		die("the embedded font is not TrueType: see FONT in the Makefile");
	return font;
}

static float font_scale(int font_pixels)
{
	return stbtt_ScaleForPixelHeight(&embedded_font(), to_float(font_pixels));
}

static Size cell_size(int font_pixels)
{
	int advance = 0;
	stbtt_GetCodepointHMetrics(&embedded_font(), 'M', &advance, nullptr);
	return {round_to_int(std::ceil(to_float(advance) * font_scale(font_pixels))),
	        round_to_int(font_pixels * LINE_SPACING)};
}

static Box atlas_cell(Size cell, size_t slot)
{
	const int index = static_cast<int>(slot);
	return {index % ATLAS_COLUMNS * cell.width, index / ATLAS_COLUMNS * cell.height, cell.width, cell.height};
}

static void bake_atlas(OverlayRenderer &overlay_renderer, Size cell)
{
	const Size size = {ATLAS_COLUMNS * cell.width,
	                   atlas_cell(cell, overlay_renderer.glyphs.size() - 1).y + cell.height};
	const float scale = font_scale(overlay_renderer.font_pixels);
	int ascent = 0;
	stbtt_GetFontVMetrics(&embedded_font(), &ascent, nullptr, nullptr);
	const int baseline = round_to_int(to_float(ascent) * scale + (cell.height - overlay_renderer.font_pixels) / 2.0);
	std::vector<float> coverage(area(size));
	for (size_t slot = 0; slot < overlay_renderer.glyphs.size(); slot++) {
		const Box place = atlas_cell(cell, slot);
		const int character = std::max<int>(static_cast<int>(overlay_renderer.glyphs[slot]), ' '); // controls are blank
		Box ink = {}; // the bitmap's place in the cell
		unsigned char *bitmap = stbtt_GetCodepointBitmap(&embedded_font(), scale, scale, character, &ink.width,
		                                                 &ink.height, &ink.x, &ink.y);
		ink.y += baseline;
		for (int y = std::max(ink.y, 0); y < std::min(ink.y + ink.height, cell.height); y++)
			for (int x = std::max(ink.x, 0); x < std::min(ink.x + ink.width, cell.width); x++)
				coverage[(place.y + y) * size.width + place.x + x] =
				    to_float(std::pow(bitmap[(y - ink.y) * ink.width + x - ink.x] / 255.0, COVERAGE_GAMMA));
		stbtt_FreeBitmap(bitmap, nullptr);
	}
	gpu_ensure(overlay_renderer.font, {.size = size, .format = Format::R32F});
	gpu_write(overlay_renderer.font, std::as_bytes(std::span(coverage)));
}

// Building a canvas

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
	if (text_columns(text) <= columns)
		return std::string(text);
	size_t start = text.size();
	for (int kept = 1; kept < columns; start--) // the ellipsis takes one column
		if ((text[start - 1] & 0xc0) != 0x80)   // it is the first byte of a UTF-8 character
			kept++;
	return "…" + std::string(text.substr(start));
}

static float4 unpack_color(unsigned color)
{
	return make_float4((color >> 24) / 255.0, (color >> 16 & 255) / 255.0, (color >> 8 & 255) / 255.0,
	                   (color & 255) / 255.0);
}

static float4 box_corners(Box box)
{
	return make_float4(box.x, box.y, box.x + box.width, box.y + box.height);
}

void draw_box(Canvas &canvas, Box box, unsigned color)
{
	canvas.shapes.push_back({box_corners(box), {}, unpack_color(color), SHAPE_BOX});
}

void draw_line(Canvas &canvas, vec2s from, vec2s to, double width, unsigned color)
{
	canvas.shapes.push_back({{from.x, from.y, to.x, to.y}, make_float4(width), unpack_color(color), SHAPE_LINE});
}

void draw_text(Canvas &canvas, int x, int y, std::string_view text, unsigned color)
{
	Box cell = {x, y, canvas.cell.width, canvas.cell.height};
	for (char32_t character : code_points(text)) {
		if (character != ' ')
			canvas.shapes.push_back(
			    {box_corners(cell), {}, unpack_color(color), SHAPE_GLYPH, static_cast<int>(character)});
		cell.x += cell.width;
	}
}

void draw_gradient(Canvas &canvas, Box box, int map, Interval range)
{
	canvas.shapes.push_back({box_corners(box), make_float4(range.low, range.high, map), {}, SHAPE_COLORBAR});
}

// Drawing it

// A canvas with no font, which can hold only boxes and lines, leaves the atlas alone.
void draw_canvas(OverlayRenderer &overlay_renderer, const Canvas &canvas, const Texture &target)
{
	if (canvas.font_pixels > 0 &&
	    (canvas.font_pixels != overlay_renderer.font_pixels || overlay_renderer.glyphs.size() > MAX_GLYPHS)) {
		overlay_renderer.font_pixels = canvas.font_pixels;
		overlay_renderer.glyphs.clear();
	}
	const size_t baked = overlay_renderer.glyphs.size();
	std::vector<Shape> shapes = canvas.shapes;
	for (Shape &shape : shapes) {
		if (shape.kind != SHAPE_GLYPH)
			continue;
		const char32_t character = shape.character;
		if (overlay_renderer.glyphs.find(character) == std::u32string::npos)
			overlay_renderer.glyphs += character;
		const Box in_atlas = atlas_cell(canvas.cell, overlay_renderer.glyphs.find(character));
		shape.parameters = make_float4(in_atlas.x, in_atlas.y);
	}
	if (overlay_renderer.glyphs.size() > baked)
		bake_atlas(overlay_renderer, canvas.cell);
	gpu_store(overlay_renderer.shapes, shapes);
	gpu_draw({.colors = {target}}, {"ui_overlay"},
	         {{OVERLAY_SHAPES_BUFFER, overlay_renderer.shapes}, {SOURCE_TEXTURE, overlay_renderer.font}},
	         6 * static_cast<int>(shapes.size()), 1, ViewportArgs{0, 0, target.size.width, target.size.height});
}

Texture compose_screen(Renderer &renderer, Size screen, Box picture, const Canvas &overlay)
{
	time_pass("overlay");
	gpu_ensure(renderer.screen, {.size = screen, .format = Format::RGBA8});
	gpu_dispatch_pixels({"ui_blit"}, {{SOURCE_TEXTURE, renderer.picture}, {RESULT_IMAGE, renderer.screen}}, screen,
	                    ViewportArgs{picture.x, picture.y, picture.width, picture.height});
	// An empty overlay is drawn too, so that its pipeline is ready before a long compile can hold it up.
	draw_canvas(renderer.overlay_renderer, overlay, renderer.screen);
	return renderer.screen;
}
