// One thing for the overlay to draw, for C++ and GLSL.
#pragma once

#include "base_shared.h"

const int SHAPE_BOX = 0, SHAPE_GLYPH = 1, SHAPE_LINE = 2, SHAPE_COLORBAR = 3;

struct Shape {
	float4 corners; // in pixels: left, top, right, bottom; or a line's two ends
	float4 detail;  // a glyph's corner in the font; a line's width; a colour bar's range, and its map
	float4 color;
	int kind, character;
};
