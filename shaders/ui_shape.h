// The overlay's 2D shapes and push constants, shared by src/render_overlay.cpp and the ui_* shaders.
#pragma once

#include "base_passes.h"
#include "base_shared.h"

const int OVERLAY_SHAPES_BUFFER = BUFFERS; // a binding slot
const int SHAPE_BOX = 0, SHAPE_GLYPH = 1, SHAPE_LINE = 2, SHAPE_COLORBAR = 3;

struct Shape {
	float4 corners; // in pixels: left, top, right and bottom, or a line's two ends
	// For a glyph, xy is its corner in the atlas. For a line, x is its width in pixels. For a colour bar, xy is its
	// range and z its colour map.
	float4 parameters;
	float4 color;  // sRGB, with straight alpha
	int kind;      // a SHAPE_ constant
	int character; // a glyph's code point, which only the CPU reads
};

// A rectangle of the target, in pixels.
struct ViewportArgs {
	int x, y, width, height;
};
