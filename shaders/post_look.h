// What the effects know of the settings, for C++ and GLSL.
#pragma once

#include "base_shared.h"
#include "scene_choices.h"

const int WRAPS = 1 << 30; // in any effect's variant: the picture's left and right edges meet

// A composite's variant has its FX bits too, and its own variant is these.
const int WITH_CURVE = 1, WITH_CUBE = 2, TONEMAP_SHIFT = 2, INSPECT_SHIFT = 4;

const int METER_WIDTH = 128, METER_HEIGHT = 64; // auto-exposure's view of the picture
const float NEAR_BLUR_LIMIT = 1.5f;             // of the aperture, for things in front of the focus
const float LONGEST_SMEAR = 12.f;               // of motion blur either way, in percent of the height
const int COARSE_BLUR = 0, FINE_BLUR = 1;
const float FINE_BLUR_LIMIT = 2.5f; // in the coarse layer's pixels

// Every numeric setting, under its own name.
struct ALIGNED Numbers {
#define NUMBER(name, ...) float name;
#include "scene_rows.h"
};

// And what is worked out from them once for the picture.
struct Look {
	Numbers settings;
	float4 balance;               // a gain for each primary
	float4 fog_color;             // w is the gain on the sky's mean
	float4 curve_low, curve_high; // the LUT's domains; the lows' w are the sizes
	float4 cube_low, cube_high;
	float exposure;             // as a gain
	float adapt_up, adapt_down; // the parts of the gap that this frame closes
	float focus;                // as a depth, over the camera's distance
	float percent;              // of the picture's height, in pixels
	float levels;               // the highest that a primary is rounded to
	int top, full_height;       // of a band, in its picture
	int seed, projection;
};
