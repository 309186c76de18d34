// What the effects know of the settings, for C++ and GLSL.
#pragma once

#include "shared.h"

// A composite's variant is its FX bits, then these.
const int WITH_CURVE = 1 << 20, WITH_CUBE = 1 << 21;
const int TONEMAP_SHIFT = 22, INSPECT_SHIFT = 24;

const int METER_WIDTH = 128, METER_HEIGHT = 64; // auto-exposure's view of the picture
const float NEAR_BLUR_LIMIT = 1.5f;             // of the aperture, for things in front of the focus

struct Look {
	float4 balance;               // a gain for each primary
	float4 fog_color;             // w is the gain on the sky's mean
	float4 curve_low, curve_high; // the LUT's domains; the lows' w are the sizes
	float4 cube_low, cube_high;
	float exposure;                           // as a gain
	float exposure_key, adapt_up, adapt_down; // the last two are the parts of the gap that this frame closes
	float fog_density;
	float focus;                // as a depth, over the camera's distance
	float aperture, aberration; // in pixels
	float shutter;              // pixels of blur for a velocity of one height a frame
	float bloom, vignette, grain;
	float saturation, contrast, gamma, gain, offset;
	int seed;
};
