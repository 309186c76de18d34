// Boxes, lines and monospaced text: gathered in a list, then drawn in one call.
#pragma once

#include "gpu.h"
#include "settings.h"
#include "shaders/shape.h"

#include <cglm/struct.h>

struct Box {
	int x, y, width, height;
};

struct Canvas {
	Size size, cell; // a cell holds one character
	int font_pixels;
	std::u32string glyphs; // in the font's texture, in order
	size_t glyphs_baked;
	std::vector<Shape> shapes;
	Texture font;
	Buffer buffer;
};

Size cell_size(int font_pixels);
int text_columns(std::string_view text);
std::string shorten(std::string_view text, int columns); // keeps the end, where a path says most

// Colours are 0xRRGGBBAA.
void begin_canvas(Canvas &canvas, Size size, int font_pixels);
void draw_box(Canvas &canvas, Box box, unsigned color);
void draw_line(Canvas &canvas, vec2s from, vec2s to, double width, unsigned color);
void draw_text(Canvas &canvas, int x, int y, std::string_view text, unsigned color);
void draw_colorbar(Canvas &canvas, Box box, int channel, Interval range); // with its title and labels
int colorbar_height(int font_pixels);
void paint_canvas(Canvas &canvas, const Texture &target);
void release_canvas(Canvas &canvas);
