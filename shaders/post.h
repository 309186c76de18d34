// The uniforms, binding slots and push constants of the post-processing passes, for C++ and GLSL.
#pragma once

#include "base_passes.h"
#include "base_shared.h"
#include "scene_choices.h"

// A pass's feature bits are the FX bits of scene_effects.h, and these.
const int WITH_LUT_1D = 1 << 27, WITH_LUT_3D = 1 << 28;
const int WITH_FISHEYE_MASK = 1 << 29;
const int WITH_WRAP = 1 << 30; // the picture's left and right edges meet, as an equirectangular one's do

// Every numeric setting of config.h, under its own name.
struct ALIGNED NumericSettings {
#define NUMBER(name, ...) float name;
#include "scene_rows.h"
};

// The inputs that one stage of a LUT covers.
struct LutDomain {
	float4 low; // w is the number of entries along each axis, or 0 if there is no such stage
	float4 high;
};

struct PostUniforms {
	NumericSettings settings;
	LutDomain lut_1d, lut_3d;
	float4 white_balance;       // a gain for each primary
	float4 fog_color;           // w is the gain on the sky's mean radiance
	float exposure_gain;        // 2^exposure
	float adapt_up, adapt_down; // the fractions of the way that auto-exposure adapts in this frame
	float focus;                // the focus distance, over the camera's distance from the hole
	float percent;              // 1% of the whole picture's height, in pixels
	float max_code;             // the output's highest code value: 255 or 65535
	int width, height;          // of the band that is rendered, which is usually the whole picture
	int top, full_height;       // the band's first row, and the height of the whole picture
	int seed;                   // for grain and dither
};

const int MOTION_TEXTURE = TEXTURES + 1;

// post_dof.comp
const int DOF_DOWNSAMPLE = 0, DOF_GATHER = 1, DOF_COMBINE = 2;
const int COVERAGE_TEXTURE = TEXTURES + 2;
const int DOF_SECOND_IMAGE = IMAGES + 1; // the coverage, or the near field
const int COARSE_FAR_TEXTURE = TEXTURES + 5, COARSE_NEAR_TEXTURE = TEXTURES + 6;
const int FINE_FAR_TEXTURE = TEXTURES + 7, FINE_NEAR_TEXTURE = TEXTURES + 8;
const float NEAR_BLUR_LIMIT = 1.5f; // the largest circle of confusion in front of the focus, in apertures
const float FINE_BLUR_LIMIT = 2.5f; // the largest in the fine layer, in texels of the coarse layer

struct DofArgs {
	int coarse_factor, fine_factor; // pixels along the side of a texel of each layer
	int is_fine;                    // which layer this pass works on
	int radius;                     // of the gather, in that layer's texels
};

// post_motion_blur.comp
const int MOTION_TILE_MAX = 0, MOTION_PREFILTER = 1, MOTION_RECONSTRUCT = 2;
const int NEIGHBOR_MAX_TEXTURE = TEXTURES + 2;
const float MAX_BLUR_LENGTH = 12.f; // in each direction, in percent of the height

struct TileArgs {
	int width, height; // of a tile, in texels of the source
	int margin;        // further texels that the maximum takes in, on every side
};

// post_bloom.comp
struct BloomArgs {
	float scale;         // texels of the source for each texel of the result
	float spread;        // the offset of the taps, in texels of the source
	float source_weight; // of the filtered source
	float own_weight;    // of what the result already holds
};

// post_exposure.comp
const int EXPOSURE_METER = 0, EXPOSURE_ADAPT = 1;
const int ADAPTED_BUFFER = BUFFERS;             // one float: log2 of the luminance that auto-exposure has adapted to
const int METER_WIDTH = 128, METER_HEIGHT = 64; // in zones

struct AdaptArgs {
	int is_first_frame;
};

// post_composite.comp
const int BLOOM_TEXTURE = TEXTURES + 2, LUT_TEXTURE = TEXTURES + 3;
const int LUT_ROW = 4096; // the width of the LUT's texture, which holds the 1D entries and then the 3D ones

struct CompositeArgs {
	float bloom_scale; // texels of the bloom for each pixel
};
