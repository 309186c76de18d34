// What each pass is given, for C++ and GLSL: resources in named slots, and a small struct by value.
#pragma once

const int GROUP_WIDTH = 8, GROUP_HEIGHT = 16; // of a shader with one thread a pixel

// The slots run in one sequence, as Vulkan's bindings do. Two names share one if no pass needs both.
const int UNIFORM_BLOCK = 0, BUFFERS = 1, TEXTURES = BUFFERS + 9, IMAGES = TEXTURES + 12, SLOT_COUNT = IMAGES + 2;

// An array is named by a texture's slot. On a GPU it is a buffer, in the slot so many before.
const int ARRAY_SLOTS = 3, ARRAY_ROW = 1024; // the second is the width of its texture

// Any pass
const int SOURCE_TEXTURE = TEXTURES, RESULT_IMAGE = IMAGES, RESULT_BUFFER = BUFFERS + 2;

// The stage, and the passes that draw it
const int SPHERES_BUFFER = BUFFERS, LIGHT_PROBES_BUFFER = BUFFERS + 1, SKY_TREE_BUFFER = BUFFERS;
const int BLACKBODY_ARRAY = TEXTURES, BVH_ARRAY = TEXTURES + 1, NODES_ARRAY = TEXTURES + 2;
const int NOISE_TEXTURE = TEXTURES + 3, SKY_TEXTURE = TEXTURES + 4, FADING_SKY_TEXTURE = TEXTURES + 5;
const int ATLAS_TEXTURE = TEXTURES + 6, FADING_ATLAS_TEXTURE = TEXTURES + 7, BRDF_TEXTURE = TEXTURES + 8;
const int STAR_NODES_TEXTURE = TEXTURES + 9, STAR_CELLS_TEXTURE = TEXTURES + 10;
const int PATCHES_BUFFER = BUFFERS + 3, POINTS_BUFFER = BUFFERS + 3, BINS_BUFFER = BUFFERS + 4;
const int GAS_LEVEL_BUFFER = BUFFERS + 2, GAS_TEXTURE = TEXTURES + 1;

// A shader says `#define ARGS` and one of these, and reads it as `args`. They hold only ints and floats.

struct CountArgs {
	int count; // of the rays or samples that each result sums
};

struct ChannelArgs {
	int channels; // a bit for each
	float x, y;   // of the one point, for a pick
};

struct PatchArgs {
	int count;            // of the totals' rays, or of the line profile's bins
	float cell;           // its side, in the unit square
	float finest, widest; // angles from the hole; rings are evenly spaced inside the first
	int cuts;             // so far. This and the rest are the line profile's
	float bin_width, emissivity;
};

struct PathArgs {
	int count;
	float farthest; // in r_s, of a ray that meets nothing
};

struct ColorizeArgs {
	int layer, map, logarithmic;
	float low, high;
};

const int METERED_VIEWS = 4; // of the gas: from the pole, and at these steps in the cosine of the inclination
const float METER_STEP = 0.3f;

struct GasArgs {
	float gain, beam_area; // the second is in M^2
};

const float BEAM_REACH = 5.5f;                 // widths
const int BEAM_ON_FLUX = 1, BEAM_ON_COLOR = 2; // variants of its last step

struct BeamArgs {
	int axis, from_layer, to_layer;
	float offset, scale; // from a texel of the result to the source's
	float width, peak;   // of the Gaussian, in the source's texels
};

// Of a list that one pass fills and the next works through.
struct ListHead {
	int groups_x, groups_y, groups_z; // as an indirect dispatch reads them
	int count;
};

#include "base_lens.h"
#include "base_post.h"
